/* What does each wait in a function end? */
#ifndef PASSES_HAZARDS_WAITS_H
#define PASSES_HAZARDS_WAITS_H

#include "passes/hazards/scoreboard.h"

struct wait {
    struct counts counts;
    VEC(struct flight) ended; /* oldest first, on each counter */
    unsigned unseen;          /* the counters on which it may end accesses that hold no register */
};

/* By node: NULL for one that is not reached, or waits for no counter. */
struct wait *const *find_waits(const struct function *function);

#endif
