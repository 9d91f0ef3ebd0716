/* `gfxas run`: files and words to a launch, and its buffers back to files. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/options/options.h"

enum outcome run_file(struct settings *settings);

#endif
