/* What does a branch test: a mask against zero, or a scalar condition? */
#include "passes/flow/values.h"
#include "passes/masks/queries.h"
#include "passes/masks/values/finder.h"

/* NONE if there are too many. */
static uint32_t condition_place(struct finder *finder, struct condition wanted)
{
    unsigned index = 0;
    while (index < finder->condition_count && memcmp(&finder->conditions[index], &wanted, sizeof wanted) != 0)
        index++;
    if (index == MAX_CONDITIONS)
        return NONE;
    finder->conditions[index] = wanted;
    finder->condition_count += index == finder->condition_count;
    return FIRST_CONDITION_PLACE + index;
}

static uint32_t condition_input(struct finder *finder, const struct mask_value *user,
                                const struct operand *source)
{
    const struct condition *asked = &finder->conditions[user->place - FIRST_CONDITION_PLACE];
    if (source->kind == OPERAND_CONSTANT && !asked->form)
        return (uint32_t)source->constant == asked->number ? VALUE_ONES : VALUE_ZERO;
    const bool is_sgpr = source->kind == OPERAND_REGISTER && source->reg.first < REG_M0;
    const uint32_t place =
        is_sgpr ? condition_place(finder, (struct condition){source->reg.first, asked->number, asked->form})
                : NONE;
    return place == NONE ? NONE : value_held(finder, place, user->block, user->node);
}

void describe_condition(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const bool picks = node->traits & TRAIT_SALU && node->action == DOES_SELECT;
    const bool is_known =
        (picks || is_scalar_move(node)) &&
        node->operands[0].reg.first == finder->conditions[value->place - FIRST_CONDITION_PLACE].reg;
    const uint32_t a = is_known ? condition_input(finder, value, &node->operands[1]) : NONE;
    const uint32_t b = is_known && picks ? condition_input(finder, value, &node->operands[2]) : NONE;
    value->kind = a == NONE || (picks && b == NONE) ? MASK_DATA : picks ? MASK_EITHER : MASK_COPY;
    if (value->kind != MASK_DATA) {
        value->a = a;
        value->b = b;
    }
}

static bool holds_zero(struct finder *finder, const struct node *reader, unsigned first, unsigned count)
{
    for (unsigned reg = first; reg < first + count; reg++) {
        const struct scalar value = value_before(scalars_of(finder), reader, reg);
        if (value.kind != SCALAR_CONSTANT || value.offset)
            return false;
    }
    return true;
}

/* Whether the registers that `compare` reads are a mask. One of wave32 may have a dword of zeros above it. */
static bool holds_mask(struct finder *finder, const struct node *compare, struct reg reg)
{
    if (finder->function->target.wave_size > HALF_LANES)
        return reg.count > 1;
    const struct node *writer = writer_in_block(finder->function, compare, reg.first);
    bool is_mask =
        reg.first == REG_EXEC_LO || (writer && writer->traits & TRAIT_SALU && logic_of(writer->action));
    for (unsigned i = 0; writer && i < writer->operand_count; i++) {
        const struct operand *operand = &writer->operands[i];
        is_mask |= writer->traits & TRAIT_VALU ? operand->is_mask && operand->writes
                                               : is_scalar_move(writer) && (covers(operand, REG_EXEC_LO) ||
                                                                            covers(operand, REG_VCC_LO));
    }
    return is_mask && holds_zero(finder, compare, reg.first + 1U, reg.count - 1U);
}

/* The mask whose lanes the node counts, or NONE. */
static uint32_t counted_mask(struct finder *finder, const struct node *node)
{
    if (!node || !(node->traits & TRAIT_SALU) || node->action != DOES_COUNT_ONES ||
        node->operands[1].kind != OPERAND_REGISTER ||
        node->operands[1].reg.count != finder->function->target.wave_size / 32)
        return NONE;
    return value_held(finder, mask_dword(finder->masks, &node->operands[1]), node->block,
                      node_index(finder->function, node));
}

/* Unoptimised code first puts the 0 in a register, close by. */
static bool is_zero(struct finder *finder, const struct node *compare, const struct operand *number)
{
    if (number->kind != OPERAND_REGISTER)
        return number->kind == OPERAND_CONSTANT && !number->constant;
    const struct node *writer = writer_in_block(finder->function, compare, number->reg.first);
    return writer && is_scalar_move(writer) && number->reg.first < REG_M0 &&
           holds_zero(finder, compare, number->reg.first, number->reg.count);
}

/* What a scalar compare tests: a mask against zero, or a condition. Flips `on_zero` if scc is set where that
 * value is zero. */
static uint32_t compared_value(struct finder *finder, const struct node *compare, bool *on_zero)
{
    const struct function *function = finder->function;
    const bool is_equality = compare->action == DOES_COMPARE_EQUAL || compare->action == DOES_COMPARE_UNEQUAL;
    const bool is_swapped = is_equality && compare->operands[0].kind == OPERAND_CONSTANT;
    const struct operand *reg = &compare->operands[is_swapped], *number = &compare->operands[!is_swapped];
    if (reg->kind != OPERAND_REGISTER || reg->reg.first > REG_EXEC_HI)
        return NONE;
    const uint32_t at = node_index(function, compare);
    if (is_equality && is_zero(finder, compare, number)) {
        const uint32_t mask =
            holds_mask(finder, compare, reg->reg)
                ? value_held(finder, reg->reg.first + finder->masks->half, compare->block, at)
                : counted_mask(finder, writer_in_block(function, compare, reg->reg.first));
        *on_zero ^= mask != NONE && compare->action == DOES_COMPARE_EQUAL;
        if (mask != NONE)
            return mask;
    }
    if (number->kind != OPERAND_CONSTANT)
        return NONE;
    const struct condition condition = {reg->reg.first, (uint32_t)number->constant,
                                        is_equality ? 0 : compare->code->form};
    const uint32_t place = reg->reg.count == 1 ? condition_place(finder, condition) : NONE;
    *on_zero ^= compare->action == DOES_COMPARE_UNEQUAL;
    return place == NONE ? NONE : value_held(finder, place, compare->block, at);
}

/* The scalar operation in the block that set the scc on which its branch decides, or NULL. */
static const struct node *branch_condition(const struct function *function, const struct block *block)
{
    const struct node *branch = &function->nodes[block->end - 1];
    for (const struct node *node = branch;
         branch->traits & TRAIT_ON_SCC && node-- > function->nodes + block->first;) {
        if (node_writes(node, REG_SCC) || node->traits & TRAIT_CALL)
            return node->traits & TRAIT_SALU ? node : NULL;
    }
    return NULL;
}

uint32_t tested_value(struct finder *finder, uint32_t index, bool *on_zero)
{
    const struct function *function = finder->function;
    const struct block *block = &function->blocks.at[index];
    const uint64_t traits = function->nodes[block->end - 1].traits;
    const unsigned half = finder->masks->half;
    *on_zero = traits & TRAIT_ON_ZERO;
    if (traits & (TRAIT_ON_EXEC | TRAIT_ON_VCC))
        return value_at_end(finder, (traits & TRAIT_ON_EXEC ? REG_EXEC_LO : REG_VCC_LO) + half, index);
    const struct node *test = branch_condition(function, block);
    if (test && test->action == DOES_COUNT_ONES)
        return counted_mask(finder, test);
    if (test && test->traits & TRAIT_COMPARE)
        return compared_value(finder, test, on_zero);
    if (!test || !logic_of(test->action) || test->operands[0].reg.count != function->target.wave_size / 32 ||
        test->operands[0].reg.first == REG_NULL)
        return NONE;
    return value_of(finder,
                    (test->traits & TRAIT_SAVES_EXEC ? REG_EXEC_LO : test->operands[0].reg.first) + half,
                    index, node_index(function, test));
}
