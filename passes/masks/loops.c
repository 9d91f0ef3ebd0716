#include "passes/masks/loops.h"

/* Walks back from each loop's closing branches. Inner loops are marked already, and are crossed in one step.
 */
const uint32_t *find_loops(const struct function *function)
{
    uint32_t *loops = ARENA_ARRAY(function->arena, uint32_t, function->blocks.count);
    VEC(uint32_t) pending = {0};
    for (uint32_t head = function->blocks.count; --head;) {
        VEC_EACH (predecessor, &function->blocks.at[head].predecessors)
            *VEC_PUSH(function->arena, &pending) = *predecessor;
        while (pending.count) {
            uint32_t block = pending.at[--pending.count];
            while (block > head && loops[block])
                block = loops[block];
            if (block <= head)
                continue;
            loops[block] = head;
            VEC_EACH (predecessor, &function->blocks.at[block].predecessors)
                *VEC_PUSH(function->arena, &pending) = *predecessor;
        }
    }
    return loops;
}

bool is_in_loop(const uint32_t *loops, uint32_t block, uint32_t head)
{
    while (block > head)
        block = loops[block];
    return block == head;
}

const struct loop_range *find_loop_ranges(const struct function *function)
{
    struct loop_range *ranges = ARENA_ARRAY(function->arena, struct loop_range, function->blocks.count);
    for (uint32_t head = function->blocks.count; --head;) {
        const struct block *block = &function->blocks.at[head];
        struct loop_range range = {is_loop_head(function, head) ? *VEC_LAST(&block->predecessors) : 0,
                                   block->predecessors.at[0]};
        for (uint32_t at = head + 1; at <= range.last; at = (ranges[at].last ? ranges[at].last : at) + 1) {
            range.last = ranges[at].last > range.last ? ranges[at].last : range.last;
            range.entrance = ranges[at].entrance < range.entrance ? ranges[at].entrance : range.entrance;
        }
        ranges[head] = range;
    }
    return ranges;
}
