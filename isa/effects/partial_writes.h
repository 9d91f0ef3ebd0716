/* Results that do not replace all of their destination. */
#ifndef ISA_EFFECTS_PARTIAL_WRITES_H
#define ISA_EFFECTS_PARTIAL_WRITES_H

#include "isa/effects/operands.h"

/* Whether lanes that are on may keep all or part of their destination. */
bool isa_may_keep_destination(const struct instruction *instruction);

#endif
