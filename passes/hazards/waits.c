#include "passes/hazards/waits.h"

#include <stdlib.h>

static int compare_flights(const void *left, const void *right)
{
    const struct flight *a = left, *b = right;
    if (a->access.counter != b->access.counter)
        return a->access.counter - b->access.counter;
    if (a->behind != b->behind)
        return b->behind - a->behind;
    return a->node != b->node ? (a->node > b->node) - (a->node < b->node) : a->first - b->first;
}

static void visit(void *context, const struct node *node, struct scoreboard *board)
{
    const struct function *function = board->function;
    const struct counts counts = node_counts(function, node);
    if (!awaited_counters(counts))
        return;
    struct wait **place = (struct wait **)context + node_index(function, node);
    struct wait *wait = *place = *place ? *place : ARENA_NEW(function->arena, struct wait);
    wait->counts = counts;
    wait->ended.count = 0;
    VEC_EACH (flight, &board->flights) {
        /* The scoreboard has only the last of these, and a wait may be for those before it. */
        wait->unseen |= (unsigned)!flight_is_load(flight) << flight->access.counter;
        if (flight_ends_at(flight, counts))
            *VEC_PUSH(function->arena, &wait->ended) = *flight;
    }
    if (wait->ended.count)
        qsort(wait->ended.at, wait->ended.count, sizeof *wait->ended.at, compare_flights);
}

struct wait *const *find_waits(const struct function *function)
{
    struct wait **waits = ARENA_ARRAY(function->arena, struct wait *, function->node_count);
    follow_scoreboard(function, visit, waits);
    return waits;
}
