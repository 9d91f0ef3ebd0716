/* Where do jumps and calls through registers lead?
 *
 * Needs:   the nodes, with the targets of direct branches.
 * Tracks:  the scalar values, along the edges that they themselves reveal. A branch on a test of known
 *          numbers takes each number its own way. With contexts, a subroutine is followed apart for each call
 *          of it.
 * Joins:   as values.h says.
 * Limits:  a jump has targets only if all are known. Registers are followed one by one, so a sum of two
 *          choices has every pairing. */
#ifndef PASSES_FLOW_JUMPS_TRACE_H
#define PASSES_FLOW_JUMPS_TRACE_H

#include "base/number_map.h"
#include "passes/flow/scalars/scalar.h"

/* A node in a context. Context 0 is the function itself; any other is one call of a subroutine. */
typedef uint64_t spot;

static inline spot spot_of(uint32_t context, uint32_t node)
{
    return (uint64_t)context << 32 | node;
}

static inline uint32_t context_of(spot place)
{
    return (uint32_t)(place >> 32);
}

/* aim.c: for spots, and for the results of `code_address`. */
void sort_numbers(uint64_t *numbers, uint32_t count);

/* What a jump or call does in one context. */
struct aim {
    spot place;
    struct scalar address;
    VEC(spot) targets;  /* in the function; none if it may lead elsewhere too */
    bool is_impossible; /* a test of known numbers leads round it */
};

struct trace {
    VEC(struct aim) aims;
    struct number_map aim_at; /* by spot */
    uint32_t context_count;   /* of those by call */
};

/* What is followed apart. Threaded code keeps values that go with the address which it last took. */
enum contexts { CONTEXTS_NONE, CONTEXTS_BY_CALL, CONTEXTS_BY_LAST_PC };

/* Lives in the function's arena. False if it would take too long. */
bool trace_jumps(const struct function *function, enum contexts contexts, enum choosing choosing,
                 struct trace *trace);

/* NULL if control never gets there. */
static inline const struct aim *aim_of(struct trace *trace, spot place)
{
    const uint32_t index = *number_map_at(&trace->aim_at, place);
    return index == NUMBER_ABSENT ? NULL : &trace->aims.at[index];
}

/* Whether it is a call, or a jump through a register. */
static inline bool needs_aim(const struct node *node)
{
    return node->traits & (TRAIT_INDIRECT | TRAIT_CALL);
}

#endif
