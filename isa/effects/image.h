/* What the dwords of an image instruction's address mean. */
#ifndef ISA_EFFECTS_IMAGE_H
#define ISA_EFFECTS_IMAGE_H

#include "isa/form.h"

enum { MAX_DERIVED_DWORDS = 3 };

/* The VGPRs (as numbers of isa/register.h) that hold the coordinates whose implicit derivatives are taken:
 * not the offset, bias, compare value, slice or clamp, unless a16 packs one beside a coordinate. Returns how
 * many there are, which is 0 without TRAIT_DERIVATIVE. On gfx9 it goes by the address as it was written. */
unsigned image_derived_vgprs(const struct instruction *instruction, uint16_t vgprs[MAX_DERIVED_DWORDS]);

/* The dwords that the hardware reads. Without a dim (gfx9) that depends on the descriptor, and this is the
 * least. Not for ray tracing, like the next. */
unsigned image_address_dwords(const struct instruction *instruction);

/* The most and the fewest dwords that LLVM has a form of this instruction for. */
struct dword_bounds {
    unsigned least, most;
};
struct dword_bounds image_address_bounds(const struct instruction *instruction);

/* With NSA, the address is a list of registers whose numbers follow the instruction's second word, a byte
 * each. The last entry of a full list continues in consecutive VGPRs. A vaddr slot with `with=N` is always a
 * list, of up to N entries, and adds no words. */
struct bits image_entry_bits(const struct slot *vaddr, unsigned entry);
unsigned image_nsa_words(const struct instruction *instruction);
unsigned image_address_vgpr(const struct instruction *instruction, unsigned entry);

bool image_is_multisampled(const struct instruction *instruction);

#endif
