/* What do the callers in a link leave in flight? A function that no other code object can call need wait at
 * its entry only for that, provided that no caller counts on it to wait for the rest. */
#ifndef PASSES_HAZARDS_CALLERS_H
#define PASSES_HAZARDS_CALLERS_H

#include "passes/flow/register_set.h"
#include "program/program.h"

/* The registers that are held at any call. NULL if some caller needs its callees to wait. */
const struct register_set *find_held_at_calls(struct program *const *programs, size_t count);

#endif
