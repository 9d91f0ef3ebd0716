/* Does a kernel load what it means to through the pointers that it finds at entry?
 *
 * Needs:   the control-flow graph.
 * Tracks:  which of the SGPRs that a descriptor can set up may have been written.
 * Joins:   the union, so a register counts as untouched only if it is so on every path.
 * Reports: a load through one that is no pointer, or not the one that the kernel needs; the first load past
 *          the arguments; a load that splits a pointer.
 * Limits:  copies of a pointer are not followed. A call or an indexed write may change any register. */
#include "passes/checks/checked.h"
#include "passes/flow/dataflow.h"
#include "passes/flow/values.h"
#include "program/kernel/preset.h"

enum { KERNARG_ADDRESS_IN_PACKET = 40, LOOK_AHEAD = 1024 };

/* A bit for each preset SGPR. */
typedef uint64_t preset_mask;

struct reading {
    const struct checked_kernel *checked;
    const struct function *function;
    struct values *values; /* once an offset comes in a register */
    struct presets presets;
    preset_mask written;
    bool reported_sgpr, reported_overrun;
    bool reads_kernarg_pointer;
    const struct node *other_load; /* the first that takes the start of another structure for arguments */
};

static preset_mask mask_of(const struct operand *operand)
{
    if (operand->kind != OPERAND_REGISTER || operand->reg.first >= PRESET_SGPRS)
        return 0;
    return ((UINT64_C(1) << operand->reg.count) - 1) << operand->reg.first &
           ((UINT64_C(1) << PRESET_SGPRS) - 1);
}

static void add_writes(void *context, const struct node *node, void *state)
{
    (void)context;
    preset_mask *written = state;
    *written |= node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS) ? UINT64_MAX : 0;
    EACH_OPERAND (operand, node)
        *written |= operand->writes ? mask_of(operand) : 0;
}

static void report_sgpr(struct reading *reading, const struct node *node, unsigned reg, const char *problem)
{
    if (reading->reported_sgpr)
        return;
    reading->reported_sgpr = true;
    diag_warning(reading->checked->diags, WARNING_KERNEL_INPUTS, node_where(node), "s%u %s", reg, problem);
    note_presets(reading->checked, &reading->presets);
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
    if (!operand || !mask_of(operand) || reading->written & mask_of(operand))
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

static void check_node(struct reading *reading, const struct node *node)
{
    EACH_OPERAND (operand, node) {
        for (preset_mask fresh = operand->reads ? mask_of(operand) & ~reading->written : 0; fresh;
             fresh &= fresh - 1)
            reading->reads_kernarg_pointer |=
                reading->presets.sgprs[__builtin_ctzll(fresh)].field == KD_KERNARG_SEGMENT_PTR;
    }
    if ((node->traits & (TRAIT_SMEM | TRAIT_LOAD | TRAIT_BUFFER)) == (TRAIT_SMEM | TRAIT_LOAD))
        check_scalar_load(reading, node);

    reading->reads_kernarg_pointer |= (node->traits & TRAIT_CALL) != 0;
}

void check_inputs(const struct checked_kernel *checked, const struct function *function)
{
    struct reading reading = {.checked = checked,
                              .function = function,
                              .presets = presets_of(&checked->info),
                              .reported_sgpr = check_unset_reads(checked, function)};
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
