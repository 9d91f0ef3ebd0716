/* Which VGPRs may an operand stand for, when m0 or an indexing mode is added to its number?
 *
 * Limits:  an index is taken to stay within a `.wwm_vgpr` name. A mode lasts from the line that sets it to
 * the one that ends it, and may apply to any operand. */
#include "passes/managed/plan.h"

void find_indexing_modes(struct plan *plan)
{
    if (!function_does(plan->function, DOES_SET_INDEXING))
        return;
    bool is_on = false;
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct node *node = &plan->function->nodes[at];
        plan->sites[at].is_in_indexing_mode = is_on && node->traits & TRAIT_VALU;
        if (node->action == DOES_SET_INDEXING)
            is_on = node->traits & TRAIT_INDEXES_REGISTERS;
    }
}

bool is_indexed(const struct plan *plan, const struct node *node, const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || register_file(operand->reg.first) != FILE_VGPR)
        return false;
    if (!(node->traits & TRAIT_INDEXES_REGISTERS))
        return plan->sites[node_index(plan->function, node)].is_in_indexing_mode;
    return node->action != (operand->writes ? DOES_MOVE_FROM_INDEXED : DOES_MOVE_TO_INDEXED);
}

const struct reg *name_holding(const struct managed *managed, struct reg reg)
{
    VEC_EACH (own, &managed->wwm_vgprs) {
        if (registers_overlap(reg, *own))
            return own;
    }
    return NULL;
}

struct register_set indexed_vgprs(const struct plan *plan, const struct operand *operand)
{
    const struct reg *name = name_holding(plan->managed, operand->reg);
    struct register_set set = {0};
    for (unsigned reg = operand->reg.first; reg < (name ? name->first + name->count : REG_A0); reg++)
        registers_put(&set, reg,
                      name || !name_holding(plan->managed, (struct reg){(uint16_t)reg, 1, HALF_NONE}));
    return set;
}

/* With a numbered base, all that writes a higher VGPR would have to run whole-wave too, or be saved. */
void check_wide_indexing(struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    const bool is_asked_for = plan->sites[at].is_marked_wwm;
    EACH_OPERAND (operand, node) {
        if (is_indexed(plan, node, operand) && !name_holding(plan->managed, operand->reg) &&
            (!is_asked_for || (operand->writes && plan->function->stage == STAGE_FUNC))) {
            PLAN_ERROR(
                plan, at,
                "this may run in lanes that are off, but its index may reach any VGPR from v%u up; keep "
                "the array in a .wwm_vgpr name, or pass the value through p_set_inactive",
                operand->reg.first - REG_V0);
            return;
        }
    }
}
