/* The fields that layout fills in: literals and branch distances. */
#include "isa/codecs/codec.h"

enum { BAD_BRANCH_DWORDS = 0x3f };

unsigned isa_pending_offset(const struct instruction *instruction)
{
    return instruction->pending == PENDING_LITERAL ? instruction->size - 4U : 0;
}

void isa_set_literal(struct instruction *instruction, uint32_t value)
{
    instruction->words[instruction->size / 4 - 1] = value;
}

bool isa_set_branch(struct instruction *instruction, int64_t distance)
{
    set_bits(instruction->words, encoding_slot(form_encoding(instruction->form), WORD_TARGET)->bits,
             (uint64_t)(distance / 4));
    return distance / 4 >= INT16_MIN && distance / 4 <= INT16_MAX;
}

bool isa_branch_needs_padding(const struct target *target, const struct instruction *instruction,
                              int64_t distance)
{
    return target_has(target, FEATURE_BRANCH_OFFSET_BUG) &&
           (distance == UNKNOWN_DISTANCE || distance / 4 == BAD_BRANCH_DWORDS) &&
           form_encoding(instruction->form)->format == FORMAT_SOPP;
}

struct instruction isa_nop(const struct target *target)
{
    struct instruction nop;
    isa_build(target, OP_S_NOP, &(struct argument){.kind = ARG_INTEGER}, 1, &nop);
    return nop;
}
