/* Floating-point formats, as bit patterns. */
#ifndef ISA_FLOAT_H
#define ISA_FLOAT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum float_format { FLOAT_HALF, FLOAT_BFLOAT, FLOAT_SINGLE, FLOAT_DOUBLE };

static inline uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* Rounds a double's bits to the nearest value of `format`. False if it overflows, or loses bits as a
 * denormal. */
bool float_narrow(uint64_t *bits, enum float_format format);

#endif
