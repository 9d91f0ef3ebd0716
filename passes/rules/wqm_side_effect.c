/* Can a helper lane store, or be exported as a pixel?
 *
 * Needs:   the masks.
 * Reports: a store or atomic in WQM; an export too, if the shader saved a live mask. One that saved none
 *          has no effects but its exports, and the hardware knows which pixels it covered. */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"

static bool saved_live_mask(struct masks *masks)
{
    EACH_REACHED (node, masks->function) {
        if (saves_exec(node) && point_of(masks, node)->exec == masks->entry &&
            !point_of(masks, node)->enters_wwm)
            return true;
    }
    return masks->has_kill;
}

static bool brings_helpers(struct masks *masks, const struct node *write)
{
    return masks_mode(masks, write) == MODE_EXACT && !point_of(masks, write)->enters_wwm &&
           masks_exceed(masks, write, point_of(masks, write)->next_exec, masks->entry);
}

static bool leaves_wqm(struct masks *masks, const struct node *node)
{
    return node->writes_exec && !masks_exceed(masks, node, point_of(masks, node)->next_exec, masks->entry);
}

void check_wqm_side_effect(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    if (!masks->has_wqm || lint->function->stage != STAGE_PS)
        return;
    bool exports_count = saved_live_mask(masks);
    EACH_REACHED (node, lint->function) {
        bool exports = exports_count && exports_pixel(lint->function, node);
        if ((!exports && !has_side_effect(node)) || masks_mode(masks, node) != MODE_WQM)
            continue;
        const struct node *cause = earlier_exec_write(masks, node, brings_helpers);
        finding(lint, RULE_WQM_SIDE_EFFECT, node, cause ? cause : node,
                exports ? "%s runs with helper lanes on, which then count as covered pixels"
                        : "%s runs with helper lanes on, so they write to memory too",
                isa_name(node->code));
        finding_note(lint, cause, "the helper lanes come on here");
        const struct node *leave = later_node(masks, node, leaves_wqm);
        if (cause && starts_wqm(masks, cause) && can_move_up(node, cause))
            finding_fix(lint, "%s", move_across(lint, node, cause));
        else if (leave)
            finding_fix(lint, "%s", move_across(lint, node, leave));
        else
            finding_fix(lint, "and exec with the live mask above %s", node_name(lint, node));
    }
}

/* For the manual:
 *
 * A store, an atomic or an export can run with helper lanes on.
 *
 * Helper lanes exist only so that derivatives work. They lie outside the primitive, so what they write
 * to memory is wrong, and an atomic counts them. Go back to the live mask first.
 *
 * Stores to the stack and to LDS are fine. An export is reported only in a shader that saved its live
 * mask.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec
 *   s_wqm_b64 exec, exec
 *   v_add_f32 v0, 0.5, v0
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
 *   global_store_dword v2, v4, s[12:13]        // helper lanes store too
 *   s_and_b64 exec, exec, s[16:17]
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec
 *   s_wqm_b64 exec, exec
 *   v_add_f32 v0, 0.5, v0
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
 *   s_and_b64 exec, exec, s[16:17]
 *   global_store_dword v2, v4, s[12:13]
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * ```
 */
