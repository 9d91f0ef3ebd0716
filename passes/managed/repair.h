/* Mends what inserted instructions have disturbed. These passes see plain items, and tell ours from the
 * source's by their `reason`. Each returns false after an error. */
#ifndef PASSES_MANAGED_REPAIR_H
#define PASSES_MANAGED_REPAIR_H

#include "passes/managed/edit.h"

/* Cures each hazard in which an inserted instruction takes part. */
bool repair_hazards(struct program *program);

/* Some instructions count the ones after them, or their bytes: `s_clause`, and `s_getpc_b64` up to the
 * additions to its result. Returns the last node that `head` counts on, or `head` itself. */
uint32_t sequence_end(const struct function *function, uint32_t head);

static inline bool is_inserted(const struct node *node)
{
    return node->item->reason;
}

#endif
