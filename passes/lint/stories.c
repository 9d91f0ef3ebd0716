#include "passes/lint/stories.h"

#include "passes/masks/holders.h"
#include "passes/masks/queries.h"

bool is_first_to_blame(struct lint_context *lint, const struct node *node)
{
    const struct function *function = lint->function;
    if (!lint->is_explained)
        lint->is_explained = ARENA_ARRAY(function->arena, bool, function->node_count);
    const bool is_first = !lint->is_explained[node_index(function, node)];
    lint->is_explained[node_index(function, node)] = true;
    return is_first;
}

const char *holder_name(struct lint_context *lint, unsigned holder)
{
    return holder >= FIRST_SLOT_HOLDER ? "the stack slot"
                                       : register_name(lint, (struct reg){(uint16_t)holder, 1, HALF_NONE});
}

const char *lanes_off_name(struct lint_context *lint, const struct node *node, const char *otherwise)
{
    enum { MOST_RUNS = 4 };
    const uint64_t off = lane_numbers_at(lint->masks, node, false), starts = off & ~(off << 1);
    if (!off || off & lane_numbers_at(lint->masks, node, true))
        return otherwise;
    struct buffer name = {.arena = lint->function->arena};
    if (__builtin_popcountll(starts) > MOST_RUNS) {
        buffer_printf(&name, "the lanes in 0x%llx", (unsigned long long)off);
        return buffer_string(&name);
    }
    buffer_printf(&name, off & (off - 1) ? "lanes" : "lane");
    for (uint64_t left = starts; left; left &= left - 1) {
        const int first = __builtin_ctzll(left), last = first + __builtin_ctzll((off & ~(off >> 1)) >> first);
        buffer_printf(&name, "%s %d", left == starts ? "" : left & (left - 1) ? "," : " and", first);
        if (last > first)
            buffer_printf(&name, " to %d", last);
    }
    return buffer_string(&name);
}

const char *node_name(struct lint_context *lint, const struct node *node)
{
    const struct function *function = lint->function;
    const uint32_t line = sources_physical_place(&function->program->job->sources, node_where(node)).line;
    return line ? arena_format(function->arena, "the %s at line %u", isa_name(node->code), line)
                : arena_format(function->arena, "the %s at +0x%x", isa_name(node->code),
                               node->offset - function->nodes[0].offset);
}

bool can_move_up(const struct node *node, const struct node *anchor)
{
    enum { REACH = 32 };
    if (anchor->block != node->block || anchor > node || node - anchor > REACH)
        return false;
    for (const struct node *between = anchor + 1; between < node; between++) {
        EACH_OPERAND (operand, node) {
            for (unsigned reg = operand->reg.first; covers(operand, reg); reg++) {
                if (node_writes(between, reg) || (operand->writes && node_reads(between, reg)))
                    return false;
            }
        }
    }
    return true;
}

const char *move_out_of_wwm(struct lint_context *lint, const struct node *node)
{
    const struct node *start = earlier_exec_write(lint->masks, node, starts_wwm);
    const struct node *anchor =
        start && can_move_up(node, start) ? start : later_node(lint->masks, node, ends_wwm);
    return anchor ? move_across(lint, node, anchor)
                  : arena_format(lint->function->arena, "restore exec above %s", node_name(lint, node));
}

const char *move_into_wwm(struct lint_context *lint, const struct node *node)
{
    const struct node *end = earlier_exec_write(lint->masks, node, ends_wwm);
    const struct node *anchor =
        end && can_move_up(node, end) ? end : later_node(lint->masks, node, starts_wwm);
    return anchor ? move_across(lint, node, anchor)
                  : arena_format(lint->function->arena,
                                 "put %s between an s_or_saveexec with -1 and its restore",
                                 node_name(lint, node));
}

const char *move_across(struct lint_context *lint, const struct node *node, const struct node *anchor)
{
    const bool is_up = anchor->block == node->block ? anchor < node : anchor->block < node->block;
    return arena_format(lint->function->arena, "move %s %s %s", node_name(lint, node),
                        is_up ? "up, above" : "down, below", node_name(lint, anchor));
}

void note_lanes_off(struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    if (masks_exceed(masks, node, masks->entry, point_of(masks, node)->exec))
        finding_note(lint, narrowing_before(masks, node), "%s go off here",
                     lanes_off_name(lint, node, "the lanes"));
}
