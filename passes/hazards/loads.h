/* Which loads may still be in flight, by the counter that `s_waitcnt` knows them under. */
#ifndef PASSES_HAZARDS_LOADS_H
#define PASSES_HAZARDS_LOADS_H

#include "passes/flow/function.h"

/* A set has a bit for each. */
enum counter { COUNTER_VECTOR, COUNTER_EXPORT, COUNTER_SCALAR, COUNTER_COUNT };
enum { ALL_COUNTERS = (1 << COUNTER_COUNT) - 1 };

/* The counters that the instruction waits to be at most `count`. */
unsigned awaited_counters(const struct function *function, const struct node *node, unsigned count);
unsigned loads_after(const struct function *function, const struct node *node, unsigned loads_before);
/* For the end of each block. */
const uint8_t *find_loads_in_flight(const struct function *function);
/* An `s_waitcnt` until those counters are 0. */
struct instruction wait_for(const struct target *target, unsigned counters);

#endif
