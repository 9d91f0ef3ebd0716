/* Results that do not replace all of their destination, and sources that are not read in full. */
#ifndef ISA_EFFECTS_PARTIAL_WRITES_H
#define ISA_EFFECTS_PARTIAL_WRITES_H

#include "isa/effects/operands.h"

/* Whether lanes that are on may keep all or part of their destination. */
bool isa_may_keep_destination(const struct instruction *instruction);
/* A bit for each dword of a register operand that surely goes into a result. */
uint32_t isa_dwords_read(const struct instruction *instruction, const struct operand *source);

#endif
