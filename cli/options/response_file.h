/* `@FILE` on a command line, which stands for the arguments that the file holds. */
#ifndef CLI_OPTIONS_RESPONSE_FILE_H
#define CLI_OPTIONS_RESPONSE_FILE_H

#include "cli/dependencies.h"

/* `arguments` and the result end with NULL. Adds to `paths` each file that it reads. Returns NULL after
 * reporting a mistake. */
char *const *expand_response_files(struct job *job, char *const *arguments, path_list *paths);

/* The same for a command that is one string, with the quoting of a response file. */
char *const *split_command(struct job *job, const char *command, path_list *paths);

#endif
