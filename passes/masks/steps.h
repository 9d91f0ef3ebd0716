/* Private to the mask analysis and the lane flow: what each instruction and edge does to a set of lane
 * states. */
#ifndef PASSES_MASKS_STEPS_H
#define PASSES_MASKS_STEPS_H

#include "passes/flow/worklist.h"
#include "passes/masks/loops.h"
#include "passes/masks/masks.h"

/* The values that every function has. The last two have the lowest variables. */
enum { VALUE_ZERO, VALUE_ONES, VALUE_ENTRY, VALUE_QUADS, FIXED_VALUES };
enum { ENTRY_VARIABLE, QUADS_VARIABLE, FIXED_VARIABLES };

enum step_kind {
    STEP_BORN,    /* `subject` is a variable that gets its value here */
    STEP_REQUIRE, /* keeps the states in `set` */
    STEP_QUADS,   /* the same for the MASK_WQM value `subject`, whose `set` depends on the states that come */
    STEP_FORGET,  /* `subject` is a variable that nothing reads any more */
};

struct step {
    uint32_t kind : 2, subject : 30;
    lanes set;
};

struct edge_facts {
    uint32_t tested; /* a value that the branch has just compared with zero, or NONE */
    bool is_zero;
    /* After a test, the first step says what is presumed, and the others what is certain. Where the value is
     * not zero, that step lets nothing pass until some lane is known to have the bit. */
    struct step_range steps;
};

struct mask_steps {
    VEC(struct step) all;
    struct edge_facts **edges; /* by block and edge */
    lanes *at_start;           /* by block */
    const struct loop_range *loops;
    uint32_t searches;
    bool halves_differ; /* so what no lane of this half does, one of the other may */
};

/* Counts other work against the budget of the set operations. False once that is used up. */
static inline bool spend(struct masks *masks, uint64_t work)
{
    masks->space.work_left -= work < masks->space.work_left ? work : masks->space.work_left;
    return masks->space.work_left;
}

static inline uint32_t input_count(const struct masks *masks, const struct mask_value *value)
{
    return value->kind == MASK_JOIN ? masks->function->blocks.at[value->block].predecessors.count : 0;
}

/* masks.c: with nothing found yet. */
struct masks *masks_new(struct function *function, unsigned half);
/* values/: sets `values`, the values of `points`, the kills, and what each edge has tested. */
void find_mask_values(struct masks *masks);
void mark_uniform_values(struct masks *masks);
/* The uniform value that decides a test of `tested`, or NONE. */
uint32_t deciding_flag(const struct masks *masks, uint32_t tested);
/* What taking the edge says about that flag. */
lanes flag_relation(struct masks *masks, const struct edge_facts *edge);
/* steps.c: gives each node and edge its steps. */
void plan_steps(struct masks *masks);
/* Backward, the result is the states from which some run leads into `set`. */
lanes run_steps(struct masks *masks, struct step_range range, lanes set, enum direction direction);

#endif
