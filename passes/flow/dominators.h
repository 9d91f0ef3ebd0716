/* Which blocks lie on every path to another? */
#ifndef PASSES_FLOW_DOMINATORS_H
#define PASSES_FLOW_DOMINATORS_H

#include "passes/flow/function.h"

/* For each block, the nearest other one that dominates it; 0 for block 0. */
const uint32_t *find_dominators(const struct function *function);
/* False too if `above` is very far up the tree, so that the time is bounded. */
bool surely_dominates(const uint32_t *dominators, uint32_t above, uint32_t below);

#endif
