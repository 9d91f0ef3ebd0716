/* Does a change of exec or of the live mask destroy an scc that was meant for a later instruction?
 *
 * Needs:   the control-flow graph.
 * Tracks:  from each write to both exec and scc, the paths back to what set scc and on to what reads it.
 * Reports: the write, if it parts a compare that nothing else reads from a reader, or a carry from its
 *          `s_addc` or `s_subb`. Any other reader is taken to want the mask operation's own scc.
 * Limits:  a call ends a path. */
#include "passes/flow/walk.h"
#include "passes/lint/rule.h"
#include "passes/masks/idioms.h"

static bool ends_scc(const struct node *node)
{
    return node->traits & TRAIT_CALL || node_writes(node, REG_SCC);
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
static bool updates_live_mask(const struct function *function, const struct node *update)
{
    if (function->stage != STAGE_PS || !(update->traits & TRAIT_SALU) || update->writes_exec ||
        (update->action != DOES_AND_NOT1 && update->action != DOES_AND) ||
        !node_reads(update, update->operands[0].reg.first))
        return false;
    if (kill_in(function, &function->blocks.at[update->block]) == update)
        return true;
    EACH_NODE (node, function, &function->blocks.at[1]) {
        if (node_writes(node, update->operands[0].reg.first) || node->writes_exec)
            return node < update && saves_exec(node) && node_writes(node, update->operands[0].reg.first) &&
                   update->action == DOES_AND_NOT1;
    }
    return false;
}

struct search {
    const struct function *function;
    const struct node *producer;
};

/* Passes further changes of exec, so that the first of a run is blamed, and the branch of a kill. */
static enum verdict find_reader(const struct node *node, const void *context)
{
    const struct search *search = context;
    const struct function *function = search->function;
    if (node_reads(node, REG_SCC) &&
        !(node->traits & TRAIT_BRANCH && kill_in(function, &function->blocks.at[node->block])))
        return !gives_carry(search->producer) || takes_carry(node) ? WALK_FOUND : WALK_NO_FURTHER;
    return ends_scc(node) && !node->writes_exec && !updates_live_mask(function, node) ? WALK_NO_FURTHER
                                                                                      : WALK_ON;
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
    const struct node *reader =
        producer ? walk(walker, write, FORWARD, find_reader, &(struct search){lint->function, producer})
                 : NULL;
    if (!reader || walk(walker, producer, FORWARD, find_other_reader, reader) || walker_is_spent(walker))
        return false;
    const char *what = gives_carry(producer) ? "carry" : "compare result";
    finding(lint, RULE_SCC_CLOBBERED, write, write,
            "this change of %s overwrites the %s in scc before it is read",
            write->writes_exec ? "exec" : "the live mask", what);
    finding_note(lint, producer, "the %s is put in scc here", what);
    finding_note(lint, reader, "this reads scc, which by now tells whether exec has any lane");
    finding_fix(lint, "move the %s above the %s or below the %s, or change exec with s_mov, which keeps scc",
                isa_name(write->code), isa_name(producer->code), isa_name(reader->code));
    return true;
}

void check_scc_clobbered(struct lint_context *lint)
{
    const struct function *function = lint->function;
    struct walker walker = {.function = function};
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        if (node->block != NONE && (node->writes_exec || updates_live_mask(function, node)) &&
            node_writes(node, REG_SCC) && !check_write(lint, &walker, node, find_unread_compare))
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
