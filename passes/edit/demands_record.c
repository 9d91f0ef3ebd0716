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

/* By routine: whether other objects may call it, and no entry point here does. */
static const bool *find_left_to_others(struct program *program, struct call_graph *graph)
{
    bool *is_entered = ARENA_ARRAY(graph->arena, bool, graph->routines.count);
    struct exposure exposure = {graph, ARENA_ARRAY(graph->arena, bool, graph->routines.count)};
    for (uint32_t index = 0; index < graph->anywhere; index++)
        is_entered[index] = is_entry_point(&graph->routines.at[index]);
    VEC_EACH (symbol, &program->symbols) {
        if ((*symbol)->binding != STB_LOCAL)
            expose_address(&exposure, NULL, *symbol);
    }
    each_taken_address(program, expose_address, &exposure);
    call_graph_mark_callees(graph, is_entered);
    call_graph_mark_callees(graph, exposure.is_exposed);
    for (uint32_t index = 0; index < graph->anywhere; index++)
        exposure.is_exposed[index] &= !is_entered[index];
    return exposure.is_exposed;
}

/* Every caller has the SGPRs up to the return address, and from gfx10 all of them. */
static bool exceeds_source(const struct routine *routine, const struct usage *usage)
{
    return routine->managed->added_stack_bytes || routine->managed->wwm_vgprs.count ||
           (!target_has(&routine->program->target, FEATURE_WAVE32) &&
            usage->sgprs.count > REG_STACK_POINTER - REG_S0 && usage->sgprs.item->reason);
}

/* ld.lld would raise no caller. It stops at a library that it cannot find, and prints the library's name. */
static void stop_other_linkers(struct program *program, const char *name, location where)
{
    struct section *section = program_add_section(program, names_intern_string(&program->names, ".deplibs"),
                                                  SHT_LLVM_DEPENDENT_LIBRARIES, SHF_MERGE | SHF_STRINGS);
    section->entry_size = 1;
    const char *text = arena_format(&program->job->arena,
                                    "only gfxas gives the callers of '%s' room for it; link with gfxas, or "
                                    "raise their sizes and pass --no-dependent-libraries",
                                    name);
    section_append_bytes(program, section, text, strlen(text) + 1, where);
}

void record_demands(struct program *program, const struct demands *demands)
{
    const bool *is_left = NULL;
    bool stops = false;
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
        if (stops || !exceeds_source(routine, &demands->usages[index]))
            continue;
        is_left = is_left ? is_left : find_left_to_others(program, demands->graph);
        stops = is_left[index];
        if (stops)
            stop_other_linkers(program, name, managed->where);
    }
}
