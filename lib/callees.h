/* Before linking: each kernel must have room for what it calls, in whichever input that is. */
#ifndef LIB_CALLEES_H
#define LIB_CALLEES_H

#include "lib/pipeline.h"

/* Raises sizes for managed callees, and checks them against the others. `inputs` are the finished programs of
 * `files`. */
void cover_callees(struct job *job, struct program *const *inputs, const struct file_contents *files,
                   size_t count);

#endif
