#include "passes/flow/conditions.h"

#include "base/number_map.h"
#include "passes/flow/register_set.h"

struct conditions {
    const struct function *function;
    const struct node *compares[MAX_CONDITIONS];
    unsigned count;
    outcomes *if_taken;              /* by block: the one bit that its branch tests for, or 0 */
    outcomes readers[REG_ELSEWHERE]; /* by register: both bits of each compare that reads it */
};

static bool is_stable(const struct operand *source, const struct node *compare, const struct node *branch)
{
    if (source->kind != OPERAND_REGISTER)
        return source->kind == OPERAND_CONSTANT;
    for (const struct node *node = compare + 1; node < branch; node++) {
        if (node_writes(node, source->reg.first) ||
            node_writes(node, source->reg.first + source->reg.count - 1U))
            return false;
    }
    return source->reg.first < REG_ELSEWHERE;
}

/* The compare whose result the block's branch tests, if its sources are still the same there. */
static const struct node *tested_compare(const struct function *function, const struct block *block)
{
    if (block->first == block->end || !(function->nodes[block->end - 1].traits & TRAIT_ON_SCC))
        return NULL;
    const struct node *branch = &function->nodes[block->end - 1], *node = branch;
    while (node > &function->nodes[block->first] && !node_writes(node, REG_SCC) &&
           !(node->traits & TRAIT_CALL))
        node--;
    const bool compares =
        node->traits & TRAIT_SALU && node->traits & TRAIT_COMPARE && node->operand_count == 3;
    return compares && node->operands[0].kind == OPERAND_REGISTER &&
                   is_stable(&node->operands[0], node, branch) && is_stable(&node->operands[1], node, branch)
               ? node
               : NULL;
}

static uint64_t source_key(const struct operand *source)
{
    return source->kind == OPERAND_CONSTANT ? (uint32_t)source->constant
                                            : UINT64_C(1) << 32 | source->reg.count << 8 | source->reg.first;
}

static bool is_equality(const struct node *compare)
{
    return compare->action == DOES_COMPARE_EQUAL || compare->action == DOES_COMPARE_UNEQUAL;
}

static bool tests_for_constant(const struct node *compare)
{
    return is_equality(compare) && compare->operands[0].reg.count == 1 &&
           compare->operands[1].kind == OPERAND_CONSTANT;
}

static bool sets_constant(const struct node *node)
{
    return is_scalar_move(node) && node->operand_count == 2 && node->operands[0].reg.count == 1 &&
           node->operands[1].kind == OPERAND_CONSTANT;
}

/* The same for a test of equality and its opposite. The first source is a register. */
static uint64_t key_of(const struct node *compare)
{
    const uint64_t test = is_equality(compare) ? UINT16_MAX : compare->code->form;
    return test << 48 | source_key(&compare->operands[0]) % (1U << 12) << 36 |
           source_key(&compare->operands[1]);
}

static outcomes outcome_bit(unsigned condition, bool is_true)
{
    return UINT64_C(1) << (2 * condition + is_true);
}

static unsigned add_condition(struct conditions *conditions, const struct node *compare)
{
    const unsigned condition = conditions->count++;
    conditions->compares[condition] = compare;
    EACH_OPERAND (source, compare) {
        for (unsigned i = 0; source->kind == OPERAND_REGISTER && source->reads && i < source->reg.count; i++)
            conditions->readers[source->reg.first + i] |=
                outcome_bit(condition, false) | outcome_bit(condition, true);
    }
    return condition;
}

/* Gives a number to each compare that is worth one, while they last. A flag's test comes second. */
static struct number_map choose(struct conditions *conditions, const struct node *const *compares)
{
    const struct function *function = conditions->function;
    struct number_map numbers = {.arena = function->arena}, seen = {.arena = function->arena};
    struct register_set flags = {0};
    EACH_NODE_OF (node, function) {
        if (sets_constant(node))
            registers_put(&flags, node->operands[0].reg.first, true);
    }
    for (uint32_t turn = 0; turn < 2 * function->blocks.count && conditions->count < MAX_CONDITIONS; turn++) {
        const struct node *compare = compares[turn % function->blocks.count];
        if (!compare)
            continue;
        uint32_t *was_seen = number_map_at(&seen, key_of(compare)),
                 *number = number_map_at(&numbers, key_of(compare));
        const bool is_worth =
            turn < function->blocks.count
                ? *was_seen != NUMBER_ABSENT
                : tests_for_constant(compare) && registers_have(&flags, compare->operands[0].reg.first);
        if (is_worth && *number == NUMBER_ABSENT)
            *number = add_condition(conditions, compare);
        *was_seen = true;
    }
    return numbers;
}

const struct conditions *find_conditions(const struct function *function)
{
    struct arena *arena = function->arena;
    const uint32_t count = function->blocks.count;
    const struct node **compares = ARENA_ARRAY(arena, const struct node *, count);
    for (uint32_t index = 0; index < count; index++)
        compares[index] = tested_compare(function, &function->blocks.at[index]);
    struct conditions *conditions = ARENA_NEW(arena, struct conditions);
    *conditions = (struct conditions){function, .if_taken = ARENA_ARRAY(arena, outcomes, count)};
    struct number_map numbers = choose(conditions, compares);
    for (uint32_t index = 0; index < count; index++) {
        const uint32_t number =
            compares[index] ? *number_map_at(&numbers, key_of(compares[index])) : NUMBER_ABSENT;
        if (number == NUMBER_ABSENT)
            continue;
        const bool is_on_zero = function->nodes[function->blocks.at[index].end - 1].traits & TRAIT_ON_ZERO;
        conditions->if_taken[index] =
            outcome_bit(number, is_on_zero == (compares[index]->action == DOES_COMPARE_UNEQUAL));
    }
    return conditions->count ? conditions : NULL;
}

struct outcome_change outcome_change_at(const struct conditions *conditions, const struct node *node)
{
    outcomes changed = node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS) ? ALL_OUTCOMES : 0;
    EACH_OPERAND (operand, node) {
        if (operand->kind != OPERAND_REGISTER || !operand->writes)
            continue;
        for (unsigned reg = operand->reg.first; covers(operand, reg) && reg < REG_ELSEWHERE; reg++)
            changed |= conditions->readers[reg];
    }
    struct outcome_change change = {changed, changed};
    for (unsigned i = 0; changed && sets_constant(node) && i < conditions->count; i++) {
        const struct node *compare = conditions->compares[i];
        if (tests_for_constant(compare))
            change.possible &= ~outcome_bit(i, (uint32_t)compare->operands[1].constant !=
                                                   (uint32_t)node->operands[1].constant);
    }
    return change;
}

outcomes outcomes_on_edge(const struct conditions *conditions, uint32_t from, uint32_t to, outcomes possible)
{
    const uint32_t *successors = conditions->function->blocks.at[from].successors;
    const outcomes taken = conditions->if_taken[from];
    if (!taken || successors[EDGE_NEXT] == successors[EDGE_TAKEN])
        return possible;
    const outcomes other = __builtin_ctzll(taken) % 2 ? taken >> 1 : taken << 1;
    const bool is_taken = to == successors[EDGE_TAKEN];
    return possible & (is_taken ? taken : other) ? possible & ~(is_taken ? other : taken) : 0;
}
