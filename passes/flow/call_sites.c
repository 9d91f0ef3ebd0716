/* The call graph's edges: calls, jumps and running on into the next routine. A function is decoded only if it
 * calls or jumps through a register, and the instructions just before do not show where. */
#include "isa/effects/abi.h"
#include "passes/flow/call_graph.h"
#include "passes/flow/callees.h"
#include "passes/flow/data.h"
#include "passes/flow/scalars/step.h"
#include "passes/flow/words.h"
#include "program/evaluate.h"
#include "program/kernel/kernel.h"
#include "program/pc_sequence.h"

/* A subroutine in the caller's own code is no edge, but a call to its start is recursion. */
static void add_call_to(struct call_graph *graph, struct call call, const struct section *section,
                        int64_t offset)
{
    call.callee = routine_at(graph, section, offset);
    enter_words(graph, call.callee, (uint32_t)offset);
    if (call.callee != call.caller || offset == graph->routines.at[call.caller].start)
        add_call(graph, call);
}

/* What is undefined here is left to the link that defines it. */
static void add_call_by_name(struct call_graph *graph, struct call call, const struct symbol *symbol,
                             int64_t addend)
{
    symbol = linked_symbol(graph, symbol);
    call.callee = graph->anywhere;
    call.is_weak = symbol->binding == STB_WEAK;
    if (symbol->kind == SYMBOL_LABEL)
        add_call_to(graph, call, symbol->section, symbol->value + addend);
    else if (symbol->kind == SYMBOL_UNDEFINED)
        graph->routines.at[call.caller].calls_undefined = true;
    else
        add_call(graph, call);
}

static void add_direct_call(struct call_graph *graph, uint32_t caller, const struct item *item,
                            const struct expr *target)
{
    const struct routine *routine = &graph->routines.at[caller];
    const struct call call = {caller, NONE, item, .returns = isa_traits(&item->instruction) & TRAIT_CALL};
    const struct value value = target ? expr_evaluate(routine->program, target) : (struct value){0};
    int64_t distance = 0;
    if (value.plus && !value.fault && !value.minus)
        add_call_by_name(graph, call, value.plus, value.constant);
    else if (isa_branch_distance(&item->instruction, &distance))
        add_call_to(graph, call, routine->section, item->offset + item->instruction.size + distance);
}

static bool is_usual_return(const struct program *program, const struct item *item)
{
    struct operand operands[MAX_OPERANDS];
    return !(isa_traits(&item->instruction) & TRAIT_CALL) &&
           isa_operands(&program->target, &item->instruction, operands) &&
           covers(&operands[0], REG_RETURN_ADDRESS);
}

static bool computes_return_address(const struct program *program, const struct item *item)
{
    const struct instruction *code = &item->instruction;
    struct operand operands[MAX_OPERANDS];
    return code->footprint.sgprs > REG_RETURN_ADDRESS - REG_S0 && isa_action(code) != DOES_MOVE &&
           (isa_traits(code) & TRAIT_SMEM ||
            (isa_traits(code) & TRAIT_SALU && isa_field(code, WORD_SDST) == REG_RETURN_ADDRESS - REG_S0)) &&
           !(isa_traits(code) & TRAIT_CALL) && isa_operands(&program->target, code, operands) &&
           operands[0].writes && covers(&operands[0], REG_RETURN_ADDRESS);
}

/* Any other target may lie amid the instructions that make an address. */
static bool is_plain_label(const struct expr *target)
{
    return target && target->op == EXPR_SYMBOL && target->symbol->kind == SYMBOL_LABEL &&
           !target->symbol->expr;
}

enum { LONGEST_SEQUENCE = 32 };

/* What shows whether a function must be decoded. A return may be a jump if an address is made. */
struct exits {
    VEC(const struct item *) by_register;
    bool by_return, by_number, computes_return;
    uint32_t addresses_made;
};

static void add_direct_calls(struct call_graph *graph, uint32_t index, struct exits *exits)
{
    struct routine *routine = &graph->routines.at[index];
    const struct item *items = routine->section->items.at, *last = NULL;
    const struct expr *far_target = NULL; /* of a long branch of ours, which counts as the short one did */
    bool runs_on = true, ends_in_words = false;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        ends_in_words = item->kind != ITEM_INSTRUCTION && (ends_in_words || item_has_words(item));
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        last = item;
        runs_on = item_runs_on(item);
        const uint64_t traits = isa_traits(&item->instruction);
        exits->addresses_made += isa_action(&item->instruction) == DOES_GET_PC && !item->reason;
        exits->computes_return |= computes_return_address(routine->program, item);
        if (item->reason && item->expr && item->expr->op == EXPR_SUBTRACT)
            far_target = item->expr->left;
        if (traits & TRAIT_INDIRECT && item->reason && far_target)
            add_direct_call(graph, index, item, far_target);
        else if (traits & TRAIT_INDIRECT && is_usual_return(routine->program, item))
            exits->by_return = true;
        else if (traits & TRAIT_INDIRECT)
            *VEC_PUSH(graph->arena, &exits->by_register) = item;
        else if (traits & (TRAIT_BRANCH | TRAIT_CALL))
            add_direct_call(graph, index, item, item->expr);
        exits->by_number |=
            traits & (TRAIT_BRANCH | TRAIT_CALL) && !(traits & TRAIT_INDIRECT) && !is_plain_label(item->expr);
    }
    routine->reaches_end |= runs_on && !ends_in_words;
    if (runs_on && runs_into_next(routine, last)) {
        add_call(graph, (struct call){index, index + 1, last, .is_after_words = ends_in_words});
        if (!ends_in_words)
            enter_words(graph, index + 1, routine[1].start);
    }
}

static void add_word_call(struct call_graph *graph, uint32_t caller, const struct item *data,
                          const struct item *decoded)
{
    const struct routine *routine = &graph->routines.at[caller];
    const uint64_t traits = isa_traits(&decoded->instruction);
    const struct call call = {caller, graph->anywhere, data, .returns = traits & TRAIT_CALL};
    int64_t distance;
    routine->words->steer |=
        traits & (TRAIT_BRANCH | TRAIT_CALL) || isa_action(&decoded->instruction) == DOES_GET_PC;
    if (traits & TRAIT_INDIRECT && !is_usual_return(routine->program, decoded))
        add_call(graph, call);
    else if (traits & (TRAIT_BRANCH | TRAIT_CALL) && isa_branch_distance(&decoded->instruction, &distance))
        add_call_to(graph, call, routine->section, decoded->offset + decoded->instruction.size + distance);
}

struct function read_items(const struct routine *routine, uint32_t first, uint32_t end, struct arena *arena)
{
    struct section *section = routine->section;
    const struct extent extent = {.section = section,
                                  .start = section->items.at[first].offset,
                                  .end = end < section->items.count ? section->items.at[end].offset
                                                                    : section->size,
                                  .first_item = first,
                                  .end_item = end};
    struct function function = {.program = routine->program,
                                .arena = arena,
                                .section = section,
                                .target = routine->program->target,
                                .map = routine->map};
    read_nodes(&function, &extent);
    return function;
}

struct function read_routines(const struct routine *first, const struct routine *end, struct arena *arena)
{
    return read_items(first, first->first_item, end[-1].end_item, arena);
}

/* A label right after `s_getpc_b64` is there to be subtracted. */
static bool is_in_sequence(const struct item *item, const struct item *first)
{
    if (item->kind == ITEM_LABEL)
        return item > first && is_get_pc(item - 1);
    return item->kind == ITEM_INSTRUCTION &&
           !(isa_traits(&item->instruction) & (TRAIT_BRANCH | TRAIT_CALL | TRAIT_ENDS_PROGRAM));
}

static const struct item *start_of_sequence(const struct item *first, const struct item *call)
{
    const struct item *start = call;
    while (start > first && call - start < LONGEST_SEQUENCE && is_in_sequence(start - 1, first))
        start--;
    return start;
}

/* Where a call or jump leads by the straight-line code before it, or NULL. */
static const struct symbol *callee_close_by(const struct routine *routine, const struct item *call,
                                            struct arena *arena)
{
    const struct item *items = routine->section->items.at,
                      *start = start_of_sequence(items + routine->first_item, call);
    const struct function sequence =
        read_items(routine, (uint32_t)(start - items), (uint32_t)(call + 1 - items), arena);
    const struct symbol *callee = node_callee(&sequence, last_node(&sequence));
    arena_reset(arena);
    return callee;
}

/* Whether only its decoded code can tell where control goes: words steer it, or it leaves with a return
 * address of its own making. */
static bool hides_aims(const struct call_graph *graph, const struct routine *first, const struct routine *end,
                       const struct exits *exits)
{
    bool leaves = exits->by_return;
    VEC_EACH (item, &exits->by_register)
        leaves |= !(isa_traits(&(*item)->instruction) & TRAIT_CALL);
    for (const struct routine *routine = first; routine < end; routine++) {
        if (routine->words && routine->words->steer)
            return true;
        VEC_EACH (call, &routine->calls) {
            const struct routine *callee = &graph->routines.at[call->callee];
            leaves |= !call->returns && (callee < first || callee >= end);
        }
    }
    return leaves && exits->computes_return;
}

/* Adds all of a function's calls through registers, or else none and returns false. */
static bool add_plain_calls(struct call_graph *graph, const struct section *section,
                            const struct exits *exits, struct arena *arena)
{
    const uint32_t count = exits->by_register.count;
    if (exits->by_number ? count || (exits->by_return && exits->addresses_made)
                         : exits->by_return && exits->addresses_made > count)
        return false;
    const struct symbol **callees = ARENA_ARRAY(graph->arena, const struct symbol *, count);
    for (uint32_t i = 0; i < count; i++) {
        const struct item *item = exits->by_register.at[i];
        callees[i] =
            callee_close_by(&graph->routines.at[routine_at(graph, section, item->offset)], item, arena);
        if (!callees[i])
            return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const struct item *item = exits->by_register.at[i];
        const struct call call = {routine_at(graph, section, item->offset), NONE, item,
                                  .returns = isa_traits(&item->instruction) & TRAIT_CALL};
        add_call_by_name(graph, call, callees[i], 0);
    }
    return true;
}

/* A subroutine returns through a register of its caller's choice. */
static struct register_set find_return_addresses(const struct function *function)
{
    struct register_set links = {0};
    registers_put(&links, REG_RETURN_ADDRESS, true);
    EACH_NODE_OF (node, function) {
        const struct operand *link = node_operand(node, WORD_SDST);
        if (node->traits & TRAIT_CALL && node->target != NONE && link && link->kind == OPERAND_REGISTER)
            registers_put(&links, link->reg.first, true);
    }
    return links;
}

/* Adds a call to the place that the straight-line code before `node` leaves in `source`, which need be no
 * label. False if it leaves none. */
static bool add_call_to_value(struct call_graph *graph, const struct function *function,
                              const struct node *node, const struct operand *source, struct call call)
{
    const struct item *start = start_of_sequence(function->nodes->item, node->item);
    const struct node *step = node;
    while (step > function->nodes && step[-1].item >= start)
        step--;
    struct scalar_machine machine = machine_new(function, VALUES_PLAIN);
    for (; step < node; step++)
        machine_step(&machine, step, false);
    const struct scalar address = source ? machine_read(&machine, node, source) : scalar_constant(0);
    int64_t offset;
    const struct section *section =
        address.kind == SCALAR_ADDRESS ? scalar_place(function, &address, &offset) : NULL;
    if (!section || routine_at(graph, section, offset) == NONE)
        return false;
    add_call_to(graph, call, section, offset);
    return true;
}

static void add_indirect_calls(struct call_graph *graph, const struct function *function)
{
    static const struct operand return_address = {
        .kind = OPERAND_REGISTER, .reg = {REG_RETURN_ADDRESS, 2, HALF_NONE}, .reads = true};
    const struct register_set links = find_return_addresses(function);
    EACH_NODE_OF (node, function) {
        if (!(node->traits & TRAIT_INDIRECT) && !(node->traits & TRAIT_BRANCH && hands_over(node)))
            continue;
        const struct call call = {routine_at(graph, function->section, node->offset), graph->anywhere,
                                  node->item, .returns = node->traits & TRAIT_CALL};
        /* A jump is a call too, if it brings a place to return to. */
        if (!call.returns && hands_over(node) && is_computed(function, node, REG_RETURN_ADDRESS))
            add_call_to_value(graph, function, node, &return_address, call);
        if (!(node->traits & TRAIT_INDIRECT))
            continue;
        VEC_EACH (target, node_targets(function, node))
            add_call_to(graph, call, function->section, function->nodes[*target].offset);
        if (node->has_targets)
            continue;
        if (node_callee(function, node))
            add_call_by_name(graph, call, node_callee(function, node), 0);
        else if (node->target != NONE)
            add_call_to(graph, call, function->section, function->nodes[node->target].offset);
        else if (!is_return(function, node, &links) &&
                 !add_call_to_value(graph, function, node, node_operand(node, WORD_SSRC0), call))
            add_call(graph, call);
    }
}

/* An address that an instruction makes is mostly for a known call, so it counts only if there is none. So
 * does that of nameless code, which is mostly for a known jump. */
static void take_address(void *context, const struct item *item, struct symbol *symbol)
{
    struct call_graph *graph = context;
    const uint32_t index = routine_of(graph, symbol);
    if (index == NONE)
        return;
    struct routine *routine = &graph->routines.at[index];
    const bool is_callee = routine->symbol ? item->kind == ITEM_VALUE || !routine->callers.count
                                           : !routine->callers.count && !routine->has_data;
    if (routine->start == linked_symbol(graph, symbol)->value && is_callee)
        routine->address_is_taken = true;
}

/* A kernel with preloaded arguments may be entered past its header. */
static void add_second_entries(struct call_graph *graph, struct program *program)
{
    VEC_EACH (kernel, &program->kernels) {
        const struct symbol *entry = linked_symbol(graph, (*kernel)->entry);
        const struct call call = {routine_of(graph, entry), NONE, NULL, .returns = false};
        int64_t length = 0;
        if (call.caller != NONE && kernel_value(program, *kernel, KD_PRELOAD_LENGTH, &length) && length)
            add_call_to(graph, call, entry->section, entry->value + PRELOAD_ENTRY_OFFSET);
    }
}

void find_calls(struct call_graph *graph, struct program *const *programs, size_t count)
{
    struct arena *arena = arena_child(graph->arena);
    const struct routine *routines = graph->routines.at;
    start_words(graph);
    for (size_t i = 0; i < count; i++)
        add_second_entries(graph, programs[i]);
    for (const struct routine *first = routines, *end; first < &routines[graph->anywhere]; first = end) {
        struct exits exits = {0};
        end = end_of_function(graph, first);
        for (const struct routine *routine = first; routine < end; routine++)
            add_direct_calls(graph, (uint32_t)(routine - routines), &exits);
        follow_words(graph, add_word_call);
        if (hides_aims(graph, first, end, &exits) || !add_plain_calls(graph, first->section, &exits, arena)) {
            const struct function function = read_routines(first, end, arena);
            add_indirect_calls(graph, &function);
            arena_reset(arena);
        }
    }
    follow_words(graph, add_word_call);
    add_open_ends(graph);
    if (!routines[graph->anywhere].callers.count)
        return;
    for (size_t i = 0; i < count; i++)
        each_taken_address(programs[i], take_address, graph);
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        const struct routine *routine = &routines[index];
        const bool is_func = routine->managed ? routine->managed->stage == STAGE_FUNC : routine->is_managed;
        if (is_func || (routine->address_is_taken && !routine->is_kernel)) {
            add_call(graph, (struct call){graph->anywhere, index, NULL, .returns = false});
            enter_words(graph, index, routine->start);
        }
    }
    follow_words(graph, add_word_call);
}

struct namer {
    struct call_graph *graph;
    uint32_t routine;
    bool may_call;
};

/* An undefined name may be a variable's. */
static void add_named_call(void *context, const struct item *item, struct symbol *symbol)
{
    const struct namer *namer = context;
    if (symbol->kind == SYMBOL_LABEL || namer->may_call)
        add_call_by_name(namer->graph, (struct call){namer->routine, NONE, item, .returns = false}, symbol,
                         0);
}

void find_named_calls(struct call_graph *graph)
{
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        const struct routine *routine = &graph->routines.at[index];
        struct exits exits = {0};
        add_direct_calls(graph, index, &exits);
        struct namer namer = {graph, index, exits.by_register.count};
        for (uint32_t at = routine->first_item; at < routine->end_item; at++)
            each_address_in(routine->program, &routine->section->items.at[at], add_named_call, &namer);
    }
}
