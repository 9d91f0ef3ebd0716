#include "passes/masks/writers.h"

#include "base/bisect.h"
#include "passes/masks/idioms.h"

static void add_writer(const struct function *function, struct writer_list *list, const struct node *node)
{
    *VEC_PUSH(function->arena, &list->nodes) = node_index(function, node);
}

/* Entering WWM again, from within, leaves the mask to return to as it was. */
static bool is_nested(const struct function *function, const struct node *entry)
{
    const struct node *first = &function->nodes[function->blocks.at[entry->block].first];
    for (const struct node *node = entry; node-- > first;) {
        if (node->writes_exec)
            return enters_wwm(function, node);
    }
    return false;
}

static void add_node(const struct function *function, struct writer_list *lists, const struct node *node,
                     bool holds_lanes)
{
    EACH_OPERAND (operand, node) {
        for (unsigned i = 0; operand->writes && operand->kind == OPERAND_REGISTER && i < operand->reg.count;
             i++) {
            unsigned reg = operand->reg.first + i;
            if (reg <= REG_EXEC_HI || (reg >= REG_V0 && holds_lanes))
                add_writer(function, &lists[reg], node);
        }
    }
    if (node->slot != NONE && node->traits & TRAIT_STORE) {
        for (unsigned i = 0; i < node_operand(node, WORD_VDATA)->reg.count; i++)
            add_writer(function, &lists[slot_holder(function, node, i)], node);
    }
    if (node->traits & TRAIT_CALL)
        add_writer(function, &lists[HOLDER_CALLS], node);
    if (enters_wwm(function, node) && !is_nested(function, node))
        add_writer(function, &lists[HOLDER_OUTER], node);
    const struct block *block = &function->blocks.at[node->block];
    const struct node *kill = node_index(function, node) + 1 == block->end ? kill_in(function, block) : NULL;
    if (kill)
        add_writer(function, &lists[HOLDER_KILLED], kill);
}

struct writer_list *list_writers(const struct function *function)
{
    struct writer_list *lists =
        ARENA_ARRAY(function->arena, struct writer_list, FIRST_SLOT_HOLDER + function->slot_count);
    const struct node *end = function->nodes + function->node_count;
    bool holds_lanes = false; /* no VGPR can hand back a mask without it */
    for (const struct node *node = function->nodes; node < end; node++)
        holds_lanes |= node->action == DOES_READ_LANE;
    for (const struct node *node = function->nodes; node < end; node++) {
        if (node->block != NONE)
            add_node(function, lists, node, holds_lanes);
    }
    return lists;
}

uint32_t last_writer(const struct writer_list *list, uint32_t first, uint32_t end)
{
    uint32_t low = 0;
    BISECT(low, list->nodes.count, i, list->nodes.at[i] < end);
    return low && list->nodes.at[low - 1] >= first ? list->nodes.at[low - 1] : NONE;
}
