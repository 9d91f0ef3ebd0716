/* `.amd_kernel_code_t`: the 256-byte header that comes before a kernel's code on Mesa's triple. */
#ifndef PROGRAM_KERNEL_LEGACY_HEADER_H
#define PROGRAM_KERNEL_LEGACY_HEADER_H

#include "program/program.h"

enum { KERNEL_CODE_WORDS = 64 };

struct kernel_code {
    location where;
    uint32_t words[KERNEL_CODE_WORDS];
    struct expr *late_bits[KERNEL_CODE_WORDS]; /* those that wait for a symbol, or NULL */

    /* Once it is appended. */
    struct symbol *end;                   /* a nameless label */
    struct expr *data[KERNEL_CODE_WORDS]; /* of its items */
};

/* A header with the defaults of the program's target. */
struct kernel_code *kernel_code_new(struct program *program, location where);
void kernel_code_set(struct program *program, struct kernel_code *header, const char *name,
                     struct expr *value, location where);
/* Appends the header to the program, and as plain data to the section. */
void kernel_code_append(struct program *program, struct section *section, struct kernel_code *header);

/* These two are for an appended header, after layout. A field has at most 32 bits, and reads as 0 if its
 * value is not known. */
uint32_t kernel_code_value(struct program *program, const struct kernel_code *header, const char *name);
void kernel_code_change(struct program *program, struct kernel_code *header, const char *name,
                        uint32_t value);

#endif
