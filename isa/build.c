/* Instructions that gfxas makes itself go through the same encoder as those in the source. */
#include "isa/codec.h"

bool isa_build(const struct target *target, enum opcode opcode, const struct argument *arguments,
               unsigned count, struct instruction *out)
{
    struct statement statement = {.arguments = arguments, .count = count};
    struct encoder encoder = {.target = target, .statement = &statement};
    unsigned entry = isa_opcode_mnemonics[opcode];
    for (uint32_t i = isa_first_candidate[entry]; i < isa_first_candidate[entry + 1]; i++) {
        const struct form *form = &isa_forms[isa_candidates[i].form];
        if (form->opcode == opcode && target_in(target, form->instruction_sets) &&
            encode_form(&encoder, isa_candidates[i].form)) {
            *out = encoder.out;
            return true;
        }
    }
    *out = (struct instruction){0};
    return false;
}
