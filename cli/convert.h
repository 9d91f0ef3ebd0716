/* The commands that turn input files into one output: assembling, `lint`, `dis` and `info`. */
#ifndef CLI_CONVERT_H
#define CLI_CONVERT_H

#include "cli/options/options.h"

enum outcome convert_files(struct settings *settings);
enum outcome lint_files(struct settings *settings);
enum outcome replace_in_file(struct settings *settings);

#endif
