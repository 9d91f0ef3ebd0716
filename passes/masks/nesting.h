/* The divergent branches and loops around each instruction, recovered from what exec holds. */
#ifndef PASSES_MASKS_NESTING_H
#define PASSES_MASKS_NESTING_H

#include "passes/masks/masks.h"

enum level_kind {
    LEVEL_LIVE,     /* exec at entry */
    LEVEL_ALL,      /* a bare -1 */
    LEVEL_ASSIGNED, /* a mask that `cause` put in exec, whatever was there */
    LEVEL_LOOP,
    LEVEL_COMPARE,     /* the lanes of `outer` that passed the compare `cause` */
    LEVEL_NOT_COMPARE, /* or failed it */
    LEVEL_MASK,        /* the lanes of `outer` that `cause` left on */
};

struct level {
    enum level_kind kind;
    uint32_t depth;
    const struct level *outer;
    const struct level *base; /* the nearest level, from this one outwards, that is no branch */
    const struct node *cause;
    lanes members;
    lanes staying; /* of a loop: the lanes that make another trip */
    uint32_t head; /* of a loop */
};

/* The level that each reached node runs in, by node. A stretch of WWM stays in the level that it interrupts.
 * NULL if that is too much work. */
const struct level *const *find_nesting(struct masks *masks);

#endif
