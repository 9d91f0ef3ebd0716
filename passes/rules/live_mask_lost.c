/* Is the mask that should leave WQM really the live mask?
 *
 * Needs:   the masks.
 * Reports: a write of exec that was meant to switch the helpers off and does not, if a store or export
 *          then runs with them on. Either its mask was saved after `s_wqm`, so that it changes nothing,
 *          or the live mask in its register was overwritten. Also a kill that takes live lanes which are off.
 */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"

/* How the mask for a write of exec came to have helper lanes. */
struct loss {
    const struct operand *mask;
    const struct node *writer; /* of its register; NULL if nothing was lost */
    const struct node *save; /* of the live mask, which `writer` replaced; NULL if `writer` saves too late */
};

/* The SGPR that a move copies, or that an `and` limits exec to; or NULL. */
static const struct operand *passed_mask(const struct node *node)
{
    if (!(node->traits & TRAIT_SALU) ||
        (node->action != DOES_MOVE && (node->action != DOES_AND || !node_reads(node, REG_EXEC_LO))))
        return NULL;
    EACH_OPERAND (operand, node) {
        if (operand->reads && operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
            return operand;
    }
    return NULL;
}

static struct loss find_loss(struct masks *masks, const struct node *leave)
{
    enum { MOST_COPIES = 4 };
    const bool is_idle = !turns_lanes_on(masks, leave) && !turns_lanes_off(masks, leave);
    const struct node *reader = leave;
    for (unsigned i = 0; i < MOST_COPIES && reader && passed_mask(reader); i++) {
        const struct operand *mask = passed_mask(reader);
        const unsigned reg = mask_dword(masks, mask);
        const struct node *writer = walk_to_writer(&masks->walker, reader, reg);
        const struct node *save =
            writer && !node_reads(writer, reg) ? overwritten_save(masks, writer, reg) : NULL;
        if (save && masks_mode(masks, save) == MODE_EXACT)
            return (struct loss){mask, writer, save};
        if (writer && saves_exec(writer))
            return (struct loss){mask, is_idle ? writer : NULL, NULL};
        reader = writer;
    }
    return (struct loss){0};
}

static bool fails_to_leave(struct masks *masks, const struct node *write)
{
    return masks_mode(masks, write) == MODE_WQM &&
           masks_exceed(masks, write, point_of(masks, write)->next_exec, masks->entry) &&
           find_loss(masks, write).writer;
}

static bool is_compared(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)masks, (void)joined;
    return value->kind == MASK_COMPARED;
}

static bool stems_from(const struct masks *masks, uint32_t value, uint32_t source, unsigned depth)
{
    const struct mask_value *mask = &masks->values.at[value];
    return value == source || (depth && mask->kind == MASK_LOGIC &&
                               (stems_from(masks, mask->a, source, depth - 1) ||
                                (mask->b != NONE && stems_from(masks, mask->b, source, depth - 1))));
}

/* Exec may be narrowed ahead of the live mask, by the same test, so the lanes that count were off before that
 * too. */
static lanes waiting_lanes(struct masks *masks, const struct node *kill, uint32_t mask, uint32_t compared)
{
    enum { DEPTH = 3 };
    const struct function *function = masks->function;
    lanes off = masks_in(masks, masks->entry);
    for (const struct node *node = &function->nodes[function->blocks.at[kill->block].first]; node < kill;
         node++) {
        const struct mask_point *at = point_of(masks, node);
        if (node->writes_exec && !saves_exec(node) &&
            (stems_from(masks, at->next_exec, mask, 1) ||
             (masks->values.at[compared].a == at->exec && stems_from(masks, at->next_exec, compared, DEPTH))))
            off = lanes_without(&masks->space, off, masks_in(masks, at->exec));
        off = run_steps(masks, at->steps, off, FORWARD);
    }
    return lanes_and(&masks->space, off, lanes_off(masks, kill));
}

static void check_kill(struct lint_context *lint, const struct kill *found)
{
    struct masks *masks = lint->masks;
    const struct node *kill = found->node;
    const struct mask_value *after = &masks->values.at[found->after];
    if (after->kind != MASK_LOGIC || point_of(masks, kill)->in_wwm)
        return;
    const lanes leaving =
        lanes_without(&masks->space, masks_in(masks, found->before), masks_in(masks, found->after));
    /* Asked first, since the search for a mask that is limited to exec goes through every earlier exec. */
    if (!lanes_and(&masks->space, lanes_off(masks, kill), leaving))
        return;
    const uint32_t mask = after->a == found->before ? after->b : after->a;
    const uint32_t compared = find_source(masks, mask, is_compared);
    if (compared == NONE || !lanes_and(&masks->space, waiting_lanes(masks, kill, mask, compared), leaving))
        return;
    finding(lint, RULE_LIVE_MASK_LOST, kill, kill,
            "this kill also takes live lanes that are only waiting outside the branch");
    finding_note(lint, narrowing_before(masks, kill), "they go off here");
    finding_note(lint, node_or_null(lint->function, masks->values.at[mask].node),
                 "this mask is not limited to the lanes that are on");
    finding_fix(lint,
                "above %s, make a mask of the lanes to kill and limit it to exec; take that from the live "
                "mask with s_andn2",
                node_name(lint, kill));
}

void check_live_mask_lost(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    for (uint32_t block = 0; masks->has_kill && block < lint->function->blocks.count; block++) {
        if (kill_in(masks, block))
            check_kill(lint, kill_in(masks, block));
    }
    if (!masks->has_wqm || lint->function->stage != STAGE_PS)
        return;
    EACH_REACHED (node, lint->function) {
        if ((!has_side_effect(node) && !exports_pixel(lint->function, node)) ||
            masks_mode(masks, node) != MODE_WQM)
            continue;
        const struct node *leave = earlier_exec_write(masks, node, fails_to_leave);
        if (!leave)
            return;
        const struct loss loss = find_loss(masks, leave);
        const struct node *save = loss.save, *writer = loss.writer;
        if (!writer)
            return; /* the budget ran out */
        const char *name = register_name(lint, loss.mask->reg);
        finding(lint, RULE_LIVE_MASK_LOST, leave, writer,
                "this should leave WQM, but %s is not the live mask", name);
        const struct node *enter = earlier_exec_write(masks, save ? leave : writer, starts_wqm);
        finding_note(lint, save, "the live mask is saved here");
        finding_note(lint, enter, "the helper lanes come on here");
        finding_note(lint, writer,
                     save ? "the live mask is overwritten here"
                          : "this saves exec after s_wqm, with the helper lanes in it");
        finding_note(lint, node, "so this runs with helper lanes on");
        if (save)
            finding_fix(lint, "give %s another register than %s, which must keep the live mask until %s",
                        node_name(lint, writer), name, node_name(lint, leave));
        else if (enter && !writer->writes_exec)
            finding_fix(lint, "%s", move_across(lint, writer, enter));
        else
            finding_fix(lint, "save exec before s_wqm, and give that copy to %s", node_name(lint, leave));
        lint->exec_is_broken = true;
        return;
    }
}

/* For the manual:
 *
 * The mask that leaves WQM is not the live mask.
 *
 * `s_wqm` turns on helper lanes, and nothing in the hardware remembers which lanes were real pixels.
 * The shader must save exec before that, and keep the copy. With a later or overwritten copy, helper
 * lanes stay on and store or export. A kill inside a branch must take only lanes that are on: the others are
 * still live, and are waiting for the branch to end.
 *
 * A restore that closes a branch or a loop inside WQM is not meant to leave WQM, and is fine.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_wqm_b64 exec, exec
 *   s_mov_b64 s[16:17], exec                   // already holds the helper lanes
 *   v_add_f32 v0, 0.5, v0
 *   s_and_b64 exec, exec, s[16:17]
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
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
 *   s_and_b64 exec, exec, s[16:17]
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * ```
 */
