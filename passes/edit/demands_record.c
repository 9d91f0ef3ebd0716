/* What an object says of its managed functions: constants from which gfxas raises the callers in other
 * inputs, and a section that keeps ld.lld from linking without that. */
#include "isa/effects/abi.h"
#include "passes/edit/demands.h"
#include "passes/flow/data.h"

static struct name *joined_name(struct program *program, const char *stem, const char *suffix)
{
    return names_intern_string(&program->names, arena_format(&program->job->arena, "%s%s", stem, suffix));
}

/* One without a name gets one, since another input may still reach it through a pointer or a caller. */
static const char *name_in_object(const struct routine *routine)
{
    if (routine->symbol)
        return routine->symbol->name->text;
    struct program *program = routine->program;
    const struct managed *managed = routine->managed;
    const char *name =
        arena_format(&program->job->arena, "func.%u.%u", routine->section->index, routine->start);
    program_assign(program, names_intern_string(&program->names, name),
                   expr_symbol(program, managed->begin, SPECIFIER_NONE, managed->where), managed->where);
    return name;
}

struct exposure {
    struct call_graph *graph;
    bool *is_exposed;
};

static void expose_address(void *context, const struct item *item, struct symbol *symbol)
{
    const struct exposure *exposure = context;
    const uint32_t index = routine_of(exposure->graph, symbol);
    if (index != NONE &&
        (!item || item->kind == ITEM_VALUE || !exposure->graph->routines.at[index].callers.count))
        exposure->is_exposed[index] = true;
}

/* By routine: whether other objects may call it. */
static const bool *find_exposed(struct program *program, struct call_graph *graph)
{
    struct exposure exposure = {graph, ARENA_ARRAY(graph->arena, bool, graph->routines.count)};
    VEC_EACH (symbol, &program->symbols) {
        const uint32_t index = routine_of(graph, *symbol);
        if ((*symbol)->binding != STB_LOCAL && index != NONE && !is_entry_point(&graph->routines.at[index]))
            expose_address(&exposure, NULL, *symbol);
    }
    each_taken_address(program, expose_address, &exposure);
    call_graph_mark_callees(graph, PERHAPS, exposure.is_exposed);
    return exposure.is_exposed;
}

/* Every caller has the SGPRs up to the return address, and from gfx10 all of them. */
static bool exceeds_source(const struct routine *routine, const struct usage *usage)
{
    return routine->managed->added_stack_bytes || routine->managed->wwm_vgprs.count ||
           (!target_has(&routine->program->target, FEATURE_WAVE32) &&
            usage->sgprs.count > REG_STACK_POINTER - REG_S0 && usage->sgprs.item->reason);
}

void record_demands(struct program *program, const struct demands *demands)
{
    const bool *is_exposed = NULL;
    VEC_EACH (routine, &demands->graph->routines) {
        const struct managed *managed = routine->managed;
        if (!managed || managed->stage != STAGE_FUNC)
            continue;
        const char *name = name_in_object(routine);
        const ptrdiff_t index = routine - demands->graph->routines.at;
        program_assign_constant(program, joined_name(program, name, ADDED_STACK_SUFFIX),
                                managed->added_stack_bytes, managed->where);
        if (managed->wwm_vgprs.count)
            program_assign_constant(program, joined_name(program, name, NAMED_VGPRS_SUFFIX),
                                    named_vgprs(demands->graph, routine), managed->where);
        if (program->needs_own_linker || !exceeds_source(routine, &demands->usages[index]))
            continue;
        is_exposed = is_exposed ? is_exposed : find_exposed(program, demands->graph);
        if (is_exposed[index])
            program->needs_own_linker = arena_format(&program->job->arena,
                                                     "only gfxas gives the callers of '%s' room for it; link "
                                                     "with gfxas, make it local, or raise their sizes",
                                                     name);
    }
}
