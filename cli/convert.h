/* The commands that turn input files into one output: assembling, `lint`, `dis` and `info`. */
#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "cli/options/options.h"

enum outcome convert_files(struct settings *settings);
enum outcome lint_files(struct settings *settings);
enum outcome replace_in_file(struct settings *settings);

/* Reports once what would be wrong for each of several inputs. */
bool check_target(struct settings *settings);
/* The output and its dependencies, both or neither. */
bool write_products(const struct settings *settings, const struct buffer *output);

#endif
