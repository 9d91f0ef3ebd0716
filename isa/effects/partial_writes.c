#include "isa/effects/partial_writes.h"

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
