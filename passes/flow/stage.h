/* The comment that tells what a function is: `gfxas: stage(STAGE)`. */
#ifndef PASSES_FLOW_STAGE_H
#define PASSES_FLOW_STAGE_H

#include "passes/flow/function.h"

/* "kernel", "ps" or "func"; STAGE_UNKNOWN for any other name. */
enum stage stage_named(const char *name, size_t length);

/* What a comment in or just above the function states, or else `otherwise`, which a subroutine inside
 * another function does not take. Gives up on the function if the comment names no stage. */
enum stage stated_stage(struct function *function, enum stage otherwise);

#endif
