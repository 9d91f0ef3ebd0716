/* `@FILE` on a command line, which stands for the arguments that the file holds. */
#ifndef CLI_RESPONSE_FILE_H
#define CLI_RESPONSE_FILE_H

#include "base/job.h"

/* `arguments` and the result end with NULL. Returns NULL after reporting a mistake. */
char *const *expand_response_files(struct job *job, char *const *arguments);

#endif
