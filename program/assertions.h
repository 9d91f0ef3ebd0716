/* What a source asserts of its final layout. */
#ifndef PROGRAM_ASSERTIONS_H
#define PROGRAM_ASSERTIONS_H

#include "program/program.h"

/* One edit may break many, so only the first is reported. Returns false then. */
bool check_assertions(struct program *program);

#endif
