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

/* What was read of the items as they stand. Most repairs find nothing to do, and the next can use it. Only
 * the largest graph is kept, since all of them would triple a program's memory. */
struct reading {
    struct code_map map;
    struct arena *spare, *scratch; /* for another function's nodes and graph; for its visitor */
    const struct editable *kept;
    struct function function; /* of that one, in an arena of its own */
};

static struct reading *reading_of(struct program *program)
{
    if (!program->reading) {
        struct arena *arena = arena_child(&program->job->arena);
        const struct reading reading = {{program, .arena = arena},
                                        arena_child(arena),
                                        arena_child(arena),
                                        .function.arena = arena_child(arena)};
        program->reading = arena_copy(arena, &reading, sizeof reading);
    }
    return program->reading;
}

void forget_reading(struct program *program)
{
    if (program->reading)
        arena_reset(program->reading->map.arena);
    program->reading = NULL;
}

static struct function read_function(struct reading *reading, const struct editable *editable,
                                     bool with_graph)
{
    struct program *program = reading->map.program;
    const struct managed *managed = editable->managed;
    struct section *section = editable->begin->section;
    const struct item *begin = item_of_label(editable->begin);
    const struct extent extent = {.section = section,
                                  .start = (uint32_t)editable->begin->value,
                                  .end = (uint32_t)editable->end->value,
                                  .first_item = (uint32_t)(begin - section->items.at),
                                  .end_item = (uint32_t)(item_of_label(editable->end) - section->items.at)};
    struct function function = {.program = program,
                                .arena = reading->spare,
                                .section = section,
                                .target = program->target,
                                .symbol = name_of(section, extent.first_item),
                                .kernel = editable->kernel,
                                .first_item = managed ? begin : NULL,
                                .scratch = managed ? managed->scratch : (struct reg){0},
                                .local_calls = managed ? CALLS_RETURN : CALLS_JUMP,
                                .map = &reading->map};
    read_nodes(&function, &extent);
    if (!function.node_count)
        return function;
    if (function.nodes[0].code)
        function.target.wave_size = function.nodes[0].code->wave_size;
    if (editable->second_entry)
        function.second_entry = node_at(&function, editable->second_entry->value);
    if (with_graph) {
        build_graph(&function);
        function_set_stage(&function,
                           managed ? managed->stage : stated_stage(&function, program->default_stage));
    }
    return function;
}

static void visit_all(struct program *program, editable_filter *is_wanted, bool with_graph,
                      editable_visitor *visit, void *context)
{
    VEC_EACH (editable, &program->editable) {
        if (!is_wanted(program, editable))
            continue;
        struct reading *reading = reading_of(program);
        struct function function = with_graph && editable == reading->kept
                                       ? reading->function
                                       : read_function(reading, editable, with_graph);
        if (with_graph && function.node_count > reading->function.node_count) {
            reading->spare = reading->function.arena;
            reading->function = function;
            reading->kept = editable;
        }
        function.arena = reading->scratch;
        if (function.node_count)
            visit(&function, editable, context);
        arena_reset(reading->scratch);
        arena_reset(reading->spare);
    }
}

void visit_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                    void *context)
{
    visit_all(program, is_wanted, true, visit, context);
}

void read_editable(struct program *program, editable_filter *is_wanted, editable_visitor *visit,
                   void *context)
{
    visit_all(program, is_wanted, false, visit, context);
    forget_reading(program);
}

bool is_managed_function(struct program *program, const struct editable *editable)
{
    (void)program;
    return editable->managed;
}
