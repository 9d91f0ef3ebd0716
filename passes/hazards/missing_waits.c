#include "passes/hazards/missing_waits.h"

#include <string.h>

#include "passes/flow/dataflow.h"
#include "passes/flow/dominators.h"
#include "passes/hazards/pipelines.h"

enum { MEETS_INSERTED_CODE = 1, MISSES_WAIT = 2, CHANGES_LANES = 4 }; /* a flight's marks */
enum { MAX_ROUNDS = 3 };
enum first_visit { NOT_VISITED, LDS_WAS_AWAITED, LDS_WAS_NOT_AWAITED };

/* The counters of what an inserted branch passes over. */
struct skipped {
    uint8_t accesses, waits;
};

struct search {
    const struct function *function;
    enum wait_scope scope;
    const uint32_t *heads;
    struct missing_wait **found;
    struct missing_wait *const *given; /* waits that stand there anyway, or NULL */
    uint8_t *first_visits;             /* by node */
    const struct skipped *skipped;     /* by block; NULL for lint */
    const uint32_t *dominators;        /* NULL until a jump asks */
    const struct node *node;           /* at hand */
    const struct node **lds_reads;     /* by node; NULL until a barrier asks */
    struct pipelines pipelines;
};

static void step_back_to_barrier(void *context, const struct node *node, void *state)
{
    const struct search *search = context;
    const struct node **read = state;
    search->lds_reads[node_index(search->function, node)] = *read;
    if (is_barrier(node))
        *read = NULL;
    else if (node->traits & TRAIT_LDS && isa_reads_lds(node->code))
        *read = node;
}

static bool join_reads(void *context, void *into, const void *from)
{
    (void)context;
    const struct node **read = into;
    if (*read)
        return false;
    *read = *(const struct node *const *)from;
    return *read;
}

/* One that can follow before the next barrier, or NULL. */
static const struct node *lds_read_after(struct search *search, const struct node *barrier)
{
    const struct function *function = search->function;
    if (!search->lds_reads) {
        search->lds_reads = ARENA_ARRAY(function->arena, const struct node *, function->node_count);
        const struct dataflow flow = {BACKWARD, sizeof(struct node *), step_back_to_barrier, join_reads,
                                      search};
        dataflow_solve(function, &flow, ARENA_ARRAY(function->arena, struct node *, function->blocks.count));
    }
    return search->lds_reads[node_index(function, barrier)];
}

/* The counters that were last used at `from` or later. */
static uint8_t used_since(const uint32_t *last_use, uint32_t from)
{
    unsigned counters = 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        counters |= (unsigned)(last_use[counter] >= from) << counter;
    return (uint8_t)counters;
}

static void note_use(uint32_t *last_use, unsigned counters, uint32_t at)
{
    for (; counters; counters &= counters - 1)
        last_use[__builtin_ctz(counters)] = at;
}

/* A long branch only stands for another. */
static bool is_added_skip(const struct node *node)
{
    return node->is_inserted && !(node->traits & TRAIT_INDIRECT);
}

/* By the block that the branch leads to. */
static const struct skipped *find_skipped(const struct function *function)
{
    struct skipped *skipped = ARENA_ARRAY(function->arena, struct skipped, function->blocks.count);
    uint32_t last_access[COUNTER_COUNT] = {0}, last_wait[COUNTER_COUNT] = {0};
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (node->block == NONE || !node->code)
            continue;
        const struct block *block = &function->blocks.at[node->block];
        for (uint32_t i = 0; block->first == at && i < block->predecessors.count; i++) {
            const struct block *from = &function->blocks.at[block->predecessors.at[i]];
            if (from->first == from->end || !is_added_skip(&function->nodes[from->end - 1]))
                continue;
            skipped[node->block].accesses |= used_since(last_access, from->end);
            skipped[node->block].waits |= used_since(last_wait, from->end);
        }
        note_use(last_access, node->starts_access ? isa_counters(&function->target, node->code) : 0, at);
        note_use(last_wait, awaited_counters(node_counts(function, node)), at);
    }
    return skipped;
}

static void mark_skipped(struct scoreboard *board, struct skipped skipped)
{
    VEC_EACH (flight, &board->flights) {
        if (skipped.accesses >> flight->access.counter & 1)
            flight->marks |= MEETS_INSERTED_CODE;
        if (skipped.waits >> flight->access.counter & 1)
            flight->marks |= MEETS_INSERTED_CODE | MISSES_WAIT;
    }
}

/* The wait that an inserted branch has skipped may have been this barrier's fence. */
static bool lacks_fence(const struct node *node, const struct flight *flight)
{
    return flight->marks & MISSES_WAIT && is_barrier(node) && flight->node != NONE &&
           (flight->access.kind == ACCESS_LDS || !flight->end);
}

/* A return that follows inserted restores is part of them. */
static bool is_in_scope(const struct search *search, const struct node *node, const struct flight *flight)
{
    const struct node *nodes = search->function->nodes;
    return search->scope != WAITS_FOR_INSERTED_CODE || flight->marks & MEETS_INSERTED_CODE ||
           node->is_inserted ||
           (node->traits & TRAIT_INDIRECT && node > nodes && node[-1].is_inserted &&
            flight_is_load(flight)) ||
           (flight->node != NONE && nodes[flight->node].is_inserted);
}

/* Double buffering reads LDS while a load to it is in flight, so that is known to be wrong only while LDS
 * holds nothing else. A wait that was found missing here must not hide itself by coming round a loop. */
static bool lds_is_empty(const struct search *search, const struct scoreboard *board, uint32_t at)
{
    return !lds_may_hold_data(board) && search->first_visits[at] == LDS_WAS_NOT_AWAITED;
}

static void tighten(struct counts *counts, struct counts more)
{
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        counts->of[counter] = more.of[counter] < counts->of[counter] ? more.of[counter] : counts->of[counter];
}

static struct clash clash_that_counts(struct search *search, const struct scoreboard *board, uint32_t at,
                                      const struct node *user, const struct flight *flight)
{
    if (lacks_fence(user, flight))
        return (struct clash){.kind = CLASH_BARRIER};
    struct flight seen = *flight;
    if (flight->marks & CHANGES_LANES) /* not even a later load may have its VGPR in other lanes */
        seen.access.queue = QUEUE_NONE;
    const struct clash clash = find_clash(search->function, user, &seen, search->scope != WAITS_FOR_LINT);
    const bool is_over_lds = clash.kind == CLASH_LDS_READ || clash.kind == CLASH_BARRIER;
    if ((is_over_lds && flight->access.kind == ACCESS_LOAD_TO_LDS && !lds_is_empty(search, board, at)) ||
        (clash.kind == CLASH_BARRIER && !lds_read_after(search, user)))
        return (struct clash){.kind = CLASH_NONE};
    const bool is_excused =
        clash.kind && search->scope == WAITS_FOR_LINT &&
        (clash.kind == CLASH_BARRIER
             ? is_beside_pipeline(&search->pipelines, flight, user, lds_read_after(search, user))
             : whole_trip_would_end(&search->pipelines, flight));
    return is_excused ? (struct clash){.kind = CLASH_NONE} : clash;
}

static bool has_lds_read(const struct scoreboard *board)
{
    VEC_EACH (flight, &board->flights) {
        if (flight->access.kind == ACCESS_LDS)
            return true;
    }
    return false;
}

/* Adds what `user` needs of the flights before node `at`. Those that `waited` ends are left out. */
static void add_needs(struct search *search, const struct scoreboard *board, uint32_t at,
                      const struct node *user, struct counts waited, struct missing_wait *wait)
{
    struct register_set named = {0};
    EACH_OPERAND (operand, user) {
        if (operand->kind == OPERAND_REGISTER)
            registers_put_range(&named, operand->reg, true);
    }
    const bool is_wide = clashes_widely(user);
    VEC_EACH (flight, &board->flights) {
        if (!is_wide && flight_is_load(flight) && !registers_have_any(&named, flight_registers(flight)))
            continue;
        if (flight_ends_at(flight, waited) || !is_in_scope(search, user, flight))
            continue;
        const struct clash clash = clash_that_counts(search, board, at, user, flight);
        if (!clash.kind)
            continue;
        uint8_t *count = &wait->counts.of[flight->access.counter];
        *count = flight->behind < *count ? flight->behind : *count;
        if (!wait->user || flight->behind < wait->flight.behind)
            *wait = (struct missing_wait){wait->counts,
                                          *flight,
                                          clash,
                                          user,
                                          clash.kind == CLASH_BARRIER ? lds_read_after(search, user) : NULL,
                                          has_lds_read(board)};
    }
}

static struct missing_wait find_needs(struct search *search, const struct scoreboard *board, uint32_t at)
{
    const struct function *function = search->function;
    struct missing_wait wait = {.counts = no_counts()};
    struct counts waited = no_counts();
    uint32_t index = at;
    do {
        const struct node *user = &function->nodes[index];
        if (may_wait(user))
            tighten(&waited, node_counts(function, user));
        if (may_clash(board, user))
            add_needs(search, board, at, user, waited, &wait);
    } while (search->heads && ++index < function->node_count && search->heads[index] == at);
    return wait;
}

/* After any other write to exec, a load's VGPR may be used in other lanes than the load's. An inserted move
 * only puts a mask back. */
static bool keeps_lanes(const struct node *node)
{
    return node->traits & TRAIT_VALU || node->action == DOES_AND || node->action == DOES_OR ||
           node->action == DOES_WQM || (node->action == DOES_MOVE && node->is_inserted);
}

static bool loads_vgprs(const struct flight *flight)
{
    return flight->end > REG_V0 && !access_holds_sources(flight->access);
}

/* What is in flight on only some paths to a jump may go with only some of its targets, as in a coroutine. */
static bool is_doubtful(const void *context, const struct flight *flight)
{
    const struct search *search = context;
    if (search->node->writes_exec)
        return loads_vgprs(flight);
    return flight->node != NONE &&
           !surely_dominates(search->dominators, search->function->nodes[flight->node].block,
                             search->node->block);
}

static void drop_doubtful(struct search *search, const struct node *node, struct scoreboard *board)
{
    if (node->writes_exec ? keeps_lanes(node) : !node->has_targets)
        return;
    if (!node->writes_exec && !search->dominators)
        search->dominators = find_dominators(search->function);
    search->node = node;
    scoreboard_drop(board, is_doubtful, search);
}

/* Goes on as if the wait that is missing before the node stood there, and returns it, or NULL. */
static struct missing_wait *assume_needs(struct search *search, struct scoreboard *board, uint32_t at)
{
    const struct function *function = search->function;
    const struct missing_wait wait = find_needs(search, board, at);
    if (!wait.user)
        return NULL;
    /* Whoever forgot one wait would have had it serve the uses that follow too. */
    scoreboard_assume(board, search->scope == WAITS_FOR_LINT
                                 ? isa_zero_counts(&function->target, awaited_counters(wait.counts))
                                 : wait.counts);
    struct missing_wait *kept =
        search->found[at] ? search->found[at] : ARENA_NEW(function->arena, struct missing_wait);
    *kept = wait;
    return kept;
}

static void visit(void *context, const struct node *node, struct scoreboard *board)
{
    struct search *search = context;
    const struct function *function = search->function;
    const uint32_t at = node_index(function, node);
    if (!search->first_visits[at])
        search->first_visits[at] = board->lds_was_awaited ? LDS_WAS_AWAITED : LDS_WAS_NOT_AWAITED;
    if (search->skipped && function->blocks.at[node->block].first == at)
        mark_skipped(board, search->skipped[node->block]);

    search->found[at] = search->heads || may_clash(board, node) ? assume_needs(search, board, at) : NULL;
    if (search->given && search->given[at])
        scoreboard_assume(board, search->given[at]->counts);

    if (search->scope == WAITS_FOR_LINT && has_computed_count(node))
        scoreboard_assume(board, isa_awaited_counts(&function->target, node->code));
    if (search->scope == WAITS_FOR_LINT)
        drop_doubtful(search, node, board);
    if (node->writes_exec && node->is_inserted && search->scope != WAITS_FOR_LINT &&
        target_has(&function->target, FEATURE_LOAD_EXEC_HAZARD)) {
        VEC_EACH (flight, &board->flights)
            flight->marks |= loads_vgprs(flight) ? MEETS_INSERTED_CODE | CHANGES_LANES : 0;
    }
}

static struct missing_wait **search_with(struct search *search, struct missing_wait *const *given)
{
    const struct function *function = search->function;
    search->given = given;
    search->found = ARENA_ARRAY(function->arena, struct missing_wait *, function->node_count);
    memset(search->first_visits, NOT_VISITED, function->node_count);
    follow_scoreboard_under(function, search->scope == WAITS_FOR_LINT, visit, search);
    return search->found;
}

static bool has_wait_in_loop(const struct function *function, struct missing_wait *const *waits)
{
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (waits[at] && function->blocks.at[function->nodes[at].block].in_loop)
            return true;
    }
    return false;
}

/* Returns whether there were any. */
static bool add_waits(const struct function *function, struct missing_wait **waits,
                      struct missing_wait **more)
{
    bool has_more = false;
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (!more[at])
            continue;
        if (waits[at])
            tighten(&more[at]->counts, waits[at]->counts);
        waits[at] = more[at];
        has_more = true;
    }
    return has_more;
}

struct missing_wait *const *find_missing_waits(const struct function *function, enum wait_scope scope,
                                               const uint32_t *heads)
{
    struct search search = {function,
                            scope,
                            heads,
                            .pipelines.function = function,
                            .first_visits = ARENA_ARRAY(function->arena, uint8_t, function->node_count),
                            .skipped = scope == WAITS_FOR_LINT ? NULL : find_skipped(function)};
    struct missing_wait **waits = search_with(&search, NULL);
    if (scope == WAITS_FOR_LINT || !has_wait_in_loop(function, waits))
        return waits;
    /* A wait that only the way round a loop asks for is found too late to keep its flights from the code
     * after it, which then waits again. So keep what is needed once all stand, and add what that lacks. Each
     * round ends with safe waits. */
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        waits = search_with(&search, waits);
        if (!add_waits(function, waits, search_with(&search, waits)))
            break;
    }
    return waits;
}
