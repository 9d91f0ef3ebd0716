/* Which accesses must have finished before an instruction starts? */
#ifndef PASSES_HAZARDS_CLASHES_H
#define PASSES_HAZARDS_CLASHES_H

#include "passes/hazards/scoreboard.h"

enum clash_kind {
    CLASH_NONE,
    CLASH_READ,
    CLASH_OVERWRITE,
    CLASH_RETURN,
    CLASH_LDS_READ, /* of what a load to LDS brings, were there nothing else to read */
    CLASH_BARRIER,  /* with a write or a load to LDS, were that read on the other side */
};

struct clash {
    enum clash_kind kind;
    struct reg reg; /* of a read or an overwrite: the dwords that both have */
};

/* Lint reports what LLVM and ACO both avoid. With `is_wary` the answer also has what only LLVM avoids, and
 * the write to exec after an export, which lint knows as a hazard. */
struct clash find_clash(const struct function *function, const struct node *node, const struct flight *flight,
                        bool is_wary);
/* Whether it can clash with a flight whose registers it does not name. */
static inline bool clashes_widely(const struct node *node)
{
    return node->traits & (TRAIT_INDEXES_REGISTERS | TRAIT_INDIRECT) || is_barrier(node);
}

/* False if there is certainly none, which is quick to tell. */
bool may_clash(const struct scoreboard *board, const struct node *node);

#endif
