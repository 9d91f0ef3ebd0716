/* Writes p_if and p_loop as mask operations and branches.
 *
 * Where lanes can leave an arm for good, its saved mask holds only the lanes that are waiting, and the end
 * adds those to whatever is still on. So a break, a continue or a kill has no enclosing mask to correct. */
#include "passes/managed/plan.h"

void skip_rest_of_arm(struct plan *plan, lines *list, uint32_t at, uint32_t arm)
{
    if (arm == NONE || plan->sites[arm].partner == at + 1)
        return;
    uint32_t end = plan->sites[arm].partner;
    ADD_LINE(plan, list, "no lane is left for the rest", OP_S_CBRANCH_EXECZ, site_label(plan, end));
}

static uint32_t end_of_if(const struct plan *plan, uint32_t at)
{
    uint32_t next = plan->sites[at].partner;
    return action_at(plan, next) == DOES_P_ELSE ? plan->sites[next].partner : next;
}

static enum opcode branch_on_scc(bool value)
{
    return value ? OP_S_CBRANCH_SCC1 : OP_S_CBRANCH_SCC0;
}

/* All lanes take the same arm, so exec stays as it is. */
static void lower_uniform_if(struct plan *plan, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    lines *start = instead_of(plan, at);
    uint32_t end = end_of_if(plan, at);
    bool has_else = end != site->partner;
    struct term other = has_else ? label_at(plan, site->partner) : site_label(plan, end);
    ADD_LINE(plan, start, "p_if", branch_on_scc(is_inverted(plan, at)), other);
    skip_rest_of_arm(plan, start, at, at);
    if (has_else) {
        lines *list = instead_of(plan, site->partner);
        ADD_LINE(plan, list, "p_else", OP_S_BRANCH, site_label(plan, end));
        ADD_LINE(plan, list, NULL, OP_NONE, other);
        skip_rest_of_arm(plan, list, site->partner, site->partner);
    }
    if (site->has_exit || (site->has_discard && !plan->sites[end].in_own_divergence))
        skip_rest_of_arm(plan, instead_of(plan, end), end, site->arm);
}

static void lower_if(struct plan *plan, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    lines *start = instead_of(plan, at);
    uint32_t end = end_of_if(plan, at);
    struct term exec = exec_term(plan), mask = mask_argument(plan, start, at);
    struct term saved = new_mask(plan, "the mask that p_if saves", at, end);
    bool has_else = end != site->partner;
    const struct line inverted = {MASK_OP(plan, ANDN1_SAVEEXEC), {saved, mask}, .why = "p_if"};
    if (!is_inverted(plan, at)) {
        ADD_LINE(plan, start, "p_if", MASK_OP(plan, AND_SAVEEXEC), saved, mask);
    } else if (can_build(plan, inverted)) {
        add_line(plan, start, inverted);
    } else {
        ADD_LINE(plan, start, "save exec", MASK_OP(plan, MOV), saved, exec);
        ADD_LINE(plan, start, "p_if", MASK_OP(plan, ANDN2), exec, exec, mask);
    }
    if (has_else || site->has_exit || site->has_discard)
        ADD_LINE(plan, start, "keep only the lanes that wait", MASK_OP(plan, XOR), saved, exec, saved);
    skip_rest_of_arm(plan, start, at, at);

    bool may_lose_quads = site->has_discard && at < plan->wqm_end;
    if (has_else) {
        lines *list = instead_of(plan, site->partner);
        ADD_LINE(plan, list, "p_else", MASK_OP(plan, ANDN2_SAVEEXEC), saved, saved);
        if (may_lose_quads)
            drop_discarded(plan, list, site->partner);
        skip_rest_of_arm(plan, list, site->partner, site->partner);
    }
    lines *list = instead_of(plan, end);
    ADD_LINE(plan, list, "p_endif", MASK_OP(plan, OR), exec, exec, saved);
    if (may_lose_quads)
        drop_discarded(plan, list, end);
    if (site->has_exit || (site->has_discard && !plan->sites[end].in_own_divergence))
        skip_rest_of_arm(plan, list, end, site->arm);
}

struct loop {
    struct term exit;
    struct term waiting; /* the lanes that took p_continue; TERM_NONE if none can be off for that */
};

/* An exit on scc that stands in the loop itself takes all lanes that are on, and no p_endif is due first. */
static bool takes_all_lanes(const struct plan *plan, uint32_t at)
{
    return tests_scc(plan, at) && action_at(plan, plan->sites[at].arm) == DOES_P_LOOP;
}

static bool lanes_may_wait(const struct plan *plan, uint32_t loop)
{
    for (uint32_t at = loop + 1; plan->sites[loop].has_continue && at < plan->sites[loop].partner; at++) {
        if (action_at(plan, at) == DOES_P_LOOP)
            at = plan->sites[at].partner;
        else if (action_at(plan, at) == DOES_P_CONTINUE && !takes_all_lanes(plan, at))
            return true;
    }
    return false;
}

static struct loop lower_loop(struct plan *plan, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    lines *start = instead_of(plan, at);
    uint32_t end = site->partner;
    struct term exec = exec_term(plan), waiting = {0};
    struct term entered = new_mask(plan, "the mask that p_loop saves", at, end);
    struct term head = label_at(plan, at), exit = label_at(plan, end);
    ADD_LINE(plan, start, "p_loop", MASK_OP(plan, MOV), entered, exec);
    ADD_LINE(plan, start, "no lane enters", OP_S_CBRANCH_EXECZ, exit);
    ADD_LINE(plan, start, NULL, OP_NONE, head);

    lines *list = instead_of(plan, end);
    if (lanes_may_wait(plan, at)) {
        waiting = new_mask(plan, "the lanes that took p_continue", at, end);
        ADD_LINE(plan, start, "no lane has continued yet", MASK_OP(plan, MOV), waiting, constant_term(0));
        ADD_LINE(plan, list, "the lanes that continued come back", MASK_OP(plan, OR), exec, exec, waiting);
    }
    if (waiting.kind && site->has_discard && at < plan->wqm_end)
        drop_discarded(plan, list, end);
    ADD_LINE(plan, list, "repeat while a lane is left", OP_S_CBRANCH_EXECNZ, head);
    ADD_LINE(plan, list, NULL, OP_NONE, exit);
    ADD_LINE(plan, list, "p_endloop", MASK_OP(plan, MOV), exec, entered);
    if (site->has_discard)
        drop_discarded(plan, list, end);
    if (site->has_discard && !plan->sites[end].in_own_divergence)
        skip_rest_of_arm(plan, list, end, site->arm);
    return (struct loop){exit, waiting};
}

static void lower_uniform_exit(struct plan *plan, uint32_t at, struct loop loop)
{
    const struct site *site = &plan->sites[at];
    lines *list = instead_of(plan, at);
    const bool continues = action_at(plan, at) == DOES_P_CONTINUE;
    const char *name = continues ? "p_continue" : "p_break";
    const bool jumps = takes_all_lanes(plan, at) && (continues || !loop.waiting.kind);
    const struct term goal =
        jumps && continues ? site_label(plan, plan->sites[site->arm].partner) : loop.exit;
    if (jumps) {
        ADD_LINE(plan, list, name, branch_on_scc(!is_inverted(plan, at)), goal);
        return;
    }
    struct term exec = exec_term(plan), stay = label_at(plan, at);
    ADD_LINE(plan, list, name, branch_on_scc(is_inverted(plan, at)), stay);
    if (continues)
        ADD_LINE(plan, list, "wait for the next iteration", MASK_OP(plan, OR), loop.waiting, loop.waiting,
                 exec);
    ADD_LINE(plan, list, "every lane leaves", MASK_OP(plan, MOV), exec, constant_term(0));
    skip_rest_of_arm(plan, list, at, site->arm);
    ADD_LINE(plan, list, NULL, OP_NONE, stay);
}

static void lower_exit(struct plan *plan, uint32_t at, struct loop loop)
{
    lines *list = instead_of(plan, at);
    struct term exec = exec_term(plan), mask = mask_argument(plan, list, at);
    if (action_at(plan, at) == DOES_P_CONTINUE) {
        struct term leaving = new_mask(plan, "the lanes that take p_continue", at, at);
        ADD_LINE(plan, list, "the lanes that continue", keeping_chosen(plan, at), leaving, exec, mask);
        ADD_LINE(plan, list, "wait for the next iteration", MASK_OP(plan, OR), loop.waiting, loop.waiting,
                 leaving);
        ADD_LINE(plan, list, "p_continue", MASK_OP(plan, ANDN2), exec, exec, leaving);
    } else {
        ADD_LINE(plan, list, "p_break", is_inverted(plan, at) ? MASK_OP(plan, AND) : MASK_OP(plan, ANDN2),
                 exec, exec, mask);
    }
    skip_rest_of_arm(plan, list, at, plan->sites[at].arm);
}

void lower_control(struct plan *plan)
{
    struct loop *loops = ARENA_ARRAY(plan->function->arena, struct loop, plan->function->node_count);
    uint32_t depth = 0; /* in loops */
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        enum action action = action_at(plan, at);
        if (action == DOES_P_IF) {
            /* The end of a p_if also undoes what hand-written code inside it does to exec. */
            bool is_uniform = tests_scc(plan, at) && !plan->sites[at].has_own_mask;
            (is_uniform ? lower_uniform_if : lower_if)(plan, at);
        } else if (action == DOES_P_LOOP) {
            loops[++depth] = lower_loop(plan, at);
        } else if (action == DOES_P_ENDLOOP) {
            depth--;
        } else if (action == DOES_P_BREAK || action == DOES_P_CONTINUE) {
            (tests_scc(plan, at) ? lower_uniform_exit : lower_exit)(plan, at, loops[depth]);
        }
    }
}
