/* Where does a register's value come from? The search runs backwards, and through copies and spills to lanes.
 *
 * It proves two things for the listing: that no jump takes an address from arithmetic that has no labels, and
 * that no other path brings another address or amount to an addition that has them. What is loaded or passed
 * to a function counts as a whole address. */
#include <stdlib.h>

#include "base/bisect.h"
#include "base/number_map.h"
#include "lift/operands.h"

enum { STEPS_PER_INSTRUCTION = 256, LEAST_STEPS = 1 << 16 };

/* What `reg` holds before the instruction `at`. */
struct query {
    uint32_t at;
    uint16_t reg, lane;
};

struct search {
    struct lifter *lifter;
    struct draft *draft;
    struct number_map seen; /* the last round that had a query */
    uint32_t round;
    uint64_t steps_left;
    VEC(struct query) pending;

    const struct item *arithmetic; /* the first origin that computes, and is not followed */
    uint32_t origins;
    bool leaves_function;
};

void lift_add_jump(struct lifter *lifter, struct draft *draft, uint32_t from, uint32_t to)
{
    *VEC_PUSH(lifter->scratch, &draft->jumps) = (struct jump){from, to};
}

void lift_add_landing(struct lifter *lifter, struct draft *draft, const struct item *jump, struct spot target)
{
    *VEC_PUSH(lifter->scratch, &lifter->landings) = (struct landing){{draft, jump->offset}, target, jump};
}

static int compare_landings(const void *left, const void *right)
{
    const struct jump *a = left, *b = right;
    return a->to != b->to ? (a->to < b->to ? -1 : 1) : (a->from > b->from) - (a->from < b->from);
}

void lift_sort_jumps(struct draft *draft)
{
    if (draft->jumps.count)
        qsort(draft->jumps.at, draft->jumps.count, sizeof *draft->jumps.at, compare_landings);
}

static bool falls_through(const struct item *item)
{
    return traits_run_on(isa_traits(&item->instruction));
}

bool lift_is_executed(struct lifter *lifter, struct spot spot)
{
    struct draft *draft = spot.draft;
    const struct item *item = lift_instruction_over(spot);
    if (item && !draft->is_executed) {
        draft->is_executed = ARENA_ARRAY(lifter->scratch, bool, draft->code.count);
        lift_sort_jumps(draft);
        bool runs = false;
        for (uint32_t i = 0, next = 0; i < draft->code.count; i++) {
            const struct item *each = &draft->code.at[i];
            for (; next < draft->jumps.count && draft->jumps.at[next].to <= each->offset; next++)
                runs |= draft->jumps.at[next].to == each->offset;
            draft->is_executed[i] = runs && !draft->claimed[each->offset];
            runs = draft->is_executed[i] && falls_through(each);
        }
    }
    return item && draft->is_executed[item - draft->code.at];
}

static bool is_new(struct search *search, uint64_t kind, struct query query)
{
    uint32_t *seen = number_map_at(&search->seen, kind << 63 | (uint64_t)query.lane << 48 |
                                                      (uint64_t)query.reg << 32 | query.at);
    const bool is_first = *seen != search->round;
    *seen = search->round;
    return is_first;
}

static void ask(struct search *search, const struct item *reader, unsigned reg, unsigned lane)
{
    const struct query query = {(uint32_t)(reader - search->draft->code.at), (uint16_t)reg, (uint16_t)lane};
    if (is_new(search, 0, query))
        *VEC_PUSH(search->lifter->scratch, &search->pending) = query;
}

static bool is_copy(const struct item *item, const struct operand *result,
                    const struct operand_list *operands)
{
    unsigned to;
    /* A long branch in either direction takes the magnitude of its distance. */
    if (isa_action(&item->instruction) == DOES_ABSOLUTE)
        return true;
    for (const struct operand *each = operands->at; each < operands->at + operands->count; each++) {
        if (is_source(each) && each != result && each->in_second_half == result->in_second_half)
            return copies_register(item, operands, each->reg.first, &to);
    }
    return false;
}

/* Returns whether what the register held before counts too. */
static bool take_writer(struct search *search, const struct item *item, const struct operand_list *operands,
                        struct query query)
{
    const struct operand *result = operand_writing(operands, query.reg), *source = &operands->at[1];
    const enum action action = isa_action(&item->instruction);
    if (action == DOES_READ_LANE) {
        ask(search, item, source->reg.first, lane_of(operands));
        return false;
    }
    if (action == DOES_WRITE_LANE) {
        const unsigned lane = lane_of(operands);
        if (is_source(source) && (lane == query.lane || lane == ALL_LANES || query.lane == ALL_LANES))
            ask(search, item, source->reg.first, ALL_LANES);
        return lane != query.lane || lane == ALL_LANES;
    }
    const bool copies = is_copy(item, result, operands);
    bool has_register = false, has_number = false;
    for (; source < operands->at + operands->count; source++) {
        if (source->in_second_half != result->in_second_half)
            continue;
        has_register |= is_source(source);
        has_number |= source->kind != OPERAND_REGISTER;
        if (copies && is_source(source))
            ask(search, item, source->reg.first + query.reg - result->reg.first, query.lane);
    }
    const uint32_t index = (uint32_t)(item - search->draft->code.at);
    if ((!copies || has_number) && is_new(search, 1, (struct query){.at = index}))
        search->origins++;
    const uint64_t traits = isa_traits(&item->instruction);
    const bool keeps = action == DOES_CONDITIONAL_MOVE;
    if (!copies && !keeps && action != DOES_PACK && (has_register || result->reads) &&
        traits & (TRAIT_SALU | TRAIT_VALU) && !(traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS)) &&
        !search->draft->is_followed[index] && !search->arithmetic)
        search->arithmetic = item;
    return keeps;
}

static bool take_namer(struct search *search, const struct item *item, struct query query)
{
    struct operand_list operands;
    item_operands(search->lifter->program, item, &operands);
    return !operand_writing(&operands, query.reg) || take_writer(search, item, &operands, query);
}

static bool is_whole_vector(struct query query)
{
    return query.reg >= REG_V0 && query.lane == ALL_LANES;
}

/* Returns whether the value is older than this instruction. */
static inline bool passes(struct search *search, const struct item *item, struct query query)
{
    /* A callee may return its result there. */
    if (is_whole_vector(query) && isa_traits(&item->instruction) & TRAIT_CALL) {
        search->leaves_function = true;
        return false;
    }
    return !may_name(item, query.reg) || take_namer(search, item, query);
}

static void take_jump(struct search *search, const struct jump *jump, struct query query)
{
    const uint64_t without_lanes = TRAIT_ON_EXEC | TRAIT_ON_ZERO;
    const struct item *item =
        jump->from < FROM_ANYWHERE ? lift_instruction_at(search->draft, jump->from) : NULL;
    if (!item)
        search->leaves_function = true;
    else if (!(is_whole_vector(query) && (isa_traits(&item->instruction) & without_lanes) == without_lanes) &&
             passes(search, item, query))
        ask(search, item, query.reg, query.lane);
}

/* Goes back to the start of the block, and from there to those that lead to it. */
static void answer(struct search *search, struct query query)
{
    const struct draft *draft = search->draft;
    const struct jump *jumps = draft->jumps.at;
    const struct item *item = &draft->code.at[query.at];
    uint32_t next = 0;
    BISECT(next, draft->jumps.count, i, jumps[i].to <= item->offset);
    const struct jump *last = &jumps[next - 1];
    for (; item > draft->code.at && item[-1].offset >= last->to; item--) {
        search->steps_left -= search->steps_left > 0;
        if (!falls_through(item - 1)) {
            search->leaves_function = true;
            return;
        }
        if (!passes(search, item - 1, query))
            return;
    }
    for (; next && jumps[next - 1].to == last->to; next--)
        take_jump(search, &jumps[next - 1], query);
    if (last->from != FROM_CALLER && item > draft->code.at && falls_through(item - 1) &&
        passes(search, item - 1, query))
        ask(search, item - 1, query.reg, query.lane);
}

/* Returns false if it gave up. */
static bool find_origins(struct search *search, const struct item *reader, unsigned reg)
{
    search->arithmetic = NULL;
    search->origins = 0;
    search->leaves_function = false;
    search->pending.count = 0;
    ask(search, reader, reg, ALL_LANES);
    while (search->pending.count && search->steps_left)
        answer(search, search->pending.at[--search->pending.count]);
    return search->steps_left;
}

static void check_addition(struct search *search, const struct item *addition)
{
    struct operand_list operands;
    item_operands(search->lifter->program, addition, &operands);
    for (const struct operand *each = operands.at; each < operands.at + operands.count; each++) {
        search->round++;
        if (is_source(each) && (!find_origins(search, addition, each->reg.first) ||
                                search->origins + search->leaves_function > 1))
            lift_lose_track(search->lifter, search->draft, addition);
    }
}

static void check_jump(struct search *search, const struct item *jump)
{
    struct operand_list operands;
    item_operands(search->lifter->program, jump, &operands);
    const struct operand *address = jump_address(&operands);
    if (address && (!find_origins(search, jump, address->reg.first) || search->arithmetic))
        lift_lose_track(search->lifter, search->draft, search->arithmetic ? search->arithmetic : jump);
}

void lift_check_origins(struct lifter *lifter, struct draft *draft)
{
    struct search search = {.lifter = lifter,
                            .draft = draft,
                            .seen.arena = arena_child(lifter->scratch),
                            .steps_left = LEAST_STEPS + (uint64_t)draft->code.count * STEPS_PER_INSTRUCTION};
    lift_sort_jumps(draft);
    /* All jumps share a round, since what one has passed is sound for the next. */
    VEC_EACH (jump, &draft->indirect_jumps)
        check_jump(&search, *jump);
    for (uint32_t i = 0; i < draft->code.count && !lifter->lost_at; i++) {
        if (draft->is_followed[i])
            check_addition(&search, &draft->code.at[i]);
    }
    arena_reset(search.seen.arena);
}
