/* Which other lanes an instruction reads or writes. */
#ifndef ISA_EFFECTS_CROSS_LANE_H
#define ISA_EFFECTS_CROSS_LANE_H

#include "isa/effects/operands.h"

/* Whether it reads other lanes, and may read only those of the same quad. What registers select is not known.
 */
bool isa_may_be_quad_operation(const struct instruction *instruction, const struct operand *operands);
/* The lane that one of the first 32 reads in a `ds_swizzle_b32`. */
unsigned isa_swizzle_source(const struct instruction *swizzle, unsigned lane);
/* Whether the operand is a parameter whose three values lie in the lanes of a quad, be they on or off. */
bool isa_is_quad_parameter(const struct instruction *instruction, const struct operand *operand);
/* Whether it writes all four lanes of each quad that has a lane on. */
bool isa_writes_whole_quads(const struct instruction *instruction);

#endif
