#include "isa/float.h"

static const struct {
    int exponent_bits, fraction_bits;
} layouts[] = {
    [FLOAT_HALF] = {5, 10}, [FLOAT_BFLOAT] = {8, 7}, [FLOAT_SINGLE] = {8, 23}, [FLOAT_DOUBLE] = {11, 52}};

bool float_narrow(uint64_t *bits, enum float_format format)
{
    if (format == FLOAT_DOUBLE)
        return true;
    int exponent_bits = layouts[format].exponent_bits, fraction_bits = layouts[format].fraction_bits;
    uint64_t sign = *bits >> 63 << (exponent_bits + fraction_bits);
    uint64_t infinity = ((UINT64_C(1) << exponent_bits) - 1) << fraction_bits;
    uint64_t hidden_one = UINT64_C(1) << 52, significand = (*bits & (hidden_one - 1)) | hidden_one;
    int biased = (int)(*bits >> 52 & 0x7ff);
    if (!(*bits << 1) || biased == 0x7ff) {
        *bits = biased ? sign | infinity : sign;
        return true;
    }
    int exponent = biased - 1023 + (1 << (exponent_bits - 1)) - 1;
    int dropped = 52 - fraction_bits + (exponent < 1 ? 1 - exponent : 0);
    if (dropped > 53)
        return false;
    uint64_t kept = significand >> dropped, rest = significand - (kept << dropped),
             half = UINT64_C(1) << (dropped - 1);
    kept += rest > half || (rest == half && kept & 1);
    /* The leading one carries into the exponent, as does a fraction that was rounded up. */
    uint64_t magnitude = kept + ((uint64_t)(exponent < 1 ? 0 : exponent - 1) << fraction_bits);
    *bits = sign | magnitude;
    return magnitude < infinity && (!rest || magnitude >> fraction_bits);
}
