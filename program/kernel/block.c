/* The descriptor that a kernel block stands for. */
#include "program/kernel/block.h"

#include <inttypes.h>

#include "base/round.h"
#include "program/kernel/preset.h"

enum { KERNARG_GRANULE = 4 };

static const enum descriptor_field entry_fields[ENTRY_VALUE_COUNT] = {
    KD_KERNARG_SEGMENT_PTR, KD_WORKGROUP_ID_X, KD_WORKGROUP_ID_Y, KD_WORKGROUP_ID_Z};

static void fill_field(const struct kernel_info *info, enum descriptor_field field, int64_t value)
{
    struct kernel *kernel = info->kernel;
    if (!kernel->settings[field].expr && descriptor_has_field(kernel->target.processor, field))
        kernel->settings[field] =
            (struct kernel_setting){expr_constant(info->program, value, kernel->where), kernel->where};
}

/* Enables the values up to `last`, since each would move those after it. */
static void enable_entry(const struct kernel_info *info, enum entry_value last)
{
    for (enum entry_value value = 0; value <= last; value++)
        fill_field(info, entry_fields[value], 1);
    if (!kernel_pads_initial_sgprs(info))
        return;
    /* The padding depends on how many ids there are, so all of them are. */
    int64_t padded = LEAST_INITIAL_SGPRS;
    for (enum entry_value value = ENTRY_GROUP_X; value < ENTRY_VALUE_COUNT; value++) {
        fill_field(info, entry_fields[value], 1);
        padded -= kernel_field(info, entry_fields[value]);
    }
    if (padded > kernel_field(info, KD_USER_SGPR_COUNT))
        fill_field(info, KD_USER_SGPR_COUNT, padded);
}

unsigned block_entry_sgpr(struct program *program, const struct kernel_block *block, enum entry_value value)
{
    struct kernel trial = *block->kernel;
    const struct kernel_info info = {.program = program, .kernel = &trial};
    enable_entry(&info, ENTRY_GROUP_Z);
    if (value == ENTRY_ARGUMENTS) {
        const struct presets presets = presets_of(&info);
        for (unsigned sgpr = 0; sgpr < PRESET_SGPRS; sgpr++) {
            if (presets.sgprs[sgpr].field == KD_KERNARG_SEGMENT_PTR)
                return sgpr;
        }
        return 0;
    }
    int64_t sgpr = kernel_field(&info, KD_USER_SGPR_COUNT);
    while (--value != ENTRY_ARGUMENTS)
        sgpr += kernel_field(&info, entry_fields[value]);
    return (unsigned)sgpr;
}

static void complete_entry(const struct kernel_info *info, const struct kernel_block *block)
{
    enum entry_value last = ENTRY_ARGUMENTS;
    bool is_needed = block->arguments.count || kernel_pads_initial_sgprs(info);
    for (enum entry_value value = 0; value < ENTRY_VALUE_COUNT; value++) {
        const enum descriptor_field field = entry_fields[value];
        if (!block->entry[value].is_named)
            continue;
        last = value;
        is_needed = true;
        if (block->states[field] && !kernel_field(info, field))
            diag_error(&info->program->job->diags, kernel_where(info->kernel, field),
                       "this turns off %s, but the source names %s; remove this line", preset_name(field),
                       block->entry[value].name->text);
    }
    if (is_needed)
        enable_entry(info, last);
    if (block->group_size_where)
        fill_field(info, KD_WORKITEM_ID, block->group_size[2] > 1 ? 2 : block->group_size[1] > 1);
}

static void complete_size(const struct kernel_info *info, enum descriptor_field field, uint32_t needed,
                          const char *users)
{
    int64_t size = 0;
    fill_field(info, field, field == KD_KERNARG_SIZE ? (int64_t)round_up(needed, KERNARG_GRANULE) : needed);
    if (kernel_value(info->program, info->kernel, field, &size) && size < needed)
        diag_error(&info->program->job->diags, kernel_where(info->kernel, field),
                   "the kernel's %s lines take %u bytes, not %" PRId64 "; raise or remove this line", users,
                   needed, size);
}

static void complete_counts(const struct kernel_info *info)
{
    const struct presets presets = presets_of(info);
    int64_t sgprs = kernel_field(info, KD_USER_SGPR_COUNT);
    while (sgprs < PRESET_SGPRS && presets.sgprs[sgprs].field != KD_FIELD_COUNT)
        sgprs++;
    fill_field(info, KD_NEXT_FREE_SGPR, sgprs);

    const int64_t ids = kernel_packs_workitem_ids(info->kernel) ? 1 : 1 + kernel_field(info, KD_WORKITEM_ID);
    const int64_t stated_offset = kernel_field(info, KD_ACCUM_OFFSET);
    fill_field(info, KD_NEXT_FREE_VGPR, stated_offset > ids ? stated_offset : ids);
    fill_field(info, KD_ACCUM_OFFSET, ACCUM_GRANULE);
}

/* Returns whether there is a new one. */
static bool note_named(struct kernel_block *block)
{
    bool has_new = false;
    for (enum entry_value value = 0; value < ENTRY_VALUE_COUNT; value++) {
        has_new |= was_named(block->entry[value].name) && !block->entry[value].is_named;
        block->entry[value].is_named = was_named(block->entry[value].name);
    }
    return has_new;
}

void block_complete(struct program *program, struct kernel_block *block)
{
    const struct kernel_info info = {.program = program, .kernel = block->kernel};
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++)
        block->states[field] = block->kernel->settings[field].expr;
    note_named(block);
    complete_entry(&info, block);
    complete_size(&info, KD_KERNARG_SIZE, block->argument_bytes, ".arg");
    complete_size(&info, KD_GROUP_SEGMENT_SIZE, block->lds_bytes, ".lds");
    if (block->states[KD_PRIVATE_SEGMENT_SIZE])
        fill_field(&info, KD_ENABLE_PRIVATE_SEGMENT, 1);
    complete_counts(&info);
}

void block_complete_late(struct program *program, struct kernel_block *block)
{
    const struct kernel_info info = {.program = program, .kernel = block->kernel};
    if (!note_named(block))
        return;
    if (!block->states[KD_NEXT_FREE_SGPR])
        block->kernel->settings[KD_NEXT_FREE_SGPR].expr = NULL;
    complete_entry(&info, block);
    complete_counts(&info);
}

enum descriptor_field block_open_count(const struct kernel_block *block)
{
    if (!block->states[KD_NEXT_FREE_VGPR])
        return KD_NEXT_FREE_VGPR;
    return !block->states[KD_NEXT_FREE_SGPR] && kernel_allocates_sgprs(block->kernel) ? KD_NEXT_FREE_SGPR
                                                                                      : KD_FIELD_COUNT;
}
