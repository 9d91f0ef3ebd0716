#include "passes/masks/idioms.h"

enum { LONGEST_EARLY_EXIT = 16, SAVE_REACH = 4 };

static bool is_all_ones(const struct operand *operand)
{
    return operand->kind == OPERAND_CONSTANT && operand->constant == -1;
}

bool saves_exec(const struct node *node)
{
    return node->traits & TRAIT_SAVES_EXEC ||
           (is_scalar_move(node) && !node->writes_exec &&
            (covers(&node->operands[1], REG_EXEC_LO) || covers(&node->operands[1], REG_EXEC_HI)));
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

const struct node *branch_condition(const struct function *function, const struct block *block)
{
    if (block->first == block->end)
        return NULL;
    const struct node *branch = &function->nodes[block->end - 1];
    if (!(branch->traits & (TRAIT_ON_SCC | TRAIT_ON_VCC)))
        return NULL;
    for (const struct node *node = branch; node-- > function->nodes + block->first;) {
        if (node_writes(node, branch->traits & TRAIT_ON_SCC ? REG_SCC : REG_VCC_LO) ||
            node->traits & TRAIT_CALL)
            return node->traits & TRAIT_SALU ? node : NULL;
    }
    return NULL;
}

bool exports_data(const struct node *node)
{
    return node->traits & TRAIT_EXPORT && node->operand_count && is_vector_register(&node->operands[0]);
}

/* A loop's own exit may be a bare `s_endpgm` too, so inside one only the null export counts. */
static bool is_early_exit(const struct function *function, uint32_t index, bool needs_export)
{
    for (unsigned length = 0; index != NONE && length < LONGEST_EARLY_EXIT; length++) {
        const struct block *block = &function->blocks.at[index];
        EACH_NODE (node, function, block) {
            if (node->traits & TRAIT_EXPORT && !exports_data(node))
                needs_export = false;
            else if (!(node->traits & TRAIT_SALU) || node->traits & (TRAIT_CONDITIONAL | TRAIT_CALL) ||
                     ++length > LONGEST_EARLY_EXIT)
                return false;
        }
        if (block->exit == EXIT_END_PROGRAM)
            return !needs_export;
        index = block->successors[block->successors[EDGE_NEXT] == NONE ? EDGE_TAKEN : EDGE_NEXT];
    }
    return false;
}

const struct node *kill_in(const struct function *function, const struct block *block)
{
    const struct node *node = function->stage == STAGE_PS ? branch_condition(function, block) : NULL;
    const struct node *branch = node ? &function->nodes[block->end - 1] : NULL;
    if (!node || !(branch->traits & TRAIT_ON_SCC) ||
        (node->action != DOES_AND_NOT1 && node->action != DOES_AND) ||
        node->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC) ||
        node->operands[0].reg.count != function->target.wave_size / 32)
        return NULL;
    /* `s_and T, exec, vcc` and a branch around the rest takes nothing from the live mask. */
    unsigned result = node->operands[0].reg.first;
    if (!node_reads(node, result) && !node->writes_exec)
        return NULL;
    return is_early_exit(function, block->successors[edge_if_zero(branch)], block->in_loop) ? node : NULL;
}
