/* How far up the stack do a function's callees reach?
 *
 * Needs:   the call graph, and the SGPRs that hold s32's entry value plus a constant.
 * Limits:  the answer is a lower bound. Recursion counts once, and other addresses not at all. */
#ifndef PASSES_FLOW_STACK_DEPTH_H
#define PASSES_FLOW_STACK_DEPTH_H

#include "passes/flow/call_graph.h"

/* The access that reaches furthest. */
struct stack_depth {
    const struct item *item; /* NULL if there is none */
    int64_t base;            /* how far s32 has moved, which for a buffer counts the bytes of all lanes */
    int32_t offset;          /* from there to its last byte */
    uint8_t scale;           /* from bytes for each lane to the unit of `base` */
};

static inline int64_t last_byte_of(const struct stack_depth *depth)
{
    return depth->base / depth->scale + depth->offset;
}

/* By routine. A kernel's counts from the start of its scratch memory, and leaves out its own accesses. */
const struct stack_depth *find_stack_depths(const struct call_graph *graph);

#endif
