/* Can a helper lane store, or be exported as a pixel?
 *
 * Needs:   the masks.
 * Reports: a store or atomic in WQM; an export too, if the shader saved a live mask. One that saved none has no
 *          effects but its exports, and the hardware knows which pixels it covered. */
#include "passes/idioms.h"
#include "passes/rule.h"
#include "passes/stories.h"

static bool saved_live_mask(struct masks *masks)
{
    EACH_REACHED (node, masks->function) {
        if (saves_exec(node) && point_of(masks, node)->exec == masks->entry && !enters_wwm(masks->function, node))
            return true;
    }
    return masks->has_kill;
}

static bool brings_helpers(struct masks *masks, const struct node *write)
{
    return masks_mode(masks, write) == MODE_EXACT && !enters_wwm(masks->function, write) &&
           masks_exceed(masks, write, point_of(masks, write)->next_exec, masks->entry);
}

void check_wqm_side_effect(struct check *check)
{
    struct masks *masks = check->masks;
    if (!masks->has_wqm || check->function->stage != STAGE_PS)
        return;
    bool exports_count = saved_live_mask(masks);
    EACH_REACHED (node, check->function) {
        bool exports = exports_count && exports_pixel(check->function, node);
        if ((!exports && !has_side_effect(node)) || masks_mode(masks, node) != MODE_WQM)
            continue;
        const struct node *cause = earlier_exec_write(masks, node, brings_helpers);
        finding(check, RULE_WQM_SIDE_EFFECT, node, cause ? cause : node, exports ? "%s runs with helper lanes on, which then count as covered pixels" : "%s runs with helper lanes on, so they write to memory too", isa_name(node->code));
        finding_note(check, cause, "the helper lanes come on here");
        finding_fix(check, "and exec with the live mask first");
    }
}
