/* What a lint rule is given, and how it reports. Each rule is one file, rule_NAME.c. */
#ifndef PASSES_RULE_H
#define PASSES_RULE_H

#include "passes/masks.h"

enum rule {
    RULE_EXEC_WAVE_SIZE,
    RULE_EXEC_HAZARD,
    RULE_SCC_CLOBBERED,
    RULE_EXEC_SAVE_CLOBBERED,
    RULE_LIVE_MASK_LOST,
    RULE_EXEC_NOT_RESTORED,
    RULE_EXEC_EMPTY,
    RULE_KILLED_LANES_REVIVED,
    RULE_WQM_SIDE_EFFECT,
    RULE_WQM_MISSING,
    RULE_WWM_SIDE_EFFECT,
    RULE_WWM_UNDEFINED_LANES,
    RULE_WWM_CLOBBER,
    RULE_COUNT,
};

/* The checking of one function. */
struct check {
    struct function *function;
    struct masks *masks;           /* for the rules that need them, which run once for each half of exec */
    const struct managed *managed; /* or NULL */
    bool exec_is_broken;           /* a rule has found that, so what follows from it is not reported */
    struct linter *linter;
};

/* Starts a finding at `node`. `cause` is the instruction to blame, which may be the same one: a rule reports
 * each cause once, however many instructions or macro expansions show it. */
void finding(struct check *check, enum rule rule, const struct node *node, const struct node *cause,
             const char *format, ...) PRINTF_LIKE(5);
/* Adds to the last finding, if that was kept. Does nothing for a NULL node. */
void finding_note(struct check *check, const struct node *node, const char *format, ...) PRINTF_LIKE(3);
/* The last note: what to do about it. */
void finding_fix(struct check *check, const char *format, ...) PRINTF_LIKE(2);
/* A register as text, for a message. */
const char *register_name(struct check *check, struct reg reg);

/* These need only the graph. */
void check_exec_wave_size(struct check *check);
void check_exec_hazard(struct check *check);
void check_scc_clobbered(struct check *check);
/* These need the masks. They run in this order, until `exec_is_broken`. */
void check_exec_save_clobbered(struct check *check);
void check_live_mask_lost(struct check *check);
void check_exec_not_restored(struct check *check);
void check_exec_empty(struct check *check);
void check_killed_lanes_revived(struct check *check);
void check_wqm_side_effect(struct check *check);
void check_wqm_missing(struct check *check);
void check_wwm_side_effect(struct check *check);
void check_wwm_undefined_lanes(struct check *check);
void check_wwm_clobber(struct check *check);

#endif
