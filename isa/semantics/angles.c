/* Sine and cosine, whose angle is in turns, and the table with which libraries reduce a large angle. */
#include <math.h>

#include "isa/semantics/formula.h"

static const double two_pi = 6.283185307179586;

/* From -1/2 to 1/2, exactly. */
static double reduced(const struct work *work, double turns)
{
    const bool is_out_of_range = work->plan->has_narrow_angles && isfinite(turns) && fabs(turns) > 256;
    return is_out_of_range ? 0 : turns == 0 ? turns : turns - nearbyint(turns);
}

/* Both fold the angle towards the nearest zero, where only a small argument gives a precise result. */
double sine_of_turns(const struct work *work, double turns)
{
    const double angle = reduced(work, turns);
    return sin(two_pi * (fabs(angle) > 0.25 ? copysign(0.5, angle) - angle : angle));
}

double cosine_of_turns(const struct work *work, double turns)
{
    return sin(two_pi * (0.25 - fabs(reduced(work, turns))));
}

/* The first 1201 bits of the fraction of 2 / pi. */
static const uint64_t two_over_pi[] = {
    0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561, 0xb7246e3a424dd2e0,
    0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4,
    0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b0000};

/* 53 of those bits, past the ones whose product with the angle is whole turns. */
double two_over_pi_segment(double angle, unsigned segment)
{
    enum { BITS = 53, LARGEST_UNSHIFTED = 1077, LEAST_RESCALED = 1968, RESCALE = 128 };
    const unsigned exponent = double_bits(angle) >> 52 & 0x7ff;
    const unsigned first = segment * BITS + (exponent > LARGEST_UNSHIFTED ? exponent - LARGEST_UNSHIFTED : 0);
    const int scale = (exponent >= LEAST_RESCALED ? RESCALE : 0) - (int)(first + BITS);
    uint64_t bits = 0;
    for (unsigned at = first; at < first + BITS; at++)
        bits = bits << 1 | (at / 64 < COUNT_OF(two_over_pi) && two_over_pi[at / 64] >> (63 - at % 64) & 1);
    /* What a denormal cannot hold is cut off. */
    const int lost = -1074 - scale;
    return ldexp((double)(lost > 0 ? bits & ~low_bits((unsigned)lost) : bits), scale);
}
