/* The common scalar operations again, without the formulas' arrays. Like the loops, they only save time. */
#include "isa/semantics/binding.h"
#include "isa/semantics/formula.h"

typedef void scalar_function(const struct operation *operation, struct lane_values *values);

static inline uint64_t read_input(const struct operation *operation, const struct lane_values *values,
                                  unsigned input, unsigned bits)
{
    return lane_bits(input_rows(&operation->plan.inputs[0][input], values), 0, 0, bits);
}

/* `scc` may use `result`. Where there is no second input, `b` repeats the first. */
#define SCALAR(name, bits, expression, scc)                                                                  \
    static void name(const struct operation *operation, struct lane_values *values)                          \
    {                                                                                                        \
        const uint##bits##_t a = (uint##bits##_t)read_input(operation, values, 0, bits),                     \
                             b = (uint##bits##_t)read_input(operation, values, 1, bits);                     \
        const uint##bits##_t result = (expression);                                                          \
        (void)a, (void)b;                                                                                    \
        values->flags_out = (scc);                                                                           \
        values->result[0][0] = (uint32_t)result;                                                             \
        if ((bits) == 64)                                                                                    \
            values->result[1][0] = (uint32_t)((uint64_t)result >> 32);                                       \
    }
#define LOGIC(name, expression)                                                                              \
    SCALAR(name##_32, 32, expression, result != 0)                                                           \
    SCALAR(name##_64, 64, expression, result != 0)
#define CARRY ((uint32_t)values->flags_in & 1)
#define HOLDS(less) ((operation->plan.parameter & (a == b ? IS_EQUAL : (less) ? IS_LESS : IS_GREATER)) != 0)

LOGIC(copy, a)
LOGIC(choose, CARRY ? b : a)
LOGIC(bit_and, (a & b))
LOGIC(bit_or, a | b)
LOGIC(bit_xor, a ^ b)
LOGIC(and_not1, a & ~b)
SCALAR(shift_left, 32, a << (b & 31), result != 0)
SCALAR(shift_right, 32, a >> (b & 31), result != 0)
SCALAR(multiply, 32, (a * b), 0)
SCALAR(add_u32, 32, a + b, result < a)
SCALAR(add_i32, 32, a + b, ((result ^ a) & (result ^ b)) >> 31)
SCALAR(add_with_carry, 32, a + b + CARRY, ((uint64_t)a + b + CARRY) >> 32)
SCALAR(subtract_i32, 32, a - b, ((a ^ b) & (result ^ a)) >> 31)
SCALAR(compare_u32, 32, HOLDS(a < b), result)
SCALAR(compare_i32, 32, HOLDS((int32_t)a < (int32_t)b), result)

static const struct {
    scalar_function *unsigned_32, *signed_32, *unsigned_64;
} functions[DOES_COUNT] = {
    [DOES_MOVE] = {copy_32, copy_32, copy_64},
    [DOES_SELECT] = {choose_32, NULL, choose_64},
    [DOES_AND] = {bit_and_32, NULL, bit_and_64},
    [DOES_OR] = {bit_or_32, NULL, bit_or_64},
    [DOES_XOR] = {bit_xor_32, NULL, bit_xor_64},
    [DOES_AND_NOT1] = {and_not1_32, NULL, and_not1_64},
    [DOES_SHIFT_LEFT] = {shift_left, NULL, NULL},
    [DOES_SHIFT_RIGHT] = {shift_right, NULL, NULL},
    [DOES_MULTIPLY] = {NULL, multiply, NULL},
    [DOES_ADD] = {add_u32, add_i32, NULL},
    [DOES_ADD_WITH_CARRY] = {add_with_carry, NULL, NULL},
    [DOES_SUBTRACT] = {NULL, subtract_i32, NULL},
    [DOES_COMPARE_NEVER] = {compare_u32, compare_i32, NULL},
};

/* The other integer operations of one part need none of evaluate.c's passes either. */
static void run_scalar_formula(const struct operation *operation, struct lane_values *values)
{
    const struct lane_plan *plan = &operation->plan;
    union value in[MAX_INPUTS] = {{0}}, out;
    const struct work work = {plan, 1, .flags_in = operation->flags_in.count ? values->flags_in : 0,
                              .in = {in, in + 1, in + 2}, .out = &out};
    for (unsigned i = 0; i < plan->input_count; i++) {
        const struct input *input = &plan->inputs[0][i];
        in[i].bits = extend_bits(read_input(operation, values, i, input->width), input->width,
                                 input->number.is_signed);
    }
    plan->rule->compute(&work);
    values->flags_out =
        plan->rule->flag ? plan->rule->flag(&work) : (out.bits & low_bits(plan->result.bits)) != 0;
    values->result[0][0] = (uint32_t)out.bits;
    if (operation->result.count > 1)
        values->result[1][0] = (uint32_t)(out.bits >> 32);
}

void choose_scalar_function(struct operation *operation, enum action action)
{
    const struct number number = operation->plan.inputs[0][0].number;
    if (operation->plan.is_real || operation->plan.parts > 1)
        return;
    scalar_function *function = number.bits == 64  ? functions[action].unsigned_64
                                : number.is_signed ? functions[action].signed_32
                                                   : functions[action].unsigned_32;
    operation->run = function ? function : run_scalar_formula;
}
