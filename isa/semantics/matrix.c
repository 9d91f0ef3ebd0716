/* Matrix products across a wave: D = A B + C. The factors are gathered from the lanes into plain arrays,
 * multiplied in doubles, and rounded once. */
#include <math.h>

#include "isa/semantics/binding.h"

enum { A, B, ADDEND_OR_INDEX, FIRST_SCALE };
enum { MAX_FACTOR_ELEMENTS = 2048, MAX_SIZE = 32, SCALED_RUN = 32 };

/* Where elements lie */

struct spot {
    unsigned lane, element;
};

/* RDNA 4's wave64 puts the second half of each wave32 lane's share 32 lanes higher. */
static unsigned split_group(const struct matrix_plan *plan, unsigned group, unsigned groups)
{
    return plan->layout == LAYOUT_SPLIT && groups == 4 ? group % 2 * 2 + group / 2 : group;
}

/* Of the first row of A, or column of B, in a block. The others follow in the next lanes. */
static struct spot factor_place(const struct matrix_plan *plan, const struct factor *factor, unsigned block,
                                unsigned k)
{
    const unsigned run = k / factor->run, group = split_group(plan, run % factor->groups, factor->groups);
    return (struct spot){(group * plan->blocks + block) * plan->size,
                         run / factor->groups * factor->run + k % factor->run};
}

/* Of the first column. */
static struct spot result_place(const struct matrix_plan *plan, unsigned lanes, unsigned block, unsigned row)
{
    const unsigned size = plan->size, groups = lanes / size;
    if (plan->layout == LAYOUT_REPEATED)
        return (struct spot){row % groups * size, row / groups * (32 / plan->result.bits) + plan->half};
    if (plan->layout == LAYOUT_SPLIT)
        return (struct spot){split_group(plan, row / (size / groups), groups) * size, row % (size / groups)};
    /* A lane holds a few neighbouring rows. Small blocks lie side by side. */
    const unsigned height = plan->result.bits == 64 ? 1 : 4, beside = size == 4 ? plan->blocks : 1;
    return (struct spot){(row / height % groups * beside + block % beside) * size,
                         block / beside * (size * size / lanes) + row / (height * groups) * height +
                             row % height};
}

static unsigned lane_by_blgp(unsigned blgp, unsigned lane)
{
    enum { PLAIN, FIRST_HALF, SECOND_HALF, ROTATED, FIRST_QUARTER };
    if (blgp >= FIRST_QUARTER)
        return (blgp - FIRST_QUARTER) * 16 + lane % 16;
    return blgp == PLAIN ? lane : blgp == ROTATED ? (lane + 16) % 64 : (blgp - FIRST_HALF) * 32 + lane % 32;
}

/* The product */

static double flushed(bool flushes, double value, struct number number)
{
    return flushes && fabs(value) < float_layouts[number.format].least_normal ? copysign(0, value) : value;
}

static double read_element(const struct matrix_plan *plan, const lane_row *rows, struct number number,
                           unsigned lane, unsigned element)
{
    const uint64_t bits = lane_bits(rows, lane, element * number.bits, number.bits);
    if (!number.is_float)
        return (double)(int64_t)extend_bits(bits, number.bits, number.is_signed);
    return flushed(plan->flushes,
                   number.format == FLOAT_SINGLE ? bits_single((uint32_t)bits)
                                                 : float_value(bits, number.format),
                   number);
}

static double factor_element(const struct matrix_plan *plan, const struct lane_values *values, unsigned which,
                             unsigned lane, unsigned element)
{
    enum { BEYOND_XF32 = 0x1fff };
    const struct factor *factor = &plan->factors[which];
    double value = read_element(plan, values->sources[which], factor->number, lane, element);
    if (plan->heeds_denormal_mode)
        value = flushed(!(denormals_in_mode(values->mode, FLOAT_SINGLE) & DENORMAL_INPUTS), value,
                        factor->number);
    if (plan->is_truncated)
        value = bits_single(single_bits((float)value) & ~(uint32_t)BEYOND_XF32);
    return factor->negates[element % 2] ? -value : value;
}

/* A power of two for each 32 elements along K. */
static double scale_of(const struct matrix_plan *plan, const struct lane_values *values, unsigned which,
                       unsigned line, unsigned k)
{
    const unsigned exponent = values->sources[FIRST_SCALE + which][0][k / SCALED_RUN * plan->size + line] >>
                                  plan->factors[which].scale_offset &
                              0xff;
    return exponent == 0xff ? NAN : ldexp(1, (int)exponent - 127);
}

/* As out[k][line], where a line is a row of A or a column of B. */
static void gather_factor(const struct matrix_plan *plan, const struct lane_values *values, unsigned which,
                          unsigned block, double *out)
{
    const unsigned depth = which == A && plan->is_sparse ? plan->depth / 2U : plan->depth;
    if (which == A)
        block = (block >> plan->cbsz << plan->cbsz) + plan->abid;
    for (unsigned k = 0; k < depth; k++) {
        const struct spot place = factor_place(plan, &plan->factors[which], block, k);
        for (unsigned line = 0; line < plan->size; line++, out++) {
            const unsigned lane = lane_by_blgp(which == B ? plan->blgp : 0, place.lane + line);
            *out = factor_element(plan, values, which, lane, place.element);
            if (plan->is_scaled)
                *out *= scale_of(plan, values, which, line, k);
        }
    }
}

/* A sparse row stores two of every four elements, and two bits for each that say which it is. */
static unsigned dense_depth(const struct matrix_plan *plan, const struct lane_values *values, unsigned row,
                            unsigned stored)
{
    const struct spot place = factor_place(plan, &plan->factors[A], 0, stored);
    return stored / 2 * 4 + (values->sources[ADDEND_OR_INDEX][0][place.lane + row] >>
                                 (plan->index_offset + 2 * place.element) &
                             3);
}

static void add_products(const struct matrix_plan *plan, double a, const double *restrict b,
                         double *restrict sums)
{
    if (plan->result.bits == 64) {
        for (unsigned column = 0; column < plan->size; column++)
            sums[column] = fma(a, b[column], sums[column]);
        return;
    }
    for (unsigned first = 0; first < plan->size; first += 4, sums += 4, b += 4) {
        for (unsigned column = 0; column < 4; column++)
            sums[column] += a * b[column];
    }
}

static uint64_t result_bits(const struct matrix_plan *plan, uint32_t mode, double sum)
{
    const bool saturates = plan->heeds_overflow_mode && mode & MODE_FP16_OVERFLOW;
    if (!plan->result.is_float)
        return (uint64_t)(int64_t)(plan->clamps || saturates ? fmax(INT32_MIN, fmin(sum, INT32_MAX)) : sum);
    sum = flushed(plan->flushes, sum, plan->result);
    return plan->result.format == FLOAT_SINGLE && !saturates
               ? single_bits((float)sum)
               : float_round(sum, plan->result.format, ROUND_NEAREST, saturates);
}

static void multiply_row(const struct matrix_plan *plan, struct lane_values *values, unsigned block,
                         unsigned row, const double *a, const double *b)
{
    const lane_row *addend = plan->is_sparse ? values->previous : values->sources[ADDEND_OR_INDEX];
    const struct spot place = result_place(plan, values->lanes, block, row);
    const unsigned size = plan->size, bits = plan->result.bits;
    double sums[MAX_SIZE] = {0};
    for (unsigned column = 0; column < size; column++) {
        double value = read_element(plan, addend, plan->result, place.lane + column, place.element);
        value = plan->has_absolute_addend ? fabs(value) : value;
        sums[column] = plan->negates_addend ? -value : value;
    }
    for (unsigned k = 0; k < plan->depth / (1U + plan->is_sparse); k++)
        add_products(plan, a[k * size + row],
                     &b[(plan->is_sparse ? dense_depth(plan, values, row, k) : k) * size], sums);
    for (unsigned column = 0; column < size; column++)
        set_lane_bits(values->result, place.lane + column, place.element * bits, bits,
                      result_bits(plan, values->mode, sums[column]));
}

static void run_matrix(const struct operation *operation, struct lane_values *values)
{
    const struct matrix_plan *plan = &operation->matrix;
    double a[MAX_FACTOR_ELEMENTS], b[MAX_FACTOR_ELEMENTS];
    if (operation->reads_result)
        memcpy(values->result, values->previous, operation->result.count * sizeof(lane_row));
    for (unsigned block = 0; block < plan->blocks; block++) {
        gather_factor(plan, values, A, block, a);
        gather_factor(plan, values, B, block, b);
        /* Each copy of repeated factors serves the rows whose results are in its own lanes. */
        const bool is_copy = plan->layout == LAYOUT_REPEATED;
        for (unsigned row = is_copy ? block : 0; row < plan->size; row += is_copy ? plan->blocks : 1)
            multiply_row(plan, values, block, row, a, b);
    }
}

/* Planning */

static bool plan_factor(const struct binding *binding, unsigned which)
{
    static const struct number any_floats[] = {{8, false, true, FLOAT_FP8},
                                               {8, false, true, FLOAT_BF8},
                                               {6, false, true, FLOAT_FP6},
                                               {6, false, true, FLOAT_BF6},
                                               {4, false, true, FLOAT_FP4}};
    struct matrix_plan *plan = &binding->operation->matrix;
    struct factor *factor = &plan->factors[which];
    factor->number = which == A ? binding->signature.left : binding->signature.right;
    if (binding->signature.is_any_float) {
        const unsigned format = bound_field(binding, which == A ? WORD_CBSZ : WORD_BLGP);
        if (format >= COUNT_OF(any_floats))
            return false;
        factor->number = any_floats[format];
    }
    const unsigned dwords = binding->operation->sources[which].reg.count,
                   each = 32 * dwords / factor->number.bits;
    factor->groups = (uint8_t)(plan->depth / (which == A && plan->is_sparse ? 2 : 1) / each);
    /* CDNA 4's factors of eight registers are two of four, one after the other along K. */
    factor->run = (uint8_t)(plan->layout == LAYOUT_CDNA && dwords == 8 ? each / 2 : each);
    factor->scale_offset = (uint8_t)(8 * bound_bit(binding, WORD_OP_SEL, which) +
                                     16 * bound_bit(binding, WORD_OP_SEL_HI, which));
    if (factor->number.is_float) {
        factor->negates[0] = bound_bit(binding, WORD_NEG_LO, which) || bound_bit(binding, WORD_NEG, which);
        factor->negates[1] = bound_bit(binding, WORD_NEG_HI, which);
    } else if (plan->layout != LAYOUT_CDNA) {
        factor->number.is_signed = bound_bit(binding, WORD_NEG_LO, which);
    }
    return true;
}

/* False if a modifier names a block or a set of indices that there is not. */
static bool plan_broadcasts(const struct binding *binding)
{
    struct matrix_plan *plan = &binding->operation->matrix;
    const unsigned cbsz = bound_field(binding, WORD_CBSZ), abid = bound_field(binding, WORD_ABID);
    if (plan->is_sparse) {
        const unsigned bits = 2 * plan->factors[A].run,
                       set = (cbsz & 3 ? 0 : abid) | bound_field(binding, WORD_INDEX_KEY);
        plan->index_offset = (uint8_t)(set * bits % 32);
    } else if (!binding->signature.is_any_float && plan->result.bits != 64) {
        plan->cbsz = (uint8_t)cbsz;
        plan->abid = (uint8_t)abid;
        plan->blgp = (uint8_t)bound_field(binding, WORD_BLGP);
    }
    return 1U << plan->cbsz <= plan->blocks && plan->abid < 1U << plan->cbsz;
}

/* A constant stands for every element. */
static void bind_addend(const struct binding *binding)
{
    struct operation_source *addend = &binding->operation->sources[ADDEND_OR_INDEX];
    const struct number number = binding->signature.result;
    bind_constant(binding, ADDEND_OR_INDEX, number);
    addend->constant &= low_bits(number.bits);
    for (unsigned filled = number.bits; filled < 64; filled *= 2)
        addend->constant |= addend->constant << filled;
}

bool plan_matrix(const struct binding *binding)
{
    const struct signature *signature = &binding->signature;
    struct operation *operation = binding->operation;
    struct matrix_plan *plan = &operation->matrix;
    const unsigned lanes = binding->instruction->wave_size, format = binding->encoding->format;
    *plan = (struct matrix_plan){
        .result = signature->result,
        .layout = format == FORMAT_WMMA_64     ? LAYOUT_REPEATED
                  : format == FORMAT_WMMA_128B ? LAYOUT_SPLIT
                                               : LAYOUT_CDNA,
        .size = signature->size,
        .depth = signature->depth,
        .is_sparse = operation->reads_result,
        .is_scaled = operation->source_count > FIRST_SCALE,
        .is_truncated = signature->is_truncated,
        .flushes = signature->left.bits == 16 && target_has(binding->target, FEATURE_PRODUCTS_FLUSH),
        .heeds_denormal_mode = signature->left.bits == 32 && !signature->is_truncated,
        .heeds_overflow_mode = signature->result.bits == 32 ? target_has(binding->target, FEATURE_CDNA3)
                                                            : signature->result.format == FLOAT_HALF,
        .clamps = bound_field(binding, WORD_CLAMP),
        .negates_addend = signature->result.is_float &&
                          (bound_bit(binding, WORD_NEG_LO, 2) || bound_bit(binding, WORD_NEG, 2)),
        .has_absolute_addend = signature->result.is_float && bound_bit(binding, WORD_NEG_HI, 2)};
    plan->blocks =
        (uint8_t)(operation->result.count * 32 / plan->result.bits * lanes / (plan->size * plan->size));
    if (plan->layout == LAYOUT_REPEATED) {
        plan->blocks = (uint8_t)(lanes / plan->size);
        plan->half = plan->result.bits == 16 && bound_bit(binding, WORD_OP_SEL, 2);
        operation->reads_result = plan->result.bits == 16;
    }
    if (!plan->is_sparse)
        bind_addend(binding);
    operation->absorbs = true;
    operation->run = run_matrix;
    return plan_factor(binding, A) && plan_factor(binding, B) && plan_broadcasts(binding);
}
