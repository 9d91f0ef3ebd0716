/* The three instructions that make a division exact around its Newton steps: v_div_scale moves the operands
 * away from the ends of the range, v_div_fmas takes the last step and moves the quotient back, and
 * v_div_fixup sees to zeros, infinities and NaNs. The manuals' pseudocode scales only upwards in two places,
 * and tests the divisor for overflow in place of the quotient; no division would come out exact that way. */
#include <float.h>
#include <math.h>

#include "isa/semantics/formula.h"

static const struct limits {
    double scale;
    int widest_gap, tiny_exponent, underflow_gap; /* in exponents, and between them */
} limits[] = {[FLOAT_SINGLE] = {0x1p64, 96, 23, -150}, [FLOAT_DOUBLE] = {0x1p128, 768, 53, -1075}};

static int exponent_field(double value, enum float_format format)
{
    const int bias = float_layouts[format].bias, exponent = (int)(double_bits(value) >> 52 & 0x7ff) - 1023;
    return exponent < -bias ? 0 : exponent > bias ? 2 * bias + 1 : exponent + bias;
}

struct scaling {
    double divisor, dividend;
};

static struct scaling scaling_of(enum float_format format, double divisor, double dividend)
{
    const double up = limits[format].scale, least_normal = float_layouts[format].least_normal;
    const int exponent = exponent_field(dividend, format);
    if (exponent - exponent_field(divisor, format) >= limits[format].widest_gap)
        return (struct scaling){up, 1};
    if (fabs(divisor) < least_normal)
        return (struct scaling){up, up};
    const bool is_tiny = fabs(dividend) / least_normal < fabs(divisor);
    if (fabs(divisor) > 1 / least_normal)
        return (struct scaling){1 / up, is_tiny ? 1 : 1 / up};
    if (is_tiny)
        return (struct scaling){1, up};
    return exponent <= limits[format].tiny_exponent ? (struct scaling){up, up} : (struct scaling){1, 1};
}

double division_scaled(const struct work *work, double value, double divisor, double dividend)
{
    if (divisor == 0 || dividend == 0)
        return NAN;
    const struct scaling scaling = scaling_of(work->plan->working_format, divisor, dividend);
    if (scaling.divisor == scaling.dividend)
        return value * scaling.divisor;
    return value * (value == divisor ? scaling.divisor : value == dividend ? scaling.dividend : 1);
}

bool division_is_scaled(const struct work *work, double divisor, double dividend)
{
    const struct scaling scaling = scaling_of(work->plan->working_format, divisor, dividend);
    return divisor != 0 && dividend != 0 && scaling.divisor != scaling.dividend;
}

double division_last_step(const struct work *work, double a, double b, double c, bool is_scaled)
{
    const enum float_format format = work->plan->working_format;
    const double sum = fused(work, a, b, c), up = limits[format].scale;
    if (!is_scaled)
        return sum;
    if (fabs(c) >= 2)
        return sum * up;
    /* A double that becomes denormal is rounded a second time. If that meets a tie, the first rounding's
     * error decides it. */
    const double quotient = sum / up;
    if (format != FLOAT_DOUBLE || work->rounding != ROUND_NEAREST ||
        fabs(sum - quotient * up) != DBL_TRUE_MIN * up / 2)
        return quotient;
    const double error = fma(a, b, c - sum);
    return error == 0 ? quotient : nextafter(sum, copysign(INFINITY, error)) / up;
}

/* A value beyond the format's range, or below it, which the rounding mode then decides. */
static double out_of_range(enum float_format format, double sign, bool is_large)
{
    if (format != FLOAT_DOUBLE)
        return sign * (is_large ? DBL_MAX : DBL_MIN);
    return is_large ? ldexp(sign, 2 * DBL_MAX_EXP) : ldexp(sign, 2 * DBL_MIN_EXP);
}

double division_fixed(const struct work *work, double quotient, double divisor, double dividend)
{
    const enum float_format format = work->plan->working_format;
    if (!isfinite(divisor) || !isfinite(dividend) || divisor == 0 || dividend == 0)
        return dividend / divisor;
    const double sign = copysign(1, divisor) * copysign(1, dividend);
    if (format == FLOAT_HALF)
        return copysign(quotient, sign);
    if (exponent_field(dividend, format) - exponent_field(divisor, format) < limits[format].underflow_gap)
        return out_of_range(format, sign, false);
    return isfinite(quotient) ? copysign(quotient, sign) : out_of_range(format, sign, true);
}
