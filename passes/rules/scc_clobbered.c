/* Does a change of exec or of the live mask destroy an scc that was meant for a later instruction?
 *
 * Needs:   the masks, to know the live mask and its kills.
 * Tracks:  from each write to both exec and scc, the paths back to what set scc and on to what reads it.
 * Reports: the write, if it parts a compare that nothing else reads from a reader, or a carry from its
 *          `s_addc` or `s_subb`. Any other reader is taken to want the mask operation's own scc.
 * Limits:  a call ends a path. */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"

static bool ends_scc(const struct node *node)
{
    return node->traits & TRAIT_CALL || (node->traits & TRAIT_SALU && node_writes(node, REG_SCC));
}

static bool takes_carry(const struct node *node)
{
    return node->action == DOES_ADD_WITH_CARRY || node->action == DOES_SUBTRACT_WITH_BORROW;
}

static bool gives_carry(const struct node *node)
{
    return node->action == DOES_ADD || node->action == DOES_SUBTRACT || takes_carry(node);
}

static enum verdict find_unread_compare(const struct node *node, const void *unused)
{
    (void)unused;
    if (ends_scc(node))
        return node->traits & TRAIT_COMPARE ? WALK_FOUND : WALK_NO_FURTHER;
    return node_reads(node, REG_SCC) ? WALK_NO_FURTHER : WALK_ON;
}

static enum verdict find_carry(const struct node *node, const void *unused)
{
    (void)unused;
    if (ends_scc(node))
        return gives_carry(node) ? WALK_FOUND : WALK_NO_FURTHER;
    return WALK_ON;
}

/* Whether it takes lanes out of a pixel shader's copy of exec. */
static bool updates_live_mask(struct masks *masks, const struct node *update)
{
    const uint32_t logic = point_of(masks, update)->logic;
    if (masks->function->stage != STAGE_PS || update->writes_exec || logic == NONE)
        return false;
    const struct mask_value *result = &masks->values.at[logic];
    return result->is_live || (result->logic == LOGIC_WITHOUT &&
                               covers(&update->operands[1], result->place) && is_live_mask(masks, result->a));
}

/* Whether it writes exec, or makes the mask for such a write. */
static bool changes_exec(const struct masks *masks, const struct node *node)
{
    const uint32_t logic = point_of(masks, node)->logic;
    return node->writes_exec || (logic != NONE && masks->values.at[logic].was_exec);
}

static bool changes_masks(struct masks *masks, const struct node *node)
{
    return changes_exec(masks, node) || updates_live_mask(masks, node);
}

struct search {
    struct masks *masks;
    const struct node *producer, *write;
};

/* Passes further changes of exec, so that the first of a run is blamed, and the test of a kill. What the
 * source overwrites anyway is no loss by inserted code. */
static enum verdict find_reader(const struct node *node, const void *context)
{
    const struct search *search = context;
    if (node_reads(node, REG_SCC) && !(node->traits & TRAIT_BRANCH && kill_in(search->masks, node->block)))
        return !gives_carry(search->producer) || takes_carry(node) ? WALK_FOUND : WALK_NO_FURTHER;
    if (ends_scc(node) && search->write->is_inserted && !node->is_inserted)
        return WALK_NO_FURTHER;
    return ends_scc(node) && !changes_masks(search->masks, node) ? WALK_NO_FURTHER : WALK_ON;
}

static enum verdict find_other_reader(const struct node *node, const void *reader)
{
    if (node_reads(node, REG_SCC))
        return node == reader ? WALK_NO_FURTHER : WALK_FOUND;
    return ends_scc(node) ? WALK_NO_FURTHER : WALK_ON;
}

static bool check_write(struct lint_context *lint, struct walker *walker, const struct node *write,
                        judge *find_producer)
{
    const struct node *producer = walk(walker, write, BACKWARD, find_producer, NULL);
    /* An inserted compare puts back an scc that may be needed on another path, or on none. */
    if (!producer || (producer->is_inserted && !write->is_inserted))
        return false;
    const struct node *reader =
        walk(walker, write, FORWARD, find_reader, &(struct search){lint->masks, producer, write});
    if (!reader || walk(walker, producer, FORWARD, find_other_reader, reader) || walker_is_spent(walker))
        return false;
    const char *what = gives_carry(producer) ? "carry" : "compare result";
    finding(lint, RULE_SCC_CLOBBERED, write, write,
            "this change of %s overwrites the %s in scc before it is read",
            updates_live_mask(lint->masks, write) ? "the live mask" : "exec", what);
    finding_note(lint, producer, "the %s is put in scc here", what);
    finding_note(lint, reader, "this reads scc, which by now tells whether exec has any lane");
    if (can_move_up(write, producer))
        finding_fix(lint, "%s, or change exec with s_mov, which keeps scc",
                    move_across(lint, write, producer));
    else
        finding_fix(lint, "move %s down, just above %s, or change exec with s_mov, which keeps scc",
                    node_name(lint, producer), node_name(lint, reader));
    return true;
}

/* A carry is safe if it comes from the instruction before, as in a long branch. */
static bool has_scc_at_risk(struct masks *masks)
{
    EACH_REACHED (node, masks->function) {
        if (!(node->traits & TRAIT_SALU))
            continue;
        const bool is_first = node_index(masks->function, node) == node_block->first;
        if (node->traits & TRAIT_COMPARE ||
            (takes_carry(node) && (is_first || !ends_scc(node - 1) || changes_masks(masks, node - 1))))
            return true;
    }
    return false;
}

void check_scc_clobbered(struct lint_context *lint)
{
    struct walker walker = {.function = lint->function};
    if (lint->masks->half || !has_scc_at_risk(lint->masks))
        return;
    EACH_REACHED (node, lint->function) {
        if (node->traits & TRAIT_SALU && changes_masks(lint->masks, node) && node_writes(node, REG_SCC) &&
            !check_write(lint, &walker, node, find_unread_compare))
            check_write(lint, &walker, node, find_carry);
    }
}

/* For the manual:
 *
 * A write to exec or to the live mask overwrites SCC before it is read.
 *
 * Scalar logic on exec also sets SCC, to whether any lane is on. Between a compare and its branch or
 * select, or between the halves of a 64-bit addition, it replaces the result. `s_mov` leaves SCC
 * alone.
 *
 * It is fine to branch on the SCC of the mask operation itself.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   v_sqrt_f32 v0, v0
 *   s_cmp_eq_u32 s2, 0
 *   s_or_b64 exec, exec, s[4:5]                // sets SCC too
 *   s_cselect_b32 s3, 1.0, 2.0
 *   v_mul_f32 v0, s3, v0
 *   global_store_dword v1, v0, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   v_sqrt_f32 v0, v0
 *   s_or_b64 exec, exec, s[4:5]
 *   s_cmp_eq_u32 s2, 0
 *   s_cselect_b32 s3, 1.0, 2.0
 *   v_mul_f32 v0, s3, v0
 *   global_store_dword v1, v0, s[0:1]
 *   s_endpgm
 * ```
 */
