/* Floating-point formats, as bit patterns. A double holds every value of each. */
#ifndef ISA_FLOAT_H
#define ISA_FLOAT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum float_format {
    FLOAT_HALF,
    FLOAT_BFLOAT,
    FLOAT_SINGLE,
    FLOAT_DOUBLE,
    FLOAT_FP8, /* these five are the Open Compute Project's */
    FLOAT_BF8,
    FLOAT_FP6,
    FLOAT_BF6,
    FLOAT_FP4,
    FLOAT_FP8_FNUZ, /* CDNA 3's, with no infinity, and a NaN in place of -0 */
    FLOAT_BF8_FNUZ,
};

/* In the order of the MODE register. */
enum rounding { ROUND_NEAREST, ROUND_UP, ROUND_DOWN, ROUND_TO_ZERO };

struct float_layout {
    uint8_t exponent_bits, fraction_bits;
    uint16_t bias;
    uint64_t largest, nan; /* the bits of the largest finite value, and of a quiet NaN if there is one */
    bool has_infinity;
    double least_normal;
};

extern const struct float_layout float_layouts[];

static inline uint64_t double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double bits_double(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint32_t single_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float bits_single(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t float_sign(enum float_format format)
{
    return UINT64_C(1) << (float_layouts[format].exponent_bits + float_layouts[format].fraction_bits);
}

/* A signalling NaN stays one. */
double float_value(uint64_t bits, enum float_format format);
/* What overflows becomes infinite, or NaN where the format has only that; with `saturates` it becomes the
 * largest value. */
uint64_t float_round(double value, enum float_format format, enum rounding rounding, bool saturates);

/* Rounds a double's bits to the nearest value of `format`. False if it overflows, or loses bits as a
 * denormal. */
bool float_narrow(uint64_t *bits, enum float_format format);

#endif
