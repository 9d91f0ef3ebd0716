/* Running another program, without a shell. */
#ifndef CLI_PROCESS_H
#define CLI_PROCESS_H

#include "lib/pipeline.h"

struct process {
    const char *const *arguments;      /* the first is sought in PATH; they end with NULL */
    const struct file_contents *input; /* for its standard input, or NULL */
    struct file_contents output;       /* its standard error is ours */
    int status;                        /* as waitpid gives it */
};

/* Runs it to its end. Returns 0, or the value of errno. */
int run_process(struct arena *arena, struct process *process);

#endif
