/* `.amd_kernel_code_t`: the 256-byte header that comes before a kernel's code on Mesa's triple. */
#ifndef PROGRAM_KERNEL_CODE_H
#define PROGRAM_KERNEL_CODE_H

#include "program/program.h"

enum { KERNEL_CODE_WORDS = 64 };

struct kernel_code {
    location where;
    uint32_t words[KERNEL_CODE_WORDS];
    struct expr *late_bits[KERNEL_CODE_WORDS]; /* those that wait for a symbol, or NULL */
};

/* A header with the defaults of the program's target. */
struct kernel_code *kernel_code_new(struct program *program, location where);
void kernel_code_set(struct program *program, struct kernel_code *header, const char *name,
                     struct expr *value, location where);
/* Appends the header as plain data. */
void kernel_code_append(struct program *program, struct section *section, const struct kernel_code *header);

#endif
