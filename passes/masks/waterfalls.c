#include "passes/masks/waterfalls.h"

#include "base/number_map.h"
#include "passes/flow/register_set.h"
#include "passes/masks/loops.h"
#include "passes/masks/steps.h"

enum { REACH = 64 };

/* Whether `compare` holds the VGPR that `read` has read against a scalar. */
static bool compares_with(const struct node *compare, const struct node *read)
{
    bool has_scalar = false;
    EACH_OPERAND (operand, compare)
        has_scalar |= operand->reads && !operand->is_mask && operand->kind == OPERAND_REGISTER &&
                      operand->reg.first <= REG_M0;
    return has_scalar && compare->traits & TRAIT_VALU && compare->traits & TRAIT_COMPARE &&
           read->action == DOES_READ_FIRST_LANE && node_reads(compare, read->operands[1].reg.first);
}

static bool matches_first_lane(struct masks *masks, uint32_t mask, unsigned depth)
{
    const struct mask_value *value = &masks->values.at[mask];
    const struct node *nodes = masks->function->nodes;
    if (value->kind == MASK_LOGIC && value->logic == LOGIC_AND && depth && spend(masks, 1)) {
        const bool a_is_exec = masks->values.at[value->a].was_exec,
                   b_is_exec = masks->values.at[value->b].was_exec;
        return (!a_is_exec || !b_is_exec) && (a_is_exec || matches_first_lane(masks, value->a, depth - 1)) &&
               (b_is_exec || matches_first_lane(masks, value->b, depth - 1));
    }
    for (uint32_t at = value->node; value->kind == MASK_COMPARED && at-- > 0 && value->node - at < REACH;) {
        if (compares_with(&nodes[value->node], &nodes[at]))
            return true;
    }
    return false;
}

bool keeps_first_lane(struct masks *masks, const struct node *narrowing)
{
    enum { MOST_DWORDS = 16 }; /* an image and a sampler, with room to spare */
    return matches_first_lane(masks, point_of(masks, narrowing)->next_exec, MOST_DWORDS);
}

/* The head of the loop if `read` picks the lanes of each trip; else 0. */
static uint32_t waterfall_of(struct masks *masks, const uint32_t *loops, const struct node *read)
{
    const struct function *function = masks->function;
    const uint32_t head = is_loop_head(function, read->block) ? read->block : loops[read->block];
    const struct mask_value *exec = &masks->values.at[point_of(masks, read)->exec];
    if (!head || exec->kind != MASK_JOIN || exec->block != head)
        return 0;
    for (const struct node *node = read;
         node < function->nodes + function->node_count && node - read < REACH && node->block != NONE;
         node++) {
        if (compares_with(node, read) && is_in_loop(loops, node->block, head))
            return head;
    }
    return 0;
}

/* Carries the SGPRs that hold this trip's value over a node, and tells whether it read one. A sum over the
 * trips is none of them. */
static bool follow(const struct node *node, bool is_inside, struct register_set *holders)
{
    bool reads = false, accumulates = false;
    EACH_OPERAND (operand, node) {
        if (operand->reads && operand->kind == OPERAND_REGISTER) {
            const bool has = registers_have_any(holders, operand->reg);
            reads |= has;
            accumulates |= !has && is_inside && operand->reg.first < REG_M0 && node->traits & TRAIT_SALU &&
                           node_writes(node, operand->reg.first);
        }
    }
    EACH_OPERAND (operand, node) {
        if (operand->writes && operand->kind == OPERAND_REGISTER && operand->reg.first <= REG_M0)
            registers_put_range(holders, operand->reg,
                                reads && !accumulates && node->traits & (TRAIT_SALU | TRAIT_SMEM));
    }
    if (node->traits & TRAIT_CALL)
        *holders = (struct register_set){0};
    return reads;
}

const struct node *use_after_waterfall(struct masks *masks, const uint32_t *loops, const struct node *read)
{
    const struct function *function = masks->function;
    const uint32_t head = waterfall_of(masks, loops, read);
    if (!head)
        return NULL;
    struct arena *arena = arena_child(function->arena);
    struct visit {
        uint32_t block, first;
        struct register_set holders;
    };
    VEC(struct visit) waiting = {0};
    struct number_map seen = {.arena = arena};
    struct visit visit = {.block = read->block, .first = node_index(function, read) + 1};
    registers_put_range(&visit.holders, read->operands[0].reg, true);
    *VEC_PUSH(arena, &waiting) = visit;
    const struct node *use = NULL;
    while (waiting.count && !use) {
        visit = waiting.at[--waiting.count];
        const struct block *block = &function->blocks.at[visit.block];
        const bool is_inside = is_in_loop(loops, visit.block, head);
        for (const struct node *node = function->nodes + visit.first;
             !use && node < function->nodes + block->end; node++)
            use = follow(node, is_inside, &visit.holders) && !is_inside && obeys_exec(node) ? node : NULL;
        const bool goes_on =
            registers_have_any(&visit.holders, (struct reg){REG_S0, REG_M0 + 1, HALF_NONE}) &&
            seen.count < REACH;
        for (unsigned edge = 0; goes_on && edge < block->edge_count; edge++) {
            const uint32_t next = block->successors[edge];
            uint32_t *mark = next == NONE || next == head ? NULL : number_map_at(&seen, next);
            if (mark && *mark == NUMBER_ABSENT) {
                *mark = true;
                *VEC_PUSH(arena, &waiting) =
                    (struct visit){next, function->blocks.at[next].first, visit.holders};
            }
        }
        spend(masks, (block->end - visit.first) / 8);
    }
    arena_reset(arena);
    return use;
}
