/* Does every path give back the lanes that it switched off, before they are needed?
 *
 * Needs:   the masks, whether exec is empty, and the lanes in which each value is needed.
 * Reports: a function that returns with another exec than it was given; vector work at the target of an
 *          `s_cbranch_execz`, before the restore, whose result the skipped lanes need; and work that
 *          matters where no lane is ever on.
 * Limits:  gives up on a return whose exec came out of memory by a way that is not followed. */
#include "passes/lint/stories.h"
#include "passes/masks/emptiness.h"
#include "passes/masks/needs.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"

static bool is_untraced(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)joined;
    if (value->kind == MASK_ENTRY)
        return value->place >= REG_COUNT;
    return value->kind == MASK_DATA && !(masks->function->nodes[value->node].traits & TRAIT_SALU);
}

static bool first_loses_lanes(struct masks *masks, const struct node *write)
{
    const struct mask_point *point = point_of(masks, write);
    return masks_exceed(masks, write, masks->entry, point->next_exec) &&
           !masks_exceed(masks, write, masks->entry, point->exec);
}

static bool loses_lanes(struct masks *masks, const struct node *write)
{
    return turns_lanes_off(masks, write) && !point_of(masks, write)->in_wwm;
}

static bool gains_lanes(struct masks *masks, const struct node *write)
{
    return turns_lanes_on(masks, write);
}

static void check_return(struct lint_context *lint, const struct node *exit)
{
    struct masks *masks = lint->masks;
    uint32_t exec = point_of(masks, exit)->exec;
    bool fewer = masks_exceed(masks, exit, masks->entry, exec),
         more = masks_exceed(masks, exit, exec, masks->entry);
    if (!fewer && !more)
        return;
    lint->exec_is_broken = true;
    if (more && find_source(masks, exec, is_untraced) != NONE) {
        function_give_up(lint->function, node_where(exit),
                         "exec is restored from a mask that could not be traced to its save");
        return;
    }
    const struct node *cause = earlier_exec_write(masks, exit, fewer ? first_loses_lanes : gains_lanes);
    if (!cause)
        cause = earlier_exec_write(masks, exit, loses_lanes);
    finding(lint, RULE_EXEC_NOT_RESTORED, exit, cause ? cause : exit, "'%s' can return with %s",
            function_name(lint->function),
            fewer ? "some of its caller's lanes still off" : "lanes on that its caller had off");
    finding_note(lint, cause, "they are switched %s here", fewer ? "off" : "on");
    if (cause && cause->traits & TRAIT_SAVES_EXEC)
        finding_fix(lint, "on every path, restore the mask that %s saves in %s, above %s",
                    node_name(lint, cause), register_name(lint, cause->operands[0].reg),
                    node_name(lint, exit));
    else
        finding_fix(lint, "on every path, put the exec of the function's entry back above %s",
                    node_name(lint, exit));
}

/* Whether exec is set aside, for WWM or a constant. */
static bool is_aside(struct masks *masks, const struct node *node)
{
    return point_of(masks, node)->in_wwm || mask_set_aside(masks, node) != NONE;
}

/* The write of exec that ends the run of nodes from `node`, not counting whole-wave reloads. */
static const struct node *next_exec_write(struct masks *masks, const struct node *node)
{
    const struct function *function = masks->function;
    for (; node < function->nodes + function->node_count && node->block != NONE; node++) {
        const bool is_last = node_index(function, node) + 1 == function->blocks.at[node->block].end;
        if (node->writes_exec && !is_aside(masks, node) && (is_last || !is_aside(masks, node + 1)))
            return node;
        if (node->traits & (TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM) || is_last)
            break;
    }
    return NULL;
}

static void check_early_work(struct lint_context *lint, const struct node *branch, const struct node *restore,
                             const struct node *work, lanes skipped)
{
    EACH_WRITTEN_HOLDER (holder, lint->function, work) {
        const struct lane_fact need =
            need_after(lint->masks, work, *holder, 1U << NEED_OWN | 1U << NEED_LENT, skipped);
        if (!need.set || !is_first_to_blame(lint, work))
            continue;
        is_first_to_blame(lint, &lint->function->nodes[need.cause]);
        const char *name = holder_name(lint, *holder);
        if (!finding(lint, RULE_EXEC_NOT_RESTORED, work, restore,
                     "%s is written before exec is restored, so the lanes that skipped the branch miss it",
                     name))
            continue;
        note_lanes_off(lint, work);
        finding_note(lint, branch, "this branch leads to the join");
        finding_note(lint, restore, "their lanes come back on here");
        finding_note(lint, node_or_null(lint->function, need.cause), "and what they missed is used here");
        finding_fix(lint, "%s", move_across(lint, work, restore));
    }
}

static void check_join(struct lint_context *lint, const struct node *branch, const struct node *first)
{
    struct masks *masks = lint->masks;
    const struct node *restore = next_exec_write(masks, first);
    if (!restore || restore == first || turns_lanes_off(masks, restore))
        return;
    const struct mask_point *point = point_of(masks, restore);
    lanes skipped = lanes_and(&masks->space, lanes_off(masks, restore), masks_in(masks, point->next_exec));
    skipped = run_steps(masks, point->steps, skipped, BACKWARD);
    for (const struct node *node = restore; skipped && node-- > first;) {
        point = point_of(masks, node);
        skipped = run_steps(masks, point->steps, skipped, BACKWARD);
        if (obeys_exec(node) && !is_aside(masks, node) && !is_surely_empty(masks, node))
            check_early_work(lint, branch, restore, node, lanes_and(&masks->space, skipped, point->states));
    }
}

/* Where a branch leads if exec is empty, beyond any plain jumps; NULL if it tests something else. */
static const struct node *skip_target(struct masks *masks, const struct node *branch)
{
    enum { MOST_JUMPS = 4 };
    const struct function *function = masks->function;
    const struct edge_facts *next = &masks->steps->edges[branch->block][EDGE_NEXT];
    if (next->tested != point_of(masks, branch)->exec)
        return NULL;
    uint32_t index = function->blocks.at[branch->block].successors[next->is_zero ? EDGE_NEXT : EDGE_TAKEN];
    for (unsigned i = 0; index != NONE && i < MOST_JUMPS; i++) {
        const struct node *first = &function->nodes[function->blocks.at[index].first];
        if (!(first->traits & TRAIT_BRANCH) || node_goes_on(first))
            return first;
        index = function->blocks.at[index].successors[EDGE_TAKEN];
    }
    return NULL;
}

/* A constant that switches every lane off is meant to. */
static void check_idle_work(struct lint_context *lint, const struct node *work)
{
    struct masks *masks = lint->masks;
    const struct mask_value *exec = &masks->values.at[point_of(masks, work)->exec];
    if (!obeys_exec(work) || exec->kind == MASK_ZERO || exec->is_constant || !is_surely_empty(masks, work) ||
        (work->traits & TRAIT_EXPORT && !exports_data(work)) || work->writes_exec ||
        !node_matters(masks, work) || !is_first_to_blame(lint, work))
        return;
    const struct node *cause = narrowing_before(masks, work), *restore = next_exec_write(masks, work);
    finding(lint, RULE_EXEC_NOT_RESTORED, work, cause, "%s does nothing, since no lane is ever on here",
            isa_name(work->code));
    finding_note(lint, cause, "the last lanes go off here");
    finding_note(lint, first_use(masks, work), "what they missed is used here");
    if (restore && turns_lanes_on(masks, restore))
        finding_fix(lint, "%s, or mend the mask if it is meant to have lanes",
                    move_across(lint, work, restore));
    else
        finding_fix(lint, "restore exec above %s", node_name(lint, work));
}

void check_exec_not_restored(struct lint_context *lint)
{
    const struct function *function = lint->function;
    if (!lint->masks->changes_exec)
        return;
    VEC_EACH (block, &function->blocks) {
        if (function->stage == STAGE_FUNC && (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL))
            check_return(lint, &function->nodes[block->end - 1]);
    }
    uint32_t busy = NONE; /* an exec that has lanes in this block, which saves asking at each node */
    EACH_REACHED (node, function) {
        if (lint->exec_is_broken)
            return;
        const uint32_t exec = point_of(lint->masks, node)->exec;
        if (exec != busy || node_index(function, node) == node_block->first)
            busy = lanes_on(lint->masks, node) ? exec : NONE;
        if (exec != busy)
            check_idle_work(lint, node);
        const struct node *join = node->traits & TRAIT_CONDITIONAL ? skip_target(lint->masks, node) : NULL;
        if (join)
            check_join(lint, node, join);
    }
}

/* For the manual:
 *
 * Lanes that a branch turned off are still off when they are needed.
 *
 * A function must return with exec as it found it, or its caller goes on without some lanes. Likewise,
 * vector work at the target of `s_cbranch_execz` must follow the restore if the lanes that skipped the
 * branch need its result. So must a spill or a reload. Past the end of a divergent loop no lane is on at
 * all, and work there does nothing.
 *
 * No restore is needed before `s_endpgm`. Lane moves and whole-wave spills may come before the
 * restore.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   v_sqrt_f32 v0, v0
 *   s_setpc_b64 s[30:31]                       // the caller loses lanes
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   v_sqrt_f32 v0, v0
 *   s_or_b64 exec, exec, s[4:5]
 *   s_setpc_b64 s[30:31]
 * ```
 */
