/* Does execution stop before the kernel's code does?
 *
 * Code that cannot be reached needs no end, and nor does a call that never returns. So an open end is only
 * doubtful where the code before it does work that someone would want. */
#include "passes/checks/checked.h"
#include "passes/flow/values.h"

static void report(const struct checked_kernel *checked, enum fault_level level, location where,
                   const char *how)
{
    diag_report(checked->diags, level, WARNING_KERNEL_END, where,
                "%s the end of kernel '%s'; put s_endpgm there", how, checked->info.name);
    diag_note(checked->diags, checked->info.kernel->entry->where, "the kernel starts here");
}

/* gfx10's padding stops a wave, but as a fault. */
static bool is_padding(const struct instruction *instruction)
{
    return isa_action(instruction) == DOES_END_CODE;
}

static bool stops(const struct instruction *instruction)
{
    const uint64_t traits = isa_traits(instruction);
    return (traits & TRAIT_ENDS_PROGRAM && !is_padding(instruction)) ||
           (traits & TRAIT_BRANCH && !(traits & TRAIT_CONDITIONAL)) || isa_action(instruction) == DOES_TRAP;
}

/* Whether the code up to `last` stores after its last call or stop, or computes and has neither. */
static enum fault_level level_of_open_end(const struct checked_kernel *checked, const struct item *last)
{
    bool computes = false;
    for (const struct item *item = last + 1; item > checked->first && item <= checked->end;) {
        if ((--item)->kind != ITEM_INSTRUCTION)
            continue;
        const uint64_t traits = isa_traits(&item->instruction);
        if (traits & TRAIT_CALL || stops(&item->instruction))
            return LEVEL_UNTIDY;
        if (traits & (TRAIT_STORE | TRAIT_ATOMIC))
            return LEVEL_DOUBT;
        computes |= (traits & (TRAIT_VALU | TRAIT_VMEM | TRAIT_LDS)) != 0;
    }
    return computes ? LEVEL_DOUBT : LEVEL_UNTIDY;
}

/* Without a flow graph: what follows the last label must stop somewhere. Data may be an instruction that
 * does. */
void check_last_instruction(struct checked_kernel *checked)
{
    if (!checked->has_code)
        return;
    const struct item *last = NULL;
    for (const struct item *item = checked->end; item > checked->first;) {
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
    const enum fault_level level = last ? level_of_open_end(checked, last) : LEVEL_UNTIDY;
    checked->lacks_end = diags_keep(checked->diags, level, WARNING_KERNEL_END);
    report(checked, level, last ? last->where : checked->info.kernel->entry->where, "execution runs past");
}

static bool branches_past_end(const struct function *function, const struct node *node)
{
    const struct node *last = last_node(function);
    int64_t distance = 0;
    if (!node->code || node->target != NONE || !(node->traits & TRAIT_BRANCH) ||
        !isa_branch_distance(node->code, &distance))
        return false;
    const struct symbol *label = node_callee(function, node);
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
static const struct item *last_written(const struct function *function, const struct node *node)
{
    while (node > function->nodes && (node->item->kind != ITEM_INSTRUCTION || is_padding(node->code)))
        node--;
    return node->item;
}

static bool returns_to_nowhere(const struct function *function, struct values **values,
                               const struct node *jump)
{
    if (!*values)
        *values = values_analyse(function, VALUES_PLAIN);
    const struct scalar address = value_before(*values, jump, REG_RETURN_ADDRESS);
    return address.kind == SCALAR_ENTRY && address.reg == REG_RETURN_ADDRESS;
}

void check_paths_end(const struct checked_kernel *checked, const struct function *function)
{
    const struct node *stray_branch = NULL;
    struct values *values = NULL;
    for (uint32_t index = 1; index < function->blocks.count && !checked->lacks_end; index++) {
        const struct block *block = &function->blocks.at[index];
        const struct node *last = &function->nodes[block->end - 1];
        if (branches_past_end(function, last)) {
            stray_branch = stray_branch ? stray_branch : last;
        } else if (falls_off(function, block)) {
            const struct item *item = last_written(function, last);
            report(checked, level_of_open_end(checked, item), item->where, "a path runs past");
            return;
        } else if (block->exit == EXIT_RETURN && returns_to_nowhere(function, &values, last)) {
            report(checked, LEVEL_DOUBT, node_where(last), "there is no caller to return to at");
            return;
        }
    }
    if (stray_branch)
        report(checked, LEVEL_UNTIDY, node_where(stray_branch), "this branch leads to");
}
