#include "passes/hazards/pipelines.h"

#include "passes/flow/dataflow.h"

enum { MAX_WALKS = 256 };

/* Where the answer about two nodes is kept. It is NUMBER_ABSENT if a walk may still find it, and else 0. */
static uint32_t *answer_for(struct pipelines *pipelines, uint32_t node, uint32_t other)
{
    const struct function *function = pipelines->function;
    pipelines->answers.arena = function->arena;
    uint32_t *answer = number_map_at(&pipelines->answers, (uint64_t)node << 32 | other);
    if (*answer == NUMBER_ABSENT &&
        (!function->blocks.at[function->nodes[node].block].in_loop || pipelines->walks++ >= MAX_WALKS))
        *answer = 0;
    return answer;
}

/* The fewest that any way from the load's last wait has passed. Waits count from 1 to 2, and are 0 for no
 * way. */
struct trip {
    uint8_t waits, accesses;
};

struct trips {
    const struct function *function;
    const struct flight *load;
    struct trip whole;
};

static unsigned count_at(const struct function *function, const struct node *node,
                         const struct flight *flight)
{
    return node_counts(function, node).of[flight->access.counter];
}

/* A jump with several targets would seem to lead from any stage to any other. */
static bool breaks_trip(const struct node *node, const struct flight *load)
{
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER && registers_overlap(operand->reg, flight_registers(load)))
            return true;
    }
    return node->has_targets;
}

static void step_on_trip(void *context, const struct node *node, void *state)
{
    struct trips *trips = context;
    struct trip *trip = state;
    struct access accesses[MAX_ACCESSES];
    if (node_index(trips->function, node) == trips->load->loose_wait) {
        trips->whole = *trip;
        *trip = (struct trip){.waits = 1};
    } else if (!trip->waits || breaks_trip(node, trips->load)) {
        *trip = (struct trip){0};
    } else if (node_accesses(trips->function, node, accesses)) {
        trip->accesses += trip->accesses < UINT8_MAX && accesses_are_in_order(trips->load->access, *accesses);
    } else if (count_at(trips->function, node, trips->load) != NOT_AWAITED) {
        trip->waits = 2;
    }
}

static bool join_trips(void *context, void *into, const void *from)
{
    (void)context;
    struct trip *trip = into;
    const struct trip *other = from, old = *trip;
    if (other->waits && (!old.waits || other->waits < old.waits))
        trip->waits = other->waits;
    if (other->waits && (!old.waits || other->accesses < old.accesses))
        trip->accesses = other->accesses;
    return trip->waits != old.waits || trip->accesses != old.accesses;
}

bool whole_trip_would_end(struct pipelines *pipelines, const struct flight *load)
{
    const struct function *function = pipelines->function;
    if (!flight_is_load(load) || load->loose_wait == NONE)
        return false;
    uint32_t *answer = answer_for(pipelines, load->loose_wait, load->node);
    if (*answer != NUMBER_ABSENT)
        return *answer;
    struct trips trips = {.function = function, .load = load};
    dataflow_solve(function,
                   &(struct dataflow){FORWARD, sizeof trips.whole, step_on_trip, join_trips, &trips},
                   ARENA_ARRAY(function->arena, struct trip, function->blocks.count));
    *answer = trips.whole.waits > 1 &&
              trips.whole.accesses >= count_at(function, &function->nodes[load->loose_wait], load);
    return *answer;
}

/* What a block can have in it, and then where it lies from another. */
enum { HAS_WRITE = 1, HAS_COUNTED_WAIT = 2, IS_BARRED = 4, AFTER = 8, BEFORE = 16 };

/* Adds `mark` to the blocks that a path leads to, or comes from, without passing a barred one. */
static void flood(const struct function *function, uint8_t *marks, uint32_t *stack, uint32_t start,
                  uint8_t mark)
{
    uint32_t count = 0;
    for (stack[count++] = start; count;) {
        const struct block *block = &function->blocks.at[stack[--count]];
        const uint32_t *next = mark == AFTER ? block->successors : block->predecessors.at;
        for (uint32_t i = 0; i < (mark == AFTER ? block->edge_count : block->predecessors.count); i++) {
            if (next[i] == NONE || marks[next[i]] & (mark | IS_BARRED))
                continue;
            marks[next[i]] |= mark;
            stack[count++] = next[i];
        }
    }
}

static bool share_address(const struct node *a, const struct node *b)
{
    const struct operand *one = node_operand(a, WORD_ADDR), *other = node_operand(b, WORD_ADDR);
    return one && other ? one->reg.first == other->reg.first : !one && !other;
}

/* A loop with barriers of its own may well rely on the next one outside it too. */
static unsigned sort_node(const struct function *function, const struct node *node,
                          const struct node *outsider)
{
    if (is_barrier(node) && is_barrier(outsider))
        return IS_BARRED;
    struct access accesses[MAX_ACCESSES];
    if (node_accesses(function, node, accesses) && accesses->kind == ACCESS_LDS_WRITE)
        return !is_barrier(outsider) && share_address(node, outsider) ? IS_BARRED : HAS_WRITE;
    const unsigned count = node_counts(function, node).of[COUNTER_DS];
    return !count ? IS_BARRED : count == NOT_AWAITED ? 0 : HAS_COUNTED_WAIT;
}

static bool is_on_loop(uint8_t marks)
{
    return marks & AFTER && marks & BEFORE;
}

/* Whether the loops through `member` that have nothing barred make a pipeline, of which `read` is part. */
static bool is_in_pipeline(struct pipelines *pipelines, const struct node *member,
                           const struct node *outsider, const struct node *read)
{
    const struct function *function = pipelines->function;
    uint32_t *answer = answer_for(pipelines, node_index(function, member), node_index(function, outsider));
    if (*answer != NUMBER_ABSENT)
        return *answer;
    const uint32_t count = function->blocks.count;
    struct arena *arena = arena_child(function->arena);
    uint8_t *marks = ARENA_ARRAY(arena, uint8_t, count);
    uint32_t *stack = ARENA_ARRAY(arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        EACH_NODE (node, function, &function->blocks.at[i])
            marks[i] |= sort_node(function, node, outsider);
    }
    flood(function, marks, stack, member->block, AFTER);
    flood(function, marks, stack, member->block, BEFORE);
    unsigned found = 0;
    for (uint32_t i = 0; i < count; i++)
        found |= is_on_loop(marks[i]) ? marks[i] : 0;
    *answer = is_on_loop(marks[member->block]) && is_on_loop(marks[read->block]) && found & HAS_WRITE &&
              found & HAS_COUNTED_WAIT;
    arena_reset(arena);
    return *answer;
}

bool is_beside_pipeline(struct pipelines *pipelines, const struct flight *write, const struct node *barrier,
                        const struct node *read)
{
    const struct function *function = pipelines->function;
    if (write->access.kind != ACCESS_LDS_WRITE)
        return false;
    const struct node *writer = &function->nodes[write->node];
    return function->blocks.at[writer->block].in_loop && function->blocks.at[barrier->block].in_loop &&
           (is_in_pipeline(pipelines, barrier, writer, read) ||
            is_in_pipeline(pipelines, writer, barrier, read));
}
