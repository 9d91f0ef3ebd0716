/* Does the descriptor ask for what the processor can give? Its fields can hold more. */
#include "passes/checks/preset.h"

enum { LAST_WORKITEM_ID = 2, LEAST_INITIAL_SGPRS = 16 };

static void check_limit(const struct launch *launch, enum fault_level level, location where, int64_t value,
                        int64_t limit, const char *unit)
{
    if (value > limit)
        diag_report(launch->diags, level, WARNING_KERNEL_LIMIT, where,
                    "'%s' asks for %" PRId64 " %s, but %s has %" PRId64 " at most", launch->name, value, unit,
                    launch->kernel->target.processor->name, limit);
}

static void check_field(const struct launch *launch, enum fault_level level, enum descriptor_field field,
                        int64_t limit, const char *unit)
{
    check_limit(launch, level, kernel_where(launch->kernel, field), launch_field(launch, field), limit, unit);
}

/* HIP takes the size from the metadata. */
static void check_segment(const struct launch *launch, enum descriptor_field field, const char *key,
                          int64_t limit, const char *unit)
{
    const struct metadata_node *listed = metadata_find(launch->metadata, key);
    if (listed && launch_field(launch, field) <= limit)
        check_limit(launch, LEVEL_HARM, listed->where, (int64_t)listed->number, limit, unit);
    else
        check_field(launch, LEVEL_HARM, field, limit, unit);
}

/* Processors with the bug need the SGPRs padded. That moves the system's, so it matters where one is read. */
static void check_initial_sgprs(const struct launch *launch)
{
    if (!target_has(&launch->kernel->target, FEATURE_INITIAL_SGPRS_BUG) || launch_wave_size(launch) != 32)
        return;
    const unsigned user = (unsigned)launch_field(launch, KD_USER_SGPR_COUNT);
    const struct presets presets = presets_of(launch);
    const struct item *reader = NULL;
    unsigned end = user;
    while (end < LEAST_INITIAL_SGPRS && presets.sgprs[end].field != KD_FIELD_COUNT)
        end++;
    if (end >= LEAST_INITIAL_SGPRS)
        return;
    for (unsigned reg = user; reg < end && !reader; reg++)
        reader = first_reader(launch, reg);
    diag_report(launch->diags, reader ? LEVEL_DOUBT : LEVEL_UNTIDY, WARNING_KERNEL_INITIAL_SGPRS,
                kernel_where(launch->kernel, KD_USER_SGPR_COUNT),
                "%s has a bug for which a wave32 kernel must start with %d SGPRs set, but '%s' has %u; write "
                "%s %u",
                launch->kernel->target.processor->name, LEAST_INITIAL_SGPRS, launch->name, end,
                directive_of(KD_USER_SGPR_COUNT), user + LEAST_INITIAL_SGPRS - end);
    if (reader)
        diag_note(launch->diags, reader->where, "%s then moves from s%u to s%u",
                  preset_name(presets.sgprs[user].field), user, user + LEAST_INITIAL_SGPRS - end);
}

void check_limits(const struct launch *launch)
{
    const struct processor *processor = launch->kernel->target.processor;
    const int64_t wave_scratch = (int64_t)processor->scratch_blocks * processor->scratch_block_bytes;
    check_segment(launch, KD_GROUP_SEGMENT_SIZE, ".group_segment_fixed_size", processor->lds_bytes,
                  "bytes of LDS");
    check_segment(launch, KD_PRIVATE_SEGMENT_SIZE, ".private_segment_fixed_size",
                  wave_scratch / launch_wave_size(launch), "bytes of scratch for each lane");
    check_field(launch, LEVEL_HARM, KD_USER_SGPR_COUNT, MAX_USER_SGPRS, "user SGPRs");
    check_field(launch, LEVEL_HARM, KD_NEXT_FREE_VGPR, processor->vgprs, "VGPRs");
    check_field(launch, kernel_allocates_sgprs(launch->kernel) ? LEVEL_HARM : LEVEL_UNTIDY, KD_NEXT_FREE_SGPR,
                processor->sgprs, "SGPRs");
    if (launch_field(launch, KD_WORKITEM_ID) > LAST_WORKITEM_ID)
        diag_warning(launch->diags, WARNING_KERNEL_LIMIT, kernel_where(launch->kernel, KD_WORKITEM_ID),
                     "%s has no meaning above 2; write 0 for x, 1 for x and y, or 2 for all three",
                     directive_of(KD_WORKITEM_ID));
    check_initial_sgprs(launch);
}
