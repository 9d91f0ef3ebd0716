/* Warns of constructs that are well formed, but that hang a wave or its workgroup. */
#include "passes/flow/callees.h"
#include "passes/managed/plan.h"

/* By the node that opens an arm. */
struct arm_facts {
    uint32_t loop;     /* the innermost p_loop, this one included */
    uint32_t if_mask;  /* a p_if on a lane mask between that loop and here */
    uint32_t deciding; /* a mask by which one wave may run the arm more often than another */
    bool can_end;
};

static const struct arm_facts outside = {NONE, NONE, NONE, false};

static bool tests_lanes(const struct plan *plan, uint32_t at)
{
    return plan->function->nodes[at].operands[0].kind == OPERAND_REGISTER && !tests_scc(plan, at);
}

static bool chooses_no_lane(const struct plan *plan, uint32_t at)
{
    const struct operand *mask = &plan->function->nodes[at].operands[0];
    return mask->kind == OPERAND_CONSTANT && !mask->constant;
}

static const struct arm_facts *find_facts(const struct plan *plan)
{
    struct arm_facts *arms = ARENA_ARRAY(plan->function->arena, struct arm_facts, plan->function->node_count);
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const enum action action = action_at(plan, at);
        const struct arm_facts around = plan->sites[at].arm == NONE ? outside : arms[plan->sites[at].arm];
        if (action == DOES_P_LOOP) {
            arms[at] = (struct arm_facts){at, NONE, NONE, plan->sites[at].has_discard};
        } else if (action == DOES_P_IF) {
            const uint32_t own = tests_lanes(plan, at) ? at : NONE;
            arms[at] = (struct arm_facts){around.loop, own == NONE ? around.if_mask : own, own, false};
        } else if (action == DOES_P_ELSE) {
            arms[at] = around;
        } else if (action == DOES_P_BREAK || action == DOES_P_CONTINUE) {
            struct arm_facts *loop = &arms[around.loop];
            loop->can_end |= action == DOES_P_BREAK && !chooses_no_lane(plan, at);
            if (loop->deciding == NONE)
                loop->deciding = tests_lanes(plan, at) ? at : around.if_mask;
        }
    }
    return arms;
}

static void check_wave_event(const struct plan *plan, const struct arm_facts *arms, uint32_t at)
{
    const struct node *nodes = plan->function->nodes;
    struct diags *diags = &plan->function->program->job->diags;
    uint32_t arm = plan->sites[at].arm;
    while (arm != NONE && arms[arm].deciding == NONE)
        arm = plan->sites[action_at(plan, arm) == DOES_P_ELSE ? plan->sites[arm].arm : arm].arm;
    if (arm == NONE)
        return;
    diag_warning(
        diags, WARNING_DIVERGENT_BARRIER, node_where(&nodes[at]),
        "a wave with no lane here skips this %s, which other waves wait for; move it out of the %s, or "
        "decide on scc if all waves agree",
        nodes[at].traits & TRAIT_CALL ? "callee's barrier" : isa_name(nodes[at].code),
        action_at(plan, arm) == DOES_P_LOOP ? "p_loop" : "p_if");
    diag_note(diags, node_where(&nodes[arms[arm].deciding]), "this mask may differ from wave to wave");
}

void check_divergence(const struct plan *plan)
{
    const struct function *function = plan->function;
    const struct arm_facts *arms = find_facts(plan);
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (action_at(plan, at) == DOES_P_LOOP && !arms[at].can_end)
            diag_warning(&function->program->job->diags, WARNING_ENDLESS_LOOP, node_where(node),
                         "no lane can leave this p_loop; give it a p_break of its own");
        else if (uses_barrier(node) || callee_habits(function, node) & CALLEE_HAS_BARRIER ||
                 (node->code && isa_leaves_ordered_section(&function->target, node->code)))
            check_wave_event(plan, arms, at);
    }
}
