/* Finds an SGPR that was put in a lane of a VGPR, and overwritten there before anything fetched it.
 *
 * Tracks:  the lanes with such an SGPR, so that a search for the two writes goes only where it can succeed.
 * Limits:  a reload from the stack is taken to bring the right contents. */
#ifndef PASSES_MASKS_SPILL_LANES_H
#define PASSES_MASKS_SPILL_LANES_H

#include "passes/masks/masks.h"

struct lost_spill {
    const struct node *spill; /* a `v_writelane`; NULL if there is none */
    const struct node *writer;
};

/* What the `v_readlane` would have taken from `lane`, but for `writer`. */
struct lost_spill find_lost_spill(struct masks *masks, const struct node *fetch, unsigned lane);

#endif
