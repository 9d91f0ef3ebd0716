/* Do lanes that were off store?
 *
 * Needs:   the masks.
 * Reports: a store or atomic in WWM that is no spill. */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"

void check_wwm_side_effect(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    if (!masks->has_wwm)
        return;
    EACH_REACHED (node, lint->function) {
        const struct mask_point *point = point_of(masks, node);
        if (!point->in_wwm || !(node->traits & (TRAIT_STORE | TRAIT_ATOMIC)) || !obeys_exec(node) ||
            node->is_stack_access || !masks_exceed(masks, node, point->exec, point->outer))
            continue;
        const struct node *start = earlier_exec_write(masks, node, starts_wwm);
        if (!finding(lint, RULE_WWM_SIDE_EFFECT, node, start ? start : node,
                     "%s runs in WWM, so lanes that were off write to memory too", isa_name(node->code)))
            continue;
        if (start)
            note_lanes_off(lint, start);
        finding_note(lint, start, "WWM starts here");
        finding_fix(lint, "%s", move_out_of_wwm(lint, node));
    }
}

/* For the manual:
 *
 * A store or an atomic runs with every lane of the wave on.
 *
 * WWM turns on lanes that have no work, or that a branch left out. Their addresses and data mean
 * nothing, so a store from them corrupts memory or faults. Leave WWM first.
 *
 * Spills to the stack are fine. WWM starts where exec is saved and set to -1; a bare `s_mov_b64 exec,
 * -1` does not start it.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_cndmask_b32 v3, 0, v0, s[4:5]
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   global_store_dword v1, v3, s[0:1]          // from all 64 lanes
 *   s_mov_b64 exec, s[4:5]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_cndmask_b32 v3, 0, v0, s[4:5]
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   global_store_dword v1, v3, s[0:1]
 *   s_endpgm
 * ```
 */
