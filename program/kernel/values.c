/* What a descriptor's fields amount to: defaults, register granules, and at last the 64 bytes. */
#include <inttypes.h>

#include "program/fixup.h"
#include "program/kernel/kernel.h"

static int64_t enabled_user_sgprs(struct program *program, const struct kernel *kernel)
{
    int64_t total = 0;
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++) {
        int64_t value = 0;
        const struct expr *expr = kernel->settings[field].expr;
        if (descriptor_rows[field].user_sgprs && expr && expr_known(program, expr, &value))
            total += value * descriptor_rows[field].user_sgprs;
    }
    return total;
}

int64_t kernel_default(struct program *program, const struct kernel *kernel, enum descriptor_field field)
{
    const struct target *target = &kernel->target;
    if (!descriptor_has_field(target->processor, field))
        return 0;
    switch (descriptor_rows[field].fallback) {
    case DEFAULT_REQUIRED:
        return 0;
    case DEFAULT_ENABLED_USER_SGPRS:
        return enabled_user_sgprs(program, kernel);
    case DEFAULT_IF_WAVE32:
        return target->wave_size == 32;
    case DEFAULT_IF_XNACK:
        return target->xnack == SETTING_ON || target->xnack == SETTING_ANY;
    case DEFAULT_IF_TGSPLIT:
        return target->tgsplit;
    case DEFAULT_UNLESS_CUMODE:
        return !target->cumode;
    default:
        return descriptor_rows[field].fallback;
    }
}

bool kernel_value(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                  int64_t *value)
{
    if (kernel->settings[field].expr)
        return expr_known(program, kernel->settings[field].expr, value);
    *value = kernel_default(program, kernel, field);
    return true;
}

location kernel_where(const struct kernel *kernel, enum descriptor_field field)
{
    return kernel->settings[field].expr ? kernel->settings[field].where : kernel->where;
}

unsigned kernel_vgpr_granule(struct program *program, const struct kernel *kernel)
{
    int64_t wave32 = 0;
    kernel_value(program, kernel, KD_WAVEFRONT_SIZE32, &wave32);
    return wave32 || target_has(&kernel->target, FEATURE_UNIFIED_VGPRS) ? 8 : 4;
}

bool kernel_reserved_sgprs(struct program *program, const struct kernel *kernel, int64_t *count)
{
    int64_t vcc = 0, flat_scratch = 0;
    if (!kernel_value(program, kernel, KD_RESERVE_VCC, &vcc) ||
        !kernel_value(program, kernel, KD_RESERVE_FLAT_SCRATCH, &flat_scratch))
        return false;
    *count = sgprs_reserved_for(vcc, kernel_default(program, kernel, KD_RESERVE_XNACK_MASK),
                                flat_scratch || target_has(&kernel->target, FEATURE_ARCHITECTED_SCRATCH));
    return true;
}

int64_t kernel_most_sgprs(struct program *program, const struct kernel *kernel)
{
    int64_t reserved = 0;
    if (target_has(&kernel->target, FEATURE_FIXED_SGPR_COUNT))
        kernel_reserved_sgprs(program, kernel, &reserved);
    return kernel->target.processor->sgprs - reserved;
}

static int64_t granules_less_one(int64_t registers, unsigned granule)
{
    return registers > 0 ? (registers - 1) / granule : 0;
}

bool kernel_stored_value(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                         int64_t *stored)
{
    int64_t value = 0, reserved = 0;
    if (!kernel_value(program, kernel, field, &value))
        return false;
    switch (descriptor_rows[field].form) {
    case FORM_VGPR_GRANULES:
        *stored = granules_less_one(value, kernel_vgpr_granule(program, kernel));
        return true;
    case FORM_SGPR_GRANULES:
        *stored = 0;
        if (!kernel_allocates_sgprs(kernel))
            return true;
        if (!kernel_reserved_sgprs(program, kernel, &reserved))
            return false;
        value = target_has(&kernel->target, FEATURE_FIXED_SGPR_COUNT)
                    ? kernel->target.processor->sgprs
                    : (int64_t)((uint64_t)value + (uint64_t)reserved);
        *stored = granules_less_one(value, SGPR_GRANULE);
        return true;
    case FORM_QUADS:
        *stored = value / 4 - 1;
        return true;
    default:
        *stored = value;
        return true;
    }
}

static int64_t stored_granules(struct program *program, const struct kernel *kernel,
                               enum descriptor_field field)
{
    int64_t stored = 0;
    kernel_stored_value(program, kernel, field, &stored);
    return (int64_t)(uint32_t)stored + 1;
}

int64_t kernel_allotted_vgprs(struct program *program, const struct kernel *kernel)
{
    return stored_granules(program, kernel, KD_NEXT_FREE_VGPR) * kernel_vgpr_granule(program, kernel);
}

int64_t kernel_allotted_sgprs(struct program *program, const struct kernel *kernel)
{
    return kernel_allocates_sgprs(kernel) ? stored_granules(program, kernel, KD_NEXT_FREE_SGPR) * SGPR_GRANULE
                                          : kernel->target.processor->sgprs;
}

int64_t kernel_resident_workitems(struct program *program, const struct kernel *kernel)
{
    const struct processor *processor = kernel->target.processor;
    int64_t wave32 = 0, whole_processor = 1;
    kernel_value(program, kernel, KD_WAVEFRONT_SIZE32, &wave32);
    if (descriptor_has_field(processor, KD_WORKGROUP_PROCESSOR_MODE))
        kernel_value(program, kernel, KD_WORKGROUP_PROCESSOR_MODE, &whole_processor);
    const int64_t lanes = wave32 ? 32 : 64, simds = whole_processor ? 4 : 2;
    const int64_t wave_bytes = kernel_allotted_vgprs(program, kernel) * lanes * 4;
    const int64_t wave_blocks = (wave_bytes - 1) / processor->vgpr_block_bytes + 1;
    return processor->vgpr_blocks / wave_blocks * simds * lanes;
}

/* As in LLVM, a value that is too wide runs on into the rest of its 32-bit word. */
static void store_field(uint32_t *words, const struct descriptor_row *row, int64_t stored)
{
    uint32_t *word = &words[row->first_bit / 32];
    unsigned shift = row->first_bit % 32;
    *word = (*word & ~(descriptor_field_limit(row) << shift)) | (uint32_t)stored << shift;
}

static void emit_field(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                       uint32_t *words)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    const struct expr *expr = kernel->settings[field].expr;
    int64_t stored = 0;
    if (!kernel_stored_value(program, kernel, field, &stored)) {
        if (expr)
            expr_require(program, expr, &stored);
        return;
    }
    if (row->form == FORM_NOT_STORED)
        return;
    if ((uint64_t)stored > descriptor_field_limit(row))
        diag_harm(&program->job->diags, WARNING_DESCRIPTOR_FIELD_RANGE, kernel_where(kernel, field),
                  "%s works out as %" PRId64 ", which does not fit its %u bits in the descriptor",
                  row->directive, stored, row->width);
    store_field(words, row, stored);
}

void kernel_encode(struct program *program, const struct kernel *kernel, uint8_t *bytes)
{
    uint32_t words[DESCRIPTOR_SIZE / 4] = {0};
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++)
        if (descriptor_has_field(kernel->target.processor, field))
            emit_field(program, kernel, field, words);
    for (unsigned i = 0; i < DESCRIPTOR_SIZE; i++)
        bytes[i] = (uint8_t)(words[i / 4] >> i % 4 * 8);
}

void kernel_emit(struct program *program, struct section *section, const struct item *item)
{
    const struct kernel *kernel = item->kernel;
    if (kernel->faulty || !section->bytes)
        return;
    kernel_encode(program, kernel, section->bytes + item->offset);

    struct item entry = {.kind = ITEM_VALUE,
                         .expr = kernel->entry_offset,
                         .where = kernel->where,
                         .offset = item->offset + DESCRIPTOR_ENTRY_OFFSET,
                         .width = 8};
    fixup_data(program, section, &entry);
}
