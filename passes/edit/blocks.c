/* A block finds its work-group ids in SGPRs on every processor, and its register counts cover all that it can
 * run in its own source, inserted code included. */
#include "passes/edit/blocks.h"

#include "base/round.h"
#include "passes/edit/edit.h"
#include "passes/edit/sizes.h"
#include "passes/flow/words.h"
#include "program/kernel/block.h"
#include "program/layout.h"

/* Where the ids arrive in trap registers, x has one to itself, and y and z share another. */
static const struct id_copy {
    enum opcode opcode;
    uint8_t trap_register;
    int32_t operand; /* 0 for none */
    const char *why;
} id_copies[ENTRY_VALUE_COUNT] = {
    [ENTRY_GROUP_X] = {OP_S_MOV_B32, 9, 0, "the work-group id x"},
    [ENTRY_GROUP_Y] = {OP_S_AND_B32, 7, 0xffff, "the work-group id y"},
    [ENTRY_GROUP_Z] = {OP_S_LSHR_B32, 7, 16, "the work-group id z"},
};

/* The kernel's own label, or the start of the managed function that follows it. */
static const struct item *entry_item(const struct program *program, const struct kernel_block *block)
{
    const struct item *item = item_of_label(block->kernel->entry);
    VEC_EACH (managed, &program->managed) {
        if (item[1].kind == ITEM_LABEL && item[1].label == (*managed)->begin)
            return item + 1;
    }
    return item;
}

static void copy_ids(struct edits *edits, const struct kernel_block *block)
{
    const struct kernel *kernel = block->kernel;
    for (enum entry_value id = ENTRY_GROUP_X; id < ENTRY_VALUE_COUNT; id++) {
        const struct id_copy *copy = &id_copies[id];
        const struct argument arguments[] = {register_argument(REG_S0 + block->entry[id].sgpr, 1),
                                             register_argument(REG_TTMP0 + copy->trap_register, 1),
                                             integer_argument(copy->operand)};
        if (!block->entry[id].is_named)
            continue;
        const struct item item = built_item(edits->program, &kernel->target, kernel->where, copy->why,
                                            copy->opcode, arguments, copy->operand ? 3 : 2);
        edit_add(edits, kernel->entry->section, entry_item(edits->program, block), EDIT_AFTER, &item);
    }
}

static bool deliver_ids(struct program *program)
{
    struct edits edits = {.program = program};
    VEC_EACH (kernel, &program->kernels) {
        if ((*kernel)->block && target_has(&(*kernel)->target, FEATURE_IDS_IN_TRAP_REGISTERS))
            copy_ids(&edits, (*kernel)->block);
    }
    return edits_apply(&edits);
}

static void raise_unstated(const struct kernel_info *info, enum descriptor_field field, int64_t least)
{
    if (!info->kernel->block->states[field])
        raise_field(info, field, least);
}

static bool pass_up_call(void *context, const struct call *call)
{
    const struct call **blind_calls = context;
    const struct call *own = blind_calls[call->caller], *below = blind_calls[call->callee];
    if (!below || (own && (own->returns || !below->returns)))
        return false;
    blind_calls[call->caller] = below;
    return true;
}

/* For each routine, a call to an unknown place that it leads to, or else such a jump, or NULL. */
static const struct call **find_blind_calls(const struct call_graph *graph)
{
    const struct call **blind_calls = ARENA_ARRAY(graph->arena, const struct call *, graph->routines.count);
    VEC_EACH (call, &graph->routines.at[graph->anywhere].callers) {
        if (call->returns || !blind_calls[call->caller])
            blind_calls[call->caller] = call;
    }
    call_graph_settle(graph, pass_up_call, blind_calls);
    return blind_calls;
}

/* All code but the kernels' own, since an unknown place may be any label there. Returns whether there is any.
 */
static bool join_functions(const struct call_graph *graph, const struct usage *usages, struct usage *all)
{
    bool has_any = false;
    for (const struct routine *routine = graph->routines.at;
         routine < graph->routines.at + graph->anywhere;) {
        if (!routine->is_kernel)
            has_any |= usage_join(all, &usages[routine - graph->routines.at]);
        routine = routine->is_kernel ? end_of_function(graph, routine) : routine + 1;
    }
    return has_any;
}

static struct usage with_all_code(const struct call_graph *graph, const struct usage *usages, uint32_t kernel,
                                  struct usage functions)
{
    const struct routine *end = end_of_function(graph, &graph->routines.at[kernel]);
    for (uint32_t i = kernel; &graph->routines.at[i] < end; i++)
        usage_join(&functions, &usages[i]);
    return functions;
}

static bool check_countable(const struct kernel_info *info, const struct item *obstacle, const char *what)
{
    const enum descriptor_field missing = block_open_count(info->kernel->block);
    return !obstacle || missing == KD_FIELD_COUNT ||
           diag_error(&info->program->job->diags, obstacle->where,
                      "this %s, so the registers of '%s' cannot be counted; write %s in its block", what,
                      info->name, descriptor_rows[missing].directive);
}

static void count_registers(const struct kernel_info *info, const struct usage *usage)
{
    int64_t vgprs = vgprs_to_allot(usage);
    raise_unstated(info, KD_ACCUM_OFFSET, (int64_t)round_up(vgprs_to_allot(usage), ACCUM_GRANULE));
    /* Where the AGPRs have a file of their own, the offset is 0. */
    if (usage->agprs.count && kernel_field(info, KD_ACCUM_OFFSET) + usage->agprs.count > vgprs)
        vgprs = kernel_field(info, KD_ACCUM_OFFSET) + usage->agprs.count;
    raise_unstated(info, KD_NEXT_FREE_VGPR, vgprs);
    raise_unstated(info, KD_NEXT_FREE_SGPR, usage->sgprs.count);
}

static bool has_blocks(const struct program *program)
{
    VEC_EACH (kernel, &program->kernels) {
        if ((*kernel)->block)
            return true;
    }
    return false;
}

bool finish_kernel_blocks(struct program *program, bool for_object)
{
    if (!has_blocks(program))
        return true;
    VEC_EACH (kernel, &program->kernels) {
        if ((*kernel)->block)
            block_complete_late(program, (*kernel)->block);
    }
    if (!program_layout(program) || !deliver_ids(program))
        return false;
    struct arena *arena = arena_child(&program->job->arena);
    struct call_graph *graph = call_graph_for_sizes(&program, 1, arena);
    const struct usage *usages = find_usages(graph, POSSIBLE_CALLEES);
    const struct call **blind_calls = find_blind_calls(graph);
    struct usage functions = {0};
    const bool has_functions =
        join_functions(graph, usages, &functions) || graph->routines.at[graph->anywhere].calls.count;
    const struct item *data = first_unentered_data(graph);
    const struct kernel_info *infos = find_kernel_infos(program, arena);
    uint32_t *agprs = ARENA_ARRAY(arena, uint32_t, program->kernels.count);
    bool sound = true;
    for (uint32_t i = 0; i < program->kernels.count; i++) {
        const uint32_t routine = routine_of(graph, infos[i].kernel->entry);
        if (!infos[i].kernel->block || routine == NONE)
            continue;
        const struct call *blind = blind_calls[routine];
        const struct item *call = blind && blind->returns ? blind->item : NULL;
        const struct usage usage = blind ? with_all_code(graph, usages, routine, functions) : usages[routine];
        count_registers(&infos[i], &usage);
        agprs[i] = usage.agprs.count;
        sound &=
            check_countable(&infos[i], usage.indexing, "reaches registers by an index") &&
            check_countable(&infos[i], usage.undecoded, "data is run, but is no known instruction") &&
            check_countable(&infos[i], has_functions ? NULL : call, "calls code outside the source") &&
            check_countable(&infos[i], for_object ? call : NULL, "may call code outside the object") &&
            check_countable(&infos[i], blind ? data : NULL, "data may be code that a pointer leads to") &&
            kernel_check(program, infos[i].kernel);
    }
    describe_blocks(program, agprs);
    arena_reset(arena);
    return sound;
}
