#include "passes/hazards/scoreboard.h"

#include <string.h>

#include "base/bisect.h"
#include "passes/flow/dataflow.h"
#include "passes/hazards/parity.h"

/* Between these, `lds_age` is one more than the most accesses behind the first load to LDS. */
enum { LDS_EMPTY = 0, LDS_FILLED = UINT8_MAX };

/* A scoreboard at the start of a block. Flights are sorted by their key, and then by `behind`. */
struct snapshot {
    const struct flight *flights;
    outcomes possible;
    uint32_t count;
    uint8_t lds_age;
    bool lds_was_awaited;
};

struct follower {
    struct scoreboard board;
    const struct conditions *conditions;
    const struct parity *parity;
    struct snapshot *at_start; /* by block */
    uint32_t block;            /* that `board` is in */
    VEC(struct flight) joined;
    scoreboard_visit *visit;
    void *context;
};

static uint64_t key_of(const struct flight *flight)
{
    const struct access access = flight->access;
    return (uint64_t)flight->first << 40 | (uint64_t)flight->end << 24 | (unsigned)access.kind << 16 |
           (unsigned)access.counter << 8 | access.queue;
}

static void hold(struct scoreboard *board, const struct flight *flight)
{
    if (flight->end == REG_COUNT && !flight->first)
        memset(&board->held, 0xff, sizeof board->held);
    else
        registers_put_range(&board->held, flight_registers(flight), true);
    board->holds_any |= flight->end != 0;
}

static void find_held(struct scoreboard *board)
{
    board->held = (struct register_set){0};
    board->holds_any = false;
    VEC_EACH (flight, &board->flights)
        hold(board, flight);
}

static void keep_first(struct scoreboard *board, uint32_t count)
{
    if (count == board->flights.count)
        return;
    board->flights.count = count;
    find_held(board);
}

/* Takes the place of older flights with the same key, which it outlasts. */
static void add_flight(struct scoreboard *board, struct flight flight)
{
    const uint32_t count = board->flights.count;
    uint32_t at = 0;
    BISECT(at, count, i, key_of(&board->flights.at[i]) < key_of(&flight));
    uint32_t end = at;
    while (end < count && key_of(&board->flights.at[end]) == key_of(&flight))
        end++;
    VEC_PUSH(board->arena, &board->flights);
    memmove(&board->flights.at[at + 1], &board->flights.at[end], (count - end) * sizeof flight);
    board->flights.count -= end - at;
    flight.possible = board->possible;
    board->flights.at[at] = flight;
    hold(board, &flight);
}

void scoreboard_drop(struct scoreboard *board,
                     bool (*is_dropped)(const void *context, const struct flight *flight),
                     const void *context)
{
    uint32_t kept = 0;
    VEC_EACH (flight, &board->flights) {
        if (!is_dropped(context, flight))
            board->flights.at[kept++] = *flight;
    }
    keep_first(board, kept);
}

static void end_flights(struct scoreboard *board, struct counts counts)
{
    uint32_t kept = 0;
    VEC_EACH (flight, &board->flights) {
        if (!flight_ends_at(flight, counts))
            board->flights.at[kept++] = *flight;
    }
    keep_first(board, kept);
}

void scoreboard_assume(struct scoreboard *board, struct counts counts)
{
    VEC_EACH (flight, &board->flights)
        board->lds_was_awaited |= flight->access.kind == ACCESS_LOAD_TO_LDS && flight_ends_at(flight, counts);
    end_flights(board, counts);
}

bool lds_may_hold_data(const struct scoreboard *board)
{
    return board->lds_age == LDS_FILLED;
}

struct counts node_counts(const struct function *function, const struct node *node)
{
    return may_wait(node) && !has_computed_count(node) ? isa_awaited_counts(&function->target, node->code)
                                                       : no_counts();
}

static void pass_wait(struct scoreboard *board, const struct node *node)
{
    const struct counts counts = node_counts(board->function, node);
    if (counts.of[COUNTER_LOAD] < board->lds_age)
        board->lds_age = LDS_FILLED;
    end_flights(board, counts);
    VEC_EACH (flight, &board->flights) {
        if (counts.of[flight->access.counter] != NOT_AWAITED)
            flight->loose_wait = node_index(board->function, node);
    }
}

static void age_lds(struct scoreboard *board, struct access access)
{
    const bool is_counted =
        board->lds_age != LDS_EMPTY && access.counter == COUNTER_LOAD && access.queue == QUEUE_MEMORY;
    if (access.kind == ACCESS_LDS_WRITE)
        board->lds_age = LDS_FILLED;
    else if ((is_counted || access.kind == ACCESS_LOAD_TO_LDS) &&
             board->lds_age < board->largest[COUNTER_LOAD])
        board->lds_age++;
}

/* A full counter holds up the next access, and so does the waiting. */
static void queue_behind(struct scoreboard *board, struct access access)
{
    struct counts full = no_counts();
    full.of[access.counter] = board->largest[access.counter];
    VEC_EACH (flight, &board->flights)
        flight->behind += accesses_are_in_order(flight->access, access);
    end_flights(board, full);
}

static bool is_held_by(struct access access, const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || operand->reg.first == REG_NULL)
        return false;
    if (access_holds_sources(access))
        return operand->reads && (is_vector_register(operand) || operand->reg.first == REG_EXEC_LO);
    return operand->writes && operand->field != WORD_NONE;
}

static void start_access(struct scoreboard *board, const struct node *node, struct access access)
{
    const struct flight bare = {access, .node = node_index(board->function, node), .loose_wait = NONE};
    age_lds(board, access);
    queue_behind(board, access);
    bool holds_any = false;
    EACH_OPERAND (operand, node) {
        if (!is_held_by(access, operand))
            continue;
        struct flight flight = bare;
        flight.first = operand->reg.first;
        flight.end = operand->reg.first + operand->reg.count;
        add_flight(board, flight);
        holds_any = true;
    }
    if (!holds_any)
        add_flight(board, bare);
}

/* Another function has run. No function need wait for the stores, if they have a counter of their own. */
static void take_over(struct scoreboard *board, bool has_waited)
{
    keep_first(board, 0);
    board->lds_age = LDS_FILLED;
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        const bool is_for_stores = counter == COUNTER_STORE;
        if (isa_counter(&board->function->target, counter) == counter && (is_for_stores || !has_waited))
            add_flight(board, (struct flight){{ACCESS_UNKNOWN, counter, QUEUE_NONE},
                                              .end = is_for_stores ? 0 : REG_COUNT,
                                              .node = NONE,
                                              .loose_wait = NONE});
    }
}

static bool touches_any(const struct function *function, const struct register_set *registers)
{
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        EACH_OPERAND (operand, node) {
            if (operand->kind == OPERAND_REGISTER && registers_have_any(registers, operand->reg))
                return true;
        }
        if (node->traits & TRAIT_INDEXES_REGISTERS)
            return true;
    }
    return false;
}

static void enter_function(struct scoreboard *board)
{
    const struct symbol *symbol = board->function->symbol;
    const struct register_set *held = board->function->program->held_at_calls;
    const bool has_known_callers =
        held && symbol && (symbol->binding == STB_LOCAL || symbol->visibility == STV_HIDDEN);
    take_over(board, has_known_callers && !touches_any(board->function, held));
}

static void pass_node(struct scoreboard *board, const struct node *node)
{
    if (may_wait(node))
        pass_wait(board, node);
    if (node->traits & TRAIT_CALL && !board->function->callees_may_not_wait)
        take_over(board, true);
    struct access accesses[MAX_ACCESSES];
    const unsigned count = node_accesses(board->function, node, accesses);
    for (unsigned i = 0; i < count; i++)
        start_access(board, node, accesses[i]);
}

static struct snapshot snapshot_of(const struct scoreboard *board)
{
    return (struct snapshot){board->flights.at, board->possible, board->flights.count, board->lds_age,
                             board->lds_was_awaited};
}

static void restore(struct scoreboard *board, const struct snapshot *snapshot)
{
    board->flights.count = 0;
    for (uint32_t i = 0; i < snapshot->count; i++)
        *VEC_PUSH(board->arena, &board->flights) = snapshot->flights[i];
    board->possible = snapshot->possible;
    board->lds_age = snapshot->lds_age;
    board->lds_was_awaited = snapshot->lds_was_awaited;
    find_held(board);
}

static void change_outcomes(struct scoreboard *board, struct outcome_change change)
{
    if (!change.changed)
        return;
    board->possible = (board->possible & ~change.changed) | change.possible;
    VEC_EACH (flight, &board->flights)
        flight->possible = (flight->possible & ~change.changed) | change.possible;
}

static void step(void *context, const struct node *node, void *state)
{
    struct follower *follower = context;
    struct scoreboard *board = &follower->board;
    if (node_index(board->function, node) == board->function->blocks.at[node->block].first)
        restore(board, state);
    follower->visit(follower->context, node, board);
    pass_node(board, node);
    if (follower->conditions)
        change_outcomes(board, outcome_change_at(follower->conditions, node));
    if (follower->parity)
        change_outcomes(board, parity_change_at(follower->parity, node));
    follower->block = node->block;
    *(struct snapshot *)state = snapshot_of(board);
}

static outcomes on_edge(const struct follower *follower, const struct snapshot *into, outcomes possible)
{
    const uint32_t to = (uint32_t)(into - follower->at_start);
    if (follower->parity)
        possible = parity_on_edge(follower->parity, follower->block, to, possible);
    return follower->conditions ? outcomes_on_edge(follower->conditions, follower->block, to, possible)
                                : possible;
}

/* They come in order. Returns whether the flight says more than those before it, which have fewer behind. */
static bool join_flight(struct follower *follower, struct flight flight)
{
    if (!flight.possible)
        return false;
    enum { MOST_KEPT_APART = 4 };
    const uint32_t count = follower->joined.count;
    const bool is_crowded =
        count >= MOST_KEPT_APART && key_of(&follower->joined.at[count - MOST_KEPT_APART]) == key_of(&flight);
    for (uint32_t i = count; i-- && key_of(&follower->joined.at[i]) == key_of(&flight);) {
        struct flight *other = &follower->joined.at[i];
        const bool has_more_outcomes = flight.possible & ~other->possible;
        if (has_more_outcomes && (flight.behind != other->behind || !is_crowded))
            continue;
        const bool says_more = has_more_outcomes || flight.marks & ~other->marks;
        other->possible |= flight.possible;
        other->marks |= flight.marks;
        return says_more;
    }
    *VEC_PUSH(follower->board.arena, &follower->joined) = flight;
    return true;
}

static bool comes_before(const struct flight *a, const struct flight *b)
{
    return key_of(a) != key_of(b) ? key_of(a) < key_of(b) : a->behind < b->behind;
}

/* Returns whether `joined` says more than `into`. */
static bool join_flights(struct follower *follower, const struct snapshot *into, const struct snapshot *from)
{
    bool grew = false;
    follower->joined.count = 0;
    for (uint32_t i = 0, j = 0; i < into->count || j < from->count;) {
        if (j == from->count || (i < into->count && !comes_before(&from->flights[j], &into->flights[i]))) {
            join_flight(follower, into->flights[i++]);
            continue;
        }
        struct flight new = from->flights[j++];
        new.possible = on_edge(follower, into, new.possible);
        grew |= join_flight(follower, new);
    }
    return grew;
}

static bool join(void *context, void *into_state, const void *from_state)
{
    struct follower *follower = context;
    struct snapshot *into = into_state;
    const struct snapshot *from = from_state;
    const outcomes possible = on_edge(follower, into, from->possible);
    const bool grew = possible & ~into->possible || from->lds_age > into->lds_age ||
                      from->lds_was_awaited > into->lds_was_awaited;
    into->possible |= possible;
    into->lds_age = from->lds_age > into->lds_age ? from->lds_age : into->lds_age;
    into->lds_was_awaited |= from->lds_was_awaited;
    if (!join_flights(follower, into, from))
        return grew;
    into->count = follower->joined.count;
    into->flights =
        arena_copy(follower->board.arena, follower->joined.at, into->count * sizeof *into->flights);
    return true;
}

void follow_scoreboard_under(const struct function *function, bool heeds_branches, scoreboard_visit *visit,
                             void *context)
{
    struct arena *arena = arena_child(function->arena);
    struct snapshot *at_start = ARENA_ARRAY(arena, struct snapshot, function->blocks.count);
    struct follower follower = {{function, arena, .possible = ALL_OUTCOMES},
                                heeds_branches ? find_conditions(function) : NULL,
                                heeds_branches ? find_parity(function) : NULL,
                                at_start,
                                .visit = visit,
                                .context = context};
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        follower.board.largest[counter] = (uint8_t)isa_largest_count(&function->target, counter);
    if (function->stage == STAGE_FUNC)
        enter_function(&follower.board);
    const struct snapshot entry = snapshot_of(&follower.board);
    join(&follower, at_start, &entry);
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *at_start, step, join, &follower}, at_start);
    arena_reset(arena);
}

void follow_scoreboard(const struct function *function, scoreboard_visit *visit, void *context)
{
    follow_scoreboard_under(function, false, visit, context);
}
