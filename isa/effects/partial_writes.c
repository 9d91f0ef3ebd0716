#include "isa/effects/partial_writes.h"

#include "isa/effects/image.h"

static bool dpp_may_skip_lanes(const struct instruction *instruction)
{
    enum { ALL_ROWS = 0xf };
    return encoding_slot(form_encoding(instruction->form), WORD_DPP_CTRL) &&
           (!isa_field(instruction, WORD_BOUND_CTRL) ||
            (isa_field(instruction, WORD_ROW_MASK) & isa_field(instruction, WORD_BANK_MASK)) != ALL_ROWS);
}

bool isa_may_keep_destination(const struct instruction *instruction)
{
    enum { WHOLE_DWORD = 6, PRESERVE = 2 };
    const struct encoding *encoding = form_encoding(instruction->form);
    if (encoding->traits & TRAIT_SDWA && encoding_slot(encoding, WORD_DST_SEL))
        return isa_field(instruction, WORD_DST_SEL) != WHOLE_DWORD &&
               isa_field(instruction, WORD_DST_UNUSED) == PRESERVE;
    if (encoding->traits & TRAIT_PARTIAL_WRITE)
        return true;
    if (encoding->traits & TRAIT_DPP)
        return dpp_may_skip_lanes(instruction);
    /* A fetch that fails writes only its status, and an odd number of 16-bit channels leaves half a dword. */
    return encoding->traits & (TRAIT_IMAGE | TRAIT_BUFFER) &&
           (isa_field(instruction, WORD_TFE) || isa_field(instruction, WORD_LWE) ||
            (isa_field(instruction, WORD_D16) && __builtin_parity(isa_field(instruction, WORD_DMASK))));
}

uint32_t isa_dwords_read(const struct instruction *instruction, const struct operand *source)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    unsigned count = source->reg.count;
    if (count == 2 && !(encoding->traits & TRAIT_MATRIX) && encoding_slot(encoding, WORD_OP_SEL_HI)) {
        const unsigned place = source->field == WORD_SRC0 ? 0 : source->field == WORD_SRC1 ? 1 : 2;
        return 1U << (isa_field(instruction, WORD_OP_SEL) >> place & 1);
    }
    /* A long image address may be padded. */
    if (encoding->traits & TRAIT_IMAGE && source->field == WORD_VADDR && count > 4 &&
        count > image_address_dwords(instruction))
        count = image_address_dwords(instruction);
    return (uint32_t)((UINT64_C(1) << count) - 1);
}
