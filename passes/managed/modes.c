/* Switches between Exact, WQM, strict WQM and WWM, as late and so as seldom as it can.
 *
 * Up to `wqm_end`, control flow runs with helpers on, and Exact is only borrowed for straight-line stretches.
 * From there on it is Exact for good. Strict WQM and WWM are borrowed on top of either. */
#include "passes/edit/repair.h"
#include "passes/managed/plan.h"

enum base { BEFORE_WQM, IN_WQM, EXACT_FOR_NOW, EXACT_FOR_GOOD };

struct modes {
    struct plan *plan;
    enum base base;
    enum reach reach;
    struct term helpers_on, outer; /* exec before Exact was borrowed, and before it reached further */
    uint32_t earliest;             /* no switch can come before this node */
    bool *is_glued;                /* by node: nothing should come between it and the one before */
};

/* Where some lines go. */
struct gap {
    lines *list;
    uint32_t at;
    bool scc_is_live;
};

static bool *find_glue(const struct function *function)
{
    const uint32_t *heads = sequence_heads(function);
    bool *is_glued = ARENA_ARRAY(function->arena, bool, function->node_count);
    for (uint32_t at = 1; at < function->node_count; at++)
        is_glued[at] = heads[at] != at || function->nodes[at - 1].action == DOES_DELAY_ALU;
    return is_glued;
}

/* The last place before `at` where scc is dead, passing only what exec does not matter to. */
static struct gap choose_gap(const struct modes *modes, uint32_t at)
{
    const struct site *sites = modes->plan->sites;
    uint32_t best = NONE;
    for (uint32_t place = at + 1; place-- > modes->earliest;) {
        if (modes->is_glued[place] || (best != NONE && sites[place].scc_before))
            continue;
        best = place;
        if (!sites[place].scc_before)
            break;
    }
    best = best == NONE ? at : best;
    return (struct gap){&modes->plan->rewrites[best].before, best, sites[best].scc_before};
}

static void end_reach(struct modes *modes, struct gap gap)
{
    struct plan *plan = modes->plan;
    if (!modes->reach)
        return;
    /* A mask that is spent just before a call need not survive it. */
    bool precedes_call =
        plan->function->nodes[gap.at].traits & TRAIT_CALL && gap.list == &plan->rewrites[gap.at].before;
    extend(plan, modes->outer, gap.at - precedes_call);
    ADD_LINE(plan, gap.list, modes->reach == REACH_WAVE ? "leave WWM" : "leave strict WQM",
             MASK_OP(plan, MOV), exec_term(plan), modes->outer);
    modes->reach = REACH_NONE;
}

static void begin_reach(struct modes *modes, struct gap gap, enum reach reach)
{
    struct plan *plan = modes->plan;
    struct term exec = exec_term(plan);
    modes->reach = reach;
    modes->outer = new_mask(plan, "exec during whole-wave or whole-quad work", gap.at, gap.at);
    if (reach == REACH_WAVE && !gap.scc_is_live) {
        ADD_LINE(plan, gap.list, "enter WWM", MASK_OP(plan, OR_SAVEEXEC), modes->outer, constant_term(-1));
        return;
    }
    ADD_LINE(plan, gap.list, "save exec", MASK_OP(plan, MOV), modes->outer, exec);
    if (reach == REACH_WAVE)
        ADD_LINE(plan, gap.list, "enter WWM, keeping scc", MASK_OP(plan, MOV), exec, constant_term(-1));
    else
        ADD_LINE(plan, gap.list, "enter strict WQM", MASK_OP(plan, WQM), exec, exec);
}

static void change_base(struct modes *modes, struct gap gap, enum base base)
{
    struct plan *plan = modes->plan;
    struct term exec = exec_term(plan);
    if (modes->base == EXACT_FOR_NOW) {
        extend(plan, modes->helpers_on, gap.at);
        if (base == IN_WQM)
            ADD_LINE(plan, gap.list, "back to WQM", MASK_OP(plan, MOV), exec, modes->helpers_on);
    } else if (base == IN_WQM) {
        ADD_LINE(plan, gap.list, "enter WQM", MASK_OP(plan, WQM), exec, exec);
    } else if (base == EXACT_FOR_NOW) {
        modes->helpers_on = new_mask(plan, "the WQM mask while helpers are off", gap.at, gap.at);
        ADD_LINE(plan, gap.list, "helpers off for a while", MASK_OP(plan, AND_SAVEEXEC), modes->helpers_on,
                 live_mask(plan, gap.at));
    } else {
        ADD_LINE(plan, gap.list, "leave WQM", MASK_OP(plan, AND), exec, exec, live_mask(plan, gap.at));
    }
    modes->base = base;
}

static void switch_to(struct modes *modes, struct gap gap, enum base base, enum reach reach)
{
    if (base != modes->base || reach != modes->reach)
        end_reach(modes, gap);
    if (base != modes->base)
        change_base(modes, gap, base);
    if (reach != modes->reach)
        begin_reach(modes, gap, reach);
}

static enum base base_for(const struct modes *modes, uint32_t at)
{
    const struct site *site = &modes->plan->sites[at];
    if (at >= modes->plan->wqm_end)
        return EXACT_FOR_GOOD;
    if (site->need == NEED_EXACT)
        return modes->base == BEFORE_WQM ? BEFORE_WQM : EXACT_FOR_NOW;
    return site->is_barrier || site->need == NEED_HELPERS ? IN_WQM : modes->base;
}

/* Every path must arrive at a label in the same mode, so nothing borrowed may pass one. */
static void start_block(struct modes *modes, uint32_t at)
{
    struct plan *plan = modes->plan;
    enum base base = at > plan->wqm_end || !plan->wqm_end ? EXACT_FOR_GOOD : IN_WQM;
    const struct node *before = at ? &plan->function->nodes[at - 1] : NULL;
    bool falls_in = !before || (before->block != NONE && !(before->traits & TRAIT_ENDS_PROGRAM) &&
                                (!(before->traits & TRAIT_BRANCH) || before->traits & TRAIT_CONDITIONAL));
    if (falls_in)
        switch_to(modes,
                  (struct gap){at ? &plan->rewrites[at - 1].after : &plan->prologue, at ? at - 1 : 0, false},
                  base, REACH_NONE);
    else if (modes->base == EXACT_FOR_NOW)
        extend(plan, modes->helpers_on, at - 1);
    modes->base = base;
    modes->reach = REACH_NONE;
    modes->earliest = at;
}

void switch_modes(struct plan *plan)
{
    const struct function *function = plan->function;
    struct modes modes = {
        .plan = plan, .base = plan->wqm_end ? BEFORE_WQM : EXACT_FOR_GOOD, .is_glued = find_glue(function)};
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        const struct site *site = &plan->sites[at];
        if (node->block == NONE)
            continue;
        const struct block *block = &function->blocks.at[node->block];
        if (block->first == at && (at || block->predecessors.count > 1))
            start_block(&modes, at);
        if (at == plan->wqm_end && modes.earliest < at)
            modes.earliest = at;
        if (!site->need && !site->reach && !site->is_barrier)
            continue;
        switch_to(&modes, choose_gap(&modes, at), base_for(&modes, at), site->reach);
        if (site->reach) {
            plan->rewrites[at].outer = modes.outer;
            extend(plan, modes.outer, at);
        }
        modes.earliest = at + 1;
    }
}
