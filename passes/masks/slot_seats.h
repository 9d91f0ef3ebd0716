/* Lets stack slots share the facts of a lane flow. Unoptimised code has new slots all along a function, and
 * uses each in a short stretch of blocks. Before the flow gets there the slot is like any that nothing has
 * touched, and afterwards nobody asks about it. */
#ifndef PASSES_MASKS_SLOT_SEATS_H
#define PASSES_MASKS_SLOT_SEATS_H

#include "passes/masks/masks.h"

/* No slot has this one, so it stands for all that are untouched. */
enum { UNTOUCHED_SEAT };

struct slot_seats {
    uint32_t count;
    uint32_t *of_slot;
    uint32_t *tenants; /* by block and seat: 1 + the slot, or 0; NULL if the budget ran out */
};

const struct slot_seats *slot_seats(struct masks *masks);

#endif
