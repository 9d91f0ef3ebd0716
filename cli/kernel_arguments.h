/* A kernel's arguments as the command line spells them: TYPE:VALUE, or IN[:OUT] for a buffer. */
#ifndef CLI_KERNEL_ARGUMENTS_H
#define CLI_KERNEL_ARGUMENTS_H

#include "lib/npy.h"

struct kernel_argument {
    struct array array;
    bool is_buffer;
    const char *in, *out; /* the files, or NULL */
};

/* Reports a mistake. */
bool read_kernel_argument(struct job *job, const char *word, struct kernel_argument *argument);

bool names_npy(const char *path);

#endif
