/* Does a kernel use a register that nothing has set?
 *
 * Needs:   the whole control-flow graph.
 * Tracks:  forwards, the registers that may have been written; adding to an unset one leaves it unset.
 *          Backwards, those whose value reaches a store, an export, an address, exec or a branch.
 * Joins:   the union, so a register counts as unset only if it is so on every path.
 * Reports: the first used read of an unset SGPR, and of an unset vector register or work-item id.
 * Limits:  a call or an indexed write may change any register. Compilers move, select and pack undefined
 *          vector registers, so only arithmetic, addresses and stores of them count. */
#include "isa/effects/partial_writes.h"
#include "passes/checks/checked.h"
#include "passes/flow/dataflow.h"
#include "passes/flow/register_set.h"
#include "program/kernel/preset.h"

enum { WORKITEM_IDS = 3, PACKED_ID_BITS = 10 };

struct reading {
    const struct checked_kernel *checked;
    const struct function *function;
    struct presets presets;
    struct register_set set_up, written;
    bool *is_used; /* by node, once a read is in doubt */
    bool reported_sgpr, reported_vgpr, reported_m0;
};

static bool has_effect(const struct node *node)
{
    const uint64_t effects = TRAIT_SMEM | TRAIT_VMEM | TRAIT_STORE | TRAIT_ATOMIC | TRAIT_EXPORT |
                             TRAIT_BRANCH | TRAIT_CALL | TRAIT_MESSAGE | TRAIT_INDEXES_REGISTERS;
    return node->traits & effects || node->writes_exec || node->action == DOES_SET_HARDWARE_REGISTER;
}

static void step_back(void *context, const struct node *node, void *state)
{
    struct reading *reading = context;
    struct register_set *needed = state;
    bool is_used = has_effect(node);
    EACH_OPERAND (operand, node) {
        if (!operand->writes || operand->kind != OPERAND_REGISTER)
            continue;
        is_used |= registers_have_any(needed, operand->reg);
        if (!isa_may_keep_destination(node->code))
            registers_put_range(needed, operand->reg, false);
    }
    EACH_OPERAND (operand, node) {
        if (is_used && operand->reads && operand->kind == OPERAND_REGISTER)
            registers_put_range(needed, operand->reg, true);
    }
    for (unsigned reg = 0; node->traits & TRAIT_CALL && reg < REG_AFTER_ARGUMENTS; reg++) {
        if (may_be_argument(reg))
            registers_put(needed, reg, true);
    }
    reading->is_used[node_index(reading->function, node)] = is_used;
}

static bool is_used(struct reading *reading, const struct node *node)
{
    const struct function *function = reading->function;
    if (!reading->is_used) {
        reading->is_used = ARENA_ARRAY(function->arena, bool, function->node_count);
        struct register_set *at_end =
            ARENA_ARRAY(function->arena, struct register_set, function->blocks.count);
        dataflow_solve(function, &(struct dataflow){BACKWARD, sizeof *at_end, step_back, .context = reading},
                       at_end);
    }
    return reading->is_used[node_index(function, node)];
}

void note_presets(const struct checked_kernel *checked, const struct presets *presets)
{
    for (unsigned reg = 0; reg < PRESET_SGPRS; reg++) {
        const struct preset *preset = &presets->sgprs[reg];
        if (preset->field == KD_FIELD_COUNT || preset->first != reg)
            continue;
        struct buffer name = {.arena = checked->diags->arena};
        register_print((struct reg){REG_S0 + preset->first, preset->count, HALF_NONE}, &name);
        diag_note(checked->diags, kernel_where(checked->info.kernel, preset->field), "this puts %s in %s",
                  preset_name(preset->field), buffer_string(&name));
    }
    if (target_has(&checked->info.kernel->target, FEATURE_IDS_IN_TRAP_REGISTERS))
        diag_note(checked->diags, kernel_where(checked->info.kernel, KD_WORKGROUP_ID_X),
                  "%s has the work-group id x in ttmp9, and y and z in the halves of ttmp7",
                  checked->info.kernel->target.processor->name);
}

static void report_workitem_id(struct reading *reading, const struct node *node, unsigned id, bool in_v0)
{
    const struct checked_kernel *checked = reading->checked;
    const bool packed = kernel_packs_workitem_ids(checked->info.kernel);
    const bool enabled = kernel_field(&checked->info, KD_WORKITEM_ID) >= id;
    if (reading->reported_vgpr || (enabled && packed == in_v0) || !is_used(reading, node))
        return;
    reading->reported_vgpr = true;
    if (packed == in_v0)
        diag_warning(checked->diags, WARNING_KERNEL_INPUTS, node_where(node),
                     "this reads the place of the work-item id %c, which is not set up; write %s %u",
                     "xyz"[id], directive_of(KD_WORKITEM_ID), id);
    else
        diag_warning(
            checked->diags, WARNING_KERNEL_INPUTS, node_where(node),
            "v%u is read before anything writes it; %s has the work-item id %c in bits %u to %u of v0", id,
            checked->info.kernel->target.processor->name, "xyz"[id], id * PACKED_ID_BITS,
            (id + 1) * PACKED_ID_BITS - 1);
    note_field(checked, KD_WORKITEM_ID);
}

/* A prologue may add the wave's scratch offset to a base even if the kernel has no scratch, and so no offset.
 */
static bool adds_wave_offset(const struct reading *reading, const struct node *node)
{
    const struct checked_kernel *checked = reading->checked;
    if (!(node->traits & TRAIT_SALU) || node->action != DOES_ADD || node->operand_count < 3 ||
        allotted_scratch(checked) ||
        (!kernel_field(&checked->info, KD_PRIVATE_SEGMENT_BUFFER) &&
         !kernel_field(&checked->info, KD_FLAT_SCRATCH_INIT)))
        return false;
    unsigned next = (unsigned)kernel_field(&checked->info, KD_USER_SGPR_COUNT);
    while (next < PRESET_SGPRS && reading->presets.sgprs[next].field != KD_FIELD_COUNT)
        next++;
    return covers(&node->operands[2], next);
}

static void check_unpacking(struct reading *reading, const struct node *node)
{
    const bool extracts = node->action == DOES_EXTRACT_BITS;
    if (!(node->traits & TRAIT_VALU) || (!extracts && node->action != DOES_SHIFT_RIGHT) ||
        node->operand_count < 3 || !kernel_packs_workitem_ids(reading->checked->info.kernel))
        return;
    const struct operand *source = &node->operands[extracts ? 1 : 2];
    const struct operand *shift = &node->operands[extracts ? 2 : 1];
    if (!covers(source, REG_V0) || registers_have(&reading->written, REG_V0) ||
        shift->kind != OPERAND_CONSTANT)
        return;
    for (unsigned id = 1; id < WORKITEM_IDS; id++) {
        if (shift->constant == (int64_t)id * PACKED_ID_BITS)
            report_workitem_id(reading, node, id, true);
    }
}

static bool is_zero(const struct operand *operand)
{
    return operand->kind == OPERAND_CONSTANT && !operand->constant;
}

/* x ^ x, x - x, x & 0 and x * 0 are ways to write zero. */
static bool ignores_its_sources(const struct node *node)
{
    if (node->operand_count < 3)
        return false;
    const struct operand *a = &node->operands[1], *b = &node->operands[2];
    if (node->action == DOES_AND || node->action == DOES_MULTIPLY)
        return is_zero(a) || is_zero(b);
    return (node->action == DOES_XOR || node->action == DOES_SUBTRACT) && a->kind == OPERAND_REGISTER &&
           covers(b, a->reg.first);
}

static bool is_arithmetic(const struct node *node)
{
    return node->action == DOES_ADD || node->action == DOES_SUBTRACT || node->action == DOES_MULTIPLY;
}

/* Whether all of the result depends on the operand, or the operand is an address or what is stored. */
static bool depends_on(const struct node *node, const struct operand *operand)
{
    if (!operand->reads || operand->kind != OPERAND_REGISTER || ignores_its_sources(node))
        return false;
    const bool merges_masks =
        operand->is_mask || (node->traits & TRAIT_SALU && node_reads(node, REG_EXEC_LO));
    if (!is_vector_register(operand))
        return operand->reg.first < REG_VCC_LO && !merges_masks && node->action != DOES_WRITE_LANE &&
               (!operand->writes || is_arithmetic(node));
    if (operand->writes && (!(node->traits & TRAIT_VALU) || node->action == DOES_WRITE_LANE ||
                            node->traits & TRAIT_CROSS_LANE || isa_may_keep_destination(node->code)))
        return false;
    if (operand->reg.first < REG_V0 + WORKITEM_IDS)
        return true;
    return !(node->traits & (TRAIT_SCRATCH | TRAIT_IMAGE | TRAIT_EXPORT | TRAIT_CROSS_LANE)) &&
           node->action != DOES_MOVE && node->action != DOES_SELECT;
}

static bool is_set(const struct reading *reading, const struct register_set *written, struct reg reg)
{
    return registers_have_any(written, reg) || registers_have_any(&reading->set_up, reg);
}

static bool accumulates(const struct node *node, const struct operand *result)
{
    EACH_OPERAND (source, node) {
        if (covers(source, result->reg.first) && source->reg.count == result->reg.count &&
            depends_on(node, source))
            return is_vector_register(result) ? node->traits & TRAIT_VALU : is_arithmetic(node);
    }
    return false;
}

static void add_writes(void *context, const struct node *node, void *written)
{
    if (node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS))
        memset(written, 0xff, sizeof(struct register_set));
    EACH_OPERAND (result, node) {
        if (!result->writes || result->kind != OPERAND_REGISTER)
            continue;
        if (is_set(context, written, result->reg) || !accumulates(node, result))
            registers_put_range(written, result->reg, true);
    }
}

static void report_unset(struct reading *reading, const struct node *node, struct reg reg)
{
    const struct checked_kernel *checked = reading->checked;
    bool *is_reported = reg.first < REG_V0 ? &reading->reported_sgpr : &reading->reported_vgpr;
    if (*is_reported || !is_used(reading, node))
        return;
    *is_reported = true;
    struct buffer name = {.arena = reading->function->arena};
    register_print(reg, &name);
    diag_warning(checked->diags, WARNING_KERNEL_INPUTS, node_where(node),
                 "%s is read before anything writes it, and the descriptor puts nothing there",
                 buffer_string(&name));
    if (reg.first < PRESET_SGPRS)
        note_presets(checked, &reading->presets);
}

/* A register that the descriptor could set up counts alone. Elsewhere, part of an operand may be padding. */
static void check_read(struct reading *reading, const struct node *node, struct reg range)
{
    for (struct reg reg = {range.first, 1, HALF_NONE}; reg.first < range.first + range.count; reg.first++) {
        if (is_set(reading, &reading->written, reg))
            continue;
        if (reg.first > REG_V0 && reg.first < REG_V0 + WORKITEM_IDS)
            report_workitem_id(reading, node, reg.first - REG_V0, false);
        else if (reg.first < PRESET_SGPRS)
            report_unset(reading, node, reg);
    }
    if (!is_set(reading, &reading->written, range))
        report_unset(reading, node, range);
}

static void check_lds_limit(struct reading *reading, const struct node *node)
{
    if (!(node->traits & TRAIT_LDS) || !target_has(&reading->function->target, FEATURE_LDS_LIMIT_IN_M0) ||
        reading->reported_m0 || !node_reads(node, REG_M0) || registers_have(&reading->written, REG_M0) ||
        !is_used(reading, node))
        return;
    reading->reported_m0 = true;
    diag_warning(reading->checked->diags, WARNING_KERNEL_INPUTS, node_where(node),
                 "m0 limits LDS addresses on %s, and nothing has set it; write s_mov_b32 m0, -1 first",
                 reading->function->target.processor->name);
}

static void check_group_ids(struct reading *reading, const struct node *node)
{
    enum { IDS_Y_AND_Z = REG_TTMP0 + 7 };
    const struct checked_kernel *checked = reading->checked;
    if (!target_has(&reading->function->target, FEATURE_IDS_IN_TRAP_REGISTERS) || reading->reported_sgpr ||
        kernel_field(&checked->info, KD_WORKGROUP_ID_Y) || kernel_field(&checked->info, KD_WORKGROUP_ID_Z) ||
        !node_reads(node, IDS_Y_AND_Z) || registers_have(&reading->written, IDS_Y_AND_Z) ||
        !is_used(reading, node))
        return;
    reading->reported_sgpr = true;
    diag_warning(checked->diags, WARNING_KERNEL_INPUTS, node_where(node),
                 "ttmp7 has the work-group ids y and z only if one is enabled; write %s 1",
                 directive_of(KD_WORKGROUP_ID_Y));
}

static void check_node(struct reading *reading, const struct node *node)
{
    if (!node->code || node->traits & TRAIT_BRANCH)
        return;
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER &&
            (operand->reg.count > 1 || !is_set(reading, &reading->written, operand->reg)) &&
            depends_on(node, operand) && !adds_wave_offset(reading, node))
            check_read(reading, node, operand->reg);
    }
    check_unpacking(reading, node);
    check_lds_limit(reading, node);
    check_group_ids(reading, node);
}

bool check_unset_reads(const struct checked_kernel *checked, const struct function *function)
{
    struct reading reading = {checked, function, presets_of(&checked->info),
                              .reported_sgpr = checked->lacks_arguments};
    if (function->gave_up)
        return reading.reported_sgpr;
    for (unsigned reg = 0; reg < PRESET_SGPRS; reg++)
        registers_put(&reading.set_up, reg, reading.presets.sgprs[reg].field != KD_FIELD_COUNT);
    const int64_t more_ids =
        kernel_packs_workitem_ids(checked->info.kernel) ? 0 : kernel_field(&checked->info, KD_WORKITEM_ID);
    registers_put_range(&reading.set_up, (struct reg){REG_V0, (uint8_t)(1 + more_ids), HALF_NONE}, true);
    struct register_set *at_start = ARENA_ARRAY(function->arena, struct register_set, function->blocks.count);
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *at_start, add_writes, .context = &reading},
                   at_start);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        reading.written = at_start[index];
        EACH_NODE (node, function, &function->blocks.at[index]) {
            check_node(&reading, node);
            add_writes(&reading, node, &reading.written);
        }
    }
    return reading.reported_sgpr;
}
