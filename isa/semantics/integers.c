/* The actions on integers and bits. Sums and products of up to 32 bits are exact, so that a carry, an
 * overflow and clamp all ask whether the result fits its type. */
#include "isa/semantics/formula.h"

#define INTEGER(name, expression) FORMULA(name, uint64_t, bits, bits, expression)
#define FLAG(name, expression) FLAG_FORMULA(name, uint64_t, bits, expression)
#define WIDTH (source_number(work).bits)

/* Moves and logic */

static uint64_t by_truth_table(unsigned table, uint64_t a, uint64_t b, uint64_t c)
{
    uint64_t result = 0;
    for (unsigned row = 0; row < 8; row++) {
        if (table >> row & 1)
            result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    }
    return result;
}

INTEGER(copy, a)
INTEGER(choose, flag ? b : a)
INTEGER(bit_not, ~a)
INTEGER(bit_and, (a & b))
INTEGER(bit_or, a | b | c)
INTEGER(bit_xor, a ^ b ^ c)
INTEGER(nand, ~(a &b))
INTEGER(nor, ~(a | b))
INTEGER(xnor, ~(a ^ b))
INTEGER(and_not0, ~a &b)
INTEGER(or_not0, ~a | b)
INTEGER(and_not1, a & ~b)
INTEGER(or_not1, a | ~b)
INTEGER(and_or, (a & b) | c)
INTEGER(insert_bits, (a & b) | (~a & c))
INTEGER(truth_table, by_truth_table(work->plan->parameter, a, b, c))

/* Shifts and fields */

static uint64_t shifted_signed(uint64_t value, unsigned count)
{
    return extend_bits(value >> count, 64 - count, true);
}

/* A field that passes the top of a signed value is filled with its sign. */
static uint64_t field_of(const struct work *work, uint64_t value, unsigned offset, unsigned width)
{
    const bool is_signed = source_number(work).is_signed;
    value = is_signed ? shifted_signed(value, offset) : value >> offset;
    return width ? extend_bits(value, width < 64 ? width : 64, is_signed) : 0;
}

static uint64_t permuted_bytes(uint64_t bytes, uint64_t selectors)
{
    enum { FIRST_SIGN = 8, ZEROS = 12 };
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += 8) {
        const unsigned selector = selectors >> at & 0xff;
        uint64_t byte = selector == ZEROS ? 0 : 0xff;
        if (selector < FIRST_SIGN)
            byte = bytes >> 8 * selector & 0xff;
        else if (selector < ZEROS)
            byte *= bytes >> (16 * (selector - FIRST_SIGN) + 15) & 1;
        result |= byte << at;
    }
    return result;
}

#define COUNT(value) ((value) & (work->plan->result.bits - 1U))

INTEGER(shift_left, a << COUNT(b))
INTEGER(shift_right, a >> COUNT(b))
INTEGER(shift_right_signed, shifted_signed(a, b &(WIDTH - 1U)))
INTEGER(shift_add, (a << COUNT(b)) + c)
INTEGER(shift_or, a << COUNT(b) | c)
INTEGER(add_shift, (a + b) << COUNT(c))
INTEGER(scale_add, (a << work->plan->parameter) + b)
INTEGER(bit_mask, low_bits(COUNT(a)) << COUNT(b))
INTEGER(clear_bit, b & ~(UINT64_C(1) << COUNT(a)))
INTEGER(set_bit, b | UINT64_C(1) << COUNT(a))
INTEGER(test_bit, (a >> (b & (WIDTH - 1U)) & 1) == work->plan->parameter)
INTEGER(extract_bits, field_of(work, a, COUNT(b), COUNT(c)))
INTEGER(extract_field, field_of(work, a, COUNT(b), b >> 16 & 0x7f))
INTEGER(align_bits, (a << 32 | b) >> (c & 31))
INTEGER(align_bytes, (a << 32 | b) >> 8 * (c & 3))
INTEGER(permute_bytes, permuted_bytes(a << 32 | b, c))

/* Counting and rearranging bits. A search that finds nothing gives -1. */

static uint64_t first_one(uint64_t bits)
{
    return (uint64_t)__builtin_ffsll((long long)bits) - 1;
}

static uint64_t leading_bits(uint64_t bits, struct number number)
{
    bits = number.is_signed && bits >> 63 ? ~bits : bits;
    return bits ? (uint64_t)__builtin_clzll(bits) - (64 - number.bits) : UINT64_MAX;
}

static uint64_t reversed(uint64_t bits)
{
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    return __builtin_bswap64((bits & 0x0f0f0f0f0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f0f0f0f0f));
}

/* Each group of `from` bits becomes `to` bits, which are set if any of it is. */
static uint64_t regrouped(uint64_t bits, unsigned from, unsigned to)
{
    uint64_t result = 0;
    for (unsigned at = 0; bits; bits >>= from, at += to)
        result |= bits & low_bits(from) ? low_bits(to) << at : 0;
    return result;
}

INTEGER(count_ones, __builtin_popcountll(a) + b)
INTEGER(count_zeros, WIDTH - __builtin_popcountll(a))
INTEGER(count_lower_lanes, __builtin_popcountll(a &low_bits(lane) >> 32 * work->plan->parameter) + b)
INTEGER(find_first_one, first_one(a))
INTEGER(find_first_zero, first_one(~a &low_bits(WIDTH)))
INTEGER(count_leading, leading_bits(a, source_number(work)))
INTEGER(reverse_bits, reversed(a) >> (64 - WIDTH))
INTEGER(replicate_bits, regrouped(a, 1, 2))
INTEGER(whole_quads, regrouped(a, 4, 4))
INTEGER(quad_mask, regrouped(a, 4, 1))
INTEGER(next_random, random_after((uint32_t)a))

/* Arithmetic */

static uint64_t magnitude(uint64_t value)
{
    return value >> 63 ? -value : value;
}

/* Bit 64 of a product plus a 64-bit addend. */
static bool wide_sum_carries(const struct work *work, uint64_t product, uint64_t addend)
{
    const bool carries = product + addend < addend;
    return work->plan->result.is_signed ? carries ^ (product ^ addend) >> 63 : carries;
}

static uint64_t wide_sum(const struct work *work, uint64_t product, uint64_t addend)
{
    const uint64_t sum = product + addend;
    if (!work->plan->clamps)
        return sum;
    const bool carries = wide_sum_carries(work, product, addend);
    if (!work->plan->result.is_signed)
        return carries ? UINT64_MAX : sum;
    return carries == sum >> 63 ? sum : (uint64_t)INT64_MAX + carries;
}

/* A masked sum leaves out the elements that are zero in `reference`. */
static uint64_t differences(uint64_t value, uint64_t reference, unsigned width, bool is_masked)
{
    uint64_t sum = 0;
    for (unsigned at = 0; at < 32; at += width) {
        const uint64_t element = reference >> at & low_bits(width);
        sum += element || !is_masked ? magnitude((value >> at & low_bits(width)) - element) : 0;
    }
    return sum;
}

static uint64_t averaged_bytes(uint64_t a, uint64_t b, uint64_t rounds_up)
{
    uint64_t result = 0;
    for (unsigned at = 0; at < 32; at += 8)
        result |= ((a >> at & 0xff) + (b >> at & 0xff) + (rounds_up >> at & 1)) / 2 << at;
    return result;
}

INTEGER(add, a + b + c + flag)
INTEGER(subtract, a - b - flag)
INTEGER(xor_add, (a ^ b) + c)
INTEGER(multiply_add, (a * b) + c)
INTEGER(multiply_high, (a * b) >> 32)
INTEGER(wide_multiply_add, wide_sum(work, (a * b), c))
INTEGER(absolute_difference, magnitude(extend_bits(a - b, 32, true)))
INTEGER(sum_differences, differences(a, b, work->plan->parameter, false) + c)
INTEGER(sum_differences_high, (differences(a, b, 8, false) << 16) + c)
INTEGER(sum_masked_differences, differences(a, b, 8, true) + c)
INTEGER(average_bytes, averaged_bytes(a, b, c))

FLAG(overflows, work->out[lane].bits !=
                    extend_bits(work->out[lane].bits, work->plan->result.bits, work->plan->result.is_signed))
FLAG(wide_carry, wide_sum_carries(work, (a * b), c))

/* Order */

static bool less(const struct work *work, uint64_t a, uint64_t b)
{
    const uint64_t sign = (uint64_t)source_number(work).is_signed << 63;
    return (a ^ sign) < (b ^ sign);
}

static uint64_t least(const struct work *work, uint64_t a, uint64_t b)
{
    return less(work, a, b) ? a : b;
}

static uint64_t most(const struct work *work, uint64_t a, uint64_t b)
{
    return less(work, a, b) ? b : a;
}

/* The bits of `classes`: signalling NaN, quiet NaN, and then from -infinity up to +infinity. */
static bool is_in_class(uint64_t bits, uint64_t classes, enum float_format format)
{
    const struct float_layout *layout = &float_layouts[format];
    const uint64_t size = bits & (float_sign(format) - 1);
    if (size > layout->largest + 1)
        return classes >> (size >= layout->nan) & 1;
    const unsigned rank = (size > 0) + (size >> layout->fraction_bits > 0) + (size > layout->largest);
    return classes >> (bits & float_sign(format) ? 5 - rank : 6 + rank) & 1;
}

INTEGER(min, least(work, a, b))
INTEGER(max, most(work, a, b))
INTEGER(min3, least(work, least(work, a, b), c))
INTEGER(max3, most(work, most(work, a, b), c))
INTEGER(min_max, most(work, least(work, a, b), c))
INTEGER(max_min, least(work, most(work, a, b), c))
INTEGER(median, most(work, least(work, a, b), least(work, most(work, a, b), c)))
INTEGER(compare, (work->plan->parameter & (a == b ? IS_EQUAL : less(work, a, b) ? IS_LESS : IS_GREATER)) != 0)
INTEGER(classify, is_in_class(a, b, source_number(work).format))

FLAG(first_is_less, less(work, a, b))
FLAG(first_is_not_less, !less(work, a, b))

/* An input that an instruction lacks is zero, so one formula may serve several actions. */
const struct action_rule integer_rules[DOES_COUNT] = {
    [DOES_MOVE] = {.compute = copy},
    [DOES_CONVERT] = {.compute = copy},
    [DOES_PACK] = {copy, .traits = JOINS_SOURCES | ON_BITS},
    [DOES_CONVERT_PAIR] = {copy, .traits = JOINS_SOURCES | SATURATES},
    [DOES_CONVERT_PACKED] = {copy, .traits = SPLITS_SOURCE | SATURATES},
    [DOES_SHIFT_PAIR] = {shift_right_signed, .traits = JOINS_SOURCES | SATURATES},
    [DOES_SELECT] = {.compute = choose},
    [DOES_CONDITIONAL_MOVE] = {.compute = choose},
    [DOES_NOT] = {.compute = bit_not},
    [DOES_AND] = {.compute = bit_and},
    [DOES_OR] = {.compute = bit_or},
    [DOES_OR3] = {.compute = bit_or},
    [DOES_XOR] = {.compute = bit_xor},
    [DOES_XOR3] = {.compute = bit_xor},
    [DOES_NAND] = {.compute = nand},
    [DOES_NOR] = {.compute = nor},
    [DOES_XNOR] = {.compute = xnor},
    [DOES_AND_NOT0] = {.compute = and_not0},
    [DOES_OR_NOT0] = {.compute = or_not0},
    [DOES_AND_NOT1] = {.compute = and_not1},
    [DOES_OR_NOT1] = {.compute = or_not1},
    [DOES_AND_OR] = {.compute = and_or},
    [DOES_INSERT_BITS] = {.compute = insert_bits},
    [DOES_TRUTH_TABLE] = {.compute = truth_table},

    [DOES_SHIFT_LEFT] = {.compute = shift_left},
    [DOES_SHIFT_RIGHT] = {.compute = shift_right},
    [DOES_SHIFT_RIGHT_SIGNED] = {.compute = shift_right_signed},
    [DOES_SHIFT_ADD] = {.compute = shift_add},
    [DOES_SHIFT_OR] = {.compute = shift_or},
    [DOES_ADD_SHIFT] = {.compute = add_shift},
    [DOES_SCALE_ADD] = {scale_add, .flag = overflows},
    [DOES_BIT_MASK] = {.compute = bit_mask},
    [DOES_CLEAR_BIT] = {.compute = clear_bit},
    [DOES_SET_BIT] = {.compute = set_bit},
    [DOES_TEST_BIT] = {test_bit, .traits = GIVES_FLAG},
    [DOES_EXTRACT_BITS] = {.compute = extract_bits},
    [DOES_EXTRACT_FIELD] = {.compute = extract_field},
    [DOES_ALIGN_BITS] = {.compute = align_bits},
    [DOES_ALIGN_BYTES] = {.compute = align_bytes},
    [DOES_PERMUTE_BYTES] = {.compute = permute_bytes},

    [DOES_COUNT_ONES] = {.compute = count_ones},
    [DOES_COUNT_ZEROS] = {.compute = count_zeros},
    [DOES_COUNT_LOWER_LANES] = {.compute = count_lower_lanes},
    [DOES_FIND_FIRST_ONE] = {.compute = find_first_one},
    [DOES_FIND_FIRST_ZERO] = {.compute = find_first_zero},
    [DOES_COUNT_LEADING] = {.compute = count_leading},
    [DOES_REVERSE_BITS] = {.compute = reverse_bits},
    [DOES_REPLICATE_BITS] = {.compute = replicate_bits},
    [DOES_WQM] = {.compute = whole_quads},
    [DOES_QUAD_MASK] = {.compute = quad_mask},
    [DOES_NEXT_RANDOM] = {.compute = next_random},

    [DOES_ADD] = {add, .traits = EXACT, .flag = overflows},
    [DOES_ADD3] = {.compute = add},
    [DOES_ADD_WITH_CARRY] = {add, .traits = EXACT, .flag = overflows},
    [DOES_SUBTRACT] = {subtract, .traits = EXACT, .flag = overflows},
    [DOES_SUBTRACT_WITH_BORROW] = {subtract, .traits = EXACT, .flag = overflows},
    [DOES_XOR_ADD] = {.compute = xor_add},
    [DOES_MULTIPLY] = {multiply_add, .traits = ABSORBS | EXACT},
    [DOES_MULTIPLY_ADD] = {multiply_add, .traits = ABSORBS | EXACT},
    [DOES_MULTIPLY_HIGH] = {multiply_high, .traits = ABSORBS},
    [DOES_WIDE_MULTIPLY_ADD] = {wide_multiply_add, .traits = ABSORBS, .flag = wide_carry},
    [DOES_DOT] = {multiply_add, .traits = ABSORBS | SUMS_PARTS | EXACT},
    [DOES_ABSOLUTE] = {.compute = absolute_difference},
    [DOES_ABSOLUTE_DIFFERENCE] = {.compute = absolute_difference},
    [DOES_SUM_DIFFERENCES] = {sum_differences, .traits = EXACT},
    [DOES_SUM_DIFFERENCES_HIGH] = {sum_differences_high, .traits = EXACT},
    [DOES_SUM_MASKED_DIFFERENCES] = {sum_masked_differences, .traits = EXACT},
    [DOES_SLIDE_DIFFERENCES] = {sum_differences, .traits = SLIDES | EXACT},
    [DOES_SLIDE_MASKED_DIFFERENCES] = {sum_masked_differences, .traits = SLIDES | EXACT},
    [DOES_AVERAGE_BYTES] = {.compute = average_bytes},

    [DOES_MIN] = {min, .traits = ABSORBS, .flag = first_is_less},
    [DOES_MAX] = {max, .traits = ABSORBS, .flag = first_is_not_less},
    [DOES_MIN3] = {min3, .traits = ABSORBS},
    [DOES_MAX3] = {max3, .traits = ABSORBS},
    [DOES_MINMAX] = {min_max, .traits = ABSORBS},
    [DOES_MAXMIN] = {max_min, .traits = ABSORBS},
    [DOES_MED3] = {median, .traits = ABSORBS},
    [DOES_COMPARE_NEVER] = {compare, .traits = ABSORBS | GIVES_FLAG},
    [DOES_COMPARE_CLASS] = {classify, .traits = ABSORBS | GIVES_FLAG | ON_BITS | COUNTS},
};
