/* Does a routine that ends in no jump or return run on into the next? */
#include "passes/flow/call_graph.h"

/* A compiler ends a function with nothing after a call that never returns. */
bool may_stop(const struct item *last)
{
    return last && last->kind == ITEM_INSTRUCTION &&
           (isa_traits(&last->instruction) & TRAIT_CALL || isa_action(&last->instruction) == DOES_TRAP);
}

bool runs_into_next(const struct routine *routine, const struct item *last)
{
    const struct routine *next = routine + 1;
    if (next->section != routine->section)
        return false;
    return !next->starts_function || ((routine->is_managed || next->is_managed) && !may_stop(last));
}

/* Its last instruction or word. */
static const struct item *last_code(const struct routine *routine)
{
    const struct item *items = routine->section->items.at, *last = items + routine->end_item - 1;
    while (last > items + routine->first_item && !item_may_run(last))
        last--;
    return last;
}

/* A plain function that ends in no jump or return runs on into the next. Compilers leave an end open that
 * cannot be reached, so a size is believed, but not where gfxas chooses the sizes. Padding has no
 * callers. */
void add_open_ends(struct call_graph *graph)
{
    const struct routine *routines = graph->routines.at;
    for (const struct routine *first = routines, *end; first < &routines[graph->anywhere]; first = end) {
        end = end_of_function(graph, first);
        const struct routine *routine = end - 1;
        if (!routine->reaches_end || end->section != routine->section || routine->is_managed ||
            end->is_managed || (routine != first && !routine->callers.count))
            continue;
        const struct item *last = last_code(routine);
        const uint32_t next = (uint32_t)(end - routines);
        if (graph->is_for_sizes || !(first->has_size || may_stop(last)))
            add_call(graph, (struct call){next - 1, next, last, .returns = false});
    }
}

static bool pass_up_return(void *context, const struct call *call)
{
    bool *may_return = context;
    if (call->returns || may_return[call->caller] || !may_return[call->callee])
        return false;
    return may_return[call->caller] = true;
}

/* By routine. Any jump through a register may be a return. */
static const bool *find_returns(const struct call_graph *graph)
{
    bool *may_return = ARENA_ARRAY(graph->arena, bool, graph->routines.count);
    may_return[graph->anywhere] = true;
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        const struct routine *routine = &graph->routines.at[index];
        const struct item *last = last_code(routine);
        may_return[index] = routine->is_managed || routine->calls_undefined || routine->has_data ||
                            (last->kind == ITEM_INSTRUCTION &&
                             isa_traits(&last->instruction) & TRAIT_INDIRECT && !may_stop(last));
    }
    call_graph_settle(graph, pass_up_return, may_return);
    return may_return;
}

/* A trap handler or an unknown callee is taken to come back, unless what follows may be a table. In an
 * object, only its label shows one. */
static enum certainty resumes_after(const struct call_graph *graph, const struct routine *routine,
                                    const struct item *stop, const bool *may_return)
{
    enum certainty resumes = PERHAPS;
    VEC_EACH (call, &routine->calls) {
        if (call->item == stop && call->returns && !call->is_weak && call->callee != graph->anywhere)
            resumes = resumes == SURELY || may_return[call->callee] ? SURELY : NEVER;
    }
    if (resumes != PERHAPS)
        return resumes;
    const struct item *next = stop + 1, *end = routine->section->items.at + routine->section->items.count;
    for (; next < end && next->kind != ITEM_INSTRUCTION; next++) {
        if (item_has_words(next) || (next->kind == ITEM_LABEL && isa_action(&stop->instruction) == DOES_TRAP))
            return PERHAPS;
    }
    return SURELY;
}

void judge_stops(struct call_graph *graph)
{
    const bool *may_return = find_returns(graph);
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        struct routine *routine = &graph->routines.at[index];
        const struct item *last = last_code(routine);
        if (may_stop(last) && !routine[1].starts_function)
            routine->resumes = resumes_after(graph, routine, last, may_return);
    }
}
