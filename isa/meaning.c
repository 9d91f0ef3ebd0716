#include "isa/meaning.h"

#include "isa/operands.h"

enum export_kind isa_export_kind(const struct target *target, const struct instruction *export)
{
    uint32_t code = isa_field(export, WORD_TARGET);
    int32_t depth = 0;
    names_value(NAMES_EXPORT_TARGET, target, WORD_MRTZ, &depth);
    switch (names_word(NAMES_EXPORT_TARGET, target, code)) {
    case WORD_MRTZ:
        return EXPORT_DEPTH;
    case WORD_NULL:
        return EXPORT_NULL;
    case WORD_DUAL_SRC_BLEND0:
    case WORD_DUAL_SRC_BLEND1:
        return EXPORT_DUAL_SOURCE;
    default:
        return code < (uint32_t)depth ? EXPORT_COLOUR : EXPORT_GEOMETRY;
    }
}

int64_t isa_memory_offset(const struct instruction *instruction)
{
    const struct slot *slot = encoding_slot(form_encoding(instruction->form), WORD_OFFSET);
    if (!slot)
        return 0;
    int64_t sign = isa_traits(instruction) & (TRAIT_BUFFER | TRAIT_FLAT)
                       ? 0
                       : (INT64_C(1) << bits_width(slot->bits)) / 2;
    return (get_bits(instruction->words, slot->bits) ^ sign) - sign;
}

bool isa_message_is_per_wave(const struct target *target, const struct instruction *instruction)
{
    uint32_t id = isa_field(instruction, WORD_MESSAGE) & (target_has(target, FEATURE_GFX11) ? 0xff : 0xf);
    enum word message = names_word(NAMES_MESSAGE, target, id);
    return message == WORD_MSG_DEALLOC_VGPRS || message == WORD_MSG_GS_DONE ||
           message == WORD_MSG_GS_ALLOC_REQ;
}

bool isa_is_quad_operation(const struct instruction *instruction)
{
    enum { LAST_QUAD_PERM = 0xff, QUAD_SWIZZLE = 0x80 };
    if (isa_action(instruction) == DOES_SWIZZLE)
        return isa_field(instruction, WORD_OFFSET) >> 8 == QUAD_SWIZZLE;
    return encoding_slot(form_encoding(instruction->form), WORD_DPP_CTRL) &&
           isa_field(instruction, WORD_DPP_CTRL) <= LAST_QUAD_PERM;
}

bool isa_may_keep_destination(const struct instruction *instruction)
{
    enum { ALL_ROWS = 0xf, WHOLE_DWORD = 6, PRESERVE = 2 };
    const struct encoding *encoding = form_encoding(instruction->form);
    if (encoding->traits & TRAIT_SDWA && encoding_slot(encoding, WORD_DST_SEL))
        return isa_field(instruction, WORD_DST_SEL) != WHOLE_DWORD &&
               isa_field(instruction, WORD_DST_UNUSED) == PRESERVE;
    if (encoding->traits & TRAIT_DPP && encoding_slot(encoding, WORD_DPP_CTRL))
        return !isa_field(instruction, WORD_BOUND_CTRL) ||
               (isa_field(instruction, WORD_ROW_MASK) & isa_field(instruction, WORD_BANK_MASK)) != ALL_ROWS;
    return encoding->traits & TRAIT_PARTIAL_WRITE ||
           (encoding->traits & TRAIT_TRUE16 && isa_slots[encoding->first_slot].high_bit);
}

enum { CLAUSE_LENGTH_BITS = 0x3f };

unsigned isa_clause_length(const struct instruction *clause)
{
    return (clause->words[0] & CLAUSE_LENGTH_BITS) + 1;
}

void isa_set_clause_length(struct instruction *clause, unsigned length)
{
    clause->words[0] = (clause->words[0] & ~(uint32_t)CLAUSE_LENGTH_BITS) | (length - 1);
}

enum { CAUSE_BITS = 0xf, SKIP_BITS = 0x7, SKIP_SHIFT = 4, SECOND_CAUSE_SHIFT = 7 };

struct alu_delay isa_alu_delay(const struct instruction *delay)
{
    uint32_t word = delay->words[0];
    return (struct alu_delay){{word & CAUSE_BITS, word >> SECOND_CAUSE_SHIFT & CAUSE_BITS},
                              word >> SKIP_SHIFT & SKIP_BITS};
}

void isa_set_alu_delay(struct instruction *delay, struct alu_delay fields)
{
    delay->words[0] = (delay->words[0] & ~(uint32_t)UINT16_MAX) | fields.causes[0] |
                      fields.skip << SKIP_SHIFT | fields.causes[1] << SECOND_CAUSE_SHIFT;
}

enum opcode isa_opposite_branch(enum opcode branch)
{
    static const enum opcode pairs[][2] = {{OP_S_CBRANCH_SCC0, OP_S_CBRANCH_SCC1},
                                           {OP_S_CBRANCH_VCCZ, OP_S_CBRANCH_VCCNZ},
                                           {OP_S_CBRANCH_EXECZ, OP_S_CBRANCH_EXECNZ}};
    for (unsigned i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == branch || pairs[i][1] == branch)
            return pairs[i][pairs[i][0] == branch];
    }
    return OP_NONE;
}
