/* Where does a pixel shader take lanes out of its live mask?
 *
 * Wherever a branch tests what is left of a mask, and the shader ends at once if nothing is. */
#include "passes/masks/queries.h"
#include "passes/masks/values/finder.h"

enum { LONGEST_EARLY_EXIT = 16 };

static bool is_early_exit(const struct function *function, uint32_t index, bool needs_export)
{
    for (unsigned length = 0; index != NONE && length < LONGEST_EARLY_EXIT; length++) {
        const struct block *block = &function->blocks.at[index];
        EACH_NODE (node, function, block) {
            if (node->traits & TRAIT_EXPORT && !exports_data(node))
                needs_export = false;
            else if (!(node->traits & TRAIT_SALU) || node->traits & (TRAIT_CONDITIONAL | TRAIT_CALL) ||
                     ++length > LONGEST_EARLY_EXIT)
                return false;
        }
        if (block->exit == EXIT_END_PROGRAM)
            return !needs_export;
        index = block->successors[block->successors[EDGE_NEXT] == NONE ? EDGE_TAKEN : EDGE_NEXT];
    }
    return false;
}

/* The source whose lanes a mask operation keeps some of: 0 or 1, or NONE. */
static uint32_t narrowed_source(struct masks *masks, const struct mask_value *result)
{
    const struct node *node = &masks->function->nodes[result->node];
    if (result->logic == LOGIC_WITHOUT || result->logic == (LOGIC_B & ~LOGIC_A))
        return result->logic != LOGIC_WITHOUT;
    if (result->logic != LOGIC_AND && result->logic != LOGIC_XOR)
        return NONE;
    if (node_reads(node, result->place))
        return !covers(&node->operands[1], result->place);
    return is_live_mask(masks, result->b) && !is_live_mask(masks, result->a);
}

/* A branch to a bare `s_endpgm` may only skip the rest, or leave a loop. It takes a mask operation that
 * replaces its source, or else a null export, to show that the lanes are gone for good. */
static bool find_kill(struct masks *masks, uint32_t index, struct kill *kill)
{
    const struct function *function = masks->function;
    const struct block *block = &function->blocks.at[index];
    const uint32_t tested = masks->steps->edges[index][EDGE_NEXT].tested;
    const struct mask_value *after = tested == NONE ? NULL : &masks->values.at[tested];
    if (!after || (after->kind != MASK_LOGIC && after->kind != MASK_COMPARED))
        return false;
    const struct node *node = &function->nodes[after->node], *branch = &function->nodes[block->end - 1];
    const bool is_exec = tested == point_of(masks, branch)->exec;
    const uint32_t side = after->kind == MASK_LOGIC ? narrowed_source(masks, after) : is_exec ? 0 : NONE;
    if (side == NONE || node->traits & TRAIT_SAVES_EXEC)
        return false;
    *kill = (struct kill){node, side ? after->b : after->a, tested};
    const struct operand *source = node_operand(node, side ? WORD_SSRC1 : WORD_SSRC0);
    const bool replaces = is_exec || (source && covers(source, after->place));
    if (!replaces && (!source || covers(source, REG_EXEC_LO) || !is_live_mask(masks, kill->before)))
        return false;
    const enum edge way_out = masks->steps->edges[index][EDGE_NEXT].is_zero ? EDGE_NEXT : EDGE_TAKEN;
    return is_early_exit(function, block->successors[way_out],
                         block->in_loop || !replaces || !(branch->traits & TRAIT_ON_SCC));
}

void find_kills(struct finder *finder)
{
    struct masks *masks = finder->masks;
    const struct function *function = finder->function;
    masks->kills = ARENA_ARRAY(function->arena, struct kill, function->blocks.count);
    masks->values.at[VALUE_ENTRY].is_live = true;
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        struct kill kill;
        if (!find_kill(masks, index, &kill))
            continue;
        masks->kills[index] = kill;
        masks->has_kill = masks->values.at[kill.after].is_live = true;
        add_writer(finder, HOLDER_KILLED, &function->nodes[function->blocks.at[index].end - 1]);
    }
    /* A kill takes effect at its branch: LLVM moves stores between the two. */
    for (uint32_t index = 0; masks->has_kill && index < function->blocks.count; index++) {
        const struct block *block = &function->blocks.at[index];
        const uint32_t killed = value_held(finder, HOLDER_KILLED, index, block->first);
        for (uint32_t at = block->first; at < block->end; at++)
            masks->points[at].killed = killed;
    }
}
