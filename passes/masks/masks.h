/* What exec and every saved mask hold at each instruction.
 *
 * Needs:   the control-flow graph and the stack slots.
 * Tracks:  one lane. Each value that can reach exec is a bit of that lane, and each instruction has the
 *          set of combinations that the bits can have there. So "a subset of", "equal to" and "never on
 *          together" are all one question: can some lane be in this state?
 * Joins:   the union of the sets. There are finitely many states, so loops settle, with relations such as
 *          "exec | break mask is the mask at the loop's start" intact.
 *          The lane's number is part of its state, and so is each scalar condition that a branch tests, which
 *          leaves impossible paths with no state at all.
 * Limits:  a wave64 mask is followed one half at a time. Gives up beyond a budget of work. */
#ifndef PASSES_MASKS_MASKS_H
#define PASSES_MASKS_MASKS_H

#include "passes/flow/walk.h"
#include "passes/masks/lane_bdd.h"

/* A value stands for one dword of a mask, however often it is copied or spilt. */
enum mask_kind {
    MASK_ZERO,
    MASK_ONES,
    MASK_ENTRY,    /* what `place` held at entry */
    MASK_QUADS,    /* the whole quads of exec at entry */
    MASK_DATA,     /* a constant, or nothing that is understood */
    MASK_COMPARED, /* some of the lanes of `a`, which is exec */
    MASK_LOGIC,    /* `logic` of `a` and `b` */
    MASK_EITHER,   /* `a` or `b`, by scc */
    MASK_WQM,      /* the whole quads of `a` */
    MASK_JOIN,     /* one of `inputs`, by the block's predecessors */
    MASK_COPY,     /* of `a`; nothing refers to one once the values are complete */
};

struct mask_value {
    uint8_t kind, logic;
    bool was_exec : 1, is_constant : 1;
    bool is_uniform : 1;  /* every lane has the same bit */
    bool is_live : 1;     /* see is_live_mask */
    uint32_t bits;        /* of a constant */
    uint32_t place;       /* where it was first put: a register, or a number above those for a spill */
    uint32_t block, node; /* `node` is NONE at the start of a block */
    uint32_t a, b;
    lanes set; /* see masks_in */
    uint32_t *inputs;
    uint32_t variable, search; /* private to the analyses */
};

struct step_range {
    uint32_t first, end;
};

/* The masks at one instruction. */
struct mask_point {
    lanes states; /* over all that the instruction reads and writes; empty if no lane can get here */
    uint32_t exec, next_exec; /* values, before it and after it */
    uint32_t killed;          /* the lanes that left the live mask */
    uint32_t outer;           /* exec as it was when WWM was entered; NONE where that is surely over */
    uint32_t selector;        /* the mask of a `v_cndmask` where lanes may be unwritten or stale, else NONE */
    uint32_t logic;           /* the MASK_LOGIC value that it makes, or NONE */
    struct step_range steps;  /* private to the analyses */
    bool enters_wwm, in_wwm;
};

/* `node` takes lanes from the live mask, and the branch that tests the result leaves the shader if none is
 * left. */
struct kill {
    const struct node *node;
    uint32_t before, after; /* values */
};

/* What a `func` leaves in a callee-saved SGPR that has held a mask. */
struct returned_mask {
    const struct node *user, *exit;
    uint32_t reg, value;
};

struct masks {
    struct function *function;
    unsigned half; /* 0 for exec_lo, 1 for exec_hi */
    struct lane_space space;
    VEC(struct mask_value) values;
    struct mask_point *points; /* by node */
    uint32_t entry, quads;     /* values that can be asked about anywhere */
    bool changes_exec, has_wwm, has_wqm, has_kill;
    struct kill *kills; /* see kill_in */
    VEC(struct returned_mask) returned;
    struct walker walker;

    /* Private to the analyses. All but the first are made when they are first asked for. */
    struct mask_steps *steps;
    struct masks *other_half;
    struct needs *needs;
    struct misses *misses;
    struct slot_seats *slot_seats;
    struct spill_lanes *spill_lanes;
};

/* Every node that control reaches, in the order of the blocks. */
#define EACH_REACHED(node, function)                                                                         \
    VEC_EACH (node##_block, &(function)->blocks)                                                             \
        EACH_NODE (node, function, node##_block)

/* NULL after giving up on the function. */
struct masks *masks_analyse(struct function *function, unsigned half);

static inline const struct mask_point *point_of(const struct masks *masks, const struct node *node)
{
    return &masks->points[node_index(masks->function, node)];
}

/* The kill that the block's branch belongs to, or NULL. */
static inline const struct kill *kill_in(const struct masks *masks, uint32_t block)
{
    return masks->has_kill && masks->kills[block].node ? &masks->kills[block] : NULL;
}

/* The states in which a lane's bit of `value` is set. Values that are never needed together share a variable,
 * so ask only about those of the node's point, and those that it or a later node reads. */
static inline lanes masks_in(const struct masks *masks, uint32_t value)
{
    return value == NONE ? NO_LANES : masks->values.at[value].set;
}

/* Whether at `node` some lane can be in `a` and not in `b`. */
bool masks_exceed(struct masks *masks, const struct node *node, uint32_t a, uint32_t b);

/* The states at `node` of the lanes that are on. */
lanes lanes_on(struct masks *masks, const struct node *node);
/* The states at `node` of the lanes that are off. */
lanes lanes_off(struct masks *masks, const struct node *node);
/* The states of the lanes that have their bit set, of those that are in this half of the wave. */
lanes lanes_among(struct masks *masks, uint64_t numbers);
/* A bit for each lane of the wave that can be on at `node`, or off. */
uint64_t lane_numbers_at(struct masks *masks, const struct node *node, bool are_on);
/* Whether a lane that was on at entry can be off at `node`, with no mask left that has it. */
bool has_unrecorded_lanes(struct masks *masks, const struct node *node);
/* A value that is `wanted` among those from which `value` can take its lanes, or NONE. `joined` tells that it
 * arrives on some paths only. */
uint32_t find_source(struct masks *masks, uint32_t value,
                     bool (*wanted)(struct masks *masks, const struct mask_value *value, bool joined));
/* Gives up on the function if the questions so far have used up the budget. Their answers were then "no". */
bool masks_within_budget(struct masks *masks);

static inline bool turns_lanes_on(struct masks *masks, const struct node *node)
{
    const struct mask_point *point = point_of(masks, node);
    return masks_exceed(masks, node, point->next_exec, point->exec);
}

static inline bool turns_lanes_off(struct masks *masks, const struct node *node)
{
    const struct mask_point *point = point_of(masks, node);
    return masks_exceed(masks, node, point->exec, point->next_exec);
}

enum exec_mode { MODE_EXACT, MODE_WQM, MODE_WWM };

/* The mode in which `node` runs. Outside WWM, any lane that was off at entry counts as a helper once the
 * function has an `s_wqm` that may reach exec. */
enum exec_mode masks_mode(struct masks *masks, const struct node *node);

#endif
