/* Which registers hold a value that may still be read?
 *
 * Needs:   the control-flow graph.
 * Tracks:  each dword, scc and vcc included. A scalar write ends a value's life; a vector write does not,
 *          since it keeps the lanes that are off.
 * Joins:   the union. Sets only grow, so loops settle.
 * Limits:  a call reads what flow/callees.h says, and a return all that a calling convention keeps. An
 *          instruction that indexes registers, and whatever follows the function's end, may read
 *          everything. */
#ifndef PASSES_FLOW_LIVENESS_H
#define PASSES_FLOW_LIVENESS_H

#include "passes/flow/function.h"
#include "passes/flow/register_set.h"

struct liveness {
    struct register_set *in, *out; /* by block */
};

struct liveness liveness_analyse(const struct function *function);
/* The same for the blocks from `first` on. */
struct liveness liveness_from(const struct function *function, uint32_t first);
/* Else it lasts as long as the function's arena. */
void liveness_release(const struct function *function, struct liveness liveness);
/* Turns the registers that are live after `node` into those that are live before it. */
void liveness_step_back(const struct function *function, const struct node *node, struct register_set *live);
/* The same for its operands alone. */
void liveness_step_over_operands(const struct function *function, const struct node *node,
                                 struct register_set *live);

#endif
