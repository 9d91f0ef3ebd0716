#include "passes/masks/waterfalls.h"

#include "base/number_map.h"
#include "passes/flow/register_set.h"
#include "passes/masks/loops.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"

enum { REACH = 128, MOST_BLOCKS = 64 };

/* Whether the node reads a lane that is on: the first, or one that a search of exec has found. */
static bool reads_active_lane(const struct function *function, const struct node *node)
{
    if (node->action != DOES_READ_LANE || node->operands[2].kind != OPERAND_REGISTER)
        return node->action == DOES_READ_FIRST_LANE;
    const struct node *search = writer_in_block(function, node, node->operands[2].reg.first);
    return search && search->action == DOES_FIND_FIRST_ONE && node_reads(search, REG_EXEC_LO);
}

/* The register from which the node copies `reg`, lane for lane or from a lane that is on; or NONE. */
static uint32_t source_of(const struct function *function, const struct node *node, unsigned reg)
{
    EACH_OPERAND (result, node) {
        if (result->writes && covers(result, reg) && result + 1 < node->operands + node->operand_count &&
            result[1].kind == OPERAND_REGISTER &&
            (reads_active_lane(function, node) ||
             (action_on(node, result) == DOES_MOVE && !(node->traits & TRAIT_CROSS_LANE))))
            return result[1].reg.first + reg - result->reg.first;
    }
    return NONE;
}

/* If a dword of `compare` holds a VGPR against one lane's own value of it, the read of that lane. */
static const struct node *read_behind(const struct function *function, const struct node *compare,
                                      unsigned dword)
{
    const struct operand *a = node_operand(compare, WORD_SRC0), *b = node_operand(compare, WORD_SRC1);
    if (!(compare->traits & TRAIT_COMPARE) || !a || a->kind != OPERAND_REGISTER ||
        b->kind != OPERAND_REGISTER || dword >= a->reg.count)
        return NULL;
    uint32_t sides[] = {a->reg.first + dword, b->reg.first + dword};
    const struct node *read = NULL;
    for (const struct node *node = compare;
         sides[0] != sides[1] && node-- > function->nodes && compare - node < REACH;) {
        for (unsigned i = 0; i < COUNT_OF(sides); i++) {
            if (!node_writes(node, sides[i]))
                continue;
            sides[i] = source_of(function, node, sides[i]);
            if (sides[i] == NONE)
                return NULL;
            read = reads_active_lane(function, node) ? node : read;
        }
    }
    return sides[0] == sides[1] ? read : NULL;
}

/* What a compare gives in the lane that was read. */
static enum bit outcome_for_read_lane(struct masks *masks, const struct node *compare)
{
    const unsigned outcomes = compare->action - DOES_COMPARE_NEVER;
    if (outcomes > DOES_COMPARE_ALWAYS - DOES_COMPARE_NEVER || !read_behind(masks->function, compare, 0))
        return BIT_EITHER;
    return outcomes & (DOES_COMPARE_EQUAL - DOES_COMPARE_NEVER) ? BIT_ON : BIT_OFF;
}

bool keeps_first_lane(struct masks *masks, const struct node *narrowing)
{
    enum { OPERATIONS = 32 }; /* for the dwords of an image and a sampler, with room to spare */
    const struct mask_point *point = point_of(masks, narrowing);
    return lane_bit(masks, point->next_exec,
                    &(struct supposition){point->exec, BIT_ON, outcome_for_read_lane}, OPERATIONS) == BIT_ON;
}

/* The head of the loop if `read` picks the lanes of each trip; else 0. */
static uint32_t waterfall_of(struct masks *masks, const uint32_t *loops, const struct node *read)
{
    const struct function *function = masks->function;
    const uint32_t head = is_loop_head(function, read->block) ? read->block : loops[read->block];
    const struct mask_value *exec = &masks->values.at[point_of(masks, read)->exec];
    if (!head || exec->kind != MASK_JOIN || exec->block != head || !reads_active_lane(function, read))
        return 0;
    for (const struct node *node = read;
         node < function->nodes + function->node_count && node - read < REACH && node->block != NONE;
         node++) {
        if (node->traits & TRAIT_COMPARE && is_in_loop(loops, node->block, head) &&
            (read_behind(function, node, 0) == read || read_behind(function, node, 1) == read))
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
            seen.count < MOST_BLOCKS;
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
