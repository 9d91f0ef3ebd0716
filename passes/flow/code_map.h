/* Private to the files that find functions and build their graphs. */
#ifndef PASSES_FLOW_CODE_MAP_H
#define PASSES_FLOW_CODE_MAP_H

#include "isa/decode.h"
#include "passes/flow/extents.h"
#include "passes/flow/function.h"
#include "passes/flow/register_set.h"

struct code_map {
    struct program *program;
    struct arena *arena;
    struct extents extents;
    struct decode_index *decoder;  /* for instructions that were written as data */
    struct call_results *results;  /* once results.c has been asked */
    struct call_results *clobbers; /* the same over the full call graph */
    struct addresses *taken;       /* once tail_calls.c has been asked */
    struct run_graph *callees;     /* once callees.c has been asked */
    bool has_plain_returns;        /* callees.c has found that it needs no such graph for them */
};

static inline bool makes_address(const struct instruction *code)
{
    return code->pending == PENDING_LITERAL || isa_action(code) == DOES_GET_PC;
}

/* nodes.c: sets `nodes`, `callees` and `node_count`, with each node's target. */
void read_nodes(struct function *function, const struct extent *extent);
/* The node that starts at an offset in the section, or NONE. */
uint32_t node_at(const struct function *function, int64_t offset);
/* graph.c: sets `blocks` for the nodes that `entry` leads to. */
void build_graph(struct function *function);
/* jumps/aim.c: aims the jumps and calls through registers, and treats local calls as the function says. */
void find_computed_targets(struct function *function, bool takes_address);
/* jumps/tail_calls.c: whether the jumps that have no known target are certainly tail calls. Needs the graph.
 */
bool jumps_lead_out(const struct function *function);
/* stack.c */
void find_stack_accesses(struct function *function);

#endif
