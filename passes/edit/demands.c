/* What does each function need, for the managed code in it and in all that it calls?
 *
 * Needs:   the call graph, and for an object the constants that were recorded when it was made.
 * Joins:   register counts by their maximum; stack along the deepest chain of calls. A cycle counts once,
 *          with each of its frames as often as the source says that it can be open.
 * Limits:  a call to an unknown place may lead to any managed `func`. */
#include "passes/edit/demands.h"

struct survey {
    struct demands *demands;
    uint32_t *cycle_bytes;
};

static uint32_t saturated(uint64_t bytes)
{
    return bytes < UINT32_MAX ? (uint32_t)bytes : UINT32_MAX;
}

static bool raise_count(uint32_t *count, uint32_t least)
{
    const bool grows = *count < least;
    *count = grows ? least : *count;
    return grows;
}

static bool raise_flag(bool *flag, bool is_needed)
{
    const bool grows = is_needed && !*flag;
    *flag |= is_needed;
    return grows;
}

bool demand_join(struct demand *demand, const struct demand *more)
{
    bool grew = more->recursive && !demand->recursive;
    demand->recursive = grew ? more->recursive : demand->recursive;
    grew |= raise_count(&demand->vgprs, more->vgprs);
    grew |= raise_count(&demand->named_vgprs, more->named_vgprs);
    grew |= raise_count(&demand->agprs, more->agprs);
    grew |= raise_count(&demand->sgprs, more->sgprs);
    grew |= raise_count(&demand->stack_bytes, more->stack_bytes);
    grew |= raise_flag(&demand->vcc, more->vcc);
    grew |= raise_flag(&demand->flat_scratch, more->flat_scratch);
    grew |= raise_flag(&demand->has_wave64, more->has_wave64);
    grew |= raise_flag(&demand->is_managed, more->is_managed);
    return grew;
}

/* Indexing may reach the parts of a name that no instruction spells out. */
uint32_t named_vgprs(const struct call_graph *graph, const struct routine *routine)
{
    if (!routine->managed)
        return routine_figure(graph, routine, NAMED_VGPRS_SUFFIX);
    uint32_t count = 0;
    VEC_EACH (named, &routine->managed->wwm_vgprs)
        raise_count(&count, named->first + named->count - REG_V0);
    return count;
}

static bool calls_itself(const struct call_graph *graph, const struct routine *routine)
{
    VEC_EACH (call, &routine->calls) {
        if (call->returns && graph->routines.at[call->callee].cycle == routine->cycle)
            return true;
    }
    return false;
}

static void note_managed(const struct survey *survey, uint32_t index)
{
    struct demands *demands = survey->demands;
    const struct routine *routine = &demands->graph->routines.at[index];
    const struct usage *usage = &demands->usages[index];
    struct demand *demand = &demands->all[index];
    *demand = (struct demand){.vgprs = vgprs_to_allot(usage),
                              .agprs = usage->agprs.count,
                              .sgprs = usage->sgprs.count,
                              .vcc = usage->vcc,
                              .flat_scratch = usage->flat_scratch,
                              .has_wave64 = usage->wave_sizes & 64,
                              .is_managed = true};
    demand->named_vgprs = named_vgprs(demands->graph, routine);
    raise_count(&demand->vgprs, demand->named_vgprs);

    uint64_t bytes = demands->added_stack_bytes[index] = added_stack(demands->graph, routine);
    if (bytes && calls_itself(demands->graph, routine)) {
        const uint32_t depth = routine_figure(demands->graph, routine, RECURSION_DEPTH_SUFFIX);
        demand->recursive = depth ? NULL : routine;
        bytes *= depth ? depth : 1;
    }
    survey->cycle_bytes[routine->cycle] = saturated(survey->cycle_bytes[routine->cycle] + bytes);
}

static bool pass_up(void *context, const struct call *call)
{
    const struct survey *survey = context;
    const struct routine *routines = survey->demands->graph->routines.at;
    const uint32_t cycle = routines[call->caller].cycle;
    struct demand more = survey->demands->all[call->callee];
    if (routines[call->callee].cycle != cycle)
        more.stack_bytes = saturated((uint64_t)more.stack_bytes + survey->cycle_bytes[cycle]);
    return demand_join(&survey->demands->all[call->caller], &more);
}

struct demands *find_demands(struct program *const *programs, size_t count, struct arena *arena)
{
    struct call_graph *graph = call_graph_for_sizes(programs, count, arena);
    const uint32_t routines = graph->routines.count;
    struct demands *demands = ARENA_NEW(arena, struct demands);
    *demands = (struct demands){
        graph, find_usages(graph, KNOWN_CALLEES), ARENA_ARRAY(arena, struct demand, routines),
        ARENA_ARRAY(arena, uint32_t, routines), ARENA_ARRAY(arena, uint8_t, routines)};
    struct survey survey = {demands, ARENA_ARRAY(arena, uint32_t, routines)};
    for (uint32_t index = 0; index < routines; index++) {
        if (graph->routines.at[index].is_managed)
            note_managed(&survey, index);
    }
    for (uint32_t index = 0; index < routines; index++)
        demands->all[index].stack_bytes = survey.cycle_bytes[graph->routines.at[index].cycle];
    call_graph_settle(graph, pass_up, &survey);
    return demands;
}

struct demand demand_of(const struct demands *demands, uint32_t routine)
{
    return routine == NONE ? (struct demand){0} : demands->all[routine];
}

bool is_entry_point(const struct routine *routine)
{
    if (routine->managed)
        return routine->managed->stage != STAGE_FUNC;
    return routine->is_kernel ||
           (routine->symbol && routine->program->target.os != OS_AMDHSA && !routine->callers.count);
}
