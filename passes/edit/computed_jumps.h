/* A jump through a register must lead to the same instructions after insertion. anchors.c mends the numbers
 * that it can tell for distances; this catches the rest, such as the size of a table's entries. */
#ifndef PASSES_EDIT_COMPUTED_JUMPS_H
#define PASSES_EDIT_COMPUTED_JUMPS_H

#include "passes/flow/visit.h"

/* For a plain function. The first call notes the targets, and so comes before any insertion. Later ones
 * return false after an error. */
bool keep_jump_targets(const struct function *function, struct editable *editable);
/* The last such call, for each function that needs it. */
bool check_jump_targets(struct program *program);

#endif
