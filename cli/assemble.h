/* The default command: files in, and a code object, a relocatable object or a listing out. */
#ifndef CLI_ASSEMBLE_H
#define CLI_ASSEMBLE_H

#include "cli/options.h"

/* `arguments` ends with NULL. */
enum outcome assemble_command(struct settings *settings, char *const *arguments);

#endif
