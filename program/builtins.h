/* The functions that compilers write in expressions, to work out a kernel's needs from those of
 * its callees. */
#ifndef PROGRAM_BUILTINS_H
#define PROGRAM_BUILTINS_H

#include "program/program.h"

enum { MAX_FUNCTION_ARITY = 7 };

struct expr_function {
    const char *name;
    const char *parameters; /* for messages */
    unsigned arity;         /* 0: any number, which `apply` takes two at a time */
    /* False for a division by zero. */
    bool (*apply)(const struct target *target, const int64_t *arguments, int64_t *result);
};

/* By `expr->function`. Row 0 is empty. */
extern const struct expr_function expr_functions[];

#endif
