/* Writes p_wqm and its kin as moves, p_set_inactive as a select, and splits a dual instruction whose halves
 * need different lanes. */
#include "passes/managed/plan.h"

static struct term dword_of(const struct operand *operand, unsigned dword)
{
    if (operand->kind == OPERAND_REGISTER)
        return register_term((struct reg){(uint16_t)(operand->reg.first + dword), 1, HALF_NONE});
    return constant_term((int32_t)(operand->constant >> (dword < 2 ? 32 * dword : 63)));
}

static bool overlaps_askew(const struct operand *to, const struct operand *from)
{
    return from->kind == OPERAND_REGISTER && registers_overlap(to->reg, from->reg) &&
           to->reg.first != from->reg.first;
}

static void add_moves(struct plan *plan, uint32_t at, const struct operand *from, const char *why)
{
    const struct operand *to = &plan->function->nodes[at].operands[0];
    if (from->kind == OPERAND_REGISTER && from->reg.first == to->reg.first)
        return;
    bool downwards = overlaps_askew(to, from) && to->reg.first > from->reg.first;
    for (unsigned i = 0; i < to->reg.count; i++) {
        unsigned dword = downwards ? to->reg.count - 1 - i : i;
        ADD_LINE(plan, instead_of(plan, at), why, OP_V_MOV_B32, dword_of(to, dword), dword_of(from, dword));
    }
}

static struct line select_line(const struct plan *plan, uint32_t at, unsigned dword)
{
    const struct operand *operands = plan->function->nodes[at].operands;
    return (struct line){OP_V_CNDMASK_B32,
                         {dword_of(&operands[0], dword), dword_of(&operands[2], dword),
                          dword_of(&operands[1], dword), plan->rewrites[at].outer},
                         .why = "p_set_inactive"};
}

static void set_exec(struct plan *plan, uint32_t at, enum reach reach)
{
    struct term exec = exec_term(plan), outer = plan->rewrites[at].outer;
    if (reach == REACH_QUADS)
        ADD_LINE(plan, instead_of(plan, at), "whole quads", MASK_OP(plan, WQM), exec, outer);
    else if (reach == REACH_WAVE)
        ADD_LINE(plan, instead_of(plan, at), "every lane again", MASK_OP(plan, MOV), exec, constant_term(-1));
    else
        ADD_LINE(plan, instead_of(plan, at), "only the lanes that were on", MASK_OP(plan, MOV), exec, outer);
}

static void lower_set_inactive(struct plan *plan, uint32_t at)
{
    const struct operand *operands = plan->function->nodes[at].operands;
    bool can_select =
        !overlaps_askew(&operands[0], &operands[1]) && !overlaps_askew(&operands[0], &operands[2]);
    for (unsigned dword = 0; can_select && dword < operands[0].reg.count; dword++)
        can_select = can_build(plan, select_line(plan, at, dword));
    for (unsigned dword = 0; can_select && dword < operands[0].reg.count; dword++)
        add_line(plan, instead_of(plan, at), select_line(plan, at, dword));
    if (can_select)
        return;
    /* The first copy may fill every lane, unless that spoils the source of the second. */
    const bool is_in_place =
        covers(&operands[1], operands[0].reg.first) && !overlaps_askew(&operands[0], &operands[1]);
    if (!is_in_place && operands[2].kind == OPERAND_REGISTER &&
        registers_overlap(operands[0].reg, operands[2].reg))
        set_exec(plan, at, REACH_NONE);
    add_moves(plan, at, &operands[1], "p_set_inactive");
    ADD_LINE(plan, instead_of(plan, at), "only the lanes that were off", MASK_OP(plan, NOT), exec_term(plan),
             plan->rewrites[at].outer);
    add_moves(plan, at, &operands[2], "p_set_inactive");
    set_exec(plan, at, REACH_WAVE);
}

/* Whether a half overwrites what the other half reads. */
static bool spoils_other(const struct node *node, bool second_half)
{
    EACH_OPERAND (result, node) {
        EACH_OPERAND (source, node) {
            if (result->writes && result->in_second_half == second_half && source->reads &&
                source->in_second_half != second_half && covers(source, result->reg.first))
                return true;
        }
    }
    return false;
}

static void split_dual(struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    struct site *site = &plan->sites[at];
    struct instruction *halves = ARENA_ARRAY(plan->function->arena, struct instruction, 2);
    bool swapped = spoils_other(node, false);
    if ((swapped && spoils_other(node, true)) || node->item->expr ||
        !isa_split_dual(&plan->function->target, node->code, halves)) {
        PLAN_ERROR(plan, at,
                   "the halves of this pair need different lanes, and cannot run one after the other; write "
                   "two instructions");
        return;
    }
    enum reach now = site->reach;
    for (unsigned i = 0; i < 2; i++) {
        if (site->half_reach[i ^ swapped] != now)
            set_exec(plan, at, now = site->half_reach[i ^ swapped]);
        add_line(plan, instead_of(plan, at),
                 (struct line){.ready = &halves[i ^ swapped],
                               .why = "half of a pair whose halves need different lanes"});
    }
    if (now != site->reach)
        set_exec(plan, at, site->reach);
    site->is_replaced = true;
}

void lower_copies(struct plan *plan)
{
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct node *node = &plan->function->nodes[at];
        const struct site *site = &plan->sites[at];
        if (node->block == NONE)
            continue;
        if (action_at(plan, at) == DOES_P_SET_INACTIVE)
            lower_set_inactive(plan, at);
        else if (node->traits & TRAIT_PSEUDO && node_operand(node, WORD_VSRC))
            add_moves(plan, at, &node->operands[1], isa_name(node->code));
        else if (node->traits & TRAIT_DUAL_FIRST && site->half_reach[0] != site->half_reach[1])
            split_dual(plan, at);
    }
}
