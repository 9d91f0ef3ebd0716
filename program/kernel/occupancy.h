/* How many waves of a kernel a SIMD can hold at once, and what keeps it from holding more. */
#ifndef PROGRAM_KERNEL_OCCUPANCY_H
#define PROGRAM_KERNEL_OCCUPANCY_H

#include "program/kernel/info.h"

enum resource { RESOURCE_VGPRS, RESOURCE_SGPRS, RESOURCE_LDS, RESOURCE_GROUP_SIZE, RESOURCE_COUNT };

struct occupancy {
    unsigned waves;
    bool is_limit[RESOURCE_COUNT]; /* none is, if the processor runs no more waves */
    /* What it takes to give up for one more wave. Both are 0 unless only registers are in the way. */
    int64_t fewer_vgprs, fewer_sgprs;
};

/* As llc counts them. LDS that a launch adds is not counted. */
struct occupancy kernel_occupancy(const struct kernel_info *info);

/* Before gfx10, where a wave takes SGPRs from a common file. The count includes the reserved ones. */
unsigned waves_by_sgprs(uint64_t sgprs);

#endif
