/* May a later test pick out the same lanes as an earlier one?
 *
 * The masks take any two compares to be independent. But code that repeats a test, or tests a flag that it
 * set in a branch, knows better. So each mask gets the set of inputs that it is computed from: the lane's
 * ids, and loads. A test that has no other inputs than an earlier one is given the benefit of the doubt. */
#ifndef PASSES_MASKS_GUARDS_H
#define PASSES_MASKS_GUARDS_H

#include "passes/masks/masks.h"

/* Starts zeroed, but for `masks`. */
struct guards {
    struct masks *masks;
    struct guard *execs, *selectors; /* by node */
};

/* Whether exec at `use`, or a select on the way there, may leave out just the lanes that were off at `write`.
 */
bool may_repeat_test(struct guards *guards, const struct node *write, const struct node *use);

#endif
