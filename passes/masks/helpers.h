/* Which values do a pixel shader's helper lanes lack?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR, stack slot and compare result, the lanes whose value was computed, at some step,
 *          while their helpers were off; and the VGPRs that hold a parameter as it was loaded. Inputs are
 *          valid in helper lanes.
 * Limits:  code that has helpers on along some path counts as having them. */
#ifndef PASSES_MASKS_HELPERS_H
#define PASSES_MASKS_HELPERS_H

#include "passes/masks/lane_flow.h"

/* The facts of each holder. The cause of the first is work in Exact, and of the second the load. */
enum { LACKS_HELPERS, IS_PARAMETER, HELPER_FACTS };

/* Calls `visit` once for each node, with the facts before it. */
void follow_helpers(struct masks *masks,
                    void (*visit)(void *context, struct lane_flow *flow, const struct node *node),
                    void *context);

#endif
