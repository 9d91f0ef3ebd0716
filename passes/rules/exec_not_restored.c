/* Does every path give back the lanes that it switched off, before they are needed?
 *
 * Needs:   the masks, and the lanes in which each VGPR is still needed.
 * Reports: a function that returns with another exec than it was given; and vector work at the target of an
 *          `s_cbranch_execz`, before the restore, whose result the skipped lanes read.
 * Limits:  gives up on a return whose exec came out of memory by a way that is not followed. */
#include "passes/lint/rule.h"
#include "passes/masks/idioms.h"
#include "passes/masks/lane_flow.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"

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
    finding_fix(lint, "restore exec on every path before the return");
}

/* The write of exec that ends the run of nodes from `node`, not counting whole-wave reloads. */
static const struct node *next_exec_write(struct masks *masks, const struct node *node)
{
    const struct function *function = masks->function;
    for (; node < function->nodes + function->node_count && node->block != NONE; node++) {
        if (node->writes_exec && !point_of(masks, node)->in_wwm && !enters_wwm(function, node))
            return node;
        if (node->traits & (TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM) ||
            node_index(function, node) + 1 == function->blocks.at[node->block].end)
            break;
    }
    return NULL;
}

struct early_work {
    const struct node *branch, *restore;
    lanes skipped; /* the lanes that the restore will turn on */
};

static void step(struct lane_flow *flow, const struct node *node)
{
    struct lint_context *lint = flow->lint;
    const struct early_work *work =
        &((const struct early_work *)flow->context)[node_index(lint->function, node)];
    EACH_WRITTEN_VGPR (reg, operand, node) {
        const struct lane_fact *needed = flow->settled && work->branch ? flow_fact(flow, reg) : NULL;
        if (!needed || !lanes_and(&flow->masks->space, needed->set, work->skipped))
            continue;
        const char *name = register_name(lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
        finding(lint, RULE_EXEC_NOT_RESTORED, node, work->restore,
                "%s is written before exec is restored, so the lanes that skipped the branch miss it", name);
        finding_note(lint, work->branch, "this branch leads to the join");
        finding_note(lint, work->restore, "their lanes come back on here");
        finding_note(lint, node_or_null(lint->function, needed->cause), "and they read %s here", name);
        finding_fix(lint, "restore exec first thing after the label");
    }
    step_needed(flow, node);
}

static void find_early_work(struct lane_flow *flow, const struct node *branch)
{
    struct masks *masks = flow->masks;
    const struct function *function = masks->function;
    const struct node *first = &function->nodes[branch->target], *restore = next_exec_write(masks, first);
    if (!restore || restore == first || turns_lanes_off(masks, restore))
        return;
    const struct mask_point *point = point_of(masks, restore);
    lanes skipped = lanes_and(
        &masks->space, point->states,
        lanes_without(&masks->space, masks_in(masks, point->next_exec), masks_in(masks, point->exec)));
    skipped = run_steps(masks, point->steps, skipped, BACKWARD);
    for (const struct node *node = restore; skipped && node-- > first;) {
        point = point_of(masks, node);
        skipped = run_steps(masks, point->steps, skipped, BACKWARD);
        if (!obeys_exec(node) || point->in_wwm)
            continue;
        if (!flow->context)
            flow->context = ARENA_ARRAY(function->arena, struct early_work, function->node_count);
        ((struct early_work *)flow->context)[node_index(function, node)] =
            (struct early_work){branch, restore, lanes_and(&masks->space, skipped, point->states)};
        flow_follow_writes(flow, node);
    }
}

void check_exec_not_restored(struct lint_context *lint)
{
    const struct function *function = lint->function;
    struct lane_flow flow = {.masks = lint->masks, .lint = lint, .direction = BACKWARD, .step = step};
    VEC_EACH (block, &function->blocks) {
        if (block->first == block->end)
            continue;
        const struct node *last = &function->nodes[block->end - 1];
        if (function->stage == STAGE_FUNC && (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL))
            check_return(lint, last);
        else if (last->traits & TRAIT_ON_EXEC && last->traits & TRAIT_ON_ZERO && last->target != NONE)
            find_early_work(&flow, last);
    }
    if (!lint->exec_is_broken)
        flow_run(&flow);
}

/* For the manual:
 *
 * Lanes that a branch turned off are still off when they are needed.
 *
 * A function must return with exec as it found it, or its caller goes on without some lanes. Likewise,
 * vector work at the target of `s_cbranch_execz` must follow the restore if the lanes that skipped the
 * branch need its result.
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
