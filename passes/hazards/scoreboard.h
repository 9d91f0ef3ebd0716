/* Which accesses may be in flight at each instruction, and which wait would end each?
 *
 * Needs:   the control-flow graph, and isa/effects/accesses.c.
 * Tracks:  for each range of registers, the last access of each kind that holds it, and the fewest accesses
 *          that follow in order with that one. A wait for so many, or for fewer, ends it.
 * Joins:   all that is in flight on any path, with the lowest count. A flight is kept apart if its paths
 *          allow other outcomes of a compare, since a branch may yet rule out the others. The ranges and
 *          outcomes are few and the counts only fall, so loops settle, and no scoreboard grows with the
 *          function.
 * Limits:  addresses are not compared. A `func` starts with everything in flight, and a call ends all of it
 *          but the stores. */
#ifndef PASSES_HAZARDS_SCOREBOARD_H
#define PASSES_HAZARDS_SCOREBOARD_H

#include "isa/effects/accesses.h"
#include "passes/flow/conditions.h"
#include "passes/flow/register_set.h"

struct flight {
    struct access access;
    uint8_t behind;      /* the accesses in order behind it */
    uint16_t first, end; /* the registers that it holds, if any */
    uint32_t node;       /* that started it; NONE for the caller's */
    uint32_t loose_wait; /* the last wait on its counter, which did not end it; or NONE */
    outcomes possible;   /* on the paths where it is in flight */
    uint8_t marks;       /* a set of the visitor's own, joined by union */
};

struct scoreboard {
    const struct function *function;
    struct arena *arena; /* lasts while it is followed */
    VEC(struct flight) flights;
    struct register_set held; /* by any of them */
    bool holds_any;
    outcomes possible;
    uint8_t largest[COUNTER_COUNT];
    uint8_t lds_age;      /* see `lds_may_hold_data` */
    bool lds_was_awaited; /* `scoreboard_assume` has ended a load to LDS, on some path */
};

/* Sees the scoreboard before a reached node, and before any wait of the node's own. It is called again when
 * more paths are known, so only the last call for a node counts. It may end flights, and set their marks. */
typedef void scoreboard_visit(void *context, const struct node *node, struct scoreboard *board);
void follow_scoreboard(const struct function *function, scoreboard_visit *visit, void *context);
/* The same, and if it `heeds_branches` without the paths that conditions.h and parity.h rule out. */
void follow_scoreboard_under(const struct function *function, bool heeds_branches, scoreboard_visit *visit,
                             void *context);

/* Goes on as if this wait stood here. */
void scoreboard_assume(struct scoreboard *board, struct counts counts);
/* Goes on without the flights that `is_dropped` picks. */
void scoreboard_drop(struct scoreboard *board,
                     bool (*is_dropped)(const void *context, const struct flight *flight),
                     const void *context);

/* Whether on some path LDS has been written, by the function's own waits or by another function. */
bool lds_may_hold_data(const struct scoreboard *board);

static inline bool may_wait(const struct node *node)
{
    return node->action == DOES_WAIT || node->action == DOES_WAIT_IDLE ||
           node->action == DOES_WAIT_COUNTERS || node->action == DOES_WAIT_STORES ||
           node->traits & TRAIT_INTERPOLATION;
}

/* Whether it is a wait that adds an SGPR to its count. */
static inline bool has_computed_count(const struct node *node)
{
    return node->traits & TRAIT_SALU && may_wait(node) && node->operand_count &&
           node->operands[0].kind == OPERAND_REGISTER && node->operands[0].reg.first != REG_NULL;
}

/* Whether it tells the other waves that this one has arrived. */
static inline bool is_barrier(const struct node *node)
{
    return node->action == DOES_BARRIER || node->action == DOES_SIGNAL_BARRIER;
}

static inline unsigned node_accesses(const struct function *function, const struct node *node,
                                     struct access out[MAX_ACCESSES])
{
    return node->starts_access
               ? isa_accesses(&function->target, node->code, node->operands, node->operand_count, out)
               : 0;
}

/* What the instruction surely waits for before it starts. */
struct counts node_counts(const struct function *function, const struct node *node);

static inline bool flight_ends_at(const struct flight *flight, struct counts counts)
{
    return flight->behind >= counts.of[flight->access.counter];
}

/* Of one of the function's own. */
static inline struct reg flight_registers(const struct flight *flight)
{
    return (struct reg){flight->first, (uint8_t)(flight->end - flight->first), HALF_NONE};
}

/* Whether it is one of the function's own, and has yet to write a register. */
static inline bool flight_is_load(const struct flight *flight)
{
    return flight->end && flight->node != NONE && !access_holds_sources(flight->access);
}

#endif
