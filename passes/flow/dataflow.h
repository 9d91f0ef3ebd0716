/* Solves "on some path" problems over a function's graph. A state of all zeros says that nothing holds yet.
 * States may only grow, so loops settle. */
#ifndef PASSES_FLOW_DATAFLOW_H
#define PASSES_FLOW_DATAFLOW_H

#include "passes/flow/worklist.h"

struct dataflow {
    enum direction direction;
    size_t state_size;
    /* Carries the state over one node. Its last call for a node has that node's final state. */
    void (*step)(void *context, const struct node *node, void *state);
    /* Returns whether `into` grew. NULL for a state that is a set of bits, joined by their union. */
    bool (*join)(void *context, void *into, const void *from);
    void *context;
};

/* The union of two sets of bits. Returns whether `into` grew. */
bool dataflow_unite(void *into, const void *from, size_t size);

/* `states` has one for each block: at its start going forward, at its end going backward. They come in with
 * what holds there anyway. */
void dataflow_solve(const struct function *function, const struct dataflow *flow, void *states);
/* The same without the blocks before `first`. */
void dataflow_solve_from(const struct function *function, uint32_t first, const struct dataflow *flow,
                         void *states);

#endif
