/* Is a value used in lanes that never got it?
 *
 * Needs:   what the lanes hold that a write leaves out, and which of them are needed.
 * Reports: the first write of a register or stack slot, if lanes that are off there go on to use it; a copy,
 *          spill or reload that leaves out the lane of an SGPR; and a waterfall loop's value after the loop.
 * Limits:  which lanes pass a compare is not known, so a read from another lane counts only under a
 *          constant mask. */
#include "passes/lint/stories.h"
#include "passes/masks/guards.h"
#include "passes/masks/loops.h"
#include "passes/masks/misses.h"
#include "passes/masks/needs.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"
#include "passes/masks/waterfalls.h"

/* A tile is loaded within its bounds and stored to LDS whole, where nothing reads the rest. */
static bool stages_in_lds(const struct node *write, const struct node *use)
{
    return write->traits & TRAIT_LOAD && write->traits & TRAIT_VMEM && !write->is_stack_access &&
           use->traits & TRAIT_LDS && use->traits & TRAIT_STORE &&
           !node_writes(write,
                        node_operand(use, WORD_ADDR) ? node_operand(use, WORD_ADDR)->reg.first : REG_NULL);
}

static void check_unwritten(struct lint_context *lint, struct guards *guards, const struct miss *miss)
{
    struct masks *masks = lint->masks;
    const struct node *write = miss->write;
    struct lane_fact need = need_after(masks, write, miss->holder, 1U << NEED_OWN, miss->set);
    if (!need.set && masks->values.at[point_of(masks, write)->exec].is_constant) {
        struct permutation pattern;
        need = need_after(masks, write, miss->holder, 1U << NEED_LENT | 1U << NEED_PICKED, miss->set);
        const struct node *reader = node_or_null(lint->function, need.cause);
        unsigned lane;
        if (reader && !(reader->action == DOES_READ_LANE
                            ? names_lane(lint->function, reader, &lane)
                            : crossing_operand(reader) && find_permutation(lint->function, reader, &pattern)))
            return;
    }
    const struct node *use = need.set ? &lint->function->nodes[need.cause] : NULL;
    if (!use || stages_in_lds(write, use) || may_repeat_test(guards, write, use) ||
        !is_first_to_blame(lint, write) || !is_first_to_blame(lint, use))
        return;
    const struct node *narrowing = narrowing_before(masks, write);
    finding(lint, RULE_UNWRITTEN_LANES, write, narrowing,
            "%s is first written here, without %s, which use it later", holder_name(lint, miss->holder),
            lanes_off_name(lint, write, "the lanes that are off"));
    finding_note(lint, narrowing, "they go off here");
    finding_note(lint, use, "what they never got is used here");
    if (narrowing)
        finding_fix(lint, "%s, or give those lanes a value there", move_across(lint, write, narrowing));
    else
        finding_fix(lint, "give those lanes a value before %s", node_name(lint, use));
}

static void check_spilt_sgpr(struct lint_context *lint, const struct miss *miss)
{
    struct masks *masks = lint->masks;
    const struct lane_fact need =
        need_after(masks, miss->write, miss->holder, 1U << NEED_PICKED, without_sure_lanes(masks, miss->set));
    if (!need.set || !is_first_to_blame(lint, miss->write) || !is_first_to_blame(lint, miss->origin))
        return;
    const struct node *reader = &lint->function->nodes[need.cause];
    unsigned lane;
    names_lane(lint->function, reader, &lane);
    finding(lint, RULE_UNWRITTEN_LANES, miss->write, miss->origin,
            "this write of %s may leave out lane %u, which keeps an SGPR", holder_name(lint, miss->holder),
            lane);
    finding_note(lint, miss->origin, "an SGPR is put in a lane here");
    finding_note(lint, narrowing_before(masks, miss->write), "the lane may go off here");
    finding_note(lint, reader, "it is fetched here");
    finding_fix(lint, "run it in WWM: %s", move_into_wwm(lint, miss->write));
}

/* Whether every lane that is on makes way for others. */
static bool retires_lanes(struct masks *masks, const struct node *node)
{
    return node->writes_exec && !lanes_and(&masks->space, lanes_on(masks, node),
                                           masks_in(masks, point_of(masks, node)->next_exec));
}

static void check_waterfalls(struct lint_context *lint)
{
    const uint32_t *loops = NULL;
    EACH_REACHED (node, lint->function) {
        if (!node_block->in_loop || (node->action != DOES_READ_FIRST_LANE && node->action != DOES_READ_LANE))
            continue;
        loops = loops ? loops : find_loops(lint->function);
        const struct node *use = use_after_waterfall(lint->masks, loops, node);
        if (!use)
            continue;
        finding(lint, RULE_UNWRITTEN_LANES, use, use,
                "%s runs after a waterfall loop, so the lanes of earlier trips get the last trip's value",
                isa_name(use->code));
        finding_note(lint, node, "each trip reads its own value here");
        const struct node *retire = later_node(lint->masks, node, retires_lanes);
        finding_note(lint, retire, "its lanes leave the loop here");
        if (retire)
            finding_fix(lint, "%s, where only the lanes that match are on", move_across(lint, use, retire));
        else
            finding_fix(lint, "move %s up into the loop, where only the lanes that match are on",
                        node_name(lint, use));
    }
}

void check_unwritten_lanes(struct lint_context *lint)
{
    VEC_EACH (miss, &find_misses(lint->masks, MISS_LEFT_OUT)->all)
        check_spilt_sgpr(lint, miss);
    struct guards guards = {.masks = lint->masks};
    VEC_EACH (miss, &find_misses(lint->masks, MISS_UNWRITTEN)->all)
        check_unwritten(lint, &guards, miss);
    if (lint->masks->changes_exec)
        check_waterfalls(lint);
}

/* For the manual:
 *
 * A value is used in lanes that were off when it was written.
 *
 * A vector write, a spill and a reload reach only the lanes that are on. If the others never had a value, and
 * come back on to store it, load through it or branch on it, they use whatever the last wave left. An SGPR
 * that is kept in a lane is lost when a copy, spill or reload of its VGPR leaves that lane out. And after a
 * waterfall loop, its `v_readfirstlane` value is right only for the lanes of the last trip.
 *
 * Lanes that had a value keep it, which is how branches merge. A register that no lane ever wrote is not
 * reported, nor is a lane that a select does not pick, nor a use behind a second test of the same data.
 *
 * Faulty, with `-mcpu=gfx1100`:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc_lo, 0, v0
 *   s_and_saveexec_b32 s4, vcc_lo
 *   scratch_store_b32 off, v1, off             // only the branch's lanes are spilt
 *   v_mul_f32 v1, v0, v0
 *   v_add_f32 v0, v1, v0
 *   s_or_b32 exec_lo, exec_lo, s4
 *   scratch_load_b32 v1, off, off
 *   s_waitcnt vmcnt(0)
 *   global_store_b32 v1, v0, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc_lo, 0, v0
 *   scratch_store_b32 off, v1, off
 *   s_and_saveexec_b32 s4, vcc_lo
 *   v_mul_f32 v1, v0, v0
 *   v_add_f32 v0, v1, v0
 *   s_or_b32 exec_lo, exec_lo, s4
 *   scratch_load_b32 v1, off, off
 *   s_waitcnt vmcnt(0)
 *   global_store_b32 v1, v0, s[0:1]
 *   s_endpgm
 * ```
 */
