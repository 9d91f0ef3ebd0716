/* Which registers does the code that a call leads to use?
 *
 * Needs:   a program that is laid out.
 * Tracks:  all code that control reaches from the call, whatever function it stands in, up to its returns.
 * Joins:   the union. Sets only grow, so recursion settles.
 * Limits:  code in other files follows a calling convention, and so do the registers that gfxas has yet to
 *          pick for a managed callee. A call to an unknown place may also lead to any label whose address is
 *          taken. A register that a callee saves and puts back counts as used. */
#ifndef PASSES_FLOW_CALLEES_H
#define PASSES_FLOW_CALLEES_H

#include "passes/flow/function.h"
#include "passes/flow/register_set.h"

/* What concerns the caller's choice of lanes. */
enum { CALLEE_DERIVES = 1, CALLEE_SETS_EXEC = 2, CALLEE_HAS_MATRIX = 4, CALLEE_HAS_BARRIER = 8 };

struct callee_use {
    struct register_set named;   /* by its instructions; with indexing, every VGPR that may be meant */
    struct register_set inputs;  /* read before they are written */
    struct register_set results; /* the vector registers that it writes */
    struct register_set loading; /* by scalar loads that it may leave in flight */
    uint8_t habits;              /* CALLEE_ */
    bool follows_convention;     /* in some part, whose registers `named` lacks */
    location unclear;            /* of what may read any SGPR, if there is such a thing */
};

/* Whether control goes from the node to code that the function's graph lacks. A return is such a node. */
static inline bool hands_over(const struct node *node)
{
    return node->traits & TRAIT_CALL ||
           (node->traits & TRAIT_BRANCH && node->target == NONE && !node->has_targets);
}

/* Whether the code before a node works out or loads a register's value, and does not just get or copy it. */
bool is_computed(const struct function *function, const struct node *node, unsigned reg);
/* Whether a jump to no known place goes back to a caller. `links` are where calls leave their address. */
bool is_return(const struct function *function, const struct node *node, const struct register_set *links);

static inline bool uses_barrier(const struct node *node)
{
    return node->action == DOES_BARRIER || node->action == DOES_SIGNAL_BARRIER ||
           node->action == DOES_AWAIT_BARRIER;
}

/* For a node that `hands_over`. */
const struct callee_use *callee_use(const struct function *function, const struct node *node);
/* Its callee's habits, or none where a pointer leaves that open. */
unsigned callee_habits(const struct function *function, const struct node *node);
/* Adds the registers in which nothing of ours can be kept across a call. */
void add_spoiled_by_call(const struct function *function, const struct node *call, struct register_set *set);

#endif
