/* Lets branches reach any distance without a register, by way of islands of `s_branch`. */
#ifndef PASSES_EDIT_ISLANDS_H
#define PASSES_EDIT_ISLANDS_H

#include "program/program.h"

/* Comes after all other edits, and changes nothing if every branch reaches. Returns false after an error. */
bool add_islands(struct program *program);

#endif
