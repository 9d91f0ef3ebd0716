#include "passes/hazards/reach.h"

#include "passes/flow/register_set.h"
#include "passes/flow/worklist.h"

/* Stands for the hazard itself, in a row that is about no register. */
enum { NO_REGISTER = REG_NULL };

static bool is_exposed(const struct hazard *hazard, const struct node *node, const struct register_set *open)
{
    EACH_OPERAND (operand, node) {
        if (hazard_picks(&hazard->then, operand) && registers_have_any(open, operand->reg))
            return true;
    }
    return registers_have(open, NO_REGISTER);
}

static void step(const struct hazard *hazard, const struct node *node, role_set roles,
                 struct register_set *open)
{
    if (roles & (hazard->ended_by | role_awaiting_counter(hazard->counter)))
        *open = (struct register_set){0};
    if (!(roles & hazard->first.roles))
        return;
    registers_put(open, NO_REGISTER, !hazard->first.pick);
    EACH_OPERAND (operand, node) {
        if (hazard_picks(&hazard->first, operand))
            registers_put_range(open, operand->reg, true);
    }
}

const bool *hazard_reach(const struct function *function, const struct hazard *hazard, const role_set *roles)
{
    bool *reached = ARENA_ARRAY(function->arena, bool, function->node_count);
    struct register_set *in = ARENA_ARRAY(function->arena, struct register_set, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        struct register_set open = in[index];
        for (uint32_t at = block->first; at < block->end; at++) {
            reached[at] = roles[at] & hazard->then.roles && is_exposed(hazard, &function->nodes[at], &open);
            step(hazard, &function->nodes[at], roles[at], &open);
        }
        for (const uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next != NONE && registers_join(&in[*next], &open))
                worklist_add(&list, *next);
        }
    }
    return reached;
}
