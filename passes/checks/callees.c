/* Do a kernel's registers and stack cover the functions that it calls?
 *
 * A kernel's own code is counted as it is assembled. The call graph is only built where that count may not be
 * the whole truth: there is other code, or data among the instructions, or the count is about to be reported.
 * What lies behind an unknown pointer is only a doubt. */
#include "passes/checks/checks.h"
#include "passes/checks/launch.h"

/* With preloaded arguments, the hardware starts this far in. */
enum { PRELOAD_ENTRY_OFFSET = 256 };

struct reach {
    struct call_graph *graph;
    const struct usage *known, *possible; /* the latter is NULL if every callee is known */
    const struct stack_depth *depths;
};

static struct reach find_reach(struct program *const *programs, size_t count, struct arena *arena)
{
    struct call_graph *graph = call_graph_new(programs, count, arena);
    const struct routine *anywhere = &graph->routines.at[graph->anywhere];
    return (struct reach){graph, find_usages(graph, KNOWN_CALLEES),
                          anywhere->calls.count ? find_usages(graph, POSSIBLE_CALLEES) : NULL,
                          find_stack_depths(graph)};
}

static struct usage usage_from(const struct reach *reach, const struct usage *usages,
                               const struct launch *launch)
{
    const struct symbol *entry = linked_symbol(reach->graph, launch->kernel->entry);
    const uint32_t first = routine_of(reach->graph, entry);
    struct usage usage = {.wave_sizes = launch->usage.wave_sizes};
    if (first == NONE || (entry->size_expr && !entry->size))
        return usage;
    usage_join(&usage, &usages[first]);
    const uint32_t second = routine_at(reach->graph, entry->section, entry->value + PRELOAD_ENTRY_OFFSET);
    if (second != NONE && launch_field(launch, KD_PRELOAD_LENGTH))
        usage_join(&usage, &usages[second]);
    return usage;
}

static void take_known(const struct reach *reach, struct launch *launch)
{
    const uint32_t entry = routine_of(reach->graph, launch->kernel->entry);
    launch->usage = usage_from(reach, reach->known, launch);
    if (entry != NONE)
        launch->callees_stack = reach->depths[entry];
}

static void check_possible(const struct reach *reach, const struct launch *launch, struct usage known)
{
    if (!reach->possible)
        return;
    const struct usage possible = usage_from(reach, reach->possible, launch);
    if (!usage_join(&known, &possible))
        return;
    struct launch guess = *launch;
    guess.usage = known;
    guess.callees_stack = (struct stack_depth){0};
    guess.is_guess = true;
    check_registers(&guess);
    check_scratch(&guess);
}

static bool may_exceed(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    const int64_t offset = launch_field(launch, KD_ACCUM_OFFSET),
                  vgprs = launch_field(launch, KD_NEXT_FREE_VGPR);
    return usage->vgprs.count > (offset ? offset : vgprs) || offset + usage->agprs.count > vgprs ||
           (kernel_allocates_sgprs(launch->kernel) &&
            usage->sgprs.count > launch_field(launch, KD_NEXT_FREE_SGPR)) ||
           (usage->scratch && !launch_field(launch, KD_PRIVATE_SEGMENT_SIZE));
}

static bool needs_graph(const struct program *program, const struct launches *launches)
{
    int64_t uncounted = 0;
    VEC_EACH (launch, &launches->all) {
        if (may_exceed(launch))
            return true;
        for (const struct item *item = launch->first; item < launch->end; item++) {
            if (item->kind == ITEM_BYTES || item->kind == ITEM_VALUE)
                return true;
            uncounted -= item->kind == ITEM_INSTRUCTION;
        }
    }
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items)
            uncounted += item->kind == ITEM_INSTRUCTION ||
                         (item->kind == ITEM_LABEL && item->label->type == STT_FUNC &&
                          !launches->of_symbol[item->label->index]);
    }
    return uncounted;
}

void check_usage(struct program *program, const struct launches *launches, bool is_thorough,
                 struct arena *arena)
{
    const bool has_graph = launches->all.count && (is_thorough || needs_graph(program, launches));
    const struct reach reach = has_graph ? find_reach(&program, 1, arena) : (struct reach){0};
    VEC_EACH (launch, &launches->all) {
        const uint32_t earlier_errors = launch->diags->errors;
        if (has_graph) {
            const struct usage own = launch->usage;
            take_known(&reach, launch);
            if (launch->usage.jumps_anywhere)
                usage_join(&launch->usage, &own);
        }
        check_registers(launch);
        check_lds(launch);
        check_scratch(launch);
        if (launch->diags->errors == earlier_errors)
            check_possible(&reach, launch, launch->usage);
    }
}

static bool is_own(const struct launch *launch, const struct item *item)
{
    return (uintptr_t)item - (uintptr_t)launch->first < (uintptr_t)launch->end - (uintptr_t)launch->first;
}

/* Its own code was judged when it was assembled, perhaps under other options. */
static bool has_callees_usage(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    const struct item *const items[] = {usage->sgprs.item, usage->vgprs.item,   usage->agprs.item,
                                        usage->vcc,        usage->flat_scratch, usage->scratch};
    for (unsigned i = 0; i < COUNT_OF(items); i++) {
        if (items[i] && !is_own(launch, items[i]))
            return true;
    }
    return launch->callees_stack.item;
}

void check_linked_callees(struct program *const *programs, size_t count, struct arena *arena)
{
    const struct reach reach = find_reach(programs, count, arena);
    for (size_t i = 0; i < count; i++) {
        const struct launches launches = find_launches(programs[i], arena);
        VEC_EACH (launch, &launches.all) {
            const uint32_t earlier_errors = launch->diags->errors;
            if (linked_symbol(reach.graph, launch->kernel->descriptor) != launch->kernel->descriptor)
                continue;
            take_known(&reach, launch);
            if (has_callees_usage(launch)) {
                check_registers(launch);
                check_scratch(launch);
                check_workgroup_fits(launch);
            }
            if (launch->diags->errors == earlier_errors)
                check_possible(&reach, launch, launch->usage);
        }
    }
}
