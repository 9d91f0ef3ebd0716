/* Is a kernel launched with the lanes that its code and its callees were written for? What gfxas inserted for
 * the other size is wrong for certain. */
#include "passes/checks/checked.h"
#include "program/readers.h"

/* Merely obeying exec works in either size, and so does naming as much of it as the wave has. */
static bool depends_on_wave_size(const struct target *target, const struct instruction *instruction,
                                 unsigned lanes)
{
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(target, instruction, operands);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        const bool is_exec = covers(operand, REG_EXEC_LO);
        if (is_exec ? operand->writes && operand->reg.count * 32U != lanes : operand->is_mask)
            return true;
    }
    return isa_traits(instruction) & (TRAIT_WAVE32_ONLY | TRAIT_WAVE64_ONLY | TRAIT_MATRIX) ||
           instruction->partner;
}

static void report_wave_size(const struct checked_kernel *checked, const struct item *item, bool is_managed)
{
    const unsigned lanes = kernel_wave_size(&checked->info), other = item->instruction.wave_size;
    const location where = kernel_where(checked->info.kernel, KD_WAVEFRONT_SIZE32);
    const char *text =
        arena_format(checked->diags->arena,
                     "'%s' is launched with %u lanes, but its code is assembled for %u; write %s %d, or "
                     "assemble with -m%swavefrontsize64",
                     checked->info.name, lanes, other, directive_of(KD_WAVEFRONT_SIZE32), lanes == 64,
                     lanes == 64 ? "" : "no-");
    if (is_managed)
        diag_error(checked->diags, where, "%s", text);
    else
        diag_warning(checked->diags, WARNING_KERNEL_WAVE_SIZE, where, "%s", text);
    diag_note(checked->diags, item->where, "this instruction is for %u lanes", other);
}

void check_wave_size(const struct checked_kernel *checked)
{
    const unsigned lanes = kernel_wave_size(&checked->info);
    if (!(checked->usage.wave_sizes & ~lanes))
        return;
    const struct item *found = NULL;
    EACH_INSTRUCTION (item, checked) {
        const struct instruction *code = &item->instruction;
        if (code->wave_size != lanes && (!found || (item->reason && !found->reason)) &&
            depends_on_wave_size(&checked->info.kernel->target, code, lanes))
            found = item;
    }
    if (found)
        report_wave_size(checked, found, found->reason);
}

/* An object does not state a callee's size, so only its writes of exec are evidence. */
static const struct item *find_exec_write(const struct routine *routine, unsigned lanes)
{
    const struct item *items = routine->section->items.at;
    for (const struct item *item = items + routine->first_item; item < items + routine->end_item; item++) {
        if (item->kind != ITEM_INSTRUCTION || item->instruction.wave_size != lanes ||
            !(isa_traits(&item->instruction) & TRAIT_SALU))
            continue;
        struct operand_list operands;
        item_operands(routine->program, item, &operands);
        const struct operand *exec = operand_writing(&operands, REG_EXEC_LO);
        if (exec && exec->reg.count * 32U == lanes)
            return item;
    }
    return NULL;
}

struct survey {
    const struct call_graph *graph;
    struct foreign_code *found;
};

static bool pass_up(void *context, const struct call *call)
{
    const struct survey *survey = context;
    struct foreign_code *caller = &survey->found[call->caller];
    const struct foreign_code *callee = &survey->found[call->callee];
    const bool grows = call->callee != survey->graph->anywhere && callee->item &&
                       (!caller->item || callee->is_managed > caller->is_managed);
    *caller = grows ? *callee : *caller;
    return grows;
}

const struct foreign_code *find_foreign_code(const struct call_graph *graph, unsigned lanes)
{
    struct survey survey = {graph, ARENA_ARRAY(graph->arena, struct foreign_code, graph->routines.count)};
    for (uint32_t index = 0; index < graph->anywhere; index++) {
        const struct routine *routine = &graph->routines.at[index];
        if (routine->callers.count && !routine->is_kernel)
            survey.found[index] =
                (struct foreign_code){find_exec_write(routine, lanes == 64 ? 32 : 64), routine->is_managed};
    }
    call_graph_settle(graph, pass_up, &survey);
    return survey.found;
}

void check_callees_wave_size(const struct checked_kernel *checked, const struct foreign_code *code)
{
    if (code->item && !is_own(checked, code->item))
        report_wave_size(checked, code->item, code->is_managed);
}
