/* Does a kernel find in its registers what it expects at entry?
 *
 * Needs:   the control-flow graph.
 * Tracks:  which of the registers that a descriptor can set up may have been written.
 * Joins:   the union, so a register counts as untouched only if it is so on every path.
 * Reports: the first read of one that is not set up; a load through one that is no pointer, or not the
 *          one that the kernel needs; the first load past the arguments; a load that splits a pointer.
 * Limits:  copies of a pointer are not followed. A call or an indexed write may change any register. */
#include "passes/checks/checked.h"
#include "passes/flow/dataflow.h"
#include "passes/flow/values.h"
#include "program/kernel/preset.h"

enum { WORKITEM_IDS = 3, PACKED_ID_BITS = 10, KERNARG_ADDRESS_IN_PACKET = 40, LOOK_AHEAD = 1024 };

/* A bit for each preset SGPR, and then for v0 to v2. */
typedef uint64_t preset_mask;

struct reading {
    const struct checked_kernel *checked;
    const struct function *function;
    struct values *values; /* once an offset comes in a register */
    struct presets presets;
    preset_mask written;
    bool reported_sgpr, reported_vgpr, reported_overrun;
    bool reads_kernarg_pointer;
    const struct node *other_load; /* the first that takes the start of another structure for arguments */
};

static preset_mask mask_of(const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return 0;
    const preset_mask run = (UINT64_C(1) << operand->reg.count) - 1;
    const unsigned first = operand->reg.first;
    if (first < PRESET_SGPRS)
        return run << first & ((UINT64_C(1) << PRESET_SGPRS) - 1);
    return first - REG_V0 < WORKITEM_IDS ? run << (PRESET_SGPRS + first - REG_V0) : 0;
}

static void add_writes(void *context, const struct node *node, void *state)
{
    (void)context;
    preset_mask *written = state;
    *written |= node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS) ? UINT64_MAX : 0;
    EACH_OPERAND (operand, node)
        *written |= operand->writes ? mask_of(operand) : 0;
}

/* A note at each field that sets up registers, which says where they are. */
static void note_presets(const struct checked_kernel *checked, const struct presets *presets)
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
}

static void report_sgpr(struct reading *reading, const struct node *node, unsigned reg, const char *problem)
{
    if (reading->reported_sgpr)
        return;
    reading->reported_sgpr = true;
    diag_warning(reading->checked->diags, WARNING_KERNEL_INPUTS, node_where(node), "s%u %s", reg, problem);
    note_presets(reading->checked, &reading->presets);
}

static void report_workitem_id(struct reading *reading, const struct node *node, unsigned id, bool in_v0)
{
    const struct checked_kernel *checked = reading->checked;
    const bool packed = kernel_packs_workitem_ids(checked->info.kernel);
    const bool enabled = kernel_field(&checked->info, KD_WORKITEM_ID) >= id;
    if (reading->reported_vgpr || (enabled && packed == in_v0))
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

static void check_read(struct reading *reading, const struct node *node, const struct operand *operand)
{
    for (preset_mask fresh = mask_of(operand) & ~reading->written; fresh; fresh &= fresh - 1) {
        const unsigned bit = (unsigned)__builtin_ctzll(fresh);
        if (bit > PRESET_SGPRS && bit < PRESET_SGPRS + WORKITEM_IDS)
            report_workitem_id(reading, node, bit - PRESET_SGPRS, false);
        else if (bit < PRESET_SGPRS && reading->presets.sgprs[bit].field == KD_FIELD_COUNT)
            report_sgpr(reading, node, bit,
                        "is read before anything writes it, and the descriptor puts nothing there");
        else if (bit < PRESET_SGPRS && reading->presets.sgprs[bit].field == KD_KERNARG_SEGMENT_PTR)
            reading->reads_kernarg_pointer = true;
    }
}

static void check_unpacking(struct reading *reading, const struct node *node)
{
    const bool extracts = node->action == DOES_EXTRACT_BITS;
    if (!(node->traits & TRAIT_VALU) || (!extracts && node->action != DOES_SHIFT_RIGHT) ||
        node->operand_count < 3 || !kernel_packs_workitem_ids(reading->checked->info.kernel))
        return;
    const struct operand *source = &node->operands[extracts ? 1 : 2];
    const struct operand *shift = &node->operands[extracts ? 2 : 1];
    if (!covers(source, REG_V0) || reading->written & mask_of(source) || shift->kind != OPERAND_CONSTANT)
        return;
    for (unsigned id = 1; id < WORKITEM_IDS; id++) {
        if (shift->constant == (int64_t)id * PACKED_ID_BITS)
            report_workitem_id(reading, node, id, true);
    }
}

/* The first later node of the block that takes the pair at `reg` for an address, or NULL. */
static const struct node *use_as_address(const struct function *function, const struct node *load,
                                         unsigned reg)
{
    const struct node *end = function->nodes + function->blocks.at[load->block].end;
    for (const struct node *node = load + 1; node < end && node < load + LOOK_AHEAD; node++) {
        EACH_OPERAND (operand, node) {
            const enum word field = operand->field;
            if ((field == WORD_SBASE || field == WORD_SADDR || field == WORD_SRSRC) && covers(operand, reg) &&
                operand->reg.first == reg && operand->reg.count > 1)
                return node;
        }
        if (node_writes(node, reg) || node_writes(node, reg + 1))
            break;
    }
    return NULL;
}

/* A load may take half of a pointer with its neighbours, but a pair that holds one half is no address. */
static void check_straddling(struct reading *reading, const struct node *node, struct reg data, int64_t start)
{
    const struct checked_kernel *checked = reading->checked;
    for (unsigned dword = 0; dword + 1 < data.count; dword += 2) {
        const int64_t offset = start + INT64_C(4) * dword;
        const struct metadata_node *before = pointer_argument_at(checked, offset - 4);
        const struct metadata_node *pointer = before ? before : pointer_argument_at(checked, offset + 4);
        if (!pointer)
            continue;
        const struct node *use = use_as_address(reading->function, node, data.first + dword);
        const bool splits_two = before && data.count == 2 && pointer_argument_at(checked, offset + 4);
        diag_report(checked->diags, use || splits_two ? LEVEL_DOUBT : LEVEL_UNTIDY, WARNING_KERNEL_ARGUMENTS,
                    node_where(node),
                    "s[%u:%u] gets bytes %" PRId64 " to %" PRId64
                    " of the arguments, and so half of a pointer",
                    data.first + dword, data.first + dword + 1, offset, offset + 7);
        diag_note(checked->diags, pointer->where, "the pointer is at offset %" PRId64,
                  metadata_number(pointer, ".offset"));
        if (use) {
            diag_note(checked->diags, node_where(use), "the pair is used as an address here");
            return;
        }
    }
}

/* A load is often widened to a power of two, which leaves more than half of it within the arguments. */
static bool read_offset(struct reading *reading, const struct node *node, const struct operand *operand,
                        int64_t *offset)
{
    if (operand->kind != OPERAND_REGISTER || covers(operand, REG_NULL)) {
        *offset = operand->kind == OPERAND_CONSTANT ? operand->constant : 0;
        return operand->kind != OPERAND_PENDING;
    }
    if (!reading->values)
        reading->values = values_analyse(reading->function, VALUES_PLAIN);
    const struct scalar value = value_of_operand(reading->values, node, operand);
    *offset = value.offset;
    return value.kind == SCALAR_CONSTANT;
}

static void check_argument_load(struct reading *reading, const struct node *node)
{
    const struct checked_kernel *checked = reading->checked;
    const struct metadata_node *listed = metadata_find(checked->info.metadata, ".kernarg_segment_size");
    const int64_t stated = kernel_field(&checked->info, KD_KERNARG_SIZE);
    const int64_t size = listed && (int64_t)listed->number > stated ? (int64_t)listed->number : stated;
    const struct operand *data = node_operand(node, WORD_SDATA), *more = node_operand(node, WORD_SOFFSET);
    int64_t start = 0;
    if ((!stated && !listed) || reading->reported_overrun || !data || data->kind != OPERAND_REGISTER ||
        (more && !read_offset(reading, node, more, &start)))
        return;
    start += isa_memory_offset(node->code);
    const int64_t last = start + INT64_C(4) * data->reg.count - 1;
    if (start >= 0 && last - 3 < size) {
        check_straddling(reading, node, data->reg, start);
        return;
    }
    const bool is_widened = start >= 0 && 2 * (size - start) > last + 1 - start;
    reading->reported_overrun = !is_widened;
    diag_report(checked->diags, is_widened ? LEVEL_UNTIDY : LEVEL_DOUBT, WARNING_KERNEL_ARGUMENTS,
                node_where(node),
                "this loads bytes %" PRId64 " to %" PRId64 " of the arguments, but '%s' has %" PRId64, start,
                last, checked->info.name, size);
    if (stated)
        note_field(checked, KD_KERNARG_SIZE);
    if (listed)
        diag_note(checked->diags, listed->where, "the metadata gives their size here");
}

/* What the whole operand still holds from the entry, or NULL. */
static const struct preset *preset_in(const struct reading *reading, const struct operand *operand)
{
    if (!operand || !mask_of(operand) || is_vector_register(operand) || reading->written & mask_of(operand))
        return NULL;
    return &reading->presets.sgprs[operand->reg.first];
}

static void check_scalar_load(struct reading *reading, const struct node *node)
{
    const struct operand *base = node_operand(node, WORD_SBASE);
    const struct preset *preset = preset_in(reading, base);
    if (!preset || preset->field == KD_PRELOAD_LENGTH || preset->field == KD_FIELD_COUNT)
        return;
    if (preset->field == KD_KERNARG_SEGMENT_PTR) {
        check_argument_load(reading, node);
    } else if (preset->field != KD_DISPATCH_PTR && preset->field != KD_QUEUE_PTR) {
        report_sgpr(reading, node, base->reg.first,
                    arena_format(reading->function->arena, "is used as an address, but holds %s%s",
                                 preset->count > 1 ? "part of " : "", preset_name(preset->field)));
    } else if (preset->field == KD_DISPATCH_PTR &&
               isa_memory_offset(node->code) == KERNARG_ADDRESS_IN_PACKET) {
        reading->reads_kernarg_pointer = true;
    } else if (!reading->other_load && !isa_memory_offset(node->code) && node->operands[0].reg.count > 1) {
        reading->other_load = node;
    }
}

/* A kernel that has arguments, and loads only through another pointer, has mistaken one for the other. */
static void check_pointer_choice(struct reading *reading)
{
    const struct checked_kernel *checked = reading->checked;
    if (!reading->other_load || reading->reads_kernarg_pointer || !has_arguments(checked) ||
        kernel_field(&checked->info, KD_PRELOAD_LENGTH))
        return;
    const unsigned base = node_operand(reading->other_load, WORD_SBASE)->reg.first;
    report_sgpr(reading, reading->other_load, base,
                arena_format(reading->function->arena, "holds %s here, and the kernarg pointer is never read",
                             preset_name(reading->presets.sgprs[base].field)));
}

/* x ^ x and x - x are ways to write zero. */
static bool ignores_its_sources(const struct node *node)
{
    return (node->action == DOES_XOR || node->action == DOES_SUBTRACT) && node->operand_count >= 3 &&
           mask_of(&node->operands[1]) == mask_of(&node->operands[2]);
}

static void check_node(struct reading *reading, const struct node *node)
{
    if (!node->code || node->traits & TRAIT_BRANCH || ignores_its_sources(node) ||
        adds_wave_offset(reading, node))
        return;
    EACH_OPERAND (operand, node) {
        if (operand->reads && !operand->writes)
            check_read(reading, node, operand);
    }
    check_unpacking(reading, node);
    if ((node->traits & (TRAIT_SMEM | TRAIT_LOAD | TRAIT_BUFFER)) == (TRAIT_SMEM | TRAIT_LOAD))
        check_scalar_load(reading, node);

    reading->reads_kernarg_pointer |= (node->traits & TRAIT_CALL) != 0;
}

void check_inputs(const struct checked_kernel *checked, const struct function *function)
{
    struct reading reading = {.checked = checked,
                              .function = function,
                              .presets = presets_of(&checked->info),
                              .reported_sgpr = checked->lacks_arguments};
    preset_mask *at_start = ARENA_ARRAY(function->arena, preset_mask, function->blocks.count);
    dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *at_start, .step = add_writes}, at_start);
    for (uint32_t index = 0; index < function->blocks.count; index++) {
        reading.written = at_start[index];
        EACH_NODE (node, function, &function->blocks.at[index]) {
            check_node(&reading, node);
            add_writes(NULL, node, &reading.written);
        }
    }
    check_pointer_choice(&reading);
}
