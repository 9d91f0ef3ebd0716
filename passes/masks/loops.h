/* The loops of a function, each named by the block at its head. */
#ifndef PASSES_MASKS_LOOPS_H
#define PASSES_MASKS_LOOPS_H

#include "passes/flow/function.h"

/* By block: the head of the innermost loop around it, not counting its own; or 0. */
const uint32_t *find_loops(const struct function *function);
bool is_in_loop(const uint32_t *loops, uint32_t block, uint32_t head);

/* A loop as a range of blocks, widened until any two ranges nest. */
struct loop_range {
    uint32_t last;     /* 0 if the block heads no loop */
    uint32_t entrance; /* the first block that leads into the range, or else into the block */
};

/* By block. A path to a block from one that dominates it leaves the blocks between them only for the ranges
 * that start there. */
const struct loop_range *find_loop_ranges(const struct function *function);

static inline bool is_loop_head(const struct function *function, uint32_t index)
{
    const struct block *block = &function->blocks.at[index];
    return block->predecessors.count && *VEC_LAST(&block->predecessors) >= index;
}

#endif
