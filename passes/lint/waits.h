/* What the rules about memory counters share. */
#ifndef PASSES_LINT_WAITS_H
#define PASSES_LINT_WAITS_H

#include "passes/hazards/missing_waits.h"
#include "passes/lint/rule.h"

/* The wait that is missing before the node, or NULL. The first call searches the function. */
const struct missing_wait *missing_wait_at(struct lint_context *lint, const struct node *node);
/* The instruction that started the access, or NULL for the caller's. */
const struct node *flight_node(const struct lint_context *lint, const struct flight *flight);
/* Ends a finding with notes at the access and at a wait that is too loose for it, and with the cure. */
void explain_missing_wait(struct lint_context *lint, const struct missing_wait *wait);
/* The instructions that wait for those counts, in quotes. */
const char *waits_text(const struct lint_context *lint, struct counts counts);

#endif
