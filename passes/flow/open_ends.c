/* Does a routine that ends in no jump or return run on into the next? */
#include "passes/flow/call_graph.h"

/* A compiler ends a function with nothing after a call that never returns. */
static bool may_stop(const struct item *last)
{
    return last &&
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
    while (last > items + routine->first_item && last->kind != ITEM_INSTRUCTION && !item_has_words(last))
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
        if (graph->is_for_sizes || !(first->has_size || (last->kind == ITEM_INSTRUCTION && may_stop(last))))
            add_call(graph, (struct call){next - 1, next, last, false});
    }
}
