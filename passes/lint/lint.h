/* Checks a program's use of exec. Findings are warnings, each under its rule's name. */
#ifndef PASSES_LINT_LINT_H
#define PASSES_LINT_LINT_H

#include "passes/lint/rule.h"

struct lint_rule {
    const char *name;
    const char *text; /* a summary on the first line, then Markdown */
    void (*check)(struct lint_context *lint);
    bool needs_masks;
};

/* In the order in which they run. */
extern const struct lint_rule lint_rules[RULE_COUNT];

/* NULL if there is none. */
const struct lint_rule *lint_rule_named(const char *name);

struct lint_options {
    enum stage stage; /* for functions that state none; STAGE_UNKNOWN to guess */
    /* If set, it adds each function to `listing`. `masks` are exec_lo's, or NULL after giving up. */
    void (*list)(struct function *function, struct masks *masks, struct buffer *out);
    struct buffer *listing;
    bool omits_summary;
};

struct lint_counts {
    uint32_t checked, not_checked; /* functions */
    uint32_t findings;
};

/* `program` is laid out. Adds to `counts`. */
void lint_program(struct program *program, const struct lint_options *options, struct lint_counts *counts);
/* The same for its managed functions alone. In those, a whole-wave clobber is an error. */
void lint_managed(struct program *program, const struct lint_options *options, struct lint_counts *counts);

#endif
