/* Finishes kernel blocks from their code. */
#ifndef PASSES_EDIT_BLOCKS_H
#define PASSES_EDIT_BLOCKS_H

#include "program/program.h"

/* After the last edit, and before program_finish. In an object, a pointer may lead to code that is yet
 * to be linked. Returns false after an error. */
bool finish_kernel_blocks(struct program *program, bool for_object);

#endif
