/* Runs any lane_plan: for each part, reads the inputs from their bits, applies the rule's formula, and rounds
 * or saturates what it gives into the result's bits. */
#include <fenv.h>
#include <math.h>

#include "isa/semantics/binding.h"
#include "isa/semantics/formula.h"

#define EACH_LANE for (unsigned lane = 0; lane < work->lanes; lane++)

static const union value zeros[MAX_LANES];

static unsigned denormals_kept(const struct work *work, enum float_format format)
{
    if (work->plan->keeps_denormals || format > FLOAT_DOUBLE)
        return ALL_DENORMALS;
    if (format == FLOAT_BFLOAT)
        return work->plan->mode_cleared & MODE_DENORM_16_64 ? 0 : ALL_DENORMALS;
    return denormals_in_mode(work->mode, format);
}

/* Inputs */

static void read_bits(const struct work *work, const struct input *input, const lane_row *rows,
                      unsigned offset, union value *out)
{
    const unsigned width = input->width, bits = input->number.bits;
    const bool is_signed = input->number.is_signed,
               extends_sign = width < bits ? input->extends_sign : is_signed;
    EACH_LANE
        out[lane].bits = extend_bits(lane_bits(rows, lane, offset, width), width, extends_sign);
    if (width == bits && !input->negates && !input->is_absolute)
        return;
    const uint64_t cleared = (uint64_t)input->is_absolute << (bits - 1),
                   flipped = (uint64_t)input->negates << (bits - 1);
    EACH_LANE
        out[lane].bits = extend_bits((out[lane].bits & ~cleared) ^ flipped, bits, is_signed);
}

static void make_reals(const struct work *work, struct number number, union value *values)
{
    if (!number.is_float) {
        EACH_LANE
            values[lane].real = (double)(int64_t)values[lane].bits;
        return;
    }
    if (!(denormals_kept(work, number.format) & DENORMAL_INPUTS) &&
        !(work->plan->rule->traits & KEEPS_DENORMAL_INPUTS)) {
        EACH_LANE
            values[lane].bits = without_denormal(values[lane].bits, number.format);
    }
    if (number.format == FLOAT_DOUBLE)
        return;
    EACH_LANE {
        const float single = bits_single((uint32_t)values[lane].bits);
        values[lane].real = number.format == FLOAT_SINGLE && !isnan(single)
                                ? single
                                : float_value(values[lane].bits, number.format);
    }
}

/* Results */

static void saturate(const struct work *work, struct number number)
{
    const int64_t most = (int64_t)low_bits(number.bits - number.is_signed),
                  least = number.is_signed ? -most - 1 : 0;
    EACH_LANE {
        const int64_t value = (int64_t)work->out[lane].bits;
        work->out[lane].bits = (uint64_t)(value < least ? least : value > most ? most : value);
    }
}

static void make_integers(const struct work *work, struct number number)
{
    const double beyond = 0x1p40;
    EACH_LANE {
        const double value = work->out[lane].real;
        work->out[lane].bits = (uint64_t)(int64_t)(fabs(value) < beyond ? value
                                                   : isnan(value)       ? 0
                                                                        : copysign(beyond, value));
    }
    saturate(work, number);
}

static void round_to(const struct work *work, enum float_format format)
{
    if (format == FLOAT_SINGLE && work->rounding == ROUND_NEAREST) {
        EACH_LANE
            work->out[lane].bits = single_bits((float)work->out[lane].real);
    } else if (format != FLOAT_DOUBLE) {
        const bool saturates =
            work->mode & MODE_FP16_OVERFLOW && format != FLOAT_SINGLE && format != FLOAT_BFLOAT;
        EACH_LANE
            work->out[lane].bits = float_round(work->out[lane].real, format, work->rounding, saturates);
    }
    if (!(denormals_kept(work, format) & DENORMAL_RESULTS)) {
        EACH_LANE
            work->out[lane].bits = without_denormal(work->out[lane].bits, format);
    }
}

/* It scales the rounded result, and is ignored in IEEE mode and where results may be denormal. */
static void apply_omod(const struct work *work, enum float_format format)
{
    static const double factors[] = {1, 2, 4, 0.5};
    if (work->mode & MODE_IEEE || denormals_kept(work, format) & DENORMAL_RESULTS)
        return;
    round_to(work, format);
    EACH_LANE {
        const double value = float_value(work->out[lane].bits, format);
        work->out[lane].real = value == 0 ? 0 : value * factors[work->plan->omod];
    }
}

static void make_floats(const struct work *work, enum float_format format)
{
    const struct lane_plan *plan = work->plan;
    if (plan->working_format != format) {
        round_to(work, plan->working_format);
        EACH_LANE
            work->out[lane].real = float_value(work->out[lane].bits, plan->working_format);
    }
    if (plan->omod)
        apply_omod(work, format);
    if (plan->clamps) {
        EACH_LANE {
            const double value = work->out[lane].real;
            if (!isnan(value) || work->mode & MODE_DX10_CLAMP)
                work->out[lane].real = value > 1 ? 1 : value > 0 ? value : 0;
        }
    }
    round_to(work, format);
}

static void make_result(const struct work *work)
{
    const struct lane_plan *plan = work->plan;
    if (plan->is_real && plan->result.is_float)
        make_floats(work, plan->result.format);
    else if (plan->is_real)
        make_integers(work, plan->result);
    else if (plan->rule->traits & (plan->clamps ? SATURATES | EXACT : SATURATES))
        saturate(work, plan->result);
}

/* Parts come in order, so each fills the rest of its last dword with zeros. */
static void write_part(const struct work *work, lane_row *rows, unsigned part)
{
    const unsigned bits = work->plan->result.bits, shift = part * bits % 32;
    const uint64_t mask = low_bits(bits);
    const uint32_t below = (uint32_t)low_bits(shift);
    rows += part * bits / 32;
    EACH_LANE
        rows[0][lane] = (rows[0][lane] & below) | (uint32_t)(work->out[lane].bits & mask) << shift;
    if (shift + bits > 32) {
        EACH_LANE
            rows[1][lane] = (uint32_t)((work->out[lane].bits & mask) >> (32 - shift));
    }
}

static void place_result(const struct work *work, struct lane_values *values)
{
    const struct lane_plan *plan = work->plan;
    const uint32_t field = (uint32_t)low_bits(plan->width) << plan->offset;
    EACH_LANE {
        const uint64_t bits = extend_bits(values->result[0][lane], plan->width, plan->others == OTHERS_SIGN);
        const uint32_t kept = plan->others == OTHERS_KEPT ? values->previous[0][lane] & ~field : 0;
        values->result[0][lane] = kept | (uint32_t)bits << plan->offset;
    }
}

static uint64_t flags_of(const struct work *work)
{
    const struct action_rule *rule = work->plan->rule;
    if (rule->flag)
        return rule->flag(work);
    const uint64_t mask = low_bits(work->plan->result.bits);
    uint64_t flags = 0;
    EACH_LANE
        flags |= (uint64_t)((work->out[lane].bits & mask) != 0) << lane;
    return flags;
}

/* The whole */

static void compute(const struct work *work)
{
    const struct action_rule *rule = work->plan->rule;
    const bool is_directed = work->rounding != ROUND_NEAREST && rule->traits & ROUNDS;
    if (is_directed)
        fesetround(work->rounding == ROUND_UP     ? FE_UPWARD
                   : work->rounding == ROUND_DOWN ? FE_DOWNWARD
                                                  : FE_TOWARDZERO);
    rule->compute(work);
    if (is_directed)
        fesetround(FE_TONEAREST);
}

static enum rounding rounding_of(const struct lane_plan *plan, uint32_t mode)
{
    return plan->rule->traits & TO_ZERO ? ROUND_TO_ZERO : gather_bits(mode, plan->rounding_bits);
}

void run_formulas(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    const uint32_t mode = (values->mode | plan->mode_set) & ~plan->mode_cleared;
    const bool sums = plan->rule->traits & SUMS_PARTS;
    union value in[MAX_INPUTS][MAX_LANES], out[MAX_LANES];
    struct work work = {plan,
                        values->lanes,
                        mode,
                        rounding_of(plan, mode),
                        operation->flags_in.count ? values->flags_in : 0,
                        .in = {zeros, zeros, zeros},
                        .out = out};
    for (unsigned part = 0; part < plan->parts; part++) {
        for (unsigned i = 0; i < plan->input_count - (unsigned)(sums && part); i++) {
            const struct input *input = &plan->inputs[part % 2][i];
            read_bits(&work, input, input_rows(input, values), input->offset + part / 2 * input->stride,
                      in[i]);
            if (plan->is_real)
                make_reals(&work, input->number, in[i]);
            work.in[i] = in[i];
        }
        work.part = part;
        compute(&work);
        if (sums && part + 1 < plan->parts) {
            work.in[2] = out;
            continue;
        }
        if (operation->flags_out.count)
            values->flags_out = flags_of(&work);
        if (operation->result.count) {
            make_result(&work);
            write_part(&work, values->result, sums ? 0 : part);
        }
    }
    if (plan->width)
        place_result(&work, values);
}
