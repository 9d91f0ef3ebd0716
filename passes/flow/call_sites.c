/* The call graph's edges: calls, jumps and running on into the next routine. Only a function that calls or
 * jumps through a register is decoded. */
#include "isa/effects/abi.h"
#include "passes/flow/call_graph.h"
#include "passes/flow/data.h"
#include "program/evaluate.h"

/* A subroutine in the caller's own code is no edge, but a call to its start is recursion. */
static void add_call_to(struct call_graph *graph, struct call call, const struct section *section,
                        int64_t offset)
{
    call.callee = routine_at(graph, section, offset);
    if (call.callee != call.caller || offset == graph->routines.at[call.caller].start)
        add_call(graph, call);
}

/* What is undefined here is left to the link that defines it. */
static void add_call_by_name(struct call_graph *graph, struct call call, const struct symbol *symbol,
                             int64_t addend)
{
    symbol = linked_symbol(graph, symbol);
    call.callee = graph->anywhere;
    if (symbol->kind == SYMBOL_LABEL)
        add_call_to(graph, call, symbol->section, symbol->value + addend);
    else if (symbol->kind == SYMBOL_UNDEFINED)
        graph->routines.at[call.caller].calls_undefined = true;
    else
        add_call(graph, call);
}

static void add_direct_call(struct call_graph *graph, uint32_t caller, const struct item *item)
{
    const struct routine *routine = &graph->routines.at[caller];
    const struct call call = {caller, NONE, item, isa_traits(&item->instruction) & TRAIT_CALL};
    const struct value value = item->expr ? expr_evaluate(routine->program, item->expr) : (struct value){0};
    int64_t distance = 0;
    if (value.plus && !value.fault && !value.minus)
        add_call_by_name(graph, call, value.plus, value.constant);
    else if (isa_branch_distance(&item->instruction, &distance))
        add_call_to(graph, call, routine->section, item->offset + item->instruction.size + distance);
}

/* A compiler ends a function with nothing where it cannot be reached, or after a call that never returns. */
static bool runs_into_next(const struct routine *routine, const struct item *last)
{
    const struct routine *next = routine + 1;
    if (next->section != routine->section)
        return false;
    const bool may_stop =
        last && (isa_traits(&last->instruction) & TRAIT_CALL || isa_action(&last->instruction) == DOES_TRAP);
    return !next->starts_function || ((routine->is_managed || next->is_managed) && !may_stop);
}

static bool is_usual_return(const struct program *program, const struct item *item)
{
    struct operand operands[MAX_OPERANDS];
    return !(isa_traits(&item->instruction) & TRAIT_CALL) &&
           isa_operands(&program->target, &item->instruction, operands) &&
           covers(&operands[0], REG_RETURN_ADDRESS);
}

/* What shows whether a function must be decoded. A return may be a jump if an address is made. */
struct exits {
    bool by_register, by_return, takes_address;
};

static void add_direct_calls(struct call_graph *graph, uint32_t index, struct exits *exits)
{
    const struct routine *routine = &graph->routines.at[index];
    const struct item *items = routine->section->items.at, *last = NULL;
    bool runs_on = true;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        last = item;
        runs_on = item_runs_on(item);
        const uint64_t traits = isa_traits(&item->instruction);
        exits->takes_address |= isa_action(&item->instruction) == DOES_GET_PC;
        if (traits & TRAIT_INDIRECT && is_usual_return(routine->program, item))
            exits->by_return = true;
        else if (traits & TRAIT_INDIRECT)
            exits->by_register = true;
        else if (traits & (TRAIT_BRANCH | TRAIT_CALL))
            add_direct_call(graph, index, item);
    }
    if (runs_on && runs_into_next(routine, last))
        add_call(graph, (struct call){index, index + 1, last, false});
}

struct function read_routines(const struct call_graph *graph, const struct routine *first,
                              const struct routine *end, struct arena *arena)
{
    struct section *section = first->section;
    const struct extent extent = {.section = section,
                                  .start = first->start,
                                  .end = end->section == section ? end->start : section->size,
                                  .first_item = first->first_item,
                                  .end_item = end[-1].end_item};
    struct function function = {.program = first->program,
                                .arena = arena,
                                .section = section,
                                .target = first->program->target,
                                .map = graph->map};
    graph->map->program = first->program;
    read_nodes(&function, &extent);
    return function;
}

/* A subroutine returns through a register of its caller's choice. */
static struct register_set find_return_addresses(const struct function *function)
{
    struct register_set links = {0};
    registers_put(&links, REG_RETURN_ADDRESS, true);
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        const struct operand *link = node_operand(node, WORD_SDST);
        if (node->traits & TRAIT_CALL && node->target != NONE && link && link->kind == OPERAND_REGISTER)
            registers_put(&links, link->reg.first, true);
    }
    return links;
}

static void add_indirect_calls(struct call_graph *graph, const struct function *function)
{
    const struct register_set links = find_return_addresses(function);
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        if (!(node->traits & TRAIT_INDIRECT))
            continue;
        const struct operand *address = node_operand(node, WORD_SSRC0);
        const struct call call = {routine_at(graph, function->section, node->offset), graph->anywhere,
                                  node->item, node->traits & TRAIT_CALL};
        for (unsigned i = 0; i < node->target_count; i++)
            add_call_to(graph, call, function->section, function->nodes[node->targets[i]].offset);
        if (node->target_count)
            continue;
        if (node->callee)
            add_call_by_name(graph, call, node->callee, 0);
        else if (node->target != NONE)
            add_call_to(graph, call, function->section, function->nodes[node->target].offset);
        else if (call.returns || node->is_lost || !address || address->kind != OPERAND_REGISTER ||
                 !registers_have(&links, address->reg.first))
            add_call(graph, call);
    }
}

/* An address that an instruction makes is mostly for a known call, so it counts only if there is none. */
static void take_address(void *context, const struct item *item, struct symbol *symbol)
{
    struct call_graph *graph = context;
    const uint32_t index = routine_of(graph, symbol);
    if (index == NONE)
        return;
    struct routine *routine = &graph->routines.at[index];
    if (routine->start == linked_symbol(graph, symbol)->value && routine->symbol &&
        (item->kind == ITEM_VALUE || !routine->callers.count))
        routine->address_is_taken = true;
}

void find_calls(struct call_graph *graph, struct program *const *programs, size_t count)
{
    struct arena *arena = arena_child(graph->arena);
    graph->map = arena_copy(graph->arena, &(struct code_map){.arena = graph->arena}, sizeof *graph->map);
    const struct routine *routines = graph->routines.at;
    for (uint32_t first = 0, end = 0; first < graph->anywhere; first = end) {
        struct exits exits = {0};
        do
            add_direct_calls(graph, end++, &exits);
        while (end < graph->anywhere && !routines[end].starts_function);
        if (!exits.by_register && !(exits.by_return && exits.takes_address))
            continue;
        const struct function function = read_routines(graph, &routines[first], &routines[end], arena);
        add_indirect_calls(graph, &function);
        arena_reset(arena);
    }
    if (!routines[graph->anywhere].callers.count)
        return;
    for (size_t i = 0; i < count; i++)
        each_taken_address(programs[i], take_address, graph);
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        const struct routine *routine = &routines[index];
        const bool is_func = routine->managed ? routine->managed->stage == STAGE_FUNC : routine->is_managed;
        if (is_func || (routine->address_is_taken && !routine->is_kernel))
            add_call(graph, (struct call){graph->anywhere, index, NULL, false});
    }
}
