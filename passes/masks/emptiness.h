/* Is exec empty: never, possibly or surely?
 *
 * Needs:   the masks.
 * Tracks:  the narrowing of exec, if any, that may have left no lane and that no branch has tested yet. A
 *          saved mask carries this along, and a restore brings it back.
 * Joins:   one untested path is enough. A block only ever gains a narrowing, so loops settle.
 * Limits:  a mask that is loaded, computed or passed in is taken to have a lane. */
#ifndef PASSES_MASKS_EMPTINESS_H
#define PASSES_MASKS_EMPTINESS_H

#include "passes/masks/masks.h"

struct emptiness {
    struct masks *masks;
    const uint32_t *loops;
    const struct node **at_node;  /* the narrowing, or NULL where exec has a lane */
    const struct node **on_entry; /* by block: the same, on the edges that are no loop's way round */
    const struct node **of_value;
};

struct emptiness find_emptiness(struct masks *masks);
/* Whether the node can be reached, and only ever with no lane on. */
bool is_surely_empty(struct masks *masks, const struct node *node);
/* If a wave that enters the loop with no lane on can never leave it, a branch by which other waves do. */
const struct node *exit_needing_lanes(const struct emptiness *emptiness, uint32_t head);

#endif
