/* A loop that is unrolled twice has an exit for each half, and the code after it may tell them apart by the
 * low bit of the number of trips. Which edges go with which bit?
 *
 * Needs:   the control-flow graph.
 * Tracks:  the pairs that the counter and the low bit of its first value can make.
 * Joins:   by union.
 * Limits:  one counter, whose first value a move has copied. */
#ifndef PASSES_HAZARDS_PARITY_H
#define PASSES_HAZARDS_PARITY_H

#include "passes/flow/conditions.h"

/* These mean what the functions of conditions.h do, for the two outcomes that it leaves. */
const struct parity *find_parity(const struct function *function);
struct outcome_change parity_change_at(const struct parity *parity, const struct node *node);
outcomes parity_on_edge(const struct parity *parity, uint32_t from, uint32_t to, outcomes possible);

#endif
