/* Do lanes that were killed or demoted stay out of stores and exports?
 *
 * Needs:   the masks, with the lanes that each kill took from the live mask.
 * Reports: a store or export in Exact with such a lane on. In WQM that is wqm-side-effect. */
#include "passes/idioms.h"
#include "passes/rule.h"
#include "passes/stories.h"

static bool has_killed_lanes(struct masks *masks, const struct node *node, uint32_t mask)
{
    const struct mask_point *point = point_of(masks, node);
    lanes dead = lanes_and(&masks->space, masks_in(masks, point->killed), masks_in(masks, masks->entry));
    return lanes_and(&masks->space, point->states, lanes_and(&masks->space, dead, masks_in(masks, mask)));
}

static bool revives(struct masks *masks, const struct node *write)
{
    const struct mask_point *point = point_of(masks, write);
    return !point->in_wwm && !enters_wwm(masks->function, write) && has_killed_lanes(masks, write, point->next_exec) &&
           (!has_killed_lanes(masks, write, point->exec) || masks_mode(masks, write) == MODE_WQM);
}

static const struct node *earlier_kill(const struct function *function, const struct node *node)
{
    const struct node *kill = NULL;
    for (uint32_t block = node->block; !kill && block-- > 0;)
        kill = kill_in(function, &function->blocks.at[block]);
    return kill;
}

void check_killed_lanes_revived(struct check *check)
{
    struct masks *masks = check->masks;
    if (!masks->has_kill)
        return;
    EACH_REACHED (node, check->function) {
        if ((!has_side_effect(node) && !exports_pixel(check->function, node)) || masks_mode(masks, node) != MODE_EXACT ||
            !has_killed_lanes(masks, node, point_of(masks, node)->exec))
            continue;
        const struct node *kill = earlier_kill(check->function, node), *revival = earlier_exec_write(masks, node, revives);
        finding(check, RULE_KILLED_LANES_REVIVED, node, revival ? revival : kill ? kill : node, "%s runs with lanes on that were killed", isa_name(node->code));
        finding_note(check, kill, "they leave the live mask here");
        finding_note(check, revival, "this mask still has them");
        finding_fix(check, "take the killed lanes out of every saved mask, or and exec with the live mask afterwards");
    }
}
