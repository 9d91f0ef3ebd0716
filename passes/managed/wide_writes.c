/* Which registers are written in lanes that are off?
 *
 * A `func` saves its caller's lanes of them. The function's own lanes are lint's to check, and the writes
 * that could harm those are listed for the case that it gives up. */
#include "base/comments.h"
#include "passes/flow/callees.h"
#include "passes/managed/plan.h"
#include "passes/masks/idioms.h"

/* By node: whether lanes may be waiting while it runs. */
static const bool *find_divergent_arms(const struct plan *plan)
{
    const uint32_t count = plan->function->node_count;
    bool *diverges = ARENA_ARRAY(plan->function->arena, bool, count);
    for (uint32_t at = 0; at < count; at++) {
        const enum action action = action_at(plan, at);
        diverges[at] = action == DOES_P_IF && !tests_scc(plan, at);
        if (action != DOES_P_BREAK && action != DOES_P_CONTINUE)
            continue;
        bool by_lanes = !tests_scc(plan, at);
        uint32_t arm = plan->sites[at].arm;
        for (; action_at(plan, arm) != DOES_P_LOOP; arm = plan->sites[arm].arm)
            by_lanes |= diverges[arm];
        diverges[arm] |= by_lanes;
    }
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t arm = plan->sites[at].arm;
        diverges[at] |= plan->sites[at].in_own_divergence ||
                        (arm != NONE && (diverges[arm] || (arm && plan->sites[arm - 1].in_own_divergence)));
    }
    return diverges;
}

static void note_for_saving(struct plan *plan, struct reg written, struct register_set *noted)
{
    for (unsigned reg = written.first; reg < written.first + written.count; reg++) {
        if (!registers_have(noted, reg))
            *VEC_PUSH(&plan->function->program->job->arena, &plan->managed->whole_wave_vgprs) = (uint16_t)reg;
        registers_put(noted, reg, true);
    }
}

/* Lint does not follow lanes into a callee, and only a managed one saves those that are off. */
static void check_matrix_callee(struct plan *plan, uint32_t at)
{
    const struct function *function = plan->function;
    const struct node *node = &function->nodes[at];
    if (hands_over(node) && !(node->traits & TRAIT_PSEUDO) &&
        callee_use(function, node)->habits & CALLEE_HAS_MATRIX &&
        !comment_allows(&function->program->job->sources, node_where(node), "wwm-clobber"))
        PLAN_ERROR(
            plan, at,
            "this callee has an MFMA or WMMA, which also writes the lanes that are off; make it a managed "
            "func, or add '// gfxas: allow(wwm-clobber)' if they are not needed");
}

void note_wide_writes(struct plan *plan)
{
    const struct function *function = plan->function;
    struct register_set noted = {0};
    const bool *diverges = find_divergent_arms(plan);
    bool in_own_wwm = false;
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        const struct site *site = &plan->sites[at];
        const bool writes_lane = node->action == DOES_WRITE_LANE;
        const bool lanes_wait =
            plan->has_own_masks || diverges[at] || (writes_lane && function->stage == STAGE_FUNC);
        EACH_OPERAND (operand, node) {
            if (!operand->writes || !is_vector_register(operand))
                continue;
            const struct reg *named = name_holding(plan->managed, operand->reg);
            const bool is_wide = site->half_reach[operand->in_second_half] != REACH_NONE ||
                                 node->fills_quads || node->traits & TRAIT_MATRIX;
            if (is_wide || (writes_lane && named))
                note_for_saving(plan, named && is_indexed(plan, node, operand) ? *named : operand->reg,
                                &noted);
            if ((is_wide || writes_lane || in_own_wwm) && !named && lanes_wait && !node->is_stack_access)
                *VEC_PUSH(&function->program->job->arena, &plan->managed->wide_writes) =
                    (struct wide_write){node_where(node), operand->reg};
        }
        /* A func's caller may have lanes off. The func saves them only for its own subroutines. */
        if (diverges[at] || (function->stage == STAGE_FUNC && node->target == NONE))
            check_matrix_callee(plan, at);
        if (node->writes_exec)
            in_own_wwm = node->block != NONE && enters_wwm(function, node);
    }
}
