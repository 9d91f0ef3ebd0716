/* Private to the mask analysis and the lane flow: what each instruction and edge does to a set of lane
 * states. */
#ifndef PASSES_MASKS_STEPS_H
#define PASSES_MASKS_STEPS_H

#include "passes/flow/worklist.h"
#include "passes/masks/masks.h"

/* The values that every function has. The last two are also the two lowest variables. */
enum { VALUE_ZERO, VALUE_ONES, VALUE_ENTRY, VALUE_QUADS, FIXED_VALUES };

enum step_kind {
    STEP_BORN,    /* `subject` is a variable that gets its value here */
    STEP_REQUIRE, /* keeps the states in `set` */
    STEP_QUADS,   /* the same for the MASK_WQM value `subject`, whose `set` depends on the states that come */
    STEP_FORGET,  /* `subject` is a variable that nothing reads any more */
};

struct step {
    enum step_kind kind;
    uint32_t subject;
    lanes set;
};

struct edge_facts {
    uint32_t known_empty; /* a value that the branch has just found to be zero, or NONE */
    struct step_range steps;
};

struct mask_steps {
    VEC(struct step) all;
    struct edge_facts **edges; /* by block and edge */
    lanes *at_start;           /* by block */
    uint32_t searches;
};

/* Counts other work against the budget of the set operations. False once that is used up. */
static inline bool spend(struct masks *masks, uint64_t work)
{
    masks->space.work_left -= work < masks->space.work_left ? work : masks->space.work_left;
    return masks->space.work_left;
}

/* values.c: sets `values`, the values of `points`, and each edge's `known_empty`. */
void find_mask_values(struct masks *masks);
/* copies.c */
void drop_copies(struct masks *masks);
uint32_t input_count(const struct masks *masks, const struct mask_value *value);
/* steps.c: gives each value its variable, and each node and edge its steps. */
void plan_steps(struct masks *masks);
/* Backward, the result is the states from which some run leads into `set`. */
lanes run_steps(struct masks *masks, struct step_range range, lanes set, enum direction direction);

#endif
