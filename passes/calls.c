/* What a call may change. */
#include "passes/code_map.h"

enum { MAX_CALL_DEPTH = 32, FIRST_SAVED_VGPR = 40, FIRST_SAVED_AGPR = 32, GROUP = 8, FIRST_STACK_SGPR = 32 };

static const struct reg saved_sgprs[] = {{30, 10, 0}, {48, 8, 0}, {64, 8, 0}, {80, 8, 0}, {96, 10, 0}};

bool is_callee_saved(const struct target *target, unsigned reg)
{
    if (reg >= REG_A0)
        return target_has(target, FEATURE_UNIFIED_VGPRS) && reg - REG_A0 >= FIRST_SAVED_AGPR;
    if (reg >= REG_V0)
        return reg - REG_V0 >= FIRST_SAVED_VGPR && reg / GROUP % 2;
    for (unsigned i = 0; i < COUNT_OF(saved_sgprs); i++) {
        if (reg - saved_sgprs[i].first < saved_sgprs[i].count)
            return true;
    }
    bool holds_stack_descriptor = reg < 4 && !target_has(target, FEATURE_ARCHITECTED_SCRATCH);
    return holds_stack_descriptor || reg == REG_EXEC_LO || reg == REG_EXEC_HI;
}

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

/* Graphics code calls by `amdgpu_gfx`, which keeps more. */
static bool graphics_keeps(const struct target *target, unsigned reg)
{
    return target->os != OS_AMDHSA && reg >= 4 && reg < REG_VCC_LO && (reg < FIRST_STACK_SGPR || reg >= 64);
}

bool call_clobbers(const struct function *function, const struct node *call, unsigned reg)
{
    if (is_callee_saved(&function->target, reg) || graphics_keeps(&function->target, reg))
        return false;
    if (call->target != NONE && call->target != 0)
        return false; /* a subroutine follows no convention, and its writes are the function's own */
    const struct register_set *clobbers = clobbers_of(function, call, 0);
    return !clobbers || registers_have(clobbers, reg);
}
