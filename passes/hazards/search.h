/* Which hazards does a function run into, and where would their cures stand?
 *
 * Needs:   the control-flow graph, and the table in isa/effects/hazards.c.
 * Tracks:  every path, back edges included. windows.c has the hazards that so many instructions end, and
 *          lasting.c those that only a certain instruction does. Each cure counts for what follows it.
 *          A pair with a call or a return between its two is the caller's: see calls.c.
 * Limits:  of a callee that is not known, lint assumes that it ends every hazard and insertion that it ends
 *          none. Where a graph is too tangled to search in linear time, lint gives up and insertion takes
 *          the worst case. Both give up on calls that are too deep or too large. */
#ifndef PASSES_HAZARDS_SEARCH_H
#define PASSES_HAZARDS_SEARCH_H

#include "base/number_map.h"
#include "isa/effects/hazards.h"
#include "passes/flow/function.h"

typedef uint64_t row_set; /* a bit for each row that applies to a function and a goal */

enum hazard_goal {
    REPORT_HAZARDS,
    CURE_OUR_HAZARDS, /* those in which inserted code takes part, if only as a branch between the two */
    CURE_ALL_HAZARDS,
};

struct violation {
    const struct hazard *hazard;
    const struct node *then;
    const struct node *first, *between; /* for a report, as far as they were found */
    const struct node *call;            /* that leads to one of the two, if that is a callee's */
    bool is_in_callee;                  /* the second is, so the cure precedes the call */
    struct reg reg;                     /* that the two share; its count is 0 if there is none */
    uint32_t place;                     /* the node that the cure precedes */
    unsigned missing;                   /* wait states, or by how much a field is too loose */
};

struct violations {
    VEC(struct violation) all;
    const char *gave_up; /* why there may be more, or NULL */
    location gave_up_where;
};

/* What searches have read of a program's callees, while it does not change. Start one as `{.arena = arena}`.
 */
struct callees {
    struct arena *arena;
    struct number_map indices;
    VEC(struct callee *) all, unsettled;
    uint64_t spent;
};

/* In no order. If there are `heads`, a cure goes before a node's head unless the hazard starts after that.
 * Calls are followed if there are `callees`. The `settled` rows are left out. */
struct violations find_hazards(const struct function *function, enum hazard_goal goal, const uint32_t *heads,
                               struct callees *callees, row_set settled);
/* The hazards that this code cannot bring about in the place of an instruction of the function. */
row_set hazards_unmoved_by(const struct function *function, const struct instruction *code, uint32_t count);

/* The field of `then` to tighten, with its new value, or WORD_NONE if the cure is an instruction. */
enum word violation_field(const struct violation *violation, unsigned *value);

#endif
