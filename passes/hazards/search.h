/* Which hazards does a function run into, and where would their cures stand?
 *
 * Needs:   the control-flow graph, and the table in isa/effects/hazards.c.
 * Tracks:  every path, back edges included. windows.c has the hazards that so many instructions end, and
 *          lasting.c those that only a certain instruction does. Each cure counts for what follows it.
 * Limits:  another function's instructions are not seen. Across a call, lint assumes the best and insertion
 *          the worst, and so they do where a graph is too tangled to search in linear time. */
#ifndef PASSES_HAZARDS_SEARCH_H
#define PASSES_HAZARDS_SEARCH_H

#include "isa/effects/hazards.h"
#include "passes/flow/function.h"

enum hazard_goal {
    REPORT_HAZARDS,
    CURE_OUR_HAZARDS, /* those in which inserted code takes part, if only as a branch between the two */
    CURE_ALL_HAZARDS,
};

struct violation {
    const struct hazard *hazard;
    const struct node *then;
    const struct node *first, *between; /* for a report, as far as they were found */
    struct reg reg;                     /* that the two share; its count is 0 if there is none */
    uint32_t place;                     /* the node that the cure precedes */
    unsigned missing;                   /* wait states, or by how much a field is too loose */
};

struct violations {
    VEC(struct violation) all;
};

/* In no order. If there are `heads`, a cure goes before a node's head unless the hazard starts after that. */
struct violations find_hazards(const struct function *function, enum hazard_goal goal, const uint32_t *heads);

/* The field of `then` to tighten, with its new value, or WORD_NONE if the cure is an instruction. */
enum word violation_field(const struct violation *violation, unsigned *value);

#endif
