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
