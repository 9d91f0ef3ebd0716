/* Private to the search for hazards: the rows that apply, and each node's parts in them. */
#ifndef PASSES_HAZARDS_SURVEY_H
#define PASSES_HAZARDS_SURVEY_H

#include "passes/hazards/search.h"

#define ROW(number) (UINT64_C(1) << (number))
#define EACH_ROW(row, set)                                                                                   \
    for (row_set rest_##row = (set), row; rest_##row && (row = (row_set)__builtin_ctzll(rest_##row), true);  \
         rest_##row &= rest_##row - 1)

/* The rows in which an instruction plays each part. */
struct parts {
    row_set first, between, then, ends, forgets;
};

struct actor {
    struct parts parts;
    uint32_t call; /* for a callee's node, the function's own that leads to it */
    uint8_t wait_states, valus;
    bool is_transcendental, leaves, writes_memory, may_write_sgprs;
    bool is_summary; /* of paths in a callee, with no instruction of its own */
};

/* The cures that stand before a node. */
struct padding {
    row_set ends;
    uint8_t wait_states, valus;
    uint16_t cures; /* a bit for each enum cure */
};

struct survey {
    const struct function *function;
    enum hazard_goal goal;
    const uint32_t *heads; /* or NULL */
    uint32_t own_count;    /* of the nodes; the others are excerpts of callees */

    /* calls.c */
    struct callees *callees; /* or NULL */
    struct callee *callee;   /* that this survey reads, or NULL */
    unsigned depth;          /* how many callers wait for it */

    const struct hazard *rows[MAX_TARGET_HAZARDS];
    unsigned row_count;
    const struct casting *casting;
    struct allocation allocation;
    row_set rewritten; /* those of that shape */
    row_set only_ours; /* those that need an inserted instruction to count */

    struct actor *actors;    /* by node */
    struct parts present;    /* those of any actor */
    struct padding *padding; /* by node; NULL until there is some */
    struct violations found;

    /* paths.c */
    VEC(struct path) paths;
    struct block_visit *visits;
    uint32_t walk_count;
    uint64_t spare_steps;
};

/* What lies on a path between some point and the second instruction. */
struct gap {
    row_set alive;    /* the rows that nothing in it has ended */
    row_set parted;   /* those whose instruction between is in it */
    uint32_t between; /* such a node, or NONE */
    uint32_t unseen;  /* for HAZARD_FORWARDING, the second's operands that it does not write */
    uint8_t wait_states, valus, transcendentals;
    bool has_second_write; /* for HAZARD_FORWARDING */
    bool has_ours;
};

/* Adds a node to the gap, and returns whether the path is worth following further. */
typedef bool path_step(void *context, uint32_t node, struct gap *gap);

/* paths.c: follows every path backwards from `then`. False if that took too many steps. */
bool walk_paths(struct survey *survey, const struct node *then, struct gap start, path_step *step,
                void *context);

/* calls.c: puts a function with excerpts of its callees in the place of the survey's. */
void splice_callees(struct survey *survey);

/* search.c: finds the actors, with those of the callees. */
void cast_function(struct survey *survey);
/* Later searches take it that the cure is there. */
void add_violation(struct survey *survey, struct violation violation);
/* Whether operands that the row picks overlap; if so, sets `reg` to the second's. */
bool share_register(const struct hazard *hazard, const struct node *first, const struct node *then,
                    struct reg *reg);

/* blame.c: fills in the earlier instructions of a lasting hazard, which puts those operands of the second at
 * risk. False if they are too far apart after all. */
bool find_blame(struct survey *survey, unsigned row, uint32_t operands, struct violation *violation);

void find_lasting_hazards(struct survey *survey, unsigned row);
void find_window_hazards(struct survey *survey, row_set rows);

static inline void give_up(struct survey *survey, const struct node *node, const char *why)
{
    if (survey->found.gave_up)
        return;
    survey->found.gave_up = why;
    survey->found.gave_up_where = node_where(node);
}

static inline bool is_ours(const struct survey *survey, uint32_t node)
{
    return survey->only_ours && survey->function->nodes[node].is_inserted;
}

static inline uint32_t head_of(const struct survey *survey, uint32_t node)
{
    return survey->heads && node < survey->own_count ? survey->heads[node] : node;
}

static inline struct reg aligned_pairs(struct reg reg)
{
    const unsigned first = reg.first & ~1U;
    return (struct reg){(uint16_t)first, (uint8_t)((reg.first + reg.count + 1U - first) & ~1U), HALF_NONE};
}

static inline bool operands_overlap(const struct operand *a, const struct operand *b)
{
    return a->kind == OPERAND_REGISTER && b->kind == OPERAND_REGISTER && registers_overlap(a->reg, b->reg) &&
           (!a->reg.half || !b->reg.half || a->reg.half == b->reg.half);
}

#endif
