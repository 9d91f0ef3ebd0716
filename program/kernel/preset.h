/* What the hardware puts into a kernel's SGPRs before its first instruction. */
#ifndef PROGRAM_KERNEL_PRESET_H
#define PROGRAM_KERNEL_PRESET_H

#include "program/kernel/info.h"

/* Enough for as many user SGPRs as a descriptor can count, and the system's after them. */
enum { PRESET_SGPRS = 40 };

/* With the bug that `kernel_pads_initial_sgprs` tells of, a wave must start with this many set. */
enum { LEAST_INITIAL_SGPRS = 16 };

struct presets {
    struct preset {
        enum descriptor_field field; /* that asks for it, or KD_FIELD_COUNT if nothing does */
        uint8_t first, count;        /* of all that field's registers */
    } sgprs[PRESET_SGPRS];
};

struct presets presets_of(const struct kernel_info *info);
bool kernel_pads_initial_sgprs(const struct kernel_info *info);
/* "the dispatch pointer" */
const char *preset_name(enum descriptor_field field);

#endif
