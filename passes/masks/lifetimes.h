/* Private to the steps: where each mask value is made and read, and the variable that it has meanwhile. */
#ifndef PASSES_MASKS_LIFETIMES_H
#define PASSES_MASKS_LIFETIMES_H

#include "passes/masks/steps.h"

/* A value is made, or read, or a rule may ask about it. */
struct touch {
    uint32_t node; /* NONE for a join, at the block's start, and for what its edges read */
    uint32_t value : 30;
    bool is_made : 1;
    bool is_last : 1; /* nothing reads the value afterwards */
};

struct lifetimes {
    VEC(struct touch) touches; /* in the order of the blocks; at each node what it makes comes first */
    uint32_t *first_touch;     /* by block, and one for the end */
    /* By block, `words` words with a bit for each seat: at its start, but for its joins, and at its end. */
    uint64_t *live_in, *live_out;
    uint32_t words;
};

/* A seat is a variable, and the one above it as a spare. */
static inline uint32_t seat_of(const struct masks *masks, uint32_t value)
{
    return (masks->values.at[value].variable - FIXED_VARIABLES) / 2;
}

static inline uint32_t seat_variable(uint32_t seat)
{
    return FIXED_VARIABLES + 2 * seat;
}

/* Sets each value's variable. The result is of no use if the budget runs out. */
struct lifetimes find_lifetimes(struct masks *masks, struct arena *arena);
/* The input that a join takes from that predecessor. */
uint32_t join_input(const struct masks *masks, uint32_t join, uint32_t from);

#define EACH_JOIN(join, lifetimes, block)                                                                    \
    for (const struct touch *join = (lifetimes)->touches.at + (lifetimes)->first_touch[block];               \
         join < (lifetimes)->touches.at + (lifetimes)->first_touch[(block) + 1] && join->node == NONE &&     \
         join->is_made;                                                                                      \
         join++)

#endif
