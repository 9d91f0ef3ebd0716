/* Descriptors and metadata as directives, which gfxas and LLVM read back to the same bytes. */
#ifndef LISTING_KERNEL_H
#define LISTING_KERNEL_H

#include "program/kernel/kernel.h"

/* The `.amdhsa_kernel` block. It defines NAME.kd itself, so that label must not be printed as well. */
void listing_kernel(struct program *program, const struct kernel *kernel, struct buffer *out);
/* Every directive that makes a note. */
void listing_metadata(struct program *program, struct buffer *out);

#endif
