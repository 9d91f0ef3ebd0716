/* What a lint rule is given, and how it reports. Each rule is one file, rules/NAME.c. */
#ifndef PASSES_LINT_RULE_H
#define PASSES_LINT_RULE_H

#include "passes/masks/masks.h"
#include "passes/rules/names.h" /* enum rule, and each check_NAME */

/* The checking of one function. */
struct lint_context {
    struct function *function;
    struct masks *masks;           /* for the rules that need them, which run once for each half of exec */
    const struct managed *managed; /* or NULL */
    bool exec_is_broken;           /* a rule has found that, so what follows from it is not reported */
    struct missing_wait *const *missing_waits; /* private to waits.c */
    struct violations *hazards;                /* private to hazards.c */
    bool *is_explained;                        /* by node, or NULL: see passes/lint/stories.h */
    struct linter *linter;
};

/* Starts a finding at `node`. `cause` is the instruction to blame, which may be the same one: a rule reports
 * each cause once, however many instructions or macro expansions show it. Returns whether it was kept, and so
 * needs its notes. */
bool finding(struct lint_context *lint, enum rule rule, const struct node *node, const struct node *cause,
             const char *format, ...) PRINTF_LIKE(5);
/* Adds to the last finding, if that was kept. Does nothing for a NULL node. */
void finding_note(struct lint_context *lint, const struct node *node, const char *format, ...) PRINTF_LIKE(3);
/* The last note: what to do about it. */
void finding_fix(struct lint_context *lint, const char *format, ...) PRINTF_LIKE(2);
/* A register as text, for a message. */
const char *register_name(struct lint_context *lint, struct reg reg);

#endif
