#include "isa/float.h"

#include <math.h>

const struct float_layout float_layouts[] = {
    [FLOAT_HALF] = {5, 10, 15, 0x7bff, 0x7e00, true, 0x1p-14},
    [FLOAT_BFLOAT] = {8, 7, 127, 0x7f7f, 0x7fc0, true, 0x1p-126},
    [FLOAT_SINGLE] = {8, 23, 127, 0x7f7fffff, 0x7fc00000, true, 0x1p-126},
    [FLOAT_DOUBLE] = {11, 52, 1023, 0x7fefffffffffffff, 0x7ff8000000000000, true, 0x1p-1022},
    [FLOAT_FP8] = {4, 3, 7, 0x7e, 0x7f, false, 0x1p-6},
    [FLOAT_BF8] = {5, 2, 15, 0x7b, 0x7e, true, 0x1p-14},
    [FLOAT_FP6] = {2, 3, 1, 0x1f, 0, false, 1},
    [FLOAT_BF6] = {3, 2, 3, 0x1f, 0, false, 0x1p-2},
    [FLOAT_FP4] = {2, 1, 1, 0x7, 0, false, 1},
    [FLOAT_FP8_FNUZ] = {4, 3, 8, 0x7f, 0x80, false, 0x1p-7},
    [FLOAT_BF8_FNUZ] = {5, 2, 16, 0x7f, 0x80, false, 0x1p-15},
};

enum { DOUBLE_FRACTION_BITS = 52, DOUBLE_BIAS = 1023 };

double float_value(uint64_t bits, enum float_format format)
{
    if (format == FLOAT_DOUBLE)
        return bits_double(bits);
    const struct float_layout *layout = &float_layouts[format];
    const uint64_t sign = float_sign(format), magnitude = bits & (sign - 1);
    const uint64_t widened = magnitude << (DOUBLE_FRACTION_BITS - layout->fraction_bits);
    double value;
    if (magnitude > layout->largest)
        value = layout->has_infinity ? bits_double(widened | double_bits(INFINITY)) : NAN;
    else if (magnitude >> layout->fraction_bits)
        value = bits_double(widened + ((uint64_t)(DOUBLE_BIAS - layout->bias) << DOUBLE_FRACTION_BITS));
    else if (!magnitude && bits & sign && layout->nan == sign)
        value = NAN;
    else
        value = (double)magnitude * layout->least_normal / (1 << layout->fraction_bits);
    return bits & sign ? -value : value;
}

/* The bits of a finite magnitude, as if the exponent had no upper limit. */
static uint64_t round_magnitude(double magnitude, const struct float_layout *layout, bool to_nearest, bool up)
{
    const uint64_t bits = double_bits(magnitude), one = UINT64_C(1) << DOUBLE_FRACTION_BITS;
    const uint64_t significand = bits ? (bits & (one - 1)) | one : 0;
    const int exponent = (int)(bits >> DOUBLE_FRACTION_BITS) - DOUBLE_BIAS + layout->bias;
    const int excess = DOUBLE_FRACTION_BITS - layout->fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    const int dropped = excess < 63 ? excess : 63;
    const uint64_t kept = significand >> dropped, rest = significand - (kept << dropped);
    const bool increments = to_nearest ? rest + (kept & 1) > UINT64_C(1) << (dropped - 1) : up && rest;
    /* The leading one carries into the exponent, as does a fraction that was rounded up. */
    return kept + increments + ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << layout->fraction_bits);
}

uint64_t float_round(double value, enum float_format format, enum rounding rounding, bool saturates)
{
    if (format == FLOAT_DOUBLE)
        return double_bits(value);
    const struct float_layout *layout = &float_layouts[format];
    const uint64_t sign = signbit(value) ? float_sign(format) : 0;
    const uint64_t beyond = layout->has_infinity ? layout->largest + 1
                            : layout->nan        ? layout->nan
                                                 : layout->largest;
    if (!isfinite(value))
        return sign | (isnan(value) && layout->nan ? layout->nan : beyond);
    const bool to_nearest = rounding == ROUND_NEAREST, up = rounding == (sign ? ROUND_DOWN : ROUND_UP);
    const uint64_t magnitude = round_magnitude(fabs(value), layout, to_nearest, up);
    if (magnitude > layout->largest)
        return sign | ((to_nearest || up) && !saturates ? beyond : layout->largest);
    return magnitude || sign != layout->nan ? sign | magnitude : 0;
}

bool float_narrow(uint64_t *bits, enum float_format format)
{
    const double value = bits_double(*bits);
    *bits = float_round(value, format, ROUND_NEAREST, false);
    const double narrowed = float_value(*bits, format);
    return narrowed == value || isnan(value) ||
           (isfinite(narrowed) && fabs(narrowed) >= float_layouts[format].least_normal);
}
