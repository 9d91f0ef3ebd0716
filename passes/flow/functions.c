/* Makes a function of each extent. A call to a plain label inside it starts one more. */
#include "passes/flow/code_map.h"
#include "program/evaluate.h"
#include "program/kernel/kernel.h"
#include "program/layout.h"

static uint8_t wave_size_of(const struct function *function)
{
    int64_t is_wave32;
    if (function->kernel && target_has(&function->target, FEATURE_WAVE32) &&
        kernel_value(function->program, function->kernel, KD_WAVEFRONT_SIZE32, &is_wave32))
        return is_wave32 ? 32 : 64;
    const struct instruction *first = function->nodes[function->entry].code;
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

/* Each of them costs a pass over the whole extent. */
enum { MAX_SUBROUTINES = 256 };

static void visit_extent(struct function whole, const struct extent *extent,
                         void (*visit)(struct function *, void *), void *context)
{
    read_nodes(&whole, extent);
    if (!whole.node_count)
        return;
    VEC(uint32_t) entries = {0};
    bool *is_entry = ARENA_ARRAY(whole.arena, bool, whole.node_count);
    *VEC_PUSH(whole.arena, &entries) = 0;
    is_entry[0] = true;
    for (const struct node *node = whole.nodes; node < whole.nodes + whole.node_count; node++) {
        if (!(node->traits & TRAIT_CALL) || node->target == NONE || is_entry[node->target])
            continue;
        is_entry[node->target] = true;
        if (entries.count <= MAX_SUBROUTINES)
            *VEC_PUSH(whole.arena, &entries) = node->target;
        else
            function_give_up(&whole, node_where(node),
                             "it holds too many subroutines that have no function symbol");
    }
    struct arena *arena = arena_child(whole.arena);
    VEC_EACH (entry, &entries) {
        struct function function = whole;
        function.arena = arena;
        function.entry = *entry;
        function.symbol = *entry ? NULL : extent->symbol;
        function.kernel = *entry ? NULL : extent->kernel;
        function.target.wave_size = wave_size_of(&function);
        build_graph(&function);
        visit(&function, context);
        arena_reset(arena);
    }
}

void visit_functions(struct program *program, void (*visit)(struct function *function, void *context),
                     void *context)
{
    struct code_map map = {.program = program, .arena = arena_child(&program->job->arena)};
    struct arena *arena = arena_child(map.arena);
    map.extents = find_extents(program, map.arena);
    VEC_EACH (extent, &map.extents.all) {
        if (!(extent->section->flags & SHF_EXECINSTR) || !has_instructions(extent))
            continue;
        visit_extent((struct function){.program = program,
                                       .arena = arena,
                                       .section = extent->section,
                                       .target = program->target,
                                       .map = &map},
                     extent, visit, context);
        arena_reset(arena);
    }
    arena_reset(map.arena);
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
                                                       : node_where(&function->nodes[function->entry]);
}

const char *function_name(const struct function *function)
{
    return function->symbol && function->symbol->name ? function->symbol->name->text : "(unnamed)";
}
