#include "program/kernel/occupancy.h"

enum { LARGEST_GROUP = 1024, SIMDS = 4, BARRIERS_IN_A_CU = 16 };

/* The most SGPRs with which a SIMD holds 10, 9 and 8 waves. */
enum { MOST_WAVES_BY_SGPRS = 10 };
static const uint8_t sgpr_steps[] = {80, 88, 100};

unsigned waves_by_sgprs(uint64_t sgprs)
{
    unsigned waves = MOST_WAVES_BY_SGPRS;
    for (unsigned i = 0; i < COUNT_OF(sgpr_steps); i++)
        waves -= sgprs > sgpr_steps[i];
    return waves;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static int64_t stated_number(const struct metadata_node *node)
{
    return node && node->kind <= METADATA_UNSIGNED && node->number <= UINT16_MAX ? (int64_t)node->number : 0;
}

/* A descriptor's bytes only tell granules, so the metadata's count is better where it agrees with them. */
static int64_t exact_count(const struct kernel_info *info, const char *key, int64_t described,
                           int64_t granule)
{
    const int64_t stated = stated_number(metadata_find(info->metadata, key));
    const bool is_rounded = info->kernel->entry == info->kernel->descriptor;
    return is_rounded && stated <= described && stated > described - granule ? stated : described;
}

static int64_t vgprs_of(const struct kernel_info *info)
{
    return exact_count(info, ".vgpr_count", kernel_field(info, KD_NEXT_FREE_VGPR),
                       kernel_vgpr_granule(info->program, info->kernel));
}

static int64_t sgprs_of(const struct kernel_info *info)
{
    int64_t reserved = 0;
    if (target_has(&info->kernel->target, FEATURE_FIXED_SGPR_COUNT))
        return info->kernel->target.processor->sgprs;
    if (info->kernel->entry == info->kernel->descriptor)
        return exact_count(info, ".sgpr_count", kernel_allotted_sgprs(info->program, info->kernel),
                           SGPR_GRANULE);
    kernel_reserved_sgprs(info->program, info->kernel, &reserved);
    return kernel_field(info, KD_NEXT_FREE_SGPR) + reserved;
}

/* Where a work-group runs: a compute unit, or from gfx10 on a pair of them. */
struct unit {
    int64_t simds, waves, barriers, lds_bytes;
};

static struct unit unit_of(const struct kernel_info *info)
{
    const struct processor *processor = info->kernel->target.processor;
    const int64_t units = kernel_field(info, KD_WORKGROUP_PROCESSOR_MODE) ? 2 : 1;
    const int64_t simds =
        descriptor_has_field(processor, KD_WORKGROUP_PROCESSOR_MODE) ? units * SIMDS / 2 : SIMDS;
    return (struct unit){simds, simds * processor->waves, units * BARRIERS_IN_A_CU,
                         units * processor->lds_bytes};
}

/* A group of one wave needs no barrier. */
static int64_t waves_in_groups(struct unit unit, int64_t group_waves, int64_t lds_bytes)
{
    int64_t groups = unit.waves / group_waves;
    groups = group_waves > 1 ? least(groups, unit.barriers) : groups;
    groups = lds_bytes ? least(groups, unit.lds_bytes / lds_bytes) : groups;
    return groups * group_waves;
}

static int64_t waves_by_groups(const struct kernel_info *info, int64_t lds_bytes)
{
    const struct metadata_node *required =
        metadata_of_kind(info->metadata, ".reqd_workgroup_size", METADATA_ARRAY);
    int64_t size = required ? 1 : stated_number(metadata_find(info->metadata, ".max_flat_workgroup_size"));
    for (uint32_t i = 0; required && i < required->count; i++)
        size = least(size * stated_number(&required->items[i]), LARGEST_GROUP);
    const int64_t lanes = kernel_wave_size(info),
                  largest = ((size ? least(size, LARGEST_GROUP) : LARGEST_GROUP) + lanes - 1) / lanes;
    const struct unit unit = unit_of(info);
    const int64_t singles = waves_in_groups(unit, 1, lds_bytes);
    int64_t waves = waves_in_groups(unit, largest, lds_bytes);
    /* Like llc, this tries smaller groups only if even those of one wave do better. */
    if (!required && singles > waves)
        waves = singles * least(unit.waves / singles, largest);
    return waves ? (waves + unit.simds - 1) / unit.simds : 1;
}

struct occupancy kernel_occupancy(const struct kernel_info *info)
{
    const struct processor *processor = info->kernel->target.processor;
    const int64_t block = processor->vgpr_block_bytes / (4 * kernel_wave_size(info));
    const int64_t vgprs = vgprs_of(info), sgprs = kernel_allocates_sgprs(info->kernel) ? sgprs_of(info) : 0;
    const int64_t by_vgprs = processor->vgpr_blocks / (vgprs ? (vgprs + block - 1) / block : 1);
    const int64_t allowed[RESOURCE_COUNT] = {
        [RESOURCE_VGPRS] = by_vgprs ? by_vgprs : 1,
        [RESOURCE_SGPRS] = sgprs ? waves_by_sgprs((uint64_t)sgprs) : processor->waves,
        [RESOURCE_LDS] = waves_by_groups(info, kernel_field(info, KD_GROUP_SEGMENT_SIZE)),
        [RESOURCE_GROUP_SIZE] = waves_by_groups(info, 0),
    };
    struct occupancy occupancy = {.waves = processor->waves};
    for (unsigned i = 0; i < RESOURCE_COUNT; i++)
        occupancy.waves = (unsigned)least(occupancy.waves, allowed[i]);
    for (unsigned i = 0; i < RESOURCE_COUNT; i++)
        occupancy.is_limit[i] = allowed[i] == occupancy.waves && occupancy.waves < processor->waves;
    occupancy.is_limit[RESOURCE_LDS] &= !occupancy.is_limit[RESOURCE_GROUP_SIZE];
    if (occupancy.is_limit[RESOURCE_LDS] || occupancy.is_limit[RESOURCE_GROUP_SIZE] ||
        (occupancy.is_limit[RESOURCE_SGPRS] && processor->has[FEATURE_FIXED_SGPR_COUNT]))
        return occupancy;
    if (occupancy.is_limit[RESOURCE_VGPRS])
        occupancy.fewer_vgprs = vgprs - processor->vgpr_blocks / (occupancy.waves + 1) * block;
    if (occupancy.is_limit[RESOURCE_SGPRS])
        occupancy.fewer_sgprs = sgprs - sgpr_steps[MOST_WAVES_BY_SGPRS - occupancy.waves - 1];
    return occupancy;
}
