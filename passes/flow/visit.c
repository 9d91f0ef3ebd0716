/* Managed functions as the analyses' functions. */
#include "passes/flow/code_map.h"
#include "passes/managed/managed.h"
#include "passes/managed/plan.h"

/* The search starts at the label's offset, which other labels may share. */
static uint32_t index_of_label(const struct symbol *label)
{
    const struct item *item = first_item_from(label->section, label->value);
    while (item->kind != ITEM_LABEL || item->label != label)
        item++;
    return (uint32_t)(item - label->section->items.at);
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

void read_managed(struct program *program, void (*visit)(struct function *, struct managed *, void *),
                  void *context)
{
    struct code_map map = {.program = program, .arena = arena_child(&program->job->arena)};
    struct arena *arena = arena_child(map.arena);
    VEC_EACH (each, &program->managed) {
        struct managed *managed = *each;
        struct extent extent = {.section = managed->section,
                                .start = (uint32_t)managed->begin->value,
                                .end = (uint32_t)managed->end->value,
                                .first_item = index_of_label(managed->begin),
                                .end_item = index_of_label(managed->end)};
        struct function function = {.program = program,
                                    .arena = arena,
                                    .section = managed->section,
                                    .target = program->target,
                                    .map = &map,
                                    .scratch = managed->scratch,
                                    .symbol = name_of(managed->section, extent.first_item),
                                    .first_item = &managed->section->items.at[extent.first_item]};
        read_nodes(&function, &extent);
        if (function.node_count) {
            const struct instruction *code = function.nodes[0].code;
            function.target.wave_size = code ? code->wave_size : function.target.wave_size;
            if (managed->second_entry)
                function.second_entry = node_at(&function, managed->second_entry->value);
            visit(&function, managed, context);
        }
        arena_reset(arena);
    }
    arena_reset(map.arena);
}

struct visitor {
    void (*visit)(struct function *, struct managed *, void *);
    void *context;
};

static void visit_with_graph(struct function *function, struct managed *managed, void *context)
{
    const struct visitor *visitor = context;
    build_graph(function);
    function_set_stage(function, managed->stage);
    visitor->visit(function, managed, visitor->context);
}

void visit_managed(struct program *program, void (*visit)(struct function *, struct managed *, void *),
                   void *context)
{
    read_managed(program, visit_with_graph, &(struct visitor){visit, context});
}
