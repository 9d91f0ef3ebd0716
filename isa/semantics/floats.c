/* The actions on floats, in doubles. A double has over twice the bits of a single, so rounding a sum or a
 * product to it and then to the result's format equals rounding once. */
#include <float.h>
#include <math.h>

#include "isa/semantics/formula.h"

#define REAL(name, expression) FORMULA(name, double, real, real, expression)

/* Arithmetic */

/* Where a narrower format is to follow, an inexact sum is made odd, so that it cannot pass for a tie. */
double fused(const struct work *work, double a, double b, double c)
{
    if (work->plan->working_format == FLOAT_DOUBLE)
        return fma(a, b, c);
    const double product = a * b, sum = product + c, from_c = sum - product;
    const double error = (product - (sum - from_c)) + (c - from_c);
    const uint64_t bits = double_bits(sum);
    if (work->rounding != ROUND_NEAREST || !isfinite(sum) || error == 0 || bits & 1)
        return sum;
    return bits_double((error > 0) == (sum > 0) ? bits + 1 : bits - 1);
}

static double rounded_product(const struct work *work, double a, double b)
{
    const enum float_format format = work->plan->working_format;
    const double product = float_value(float_round(a * b, format, work->rounding, false), format);
    return fabs(product) < float_layouts[format].least_normal ? copysign(0, product) : product;
}

static double scaled(const struct work *work, double value, double exponent)
{
    /* Far enough to leave the result's range, but not a double's if the result is narrower. */
    const double limit = work->plan->working_format == FLOAT_DOUBLE ? 4096 : 512;
    return ldexp(value, (int)(fabs(exponent) < limit ? exponent : copysign(limit, exponent)));
}

REAL(add, a + b)
REAL(subtract, a - b)
REAL(multiply, (a * b))
REAL(multiply_add, rounded_product(work, a, b) + c)
REAL(fuse, fused(work, a, b, c))
REAL(dot, (a * b) + c)
REAL(load_exponent, scaled(work, a, b))

/* By DirectX 9's rules, zero times anything is zero. */
REAL(legacy_multiply, a == 0 || b == 0 ? 0 : a * b)
REAL(legacy_multiply_add, (a == 0 || b == 0 ? 0 : rounded_product(work, a, b)) + c)
REAL(legacy_fuse, a == 0 || b == 0 ? c : fused(work, a, b, c))
REAL(lighting_multiply, !(b > -FLT_MAX && c > 0) ? -FLT_MAX : a == 0 || b == 0 ? 0 : a * b)

REAL(divide_scale, division_scaled(work, a, b, c))
REAL(divide_last_step, division_last_step(work, a, b, c, flag))
REAL(divide_fixup, division_fixed(work, a, b, c))
FLAG_FORMULA(is_scaled, double, real, division_is_scaled(work, b, c))

/* Approximations */

REAL(reciprocal, 1 / a)
REAL(square_root, sqrt(a))
REAL(reciprocal_root, source_number(work).bits == 64 ? (double)(1 / sqrtl(a)) : 1 / sqrt(a))
REAL(exponential, exp2(a))
REAL(logarithm, log2(a))
REAL(sine, sine_of_turns(work, a))
REAL(cosine, cosine_of_turns(work, a))
REAL(two_over_pi, two_over_pi_segment(a, (unsigned)(int)b & 31))

/* Parts of a number, and conversions. A result of integer type is then truncated and saturated. */

static double fraction_of(const struct work *work, double value)
{
    const double below_one = 1 - ldexp(0.5, -float_layouts[work->plan->working_format].fraction_bits);
    const double fraction = fabs(value - floor(value));
    return fraction > below_one ? below_one : fraction;
}

static double mantissa_of(double value)
{
    int exponent;
    return frexp(value, &exponent);
}

static double normalized(const struct work *work, double value)
{
    const struct number result = work->plan->result;
    const double top = (double)low_bits(result.bits - result.is_signed);
    return nearbyint((value < -1 ? -1 : value) * top);
}

static double with_byte(double value, double place, double others)
{
    const unsigned shift = 8 * ((uint32_t)place & 3);
    const uint32_t byte = value > 0 ? (uint32_t)nearbyint(fmin(value, UINT8_MAX)) : 0;
    return ((uint32_t)others & ~(0xffU << shift)) | byte << shift;
}

/* Only the exponent of a scale counts. */
static double scale_of(double scale)
{
    return !isfinite(scale) ? NAN : fabs(scale) < FLT_MIN ? 0x1p-127 : ldexp(1, ilogb(scale));
}

/* The seed's top bits are added below the result's last place, as far down as a single reaches, and the sum
 * is truncated. Each further part takes the next random number. */
static double rounded_randomly(const struct work *work, double value, uint32_t seed)
{
    const struct float_layout *layout = &float_layouts[work->plan->result.format];
    if (!isfinite(value))
        return value;
    for (unsigned part = 0; part < work->part; part++)
        seed = random_after(seed);
    const int places = float_layouts[FLOAT_SINGLE].fraction_bits - layout->fraction_bits;
    const double unit = ldexp(1, ilogb(fmax(fabs(value), layout->least_normal)) - layout->fraction_bits);
    return copysign(trunc(fabs(value) / unit + ldexp(seed >> (32 - places), -places)) * unit, value);
}

REAL(copy, a)
REAL(round_down, floor(a))
REAL(round_up, ceil(a))
REAL(round_to_zero, trunc(a))
REAL(round_to_even, nearbyint(a))
REAL(round_half_up, floor(a + 0.5))
REAL(fraction, fraction_of(work, a))
REAL(mantissa, mantissa_of(a))
REAL(exponent, isfinite(a) && a != 0 ? ilogb(a) + 1 : 0)
REAL(sixteenths, a / 16)
REAL(normalize, normalized(work, a))
REAL(insert_byte, with_byte(a, b, c))
REAL(rescale, work->plan->result.bits < source_number(work).bits ? a / scale_of(b) : a * scale_of(b))
REAL(round_randomly, rounded_randomly(work, work->plan->input_count > 2 ? a / scale_of(c) : a, (uint32_t)b))

/* Order. -0 is less than +0. */

static double minimum_of(double a, double b)
{
    return isunordered(a, b) ? NAN : a < b || (a == b && signbit(a)) ? a : b;
}

static double maximum_of(double a, double b)
{
    return isunordered(a, b) ? NAN : a > b || (a == b && !signbit(a)) ? a : b;
}

/* Of two values with a NaN among them: the other, unless IEEE mode heeds a signal. */
static double beside_nan(const struct work *work, double a, double b)
{
    const bool signals = work->mode & MODE_IEEE && (is_signalling_nan(a) || is_signalling_nan(b));
    return signals || (isnan(a) && isnan(b)) ? NAN : isnan(a) ? b : a;
}

static double least(const struct work *work, double a, double b)
{
    return isunordered(a, b) ? beside_nan(work, a, b) : minimum_of(a, b);
}

static double most(const struct work *work, double a, double b)
{
    return isunordered(a, b) ? beside_nan(work, a, b) : maximum_of(a, b);
}

static double median_of(const struct work *work, double a, double b, double c)
{
    if (isunordered(a, b) || isnan(c))
        return least(work, least(work, a, b), c);
    const double top = maximum_of(maximum_of(a, b), c);
    return top == a ? maximum_of(b, c) : maximum_of(a, top == b ? c : b);
}

static unsigned outcome(double a, double b)
{
    return (a < b) * IS_LESS | (a == b) * IS_EQUAL | (a > b) * IS_GREATER | isunordered(a, b) * IS_UNORDERED;
}

REAL(min, least(work, a, b))
REAL(max, most(work, a, b))
REAL(min3, least(work, least(work, a, b), c))
REAL(max3, most(work, most(work, a, b), c))
REAL(min_max, most(work, least(work, a, b), c))
REAL(max_min, least(work, most(work, a, b), c))
REAL(median, median_of(work, a, b, c))
REAL(minimum, minimum_of(a, b))
REAL(maximum, maximum_of(a, b))
REAL(minimum3, minimum_of(minimum_of(a, b), c))
REAL(maximum3, maximum_of(maximum_of(a, b), c))
REAL(minimum_maximum, maximum_of(minimum_of(a, b), c))
REAL(maximum_minimum, minimum_of(maximum_of(a, b), c))
FORMULA(compare, double, real, bits, (work->plan->parameter & outcome(a, b)) != 0)

/* Where a direction meets a cube map: the face, the two coordinates on it, and twice the major axis. */
static double on_cube(unsigned part, double x, double y, double z)
{
    if (fabs(z) >= fabs(x) && fabs(z) >= fabs(y))
        return (const double[]){4 + (z < 0), z < 0 ? -x : x, -y, 2 * z}[part];
    if (fabs(y) >= fabs(x))
        return (const double[]){2 + (y < 0), x, y < 0 ? -z : z, 2 * y}[part];
    return (const double[]){x < 0, x < 0 ? z : -z, -y, 2 * x}[part];
}

REAL(cube, on_cube(work->plan->parameter, a, b, c))

enum { PRODUCT = ROUNDS | ABSORBS, ORDER = SELECTS | ABSORBS, APPROXIMATION = TO_NEAREST | FLUSHES_32 };

const struct action_rule float_rules[DOES_COUNT] = {
    [DOES_ADD] = {add, .traits = ROUNDS},
    [DOES_SUBTRACT] = {subtract, .traits = ROUNDS},
    [DOES_MULTIPLY] = {multiply, .traits = PRODUCT},
    [DOES_MULTIPLY_ADD] = {multiply_add, .traits = PRODUCT | FLUSHES},
    [DOES_FMA] = {fuse, .traits = PRODUCT},
    [DOES_DOT] = {dot, .traits = ABSORBS | TO_NEAREST | SUMS_PARTS},
    [DOES_LOAD_EXPONENT] = {load_exponent, .traits = ROUNDS | COUNTS},
    [DOES_LEGACY_MULTIPLY] = {legacy_multiply, .traits = PRODUCT},
    [DOES_LEGACY_MULTIPLY_ADD] = {legacy_multiply_add, .traits = PRODUCT | FLUSHES},
    [DOES_LEGACY_FMA] = {legacy_fuse, .traits = PRODUCT},
    [DOES_LIGHTING_MULTIPLY] = {lighting_multiply, .traits = PRODUCT},
    [DOES_DIVIDE_SCALE] = {divide_scale, .flag = is_scaled},
    [DOES_DIVIDE_FMAS] = {divide_last_step, .traits = PRODUCT | KEEPS_DENORMAL_INPUTS},
    [DOES_DIVIDE_FIXUP] = {divide_fixup, .traits = ROUNDS},

    [DOES_RCP] = {reciprocal, .traits = APPROXIMATION},
    [DOES_SQRT] = {square_root, .traits = APPROXIMATION},
    [DOES_RSQ] = {reciprocal_root, .traits = APPROXIMATION},
    [DOES_EXP] = {exponential, .traits = APPROXIMATION},
    [DOES_LOG] = {logarithm, .traits = APPROXIMATION},
    [DOES_SIN] = {sine, .traits = TO_NEAREST},
    [DOES_COS] = {cosine, .traits = TO_NEAREST},
    [DOES_TWO_OVER_PI] = {two_over_pi, .traits = COUNTS},

    [DOES_FLOOR] = {.compute = round_down},
    [DOES_CEIL] = {.compute = round_up},
    [DOES_TRUNC] = {.compute = round_to_zero},
    [DOES_RNDNE] = {.compute = round_to_even},
    [DOES_ROUND_HALF_UP] = {.compute = round_half_up},
    [DOES_FRACT] = {fraction, .traits = ROUNDS},
    [DOES_MANTISSA] = {.compute = mantissa},
    [DOES_EXPONENT] = {.compute = exponent},
    [DOES_SIXTEENTHS] = {.compute = sixteenths},
    [DOES_CONVERT] = {.compute = copy},
    [DOES_CONVERT_PAIR] = {copy, .traits = JOINS_SOURCES | TO_NEAREST},
    [DOES_TRUNCATE_PAIR] = {copy, .traits = JOINS_SOURCES | TO_ZERO},
    [DOES_CONVERT_PACKED] = {copy, .traits = SPLITS_SOURCE},
    [DOES_RESCALE] = {rescale, .traits = TO_NEAREST},
    [DOES_RESCALE_PAIR] = {rescale, .traits = JOINS_SOURCES | TO_NEAREST},
    [DOES_RESCALE_PACKED] = {rescale, .traits = SPLITS_SOURCE | TO_NEAREST},
    [DOES_ROUND_RANDOMLY] = {round_randomly, .traits = SEEDED | TO_NEAREST},
    [DOES_ROUND_PACKED_RANDOMLY] = {round_randomly, .traits = SEEDED | SPLITS_SOURCE | TO_NEAREST},
    [DOES_NORMALIZE] = {.compute = normalize},
    [DOES_NORMALIZE_PAIR] = {normalize, .traits = JOINS_SOURCES},
    [DOES_INSERT_BYTE] = {insert_byte, .traits = ROUNDS},

    [DOES_MIN] = {min, .traits = ORDER},
    [DOES_MAX] = {max, .traits = ORDER},
    [DOES_MIN3] = {min3, .traits = ORDER},
    [DOES_MAX3] = {max3, .traits = ORDER},
    [DOES_MINMAX] = {min_max, .traits = ORDER},
    [DOES_MAXMIN] = {max_min, .traits = ORDER},
    [DOES_MED3] = {median, .traits = ORDER},
    [DOES_MINIMUM] = {minimum, .traits = ORDER},
    [DOES_MAXIMUM] = {maximum, .traits = ORDER},
    [DOES_MINIMUM3] = {minimum3, .traits = ORDER},
    [DOES_MAXIMUM3] = {maximum3, .traits = ORDER},
    [DOES_MINIMUMMAXIMUM] = {minimum_maximum, .traits = ORDER},
    [DOES_MAXIMUMMINIMUM] = {maximum_minimum, .traits = ORDER},
    [DOES_COMPARE_NEVER] = {compare, .traits = ABSORBS | GIVES_FLAG},
    [DOES_CUBE] = {cube, .traits = ABSORBS},
};
