#include "passes/checks/usage.h"

#include "base/number_map.h"

static inline bool raise_peak(struct peak *peak, uint32_t count, const struct item *item)
{
    if (count <= peak->count)
        return false;
    *peak = (struct peak){count, item};
    return true;
}

static inline bool note_first(const struct item **first, const struct item *item)
{
    if (*first || !item)
        return false;
    *first = item;
    return true;
}

void usage_add(struct usage *usage, const struct item *instruction)
{
    const struct footprint footprint = instruction->instruction.footprint;
    const struct encoding *encoding = form_encoding(instruction->instruction.form);
    raise_peak(&usage->sgprs, footprint.sgprs, instruction);
    raise_peak(&usage->vgprs, footprint.vgprs, instruction);
    raise_peak(&usage->agprs, footprint.agprs, instruction);
    if (!usage->vcc && (footprint.vcc || (encoding->reads | encoding->writes) & HIDDEN_VCC))
        usage->vcc = instruction;
    if (footprint.flat_scratch)
        note_first(&usage->flat_scratch, instruction);
    if (touches_lds(encoding->traits))
        note_first(&usage->lds, instruction);
    if (encoding->traits & TRAIT_SCRATCH)
        note_first(&usage->scratch, instruction);
    usage->wave_sizes |= instruction->instruction.wave_size;
}

/* Returns whether `usage` grew. The wave sizes stay those of the caller's own code. */
static bool join(struct usage *usage, const struct usage *more)
{
    bool grew = raise_peak(&usage->sgprs, more->sgprs.count, more->sgprs.item);
    grew |= raise_peak(&usage->vgprs, more->vgprs.count, more->vgprs.item);
    grew |= raise_peak(&usage->agprs, more->agprs.count, more->agprs.item);
    grew |= note_first(&usage->vcc, more->vcc);
    grew |= note_first(&usage->flat_scratch, more->flat_scratch);
    grew |= note_first(&usage->lds, more->lds);
    grew |= note_first(&usage->scratch, more->scratch);
    return grew;
}

struct routine {
    struct usage usage;
    VEC(uint32_t) callers;
};

struct call_graph {
    struct arena *arena;
    VEC(struct routine) routines;
    struct number_map routine_at; /* by section and offset */
};

struct call_graph *call_graph_new(struct arena *arena)
{
    struct call_graph *graph = ARENA_NEW(arena, struct call_graph);
    graph->arena = graph->routine_at.arena = arena;
    return graph;
}

static uint32_t routine_at(struct call_graph *graph, const struct section *section, int64_t offset)
{
    uint32_t *index = number_map_at(&graph->routine_at, code_address(section, offset));
    if (*index == NUMBER_ABSENT) {
        *index = graph->routines.count;
        *VEC_PUSH(graph->arena, &graph->routines) = (struct routine){0};
    }
    return *index;
}

void call_graph_add(struct call_graph *graph, const struct function *function)
{
    const uint32_t self = routine_at(graph, function->section, function->nodes[function->entry].offset);
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            if (node->item->kind == ITEM_INSTRUCTION)
                usage_add(&graph->routines.at[self].usage, node->item);
            uint32_t callee = NONE;
            if (node->target != NONE && node->traits & TRAIT_CALL)
                callee = routine_at(graph, function->section, function->nodes[node->target].offset);
            else if (node->target == NONE && node->callee && node->callee->kind == SYMBOL_LABEL)
                callee = routine_at(graph, node->callee->section, node->callee->value);
            if (callee != NONE)
                *VEC_PUSH(graph->arena, &graph->routines.at[callee].callers) = self;
        }
    }
}

/* A usage can only grow, and only so far, so recursion settles. */
void call_graph_settle(struct call_graph *graph)
{
    VEC(const struct routine *) waiting = {0};
    VEC_EACH (routine, &graph->routines)
        *VEC_PUSH(graph->arena, &waiting) = routine;
    while (waiting.count) {
        const struct routine *callee = waiting.at[--waiting.count];
        VEC_EACH (caller, &callee->callers) {
            if (join(&graph->routines.at[*caller].usage, &callee->usage))
                *VEC_PUSH(graph->arena, &waiting) = &graph->routines.at[*caller];
        }
    }
}

void call_graph_join(struct call_graph *graph, const struct symbol *entry, struct usage *usage)
{
    const uint32_t index = routine_at(graph, entry->section, entry->value);
    join(usage, &graph->routines.at[index].usage);
}
