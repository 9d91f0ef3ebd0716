/* Does whole-wave work read lanes that nothing has written?
 *
 * Needs:   what the lanes hold that a write leaves out, and which of them are needed.
 * Reports: a cross-lane read in WWM of lanes that are stale; a read of a whole-wave value in lanes that were
 *          lost since; and a cross-lane read with only the lanes on that were off. */
#include "passes/lint/stories.h"
#include "passes/masks/misses.h"
#include "passes/masks/needs.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"

static void check_inverted(struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_point *point = point_of(masks, node);
    const struct mask_value *exec = &masks->values.at[point->exec];
    if (!point->in_wwm || !crossing_operand(node) || exec->kind != MASK_LOGIC)
        return;
    const lanes own = lanes_and(&masks->space, point->states, masks_in(masks, point->outer));
    if (!own || lanes_and(&masks->space, own, masks_in(masks, point->exec)))
        return;
    const struct node *start = &lint->function->nodes[exec->node];
    finding(lint, RULE_WWM_UNDEFINED_LANES, node, start,
            "%s runs with exec inverted, so the lanes that have the values are off", isa_name(node->code));
    finding_note(lint, start, "they go off here");
    finding_note(lint, first_use(masks, node), "the result is used here");
    finding_fix(lint, "enter WWM with s_or_saveexec in place of %s", node_name(lint, start));
    lint->exec_is_broken = true;
}

static void check_stale(struct lint_context *lint, const struct miss *miss)
{
    const struct lane_fact need =
        need_after(lint->masks, miss->write, miss->holder, 1U << NEED_WIDE, miss->set);
    if (!need.set || !is_first_to_blame(lint, miss->write))
        return;
    const struct node *reader = &lint->function->nodes[need.cause],
                      *start = earlier_exec_write(lint->masks, reader, starts_wwm);
    if (!finding(lint, RULE_WWM_UNDEFINED_LANES, reader, reader,
                 "%s reads %s across the whole wave, but some of its lanes were never written",
                 isa_name(reader->code), register_name(lint, crossing_operand(reader)->reg)))
        return;
    note_lanes_off(lint, miss->write);
    finding_note(lint, miss->write, "this writes only the lanes that are on");
    finding_note(lint, start, "the others come on here");
    /* Other work would be no better for running on lanes whose inputs are stale too. */
    const struct node *write = miss->write;
    if (write->action == DOES_SELECT ||
        (write->action == DOES_MOVE && !is_vector_register(&write->operands[1])))
        finding_fix(lint, "if it is meant to give the other lanes a neutral value, %s",
                    move_into_wwm(lint, write));
    else
        finding_fix(lint, "give the other lanes a neutral value, with v_cndmask on the saved exec, above %s",
                    node_name(lint, reader));
}

static void check_left_behind(struct lint_context *lint, const struct miss *miss)
{
    const struct lane_fact need = need_after(lint->masks, miss->write, miss->holder, 1U << NEED_PICKED,
                                             without_sure_lanes(lint->masks, miss->set));
    if (!need.set)
        return;
    /* Once the lanes are back on, what they hold has merged with the result. A loop's next trip has the same
     * mask by name only. */
    const struct node *reader = &lint->function->nodes[need.cause];
    const struct mask_point *point = point_of(lint->masks, reader);
    const bool is_later =
        reader->block == miss->write->block ? reader > miss->write : reader->block > miss->write->block;
    const uint32_t own = point->in_wwm ? point->outer : point->exec;
    const bool is_direct =
        node_reads(reader, miss->holder) || (is_later && own == point_of(lint->masks, miss->write)->exec);
    if (!is_direct || !is_first_to_blame(lint, miss->write))
        return;
    const struct node *end = earlier_exec_write(lint->masks, miss->write, ends_wwm);
    unsigned lane;
    names_lane(lint->function, reader, &lane);
    finding(lint, RULE_WWM_UNDEFINED_LANES, reader, end,
            "%s takes lane %u of a whole-wave value, but that lane may have been left behind",
            isa_name(reader->code), lane);
    finding_note(lint, end, "WWM ends, and the lane may go off, here");
    finding_note(lint, miss->write, "and then misses this write of %s", holder_name(lint, miss->holder));
    finding_fix(lint, "%s, or read the lane from its source",
                end ? move_across(lint, miss->write, end) : move_into_wwm(lint, miss->write));
}

static void check_unread(struct lint_context *lint, const struct miss *miss)
{
    const struct node *reader = miss->write, *end = earlier_exec_write(lint->masks, reader, ends_wwm);
    if (!end || !node_matters(lint->masks, reader) || !is_first_to_blame(lint, reader))
        return;
    finding(lint, RULE_WWM_UNDEFINED_LANES, reader, end,
            "%s reads the whole-wave value in %s from lanes that are off again", isa_name(reader->code),
            holder_name(lint, miss->holder));
    finding_note(lint, miss->origin, "the value is made for every lane here");
    finding_note(lint, end, "WWM ends here");
    finding_note(lint, first_use(lint->masks, reader), "the result is used here");
    finding_fix(lint, "%s", move_across(lint, reader, end));
}

void check_wwm_undefined_lanes(struct lint_context *lint)
{
    if (!lint->masks->has_wwm)
        return;
    EACH_REACHED (node, lint->function)
        check_inverted(lint, node);
    if (lint->exec_is_broken)
        return;
    VEC_EACH (miss, &find_misses(lint->masks, MISS_UNREAD)->all)
        check_unread(lint, miss);
    VEC_EACH (miss, &find_misses(lint->masks, MISS_STALE)->all)
        check_stale(lint, miss);
    VEC_EACH (miss, &find_misses(lint->masks, MISS_LEFT_BEHIND)->all)
        check_left_behind(lint, miss);
}

/* For the manual:
 *
 * A cross-lane read in WWM takes lanes that were never given a value.
 *
 * A scan or a reduction reads every lane, but a value that was computed under a narrower mask is stale
 * in the other lanes. Fill those with the identity of the operation first, such as 0 for a sum.
 *
 * The same goes for a whole-wave value that is copied or worked on after WWM has ended, if `v_readlane` or a
 * cross-lane operation then takes a lane that may be off. And `s_xor_saveexec` with -1 is no way into WWM: it
 * turns off the lanes that were on.
 *
 * A register that the function has not written counts as defined in every lane.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_lshlrev_b32 v2, 1, v0
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_mov_b32 v3, v2                           // stale in the lanes that were off
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   global_store_dword v1, v3, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_lshlrev_b32 v2, 1, v0
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_cndmask_b32 v3, 0, v2, s[4:5]            // 0 in the lanes that were off
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   global_store_dword v1, v3, s[0:1]
 *   s_endpgm
 * ```
 */
