/* A worklist of blocks that needs few sweeps for any nest of loops, in either direction.
 *
 * Backwards it goes in reverse postorder against the edges. The blocks' own order, turned round, would take
 * the body of a loop that tests at its top before that test, and need a sweep for each level. */
#ifndef PASSES_MASKS_SWEEPS_H
#define PASSES_MASKS_SWEEPS_H

#include "passes/flow/worklist.h"

struct sweeps {
    struct worklist list;     /* of places */
    uint32_t *order, *places; /* the blocks as a sweep takes them, and each one's place there */
};

/* Starts with every block waiting. */
struct sweeps sweeps_new(const struct function *function, enum direction direction);

static inline void sweeps_add(struct sweeps *sweeps, uint32_t block)
{
    worklist_add(&sweeps->list, sweeps->places[block]);
}

/* False once there is none. */
static inline bool sweeps_take(struct sweeps *sweeps, uint32_t *block)
{
    if (!worklist_take(&sweeps->list, block))
        return false;
    *block = sweeps->order[*block];
    return true;
}

#endif
