/* The two things that lint knows by their spelling: entering WWM, and a kill. */
#ifndef PASSES_MASKS_IDIOMS_H
#define PASSES_MASKS_IDIOMS_H

#include "passes/flow/function.h"

/* Whether it saves exec and sets it to -1, or ends two moves that do so. */
bool enters_wwm(const struct function *function, const struct node *node);

/* The scalar operation in `block` that set the scc or vcc on which the block's branch decides, or NULL. */
const struct node *branch_condition(const struct function *function, const struct block *block);
/* The block's kill: it takes lanes from the live mask, and the branch leaves the shader if none is left. */
const struct node *kill_in(const struct function *function, const struct block *block);

/* The edge that a conditional branch follows when its condition is zero. */
static inline enum edge edge_if_zero(const struct node *branch)
{
    return branch->traits & TRAIT_ON_ZERO ? EDGE_TAKEN : EDGE_NEXT;
}

/* Whether it copies exec to a register, alone or beside changing it. */
bool saves_exec(const struct node *node);
/* Whether an export has a channel that is not `off`. */
bool exports_data(const struct node *node);

#endif
