/* Do lanes that were off store?
 *
 * Needs:   the masks.
 * Reports: a store or atomic in WWM that is no spill. */
#include "passes/idioms.h"
#include "passes/rule.h"
#include "passes/stories.h"

static bool starts_wwm(struct masks *masks, const struct node *write)
{
    return !point_of(masks, write)->in_wwm && enters_wwm(masks->function, write);
}

void check_wwm_side_effect(struct check *check)
{
    struct masks *masks = check->masks;
    if (!masks->has_wwm)
        return;
    EACH_REACHED (node, check->function) {
        const struct mask_point *point = point_of(masks, node);
        if (!point->in_wwm || !(node->traits & (TRAIT_STORE | TRAIT_ATOMIC)) || !obeys_exec(node) ||
            node->is_stack_access || !masks_exceed(masks, node, point->exec, point->outer))
            continue;
        const struct node *start = earlier_exec_write(masks, node, starts_wwm);
        finding(check, RULE_WWM_SIDE_EFFECT, node, start ? start : node,
                "%s runs in WWM, so lanes that were off write to memory too", isa_name(node->code));
        finding_note(check, start, "WWM starts here");
        finding_fix(check, "restore exec before it");
    }
}
