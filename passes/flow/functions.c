/* Makes a function of each extent, and of other code that functions call. */
#include "base/bisect.h"
#include "passes/flow/call_graph.h"
#include "passes/flow/data.h"
#include "program/evaluate.h"
#include "program/kernel/kernel.h"

static uint8_t wave_size_of(const struct function *function)
{
    int64_t is_wave32;
    if (function->kernel && target_has(&function->target, FEATURE_WAVE32) &&
        kernel_value(function->program, function->kernel, KD_WAVEFRONT_SIZE32, &is_wave32))
        return is_wave32 ? 32 : 64;
    const struct instruction *first = function->nodes[0].code;
    return first ? first->wave_size : function->target.wave_size;
}

static bool has_instructions(const struct extent *extent)
{
    for (uint32_t i = extent->first_item; i < extent->end_item; i++) {
        if (extent->section->items.at[i].kind == ITEM_INSTRUCTION)
            return true;
    }
    return extent->start < extent->end && extent->symbol && extent->symbol->type == STT_FUNC;
}

struct visitor {
    struct code_map map;
    struct arena *arena;
    enum local_calls local_calls;
    void (*visit)(struct function *function, void *context);
    void *context;
    struct number_map pointed_to; /* by code_address */
    bool has_strays;              /* code that starts no extent, and that is called or pointed to */
};

/* Code without a name ends where control does, since other nameless functions may follow it. */
static void visit_extent(struct visitor *visitor, struct extent *extent)
{
    struct program *program = visitor->map.program;
    struct function function = {.program = program,
                                .arena = visitor->arena,
                                .section = extent->section,
                                .target = program->target,
                                .symbol = extent->symbol,
                                .kernel = extent->kernel,
                                .local_calls = visitor->local_calls,
                                .map = &visitor->map};
    if (extent->section->flags & SHF_EXECINSTR && has_instructions(extent))
        read_nodes(&function, extent);
    if (function.node_count) {
        function.target.wave_size = wave_size_of(&function);
        build_graph(&function);
        const struct node *last = last_reached(&function);
        if (!extent->symbol && !function.gave_up)
            extent->end = last->offset + (last->code ? last->code->size : 1);
        EACH_NODE_OF (node, &function) {
            const struct symbol *callee = node->target == NONE ? node_callee(&function, node) : NULL;
            visitor->has_strays |=
                callee && callee->kind == SYMBOL_LABEL && !extent_at(&visitor->map.extents, callee);
        }
        visitor->visit(&function, visitor->context);
    }
    arena_reset(visitor->arena);
}

/* Whether data points to code that no extent holds. */
static bool points_to_stray(const struct extents *extents, const struct item *item,
                            const struct symbol *label)
{
    if (item->kind != ITEM_VALUE || label->kind != SYMBOL_LABEL || !(label->section->flags & SHF_EXECINSTR))
        return false;
    uint32_t after = 0;
    BISECT(after, extents->all.count, i,
           code_address(extents->all.at[i].section, extents->all.at[i].start) <=
               code_address(label->section, label->value));
    const struct item *next = first_item_from(label->section, label->value),
                      *end = label->section->items.at + label->section->items.count;
    while (next < end && next->kind == ITEM_LABEL)
        next++;
    return after && label->value >= extents->all.at[after - 1].end && next < end &&
           next->kind == ITEM_INSTRUCTION;
}

static void note_pointer(void *context, const struct item *item, struct symbol *label)
{
    struct visitor *visitor = context;
    if (!points_to_stray(&visitor->map.extents, item, label))
        return;
    *number_map_at(&visitor->pointed_to, code_address(label->section, label->value)) = true;
    visitor->has_strays = true;
}

static bool holds(const struct extent *extent, const struct routine *routine)
{
    return routine->section == extent->section && routine->start >= extent->start &&
           routine->start < extent->end;
}

/* Whether it is called from outside the extent before it, as a stripped library's local functions are. */
static bool is_stray(const struct call_graph *graph, const struct extent *before,
                     const struct routine *routine)
{
    VEC_EACH (call, &routine->callers) {
        const struct routine *caller = &graph->routines.at[call->caller];
        const bool is_local = holds(before, caller) && holds(before, routine);
        if (call->item && !is_local && (call->returns || (!holds(before, routine) && holds(before, caller))))
            return true;
    }
    return false;
}

static void visit_strays(struct visitor *visitor)
{
    const struct call_graph *graph = call_graph_new(&visitor->map.program, 1, visitor->map.arena);
    const struct extent *before = visitor->map.extents.all.at, *last = VEC_LAST(&visitor->map.extents.all);
    struct extent stray = {0};
    VEC_EACH (routine, &graph->routines) {
        while (routine->section && before < last &&
               code_address(before[1].section, before[1].start) <=
                   code_address(routine->section, routine->start))
            before++;
        const bool is_own = !routine->section || routine->start == before->start;
        if (!is_own && !is_stray(graph, before, routine) &&
            *number_map_at(&visitor->pointed_to, code_address(routine->section, routine->start)) ==
                NUMBER_ABSENT) {
            stray.end_item = routine->end_item;
            continue;
        }
        stray.end = stray.section && routine->section != stray.section ? stray.section->size : routine->start;
        if (stray.section)
            visit_extent(visitor, &stray);
        stray = (struct extent){is_own ? NULL : routine->section, routine->symbol, .start = routine->start,
                                .first_item = routine->first_item, .end_item = routine->end_item};
    }
}

static void visit_all(struct program *program, struct visitor visitor)
{
    struct code_map *map = &visitor.map;
    *map = (struct code_map){.program = program, .arena = arena_child(&program->job->arena)};
    visitor.arena = arena_child(map->arena);
    map->extents = find_extents(program, map->arena);
    VEC_EACH (extent, &map->extents.all)
        visit_extent(&visitor, extent);
    visitor.pointed_to.arena = map->arena;
    each_taken_address(program, note_pointer, &visitor);
    if (visitor.has_strays)
        visit_strays(&visitor);
    arena_reset(map->arena);
}

void visit_functions(struct program *program, void (*visit)(struct function *function, void *context),
                     void *context)
{
    visit_all(program, (struct visitor){.local_calls = CALLS_JUMP, .visit = visit, .context = context});
}

void visit_functions_with_copies(struct program *program,
                                 void (*visit)(struct function *function, void *context), void *context)
{
    visit_all(program, (struct visitor){.local_calls = CALLS_COPY, .visit = visit, .context = context});
}

/* Code without `.type` is taken to end at a return. A branch past that reads as a tail call. */
struct function read_callee(const struct function *caller, struct symbol *label, struct arena *arena)
{
    struct section *section = label->section;
    const struct item *items = section->items.at, *first = first_item_from(section, label->value),
                      *end = first;
    for (bool has_returned = false; end < items + section->items.count && !has_returned; end++) {
        if (end->kind == ITEM_LABEL && end->label->type == STT_FUNC && end->offset > label->value)
            break;
        has_returned = label->type != STT_FUNC && !item_runs_on(end) &&
                       isa_traits(&end->instruction) & (TRAIT_INDIRECT | TRAIT_ENDS_PROGRAM);
    }
    struct function callee = {.program = caller->program,
                              .arena = arena,
                              .section = section,
                              .target = caller->target,
                              .symbol = label,
                              .local_calls = CALLS_JUMP,
                              .map = caller->map};
    read_nodes(&callee, &(struct extent){section, label, .start = (uint32_t)label->value,
                                         .end = section->size, .first_item = (uint32_t)(first - items),
                                         .end_item = (uint32_t)(end - items)});
    if (callee.node_count)
        build_graph(&callee);
    return callee;
}

static bool is_pixel_work(const struct function *function, const struct node *node)
{
    if (node->traits & TRAIT_EXPORT)
        return isa_export_kind(&function->target, node->code) != EXPORT_GEOMETRY;
    return node->traits & TRAIT_INTERPOLATION || (node->action == DOES_WQM && node->writes_exec);
}

static enum stage guess_stage(const struct function *function)
{
    if (function->kernel)
        return STAGE_KERNEL;
    enum stage stage = STAGE_ENTRY;
    VEC_EACH (block, &function->blocks) {
        if (block->exit == EXIT_RETURN)
            return STAGE_FUNC;
        EACH_NODE (node, function, block)
            stage = is_pixel_work(function, node) ? STAGE_PS : stage;
    }
    return stage;
}

void function_set_stage(struct function *function, enum stage stated)
{
    function->stage = stated ? stated : guess_stage(function);
    find_stack_accesses(function);
}

void function_give_up(struct function *function, location where, const char *why)
{
    if (function->gave_up)
        return;
    function->gave_up = why;
    function->gave_up_where = where;
}

location function_where(const struct function *function)
{
    return function->symbol && function->symbol->where ? function->symbol->where
                                                       : node_where(&function->nodes[0]);
}

const char *function_name(const struct function *function)
{
    return function->symbol && function->symbol->name ? function->symbol->name->text : "(unnamed)";
}
