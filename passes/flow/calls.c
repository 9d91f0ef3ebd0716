/* What a call may change. */
#include "passes/flow/call_graph.h"
#include "passes/flow/code_map.h"

static void add_writes(struct register_set *set, const struct function *function)
{
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        EACH_OPERAND (operand, node) {
            if (operand->writes && operand->kind == OPERAND_REGISTER)
                registers_put_range(set, operand->reg, true);
        }
    }
}

static bool pass_up(void *context, const struct call *call)
{
    struct register_set *sets = context;
    return registers_join(&sets[call->caller], &sets[call->callee]);
}

/* For every function at once. Code that is not at hand may write anything. */
static void find_clobbers(struct code_map *map)
{
    struct arena *arena = arena_child(map->arena), *nodes = arena_child(arena);
    struct call_graph *graph = call_graph_new(&map->program, 1, arena);
    struct register_set *sets = ARENA_ARRAY(arena, struct register_set, graph->routines.count), all;
    memset(&all, 0xff, sizeof all);
    for (uint32_t index = 0; index < graph->routines.count; index++) {
        const struct routine *routine = &graph->routines.at[index];
        if (index == graph->anywhere || routine->calls_undefined) {
            sets[index] = all;
        } else if (routine->callers.count || !routine->is_kernel) {
            const struct function function = read_routines(routine, routine + 1, nodes);
            add_writes(&sets[index], &function);
            arena_reset(nodes);
        }
    }
    call_graph_settle(graph, pass_up, sets);
    map->clobbers = ARENA_ARRAY(map->arena, struct register_set, map->extents.all.count);
    VEC_EACH (extent, &map->extents.all) {
        const uint32_t index = routine_at(graph, extent->section, extent->start);
        map->clobbers[extent - map->extents.all.at] = index == NONE ? all : sets[index];
    }
    arena_reset(arena);
}

bool call_clobbers(const struct function *function, const struct node *call, unsigned reg)
{
    if (may_be_callee_saved(&function->target, reg))
        return false;
    if (call->target != NONE && call->target != 0)
        return false; /* a subroutine follows no convention, and its writes are the function's own */
    struct code_map *map = function->map;
    const struct extent *callee = extent_at(&map->extents, call->callee);
    if (callee && !map->clobbers)
        find_clobbers(map);
    return !callee || registers_have(&map->clobbers[callee - map->extents.all.at], reg);
}
