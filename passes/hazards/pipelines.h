/* Hand-tuned loops rely on what lint cannot see: how often they run, and which part of LDS is whose. These
 * tell such a loop by its shape. They answer false once they have taken more than linear time. */
#ifndef PASSES_HAZARDS_PIPELINES_H
#define PASSES_HAZARDS_PIPELINES_H

#include "base/number_map.h"
#include "passes/hazards/scoreboard.h"

/* Start one as `{.function = function}`. */
struct pipelines {
    const struct function *function;
    struct number_map answers;
    uint32_t walks;
};

/* Whether the load has left a loop of several stages, each with its counted wait, that leaves its registers
 * alone and would end it in any whole trip. */
bool whole_trip_would_end(struct pipelines *pipelines, const struct flight *load);

/* Whether, within an outer loop, just one of the two belongs to a loop that writes LDS, counts its accesses
 * and never waits for all of them. That loop keeps its own buffers, and sees to them itself. So the read
 * after the barrier must be the loop's, and a write from outside must not go by an address VGPR of its
 * writes. */
bool is_beside_pipeline(struct pipelines *pipelines, const struct flight *write, const struct node *barrier,
                        const struct node *read);

#endif
