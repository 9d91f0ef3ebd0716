/* The common operations again, as loops over whole rows in their own types, which the compiler vectorises.
 * They only save time: whatever they do not cover falls to the formulas, and a test holds the two to the same
 * results. */
#include <math.h>

#include "isa/semantics/binding.h"
#include "isa/semantics/formula.h"

/* Without these extensions x86 has no fused multiply-add, and no shift by a count for each lane. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target("avx2,fma")))
#define HOST_HAS_VECTORS (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define VECTORISED
#define HOST_HAS_VECTORS true
#endif

enum { BLOCK = 32 };

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lane_bit[BLOCK] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                         FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

typedef void row_loop(lane_row *out, const lane_row *a, const lane_row *b, const lane_row *c,
                      struct lane_values *values);

/* The statements see lane `at` of each row, and may set its flag. */
#define LOOP(name, ...)                                                                                      \
    VECTORISED static inline uint32_t name##_block(lane_row *restrict out, const lane_row *restrict a,       \
                                                   const lane_row *restrict b, const lane_row *restrict c,   \
                                                   size_t first, uint32_t flags_in, uint32_t mode)           \
    {                                                                                                        \
        uint32_t flags = 0;                                                                                  \
        (void)out, (void)a, (void)b, (void)c, (void)flags_in, (void)mode;                                    \
        for (size_t lane = 0, at = first; lane < BLOCK; lane++, at++) {                                      \
            __VA_ARGS__;                                                                                     \
        }                                                                                                    \
        return flags;                                                                                        \
    }                                                                                                        \
    VECTORISED static void name(lane_row *out, const lane_row *a, const lane_row *b, const lane_row *c,      \
                                struct lane_values *values)                                                  \
    {                                                                                                        \
        uint64_t flags = 0;                                                                                  \
        for (size_t first = 0; first < values->lanes; first += BLOCK)                                        \
            flags |= (uint64_t)name##_block(out, a, b, c, first, (uint32_t)(values->flags_in >> first),      \
                                            values->mode)                                                    \
                     << first;                                                                               \
        values->flags_out = flags;                                                                           \
    }

#define U(rows) (rows[0][at])
#define I(rows) ((int32_t)U(rows))
#define U24(rows) (U(rows) & 0xffffff)
#define I24(rows) ((uint32_t)((int32_t)(U(rows) << 8) >> 8))
#define U64(rows) ((uint64_t)rows[1][at] << 32 | U(rows))
#define I64(rows) ((int64_t)U64(rows))
#define F(rows) bits_single(U(rows))
#define D(rows) bits_double(U64(rows))
#define FLAG_IN ((uint32_t)((flags_in & lane_bit[lane]) != 0))
#define SET_FLAG(condition) flags |= lane_bit[lane] & -(uint32_t)(condition)
#define SET_WIDE(value)                                                                                      \
    const uint64_t wide = (value);                                                                           \
    out[0][at] = (uint32_t)wide;                                                                             \
    out[1][at] = (uint32_t)(wide >> 32)

#define WORD(name, expression) LOOP(name, U(out) = (uint32_t)(expression))
#define WIDE(name, expression) LOOP(name, SET_WIDE(expression))
#define SINGLE(name, expression) WORD(name, single_bits(expression))
#define DOUBLE(name, expression) WIDE(name, double_bits(expression))
#define TEST(name, condition) LOOP(name, SET_FLAG(condition))

/* Integers */

#define LEAST(x, y) ((x) < (y) ? (x) : (y))
#define MOST(x, y) ((x) < (y) ? (y) : (x))

static inline uint32_t blend(uint32_t condition, uint32_t if_set, uint32_t if_clear)
{
    return (if_set & -condition) | (if_clear & ~-condition);
}

static inline uint32_t aligned(uint32_t high, uint32_t low, uint32_t count)
{
    return high << 1 << (31 - count) | low >> count;
}

static inline uint32_t picked_byte(uint32_t high, uint32_t low, uint32_t selectors, unsigned place)
{
    const uint32_t selector = selectors >> place & 0xff;
    const uint32_t byte = blend(selector >> 2 & 1, high, low) >> 8 * (selector & 3);
    const uint32_t sign = blend(selector >> 1 & 1, high, low) >> (16 * (selector & 1) + 15) & 1;
    return (blend(selector < 8, byte, -blend(selector<12, sign, selector> 12)) & 0xff) << place;
}

WORD(copy, U(a))
WORD(choose, blend(FLAG_IN, U(b), U(a)))
WORD(bit_not, ~U(a))
WORD(bit_and, U(a) & U(b))
WORD(bit_or, U(a) | U(b))
WORD(bit_xor, U(a) ^ U(b))
WORD(xnor, ~(U(a) ^ U(b)))
WORD(or3, U(a) | U(b) | U(c))
WORD(xor3, U(a) ^ U(b) ^ U(c))
WORD(and_or, (U(a) & U(b)) | U(c))
WORD(insert_bits, (U(a) & U(b)) | (~U(a) & U(c)))
WORD(shift_left, U(a) << (U(b) & 31))
WORD(shift_right, U(a) >> (U(b) & 31))
WORD(shift_right_signed, I(a) >> (U(b) & 31))
WORD(shift_add, (U(a) << (U(b) & 31)) + U(c))
WORD(shift_or, U(a) << (U(b) & 31) | U(c))
WORD(add_shift, (U(a) + U(b)) << (U(c) & 31))
WORD(extract_bits, U(a) >> (U(b) & 31) & ((1U << (U(c) & 31)) - 1))
WORD(align_bits, aligned(U(a), U(b), U(c) & 31))
WORD(permute_bytes, picked_byte(U(a), U(b), U(c), 0) | picked_byte(U(a), U(b), U(c), 8) |
                        picked_byte(U(a), U(b), U(c), 16) | picked_byte(U(a), U(b), U(c), 24))
WORD(add, U(a) + U(b))
WORD(add3, U(a) + U(b) + U(c))
WORD(subtract, U(a) - U(b))
WORD(xor_add, (U(a) ^ U(b)) + U(c))
WORD(multiply, U(a) * U(b))
WORD(multiply_high, (uint64_t)U(a) * U(b) >> 32)
WORD(multiply_high_i32, (int64_t)I(a) * I(b) >> 32)
WORD(multiply_u24, U24(a) * U24(b))
WORD(multiply_i24, I24(a) * I24(b))
WORD(multiply_add_u24, U24(a) * U24(b) + U(c))
WORD(multiply_add_i24, I24(a) * I24(b) + U(c))
WORD(min_u32, LEAST(U(a), U(b)))
WORD(max_u32, MOST(U(a), U(b)))
WORD(min_i32, LEAST(I(a), I(b)))
WORD(max_i32, MOST(I(a), I(b)))
LOOP(add_carrying, U(out) = U(a) + U(b); SET_FLAG(U(out) < U(a)))
LOOP(add_with_carry, U(out) = U(a) + U(b) + FLAG_IN; SET_FLAG((U(out) < U(a)) | ((U(out) == U(a)) & FLAG_IN)))
LOOP(subtract_borrowing, U(out) = U(a) - U(b); SET_FLAG(U(a) < U(b)))
LOOP(subtract_with_borrow, U(out) = U(a) - U(b) - FLAG_IN;
     SET_FLAG((U(a) < U(b)) | ((U(a) == U(b)) & FLAG_IN)))

WIDE(copy_wide, U64(a))
WIDE(shift_left_wide, U64(a) << (uint64_t)(U(b) & 63))
WIDE(shift_right_wide, U64(a) >> (uint64_t)(U(b) & 63))
WIDE(shift_add_wide, (U64(a) << (uint64_t)(U(b) & 63)) + U64(c))
LOOP(multiply_add_wide, SET_WIDE((uint64_t)U(a) * U(b) + U64(c));
     SET_FLAG((out[1][at] < c[1][at]) | ((out[1][at] == c[1][at]) & (U(out) < U(c)))))

/* Floats */

static inline uint32_t is_signalling(uint32_t bits)
{
    return (bits & INT32_MAX) - 0x7f800001 < 0x3fffff;
}

/* With `flip` all ones, the maximum. The keys order floats as integers, with -0 below +0. */
static inline uint32_t least_single(uint32_t a, uint32_t b, uint32_t flip, uint32_t mode)
{
    const int32_t key_a = (int32_t)(a ^ (-(a >> 31) >> 1) ^ flip),
                  key_b = (int32_t)(b ^ (-(b >> 31) >> 1) ^ flip);
    const uint32_t a_is_nan = (a & INT32_MAX) > 0x7f800000, b_is_nan = (b & INT32_MAX) > 0x7f800000;
    const uint32_t signals = ((mode & MODE_IEEE) != 0) & (is_signalling(a) | is_signalling(b));
    return blend(signals | (a_is_nan & b_is_nan), 0x7fc00000,
                 blend(b_is_nan | (!a_is_nan & (key_a < key_b)), a, b));
}

static inline uint32_t flushed(uint32_t bits)
{
    return blend((bits & 0x7f800000) != 0, bits, bits & 0x80000000);
}

static inline uint32_t single_to_i32(float value)
{
    const uint32_t bits = single_bits(value), fits = fabsf(value) < 0x1p31F;
    return blend(fits, (uint32_t)(int32_t)bits_single(bits & -fits),
                 blend(!isnan(value), INT32_MAX + (bits >> 31), 0));
}

SINGLE(add_f32, F(a) + F(b))
SINGLE(subtract_f32, F(a) - F(b))
SINGLE(multiply_f32, F(a) * F(b))
SINGLE(multiply_add_f32, bits_single(flushed(single_bits(F(a) * F(b)))) + F(c))
SINGLE(fma_f32, fmaf(F(a), F(b), F(c)))
SINGLE(reciprocal_f32, 1 / F(a))
SINGLE(square_root_f32, sqrtf(F(a)))
SINGLE(reciprocal_root_f32, (float)(1 / sqrt(F(a))))
SINGLE(round_down_f32, floorf(F(a)))
SINGLE(round_to_zero_f32, truncf(F(a)))
SINGLE(round_to_even_f32, rintf(F(a)))
SINGLE(from_i32, (float)I(a))
SINGLE(from_u32, (float)U(a))
WORD(to_i32, single_to_i32(F(a)))
WORD(min_f32, least_single(U(a), U(b), 0, mode))
WORD(max_f32, least_single(U(a), U(b), UINT32_MAX, mode))
DOUBLE(add_f64, D(a) + D(b))
DOUBLE(multiply_f64, D(a) * D(b))
DOUBLE(fma_f64, fma(D(a), D(b), D(c)))

/* Comparisons. The others are these with the sources swapped, or the result inverted. */

#define COMPARISONS(type, READ)                                                                              \
    TEST(less_##type, READ(a) < READ(b))                                                                     \
    TEST(equal_##type, READ(a) == READ(b))                                                                   \
    TEST(less_equal_##type, READ(a) <= READ(b))

COMPARISONS(u32, U)
COMPARISONS(i32, I)
COMPARISONS(u64, U64)
COMPARISONS(i64, I64)
COMPARISONS(f32, F)
COMPARISONS(f64, D)

/* Choosing one */

enum type {
    NONE,
    U32 = 1,
    I32 = 2,
    F32 = 4,
    U64 = 8,
    I64 = 16,
    F64 = 32,
    U24 = 64,
    I24 = 128,
    B32 = U32 | I32
};

struct row_function {
    uint16_t action;
    uint8_t sources, results; /* sets of types */
    row_loop *loop;
};

/* clang-format off */
#define COMPARISON_ROWS(sources, type) \
    {DOES_COMPARE_LESS, sources, NONE, less_##type}, \
    {DOES_COMPARE_EQUAL, sources, NONE, equal_##type}, \
    {DOES_COMPARE_LESS_EQUAL, sources, NONE, less_equal_##type}
/* clang-format on */

static const struct row_function with_flags[] = {
    {DOES_ADD, U32, U32, add_carrying},
    {DOES_ADD_WITH_CARRY, U32, U32, add_with_carry},
    {DOES_SUBTRACT, U32, U32, subtract_borrowing},
    {DOES_SUBTRACT_WITH_BORROW, U32, U32, subtract_with_borrow},
    {DOES_WIDE_MULTIPLY_ADD, U32, U64, multiply_add_wide},
    COMPARISON_ROWS(U32, u32),
    COMPARISON_ROWS(I32, i32),
    COMPARISON_ROWS(U64, u64),
    COMPARISON_ROWS(I64, i64),
    COMPARISON_ROWS(F32, f32),
    COMPARISON_ROWS(F64, f64),
    {DOES_NONE, NONE, NONE, NULL},
};

static const struct row_function without_flags[] = {
    {DOES_MOVE, B32, B32, copy},
    {DOES_SELECT, B32, B32, choose},
    {DOES_NOT, B32, B32, bit_not},
    {DOES_AND, B32, B32, bit_and},
    {DOES_OR, B32, B32, bit_or},
    {DOES_XOR, B32, B32, bit_xor},
    {DOES_XNOR, B32, B32, xnor},
    {DOES_OR3, B32, B32, or3},
    {DOES_XOR3, B32, B32, xor3},
    {DOES_AND_OR, B32, B32, and_or},
    {DOES_INSERT_BITS, B32, B32, insert_bits},
    {DOES_SHIFT_LEFT, B32, B32, shift_left},
    {DOES_SHIFT_RIGHT, B32, B32, shift_right},
    {DOES_SHIFT_RIGHT_SIGNED, B32, B32, shift_right_signed},
    {DOES_SHIFT_ADD, B32, B32, shift_add},
    {DOES_SHIFT_OR, B32, B32, shift_or},
    {DOES_ADD_SHIFT, B32, B32, add_shift},
    {DOES_ALIGN_BITS, B32, B32, align_bits},
    {DOES_PERMUTE_BYTES, B32, B32, permute_bytes},
    {DOES_ADD, B32, B32, add},
    {DOES_ADD3, B32, B32, add3},
    {DOES_SUBTRACT, B32, B32, subtract},
    {DOES_XOR_ADD, B32, B32, xor_add},
    {DOES_MULTIPLY, B32, B32, multiply},
    {DOES_EXTRACT_BITS, U32, U32, extract_bits},
    {DOES_MULTIPLY_HIGH, U32, U32, multiply_high},
    {DOES_MULTIPLY_HIGH, I32, I32, multiply_high_i32},
    {DOES_MULTIPLY, U24, U32, multiply_u24},
    {DOES_MULTIPLY, I24, I32, multiply_i24},
    {DOES_MULTIPLY_ADD, U24, U32, multiply_add_u24},
    {DOES_MULTIPLY_ADD, I24, I32, multiply_add_i24},
    {DOES_MIN, U32, U32, min_u32},
    {DOES_MAX, U32, U32, max_u32},
    {DOES_MIN, I32, I32, min_i32},
    {DOES_MAX, I32, I32, max_i32},
    {DOES_MOVE, U64, U64, copy_wide},
    {DOES_SHIFT_LEFT, U64, U64, shift_left_wide},
    {DOES_SHIFT_RIGHT, U64, U64, shift_right_wide},
    {DOES_SHIFT_ADD, U64, U64, shift_add_wide},
    {DOES_PACK, U32, U32, copy},
    {DOES_ADD, F32, F32, add_f32},
    {DOES_SUBTRACT, F32, F32, subtract_f32},
    {DOES_MULTIPLY, F32, F32, multiply_f32},
    {DOES_MULTIPLY_ADD, F32, F32, multiply_add_f32},
    {DOES_FMA, F32, F32, fma_f32},
    {DOES_RCP, F32, F32, reciprocal_f32},
    {DOES_SQRT, F32, F32, square_root_f32},
    {DOES_RSQ, F32, F32, reciprocal_root_f32},
    {DOES_FLOOR, F32, F32, round_down_f32},
    {DOES_TRUNC, F32, F32, round_to_zero_f32},
    {DOES_RNDNE, F32, F32, round_to_even_f32},
    {DOES_MIN, F32, F32, min_f32},
    {DOES_MAX, F32, F32, max_f32},
    {DOES_CONVERT, I32, F32, from_i32},
    {DOES_CONVERT, U32, F32, from_u32},
    {DOES_CONVERT, F32, I32, to_i32},
    {DOES_ADD, F64, F64, add_f64},
    {DOES_MULTIPLY, F64, F64, multiply_f64},
    {DOES_FMA, F64, F64, fma_f64},
    {DOES_NONE, NONE, NONE, NULL},
};

static enum type type_of(struct number number)
{
    if (number.bits == 24)
        return number.is_signed ? I24 : U24;
    const unsigned narrow = number.is_float ? F32 : number.is_signed ? I32 : U32;
    return number.bits == 32 ? narrow : number.bits == 64 ? narrow * U64 : NONE;
}

/* Running one */

VECTORISED static inline void change_signs(uint32_t *restrict out, const uint32_t *restrict in,
                                           uint32_t cleared, uint32_t flipped)
{
    for (unsigned lane = 0; lane < BLOCK; lane++)
        out[lane] = (in[lane] & ~cleared) ^ flipped;
}

VECTORISED static inline void flush_singles(uint32_t *row)
{
    for (unsigned lane = 0; lane < BLOCK; lane++)
        row[lane] = flushed(row[lane]);
}

VECTORISED static const lane_row *modified_rows(const struct input *input, const struct lane_values *values,
                                                bool flushes, lane_row *room)
{
    const lane_row *rows = input_rows(input, values) + input->offset / 32;
    flushes &= input->number.is_float;
    if (!flushes && !input->negates && !input->is_absolute)
        return rows;
    const unsigned top = input->number.bits > 32;
    if (top)
        memcpy(room, rows, sizeof(lane_row));
    for (unsigned first = 0; first < values->lanes; first += BLOCK) {
        change_signs(room[top] + first, rows[top] + first, (uint32_t)input->is_absolute << 31,
                     (uint32_t)input->negates << 31);
        if (flushes)
            flush_singles(room[0] + first);
    }
    return (const lane_row *)room;
}

VECTORISED static void run_modified_rows(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    const uint32_t given = values->mode, mode = (given | plan->mode_set) & ~plan->mode_cleared;
    const bool flushes = plan->plain_mode == MODE_DENORM_32 && !(mode & MODE_DENORM_32);
    if (mode & plan->rounding_bits || (!flushes && ~mode & plan->plain_mode)) {
        run_formulas(operation, values);
        return;
    }
    values->mode = mode;
    for (unsigned part = 0; part < plan->parts; part++) {
        lane_row room[MAX_INPUTS][2];
        const lane_row *in[MAX_INPUTS] = {NULL};
        for (unsigned i = 0; i < plan->input_count; i++)
            in[i] = modified_rows(&plan->inputs[part][i], values, flushes, room[i]);
        plan->row_function->loop(values->result + part, in[0], in[1], in[2], values);
        for (unsigned first = 0; flushes && plan->result.is_float && first < values->lanes; first += BLOCK)
            flush_singles(values->result[part] + first);
    }
    values->flags_out ^= plan->inverted_flags;
    values->mode = given;
}

static void run_rows(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    const struct input *inputs = plan->inputs[0];
    if ((values->mode ^ plan->plain_mode) & (plan->plain_mode | plan->rounding_bits | plan->mode_cleared)) {
        run_modified_rows(operation, values);
        return;
    }
    plan->row_function->loop(values->result, input_rows(&inputs[0], values), input_rows(&inputs[1], values),
                             input_rows(&inputs[2], values), values);
    values->flags_out ^= plan->inverted_flags;
}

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

void choose_row_function(struct operation *operation, enum action action, unsigned lanes)
{
    struct lane_plan *plan = &operation->plan;
    const struct number source = plan->inputs[0][0].number;
    bool is_plain = plan->parts == 1 && !(plan->mode_cleared & MODE_DENORM_32);
    if (!HOST_HAS_VECTORS || plan->width || plan->clamps || plan->omod || plan->keeps_denormals)
        return;
    for (unsigned i = 0; i < plan->input_count; i++) {
        const struct input *input = &plan->inputs[0][i];
        if (!type_of(input->number) || input->width != input->number.bits || input->offset % 32)
            return;
        is_plain &= !input->negates && !input->is_absolute && !input->offset;
    }
    if (action >= DOES_COMPARE_NEVER && action <= DOES_COMPARE_ALWAYS)
        action = plan_comparison(plan, lanes);
    const struct row_function *function = operation->flags_out.count ? with_flags : without_flags;
    while (function->action && (function->action != action || !(function->sources & type_of(source)) ||
                                (function->results && !(function->results & type_of(plan->result)))))
        function++;
    if (!function->action)
        return;
    plan->row_function = function;
    plan->plain_mode = !plan->is_real ? 0 : source.bits == 64 ? MODE_DENORM_16_64 : MODE_DENORM_32;
    operation->run = is_plain ? run_rows : run_modified_rows;
}
