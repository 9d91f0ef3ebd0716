/* A scalar instruction on known numbers, for the analyses. It runs the simulator's operations. */
#ifndef ISA_SEMANTICS_FOLD_H
#define ISA_SEMANTICS_FOLD_H

#include "isa/effects/operands.h"

struct folded {
    int32_t result;
    bool scc;
};

/* `first` and `second` stand for the operands that it reads, in source order. False unless it takes at most
 * two integers, and all its operands are single dwords. */
bool isa_fold(const struct target *target, const struct instruction *instruction, int32_t first,
              int32_t second, struct folded *out);
bool isa_computes_floats(const struct instruction *instruction);

#endif
