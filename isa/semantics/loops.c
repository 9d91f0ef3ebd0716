/* The common operations again, as loops over whole rows in their own types, which the compiler vectorises.
 * They only save time: whatever they do not cover falls to the formulas, and a test holds the two to the same
 * results. */
#include "isa/semantics/loops.h"

#include <tgmath.h>
#undef I

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t lane_bit[BLOCK] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                         FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};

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

static inline uint32_t aligned(uint32_t high, uint32_t low, uint32_t count)
{
    return high << 1 << (31 - count) | low >> count;
}

/* All ones in each byte that has this bit. */
static inline uint32_t bytes_with(uint32_t bits, unsigned bit)
{
    const uint32_t ones = bits >> bit & 0x01010101;
    return (ones << 8) - ones;
}

static inline uint32_t mixed(uint32_t mask, uint32_t if_set, uint32_t if_clear)
{
    return if_clear ^ ((if_set ^ if_clear) & mask);
}

static inline uint32_t picked_bytes(uint32_t from, uint32_t selectors)
{
    return (from >> (selectors << 3 & 24) & 0xff) | (from >> (selectors >> 5 & 24) & 0xff) << 8 |
           (from >> (selectors >> 13 & 24) & 0xff) << 16 | from >> (selectors >> 21 & 24) << 24;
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
WORD(extract_signed,
     blend((U(c) & 31) != 0,
           (uint32_t)((int32_t)((uint32_t)(I(a) >> (U(b) & 31)) << (-U(c) & 31)) >> (-U(c) & 31)), 0))
/* Selectors from 8 to 11 and past 15 are rare. */
LOOP(permute_bytes,
     U(out) = mixed(bytes_with(U(c), 3), bytes_with(U(c) | U(c) >> 1, 0),
                    mixed(bytes_with(U(c), 2), picked_bytes(U(a), U(c)), picked_bytes(U(b), U(c))));
     SET_FLAG(((U(c) & 0xf0f0f0f0) | (U(c) & ~U(c) << 1 & 0x08080808)) != 0))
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
WORD(median_i32, MOST(LEAST(I(a), I(b)), LEAST(MOST(I(a), I(b)), I(c))))
WORD(count_ones, __builtin_popcount(U(a)) + U(b))
LOOP(add_carrying, U(out) = U(a) + U(b); SET_FLAG(U(out) < U(a)))
LOOP(add_with_carry, U(out) = U(a) + U(b) + FLAG_IN; SET_FLAG((U(out) < U(a)) | ((U(out) == U(a)) & FLAG_IN)))
LOOP(subtract_borrowing, U(out) = U(a) - U(b); SET_FLAG(U(a) < U(b)))
LOOP(subtract_with_borrow, U(out) = U(a) - U(b) - FLAG_IN;
     SET_FLAG((U(a) < U(b)) | ((U(a) == U(b)) & FLAG_IN)))

WIDE(copy_wide, U64(a))
WIDE(shift_left_wide, U64(a) << (uint64_t)(U(b) & 63))
WIDE(shift_right_wide, U64(a) >> (uint64_t)(U(b) & 63))
WIDE(shift_add_wide, (U64(a) << (uint64_t)(U(b) & 63)) + U64(c))
LOOP(multiply_add_wide, const uint32_t high = (uint32_t)((uint64_t)U(a) * U(b) >> 32);
     U(out) = U(a) * U(b) + U(c); out[1][at] = high + c[1][at] + (U(out) < U(c));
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

static inline uint32_t single_to_i32(float value)
{
    const uint32_t bits = single_bits(value), fits = fabsf(value) < 0x1p31F;
    return blend(fits, (uint32_t)(int32_t)bits_single(bits & -fits),
                 blend(!isnan(value), INT32_MAX + (bits >> 31), 0));
}

static inline uint32_t single_to_u32(float value)
{
    const uint32_t is_high = value >= 0x1p31F,
                   low = single_to_i32(value - bits_single(single_bits(0x1p31F) & -is_high));
    return blend(value > 0, low | is_high << 31, 0);
}

/* As `fused` does in doubles. */
static inline uint32_t odd_sum(float a, float b)
{
    const float sum = a + b, from_b = sum - a, error = (a - (sum - from_b)) + (b - from_b);
    const uint32_t is_inexact = (error < 0) | (error > 0), bits = single_bits(sum);
    return (bits - (is_inexact & (bits ^ single_bits(error)) >> 31)) | is_inexact;
}

/* A division whose operands lie between 1 / range and range is never scaled, and needs no fixing. */
#define IS_MODEST(value, range) ((uint32_t)(fabs(value) > 1 / (range)) & (fabs(value) < (range)))
#define ARE_MODEST(READ, range) (IS_MODEST(READ(b), range) & IS_MODEST(READ(c), range))
#define HAS_ZERO(READ) (((uint32_t)(READ(b) == 0) | (READ(c) == 0)) != 0)
#define DIVISION(type, READ, WRITE, range)                                                                   \
    LOOP(divide_scale_##type, WRITE(READ(a) * (HAS_ZERO(READ) ? NAN : 1));                                   \
         SET_FLAG(!(HAS_ZERO(READ) | ARE_MODEST(READ, range))))                                              \
    LOOP(divide_fmas_##type, WRITE(fma(READ(a), READ(b), READ(c))); SET_FLAG(FLAG_IN))                       \
    LOOP(divide_fixup_##type,                                                                                \
         WRITE(HAS_ZERO(READ) ? READ(c) / READ(b) : copysign(READ(a), READ(b) * READ(c)));                   \
         SET_FLAG(!(HAS_ZERO(READ) | (ARE_MODEST(READ, range) & (fabs(READ(a)) < INFINITY)))))
#define SET_SINGLE(value) U(out) = single_bits(value)
#define SET_DOUBLE(value) SET_WIDE(double_bits(value))

SINGLE(add_f32, F(a) + F(b))
SINGLE(subtract_f32, F(a) - F(b))
SINGLE(multiply_f32, F(a) * F(b))
SINGLE(multiply_add_f32, bits_single(flushed(single_bits(F(a) * F(b)))) + F(c))
SINGLE(fma_f32, fmaf(F(a), F(b), F(c)))
SINGLE(reciprocal_f32, 1 / F(a))
SINGLE(square_root_f32, sqrtf(F(a)))
SINGLE(reciprocal_root_f32, (float)(1 / sqrt((double)F(a))))
SINGLE(round_down_f32, floorf(F(a)))
SINGLE(round_to_zero_f32, truncf(F(a)))
SINGLE(round_to_even_f32, rintf(F(a)))
SINGLE(from_i32, (float)I(a))
SINGLE(from_u32, (float)U(a))
WORD(to_i32, single_to_i32(F(a)))
WORD(min_f32, least_single(U(a), U(b), 0, mode))
WORD(max_f32, least_single(U(a), U(b), UINT32_MAX, mode))
WORD(to_u32, single_to_u32(F(a)))
WORD(fma_f16, odd_sum(F(a) * F(b), F(c)))
LOOP(load_exponent_f32, SET_SINGLE(F(a) * bits_single((U(b) + 127) << 23)); SET_FLAG(U(b) + 126 > 253))
DIVISION(f32, F, SET_SINGLE, 0x1p47F)
DIVISION(f64, D, SET_DOUBLE, 0x1p383)
DOUBLE(reciprocal_f64, 1 / D(a))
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

enum { B32 = U32 | I32 };

/* clang-format off */
#define DIVISION_ROWS(sources, type) \
    {DOES_DIVIDE_SCALE, sources, sources, GIVES_FLAGS | MAY_GIVE_UP, divide_scale_##type}, \
    {DOES_DIVIDE_FMAS, sources, sources, MAY_GIVE_UP, divide_fmas_##type}, \
    {DOES_DIVIDE_FIXUP, sources, sources, MAY_GIVE_UP, divide_fixup_##type}
#define COMPARISON_ROWS(sources, type) \
    {DOES_COMPARE_LESS, sources, U32, GIVES_FLAGS | WIDENS, less_##type}, \
    {DOES_COMPARE_EQUAL, sources, U32, GIVES_FLAGS | WIDENS, equal_##type}, \
    {DOES_COMPARE_LESS_EQUAL, sources, U32, GIVES_FLAGS | WIDENS, less_equal_##type}
/* clang-format on */

const struct row_function row_functions[] = {
    {DOES_MOVE, B32, B32, WIDENS, copy},
    {DOES_CONVERT, B32, B32, WIDENS, copy},
    {DOES_PACK, B32, B32, WIDENS, copy},
    {DOES_SELECT, B32, B32, WIDENS, choose},
    {DOES_NOT, B32, B32, WIDENS, bit_not},
    {DOES_AND, B32, B32, WIDENS, bit_and},
    {DOES_OR, B32, B32, WIDENS, bit_or},
    {DOES_XOR, B32, B32, WIDENS, bit_xor},
    {DOES_SHIFT_LEFT, B32, B32, WIDENS, shift_left},
    {DOES_SHIFT_RIGHT, B32, B32, WIDENS, shift_right},
    {DOES_SHIFT_RIGHT_SIGNED, B32, B32, WIDENS, shift_right_signed},
    {DOES_ADD, B32, B32, WIDENS, add},
    {DOES_SUBTRACT, B32, B32, WIDENS, subtract},
    {DOES_MULTIPLY, B32, B32, WIDENS, multiply},
    {DOES_XNOR, B32, B32, 0, xnor},
    {DOES_OR3, B32, B32, 0, or3},
    {DOES_XOR3, B32, B32, 0, xor3},
    {DOES_AND_OR, B32, B32, 0, and_or},
    {DOES_INSERT_BITS, B32, B32, 0, insert_bits},
    {DOES_SHIFT_ADD, B32, B32, 0, shift_add},
    {DOES_SHIFT_OR, B32, B32, 0, shift_or},
    {DOES_ADD_SHIFT, B32, B32, 0, add_shift},
    {DOES_ALIGN_BITS, B32, B32, 0, align_bits},
    {DOES_ADD3, B32, B32, 0, add3},
    {DOES_XOR_ADD, B32, B32, 0, xor_add},
    {DOES_COUNT_ONES, B32, B32, 0, count_ones},
    {DOES_PERMUTE_BYTES, U32, U32, MAY_GIVE_UP, permute_bytes},
    {DOES_EXTRACT_BITS, U32, U32, 0, extract_bits},
    {DOES_EXTRACT_BITS, I32, I32, 0, extract_signed},
    {DOES_MULTIPLY_HIGH, U32, U32, 0, multiply_high},
    {DOES_MULTIPLY_HIGH, I32, I32, 0, multiply_high_i32},
    {DOES_MULTIPLY, U24, U32, 0, multiply_u24},
    {DOES_MULTIPLY, I24, I32, 0, multiply_i24},
    {DOES_MULTIPLY_ADD, U24, U32, 0, multiply_add_u24},
    {DOES_MULTIPLY_ADD, I24, I32, 0, multiply_add_i24},
    {DOES_MULTIPLY_ADD, B32, B32, WIDENS, multiply_add_i24},
    {DOES_MIN, U32, U32, WIDENS, min_u32},
    {DOES_MAX, U32, U32, WIDENS, max_u32},
    {DOES_MIN, I32, I32, WIDENS, min_i32},
    {DOES_MAX, I32, I32, WIDENS, max_i32},
    {DOES_MED3, I32, I32, WIDENS, median_i32},
    {DOES_ADD, U32, U32, GIVES_FLAGS, add_carrying},
    {DOES_ADD_WITH_CARRY, U32, U32, GIVES_FLAGS, add_with_carry},
    {DOES_SUBTRACT, U32, U32, GIVES_FLAGS, subtract_borrowing},
    {DOES_SUBTRACT_WITH_BORROW, U32, U32, GIVES_FLAGS, subtract_with_borrow},
    {DOES_WIDE_MULTIPLY_ADD, U32, U64, GIVES_FLAGS, multiply_add_wide},
    {DOES_MOVE, U64, U64, 0, copy_wide},
    {DOES_SHIFT_LEFT, U64, U64, 0, shift_left_wide},
    {DOES_SHIFT_RIGHT, U64, U64, 0, shift_right_wide},
    {DOES_SHIFT_ADD, U64, U64, 0, shift_add_wide},
    {DOES_ADD, F32, F32, WIDENS, add_f32},
    {DOES_SUBTRACT, F32, F32, WIDENS, subtract_f32},
    {DOES_MULTIPLY, F32, F32, WIDENS, multiply_f32},
    {DOES_MULTIPLY_ADD, F32, F32, 0, multiply_add_f32},
    {DOES_FMA, F32, F32, ONLY_HALVES, fma_f16},
    {DOES_FMA, F32, F32, WIDENS, fma_f32},
    {DOES_RCP, F32, F32, 0, reciprocal_f32},
    {DOES_SQRT, F32, F32, 0, square_root_f32},
    {DOES_RSQ, F32, F32, 0, reciprocal_root_f32},
    {DOES_FLOOR, F32, F32, WIDENS, round_down_f32},
    {DOES_TRUNC, F32, F32, WIDENS, round_to_zero_f32},
    {DOES_RNDNE, F32, F32, WIDENS, round_to_even_f32},
    {DOES_MIN, F32, F32, WIDENS, min_f32},
    {DOES_MAX, F32, F32, WIDENS, max_f32},
    {DOES_LOAD_EXPONENT, F32, F32, MAY_GIVE_UP, load_exponent_f32},
    {DOES_CONVERT, F32, F32, WIDENS, copy},
    {DOES_CONVERT, I32, F32, WIDENS, from_i32},
    {DOES_CONVERT, U32, F32, WIDENS, from_u32},
    {DOES_CONVERT, F32, I32, 0, to_i32},
    {DOES_CONVERT, F32, U32, 0, to_u32},
    {DOES_ADD, F64, F64, 0, add_f64},
    {DOES_MULTIPLY, F64, F64, 0, multiply_f64},
    {DOES_FMA, F64, F64, 0, fma_f64},
    {DOES_RCP, F64, F64, 0, reciprocal_f64},
    DIVISION_ROWS(F32, f32),
    DIVISION_ROWS(F64, f64),
    COMPARISON_ROWS(U32, u32),
    COMPARISON_ROWS(I32, i32),
    COMPARISON_ROWS(F32, f32),
    COMPARISON_ROWS(U64, u64),
    COMPARISON_ROWS(I64, i64),
    COMPARISON_ROWS(F64, f64),
    {DOES_NONE, NO_TYPE, NO_TYPE, 0, NULL},
};
