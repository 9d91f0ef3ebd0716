/* Finds the SGPRs that the source needs at each instruction, and whether scc is live there. */
#include "passes/flow/callees.h"
#include "passes/flow/liveness.h"
#include "passes/flow/worklist.h"
#include "passes/hazards/loads.h"
#include "passes/managed/plan.h"

static void add_busy(struct site *site, const struct register_set *registers)
{
    site->busy[0] |= registers->words[0];
    site->busy[1] |= registers->words[1];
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
static void loads_step(const struct function *function, const struct node *node, struct register_set *loading)
{
    if (awaited_counters(function, node, 0) & 1U << COUNTER_DS)
        *loading = (struct register_set){0};
    EACH_OPERAND (operand, node) {
        if (node->traits & (TRAIT_SMEM | TRAIT_MESSAGE) && operand->writes &&
            operand->kind == OPERAND_REGISTER)
            registers_put_range(loading, operand->reg, true);
    }
}

/* For the start of each block. */
static const struct register_set *loads_in_flight(const struct function *function)
{
    struct register_set *at_start = ARENA_ARRAY(function->arena, struct register_set, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        struct register_set loading = at_start[index];
        EACH_NODE (node, function, block)
            loads_step(function, node, &loading);
        for (const uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next != NONE && registers_join(&at_start[*next], &loading))
                worklist_add(&list, *next);
        }
    }
    return at_start;
}

/* A branch of ours leads from anywhere in an arm with a kill to the arm's end. */
static void keep_for_skips(struct plan *plan, const struct liveness *liveness, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    uint32_t arm = opcode_at(plan, at) == OP_P_ENDLOOP ? plan->sites[site->partner].arm : site->arm;
    bool skips = opcode_at(plan, at) == OP_P_ENDLOOP || plan->function->nodes[at].writes_exec;
    if (!plan->has_discard || !skips || arm == NONE)
        return;
    const struct register_set *live = &liveness->in[plan->function->nodes[plan->sites[arm].partner].block];
    for (uint32_t inside = at; inside > arm && !plan->sites[inside].keeps_for_skip; inside--) {
        plan->sites[inside].keeps_for_skip = plan->sites[inside].arm == arm;
        add_busy(&plan->sites[inside], live);
        plan->sites[inside].scc_before |= registers_have(live, REG_SCC);
        plan->sites[inside].scc_after |= registers_have(live, REG_SCC);
    }
}

/* A branch of ours over the rest of an arm would pass over the waits in it too. */
static void find_skipped_waits(struct plan *plan)
{
    const struct function *function = plan->function;
    const uint8_t *at_end = find_loads_in_flight(function);
    VEC_EACH (block, &function->blocks) {
        unsigned loads = 0;
        VEC_EACH (before, &block->predecessors)
            loads |= at_end[*before];
        for (uint32_t at = block->first; at < block->end; at++)
            plan->sites[at].loads = (uint8_t)(loads = loads_after(function, &function->nodes[at], loads));
    }
    uint32_t next_wait[COUNTER_COUNT];
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        next_wait[counter] = NONE;
    for (uint32_t at = function->node_count - 1; at-- > 0;) {
        uint32_t arm = plan->sites[at + 1].arm;
        unsigned awaited = awaited_counters(function, &function->nodes[at + 1], NOT_AWAITED - 1);
        for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
            next_wait[counter] = awaited >> counter & 1 ? at + 1 : next_wait[counter];
            if (arm == NONE || next_wait[counter] > plan->sites[arm].partner)
                plan->sites[at].loads &= (uint8_t) ~(1U << counter);
        }
    }
}

void find_busy_sgprs(struct plan *plan)
{
    const struct function *function = plan->function;
    struct liveness liveness = liveness_analyse(function);
    const struct register_set *in_flight = loads_in_flight(function);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        struct register_set live = liveness.out[index], loading = in_flight[index];
        for (uint32_t at = block->end; at-- > block->first;) {
            struct site *site = &plan->sites[at];
            struct register_set touched = {0};
            add_touched(plan, &function->nodes[at], &touched);
            site->scc_after = registers_have(&live, REG_SCC);
            add_busy(site, &touched);
            add_busy(site, &live);
            liveness_step_back(function, &function->nodes[at], &live);
            add_busy(site, &live);
            site->scc_before = registers_have(&live, REG_SCC);
        }
        for (uint32_t at = block->first; at < block->end; at++) {
            add_busy(&plan->sites[at], &loading);
            loads_step(function, &function->nodes[at], &loading);
        }
    }
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (function->nodes[at].block != NONE)
            keep_for_skips(plan, &liveness, at);
    }
    find_skipped_waits(plan);
}
