#include "passes/flow/stack_depth.h"

#include "isa/effects/abi.h"
#include "passes/flow/code_map.h"
#include "passes/flow/values.h"
#include "program/readers.h"

struct walk {
    const struct call_graph *graph;
    struct stack_depth *depths, *own;
    struct function function;
    struct values *values;
    bool is_kernel;
    bool has_prologue_only; /* after which s32 stays as it is */
};

static bool is_from_entry(struct scalar value)
{
    return value.kind == SCALAR_ENTRY && value.reg == REG_STACK_POINTER;
}

static void deepen(struct stack_depth *depth, struct stack_depth other)
{
    if (!depth->item || last_byte_of(&other) > last_byte_of(depth))
        *depth = other;
}

static void note_access(const struct walk *walk, const struct node *node)
{
    const struct operand *descriptor = node_operand(node, WORD_SRSRC);
    const bool is_buffer =
        node->traits & TRAIT_BUFFER && descriptor && covers(descriptor, REG_STACK_DESCRIPTOR);
    const struct operand *address = node_operand(node, is_buffer ? WORD_SOFFSET : WORD_SADDR);
    if (!(is_buffer || node->traits & TRAIT_SCRATCH) || !address || node_operand(node, WORD_VADDR))
        return;
    const struct scalar base = value_of_operand(walk->values, node, address);
    const struct operand *data =
        node_operand(node, node->traits & TRAIT_LOAD && !is_buffer ? WORD_VDST : WORD_VDATA);
    const int32_t further = data && data->reg.count > 1 ? 4 * data->reg.count - 1 : 0;
    if (is_from_entry(base))
        deepen(walk->own,
               (struct stack_depth){node->item, base.offset, (int32_t)isa_memory_offset(node->code) + further,
                                    is_buffer ? node->code->wave_size : 1});
}

static void add_accesses(const struct walk *walk)
{
    VEC_EACH (block, &walk->function.blocks) {
        EACH_NODE (node, &walk->function, block) {
            if (node->traits & (TRAIT_BUFFER | TRAIT_SCRATCH))
                note_access(walk, node);
        }
    }
}

/* Whatever a kernel puts in s32 is at least 0. */
static void add_callee(const struct walk *walk, const struct call *call)
{
    struct stack_depth depth = walk->depths[call->callee];
    const struct function *function = &walk->function;
    if (!depth.item || !call->item || call_certainty(walk->graph, call) != SURELY)
        return;
    const uint32_t at =
        walk->has_prologue_only ? function->node_count - 1 : node_at(function, call->item->offset);
    if (at == NONE || function->nodes[at].block == NONE)
        return;
    const struct scalar level = value_after(walk->values, &function->nodes[at], REG_STACK_POINTER);
    if (walk->is_kernel ? level.kind == SCALAR_CONSTANT : is_from_entry(level))
        depth.base += level.offset;
    else if (!walk->is_kernel)
        return;
    deepen(walk->own, depth);
}

static void measure(struct walk *walk, const struct routine *first, const struct routine *end)
{
    if (!walk->function.node_count)
        return;
    build_graph(&walk->function);
    walk->values = values_analyse(&walk->function, VALUES_PLAIN);
    if (!walk->is_kernel)
        add_accesses(walk);
    for (const struct routine *routine = first; routine < end; routine++) {
        VEC_EACH (call, &routine->calls) {
            const struct routine *callee = &walk->graph->routines.at[call->callee];
            if (call->returns || callee < first || callee >= end)
                add_callee(walk, call);
        }
    }
}

static bool is_entry(const struct routine *routine)
{
    VEC_EACH (call, &routine->callers) {
        if (call->returns || routine->starts_function)
            return true;
    }
    return false;
}

static bool has_deep_callee(const struct stack_depth *depths, const struct routine *first,
                            const struct routine *end)
{
    for (const struct routine *routine = first; routine < end; routine++) {
        VEC_EACH (call, &routine->calls) {
            if (depths[call->callee].item)
                return true;
        }
    }
    return false;
}

/* Data may be an instruction that does. */
static bool may_use_stack(const struct routine *first, const struct routine *end)
{
    const struct item *items = first->section->items.at;
    for (const struct item *item = items + first->first_item; item < items + end[-1].end_item; item++) {
        if (item->kind == ITEM_INSTRUCTION ? isa_traits(&item->instruction) & (TRAIT_BUFFER | TRAIT_SCRATCH)
                                           : item_is_data(item))
            return true;
    }
    return false;
}

static bool sets_stack_pointer(const struct program *program, const struct item *item)
{
    const struct footprint *known = &item->instruction.footprint;
    if ((known->sgprs || known->vgprs) && known->sgprs <= REG_STACK_POINTER)
        return false;
    struct operand_list operands;
    item_operands(program, item, &operands);
    return operand_writing(&operands, REG_STACK_POINTER);
}

/* Most kernels set s32 before their first label, branch or call, and the rest of them need not be decoded.
 * Returns the item after that, or 0 for any other kernel. */
static uint32_t end_of_prologue(const struct routine *first, const struct routine *end)
{
    const struct item *items = first->section->items.at;
    uint32_t found = 0;
    bool is_straight = true;
    for (uint32_t at = first->first_item; at < end[-1].end_item; at++) {
        if (item_is_data(&items[at]))
            return 0;
        if (items[at].kind != ITEM_INSTRUCTION) {
            is_straight &= items[at].offset == first->start;
            continue;
        }
        is_straight &= !(isa_traits(&items[at].instruction) & (TRAIT_BRANCH | TRAIT_CALL));
        if (!sets_stack_pointer(first->program, &items[at]))
            continue;
        if (!is_straight)
            return 0;
        found = at + 1;
    }
    return found;
}

const struct stack_depth *find_stack_depths(const struct call_graph *graph)
{
    struct stack_depth *depths = ARENA_ARRAY(graph->arena, struct stack_depth, graph->routines.count);
    struct arena *arena = arena_child(graph->arena);
    for (uint32_t i = 0; i < graph->routines.count; i++) {
        const struct routine *first = &graph->routines.at[graph->order[i]];
        if (!first->section || !(first->is_kernel || is_entry(first)))
            continue;
        const struct routine *end = end_of_function(graph, first);
        if (!has_deep_callee(depths, first, end) && (first->is_kernel || !may_use_stack(first, end)))
            continue;
        const uint32_t prologue_end = first->is_kernel ? end_of_prologue(first, end) : 0;
        struct walk walk = {
            graph,
            depths,
            &depths[graph->order[i]],
            read_items(first, first->first_item, prologue_end ? prologue_end : end[-1].end_item, arena),
            .is_kernel = first->is_kernel,
            .has_prologue_only = prologue_end};
        measure(&walk, first, end);
        arena_reset(arena);
    }
    return depths;
}
