/* Items to bytes. */
#ifndef PROGRAM_EMIT_H
#define PROGRAM_EMIT_H

#include "base/little_endian.h"
#include "program/program.h"

/* After layout: fills in the section's bytes and relocations. */
void section_emit(struct program *program, struct section *section);

#endif
