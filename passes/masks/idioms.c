#include "passes/masks/idioms.h"

#include "passes/masks/queries.h"

enum { SAVE_REACH = 4 };

static bool is_all_ones(const struct operand *operand)
{
    return operand->kind == OPERAND_CONSTANT && operand->constant == -1;
}

bool enters_wwm(const struct function *function, const struct node *node)
{
    if (!node->writes_exec || node->operand_count < 2 || !is_all_ones(&node->operands[1]))
        return false;
    if (node->traits & TRAIT_SAVES_EXEC)
        return node->action == DOES_OR || node->action == DOES_XOR;
    if (!is_scalar_move(node))
        return false;
    const struct node *first = &function->nodes[function->blocks.at[node->block].first];
    for (const struct node *before = node; before-- > first && node - before <= SAVE_REACH;) {
        if (before->writes_exec || !(before->traits & TRAIT_SALU))
            return false;
        if (saves_exec(before))
            return true;
    }
    return false;
}
