/* Private to the search for hazards: the part of a callee that matters to its callers.
 *
 * The head has what an instruction before the call can reach, and plays no first parts. The tail has what can
 * reach an instruction after the return, and plays no second parts. So every pair that is found has the call
 * between its two.
 *
 * A summary has each such instruction just once, and one node in place of all the paths between it and the
 * caller. That node is as short as the shortest, and ends only what all of them end. */
#ifndef PASSES_HAZARDS_EXCERPTS_H
#define PASSES_HAZARDS_EXCERPTS_H

#include "passes/flow/dataflow.h"
#include "passes/hazards/survey.h"

/* Its blocks have no predecessors yet. Those that return have EXIT_RETURN. */
struct excerpt {
    VEC(struct node) nodes;
    VEC(struct actor) actors;
    VEC(struct block) blocks;
    uint64_t reach; /* of a summary: grows whenever a hazard can get further in it */
};

/* The head going forward, and the tail going backward. It is a summary if asked, or if it would be large. */
struct excerpt cut_excerpt(const struct survey *survey, enum direction direction, bool as_summary);

/* Appends a block with no nodes, and with one edge more than `like` has. */
static inline struct block *add_block(struct arena *arena, struct excerpt *to, const struct block *like)
{
    struct block *block = VEC_PUSH(arena, &to->blocks);
    const uint32_t edge_count = like->edge_count + 1;
    *block = (struct block){to->nodes.count, to->nodes.count, ARENA_ARRAY(arena, uint32_t, edge_count),
                            edge_count, .exit = like->exit};
    memset(block->successors, 0xff, block->edge_count * sizeof *block->successors);
    return block;
}

static inline void add_node(struct arena *arena, struct excerpt *to, struct node node, struct actor actor)
{
    node.block = to->blocks.count - 1;
    *VEC_PUSH(arena, &to->nodes) = node;
    *VEC_PUSH(arena, &to->actors) = actor;
    VEC_LAST(&to->blocks)->end++;
}

#endif
