/* The default command. With -c, each of several sources gives an object of its own. */
#ifndef CLI_OBJECTS_H
#define CLI_OBJECTS_H

#include "cli/options/options.h"

enum outcome assemble_files(struct settings *settings);

#endif
