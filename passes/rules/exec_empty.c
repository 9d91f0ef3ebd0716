/* Can something that ignores exec take effect when no lane asked for it?
 *
 * Needs:   whether exec is empty.
 * Reports: a message, a scalar store, a scalar load through an address from `v_readfirstlane`, and a loop
 *          that only a lane can end, where exec is possibly empty. */
#include "passes/lint/stories.h"
#include "passes/masks/emptiness.h"
#include "passes/masks/loops.h"
#include "passes/masks/queries.h"

enum { ADDRESS_DEPTH = 6 };

static bool has_effect(const struct function *function, const struct node *node)
{
    if (node->traits & TRAIT_MESSAGE)
        return !node->operands[0].writes && !isa_message_is_per_wave(&function->target, node->code);
    return node->traits & TRAIT_SMEM && node->traits & (TRAIT_STORE | TRAIT_ATOMIC);
}

/* A `v_readfirstlane` that ran with exec perhaps empty, and from which `node` has an operand. */
static const struct node *blind_read(const struct emptiness *emptiness, const struct node *node,
                                     unsigned depth)
{
    const struct function *function = emptiness->masks->function;
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->kind != OPERAND_REGISTER || operand->reg.first > REG_M0)
            continue;
        const struct node *writer = walk_to_writer(&emptiness->masks->walker, node, operand->reg.first);
        if (!writer || !emptiness->at_node[node_index(function, writer)] ||
            (writer->action == DOES_READ_FIRST_LANE && point_of(emptiness->masks, writer)->in_wwm))
            continue;
        if (writer->action != DOES_READ_FIRST_LANE)
            writer = depth && writer->traits & TRAIT_SALU ? blind_read(emptiness, writer, depth - 1) : NULL;
        if (writer)
            return writer;
    }
    return NULL;
}

static bool tests_or_changes_exec(struct masks *masks, const struct node *node)
{
    (void)masks;
    return node->writes_exec || node->traits & TRAIT_ON_EXEC;
}

static void check_node(struct lint_context *lint, const struct emptiness *emptiness, const struct node *node)
{
    const struct node *narrowing = emptiness->at_node[node_index(lint->function, node)];
    const bool loads = narrowing && node->traits & TRAIT_SMEM && node->traits & TRAIT_LOAD;
    const struct node *read = loads ? blind_read(emptiness, node, ADDRESS_DEPTH) : NULL;
    if (!narrowing || (!read && !has_effect(lint->function, node)))
        return;
    if (!finding(lint, RULE_EXEC_EMPTY, node, narrowing,
                 "%s ignores exec, and runs here even if no lane is on", isa_name(node->code)))
        return;
    finding_note(lint, narrowing, "this may leave no lane on");
    finding_note(lint, read, "its address is then whatever lane 0 holds here");
    const struct node *next = later_node(lint->masks, node, tests_or_changes_exec);
    if (next && next->traits & TRAIT_ON_EXEC && next->traits & TRAIT_ON_ZERO)
        finding_fix(lint, "%s", move_across(lint, node, next));
    else
        finding_fix(lint, "branch round %s with s_cbranch_execz, below %s", node_name(lint, node),
                    node_name(lint, narrowing));
}

static void check_loops(struct lint_context *lint, const struct emptiness *emptiness)
{
    const struct function *function = lint->function;
    for (uint32_t head = 1; head < function->blocks.count; head++) {
        const struct node *narrowing = is_loop_head(function, head) ? emptiness->on_entry[head] : NULL;
        const struct node *exit = narrowing ? exit_needing_lanes(emptiness, head) : NULL;
        if (!exit)
            continue;
        finding(lint, RULE_EXEC_EMPTY, exit, narrowing,
                "this loop never ends if it is entered with no lane on, since compares then give 0");
        finding_note(lint, narrowing, "this may leave no lane on");
        finding_fix(lint, "branch round the loop with s_cbranch_execz, below %s", node_name(lint, narrowing));
    }
}

void check_exec_empty(struct lint_context *lint)
{
    const struct function *function = lint->function;
    bool matters = false;
    if (!lint->masks->changes_exec)
        return;
    EACH_REACHED (node, function)
        matters = matters || node_block->in_loop || node->action == DOES_READ_FIRST_LANE ||
                  has_effect(function, node);
    if (!matters)
        return;
    const struct emptiness emptiness = find_emptiness(lint->masks);
    EACH_REACHED (node, function)
        check_node(lint, &emptiness, node);
    check_loops(lint, &emptiness);
}

/* For the manual:
 *
 * An instruction that ignores exec has its effect even when no lane is on.
 *
 * Scalar instructions run whatever exec holds. A message or a scalar store inside a branch takes
 * effect even if no lane took the branch, and `v_readfirstlane` then reads lane 0, which may hold no
 * valid address. Compares give 0, so a loop that waits for one to hold never ends. Jump over such code
 * when exec is empty. Leaving WQM inside a branch can empty it too, if only helper lanes took the branch.
 *
 * Messages that each wave must send, such as `MSG_DEALLOC_VGPRS`, are fine, and so are waterfall
 * loops.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmp_eq_u32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   s_store_dword s2, s[0:1], 0                // also if no lane holds 0
 *   s_dcache_wb
 *   s_or_b64 exec, exec, s[4:5]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmp_eq_u32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   s_cbranch_execz .Lskip
 *   s_store_dword s2, s[0:1], 0
 *   s_dcache_wb
 * .Lskip:
 *   s_or_b64 exec, exec, s[4:5]
 *   s_endpgm
 * ```
 */
