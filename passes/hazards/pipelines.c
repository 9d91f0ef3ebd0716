#include "passes/hazards/pipelines.h"

enum { MAX_WALKS = 256 };

/* What a loop can have in it. */
enum { HAS_ACCESS = 1, HAS_COUNTED_WAIT = 2, IS_BARRED = 4 };

struct question {
    const struct function *function;
    const struct flight *flight;
    unsigned (*sort)(const struct question *question, const struct node *node);
    const struct node *outsider; /* or NULL */
};

/* Adds `mark` to the blocks that a path leads to, or comes from, without passing a barred one. */
static void flood(const struct function *function, uint8_t *marks, uint32_t *stack, uint32_t start,
                  bool is_forward, uint8_t mark)
{
    uint32_t count = 0;
    for (stack[count++] = start; count;) {
        const struct block *block = &function->blocks.at[stack[--count]];
        const uint32_t *next = is_forward ? block->successors : block->predecessors.at;
        for (uint32_t i = 0; i < (is_forward ? block->edge_count : block->predecessors.count); i++) {
            if (next[i] == NONE || marks[next[i]] & (mark | IS_BARRED))
                continue;
            marks[next[i]] |= mark;
            stack[count++] = next[i];
        }
    }
}

/* Whether the loops through the node that have nothing barred have an access and a counted wait. */
static bool is_on_loop(const struct question *question, uint32_t member)
{
    enum { AFTER = 8, BEFORE = 16 };
    const struct function *function = question->function;
    const uint32_t count = function->blocks.count, start = function->nodes[member].block;
    struct arena *arena = arena_child(function->arena);
    uint8_t *marks = ARENA_ARRAY(arena, uint8_t, count);
    uint32_t *stack = ARENA_ARRAY(arena, uint32_t, count + 1);
    for (uint32_t i = 0; i < count; i++) {
        EACH_NODE (node, function, &function->blocks.at[i])
            marks[i] |= node == question->outsider ? IS_BARRED : question->sort(question, node);
    }
    flood(function, marks, stack, start, true, AFTER);
    flood(function, marks, stack, start, false, BEFORE);
    unsigned found = 0;
    for (uint32_t i = 0; marks[start] & AFTER && i < count; i++)
        found |= marks[i] & AFTER && marks[i] & BEFORE ? marks[i] : 0;
    arena_reset(arena);
    return found & HAS_ACCESS && found & HAS_COUNTED_WAIT;
}

static bool ask(struct pipelines *pipelines, struct question question, uint32_t node, uint32_t other)
{
    const struct function *function = question.function = pipelines->function;
    if (!function->blocks.at[function->nodes[node].block].in_loop)
        return false;
    pipelines->answers.arena = function->arena;
    uint32_t *answer = number_map_at(&pipelines->answers, (uint64_t)node << 32 | other);
    if (*answer == NUMBER_ABSENT)
        *answer = pipelines->walks++ < MAX_WALKS && is_on_loop(&question, node);
    return *answer;
}

static unsigned count_at(const struct question *question, const struct node *node)
{
    return node_counts(question->function, node).of[question->flight->access.counter];
}

static unsigned sort_for_load(const struct question *question, const struct node *node)
{
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER &&
            registers_overlap(operand->reg, flight_registers(question->flight)))
            return IS_BARRED;
    }
    struct access accesses[MAX_ACCESSES];
    if (node_accesses(question->function, node, accesses) &&
        accesses_are_in_order(question->flight->access, *accesses))
        return HAS_ACCESS;
    return count_at(question, node) == NOT_AWAITED ? 0 : HAS_COUNTED_WAIT;
}

bool more_trips_would_end(struct pipelines *pipelines, const struct flight *load)
{
    return flight_is_load(load) && load->loose_wait != NONE &&
           ask(pipelines, (struct question){.flight = load, .sort = sort_for_load}, load->loose_wait,
               load->node);
}

/* A loop with barriers of its own may well rely on the next one outside it too. */
static unsigned sort_for_lds(const struct question *question, const struct node *node)
{
    struct access accesses[MAX_ACCESSES];
    if (node_accesses(question->function, node, accesses))
        return accesses->kind == ACCESS_LDS_WRITE ? HAS_ACCESS : 0;
    const unsigned count = count_at(question, node);
    if (!count || (is_barrier(node) && is_barrier(question->outsider)))
        return IS_BARRED;
    return count == NOT_AWAITED ? 0 : HAS_COUNTED_WAIT;
}

bool is_beside_pipeline(struct pipelines *pipelines, const struct flight *write, const struct node *barrier)
{
    const struct function *function = pipelines->function;
    if (write->access.kind != ACCESS_LDS_WRITE)
        return false;
    const struct node *writer = &function->nodes[write->node];
    const uint32_t at = node_index(function, barrier);
    return function->blocks.at[writer->block].in_loop && function->blocks.at[barrier->block].in_loop &&
           (ask(pipelines, (struct question){NULL, write, sort_for_lds, writer}, at, write->node) ||
            ask(pipelines, (struct question){NULL, write, sort_for_lds, barrier}, write->node, at));
}
