/* How many bytes of stack arguments may each routine be given?
 *
 * Needs:   the call graph, and the values of the callers' SGPRs.
 * Tracks:  what a caller stores from s32 upwards since its last call, and what it was itself given above s32.
 * Joins:   the largest.
 * Limits:  a store through a VGPR is no argument. */
#include "passes/flow/code_map.h"
#include "passes/flow/values.h"
#include "passes/managed/frame/frame.h"

/* The end of a store to the stack, counted from `pointer`; 0 for any other instruction. */
static int64_t end_of_store(struct values *values, const struct node *node, struct scalar pointer,
                            int64_t scale)
{
    const struct operand *resource = node_operand(node, WORD_SRSRC), *data = node_operand(node, WORD_VDATA);
    const struct operand *base = node_operand(node, resource ? WORD_SOFFSET : WORD_SADDR);
    if (!(node->traits & TRAIT_STORE) || node->block == NONE || !data || node_operand(node, WORD_VADDR) ||
        !(resource ? resource->reg.first == REG_STACK_DESCRIPTOR : node->traits & TRAIT_SCRATCH))
        return 0;
    const struct scalar address = base ? value_of_operand(values, node, base) : scalar_constant(0);
    const bool is_comparable =
        address.kind == pointer.kind &&
        (address.kind == SCALAR_CONSTANT || (address.kind == SCALAR_ENTRY && address.reg == pointer.reg));
    if (!is_comparable && !(base && covers(base, REG_STACK_POINTER)))
        return 0;
    return (is_comparable ? ((int64_t)address.offset - pointer.offset) / scale : 0) +
           isa_memory_offset(node->code) + (int64_t)data->reg.count * SLOT_BYTES;
}

static int64_t bytes_given(const struct function *function, struct values *values, const struct node *call,
                           int64_t incoming)
{
    const int64_t scale = stack_scale(function);
    const struct scalar pointer = value_before(values, call, REG_STACK_POINTER);
    int64_t given =
        pointer.kind == SCALAR_ENTRY && is_on_stack(pointer) ? incoming - pointer.offset / scale : 0;
    const struct node *node = call;
    while (node > function->nodes && !(node[-1].traits & TRAIT_CALL))
        node--;
    for (; node < call; node++) {
        const int64_t end = end_of_store(values, node, pointer, scale);
        given = end > given ? end : given;
    }
    return given;
}

static void give(int64_t *incoming, uint32_t callee, int64_t bytes)
{
    if (incoming[callee] < bytes)
        incoming[callee] = bytes;
}

static void survey_calls(const struct call_graph *graph, const struct routine *first, int64_t *incoming,
                         struct arena *arena)
{
    const struct routine *end = end_of_code(graph, first);
    struct function function;
    if (!read_with_graph(first, end, arena, &function))
        return;
    struct values *values = values_analyse(&function, VALUES_PLAIN);
    for (const struct routine *routine = first; routine < end; routine++) {
        VEC_EACH (call, &routine->calls) {
            const struct node *node = reached_node(&function, call);
            if (node)
                give(incoming, call->callee,
                     bytes_given(&function, values, node, incoming[first - graph->routines.at]));
        }
    }
}

static bool mark_caller(void *context, const struct call *call)
{
    bool *is_marked = context;
    const bool is_new = is_marked[call->callee] && !is_marked[call->caller];
    is_marked[call->caller] |= is_new;
    return is_new;
}

const int64_t *find_incoming_bytes(const struct call_graph *graph, struct arena *arena)
{
    const uint32_t count = graph->routines.count;
    int64_t *incoming = ARENA_ARRAY(graph->arena, int64_t, count);
    bool *leads_to_saves = ARENA_ARRAY(graph->arena, bool, count);
    for (uint32_t i = 0; i < count; i++)
        leads_to_saves[i] = saves_and_calls(graph, &graph->routines.at[i]);
    call_graph_settle(graph, mark_caller, leads_to_saves);
    /* The second round is for recursion. */
    for (uint32_t i = 2 * count; i--;) {
        const uint32_t index = graph->order[i % count];
        const struct routine *routine = &graph->routines.at[index];
        if (index == graph->anywhere) {
            VEC_EACH (call, &routine->calls)
                give(incoming, call->callee, incoming[index]);
        } else if (leads_to_saves[index]) {
            survey_calls(graph, routine, incoming, arena);
            arena_reset(arena);
        }
    }
    return incoming;
}
