/* What becomes of the result of an `s_getpc_b64`: the sums that are made of it, and its other uses. */
#ifndef PROGRAM_PC_SEQUENCE_H
#define PROGRAM_PC_SEQUENCE_H

#include "program/readers.h"

/* The addition to one half of the address. */
struct pc_half {
    const struct item *addition; /* NULL if the high half has none */
    /* What holds the amount: the addition, or one like `s_add_i32 s2, label, 4` that puts it in a register.
     * NULL if the amount is computed. */
    const struct item *holder;
    int64_t number;   /* the holder's literal or else its inline constant, unless that is pending */
    int64_t bias;     /* what the holder adds to that */
    bool is_doubtful; /* the holder stands before the `s_getpc_b64`, so another path may bring another amount
                       */
};

struct pc_sum {
    struct pc_half low, high;
    bool subtracts;
    bool loses_sign; /* the amount's magnitude is subtracted: one direction of a long branch that has two */
};

struct pc_sequence {
    const struct item *get_pc;
    uint32_t pc; /* the offset that it gives */
    VEC(struct pc_sum) sums;
    VEC(const struct item *) other_uses; /* of the low half; neither copies nor jumps to it */
    bool is_jumped_to;
    bool is_lost; /* there may be more uses than these */
};

static inline bool is_get_pc(const struct item *item)
{
    return item->kind == ITEM_INSTRUCTION && isa_action(&item->instruction) == DOES_GET_PC;
}

/* Whatever leaves the registers alone may stand in between, such as waits, and so may the sign extension of
 * the high half. `get_pc` may also be a call or a sum, whose result is then followed. */
struct pc_sequence find_pc_sequence(struct reader_search *search, const struct item *get_pc);

/* The two directions of a long branch share their distance. */
const struct pc_sum *first_sum_with_holder(const struct pc_sequence *sequence, const struct pc_sum *sum);

/* Where a move or a selection puts what it read from `reg`. False for any other instruction. */
bool copies_register(const struct item *item, const struct operand_list *operands, unsigned reg,
                     unsigned *to);

/* How far the sum leads from the `pc`, if its amounts are `low` and `high`. */
int64_t pc_sum_distance(const struct pc_sum *sum, int64_t low, int64_t high);

static inline uint32_t literal_offset(const struct item *item)
{
    return item->offset + item->instruction.size - (uint32_t)sizeof *item->instruction.words;
}

#endif
