/* Puts the call graph together, finds its cycles, and settles summaries over it. */
#include "passes/flow/call_graph.h"

#include "base/bisect.h"
#include "passes/flow/words.h"

uint32_t routine_at(struct call_graph *graph, const struct section *section, int64_t offset)
{
    const struct routine *routines = graph->routines.at;
    uint32_t low = *number_map_at(&graph->first_routines, (uintptr_t)section);
    if (low == NUMBER_ABSENT || offset < 0 || offset >= section->size)
        return NONE;
    BISECT(low, graph->routines.count, i, routines[i].section == section && routines[i].start <= offset);
    return low - 1;
}

static void add_globals(struct call_graph *graph, const struct program *program)
{
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        if (symbol->binding == STB_LOCAL || symbol->kind != SYMBOL_LABEL || !symbol->name)
            continue;
        struct name *name = names_intern(&graph->globals, symbol->name->text, symbol->name->length);
        if (!name->symbol || (name->symbol->binding == STB_WEAK && symbol->binding != STB_WEAK))
            name->symbol = symbol;
    }
}

const struct symbol *linked_symbol(const struct call_graph *graph, const struct symbol *symbol)
{
    const struct name *name =
        symbol->name && symbol->binding != STB_LOCAL ? names_find(&graph->globals, symbol->name->text) : NULL;
    return name ? name->symbol : symbol;
}

uint32_t routine_of(struct call_graph *graph, const struct symbol *symbol)
{
    symbol = symbol ? linked_symbol(graph, symbol) : NULL;
    return symbol && symbol->kind == SYMBOL_LABEL ? routine_at(graph, symbol->section, symbol->value) : NONE;
}

uint32_t routine_figure(const struct call_graph *graph, const struct routine *routine, const char *suffix)
{
    if (!routine->symbol)
        return 0;
    const struct name *name = names_find(
        &routine->program->names, arena_format(graph->arena, "%s%s", routine->symbol->name->text, suffix));
    const struct expr use = {.op = EXPR_SYMBOL, .symbol = name ? name->symbol : NULL};
    int64_t value = 0;
    if (!use.symbol || !expr_known(routine->program, &use, &value) || value < 0)
        return 0;
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

uint32_t added_stack(const struct call_graph *graph, const struct routine *routine)
{
    return routine->managed ? routine->managed->added_stack_bytes
                            : routine_figure(graph, routine, ADDED_STACK_SUFFIX);
}

void add_call(struct call_graph *graph, struct call call)
{
    if (call.callee == NONE || (call.callee == call.caller && !call.returns))
        return;
    *VEC_PUSH(graph->arena, &graph->routines.at[call.caller].calls) = call;
    *VEC_PUSH(graph->arena, &graph->routines.at[call.callee].callers) = call;
}

enum certainty call_certainty(const struct call_graph *graph, const struct call *call)
{
    if (call->is_weak)
        return graph->weak_calls;
    const struct routine *caller = &graph->routines.at[call->caller];
    if (call->is_after_words && caller->words)
        return caller->reaches_end || caller->words->usage.undecoded ? SURELY : NEVER;
    return !call->returns && may_stop(call->item) ? caller->resumes : SURELY;
}

/* The routines in the order in which a search along `callers` is done with them. */
static uint32_t *finishing_order(const struct call_graph *graph)
{
    const uint32_t count = graph->routines.count;
    uint32_t *finished = ARENA_ARRAY(graph->arena, uint32_t, count), done = 0;
    uint32_t *edges_done = ARENA_ARRAY(graph->arena, uint32_t, count);
    uint32_t *path = ARENA_ARRAY(graph->arena, uint32_t, count), depth = 0;
    bool *seen = ARENA_ARRAY(graph->arena, bool, count);
    for (uint32_t root = 0; root < count; root++) {
        if (!seen[root])
            seen[path[depth++] = root] = true;
        while (depth) {
            const uint32_t top = path[depth - 1];
            const struct routine *routine = &graph->routines.at[top];
            if (edges_done[top] == routine->callers.count) {
                finished[done++] = path[--depth];
                continue;
            }
            const uint32_t next = routine->callers.at[edges_done[top]++].caller;
            if (!seen[next])
                seen[path[depth++] = next] = true;
        }
    }
    return finished;
}

/* Kosaraju's algorithm: of the routines that are left, the last to finish leads only to its own cycle. */
void find_cycles(struct call_graph *graph)
{
    struct routine *routines = graph->routines.at;
    const uint32_t *finished = finishing_order(graph);
    uint32_t placed = 0;
    graph->order = ARENA_ARRAY(graph->arena, uint32_t, graph->routines.count);
    VEC_EACH (routine, &graph->routines)
        routine->cycle = NONE;
    for (uint32_t left = graph->routines.count; left--;) {
        const uint32_t root = finished[left];
        if (routines[root].cycle != NONE)
            continue;
        uint32_t next = placed;
        for (routines[graph->order[placed++] = root].cycle = root; next < placed; next++) {
            VEC_EACH (call, &routines[graph->order[next]].calls) {
                if (routines[call->callee].cycle == NONE)
                    routines[graph->order[placed++] = call->callee].cycle = root;
            }
        }
    }
}

static struct call_graph *without_edges(struct program *const *programs, size_t count, struct arena *arena)
{
    struct call_graph *graph = ARENA_NEW(arena, struct call_graph);
    graph->arena = graph->first_routines.arena = graph->globals.arena = arena;
    for (size_t i = 0; i < count; i++) {
        find_routines(graph, programs[i]);
        if (count > 1)
            add_globals(graph, programs[i]);
    }
    graph->anywhere = graph->routines.count;
    *VEC_PUSH(arena, &graph->routines) = (struct routine){0};
    return graph;
}

struct call_graph *call_graph_of_names(struct program *program, struct arena *arena)
{
    struct call_graph *graph = without_edges(&program, 1, arena);
    find_named_calls(graph);
    find_cycles(graph);
    return graph;
}

static struct call_graph *with_calls(struct program *const *programs, size_t count, struct arena *arena,
                                     bool is_for_sizes)
{
    struct call_graph *graph = without_edges(programs, count, arena);
    graph->is_for_sizes = is_for_sizes;
    find_calls(graph, programs, count);
    find_cycles(graph);
    if (!is_for_sizes)
        judge_stops(graph);
    return graph;
}

struct call_graph *call_graph_new(struct program *const *programs, size_t count, struct arena *arena)
{
    return with_calls(programs, count, arena, false);
}

struct call_graph *call_graph_for_sizes(struct program *const *programs, size_t count, struct arena *arena)
{
    return with_calls(programs, count, arena, true);
}

/* Callees go first, so only cycles are visited again. */
void call_graph_settle(const struct call_graph *graph,
                       bool (*pass_up)(void *context, const struct call *call), void *context)
{
    const uint32_t count = graph->routines.count;
    uint32_t *waiting = ARENA_ARRAY(graph->arena, uint32_t, count), depth = 0;
    bool *is_waiting = ARENA_ARRAY(graph->arena, bool, count);
    while (depth < count) {
        waiting[depth] = graph->order[count - 1 - depth];
        is_waiting[depth++] = true;
    }
    while (depth) {
        const uint32_t callee = waiting[--depth];
        is_waiting[callee] = false;
        VEC_EACH (call, &graph->routines.at[callee].callers) {
            if (pass_up(context, call) && !is_waiting[call->caller])
                is_waiting[waiting[depth++] = call->caller] = true;
        }
    }
}

void call_graph_mark_callees(const struct call_graph *graph, enum certainty least, bool *is_marked)
{
    uint32_t *waiting = ARENA_ARRAY(graph->arena, uint32_t, graph->routines.count), depth = 0;
    for (uint32_t index = 0; index < graph->routines.count; index++) {
        if (is_marked[index])
            waiting[depth++] = index;
    }
    while (depth) {
        const struct routine *caller = &graph->routines.at[waiting[--depth]];
        VEC_EACH (call, &caller->calls) {
            if (!is_marked[call->callee] && call_certainty(graph, call) <= least)
                is_marked[waiting[depth++] = call->callee] = true;
        }
    }
}
