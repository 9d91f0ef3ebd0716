/* Looks along every path from an instruction for another one. All walks of a function share a budget in line
 * with its size; once that is used up, they find nothing. */
#ifndef PASSES_FLOW_WALK_H
#define PASSES_FLOW_WALK_H

#include "passes/flow/worklist.h"

enum verdict { WALK_ON, WALK_NO_FURTHER /* on this path */, WALK_FOUND };

/* Starts zeroed, but for `function`. */
struct walker {
    const struct function *function;
    uint32_t *last_walk, walks; /* by block */
    VEC(uint32_t) waiting;
    uint64_t steps;
};

typedef enum verdict judge(const struct node *node, const void *context);

/* The first node that is judged WALK_FOUND, or NULL. `start` itself is judged only if a loop leads back to
 * it. */
const struct node *walk(struct walker *walker, const struct node *start, enum direction direction,
                        judge *judge, const void *context);
/* A node whose write to the register reaches `node`, or NULL. */
const struct node *walk_to_writer(struct walker *walker, const struct node *node, unsigned reg);
/* Whether a NULL may mean that a walk was cut short. */
bool walker_is_spent(const struct walker *walker);

/* By node, with one more for the end: whether some path gets past it before any that `stops`, which may be
 * NULL. It needs no graph and has no budget. Without `is_start`, paths start at the entry, and at each
 * pseudo-instruction, since those have no edges yet. */
const bool *find_passed(const struct function *function, const bool *is_start,
                        bool (*stops)(const struct node *node, const void *context), const void *context);

#endif
