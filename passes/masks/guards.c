#include "passes/masks/guards.h"

#include "passes/masks/holders.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"

struct guard {
    uint64_t inputs; /* loads share the bits above LANE_IDS in turn */
    uint32_t tested; /* 1 + the latest node at which something was tested or computed for it; or 0 */
};

enum { LANE_IDS = 1, LOAD_BITS = 63 };

static struct guard guard_of_sources(const struct guard *registers, const struct node *node)
{
    struct guard all = {0};
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first; operand->reads && covers(operand, reg) && reg < REG_COUNT;
             reg++) {
            const bool is_exec = reg == REG_EXEC_LO || reg == REG_EXEC_HI;
            const bool counts =
                is_exec ? node->traits & TRAIT_SALU && node->action != DOES_AND && node->action != DOES_OR
                        : reg >= REG_V0 || (reg < REG_M0 && (operand->is_mask || node->traits & TRAIT_SALU));
            all.inputs |= counts ? registers[reg].inputs : 0;
            all.tested = counts && registers[reg].tested > all.tested ? registers[reg].tested : all.tested;
        }
    }
    return all;
}

static bool is_unknown(const struct masks *masks, uint32_t value)
{
    return value != NONE && masks->values.at[value].kind == MASK_DATA;
}

/* A mask that is computed by scalars picks lanes by their number, as a test of the lane's id does. */
static struct guard guard_of_result(struct masks *masks, const struct guard *holders, const struct node *node)
{
    const struct guard sources = guard_of_sources(holders, node);
    const uint32_t tested = node_index(masks->function, node) + 1, next = point_of(masks, node)->next_exec;
    const struct mask_value *exec = &masks->values.at[next];
    if (node->writes_exec &&
        (is_unknown(masks, next) || is_unknown(masks, exec->a) || is_unknown(masks, exec->b)))
        return (struct guard){LANE_IDS, exec->is_constant ? 0 : tested};
    if (node->traits & TRAIT_COMPARE)
        return (struct guard){sources.inputs ? sources.inputs : LANE_IDS, tested};
    const bool sets_flag = !sources.inputs && node->traits & TRAIT_VALU && node->action == DOES_MOVE;
    return sets_flag ? holders[REG_EXEC_LO + masks->half] : sources;
}

/* One pass in the order of the blocks is close enough. */
static void find_guards(struct guards *guards)
{
    struct masks *masks = guards->masks;
    const struct function *function = masks->function;
    struct guard *holders =
        ARENA_ARRAY(function->arena, struct guard, FIRST_SLOT_HOLDER + function->slot_count);
    struct guard *of_value = ARENA_ARRAY(function->arena, struct guard, masks->values.count);
    struct guard *exec = &holders[REG_EXEC_LO + masks->half];
    guards->execs = ARENA_ARRAY(function->arena, struct guard, function->node_count);
    guards->selectors = ARENA_ARRAY(function->arena, struct guard, function->node_count);
    unsigned loads = 0;
    EACH_REACHED (node, function) {
        const struct mask_point *point = point_of(masks, node);
        guards->execs[node_index(function, node)] = of_value[point->exec] = *exec;
        struct guard result = guard_of_result(masks, holders, node);
        if (node->traits & TRAIT_LOAD && obeys_exec(node))
            result.inputs = UINT64_C(2) << loads++ % LOAD_BITS;
        EACH_OPERAND (operand, node) {
            if (point->selector != NONE && operand->is_mask && operand->kind == OPERAND_REGISTER &&
                operand->reg.first < REG_M0)
                guards->selectors[node_index(function, node)] = holders[mask_dword(masks, operand)];
            for (unsigned reg = operand->reg.first;
                 operand->writes && covers(operand, reg) && reg < REG_COUNT; reg++)
                holders[reg] = result;
        }
        EACH_WRITTEN_HOLDER (holder, function, node) {
            if (node->has_slot)
                holders[*holder] = holders[copied_holder(function, node, *holder)];
        }
        if (node->writes_exec && (of_value[point->next_exec].inputs || point->next_exec == masks->entry))
            *exec = of_value[point->next_exec];
    }
}

static bool repeats(struct guard later, struct guard earlier, uint32_t write)
{
    return later.tested > write && !(later.inputs & ~earlier.inputs & ~(uint64_t)LANE_IDS) &&
           later.inputs & earlier.inputs;
}

bool may_repeat_test(struct guards *guards, const struct node *write, const struct node *use)
{
    struct masks *masks = guards->masks;
    if (!guards->execs)
        find_guards(guards);
    const uint32_t first = node_index(masks->function, write), last = node_index(masks->function, use);
    const struct guard narrowing = guards->execs[first];
    if (repeats(guards->execs[last], narrowing, first) &&
        masks_exceed(masks, use, masks->entry, point_of(masks, use)->exec))
        return true;
    uint32_t at = first;
    while (at < last && !repeats(guards->selectors[at], narrowing, first))
        at++;
    spend(masks, (at - first) / 64);
    return at < last;
}
