/* A worklist of blocks that needs few sweeps for any nest of loops.
 *
 * Where loops test at their top, one order carries a fact into the whole nest at once, but out of it by a
 * level for each sweep. So sweeps take turns between the blocks' own order and a search from the exits. */
#ifndef PASSES_MASKS_SWEEPS_H
#define PASSES_MASKS_SWEEPS_H

#include "passes/flow/worklist.h"

struct sweeps {
    const struct function *function;
    enum direction direction;
    bool *is_done; /* by block */
    uint32_t waiting, position, sweep;
    uint32_t *postorder; /* against the edges; made for the second sweep */
};

/* Starts with every block waiting. */
struct sweeps sweeps_new(const struct function *function, enum direction direction);
/* False once there is none. */
bool sweeps_take(struct sweeps *sweeps, uint32_t *block);

static inline void sweeps_add(struct sweeps *sweeps, uint32_t block)
{
    sweeps->waiting += sweeps->is_done[block];
    sweeps->is_done[block] = false;
}

#endif
