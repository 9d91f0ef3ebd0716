/* Runs a lane_plan by one of the loops of loops.c. Passes before and after the loop apply the modifiers, and
 * turn halves and bytes into dwords and back. */
#include <math.h>

#include "isa/semantics/binding.h"
#include "isa/semantics/formula.h"
#include "isa/semantics/loops.h"

/* A pass that changes each lane's `bits`. `x` and `y` are the same for all lanes. */
#define PASS(name, expression)                                                                               \
    VECTORISED static inline void name##_block(uint32_t *restrict out, const uint32_t *restrict in,          \
                                               uint32_t x, uint32_t y)                                       \
    {                                                                                                        \
        (void)x, (void)y;                                                                                    \
        for (unsigned lane = 0; lane < BLOCK; lane++) {                                                      \
            const uint32_t bits = in[lane];                                                                  \
            out[lane] = (expression);                                                                        \
        }                                                                                                    \
    }                                                                                                        \
    VECTORISED static const uint32_t *name(struct passes *passes, const uint32_t *in, uint32_t x,            \
                                           uint32_t y)                                                       \
    {                                                                                                        \
        uint32_t *out = passes->rows[in == passes->rows[1] ? 0 : 1];                                         \
        for (unsigned first = 0; first < passes->lanes; first += BLOCK)                                      \
            name##_block(out + first, in + first, x, y);                                                     \
        return out;                                                                                          \
    }

/* Passes write these two rows by turns, the second first. */
struct passes {
    lane_row rows[2];
    unsigned lanes;
};

enum { HALF_SHIFT = 13, REBIAS = (127 - 15) << 23, SINGLE_INFINITY = 0x7f800000, HALF_INFINITY = 0x7c00 };

static inline uint32_t half_to_single(uint32_t bits)
{
    const uint32_t size = bits & 0x7fff, denormal = single_bits((float)(int32_t)size * 0x1p-24F);
    const uint32_t normal =
        blend(size >= HALF_INFINITY, size << HALF_SHIFT | SINGLE_INFINITY, (size << HALF_SHIFT) + REBIAS);
    return (bits & 0x8000) << 16 | blend(size < 0x400, denormal, normal);
}

/* The last bit of a single near 1/2 is worth that of a denormal half, so adding 1/2 rounds to one. */
static inline uint32_t single_to_half(uint32_t bits)
{
    const uint32_t size = bits & INT32_MAX,
                   denormal = single_bits(bits_single(size) + 0.5F) - single_bits(0.5F);
    const uint32_t normal = (size - REBIAS + 0xfff + (size >> HALF_SHIFT & 1)) >> HALF_SHIFT;
    const uint32_t beyond = blend(size > SINGLE_INFINITY, 0x7e00, HALF_INFINITY);
    return (bits >> 16 & 0x8000) |
           blend(size < single_bits(0x1p-14F), denormal, blend(normal < HALF_INFINITY, normal, beyond));
}

PASS(shift_unsigned, bits << x >> y)
PASS(shift_signed, (uint32_t)((int32_t)(bits << x) >> y))
PASS(change_sign, (bits & ~x) ^ y)
PASS(flush, flushed(bits))
PASS(widen_half, half_to_single(bits))
PASS(narrow_to_half, single_to_half(bits))

static bool is_half(struct number number)
{
    return number.is_float && number.bits == 16;
}

static const lane_row *modified_input(const struct input *input, const struct lane_values *values,
                                      bool flushes, struct passes *passes)
{
    const struct number number = input->number;
    const lane_row *rows = input_rows(input, values) + input->offset / 32;
    const unsigned is_wide = number.bits > 32, top = (number.bits - 1U) % 32, spare = 32U - input->width;
    const uint32_t *row = rows[is_wide];
    passes->lanes = values->lanes;
    if (input->width < 32 && input->width != 24) {
        const bool is_signed = input->width < number.bits ? input->extends_sign : number.is_signed;
        row = (is_signed ? shift_signed : shift_unsigned)(passes, row, spare - input->offset % 32, spare);
    }
    if (input->negates || input->is_absolute)
        row = change_sign(passes, row, (uint32_t)input->is_absolute << top, (uint32_t)input->negates << top);
    if (is_wide && row != rows[1]) {
        memcpy(passes->rows[0], rows[0], sizeof(lane_row));
        return (const lane_row *)passes->rows;
    }
    if (flushes && number.is_float && number.bits == 32)
        row = flush(passes, row, 0, 0);
    return is_wide ? rows : (const lane_row *)row;
}

VECTORISED static inline void merge_block(uint32_t *restrict out, const uint32_t *restrict in, uint32_t kept,
                                          uint32_t taken, unsigned shift)
{
    for (unsigned lane = 0; lane < BLOCK; lane++)
        out[lane] = (out[lane] & kept) | (in[lane] << shift & taken);
}

/* For a result of one dword or less, which needs more than a copy. */
VECTORISED static void finish_part(const struct lane_plan *plan, struct lane_values *values, unsigned part,
                                   const uint32_t *row, bool flushes)
{
    struct passes passes;
    passes.lanes = values->lanes;
    const unsigned bits = plan->result.bits, width = plan->width && plan->width < bits ? plan->width : bits;
    const unsigned shift = plan->offset + part * bits % 32;
    const uint32_t taken = (uint32_t)low_bits(width) << shift;
    uint32_t *out = values->result[part * bits / 32], kept = part * bits % 32 ? ~taken : 0;
    if (plan->is_real && is_half(plan->result))
        row = narrow_to_half(&passes, row, 0, 0);
    else if (flushes && plan->result.is_float)
        row = flush(&passes, row, 0, 0);
    if (plan->width && plan->others == OTHERS_KEPT) {
        memcpy(out, values->previous, values->lanes * sizeof *out);
        kept = ~((uint32_t)low_bits(plan->width) << shift);
    }
    for (unsigned first = 0; first < values->lanes; first += BLOCK)
        merge_block(out + first, row + first, kept, taken, shift);
}

/* False if the loop gave up. */
static inline bool run_loop(const struct lane_plan *plan, struct lane_values *values, lane_row *out,
                            const lane_row *a, const lane_row *b, const lane_row *c)
{
    plan->row_function->loop(out, a, b, c, values);
    values->flags_out ^= plan->inverted_flags;
    return !(plan->row_function->traits & MAY_GIVE_UP && values->flags_out);
}

static bool run_part(const struct operation *operation, struct lane_values *values, unsigned part,
                     bool flushes)
{
    const struct lane_plan *plan = &operation->plan;
    struct passes passes[MAX_INPUTS];
    const lane_row *in[MAX_INPUTS] = {NULL};
    for (unsigned i = 0; i < plan->input_count; i++) {
        const struct input *input = &plan->inputs[part][i];
        in[i] = modified_input(input, values, flushes && !(plan->rule->traits & KEEPS_DENORMAL_INPUTS),
                               &passes[i]);
        if (plan->is_real && is_half(input->number))
            in[i] = (const lane_row *)widen_half(&passes[i], *in[i], 0, 0);
    }
    if (!operation->result.count || (plan->result.bits >= 32 && !plan->width && !flushes))
        return run_loop(plan, values, values->result + part, in[0], in[1], in[2]);
    lane_row result;
    const bool is_done = run_loop(plan, values, &result, in[0], in[1], in[2]);
    finish_part(plan, values, part, result, flushes);
    return is_done;
}

static void run_modified_rows(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    const uint32_t given = values->mode, mode = (given | plan->mode_set) & ~plan->mode_cleared;
    const bool flushes = plan->needed_mode & MODE_DENORM_32 && !(mode & MODE_DENORM_32);
    bool is_done = !((mode ^ plan->needed_mode) & plan->heeded_mode & ~(flushes ? MODE_DENORM_32 : 0));
    values->mode = mode;
    for (unsigned part = 0; part < plan->parts && is_done; part++)
        is_done = run_part(operation, values, part, flushes);
    values->mode = given;
    if (!is_done)
        run_formulas(operation, values);
}

static void run_rows(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    const struct input *inputs = plan->inputs[0];
    if ((values->mode ^ plan->needed_mode) & (plan->heeded_mode | plan->mode_cleared))
        run_modified_rows(operation, values);
    else if (!run_loop(plan, values, values->result, input_rows(&inputs[0], values),
                       input_rows(&inputs[1], values), input_rows(&inputs[2], values)))
        run_formulas(operation, values);
}

/* Choosing a loop */

/* Reduces a comparison to less, equal, or both. */
static enum action plan_comparison(struct lane_plan *plan, unsigned lanes)
{
    const unsigned all = IS_LESS | IS_EQUAL | IS_GREATER | (plan->is_real ? IS_UNORDERED : 0);
    unsigned outcomes = plan->parameter & all;
    if (outcomes & IS_UNORDERED || outcomes == (all & ~IS_EQUAL)) {
        outcomes ^= all;
        plan->inverted_flags = low_bits(lanes);
    }
    if ((outcomes & (IS_LESS | IS_GREATER)) == IS_GREATER) {
        const struct input first = plan->inputs[0][0];
        plan->inputs[0][0] = plan->inputs[0][1];
        plan->inputs[0][1] = first;
        outcomes ^= IS_LESS | IS_GREATER;
        plan->parameter ^= IS_LESS | IS_GREATER;
    }
    return DOES_COMPARE_NEVER + outcomes;
}

static enum row_type row_type_of(const struct lane_plan *plan, struct number number)
{
    if (number.bits == 24)
        return number.is_signed ? I24 : U24;
    const unsigned narrow = number.is_float && plan->is_real ? F32 : number.is_signed ? I32 : U32;
    return number.bits == 64 ? narrow * U64 : narrow;
}

static bool suits(const struct operation *operation, const struct row_function *function, bool is_narrow)
{
    const struct lane_plan *plan = &operation->plan;
    if (function->traits & ONLY_HALVES ? !is_half(plan->result) : is_narrow && !(function->traits & WIDENS))
        return false;
    return function->sources & row_type_of(plan, plan->inputs[0][0].number) &&
           function->results & row_type_of(plan, plan->result) &&
           !(function->traits & GIVES_FLAGS) == !operation->flags_out.count;
}

/* Notes the modes that the loops take for granted. False for a number that no pass turns into one of theirs.
 */
static bool admit_number(struct lane_plan *plan, struct number number)
{
    if (!number.is_float || !plan->is_real)
        return number.bits >= 8;
    plan->needed_mode |= number.bits == 32 ? MODE_DENORM_32 : MODE_DENORM_16_64;
    plan->heeded_mode |=
        plan->needed_mode | plan->rounding_bits | (number.bits == 16 ? MODE_FP16_OVERFLOW : 0);
    return number.bits >= 32 || number.format == FLOAT_HALF;
}

/* SDWA may select fewer bits than a number has, and the pass extends them to 32 at once. */
static bool admit_input(struct lane_plan *plan, const struct input *input)
{
    const struct number number = input->number;
    if (input->width < number.bits && number.bits == 16 && input->extends_sign && !number.is_signed)
        return false;
    return admit_number(plan, number) && input->offset % 32 + input->width <= (number.bits == 64 ? 64 : 32) &&
           !(input->width == 24 && input->offset);
}

void choose_row_function(struct operation *operation, enum action action, unsigned lanes)
{
    struct lane_plan *plan = &operation->plan;
    bool is_narrow = plan->result.bits < 32,
         is_plain = plan->parts == 1 && !plan->width && !(plan->mode_cleared & MODE_DENORM_32);
    if (!HOST_HAS_VECTORS || plan->clamps || plan->omod || plan->keeps_denormals ||
        !admit_number(plan, plan->result) ||
        (plan->width && (plan->others == OTHERS_SIGN || plan->parts > 1)) ||
        (plan->result.is_float && plan->working_format != plan->result.format))
        return;
    for (unsigned i = 0; i < plan->input_count; i++) {
        const struct input *input = &plan->inputs[0][i];
        if (!admit_input(plan, input))
            return;
        is_narrow |= input->number.bits <= 16;
        is_plain &= !input->negates && !input->is_absolute && !input->offset && input->width >= 24;
    }
    /* The loops take five bits of a shift count, which is one too many for a half. */
    if (is_narrow &&
        (action == DOES_SHIFT_LEFT || action == DOES_SHIFT_RIGHT || action == DOES_SHIFT_RIGHT_SIGNED)) {
        plan->inputs[0][1].width = plan->inputs[1][1].width = 4;
        plan->inputs[0][1].extends_sign = plan->inputs[1][1].extends_sign = false;
    }
    if (action >= DOES_COMPARE_NEVER && action <= DOES_COMPARE_ALWAYS)
        action = plan_comparison(plan, lanes);
    for (const struct row_function *function = row_functions; function->action; function++) {
        if (function->action == action && suits(operation, function, is_narrow)) {
            plan->row_function = function;
            operation->run = is_plain && !is_narrow ? run_rows : run_modified_rows;
            return;
        }
    }
}
