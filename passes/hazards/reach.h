/* Which instructions can a hazard reach at all, however far away it starts?
 *
 * Needs:   the control-flow graph, and each node's roles.
 * Tracks:  the registers that the row's first instructions have picked since something last ended the hazard.
 * Joins:   the union. Sets only grow, so loops settle.
 * Limits:  distances are not counted, so it errs towards yes. */
#ifndef PASSES_HAZARDS_REACH_H
#define PASSES_HAZARDS_REACH_H

#include "isa/effects/hazards.h"
#include "passes/flow/function.h"

/* An entry for each node. */
const bool *hazard_reach(const struct function *function, const struct hazard *hazard, const role_set *roles);

#endif
