/* One command for each of many inputs, each in a process of its own, several at a time. What they print is
 * held back, and comes out whole and in the order of the inputs. */
#ifndef CLI_WORKERS_H
#define CLI_WORKERS_H

#include "cli/options/options.h"

/* `work` sees settings with one input. Returns the worst outcome, and sums up `lint_counts`. */
enum outcome run_for_each_input(struct settings *settings, enum outcome (*work)(struct settings *));

#endif
