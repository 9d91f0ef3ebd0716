/* The masks of one live lane on one way through a function: each block is entered from one predecessor, and
 * each loop makes its first trip. There every mask is a plain formula over compares, so it can be compared
 * with one that was overwritten long ago, which the analysis has forgotten. Mode switches change nothing for
 * a live lane, and so do not show. This only serves to describe code; no finding rests on it. */
#ifndef PASSES_MASKS_FIRST_ITERATION_H
#define PASSES_MASKS_FIRST_ITERATION_H

#include "passes/masks/loops.h"
#include "passes/masks/masks.h"

struct first_iteration {
    struct masks *masks;
    struct lane_space space;
    lanes *formulas; /* by value; NONE until it is asked for */
    const uint32_t *loops;
    VEC(uint32_t) pending;
    uint32_t variable_count;
};

void iteration_start(struct first_iteration *iteration, struct masks *masks);
lanes iteration_lanes(struct first_iteration *iteration, uint32_t value);
/* The place among the block's predecessors of the one that the trip comes from. */
uint32_t iteration_way_in(const struct function *function, uint32_t block);
/* The values that `value` is made from on the trip. Returns how many. */
unsigned iteration_sources(const struct first_iteration *iteration, uint32_t value, uint32_t sources[2]);

#endif
