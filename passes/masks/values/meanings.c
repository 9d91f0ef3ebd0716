/* What does a write make of its sources? */
#include "passes/flow/values.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"
#include "passes/masks/values/finder.h"

static uint32_t input(struct finder *finder, const struct mask_value *user, uint32_t place)
{
    return value_held(finder, place, user->block, user->node);
}

static uint32_t operand_input(struct finder *finder, const struct mask_value *user,
                              const struct operand *operand, unsigned dword)
{
    if (operand->kind == OPERAND_REGISTER && operand->reg.first <= REG_EXEC_HI && operand->is_plain)
        return operand->reg.first == REG_NULL ? VALUE_ZERO : input(finder, user, operand->reg.first + dword);
    uint32_t bits = (uint32_t)((uint64_t)operand->constant >> 32 * dword);
    finder->masks->steps->halves_differ |=
        operand->kind == OPERAND_CONSTANT && operand->constant != 0 && operand->constant != -1;
    if (operand->kind == OPERAND_CONSTANT && (bits == 0 || bits == UINT32_MAX))
        return bits ? VALUE_ONES : VALUE_ZERO;
    return add_value(finder, (struct mask_value){.kind = MASK_DATA,
                                                 .is_constant = operand->kind == OPERAND_CONSTANT,
                                                 .bits = bits,
                                                 .place = user->place,
                                                 .block = user->block,
                                                 .node = user->node,
                                                 .a = NONE,
                                                 .b = NONE});
}

struct values *scalars_of(struct finder *finder)
{
    if (!finder->scalars)
        finder->scalars = values_analyse(finder->function, VALUES_PLAIN);
    return finder->scalars;
}

static void describe_computed(struct finder *finder, struct mask_value *value, const struct node *node,
                              unsigned dword)
{
    const struct operand *operands = node->operands;
    value->kind = MASK_DATA;
    if (node->action == DOES_BIT_MASK && operands[1].kind == OPERAND_CONSTANT &&
        operands[2].kind == OPERAND_CONSTANT) {
        const unsigned bits = 32U * operands[0].reg.count;
        const uint64_t ones = (UINT64_C(1) << (uint64_t)operands[1].constant % bits) - 1;
        value->is_constant = true;
        value->bits = (uint32_t)(ones << (uint64_t)operands[2].constant % bits >> 32 * dword);
    } else if (value->place < REG_M0 && finder->masks->changes_exec) {
        const struct scalar result = value_after(scalars_of(finder), node, value->place);
        value->is_constant = result.kind == SCALAR_CONSTANT;
        value->bits = (uint32_t)result.offset;
    }
    finder->masks->steps->halves_differ |= value->is_constant;
}

static void describe_scalar(struct finder *finder, struct mask_value *value, const struct node *node,
                            unsigned dword)
{
    bool with_exec = node->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC);
    if (with_exec && value->place != REG_EXEC_LO + dword) {
        value->a = node->traits & TRAIT_SAVES_EXEC
                       ? input(finder, value, REG_EXEC_LO + dword)
                       : value_of(finder, REG_EXEC_LO + dword, value->block, value->node);
        return;
    }
    finder->masks->steps->halves_differ |= node->operands[0].reg.count == 1;
    value->logic = logic_of(node->action);
    bool picks = node->action == DOES_SELECT || node->action == DOES_CONDITIONAL_MOVE;
    if (!value->logic && !picks && node->action != DOES_MOVE && node->action != DOES_WQM) {
        describe_computed(finder, value, node, dword);
        return;
    }
    value->kind = value->logic               ? MASK_LOGIC
                  : picks                    ? MASK_EITHER
                  : node->action == DOES_WQM ? MASK_WQM
                                             : MASK_COPY;
    value->a = operand_input(finder, value, &node->operands[1], dword);
    const struct operand *second = node_operand(node, WORD_SSRC1);
    if (second)
        value->b = operand_input(finder, value, second, dword);
    else if (with_exec || picks)
        value->b = input(finder, value, value->place);
}

static void describe_register(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const struct operand *result = NULL;
    EACH_OPERAND (operand, node)
        result = operand->writes && covers(operand, value->place) ? operand : result;
    unsigned dword = result ? value->place - result->reg.first : 0, lane;
    if (result && node->traits & TRAIT_SALU &&
        !(node->traits & (TRAIT_CALL | TRAIT_BRANCH | TRAIT_INDEXES_REGISTERS))) {
        describe_scalar(finder, value, node, dword);
    } else if (result && result->is_mask && node->writes_exec && result->reg.first != REG_EXEC_LO) {
        value->a = value_of(finder, REG_EXEC_LO + dword, value->block, value->node);
    } else if (result && result->is_mask) {
        value->kind = MASK_COMPARED;
        value->a = input(finder, value, REG_EXEC_LO + dword);
    } else if (node->action == DOES_READ_LANE && names_lane(finder->function, node, &lane) &&
               is_vector_register(&node->operands[1])) {
        value->a = input(finder, value, lane_place(node->operands[1].reg.first, lane));
    } else {
        value->kind = MASK_DATA;
    }
}

/* A spill is taken to move every lane that matters, whatever exec is. */
static void describe_lane(struct finder *finder, struct mask_value *value, const struct node *node)
{
    const struct function *function = finder->function;
    unsigned holder = place_holder(value->place), lane = place_lane(value->place), written;
    if (node->action == DOES_WRITE_LANE && names_lane(function, node, &written)) {
        value->a = operand_input(finder, value, &node->operands[1], 0);
    } else if (copied_holder(function, node, holder) != NONE) {
        value->a = input(finder, value, lane_place(copied_holder(function, node, holder), lane));
    } else {
        value->kind = MASK_DATA;
    }
}

static void describe_kill(struct finder *finder, struct mask_value *value)
{
    const struct kill *kill = kill_in(finder->masks, value->block);
    struct mask_value leaving = *value;
    leaving.kind = value->kind = MASK_LOGIC;
    leaving.logic = LOGIC_WITHOUT;
    leaving.a = kill->before;
    leaving.b = kill->after;
    value->logic = LOGIC_OR;
    value->a = input(finder, value, HOLDER_KILLED);
    value->b = add_value(finder, leaving);
}

static void describe(struct finder *finder, uint32_t index)
{
    struct mask_value value = finder->masks->values.at[index];
    if (value.kind != MASK_COPY)
        return;
    const struct node *node = value.node == NONE ? NULL : &finder->function->nodes[value.node];
    if (!node)
        describe_block_start(finder, &value);
    else if (value.place == HOLDER_KILLED)
        describe_kill(finder, &value);
    else if (value.place == HOLDER_OUTER)
        value.a = input(finder, &value, REG_EXEC_LO + finder->masks->half);
    else if (is_condition_place(value.place))
        describe_condition(finder, &value, node);
    else if (value.place >= FIRST_LANE_PLACE)
        describe_lane(finder, &value, node);
    else
        describe_register(finder, &value, node);
    finder->masks->values.at[index] = value;
    if (value.kind == MASK_JOIN)
        *VEC_PUSH(finder->arena, &finder->new_joins) = index;
}

void describe_values(struct finder *finder)
{
    struct masks *masks = finder->masks;
    const uint32_t first = finder->described;
    while (finder->described < masks->values.count && spend(masks, 1))
        describe(finder, finder->described++);
    masks->steps->halves_differ &= finder->function->target.wave_size > HALF_LANES;
    if (masks->space.work_left)
        drop_copies(finder, first);
}
