/* What a call may change. */
#include "passes/code_map.h"

enum { MAX_CALL_DEPTH = 32 };

static const struct register_set *clobbers_of(const struct function *caller, const struct node *call,
                                              unsigned depth);

static void add_writes(struct register_set *set, const struct function *callee, const struct node *node,
                       unsigned depth)
{
    EACH_OPERAND (operand, node) {
        if (operand->writes && operand->kind == OPERAND_REGISTER)
            registers_put_range(set, operand->reg, true);
    }
    bool leaves = node->traits & TRAIT_CALL || (node->traits & TRAIT_BRANCH && node->callee);
    if (!leaves || node->target != NONE)
        return;
    const struct register_set *further = clobbers_of(callee, node, depth + 1);
    if (further)
        registers_join(set, further);
    else
        memset(set, 0xff, sizeof *set);
}

/* NULL if the callee is not at hand. Within a recursion, what is known so far. */
static const struct register_set *clobbers_of(const struct function *caller, const struct node *call,
                                              unsigned depth)
{
    struct code_map *map = caller->map;
    struct stretch *stretch = stretch_at(map, call->callee);
    if (!stretch || (!stretch->clobbers && depth > MAX_CALL_DEPTH))
        return NULL;
    if (!stretch->clobbers) {
        stretch->clobbers = ARENA_NEW(map->arena, struct register_set);
        struct function callee = {.program = caller->program,
                                  .arena = arena_child(map->arena),
                                  .section = stretch->section,
                                  .target = caller->target,
                                  .map = map};
        read_nodes(&callee, stretch);
        for (const struct node *node = callee.nodes; node < callee.nodes + callee.node_count; node++)
            add_writes(stretch->clobbers, &callee, node, depth);
        arena_reset(callee.arena);
    }
    return stretch->clobbers;
}

bool call_clobbers(const struct function *function, const struct node *call, unsigned reg)
{
    if (may_be_callee_saved(&function->target, reg))
        return false;
    if (call->target != NONE && call->target != 0)
        return false; /* a subroutine follows no convention, and its writes are the function's own */
    const struct register_set *clobbers = clobbers_of(function, call, 0);
    return !clobbers || registers_have(clobbers, reg);
}
