/* Does execution stop before the kernel's code does? */
#include "passes/checks/launch.h"

static void report(const struct launch *launch, location where, const char *how)
{
    diag_warning(launch->diags, WARNING_KERNEL_END, where, "%s the end of kernel '%s'; put s_endpgm there",
                 how, launch->name);
    diag_note(launch->diags, launch->kernel->entry->where, "the kernel starts here");
}

/* gfx10's padding stops a wave, but as a fault. */
static bool is_padding(const struct instruction *instruction)
{
    return isa_opcode(instruction) == OP_S_CODE_END;
}

static bool stops(const struct instruction *instruction)
{
    const uint64_t traits = isa_traits(instruction);
    return (traits & TRAIT_ENDS_PROGRAM && !is_padding(instruction)) ||
           (traits & TRAIT_BRANCH && !(traits & TRAIT_CONDITIONAL)) || isa_action(instruction) == DOES_TRAP;
}

/* Without a flow graph: what follows the last label must stop somewhere. Data may be an instruction that
 * does. */
void check_last_instruction(struct launch *launch)
{
    if (!launch->has_code || launch->is_compiled)
        return;
    const struct item *last = NULL;
    for (const struct item *item = launch->end; item > launch->first;) {
        item--;
        if (item->kind == ITEM_LABEL && last)
            break;
        if (item->kind == ITEM_LABEL || item->kind == ITEM_ALIGN || item->kind == ITEM_DESCRIPTOR)
            continue;
        if (item->kind != ITEM_INSTRUCTION || stops(&item->instruction))
            return;
        if (!last && !is_padding(&item->instruction) && isa_action(&item->instruction) != DOES_NOP)
            last = item;
    }
    launch->lacks_end = true;
    report(launch, last ? last->where : launch->kernel->entry->where, "execution runs past");
}

static bool branches_past_end(const struct function *function, const struct node *node)
{
    const struct node *last = &function->nodes[function->node_count - 1];
    int64_t distance = 0;
    if (!node->code || node->target != NONE || !(node->traits & TRAIT_BRANCH) ||
        !isa_branch_distance(node->code, &distance))
        return false;
    const struct symbol *label = node->callee;
    if (label && (label->type == STT_FUNC || label->section != function->section))
        return false;
    return last->code && node->offset + node->code->size + distance == last->offset + last->code->size;
}

static bool falls_off(const struct function *function, const struct block *block)
{
    const struct node *last = &function->nodes[block->end - 1];
    if (last->code && is_padding(last->code))
        return true;
    for (const struct node *node = function->nodes + block->first; node <= last; node++) {
        if (node->action == DOES_TRAP)
            return false;
    }
    return block->exit == EXIT_FALLS_OFF && last->code;
}

/* Padding is not the author's line. */
static location last_written(const struct function *function, const struct node *node)
{
    while (node > function->nodes && (node->item->kind != ITEM_INSTRUCTION || is_padding(node->code)))
        node--;
    return node_where(node);
}

void check_paths_end(const struct launch *launch, const struct function *function)
{
    for (uint32_t index = 1; index < function->blocks.count && !launch->lacks_end; index++) {
        const struct block *block = &function->blocks.at[index];
        const struct node *last = &function->nodes[block->end - 1];
        if (branches_past_end(function, last))
            report(launch, node_where(last), "this branch leads to");
        else if (falls_off(function, block))
            report(launch, last_written(function, last), "a path runs past");
        else if (block->exit == EXIT_RETURN && !previous_writer(function, last, last->operands[0].reg.first))
            report(launch, node_where(last), "there is no caller to return to at");
        else
            continue;
        return;
    }
}
