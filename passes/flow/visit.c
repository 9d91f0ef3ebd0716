#include "passes/flow/visit.h"

#include "passes/flow/code_map.h"
#include "passes/flow/stage.h"

/* The search starts at the label's offset, which other labels may share. */
const struct item *item_of_label(const struct symbol *label)
{
    const struct item *item = first_item_from(label->section, label->value);
    while (item->kind != ITEM_LABEL || item->label != label)
        item++;
    return item;
}

/* A label of the function's own may stand before `.exec_begin`. */
static struct symbol *name_of(const struct section *section, uint32_t begin)
{
    for (uint32_t index = begin; index-- > 0 && section->items.at[index].kind == ITEM_LABEL;) {
        if (!symbol_is_temporary(section->items.at[index].label))
            return section->items.at[index].label;
    }
    return NULL;
}

struct visitor {
    editable_filter *is_wanted;
    bool needs_graph;
    editable_visitor *visit;
    managed_visitor *visit_managed; /* in its place */
    void *context;
};

static void visit_one(struct function function, struct editable *editable, const struct visitor *visitor)
{
    struct managed *managed = editable->managed;
    const struct item *items = function.section->items.at;
    const struct extent extent = {.section = function.section,
                                  .start = (uint32_t)editable->begin->value,
                                  .end = (uint32_t)editable->end->value,
                                  .first_item = (uint32_t)(item_of_label(editable->begin) - items),
                                  .end_item = (uint32_t)(item_of_label(editable->end) - items)};
    function.symbol = name_of(function.section, extent.first_item);
    function.kernel = editable->kernel;
    function.local_calls = managed ? CALLS_RETURN : CALLS_JUMP;
    if (managed) {
        function.scratch = managed->scratch;
        function.first_item = &items[extent.first_item];
    }
    read_nodes(&function, &extent);
    if (!function.node_count)
        return;
    if (function.nodes[0].code)
        function.target.wave_size = function.nodes[0].code->wave_size;
    if (editable->second_entry)
        function.second_entry = node_at(&function, editable->second_entry->value);
    if (visitor->needs_graph) {
        build_graph(&function);
        function_set_stage(&function, managed ? managed->stage
                                              : stated_stage(&function, function.program->default_stage));
    }
    if (visitor->visit)
        visitor->visit(&function, editable, visitor->context);
    else
        visitor->visit_managed(&function, managed, visitor->context);
}

static void visit_all(struct program *program, const struct visitor *visitor)
{
    struct code_map map = {.program = program, .arena = arena_child(&program->job->arena)};
    struct arena *arena = arena_child(map.arena);
    VEC_EACH (editable, &program->editable) {
        if (!visitor->is_wanted(program, editable))
            continue;
        visit_one((struct function){.program = program,
                                    .arena = arena,
                                    .section = editable->begin->section,
                                    .target = program->target,
                                    .map = &map},
                  editable, visitor);
        arena_reset(arena);
    }
    arena_reset(map.arena);
}

static bool is_managed(struct program *program, const struct editable *editable)
{
    (void)program;
    return editable->managed;
}

void visit_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                    void *context)
{
    visit_all(program, &(struct visitor){is_wanted, true, visit, NULL, context});
}

void visit_managed(struct program *program, managed_visitor *visit, void *context)
{
    visit_all(program, &(struct visitor){is_managed, true, NULL, visit, context});
}

void read_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                   void *context)
{
    visit_all(program, &(struct visitor){is_wanted, false, visit, NULL, context});
}

void read_managed(struct program *program, managed_visitor *visit, void *context)
{
    visit_all(program, &(struct visitor){is_managed, false, NULL, visit, context});
}
