/* Follows one property of each lane of each VGPR dword through a function: the lanes in which a register is
 * undefined, still needed, or stale. A rule says what each instruction does to it.
 *
 * Needs:   the masks.
 * Tracks:  for each holder that the rule chose, the lane states in which the property holds. They move
 *          through every change of mask as the states themselves do, so what a branch wrote stays apart
 *          from what its `else` reads.
 * Joins:   the union, so loops settle. */
#ifndef PASSES_MASKS_LANE_FLOW_H
#define PASSES_MASKS_LANE_FLOW_H

#include "passes/flow/worklist.h"
#include "passes/masks/holders.h"
#include "passes/masks/masks.h"

struct lane_fact {
    lanes set;
    uint32_t cause; /* a node that put lanes into the set, or NONE */
};

struct lane_flow {
    struct masks *masks;
    enum direction direction;
    unsigned facts_per_holder;
    /* Changes the facts as `node` does. Backward, they are those after it, in terms of the masks
     * before it. */
    void (*step)(struct lane_flow *flow, const struct node *node);
    /* Forward only, and may be NULL: sets the facts at entry, which are otherwise empty. */
    void (*start)(struct lane_flow *flow, lanes everywhere);
    void *context;
    bool settled; /* in the last visit of each node, when findings are due */

    uint32_t *first_fact; /* private: by holder, 1 + its place in `facts` */
    uint32_t *seat_fact;  /* the same by seat (passes/masks/slot_seats.h) */
    uint32_t fact_count;
    struct lane_fact *facts;
};

/* A holder is a register or a stack slot (passes/masks/holders.h). */
void flow_follow(struct lane_flow *flow, unsigned holder);
void flow_follow_writes(struct lane_flow *flow, const struct node *node);
/* Every VGPR that the function writes, and the stack. One that only lane moves touch can miss nothing, and is
 * left out. */
void flow_follow_vectors(struct lane_flow *flow);
void flow_follow_slots(struct lane_flow *flow);
/* Does nothing if no holder is followed. */
void flow_run(struct lane_flow *flow);

static inline bool flow_follows(const struct lane_flow *flow, unsigned holder)
{
    return flow->first_fact && flow->first_fact[holder];
}

/* NULL if the holder is not followed. */
static inline struct lane_fact *flow_fact(const struct lane_flow *flow, unsigned holder)
{
    return flow_follows(flow, holder) ? &flow->facts[flow->first_fact[holder] - 1] : NULL;
}

/* Empties the facts of every stack slot. */
void flow_forget_slots(struct lane_flow *flow);
/* `fact` and `more` together. The first cause stays. */
struct lane_fact flow_join(struct lane_flow *flow, struct lane_fact fact, struct lane_fact more);
/* All dwords of an operand together. */
struct lane_fact flow_read(struct lane_flow *flow, const struct operand *operand);
/* The lanes `written` take their state from `with`; the others keep theirs. `fact` may be NULL. */
void flow_write(struct lane_flow *flow, struct lane_fact *fact, lanes written, struct lane_fact with);

#define EACH_WRITTEN_VGPR(number, operand, node)                                                             \
    EACH_OPERAND (operand, node)                                                                             \
        for (unsigned number = operand->reg.first;                                                           \
             operand->writes && is_vector_register(operand) && covers(operand, number); number++)

#endif
