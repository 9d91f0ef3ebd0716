/* Mends what inserted instructions have disturbed. These passes see plain items, and tell ours from the
 * source's by their `reason`. Each returns false after an error. */
#ifndef PASSES_EDIT_REPAIR_H
#define PASSES_EDIT_REPAIR_H

#include "passes/edit/edit.h"

/* All of those below, in order. It comes after every pass that inserts code, and may take more SGPRs. */
bool repair_code(struct program *program);

/* Inserts waits for the memory counters. */
bool repair_waits(struct program *program);
/* Cures each hazard in which an inserted instruction takes part. */
bool repair_hazards(struct program *program);
/* Turns branches that do not reach into long ones. Sets `changed` if there were any. */
bool repair_branches(struct program *program, bool *changed);
/* These two correct counts by what was inserted, so each may run only once. */
bool repair_delays(struct program *program);
bool repair_sequences(struct program *program);

/* For each node, the `s_clause` or `s_getpc_b64` whose sequence it is part of, or else the node itself. */
uint32_t *sequence_heads(const struct function *function);

/* Whether it holds both inserted code and one of the source's instructions that does `action`. */
bool has_code_inserted_among(const struct editable *editable, enum action action);

#endif
