/* Waterfall loops. Each trip reads a value from the first lane, and serves the lanes that have the same. */
#ifndef PASSES_MASKS_WATERFALLS_H
#define PASSES_MASKS_WATERFALLS_H

#include "passes/masks/masks.h"

/* Whether a write of exec keeps the lanes that match the first, and so never leaves none. */
bool keeps_first_lane(struct masks *masks, const struct node *narrowing);
/* If `read` reads the lane of such a loop, vector work beyond the loop that takes its value. */
const struct node *use_after_waterfall(struct masks *masks, const uint32_t *loops, const struct node *read);

#endif
