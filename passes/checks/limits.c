/* Does the descriptor ask for what the processor can give? Its fields can hold more. */
#include "passes/checks/checked.h"
#include "program/kernel/preset.h"

enum { LAST_WORKITEM_ID = 2 };

static void check_limit(const struct checked_kernel *checked, enum fault_level level, location where,
                        int64_t value, int64_t limit, const char *unit)
{
    if (value > limit)
        diag_report(checked->diags, level, WARNING_KERNEL_LIMIT, where,
                    "'%s' asks for %" PRId64 " %s, but %s has %" PRId64 " at most", checked->info.name, value,
                    unit, checked->info.kernel->target.processor->name, limit);
}

static void check_field(const struct checked_kernel *checked, enum fault_level level,
                        enum descriptor_field field, int64_t limit, const char *unit)
{
    check_limit(checked, level, kernel_where(checked->info.kernel, field),
                kernel_field(&checked->info, field), limit, unit);
}

/* HIP takes the size from the metadata. */
static void check_segment(const struct checked_kernel *checked, enum descriptor_field field, const char *key,
                          int64_t limit, const char *unit)
{
    const struct metadata_node *listed = metadata_find(checked->info.metadata, key);
    if (listed && kernel_field(&checked->info, field) <= limit)
        check_limit(checked, LEVEL_HARM, listed->where, (int64_t)listed->number, limit, unit);
    else
        check_field(checked, LEVEL_HARM, field, limit, unit);
}

/* Processors with the bug need the SGPRs padded. That moves the system's, so it matters where one is read. */
static void check_initial_sgprs(const struct checked_kernel *checked)
{
    if (!kernel_pads_initial_sgprs(&checked->info))
        return;
    const unsigned user = (unsigned)kernel_field(&checked->info, KD_USER_SGPR_COUNT);
    const struct presets presets = presets_of(&checked->info);
    const struct item *reader = NULL;
    unsigned end = user;
    while (end < LEAST_INITIAL_SGPRS && presets.sgprs[end].field != KD_FIELD_COUNT)
        end++;
    if (end >= LEAST_INITIAL_SGPRS)
        return;
    for (unsigned reg = user; reg < end && !reader; reg++)
        reader = first_reader(checked, reg);
    diag_report(checked->diags, reader ? LEVEL_DOUBT : LEVEL_UNTIDY, WARNING_KERNEL_INITIAL_SGPRS,
                kernel_where(checked->info.kernel, KD_USER_SGPR_COUNT),
                "%s has a bug for which a wave32 kernel must start with %d SGPRs set, but '%s' has %u; write "
                "%s %u",
                checked->info.kernel->target.processor->name, LEAST_INITIAL_SGPRS, checked->info.name, end,
                directive_of(KD_USER_SGPR_COUNT), user + LEAST_INITIAL_SGPRS - end);
    if (reader)
        diag_note(checked->diags, reader->where, "%s then moves from s%u to s%u",
                  preset_name(presets.sgprs[user].field), user, user + LEAST_INITIAL_SGPRS - end);
}

void check_segments(const struct checked_kernel *checked)
{
    const struct processor *processor = checked->info.kernel->target.processor;
    const int64_t wave_scratch = (int64_t)processor->scratch_blocks * processor->scratch_block_bytes;
    check_segment(checked, KD_GROUP_SEGMENT_SIZE, ".group_segment_fixed_size", processor->lds_bytes,
                  "bytes of LDS");
    check_segment(checked, KD_PRIVATE_SEGMENT_SIZE, ".private_segment_fixed_size",
                  wave_scratch / kernel_wave_size(&checked->info), "bytes of scratch for each lane");
}

void check_limits(const struct checked_kernel *checked)
{
    const struct processor *processor = checked->info.kernel->target.processor;
    check_segments(checked);
    check_field(checked, LEVEL_HARM, KD_USER_SGPR_COUNT, MAX_USER_SGPRS, "user SGPRs");
    check_field(checked, LEVEL_HARM, KD_NEXT_FREE_VGPR, processor->vgprs, "VGPRs");
    check_field(checked, kernel_allocates_sgprs(checked->info.kernel) ? LEVEL_HARM : LEVEL_UNTIDY,
                KD_NEXT_FREE_SGPR, processor->sgprs, "SGPRs");
    if (kernel_field(&checked->info, KD_WORKITEM_ID) > LAST_WORKITEM_ID)
        diag_warning(checked->diags, WARNING_KERNEL_LIMIT, kernel_where(checked->info.kernel, KD_WORKITEM_ID),
                     "%s has no meaning above 2; write 0 for x, 1 for x and y, or 2 for all three",
                     directive_of(KD_WORKITEM_ID));
    check_initial_sgprs(checked);
}
