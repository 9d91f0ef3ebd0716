/* Sets of lane states, as binary decision diagrams.
 *
 * Every mask value is a variable: the bit that one lane has in it. A state gives each variable a value, and a
 * set holds the states that some lane can be in. Equal sets have equal numbers. */
#ifndef PASSES_MASKS_LANE_BDD_H
#define PASSES_MASKS_LANE_BDD_H

#include <stdbool.h>

#include "base/vec.h"

typedef uint32_t lanes;
enum { NO_LANES, ALL_LANES };

/* Further variables spell the lane's number within its half of the wave. They are decided first, so that
 * sets which differ only in their lanes share all the rest. */
enum { NUMBER_VARIABLES = 5, HALF_LANES = 1 << NUMBER_VARIABLES };

/* A function of two bits: bit (2 * a + b) of the table is its result. */
enum logic {
    LOGIC_A = 0xc,
    LOGIC_B = 0xa,
    LOGIC_AND = LOGIC_A & LOGIC_B,
    LOGIC_OR = LOGIC_A | LOGIC_B,
    LOGIC_XOR = LOGIC_A ^ LOGIC_B,
    LOGIC_WITHOUT = LOGIC_A & ~LOGIC_B,
    LOGIC_TRUE = 0xf,
    LOGIC_SAME = LOGIC_TRUE ^ LOGIC_XOR,
};

struct lane_space {
    struct arena *arena;
    VEC(struct decision) decisions;
    uint32_t *unique, table_size, memo_count;
    struct memo *memos;
    uint64_t work_left; /* once it is used up, every result is NO_LANES */
};

void lanes_start(struct lane_space *space, struct arena *arena, uint64_t work);
/* Higher variables are decided first, and so are the cheapest to add and to forget. */
lanes lanes_where(struct lane_space *space, uint32_t variable);
lanes lanes_apply(struct lane_space *space, enum logic logic, lanes a, lanes b);
/* The states that differ from one of `set` in that variable at most. */
lanes lanes_forget(struct lane_space *space, lanes set, uint32_t variable);

/* From a bit for each lane number to the states of those lanes, and back. */
lanes lanes_numbered(struct lane_space *space, uint32_t numbers);
uint32_t lanes_numbers(const struct lane_space *space, lanes set);

/* Whether some lane has the state in which only the variables below `count` are on. */
bool lanes_have_lowest(const struct lane_space *space, lanes set, uint32_t count);

static inline lanes lanes_and(struct lane_space *space, lanes a, lanes b)
{
    return lanes_apply(space, LOGIC_AND, a, b);
}

static inline lanes lanes_or(struct lane_space *space, lanes a, lanes b)
{
    return lanes_apply(space, LOGIC_OR, a, b);
}

static inline lanes lanes_without(struct lane_space *space, lanes a, lanes b)
{
    return lanes_apply(space, LOGIC_WITHOUT, a, b);
}

#endif
