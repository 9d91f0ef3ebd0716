/* Before linking: each kernel must have room for what it calls, in whichever input that is. */
#ifndef LIB_CALLEES_H
#define LIB_CALLEES_H

#include "lib/pipeline.h"

/* Raises sizes for managed callees, and checks them against the others. `inputs` are the finished programs of
 * `files`. With `for_lint`, it also tells each what the callers leave in flight. */
void cover_callees(struct job *job, struct program *const *inputs, const struct file_contents *files,
                   size_t count, bool for_lint);

#endif
