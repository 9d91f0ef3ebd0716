/* Private to the linter's driver: the findings that the rules have made. */
#ifndef PASSES_LINT_FINDINGS_H
#define PASSES_LINT_FINDINGS_H

#include "base/number_map.h"
#include "passes/lint/lint.h"

struct linter {
    const struct lint_options *options;
    struct lint_counts *counts;
    struct number_map causes; /* that have a finding, in the whole program */
    struct callees *callees;  /* private to hazards.c */

    /* Of the function in hand. */
    VEC(struct finding) findings;
    bool kept_last;
    const struct node *silenced; /* the last finding's instruction, if the user turned that finding off */
};

/* Turns the function's findings into diagnostics, in address order, and forgets them. */
void report_findings(struct lint_context *lint);

#endif
