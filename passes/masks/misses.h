/* What do the lanes hold that a write leaves out?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR, AGPR and stack slot, the lanes that nothing has written, those that hold what some
 *          earlier work left, and those whose value is kept whatever exec is. Missing a write is a fault
 *          only in these; in any other lane it is a merge. Whether it matters is for needs.h to say.
 * Joins:   the union, so loops settle.
 * Limits:  a call, an indexed write or a stack store at an unknown place counts as writing everything. */
#ifndef PASSES_MASKS_MISSES_H
#define PASSES_MASKS_MISSES_H

#include "passes/masks/masks.h"

enum miss_kind {
    MISS_UNWRITTEN,   /* live lanes that have never had a value, at the holder's first write */
    MISS_STALE,       /* lanes with no value, or with an old result, at a write outside WWM */
    MISS_LEFT_OUT,    /* lanes in which the source of a copy keeps an SGPR, and the holder does not get it */
    MISS_LEFT_BEHIND, /* lanes of a whole-wave value that work on it outside WWM skips */
    MISS_UNREAD,      /* lanes of a whole-wave value that a cross-lane read outside WWM finds off */
    MISS_OVERWRITTEN, /* lanes that are written, although they keep an SGPR that nothing has fetched */
    MISS_KINDS,
};

struct miss {
    const struct node *write;
    const struct node *origin; /* what gave those lanes their value, or NULL */
    uint32_t holder;
    lanes set; /* states at the write */
};

struct miss_list {
    VEC(struct miss) all; /* in the order of the blocks */
};

/* The first question about a kind runs its analysis, if the function can have any. */
const struct miss_list *find_misses(struct masks *masks, enum miss_kind kind);

/* Leaves out the first lane of a kernel's wave where it is off only if it was never on, which it always is.
 */
lanes without_sure_lanes(struct masks *masks, lanes set);

#endif
