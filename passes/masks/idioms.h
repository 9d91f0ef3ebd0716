/* For the passes that lower a managed function, which has no masks until they are done. */
#ifndef PASSES_MASKS_IDIOMS_H
#define PASSES_MASKS_IDIOMS_H

#include "passes/flow/function.h"

/* Whether it saves exec and sets it to the constant -1, or ends two moves that do so. */
bool enters_wwm(const struct function *function, const struct node *node);

#endif
