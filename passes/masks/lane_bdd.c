#include "passes/masks/lane_bdd.h"

#include <string.h>

#include "base/number_map.h"

struct decision {
    uint32_t rank; /* the variable plus 1; 0 for the two ends */
    lanes off, on;
};

/* Recent results. One may be lost to another at any time. */
struct memo {
    uint32_t operation, a, b;
    lanes result;
};

/* Old results are seldom asked for again, so more memos would only fall out of the processor's cache. */
enum { FIRST_TABLE_SIZE = 128, MOST_MEMOS = 1 << 15, FORGETTING = LOGIC_TRUE + 1 };
enum { FIRST_NUMBER_RANK = 1 << 30 };

static uint32_t hash_of(uint32_t a, uint32_t b, uint32_t c)
{
    return hash_number(((uint64_t)a << 32 | b) * 0xff51afd7ed558ccd + c);
}

static uint32_t *unique_slot(const struct lane_space *space, struct decision wanted)
{
    for (uint32_t index = hash_of(wanted.off, wanted.on, wanted.rank);; index++) {
        uint32_t *slot = &space->unique[index & (space->table_size - 1)];
        const struct decision *found = &space->decisions.at[*slot];
        if (!*slot || (found->rank == wanted.rank && found->off == wanted.off && found->on == wanted.on))
            return slot;
    }
}

static void *renew(struct lane_space *space, void *table, size_t size)
{
    arena_release(space->arena, table);
    return arena_zeroed_block(space->arena, 1, size);
}

static void resize_tables(struct lane_space *space, uint32_t size)
{
    space->table_size = size;
    space->unique = renew(space, space->unique, size * sizeof *space->unique);
    if (size <= MOST_MEMOS) {
        space->memo_count = size;
        space->memos = renew(space, space->memos, size * sizeof *space->memos);
    }
    for (lanes set = ALL_LANES + 1; set < space->decisions.count; set++)
        *unique_slot(space, space->decisions.at[set]) = set;
}

void lanes_start(struct lane_space *space, struct arena *arena, uint64_t work)
{
    *space = (struct lane_space){.arena = arena, .work_left = work};
    VEC_RESERVE(arena, &space->decisions, FIRST_TABLE_SIZE / 2);
    *VEC_PUSH(arena, &space->decisions) = (struct decision){0, NO_LANES, NO_LANES};
    *VEC_PUSH(arena, &space->decisions) = (struct decision){0, ALL_LANES, ALL_LANES};
    resize_tables(space, FIRST_TABLE_SIZE);
}

static lanes decide(struct lane_space *space, uint32_t rank, lanes off, lanes on)
{
    if (off == on)
        return on;
    if (2 * space->decisions.count >= space->table_size)
        resize_tables(space, 4 * space->table_size);
    struct decision decision = {rank, off, on};
    uint32_t *slot = unique_slot(space, decision);
    if (!*slot) {
        *slot = space->decisions.count;
        *VEC_PUSH(space->arena, &space->decisions) = decision;
    }
    return *slot;
}

lanes lanes_where(struct lane_space *space, uint32_t variable)
{
    return decide(space, variable + 1, NO_LANES, ALL_LANES);
}

static struct memo *memo_for(const struct lane_space *space, struct memo question)
{
    return &space->memos[hash_of(question.a, question.b, question.operation) & (space->memo_count - 1)];
}

/* True if the result is known, or the work is used up. */
static bool recall(struct lane_space *space, struct memo *question)
{
    const struct memo *memo = memo_for(space, *question);
    if (memo->operation == question->operation && memo->a == question->a && memo->b == question->b)
        question->result = memo->result;
    else if (space->work_left)
        return !--space->work_left;
    return true;
}

/* If one side is fixed, or both are the same, the result depends on one set alone. */
static bool is_simple(enum logic logic, lanes a, lanes b, lanes *result)
{
    if (a > ALL_LANES && b > ALL_LANES && a != b)
        return false;
    lanes set = a > ALL_LANES ? a : b;
    unsigned outside = logic >> (2 * (a == ALL_LANES) + (b == ALL_LANES)) & 1;
    unsigned inside = logic >> (2 * (a != NO_LANES) + (b != NO_LANES)) & 1;
    *result = outside == inside ? inside : set;
    return outside <= inside;
}

lanes lanes_apply(struct lane_space *space, enum logic logic, lanes a, lanes b)
{
    struct memo memo = {logic, a, b, NO_LANES};
    if (is_simple(logic, a, b, &memo.result))
        return memo.result;
    memo.result = NO_LANES;
    if (recall(space, &memo))
        return memo.result;
    struct decision left = space->decisions.at[a], right = space->decisions.at[b];
    uint32_t rank = left.rank > right.rank ? left.rank : right.rank;
    lanes off =
        lanes_apply(space, logic, left.rank == rank ? left.off : a, right.rank == rank ? right.off : b);
    lanes on = lanes_apply(space, logic, left.rank == rank ? left.on : a, right.rank == rank ? right.on : b);
    memo.result = decide(space, rank, off, on);
    *memo_for(space, memo) = memo;
    return memo.result;
}

lanes lanes_forget(struct lane_space *space, lanes set, uint32_t variable)
{
    struct decision top = space->decisions.at[set];
    if (top.rank <= variable)
        return set;
    if (top.rank == variable + 1)
        return lanes_or(space, top.off, top.on);
    struct memo memo = {FORGETTING, set, variable, NO_LANES};
    if (recall(space, &memo))
        return memo.result;
    lanes off = lanes_forget(space, top.off, variable), on = lanes_forget(space, top.on, variable);
    memo.result = decide(space, top.rank, off, on);
    *memo_for(space, memo) = memo;
    return memo.result;
}

static lanes numbered_below(struct lane_space *space, uint32_t numbers, unsigned bits)
{
    const uint32_t all = UINT32_MAX >> (HALF_LANES - (1U << bits));
    if (!(numbers & all) || !(~numbers & all))
        return numbers & 1;
    const lanes off = numbered_below(space, numbers, bits - 1);
    return decide(space, FIRST_NUMBER_RANK + bits - 1, off,
                  numbered_below(space, numbers >> (1U << (bits - 1)), bits - 1));
}

lanes lanes_numbered(struct lane_space *space, uint32_t numbers)
{
    return numbered_below(space, numbers, NUMBER_VARIABLES);
}

uint32_t lanes_numbers(const struct lane_space *space, lanes set)
{
    static const uint32_t with_bit[NUMBER_VARIABLES] = {0xaaaaaaaa, 0xcccccccc, 0xf0f0f0f0, 0xff00ff00,
                                                        0xffff0000};
    const struct decision *top = &space->decisions.at[set];
    if (top->rank < FIRST_NUMBER_RANK)
        return set ? UINT32_MAX : 0;
    const uint32_t with = with_bit[top->rank - FIRST_NUMBER_RANK];
    return (lanes_numbers(space, top->off) & ~with) | (lanes_numbers(space, top->on) & with);
}

bool lanes_have_lowest(const struct lane_space *space, lanes set, uint32_t count)
{
    while (set > ALL_LANES) {
        const struct decision *top = &space->decisions.at[set];
        if (top->rank >= FIRST_NUMBER_RANK && lanes_have_lowest(space, top->on, count))
            return true;
        set = top->rank <= count ? top->on : top->off;
    }
    return set;
}
