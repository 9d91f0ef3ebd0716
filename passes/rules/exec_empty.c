/* Can something that ignores exec take effect when no lane asked for it?
 *
 * Needs:   the masks.
 * Tracks:  the narrowing of exec, if any, that may have left no lane and that no branch has tested yet. A
 *          saved mask carries this along, and a restore brings it back.
 * Joins:   one untested path is enough. A block only ever gains a narrowing, so loops settle.
 * Reports: a message, a scalar store, or a scalar load through an address from `v_readfirstlane`.
 * Limits:  any branch on a mask counts as the test. */
#include "passes/flow/worklist.h"
#include "passes/lint/rule.h"
#include "passes/masks/idioms.h"
#include "passes/masks/queries.h"

enum { ADDRESS_DEPTH = 4 };

struct emptiness {
    struct masks *masks;
    const struct node **at_node, **of_value;
};

static bool may_matter(const struct function *function, const struct node *node)
{
    if (node->traits & TRAIT_MESSAGE)
        return !node->operands[0].writes && !isa_message_is_per_wave(&function->target, node->code);
    return node->action == DOES_READ_FIRST_LANE ||
           (node->traits & TRAIT_SMEM && node->traits & (TRAIT_STORE | TRAIT_ATOMIC));
}

/* Each trip of a waterfall loop keeps at least the lane that it has just read. */
static bool is_waterfall(const struct function *function, const struct node *narrowing)
{
    const struct block *block = &function->blocks.at[narrowing->block];
    for (const struct node *node = narrowing;
         block->in_loop && node-- > function->nodes + block->first && !node->writes_exec;) {
        if (node->action == DOES_READ_FIRST_LANE)
            return true;
    }
    return false;
}

static const struct node *after_write(struct emptiness *emptiness, const struct node *node,
                                      const struct node *narrowing)
{
    struct masks *masks = emptiness->masks;
    const struct mask_point *point = point_of(masks, node);
    const struct mask_value *result = &masks->values.at[point->next_exec];
    if (result->node != node_index(masks->function, node) || result->kind == MASK_DATA)
        return emptiness->of_value[point->next_exec];
    lanes live_and_lost = lanes_without(
        &masks->space, lanes_and(&masks->space, lanes_on(masks, node), masks_in(masks, masks->entry)),
        masks_in(masks, point->next_exec));
    if (live_and_lost && !enters_wwm(masks->function, node) && !point->in_wwm)
        return narrowing || is_waterfall(masks->function, node) ? narrowing : node;
    if (!turns_lanes_on(masks, node) || result->kind == MASK_WQM)
        return narrowing;
    uint32_t saved = result->a == point->exec ? result->b : result->a;
    return saved == NONE ? NULL : emptiness->of_value[saved];
}

static bool tests_a_mask(const struct function *function, const struct block *block)
{
    const struct node *branch = &function->nodes[block->end - 1],
                      *condition = branch_condition(function, block);
    if (branch->traits & (TRAIT_ON_EXEC | TRAIT_ON_VCC))
        return true;
    return condition && (node_reads(condition, REG_EXEC_LO) || node_reads(condition, REG_VCC_LO) ||
                         condition->action == DOES_AND_NOT1);
}

static void find_narrowings(struct emptiness *emptiness)
{
    const struct function *function = emptiness->masks->function;
    const struct node **at_start = ARENA_ARRAY(function->arena, const struct node *, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        const struct node *narrowing = at_start[index];
        EACH_NODE (node, function, block) {
            emptiness->at_node[node_index(function, node)] = narrowing;
            if (saves_exec(node))
                emptiness->of_value[point_of(emptiness->masks, node)->exec] = narrowing;
            if (node->writes_exec)
                narrowing = after_write(emptiness, node, narrowing);
        }
        for (unsigned edge = 0; narrowing && edge < block->edge_count && !tests_a_mask(function, block);
             edge++) {
            uint32_t next = block->successors[edge];
            if (next != NONE && !at_start[next]) {
                at_start[next] = narrowing;
                worklist_add(&list, next);
            }
        }
    }
}

/* A `v_readfirstlane` that ran with exec perhaps empty, and from which `node` has an operand. */
static const struct node *blind_read(const struct emptiness *emptiness, const struct node *node,
                                     unsigned depth)
{
    const struct function *function = emptiness->masks->function;
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->kind != OPERAND_REGISTER || operand->reg.first >= REG_M0)
            continue;
        const struct node *writer = walk_to_writer(&emptiness->masks->walker, node, operand->reg.first);
        if (!writer || !emptiness->at_node[node_index(function, writer)])
            continue;
        if (writer->action != DOES_READ_FIRST_LANE)
            writer = depth && writer->traits & TRAIT_SALU ? blind_read(emptiness, writer, depth - 1) : NULL;
        if (writer)
            return writer;
    }
    return NULL;
}

void check_exec_empty(struct lint_context *lint)
{
    const struct function *function = lint->function;
    bool matters = false;
    EACH_REACHED (node, function)
        matters |= may_matter(function, node);
    if (!matters)
        return;
    struct emptiness emptiness = {
        lint->masks, ARENA_ARRAY(function->arena, const struct node *, function->node_count),
        ARENA_ARRAY(function->arena, const struct node *, lint->masks->values.count)};
    find_narrowings(&emptiness);
    EACH_REACHED (node, function) {
        const struct node *narrowing = emptiness.at_node[node_index(function, node)];
        if (!narrowing || node->action == DOES_READ_FIRST_LANE)
            continue;
        bool loads = node->traits & TRAIT_SMEM && node->traits & TRAIT_LOAD;
        const struct node *read = loads ? blind_read(&emptiness, node, ADDRESS_DEPTH) : NULL;
        if (!read && !may_matter(function, node))
            continue;
        finding(lint, RULE_EXEC_EMPTY, node, narrowing,
                "%s ignores exec, and runs here even if no lane is on", isa_name(node->code));
        finding_note(lint, narrowing, "this may leave no lane on");
        finding_note(lint, read, "its address is then whatever lane 0 holds here");
        finding_fix(lint, "branch round it with s_cbranch_execz");
    }
}

/* For the manual:
 *
 * An instruction that ignores exec has its effect even when no lane is on.
 *
 * Scalar instructions run whatever exec holds. A message or a scalar store inside a branch takes
 * effect even if no lane took the branch, and `v_readfirstlane` then reads lane 0, which may hold no
 * valid address. Jump over such code when exec is empty.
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
