/* Do lanes that were killed or demoted stay out of stores and exports?
 *
 * Needs:   the masks, with the lanes that each kill took from the live mask.
 * Reports: a store or export in Exact with such a lane on. In WQM that is wqm-side-effect. */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"

static bool has_killed_lanes(struct masks *masks, const struct node *node, uint32_t mask)
{
    const struct mask_point *point = point_of(masks, node);
    lanes dead = lanes_and(&masks->space, masks_in(masks, point->killed), masks_in(masks, masks->entry));
    return lanes_and(&masks->space, point->states, lanes_and(&masks->space, dead, masks_in(masks, mask)));
}

static bool revives(struct masks *masks, const struct node *write)
{
    const struct mask_point *point = point_of(masks, write);
    return !point->in_wwm && !point->enters_wwm && has_killed_lanes(masks, write, point->next_exec) &&
           (!has_killed_lanes(masks, write, point->exec) || masks_mode(masks, write) == MODE_WQM);
}

static bool drops_killed_lanes(struct masks *masks, const struct node *node)
{
    const uint32_t exec = point_of(masks, node)->next_exec;
    return node->writes_exec && masks_in(masks, exec) && !has_killed_lanes(masks, node, exec);
}

static const struct node *earlier_kill(const struct masks *masks, const struct node *node)
{
    const struct kill *kill = NULL;
    for (uint32_t block = node->block; !kill && block-- > 0;)
        kill = kill_in(masks, block);
    return kill ? kill->node : NULL;
}

void check_killed_lanes_revived(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    if (!masks->has_kill)
        return;
    EACH_REACHED (node, lint->function) {
        if ((!has_side_effect(node) && !exports_pixel(lint->function, node)) ||
            masks_mode(masks, node) != MODE_EXACT ||
            !has_killed_lanes(masks, node, point_of(masks, node)->exec))
            continue;
        const struct node *kill = earlier_kill(masks, node),
                          *revival = earlier_exec_write(masks, node, revives);
        finding(lint, RULE_KILLED_LANES_REVIVED, node,
                revival ? revival
                : kill  ? kill
                        : node,
                "%s runs with lanes on that were killed", isa_name(node->code));
        finding_note(lint, kill, "they leave the live mask here");
        finding_note(lint, revival, "this mask still has them");
        const struct node *drop = later_node(masks, node, drops_killed_lanes);
        if (drop)
            finding_fix(lint, "%s", move_across(lint, node, drop));
        else if (revival)
            finding_fix(
                lint,
                "and exec with the live mask below %s, or take the killed lanes out of every saved mask",
                node_name(lint, revival));
        else
            finding_fix(lint, "and exec with the live mask above %s", node_name(lint, node));
    }
}

/* For the manual:
 *
 * Lanes that were killed are on again at a store or an export.
 *
 * A kill takes lanes out of the live mask, but masks that were saved earlier still hold them.
 * Restoring one of those brings discarded pixels back. Combine it with the live mask.
 *
 * A kill is a change to the live mask that branches on SCC to a null export or to `s_endpgm`.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec                   // the live mask
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[18:19], vcc
 *   v_cmp_gt_f32 vcc, 0.5, v7
 *   s_andn2_b64 s[16:17], s[16:17], vcc        // the kill
 *   s_cbranch_scc0 .Lnone_left
 *   s_and_b64 exec, exec, s[16:17]
 *   v_mul_f32 v4, v4, v7
 *   s_or_b64 exec, exec, s[18:19]              // holds the killed lanes
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * .Lnone_left:
 *   s_mov_b64 exec, 0
 *   exp null off, off, off, off done vm
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec                   // the live mask
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[18:19], vcc
 *   v_cmp_gt_f32 vcc, 0.5, v7
 *   s_andn2_b64 s[16:17], s[16:17], vcc        // the kill
 *   s_cbranch_scc0 .Lnone_left
 *   s_and_b64 exec, exec, s[16:17]
 *   v_mul_f32 v4, v4, v7
 *   s_and_b64 exec, s[18:19], s[16:17]
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * .Lnone_left:
 *   s_mov_b64 exec, 0
 *   exp null off, off, off, off done vm
 *   s_endpgm
 * ```
 */
