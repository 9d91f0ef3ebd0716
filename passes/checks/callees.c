/* Do a kernel's registers and stack cover the functions that it calls?
 *
 * A kernel's own code is counted as it is assembled. The call graph is only built where that count may not be
 * the whole truth: there is other code, or dead code or data among the instructions, or a way into another
 * kernel, or the count is about to be reported. What lies behind an unknown pointer is only a doubt, and
 * so is a weak callee until the link. */
#include "passes/checks/checked.h"
#include "passes/checks/checks.h"
#include "program/kernel/block.h"

struct reach {
    struct call_graph *graph;
    const struct usage *known, *possible; /* the latter is NULL if every way is certain */
    const bool *is_run;                   /* by routine: some kernel leads to it */
    const struct stack_depth *depths;
    const struct foreign_code *foreign[2]; /* for wave32 and wave64, once a kernel needs them */
};

static struct reach find_reach(struct program *const *programs, size_t count, enum certainty weak_calls,
                               struct arena *arena)
{
    struct call_graph *graph = call_graph_new(programs, count, arena);
    graph->weak_calls = weak_calls;
    bool *is_run = ARENA_ARRAY(arena, bool, graph->routines.count);
    bool has_doubts = graph->routines.at[graph->anywhere].calls.count;
    VEC_EACH (routine, &graph->routines) {
        is_run[routine - graph->routines.at] = routine->is_kernel;
        VEC_EACH (call, &routine->calls)
            has_doubts |= call_certainty(graph, call) == PERHAPS;
    }
    call_graph_mark_callees(graph, SURELY, is_run);
    return (struct reach){
        graph,  find_usages(graph, KNOWN_CALLEES), has_doubts ? find_usages(graph, POSSIBLE_CALLEES) : NULL,
        is_run, find_stack_depths(graph),          {0}};
}

static struct usage usage_from(const struct reach *reach, const struct usage *usages,
                               const struct checked_kernel *checked)
{
    const struct symbol *entry = linked_symbol(reach->graph, checked->info.kernel->entry);
    const uint32_t first = routine_of(reach->graph, entry);
    struct usage usage = {.wave_sizes = checked->usage.wave_sizes};
    if (first == NONE || (entry->size_expr && !entry->size))
        return usage;
    usage_join(&usage, &usages[first]);
    return usage;
}

static bool is_called(const struct routine *routine)
{
    VEC_EACH (call, &routine->callers) {
        if (call->returns)
            return true;
    }
    return false;
}

/* Without a `.size`, dead code and other kernels' helpers may follow a kernel. A jump to an unknown place may
 * lead to any of that but the helpers. */
static void drop_unreached_end(const struct call_graph *graph, uint32_t entry, struct checked_kernel *checked)
{
    const struct routine *routines = graph->routines.at, *last = &routines[entry];
    const struct item *items = last->section->items.at;
    if (checked->first == checked->end || !is_own(checked, items + last->end_item - 1))
        return;
    const struct routine *end = end_of_function(graph, last);
    for (const struct routine *routine = last; routine <= last; routine++) {
        VEC_EACH (call, &routine->calls) {
            if (&routines[call->callee] > last && &routines[call->callee] < end)
                last = &routines[call->callee];
        }
        if (routine == last && checked->usage.jumps_anywhere && last + 1 < end && !is_called(last + 1))
            last++;
    }
    if (items + last->end_item < checked->end)
        checked->end = items + last->end_item;
}

static void take_known(const struct reach *reach, struct checked_kernel *checked)
{
    const uint32_t entry = routine_of(reach->graph, checked->info.kernel->entry);
    checked->usage = usage_from(reach, reach->known, checked);
    if (entry == NONE)
        return;
    checked->callees_stack = reach->depths[entry];
    drop_unreached_end(reach->graph, entry, checked);
    if (linked_symbol(reach->graph, checked->info.kernel->entry) != checked->info.kernel->entry)
        return;
    checked->routine = &reach->graph->routines.at[entry];
    checked->is_run = &reach->is_run[entry];
}

static void check_lanes(struct reach *reach, const struct checked_kernel *checked)
{
    const uint32_t entry = routine_of(reach->graph, checked->info.kernel->entry);
    const unsigned lanes = kernel_wave_size(&checked->info);
    if (entry == NONE || !target_has(&checked->info.kernel->target, FEATURE_WAVE32))
        return;
    const struct foreign_code **foreign = &reach->foreign[lanes == 64];
    *foreign = *foreign ? *foreign : find_foreign_code(reach->graph, lanes);
    check_callees_wave_size(checked, &(*foreign)[entry]);
}

/* An object does not tell a table from code, so there it is a doubt that a jump may lead to all of a kernel.
 */
static bool may_hide_tables(const struct checked_kernel *checked)
{
    return !checked->info.kernel->where;
}

static void add_own_code(struct usage *usage, const struct checked_kernel *checked)
{
    EACH_INSTRUCTION (item, checked)
        usage_add_decoded(usage, &checked->info.kernel->target, &item->instruction, item);
}

static bool has_callees_usage(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    const struct item *const items[] = {usage->sgprs.item, usage->vgprs.item,   usage->agprs.item,
                                        usage->vcc,        usage->flat_scratch, usage->scratch};
    for (unsigned i = 0; i < COUNT_OF(items); i++) {
        if (items[i] && !is_own(checked, items[i]))
            return true;
    }
    return checked->callees_stack.item;
}

static void check_possible(const struct reach *reach, const struct checked_kernel *checked, bool skips_own)
{
    struct usage known = checked->usage;
    struct usage possible = reach->possible ? usage_from(reach, reach->possible, checked) : known;
    if (known.jumps_anywhere && may_hide_tables(checked))
        add_own_code(&possible, checked);
    if (!usage_join(&known, &possible))
        return;
    struct checked_kernel guess = *checked;
    guess.usage = known;
    guess.callees_stack = (struct stack_depth){0};
    if (skips_own && !has_callees_usage(&guess))
        return;
    /* Only the author can vouch for counts that leave out a possible callee. */
    const struct kernel_block *block = checked->info.kernel->block;
    guess.is_guess = !block || block_open_count(block) == KD_FIELD_COUNT;
    check_registers(&guess);
    guess.is_guess = true;
    check_scratch(&guess);
}

static bool may_exceed(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    const int64_t offset = kernel_field(&checked->info, KD_ACCUM_OFFSET),
                  vgprs = kernel_field(&checked->info, KD_NEXT_FREE_VGPR);
    return usage->vgprs.count > (offset ? offset : vgprs) || offset + usage->agprs.count > vgprs ||
           (kernel_allocates_sgprs(checked->info.kernel) &&
            usage->sgprs.count > kernel_field(&checked->info, KD_NEXT_FREE_SGPR)) ||
           (usage->scratch && !kernel_field(&checked->info, KD_PRIVATE_SEGMENT_SIZE));
}

static bool may_branch_away(const struct checked_kernel *checked, const struct item *item)
{
    if (!(isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL)))
        return false;
    const struct symbol *label = item->expr && item->expr->op == EXPR_SYMBOL ? item->expr->symbol : NULL;
    return !label || label->kind != SYMBOL_LABEL || label->section != checked->info.kernel->entry->section ||
           label->value < checked->first->offset || label->value > checked->end[-1].offset;
}

static bool needs_graph(const struct program *program, const struct checked_kernels *kernels)
{
    const bool has_several = kernels->all.count > 1;
    int64_t uncounted = 0;
    VEC_EACH (checked, &kernels->all) {
        if (may_exceed(checked))
            return true;
        bool is_reached = true, runs_on = false;
        for (const struct item *item = checked->first; item < checked->end; item++) {
            if (item->kind != ITEM_INSTRUCTION) {
                if (item_has_words(item))
                    return true;
                is_reached |= item->kind == ITEM_LABEL && item->label->used;
                continue;
            }
            if (!is_reached || (has_several && may_branch_away(checked, item)))
                return true;
            is_reached = runs_on = item_runs_on(item);
            uncounted--;
        }
        if (has_several && runs_on)
            return true;
    }
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items)
            uncounted += item->kind == ITEM_INSTRUCTION ||
                         (item->kind == ITEM_LABEL && item->label->type == STT_FUNC &&
                          !kernels->of_symbol[item->label->index]);
    }
    return uncounted;
}

void check_usage(struct program *program, const struct checked_kernels *kernels, bool is_thorough,
                 struct arena *arena)
{
    const enum certainty weak_calls = program->linked ? SURELY : program->awaits_link ? NEVER : PERHAPS;
    const bool has_graph = kernels->all.count && (is_thorough || needs_graph(program, kernels));
    struct reach reach = has_graph ? find_reach(&program, 1, weak_calls, arena) : (struct reach){0};
    VEC_EACH (checked, &kernels->all) {
        const uint32_t earlier_errors = checked->diags->errors;
        if (has_graph) {
            take_known(&reach, checked);
            check_lanes(&reach, checked);
        }
        if (checked->usage.jumps_anywhere && !may_hide_tables(checked)) {
            add_own_code(&checked->usage, checked);
            checked->is_run = NULL;
        }
        check_wave_size(checked);
        check_registers(checked);
        check_lds(checked);
        check_scratch(checked);
        if (checked->diags->errors == earlier_errors)
            check_possible(&reach, checked, false);
    }
}

/* Whether some of its own code runs or not by what the link brings: a weak callee, or data after a call. */
static bool depends_on_link(const struct checked_kernel *checked)
{
    bool follows_call = false;
    for (const struct item *item = checked->first; item < checked->end; item++) {
        if (item->kind == ITEM_INSTRUCTION)
            follows_call = isa_traits(&item->instruction) & TRAIT_CALL;
        else if (item->kind == ITEM_LABEL
                     ? item->label->binding == STB_WEAK && item->offset > checked->first->offset
                     : follows_call && item_has_words(item))
            return true;
    }
    return false;
}

void check_linked_callees(struct program *const *programs, size_t count, struct arena *arena)
{
    struct reach reach = find_reach(programs, count, SURELY, arena);
    for (size_t i = 0; i < count; i++) {
        const struct checked_kernels kernels = find_checked_kernels(programs[i], arena);
        VEC_EACH (checked, &kernels.all) {
            const uint32_t earlier_errors = checked->diags->errors;
            if (linked_symbol(reach.graph, checked->info.kernel->descriptor) !=
                checked->info.kernel->descriptor)
                continue;
            const struct symbol *entry = linked_symbol(reach.graph, checked->info.kernel->entry);
            if (!checked->has_code && entry->kind == SYMBOL_LABEL && entry != checked->info.kernel->entry)
                check_entry(checked, entry);
            take_known(&reach, checked);
            check_lanes(&reach, checked);
            /* Its own code was judged with its input, and for a source the doubts too. */
            if (has_callees_usage(checked) || depends_on_link(checked)) {
                check_registers(checked);
                check_scratch(checked);
                check_workgroup_fits(checked);
            }
            if (checked->diags->errors == earlier_errors)
                check_possible(&reach, checked, programs[i]->awaits_link);
        }
    }
}
