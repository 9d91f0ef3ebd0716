#include "passes/flow/dataflow.h"

#include <string.h>

bool dataflow_unite(void *into_state, const void *from_state, size_t size)
{
    uint8_t *into = into_state;
    const uint8_t *from = from_state;
    uint64_t added = 0, old, more;
    size_t at = 0;
    for (; at + sizeof old <= size; at += sizeof old) {
        memcpy(&old, into + at, sizeof old);
        memcpy(&more, from + at, sizeof more);
        added |= more & ~old;
        old |= more;
        memcpy(into + at, &old, sizeof old);
    }
    for (; at < size; at++) {
        added |= from[at] & ~into[at];
        into[at] |= from[at];
    }
    return added;
}

void dataflow_solve(const struct function *function, const struct dataflow *flow, void *states)
{
    dataflow_solve_from(function, 0, flow, states);
}

void dataflow_solve_from(const struct function *function, uint32_t first, const struct dataflow *flow,
                         void *states)
{
    const bool is_forward = flow->direction == FORWARD;
    const size_t size = flow->state_size;
    void *state = ARENA_ARRAY(function->arena, unsigned char, size);
    struct worklist list = worklist_new(function, flow->direction);
    for (uint32_t index; worklist_take(&list, &index);) {
        if (index < first)
            continue;
        const struct block *block = &function->blocks.at[index];
        memcpy(state, (char *)states + index * size, size);
        for (uint32_t i = 0; i < block->end - block->first; i++)
            flow->step(flow->context, &function->nodes[is_forward ? block->first + i : block->end - 1 - i],
                       state);
        const uint32_t *neighbours = is_forward ? block->successors : block->predecessors.at;
        for (uint32_t i = 0; i < (is_forward ? block->edge_count : block->predecessors.count); i++) {
            if (neighbours[i] == NONE || neighbours[i] < first)
                continue;
            void *into = (char *)states + neighbours[i] * size;
            if (flow->join ? flow->join(flow->context, into, state) : dataflow_unite(into, state, size))
                worklist_add(&list, neighbours[i]);
        }
    }
}
