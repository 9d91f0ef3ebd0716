/* In which registers may a call leave something new?
 *
 * Needs:   a program that is laid out. The scalar values need this answer, and the call graph needs them, so
 *          for them a routine counts as calling all code whose address it names.
 * Tracks:  the registers that are written, and those that are copied away and back.
 * Joins:   the union.
 * Limits:  code that is not at hand follows a calling convention. The scalar values do not see what a callee
 *          reaches through a pointer. */
#include "passes/flow/call_graph.h"
#include "passes/flow/data.h"
#include "passes/flow/scalars/step.h"
#include "program/layout.h"
#include "program/readers.h"

struct register_uses {
    struct register_set written, saved, restored;
};

struct call_results {
    struct call_graph *graph;
    struct register_uses *uses; /* by routine */
    bool *is_read;              /* likewise; so is all that it leads to */
    struct register_set callee_saved, unsaved;
};

static void add_instruction(struct register_uses *uses, const struct program *program,
                            const struct item *item)
{
    struct operand_list operands;
    item_operands(program, item, &operands);
    const enum action action = isa_action(&item->instruction);
    const bool copies = (action == DOES_MOVE || action == DOES_READ_LANE || action == DOES_WRITE_LANE) &&
                        operands.at[1].kind == OPERAND_REGISTER;
    if (copies) {
        registers_put_range(&uses->restored, operands.at[0].reg, true);
        registers_put_range(&uses->saved, operands.at[1].reg, true);
    }
    for (const struct operand *operand = operands.at; operand < operands.at + operands.count; operand++) {
        if (operand->writes && operand->kind == OPERAND_REGISTER)
            registers_put_range(&uses->written, operand->reg, true);
    }
}

/* Data may be instructions. */
static void add_routine(struct register_uses *uses, const struct routine *routine)
{
    const struct item *items = routine->section->items.at;
    struct item decoded = {.kind = ITEM_INSTRUCTION};
    uint32_t at = 0;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        if (item->kind == ITEM_INSTRUCTION)
            add_instruction(uses, routine->program, item);
        if (!item_is_data(item))
            continue;
        at = at > item->offset ? at : item->offset;
        for (; at < item_end(item) && skim_data(routine->map, routine->section, &routine->program->target,
                                                item, at, &decoded.instruction);
             at += decoded.instruction.size)
            add_instruction(uses, routine->program, &decoded);
    }
}

static bool pass_up(void *context, const struct call *call)
{
    struct register_uses *uses = context, *caller = &uses[call->caller], *callee = &uses[call->callee];
    bool grew = registers_join(&caller->written, &callee->written);
    grew |= registers_join(&caller->saved, &callee->saved);
    grew |= registers_join(&caller->restored, &callee->restored);
    return grew;
}

static bool is_named_by_address(const struct routine *routine)
{
    VEC_EACH (call, &routine->callers) {
        if (call->item && (call->item->kind != ITEM_INSTRUCTION || call->returns ||
                           (call->item->expr && call->item->instruction.pending != PENDING_BRANCH)))
            return true;
    }
    return false;
}

/* Most code is nobody's callee, so at first only what is named, with all that it leads to, is decoded. */
static void read_callees(struct call_results *results, bool reads_all)
{
    const struct call_graph *graph = results->graph;
    VEC(uint32_t) waiting = {0};
    for (uint32_t index = 0; index < graph->routines.count; index++) {
        if (reads_all || is_named_by_address(&graph->routines.at[index]))
            *VEC_PUSH(graph->arena, &waiting) = index;
    }
    while (waiting.count) {
        const uint32_t index = waiting.at[--waiting.count];
        const struct routine *routine = &graph->routines.at[index];
        if (results->is_read[index])
            continue;
        results->is_read[index] = true;
        if (routine->calls_undefined)
            registers_join(&results->uses[index].written, &results->unsaved);
        if (routine->section)
            add_routine(&results->uses[index], routine);
        VEC_EACH (call, &routine->calls)
            *VEC_PUSH(graph->arena, &waiting) = call->callee;
    }
    call_graph_settle(graph, pass_up, results->uses);
}

static struct call_results *find_results(struct call_graph *graph, const struct target *target)
{
    struct call_results *results = ARENA_NEW(graph->arena, struct call_results);
    results->graph = graph;
    results->uses = ARENA_ARRAY(graph->arena, struct register_uses, graph->routines.count);
    results->is_read = ARENA_ARRAY(graph->arena, bool, graph->routines.count);
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        registers_put(may_be_callee_saved(target, reg) ? &results->callee_saved : &results->unsaved, reg,
                      true);
    return results;
}

static const struct register_uses *uses_of(struct call_results *results, uint32_t routine)
{
    if (!results->is_read[routine])
        read_callees(results, false);
    if (!results->is_read[routine])
        read_callees(results, true);
    return &results->uses[routine];
}

bool call_clobbers(const struct function *function, const struct node *call, unsigned reg)
{
    if (may_be_callee_saved(&function->target, reg))
        return false;
    if (call->target != NONE && call->target != 0)
        return false; /* a subroutine follows no convention, and its writes are the function's own */
    struct code_map *map = function->map;
    const struct extent *callee = extent_at(&map->extents, node_callee(function, call));
    if (!callee)
        return true;
    if (!map->clobbers) {
        map->clobbers = find_results(call_graph_new(&map->program, 1, map->arena), &map->program->target);
        map->clobbers->uses[map->clobbers->graph->anywhere].written = map->clobbers->unsaved;
    }
    const uint32_t index = routine_at(map->clobbers->graph, callee->section, callee->start);
    return index == NONE || registers_have(&uses_of(map->clobbers, index)->written, reg);
}

void add_call_results(const struct function *function, const struct scalar *callee, struct register_set *set)
{
    struct code_map *map = function->map;
    if (!map->results)
        map->results = find_results(call_graph_of_names(map->program, map->arena), &map->program->target);
    struct call_results *results = map->results;
    int64_t offset;
    const struct section *section = scalar_place(function, callee, &offset);
    const bool is_at_hand = section && !(callee->symbol && callee->symbol->binding == STB_WEAK);
    const uint32_t index = is_at_hand ? routine_at(results->graph, section, offset) : NONE;
    if (index == NONE) {
        registers_join(set, &results->unsaved);
        return;
    }
    const struct register_uses *uses = uses_of(results, index);
    for (unsigned i = 0; i < COUNT_OF(set->words); i++)
        set->words[i] |= uses->written.words[i] &
                         ~(results->callee_saved.words[i] & uses->saved.words[i] & uses->restored.words[i]);
}
