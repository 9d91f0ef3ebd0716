/* What the two rules about hazards share. */
#ifndef PASSES_LINT_HAZARDS_H
#define PASSES_LINT_HAZARDS_H

#include "passes/lint/rule.h"

/* Reports the hazards that belong to RULE_EXEC_HAZARD, or to RULE_HAZARD. One search serves both. */
void report_hazards(struct lint_context *lint, enum rule rule);

#endif
