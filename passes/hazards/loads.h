/* Which loads may still be in flight, by the counter that `s_waitcnt` knows them under. */
#ifndef PASSES_HAZARDS_LOADS_H
#define PASSES_HAZARDS_LOADS_H

#include "isa/effects/counters.h"
#include "passes/flow/function.h"

enum { COUNTER_VECTOR = COUNTER_LOAD, COUNTER_SCALAR = COUNTER_DS };
/* A set has a bit for each. */
enum { ALL_COUNTERS = 1 << COUNTER_LOAD | 1 << COUNTER_DS | 1 << COUNTER_EXP };

/* The counters that the instruction waits to be at most `count`. */
unsigned awaited_counters(const struct function *function, const struct node *node, unsigned count);
unsigned loads_after(const struct function *function, const struct node *node, unsigned loads_before);
/* For the end of each block. */
const uint8_t *find_loads_in_flight(const struct function *function);
/* An `s_waitcnt` until those counters are 0. */
struct instruction wait_for(const struct target *target, unsigned counters);

#endif
