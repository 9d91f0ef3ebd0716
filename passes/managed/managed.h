/* Writes the exec handling of managed functions, and the waits of those that ask for them. managed.c is the
 * list of passes. */
#ifndef PASSES_MANAGED_MANAGED_H
#define PASSES_MANAGED_MANAGED_H

#include "passes/flow/function.h"

/* After parsing, and before program_finish. Returns false after an error. With `dump`, adds to it the state
 * of each function after the pass named `dump_after`. */
bool lower_managed(struct program *program, const char *dump_after, struct buffer *dump);
/* The names that `dump_after` may have, from 0 on, and then NULL. */
const char *managed_pass_name(unsigned index);

#endif
