/* Which registers hold a value that may still be read?
 *
 * Needs:   the control-flow graph.
 * Tracks:  each dword, scc and vcc included. A scalar write ends a value's life; a vector write does not,
 *          since it keeps the lanes that are off.
 * Joins:   the union. Sets only grow, so loops settle.
 * Limits:  calls and returns are taken to follow the C convention. An instruction that indexes registers, a
 *          subroutine, and whatever follows the function's end may read everything. */
#ifndef PASSES_LIVENESS_H
#define PASSES_LIVENESS_H

#include "passes/function.h"
#include "passes/register_set.h"

struct liveness {
    struct register_set *in, *out; /* by block */
};

struct liveness liveness_analyse(const struct function *function);
/* Turns the registers that are live after `node` into those that are live before it. */
void liveness_step_back(const struct function *function, const struct node *node, struct register_set *live);

#endif
