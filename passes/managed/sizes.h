/* Keeps kernel descriptors and metadata true to what the passes took. */
#ifndef PASSES_MANAGED_SIZES_H
#define PASSES_MANAGED_SIZES_H

#include "program/program.h"

/* After the last edit, and before program_finish. A size that already fits stays as it is. */
void raise_sizes(struct program *program);

#endif
