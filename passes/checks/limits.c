/* Does the descriptor ask for more than the processor has? Its fields can hold more. */
#include "passes/checks/launch.h"

enum { LAST_WORKITEM_ID = 2 };

static void check_limit(const struct launch *launch, enum descriptor_field field, int64_t limit,
                        const char *unit)
{
    const int64_t value = launch_field(launch, field);
    if (value > limit)
        diag_warning(launch->diags, WARNING_KERNEL_LIMIT, kernel_where(launch->kernel, field),
                     "'%s' asks for %" PRId64 " %s, but %s has %" PRId64 " at most", launch->name, value,
                     unit, launch->kernel->target.processor->name, limit);
}

void check_limits(const struct launch *launch)
{
    const struct processor *processor = launch->kernel->target.processor;
    const int64_t wave_scratch = (int64_t)processor->scratch_blocks * processor->scratch_block_bytes;
    check_limit(launch, KD_GROUP_SEGMENT_SIZE, processor->lds_bytes, "bytes of LDS");
    check_limit(launch, KD_PRIVATE_SEGMENT_SIZE, wave_scratch / launch_wave_size(launch),
                "bytes of scratch for each lane");
    check_limit(launch, KD_USER_SGPR_COUNT, MAX_USER_SGPRS, "user SGPRs");
    check_limit(launch, KD_NEXT_FREE_VGPR, processor->vgprs, "VGPRs");
    check_limit(launch, KD_NEXT_FREE_SGPR, processor->sgprs, "SGPRs");
    if (launch_field(launch, KD_WORKITEM_ID) > LAST_WORKITEM_ID)
        diag_warning(launch->diags, WARNING_KERNEL_LIMIT, kernel_where(launch->kernel, KD_WORKITEM_ID),
                     "%s has no meaning above 2; write 0 for x, 1 for x and y, or 2 for all three",
                     directive_of(KD_WORKITEM_ID));
}
