#include "program/kernel/preset.h"

/* In the order of their registers. Those that are not enabled leave no gap. */
static const struct {
    enum descriptor_field field;
    const char *name;
} contents[] = {
    {KD_PRIVATE_SEGMENT_BUFFER, "the scratch buffer"},
    {KD_DISPATCH_PTR, "the dispatch pointer"},
    {KD_QUEUE_PTR, "the queue pointer"},
    {KD_KERNARG_SEGMENT_PTR, "the kernarg pointer"},
    {KD_DISPATCH_ID, "the dispatch id"},
    {KD_FLAT_SCRATCH_INIT, "the base of flat scratch"},
    {KD_PRIVATE_SEGMENT_SIZE_SGPR, "the scratch size"},
    {KD_PRELOAD_LENGTH, "the preloaded arguments"},
    {KD_WORKGROUP_ID_X, "the work-group id x"},
    {KD_WORKGROUP_ID_Y, "the work-group id y"},
    {KD_WORKGROUP_ID_Z, "the work-group id z"},
    {KD_WORKGROUP_INFO, "the work-group info"},
    {KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET, "the wave's scratch offset"},
};

struct presets presets_of(const struct kernel_info *info)
{
    struct presets presets;
    for (unsigned reg = 0; reg < PRESET_SGPRS; reg++)
        presets.sgprs[reg] = (struct preset){.field = KD_FIELD_COUNT};
    unsigned next = 0;
    for (unsigned i = 0; i < COUNT_OF(contents); i++) {
        const enum descriptor_field field = contents[i].field;
        const unsigned each = descriptor_rows[field].user_sgprs, value = (unsigned)kernel_field(info, field);
        if (field == KD_WORKGROUP_ID_X)
            next = (unsigned)kernel_field(info, KD_USER_SGPR_COUNT);
        if (field >= KD_WORKGROUP_ID_X && field <= KD_WORKGROUP_ID_Z &&
            target_has(&info->kernel->target, FEATURE_IDS_IN_TRAP_REGISTERS))
            continue;
        const struct preset preset = {field, (uint8_t)next, (uint8_t)(each ? each * value : value != 0)};
        for (; next < preset.first + preset.count && next < PRESET_SGPRS; next++)
            presets.sgprs[next] = preset;
    }
    return presets;
}

bool kernel_pads_initial_sgprs(const struct kernel_info *info)
{
    return target_has(&info->kernel->target, FEATURE_INITIAL_SGPRS_BUG) && kernel_wave_size(info) == 32;
}

const char *preset_name(enum descriptor_field field)
{
    for (unsigned i = 0; i < COUNT_OF(contents); i++) {
        if (contents[i].field == field)
            return contents[i].name;
    }
    return "nothing";
}
