/* The paths that a command line leaves unsaid, and the check that no output lands on an input. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "cli/options/options.h"

/* Fills in the input, the output, the rule for -MD and the line table's directory. Reports a mistake. */
bool choose_paths(struct settings *settings);

/* Whether each of several sources can have an object, and a rule, of its own name. Reports why not. */
bool check_separate_paths(struct settings *settings);

/* Whether the outputs spare each file that has been read so far. Reports one that they would replace. */
bool check_outputs(const struct settings *settings);

#endif
