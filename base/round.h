/* Rounding to a granule or an alignment. */
#ifndef BASE_ROUND_H
#define BASE_ROUND_H

#include <stdint.h>

/* A multiple of 0 counts as 1, as an alignment does in ELF. */
static inline uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return multiple && value % multiple ? value - value % multiple + multiple : value;
}

#endif
