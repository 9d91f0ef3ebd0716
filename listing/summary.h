/* What a code object says of each kernel, gathered from its descriptors and its metadata. */
#ifndef LISTING_SUMMARY_H
#define LISTING_SUMMARY_H

#include "program/kernel/occupancy.h"

enum figure {
    FIGURE_SGPRS,
    FIGURE_VGPRS,
    FIGURE_AGPRS,
    FIGURE_LDS,
    FIGURE_SCRATCH,
    FIGURE_WAVE_SIZE,
    FIGURE_KERNARG,
    FIGURE_COUNT
};

enum { UNKNOWN_FIGURE = -1 };

struct figure_row {
    const char *heading, *json_key;
    const char *hsa_key, *pal_key; /* in the metadata */
};

extern const struct figure_row figure_rows[FIGURE_COUNT];

struct kernel_summary {
    const char *name;
    size_t name_length;
    int64_t figures[FIGURE_COUNT];
    struct occupancy occupancy; /* no waves, if there is no descriptor */
    const struct metadata_node *arguments;
    uint32_t argument_count;
};

typedef VEC(struct kernel_summary) kernel_summaries;

/* The program is finished, or as it was read from a file. PAL's hardware stages count as kernels. */
kernel_summaries summarize_kernels(struct program *program);

/* The value of `key` in `map`, if it is a count; else UNKNOWN_FIGURE. */
int64_t summary_number(const struct metadata_node *map, const char *key);

#endif
