/* A source through the system's C preprocessor, as clang would send it. */
#ifndef CLI_PREPROCESS_H
#define CLI_PREPROCESS_H

#include "cli/options/options.h"

bool is_preprocessed(const struct settings *settings, const struct input_path *input);

/* Adds to the option warnings if there are options for the preprocessor, and no input for it. */
void note_unused_preprocessor_options(struct settings *settings);

/* Replaces the contents of `file`, which was read from `path`, and adds what it includes to the dependencies.
 * Reports a failure. */
bool preprocess(struct settings *settings, const char *path, struct file_contents *file);

#endif
