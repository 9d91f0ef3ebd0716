/* Does it matter what a lane of a VGPR, AGPR or stack slot holds?
 *
 * Needs:   the masks.
 * Tracks:  backward from each use, the lanes whose value leads there: through results, copies, spills, the
 *          side that a select picks, compares and mask logic, and from lane to lane. A use is a store, an
 *          atomic, an export, an address, a bit of exec, a scalar or a function's result.
 * Joins:   the union, so loops settle.
 * Limits:  nothing is needed through indexed registers or stack accesses at unknown places. Arguments and
 *          results are v0, and whatever is written and not read again. */
#ifndef PASSES_MASKS_NEEDS_H
#define PASSES_MASKS_NEEDS_H

#include "passes/masks/lane_flow.h"

enum need_kind {
    NEED_OWN,    /* by the lane's own work. The cause is the use */
    NEED_LENT,   /* perhaps, by another lane or a callee. The cause of this and the next is what reads it */
    NEED_WIDE,   /* by a cross-lane read in WWM, although the lane was off before that */
    NEED_PICKED, /* by a `v_readlane` that names the lane */
    NEED_KINDS,
};
enum { ANY_NEED = (1 << NEED_KINDS) - 1 };

/* The states, among `among`, of the lanes that need what `holder` has after `node` has written it. `kinds`
 * has a bit for each kind that counts. The first question runs the analysis. */
struct lane_fact need_after(struct masks *masks, const struct node *node, unsigned holder, unsigned kinds,
                            lanes among);
/* A use of one of the node's vector results, or NULL. */
const struct node *first_use(struct masks *masks, const struct node *node);
/* Whether any lane needs any of the node's vector results, or it is a use itself. */
bool node_matters(struct masks *masks, const struct node *node);

#endif
