/* Errors and warnings about lines that LLVM assembles, but that the hardware will not read as their author
 * meant them. None changes the bytes. docs/diagnostics.md says what each name covers. */
#ifndef ISA_DIAGNOSE_SUSPECT_H
#define ISA_DIAGNOSE_SUSPECT_H

#include "isa/codecs/codec.h"

/* Numbers (isa/diagnose/suspect_numbers.c) */

/* Writes the bits of `value` that fit the slot's field, and reports if the hardware will see another number.
 */
void place_low_bits(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                    int64_t value);
/* For a field that is read as signed, though source may fill it with an unsigned number. */
void suspect_signed_field(struct encoder *encoder, const struct slot *slot, const struct argument *argument);
/* For a float in a field that counts something; `seen` is what the field gets. */
void suspect_float_in_field(struct encoder *encoder, const struct argument *argument, const char *what,
                            int64_t seen);
/* For the number given to a source operand. `bits` are those of its literal, even if it needs none. */
void suspect_constant(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                      bool is_literal, uint32_t bits);

#endif
