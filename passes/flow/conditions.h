/* Which branches are bound to go one way? Generated code often skips a load if a count is 0, and then skips
 * the wait for it if that count is 0, or if a flag was not set. No run takes the path that skips only the
 * wait.
 *
 * Needs:   the control-flow graph.
 * Tracks:  for the caller, the outcomes that each scalar compare can still have, until a source changes.
 * Limits:  31 compares, each tested from its own block: those that several branches test, and tests of
 *          equality on a register that is set to a constant somewhere. */
#ifndef PASSES_FLOW_CONDITIONS_H
#define PASSES_FLOW_CONDITIONS_H

#include "passes/flow/function.h"

typedef uint64_t outcomes; /* two bits for each compare: it may be false, and it may be true */
#define ALL_OUTCOMES UINT64_MAX
enum { MAX_CONDITIONS = 31 }; /* which leaves two bits to the caller */

struct outcome_change {
    outcomes changed, possible; /* the second is part of the first */
};

/* NULL if there is no such compare. */
const struct conditions *find_conditions(const struct function *function);
struct outcome_change outcome_change_at(const struct conditions *conditions, const struct node *node);
/* Those that remain of `possible` on the way from one block to another, or 0 if they rule that way out. */
outcomes outcomes_on_edge(const struct conditions *conditions, uint32_t from, uint32_t to, outcomes possible);

#endif
