#include "passes/hazards/reach.h"

#include "passes/flow/dataflow.h"
#include "passes/flow/register_set.h"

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

struct reach {
    const struct function *function;
    const struct hazard *hazard;
    const role_set *roles;
    bool *reached;
};

static void step(void *context, const struct node *node, void *state)
{
    const struct reach *reach = context;
    const struct hazard *hazard = reach->hazard;
    const uint32_t at = node_index(reach->function, node);
    const role_set roles = reach->roles[at];
    struct register_set *open = state;
    reach->reached[at] = roles & hazard->then.roles && is_exposed(hazard, node, open);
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
    struct reach reach = {function, hazard, roles, ARENA_ARRAY(function->arena, bool, function->node_count)};
    struct register_set *in = ARENA_ARRAY(function->arena, struct register_set, function->blocks.count);
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *in, step, .context = &reach}, in);
    return reach.reached;
}
