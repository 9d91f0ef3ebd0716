#include "passes/flow/stack_depth.h"

#include "isa/effects/abi.h"
#include "passes/code_map.h"
#include "program/evaluate.h"

#define UNKNOWN INT64_MIN

struct path {
    uint32_t node;
    int64_t pointers[2]; /* s32 and s33 */
};

struct walk {
    const struct call_graph *graph;
    struct stack_depth *depths, *own;
    struct function function;
    bool is_kernel;
    int64_t *levels; /* by node: where s32 stood */
};

static int64_t pointer_in(const struct path *path, const struct operand *operand)
{
    const bool is_pointer =
        operand && (covers(operand, REG_STACK_POINTER) || covers(operand, REG_FRAME_POINTER));
    return is_pointer && operand->reg.count == 1 ? path->pointers[operand->reg.first - REG_STACK_POINTER]
                                                 : UNKNOWN;
}

/* What a move, an addition or a subtraction gives. Only in a kernel is a constant a place on the stack. */
static int64_t result_of(const struct walk *walk, const struct path *path, const struct node *node)
{
    if (!(node->traits & TRAIT_SALU) ||
        (node->action != DOES_MOVE && node->action != DOES_ADD && node->action != DOES_SUBTRACT))
        return UNKNOWN;
    int64_t sum = 0, sign = 1;
    unsigned pointers = 0;
    EACH_OPERAND (operand, node) {
        int64_t term = operand->constant;
        if (operand->kind == OPERAND_REGISTER && !operand->reads)
            continue;
        if (operand->kind == OPERAND_PENDING && !expr_known(walk->function.program, node->item->expr, &term))
            return UNKNOWN;
        term = operand->kind == OPERAND_REGISTER ? pointer_in(path, operand) : (int32_t)term;
        if (term == UNKNOWN)
            return UNKNOWN;
        pointers += operand->kind == OPERAND_REGISTER;
        sum += sign * term;
        sign = node->action == DOES_SUBTRACT ? -1 : 1;
    }
    return pointers == 1 || walk->is_kernel ? sum : UNKNOWN;
}

static void deepen(struct stack_depth *depth, struct stack_depth other)
{
    if (!depth->item || last_byte_of(&other) > last_byte_of(depth))
        *depth = other;
}

static void note_access(const struct walk *walk, const struct path *path, const struct node *node)
{
    const struct operand *descriptor = node_operand(node, WORD_SRSRC);
    const bool is_buffer =
        node->traits & TRAIT_BUFFER && descriptor && covers(descriptor, REG_STACK_DESCRIPTOR);
    if (walk->is_kernel || !(is_buffer || node->traits & TRAIT_SCRATCH) || node_operand(node, WORD_VADDR))
        return;
    const int64_t base = pointer_in(path, node_operand(node, is_buffer ? WORD_SOFFSET : WORD_SADDR));
    const struct operand *data =
        node_operand(node, node->traits & TRAIT_LOAD && !is_buffer ? WORD_VDST : WORD_VDATA);
    const int32_t further = data && data->reg.count > 1 ? 4 * data->reg.count - 1 : 0;
    if (base != UNKNOWN)
        deepen(walk->own,
               (struct stack_depth){node->item, base, (int32_t)isa_memory_offset(node->code) + further,
                                    is_buffer ? node->code->wave_size : 1});
}

/* Whatever a kernel puts in s32 is at least 0. */
static void step(const struct walk *walk, struct path *path, const struct node *node)
{
    note_access(walk, path, node);
    const int64_t result = result_of(walk, path, node);
    if (node_writes(node, REG_STACK_POINTER))
        path->pointers[0] = result == UNKNOWN && walk->is_kernel ? 0 : result;
    if (node_writes(node, REG_FRAME_POINTER))
        path->pointers[1] = result;
}

static void follow_paths(struct walk *walk)
{
    const struct function *function = &walk->function;
    bool *seen = ARENA_ARRAY(function->arena, bool, function->node_count);
    VEC(struct path) paths = {0};
    *VEC_PUSH(function->arena, &paths) = (struct path){0, {0, UNKNOWN}};
    while (paths.count) {
        for (struct path path = paths.at[--paths.count]; path.node < function->node_count && !seen[path.node];
             path.node++) {
            const struct node *node = &function->nodes[path.node];
            seen[path.node] = true;
            walk->levels[path.node] = path.pointers[0];
            step(walk, &path, node);
            if (node->target != NONE)
                *VEC_PUSH(function->arena, &paths) =
                    (struct path){node->target, {path.pointers[0], path.pointers[1]}};
            if (!node->code || !item_runs_on(node->item))
                break;
        }
    }
}

static void add_callees(const struct walk *walk, const struct routine *first, const struct routine *end)
{
    for (const struct routine *routine = first; routine < end; routine++) {
        VEC_EACH (call, &routine->calls) {
            struct stack_depth depth = walk->depths[call->callee];
            const uint32_t node =
                depth.item && call->item ? node_at(&walk->function, call->item->offset) : NONE;
            const struct routine *callee = &walk->graph->routines.at[call->callee];
            const bool is_inside = callee >= first && callee < end;
            if (node == NONE || walk->levels[node] == UNKNOWN || (is_inside && !call->returns))
                continue;
            depth.base += walk->levels[node];
            deepen(walk->own, depth);
        }
    }
}

/* One that starts no function stands alone. */
static const struct routine *end_of_function(const struct call_graph *graph, const struct routine *first)
{
    const struct routine *end = first + 1;
    while (first->starts_function && end < &graph->routines.at[graph->anywhere] && !end->starts_function)
        end++;
    return end;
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

const struct stack_depth *find_stack_depths(const struct call_graph *graph)
{
    struct stack_depth *depths = ARENA_ARRAY(graph->arena, struct stack_depth, graph->routines.count);
    struct arena *arena = arena_child(graph->arena);
    for (uint32_t i = 0; i < graph->routines.count; i++) {
        const struct routine *first = &graph->routines.at[graph->order[i]];
        if (!first->section || !(first->is_kernel || is_entry(first)))
            continue;
        const struct routine *end = end_of_function(graph, first);
        if (first->is_kernel && !has_deep_callee(depths, first, end))
            continue;
        struct walk walk = {graph,
                            depths,
                            &depths[graph->order[i]],
                            read_routines(graph, first, end, arena),
                            first->is_kernel,
                            NULL};
        walk.levels = ARENA_ARRAY(arena, int64_t, walk.function.node_count);
        for (uint32_t node = 0; node < walk.function.node_count; node++)
            walk.levels[node] = UNKNOWN;
        follow_paths(&walk);
        add_callees(&walk, first, end);
        arena_reset(arena);
    }
    return depths;
}
