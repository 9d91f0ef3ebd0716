/* Finds the SGPRs that the source needs at each instruction, and whether scc is live there. */
#include "passes/flow/callees.h"
#include "passes/flow/liveness.h"
#include "passes/hazards/scoreboard.h"
#include "passes/managed/plan.h"

static void add_busy(struct plan *plan, uint32_t at, const struct register_set *registers)
{
    plan->busy_sgprs[at][0] |= registers->words[0];
    plan->busy_sgprs[at][1] |= registers->words[1];
}

static void add_touched(struct plan *plan, const struct node *node, struct register_set *touched)
{
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER)
            registers_put_range(touched, operand->reg, true);
    }
    registers_join(&plan->named, touched);
    if (hands_over(node))
        registers_join(&plan->named, &callee_use(plan->function, node)->named);
    if (node->traits & TRAIT_CALL)
        add_spoiled_by_call(plan->function, node, touched);
}

/* A scalar load may write its result at any time until it is waited for, even a result that nobody reads. */
static void add_loading(void *context, const struct node *node, struct scoreboard *board)
{
    struct register_set loading = {0};
    VEC_EACH (flight, &board->flights) {
        if (flight->access.kind == ACCESS_SCALAR)
            registers_put_range(&loading, flight_registers(flight), true);
    }
    add_busy(context, node_index(board->function, node), &loading);
}

/* A branch of ours leads from anywhere in an arm with a kill to the arm's end. */
static void keep_for_skips(struct plan *plan, const struct liveness *liveness, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    uint32_t arm = action_at(plan, at) == DOES_P_ENDLOOP ? plan->sites[site->partner].arm : site->arm;
    bool skips = action_at(plan, at) == DOES_P_ENDLOOP || plan->function->nodes[at].writes_exec;
    if (!plan->has_discard || !skips || arm == NONE)
        return;
    const struct register_set *live = &liveness->in[plan->function->nodes[plan->sites[arm].partner].block];
    for (uint32_t inside = at; inside > arm; inside--) {
        if (plan->sites[inside].arm == arm) {
            if (plan->sites[inside].keeps_for_skip)
                break;
            plan->sites[inside].keeps_for_skip = true;
        }
        add_busy(plan, inside, live);
        plan->sites[inside].scc_before |= registers_have(live, REG_SCC);
        plan->sites[inside].scc_after |= registers_have(live, REG_SCC);
    }
}

void find_busy_sgprs(struct plan *plan)
{
    const struct function *function = plan->function;
    plan->busy_sgprs = arena_zeroed(function->arena, function->node_count, sizeof *plan->busy_sgprs);
    struct liveness liveness = liveness_analyse(function);
    follow_scoreboard(function, add_loading, plan);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        struct register_set live = liveness.out[index];
        for (uint32_t at = block->end; at-- > block->first;) {
            struct site *site = &plan->sites[at];
            struct register_set touched = {0};
            add_touched(plan, &function->nodes[at], &touched);
            site->scc_after = registers_have(&live, REG_SCC);
            add_busy(plan, at, &touched);
            add_busy(plan, at, &live);
            liveness_step_back(function, &function->nodes[at], &live);
            add_busy(plan, at, &live);
            site->scc_before = registers_have(&live, REG_SCC);
        }
    }
    struct register_set left_loading = {0};
    EACH_NODE_WITH (call, function, TRAIT_CALL)
        registers_join(&left_loading, &callee_use(function, call)->loading);
    for (uint32_t at = 0; at < function->node_count; at++) {
        add_busy(plan, at, &left_loading);
        if (function->nodes[at].block != NONE)
            keep_for_skips(plan, &liveness, at);
    }
    liveness_release(function, liveness);
}
