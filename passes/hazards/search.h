/* Which hazards does an instruction run into, and what would cure them?
 *
 * Needs:   the control-flow graph, and the table in isa/effects/hazards.c.
 * Tracks:  each path backwards from the instruction, back edges included, until something ends the
 *          hazard.
 * Limits:  one search takes a bounded number of steps, so time stays linear. Beyond them, and across a
 *          call, lint assumes the best and inserted code the worst that reach.h allows. Callers'
 *          instructions are not seen. */
#ifndef PASSES_HAZARDS_SEARCH_H
#define PASSES_HAZARDS_SEARCH_H

#include "isa/effects/hazards.h"
#include "passes/flow/function.h"

enum hazard_rows { LINT_HAZARDS, ALL_HAZARDS };

struct violation {
    const struct hazard *hazard;
    const struct node *first;   /* NULL if the search ran out of steps */
    const struct node *between; /* for the rows that have one */
    unsigned missing;           /* wait states, on the worst path */
    struct instruction cure[MAX_CURE_LENGTH];
    unsigned cure_length;
    bool cure_goes_after; /* the instruction, rather than before it */
};

/* `chosen` has an entry for each node, and leaves only the violations in which a marked node takes part, if
 * only as a branch between the two. NULL marks all. Returns NULL if the function can have no violation. */
struct hazard_search *hazard_search_new(const struct function *function, enum hazard_rows rows,
                                        const bool *chosen);
/* The rows that `node` violates as their second instruction. Returns how many there are. Each cure is enough
 * for its own row; of several runs of `s_nop` the longest will do, and of equal cures one. */
unsigned hazards_at(struct hazard_search *search, const struct node *node, struct violation out[MAX_HAZARDS]);
/* Later searches take it that `cure` stands before that node, on every path to it. One that was merged into
 * another takes no time. */
void hazard_search_add_cure(struct hazard_search *search, uint32_t before, const struct instruction *cure,
                            bool takes_time);

#endif
