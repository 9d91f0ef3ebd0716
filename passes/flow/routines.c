/* Cuts a program's code into the call graph's routines, without decoding any of it. A label needs no `.type`
 * to start one, and code that nothing leads to is a routine of its own, so it counts for no other. */
#include "passes/flow/call_graph.h"
#include "passes/flow/code_map.h"
#include "passes/flow/data.h"
#include "program/kernel/kernel.h"
#include "program/readers.h"

/* What starts or ends at a label. */
struct landmark {
    struct managed *managed;
    bool is_kernel, was_managed, ends_managed;
    bool is_side_entry; /* it is global, or another run of code names it */
    uint32_t run;       /* the last that holds or names it */
};

struct cutter {
    struct call_graph *graph;
    struct program *program;
    struct code_map *map;
    struct section *section;
    const struct landmark *landmarks; /* by symbol */
    bool runs_on, is_entered;         /* the last routine; the latter by a label at its start */
};

static struct symbol *owner_of_figure(struct program *program, const struct symbol *figure)
{
    const struct name *name = figure->name;
    const size_t suffix = strlen(ADDED_STACK_SUFFIX);
    if (figure->kind != SYMBOL_CONSTANT || !name || name->length <= suffix ||
        strcmp(name->text + name->length - suffix, ADDED_STACK_SUFFIX) != 0)
        return NULL;
    return names_intern(&program->names, name->text, name->length - suffix)->symbol;
}

bool has_managed_code(struct program *program)
{
    VEC_EACH (symbol, &program->symbols) {
        if (owner_of_figure(program, *symbol))
            return true;
    }
    return program->managed.count;
}

static struct landmark *find_landmarks(struct program *program, struct arena *arena)
{
    struct landmark *landmarks = ARENA_ARRAY(arena, struct landmark, program->symbols.count);
    VEC_EACH (kernel, &program->kernels)
        landmarks[(*kernel)->entry->index].is_kernel = true;
    VEC_EACH (managed, &program->managed) {
        landmarks[(*managed)->begin->index].managed = *managed;
        landmarks[(*managed)->end->index].ends_managed = true;
    }
    VEC_EACH (symbol, &program->symbols) {
        const struct symbol *owner = owner_of_figure(program, *symbol);
        if (owner)
            landmarks[owner->index].was_managed = true;
    }
    return landmarks;
}

struct run {
    struct landmark *landmarks;
    uint32_t number;
};

static void meet_label(void *context, const struct item *item, struct symbol *label)
{
    const struct run *run = context;
    struct landmark *landmark = &run->landmarks[label->index];
    if (item->kind == ITEM_VALUE)
        return;
    landmark->is_side_entry |= label->binding != STB_LOCAL || (landmark->run && landmark->run != run->number);
    landmark->run = run->number;
}

/* A run of code ends at a function's label, and where control does not go on. */
static void mark_side_entries(struct landmark *landmarks, struct program *program)
{
    struct run run = {landmarks, 0};
    VEC_EACH (section, &program->sections) {
        run.number++;
        VEC_EACH (item, &(*section)->items) {
            if (item->kind == ITEM_LABEL) {
                run.number += landmarks[item->label->index].is_kernel || item->label->type == STT_FUNC;
                meet_label(&run, item, item->label);
            } else if (item->expr) {
                each_address_in(program, item, meet_label, &run);
            }
            run.number += !item_runs_on(item);
        }
    }
}

/* The last routine serves if it is still empty. */
static struct routine *cut(struct cutter *cutter, uint32_t index)
{
    struct call_graph *graph = cutter->graph;
    const uint32_t offset = cutter->section->items.at[index].offset;
    if (index && VEC_LAST(&graph->routines)->start == offset)
        return VEC_LAST(&graph->routines);
    if (index)
        VEC_LAST(&graph->routines)->end_item = index;
    *VEC_PUSH(graph->arena, &graph->routines) = (struct routine){.program = cutter->program,
                                                                 .map = cutter->map,
                                                                 .section = cutter->section,
                                                                 .start = offset,
                                                                 .first_item = index,
                                                                 .end_item = cutter->section->items.count,
                                                                 .starts_function = !index};
    cutter->runs_on = true;
    cutter->is_entered = false;
    return VEC_LAST(&graph->routines);
}

/* An object does not say where a managed function ends, so there it lasts until the next function. */
static bool starts_routine(const struct cutter *cutter, const struct symbol *label)
{
    const struct routine *last = VEC_LAST(&cutter->graph->routines);
    const struct landmark *landmark = &cutter->landmarks[label->index];
    if (last->managed)
        return landmark->ends_managed || landmark->managed;
    if (landmark->managed || landmark->was_managed || landmark->is_kernel || label->type == STT_FUNC)
        return true;
    if (last->is_managed)
        return label->binding != STB_LOCAL && !cutter->runs_on;
    return !cutter->runs_on || !cutter->is_entered;
}

/* Whoever enters there does not run what stands above it. */
static void cut_at_side_entry(struct cutter *cutter, uint32_t index)
{
    const struct routine *last = VEC_LAST(&cutter->graph->routines);
    if (!last->is_managed && last->start != cutter->section->items.at[index].offset) {
        cut(cutter, index)->is_side_entry = true;
        cutter->is_entered = true;
    }
}

static void add_label(struct cutter *cutter, uint32_t index)
{
    const struct item *item = &cutter->section->items.at[index];
    const struct landmark *landmark = &cutter->landmarks[item->label->index];
    struct routine *routine =
        starts_routine(cutter, item->label) ? cut(cutter, index) : VEC_LAST(&cutter->graph->routines);
    if (routine->start != item->offset)
        return;
    if (!symbol_is_temporary(item->label) && !routine->is_managed)
        routine->symbol = item->label;
    routine->managed = landmark->managed ? landmark->managed : routine->managed;
    routine->is_managed |= landmark->managed || landmark->was_managed;
    routine->has_size |= item->label->size_expr || item->label->size;
    routine->is_kernel |= landmark->is_kernel;
    routine->starts_function |= routine->is_managed || landmark->is_kernel || item->label->type == STT_FUNC;
    cutter->is_entered |= routine->starts_function || item->label->used || item->label->binding != STB_LOCAL;
}

static void mark_target(const struct section *section, int64_t offset, bool *is_target)
{
    if (offset < 0 || offset > VEC_LAST(&section->items)->offset)
        return;
    const struct item *target = first_item_from(section, (uint32_t)offset);
    is_target[target - section->items.at] |= target->offset == offset;
}

/* Any word that reads as a jump may be one, and a needless cut does no harm. */
static void mark_word_targets(const struct cutter *cutter, const struct item *data, bool *is_target)
{
    const uint32_t end = item_end(data);
    for (uint32_t at = data->offset; at < end; at += NOP_SIZE) {
        struct item word = {.kind = ITEM_INSTRUCTION};
        const struct instruction *code = &word.instruction;
        int64_t distance;
        if (!data_may_have(cutter->map, data, at, TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM) ||
            !skim_data(cutter->map, cutter->section, &cutter->program->target, data, at, &word.instruction))
            continue;
        if (!item_runs_on(&word))
            mark_target(cutter->section, at + code->size, is_target);
        if (isa_traits(code) & (TRAIT_BRANCH | TRAIT_CALL) && isa_branch_distance(code, &distance))
            mark_target(cutter->section, at + code->size + distance, is_target);
    }
}

/* By item: the first at each offset that a branch or call leads to, by a name or by a number, or that a
 * jump in words passes over. */
static const bool *find_targets(const struct cutter *cutter)
{
    const struct section *section = cutter->section;
    bool *is_target = ARENA_ARRAY(cutter->graph->arena, bool, section->items.count);
    VEC_EACH (item, &section->items) {
        int64_t offset;
        if (item_is_data(item))
            mark_word_targets(cutter, item, is_target);
        else if (item->kind == ITEM_INSTRUCTION &&
                 isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL) &&
                 branch_target(cutter->program, section, item, &offset))
            mark_target(section, offset, is_target);
    }
    return is_target;
}

static void cut_section(struct cutter *cutter)
{
    struct call_graph *graph = cutter->graph;
    const bool *is_target = find_targets(cutter);
    bool follows_stop = false;
    *number_map_at(&graph->first_routines, (uintptr_t)cutter->section) = graph->routines.count;
    cut(cutter, 0);
    for (uint32_t index = 0; index < cutter->section->items.count; index++) {
        const struct item *item = &cutter->section->items.at[index];
        if (item->kind == ITEM_LABEL) {
            if (!starts_routine(cutter, item->label) &&
                (is_target[index] || cutter->landmarks[item->label->index].is_side_entry))
                cut_at_side_entry(cutter, index);
            add_label(cutter, index);
            continue;
        }
        if (!cutter->runs_on && !VEC_LAST(&graph->routines)->is_managed)
            cut(cutter, index);
        const bool is_code = item_may_run(item);
        if (is_target[index] || (follows_stop && is_code))
            cut_at_side_entry(cutter, index);
        if (!is_code)
            continue;
        follows_stop = may_stop(item);
        if (item->kind == ITEM_INSTRUCTION)
            cutter->runs_on = item_runs_on(item);
        else
            VEC_LAST(&graph->routines)->has_data = true;
    }
}

void find_routines(struct call_graph *graph, struct program *program)
{
    struct code_map *map =
        arena_copy(graph->arena, &(struct code_map){program, .arena = graph->arena}, sizeof *map);
    struct landmark *landmarks = find_landmarks(program, graph->arena);
    mark_side_entries(landmarks, program);
    struct cutter cutter = {graph, program, map, .landmarks = landmarks};
    VEC_EACH (section, &program->sections) {
        cutter.section = *section;
        if ((*section)->flags & SHF_EXECINSTR && (*section)->items.count)
            cut_section(&cutter);
    }
}

const struct routine *end_of_function(const struct call_graph *graph, const struct routine *first)
{
    const struct routine *end = first + 1;
    while (end < &graph->routines.at[graph->anywhere] && !end->starts_function &&
           (first->starts_function || end->is_side_entry))
        end++;
    return end;
}
