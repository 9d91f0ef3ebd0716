/* Kernel descriptors: the `.amdhsa_*` fields, and the 64 bytes that they make. */
#ifndef PROGRAM_KERNEL_H
#define PROGRAM_KERNEL_H

#include "program/program.h"

enum { DESCRIPTOR_SIZE = 64 };

/* After layout: writes the bytes of an ITEM_DESCRIPTOR into `section->bytes`, with the relocation for its
 * entry. */
void kernel_emit(struct program *program, struct section *section, const struct item *item);

#endif
