/* The scalar arithmetic that distances and indices go through, on known numbers. */
#ifndef ISA_EFFECTS_FOLD_H
#define ISA_EFFECTS_FOLD_H

#include "isa/effects/operands.h"

struct folded {
    int32_t result;
    bool scc;
};

/* For a scalar instruction whose operands are single dwords. False for one that is not covered. */
bool isa_fold(const struct instruction *instruction, int32_t first, int32_t second, struct folded *out);

#endif
