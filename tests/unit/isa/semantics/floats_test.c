/* Float operations against the host's own arithmetic, in each rounding mode, on seeded values. */
#include <fenv.h>
#include <inttypes.h>
#include <math.h>

#include "tests/instructions.h"
#include "tests/suite.h"

enum { ROUNDS = 20000 };

static struct operation_rows rows;

/* Exponents are often close together, or near an end of the range, and fractions often end in zeros or ones.
 */
static uint64_t random_float(uint64_t *state, enum float_format format)
{
    const struct float_layout *layout = &float_layouts[format];
    const uint64_t tail = low_bits(next_random(state) % (layout->fraction_bits + 1U));
    uint64_t bits = (uint64_t)next_random(state) << 32 | next_random(state);
    bits = next_random(state) % 2 ? bits | tail : bits & ~tail;
    const uint64_t near = next_random(state) % 4, top = low_bits(layout->exponent_bits);
    const uint64_t exponents[] = {near, top - near, layout->bias + near, layout->bias - near,
                                  next_random(state) & top};
    return (bits & (float_sign(format) | low_bits(layout->fraction_bits))) |
           exponents[next_random(state) % COUNT_OF(exponents)] << layout->fraction_bits;
}

static uint64_t apply(const struct operation *operation, uint64_t a, uint64_t b, uint64_t c)
{
    const uint64_t inputs[] = {a, b, c};
    for (unsigned i = 0; i < COUNT_OF(inputs); i++) {
        rows.sources[i][0][0] = (uint32_t)inputs[i];
        rows.sources[i][1][0] = (uint32_t)(inputs[i] >> 32);
        rows.values.sources[i] = (const lane_row *)rows.sources[i];
    }
    operation->run(operation, &rows.values);
    return (operation->result.count > 1 ? (uint64_t)rows.result[1][0] << 32 : 0) | rows.result[0][0];
}

static void start(const struct operation *operation)
{
    prepare_rows(operation, 1, &rows);
}

static void check_same(const char *text, enum float_format format, uint64_t got, uint64_t wanted, uint64_t a,
                       uint64_t b)
{
    if (got != wanted && !(isnan(float_value(got, format)) && isnan(float_value(wanted, format))))
        ck_abort_msg("%s of %#" PRIx64 " and %#" PRIx64 " in mode %#x: %#" PRIx64 ", not %#" PRIx64, text, a,
                     b, rows.values.mode, got, wanted);
}

/* `volatile` keeps the arithmetic between the changes of rounding mode. */
#define HOST(name, expression)                                                                               \
    static uint64_t name(volatile uint64_t a, volatile uint64_t b, volatile uint64_t c)                      \
    {                                                                                                        \
        (void)b, (void)c;                                                                                    \
        const volatile uint64_t result = (expression);                                                       \
        return result;                                                                                       \
    }
#define F(bits) bits_single((uint32_t)(bits))
#define D(bits) bits_double(bits)

HOST(add, single_bits(F(a) + F(b)))
HOST(multiply, single_bits(F(a) * F(b)))
HOST(fuse, single_bits(fmaf(F(a), F(b), F(c))))
HOST(narrow, single_bits((float)D(a)))
HOST(from_integer, single_bits((float)(int32_t)a))
HOST(add_doubles, double_bits(D(a) + D(b)))
HOST(fuse_doubles, double_bits(fma(D(a), D(b), D(c))))

/* Adding a number whose last bit is worth a half's makes the host round to that bit. */
static double rounded_as_half(double value)
{
    if (!isfinite(value) || value == 0)
        return value;
    const volatile double large = copysign(ldexp(1, (ilogb(value) < -14 ? -14 : ilogb(value)) + 42), value),
                          sum = value + large;
    const double rounded = copysign(sum - large, value);
    const volatile float overflowed = (float)(value * 0x1p200);
    return fabs(rounded) <= 65504 ? rounded : isinf(overflowed) ? overflowed : copysign(65504, value);
}

#define H(bits) float_value(bits, FLOAT_HALF)
#define AS_HALF(value) float_round(rounded_as_half(value), FLOAT_HALF, ROUND_TO_ZERO, false)

HOST(add_halves, AS_HALF(H(a) + H(b)))
HOST(multiply_halves, AS_HALF(H(a) * H(b)))
HOST(to_half, AS_HALF(F(a)))

static const struct {
    const char *text;
    enum float_format sources, result;
    uint64_t (*host)(uint64_t a, uint64_t b, uint64_t c);
} exact[] = {
    {"v_add_f32 v0, v1, v2", FLOAT_SINGLE, FLOAT_SINGLE, add},
    {"s_add_f32 s0, s1, s2", FLOAT_SINGLE, FLOAT_SINGLE, add},
    {"v_mul_f32 v0, v1, v2", FLOAT_SINGLE, FLOAT_SINGLE, multiply},
    {"v_fma_mix_f32 v0, v1, v2, v3", FLOAT_SINGLE, FLOAT_SINGLE, fuse},
    {"v_div_fmas_f32 v0, v1, v2, v3", FLOAT_SINGLE, FLOAT_SINGLE, fuse},
    {"v_cvt_f32_f64 v0, v[2:3]", FLOAT_DOUBLE, FLOAT_SINGLE, narrow},
    {"v_cvt_f32_i32 v0, v1", FLOAT_SINGLE, FLOAT_SINGLE, from_integer},
    {"v_add_f64 v[0:1], v[2:3], v[4:5]", FLOAT_DOUBLE, FLOAT_DOUBLE, add_doubles},
    {"v_fma_f64 v[0:1], v[2:3], v[4:5], v[6:7]", FLOAT_DOUBLE, FLOAT_DOUBLE, fuse_doubles},
    {"s_add_f16 s0, s1, s2", FLOAT_HALF, FLOAT_HALF, add_halves},
    {"s_mul_f16 s0, s1, s2", FLOAT_HALF, FLOAT_HALF, multiply_halves},
    {"s_cvt_f16_f32 s0, s1", FLOAT_SINGLE, FLOAT_HALF, to_half},
};

START_TEST(results_are_the_hosts_in_each_rounding_mode)
{
    static const int host_modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    const struct operation operation = operation_from_text("gfx1150", exact[_i].text);
    uint64_t state = (uint64_t)_i, in[3];
    start(&operation);
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        for (unsigned i = 0; i < COUNT_OF(in); i++)
            in[i] = random_float(&state, exact[_i].sources);
        fesetround(host_modes[round % 4]);
        const uint64_t wanted = exact[_i].host(in[0], in[1], in[2]);
        fesetround(FE_TONEAREST);
        rows.values.mode = USUAL_MODE | round % 4 * 5;
        check_same(exact[_i].text, exact[_i].result, apply(&operation, in[0], in[1], in[2]), wanted, in[0],
                   in[1]);
    }
    ck_assert_int_eq(fegetround(), FE_TONEAREST);
}
END_TEST

enum step { SCALE, RECIPROCAL, FMA, MULTIPLY, LAST_STEP, FIXUP, STEP_COUNT };

static const char *const division_steps[][STEP_COUNT] = {
    {"v_div_scale_f32 v0, vcc, v1, v2, v3", "v_rcp_f32 v0, v1", "v_fma_f32 v0, v1, v2, v3",
     "v_mul_f32 v0, v1, v2", "v_div_fmas_f32 v0, v1, v2, v3", "v_div_fixup_f32 v0, v1, v2, v3"},
    {"v_div_scale_f64 v[0:1], vcc, v[0:1], v[0:1], v[0:1]", "v_rcp_f64 v[0:1], v[0:1]",
     "v_fma_f64 v[0:1], v[0:1], v[0:1], v[0:1]", "v_mul_f64 v[0:1], v[0:1], v[0:1]",
     "v_div_fmas_f64 v[0:1], v[0:1], v[0:1], v[0:1]", "v_div_fixup_f64 v[0:1], v[0:1], v[0:1], v[0:1]"},
};

/* As LLVM writes it. Singles refine the quotient where doubles refine the reciprocal a second time. */
static uint64_t divide(const struct operation *steps, enum float_format format, uint64_t dividend,
                       uint64_t divisor)
{
    const struct operation *fma = &steps[FMA];
    const uint64_t one = float_round(1, format, ROUND_NEAREST, false);
    const uint64_t below = apply(&steps[SCALE], divisor, divisor, dividend),
                   negated = below ^ float_sign(format);
    const uint64_t above = apply(&steps[SCALE], dividend, divisor, dividend);
    rows.values.flags_in = rows.values.flags_out;
    uint64_t inverse = apply(&steps[RECIPROCAL], below, 0, 0);
    for (unsigned i = 0; i <= (format == FLOAT_DOUBLE); i++)
        inverse = apply(fma, apply(fma, negated, inverse, one), inverse, inverse);
    uint64_t quotient = apply(&steps[MULTIPLY], above, inverse, 0);
    if (format == FLOAT_SINGLE)
        quotient = apply(fma, apply(fma, negated, quotient, above), inverse, quotient);
    quotient = apply(&steps[LAST_STEP], apply(fma, negated, quotient, above), inverse, quotient);
    return apply(&steps[FIXUP], quotient, divisor, dividend);
}

START_TEST(division_comes_out_exact)
{
    const enum float_format format = _i ? FLOAT_DOUBLE : FLOAT_SINGLE;
    struct operation steps[STEP_COUNT];
    for (unsigned i = 0; i < STEP_COUNT; i++)
        steps[i] = operation_from_text("gfx900", division_steps[_i][i]);
    start(steps);
    uint64_t state = 1;
    for (unsigned round = 0; round < 4 * ROUNDS; round++) {
        const uint64_t a = random_float(&state, format), b = random_float(&state, format);
        check_same("division", format, divide(steps, format, a, b),
                   _i ? double_bits(D(a) / D(b)) : single_bits(F(a) / F(b)), a, b);
    }
}
END_TEST

static long double reciprocal_root(long double value)
{
    return 1 / sqrtl(value);
}

/* In quarter turns that are taken off exactly, since the host's pi is not exact. */
static long double sine(long double turns)
{
    int quarters;
    const long double angle = remquol(turns, 0.25L, &quarters) * 2 * acosl(-1);
    return (quarters & 2 ? -1 : 1) * (quarters & 1 ? cosl(angle) : sinl(angle));
}

static long double cosine(long double turns)
{
    return sine(remainderl(turns, 1) + 0.25L);
}

static const struct {
    const char *text;
    long double (*host)(long double value);
} approximate[] = {{"v_sqrt_f32 v0, v1", sqrtl}, {"v_rsq_f32 v0, v1", reciprocal_root},
                   {"v_exp_f32 v0, v1", exp2l},  {"v_log_f32 v0, v1", log2l},
                   {"v_sin_f32 v0, v1", sine},   {"v_cos_f32 v0, v1", cosine}};

START_TEST(approximations_are_within_an_ulp)
{
    const struct operation operation = operation_from_text("gfx900", approximate[_i].text);
    uint64_t state = 2;
    unsigned checked = 0;
    start(&operation);
    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint64_t a = random_float(&state, FLOAT_SINGLE);
        const long double wanted = approximate[_i].host(F(a));
        if (!isnormal(F(a)) || !isnormal((float)wanted))
            continue;
        checked++;
        if (!(fabsl(F(apply(&operation, a, 0, 0)) - wanted) < ldexpl(1, ilogbl(wanted) - 23)))
            ck_abort_msg("%s of %a", approximate[_i].text, F(a));
    }
    ck_assert_uint_gt(checked, ROUNDS / 4);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("floats");
    TCase *cases = tcase_create("floats");
    tcase_add_loop_test(cases, results_are_the_hosts_in_each_rounding_mode, 0, COUNT_OF(exact));
    tcase_add_loop_test(cases, division_comes_out_exact, 0, COUNT_OF(division_steps));
    tcase_add_loop_test(cases, approximations_are_within_an_ulp, 0, COUNT_OF(approximate));
    suite_add_tcase(suite, cases);
    return suite;
}
