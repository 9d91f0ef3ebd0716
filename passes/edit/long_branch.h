/* The code that stands for a branch which does not reach. */
#ifndef PASSES_EDIT_LONG_BRANCH_H
#define PASSES_EDIT_LONG_BRANCH_H

#include "passes/edit/edit.h"

enum { LONGEST_BRANCH = 8 }; /* in instructions */

struct long_branch {
    enum opcode opposite; /* which passes it if it is not taken; OP_NONE if it always is */
    struct reg pair, scc; /* for the address, and for a live SCC; the count of `scc` may be 0 */
    bool backwards;

    struct item items[LONGEST_BRANCH]; /* without labels, expressions and locations */
    unsigned count;
};

/* Whether the two would be built alike. */
bool long_branches_match(const struct long_branch *a, const struct long_branch *b);
/* Fills `items` from the fields before it. */
void build_long_branch(const struct function *function, struct long_branch *branch);
/* Puts it in the place of the short one. */
void put_long_branch(struct edits *edits, struct section *section, const struct item *old,
                     const struct long_branch *branch);

#endif
