/* Where is a wait missing, and which is the loosest that would do?
 *
 * Needs:   the scoreboard.
 * Tracks:  each wait that it finds missing as if it stood there, so one that is missing is found once.
 * Limits:  addresses in LDS are not compared, so only the first load to LDS is known to be needed. Lint
 *          leaves out the paths that branches rule out, excuses what pipelines.h does, and takes
 *          through a jump with several targets only what was started on every path to it. Insertion does not.
 */
#ifndef PASSES_HAZARDS_MISSING_WAITS_H
#define PASSES_HAZARDS_MISSING_WAITS_H

#include "passes/hazards/clashes.h"

enum wait_scope {
    WAITS_FOR_LINT,          /* those that all compilers have */
    WAITS_FOR_INSERTED_CODE, /* all that inserted instructions and branches make necessary */
    WAITS_FOR_ALL_CODE,
};

struct missing_wait {
    struct counts counts;
    /* The reason for it that needs the lowest count. */
    struct flight flight;
    struct clash clash;
    const struct node *user;
    const struct node *lds_read; /* on the other side of a barrier */
    bool is_reading_lds;         /* as well, on this side */
};

/* By node: the wait that is missing before it, or NULL. With `heads`, which are by node too, what a node
 * needs goes before its head if it can. */
struct missing_wait *const *find_missing_waits(const struct function *function, enum wait_scope scope,
                                               const uint32_t *heads);

#endif
