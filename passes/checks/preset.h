/* What the hardware puts into a kernel's SGPRs before its first instruction. */
#ifndef PASSES_CHECKS_PRESET_H
#define PASSES_CHECKS_PRESET_H

#include "passes/checks/launch.h"

/* Enough for as many user SGPRs as a descriptor can count, and the system's after them. */
enum { PRESET_SGPRS = 40 };

struct presets {
    struct preset {
        enum descriptor_field field; /* that asks for it, or KD_FIELD_COUNT if nothing does */
        uint8_t first, count;        /* of all that field's registers */
    } sgprs[PRESET_SGPRS];
};

struct presets presets_of(const struct launch *launch);
/* "the dispatch pointer" */
const char *preset_name(enum descriptor_field field);
/* The instruction that first names an SGPR in address order, if that reads it; else NULL. */
const struct item *first_reader(const struct launch *launch, unsigned reg);
/* A note at each field that sets up registers, which says where they are. */
void note_presets(const struct launch *launch, const struct presets *presets);

#endif
