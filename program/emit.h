/* Items to bytes. */
#ifndef PROGRAM_EMIT_H
#define PROGRAM_EMIT_H

#include "program/program.h"

/* After layout: fills in the section's bytes and relocations. */
void section_emit(struct program *program, struct section *section);

static inline void store_little_endian(uint8_t *out, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        out[i] = (uint8_t)(value >> 8 * i);
}

#endif
