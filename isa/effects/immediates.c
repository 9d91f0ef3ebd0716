#include "isa/effects/immediates.h"

#include "isa/codecs/codec.h"

extern const struct codec codec_segment_offset;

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
    const bool is_unsigned = isa_traits(instruction) & (TRAIT_BUFFER | TRAIT_FLAT) &&
                             isa_codecs[slot->codec] != &codec_segment_offset;
    const int64_t sign = is_unsigned ? 0 : (INT64_C(1) << bits_width(slot->bits)) / 2;
    return (get_bits(instruction->words, slot->bits) ^ sign) - sign;
}

enum word isa_message(const struct target *target, const struct instruction *instruction)
{
    uint32_t id =
        isa_field(instruction, WORD_MESSAGE) & (target_has(target, FEATURE_WIDE_MESSAGES) ? 0xff : 0xf);
    return names_word(NAMES_MESSAGE, target, id);
}

bool isa_message_is_per_wave(const struct target *target, const struct instruction *instruction)
{
    enum word message = isa_message(target, instruction);
    return message == WORD_MSG_DEALLOC_VGPRS || message == WORD_MSG_GS_DONE ||
           message == WORD_MSG_GS_ALLOC_REQ || message == WORD_MSG_ORDERED_PS_DONE;
}

bool isa_frees_vgprs(const struct target *target, const struct instruction *message)
{
    return isa_message(target, message) == WORD_MSG_DEALLOC_VGPRS;
}

bool isa_enters_ordered_section(const struct target *target, const struct instruction *instruction)
{
    enum { FIRST_PACKER_BIT = 24, PACKERS = 2 }; /* of MODE, where there is no POPS_PACKER */
    if (isa_action(instruction) != DOES_SET_HARDWARE_REGISTER)
        return isa_opcode(instruction) == OP_S_WAIT_EVENT;
    const struct hardware_field field = isa_hardware_field(target, instruction);
    return field.name == WORD_HW_REG_POPS_PACKER ||
           (field.name == WORD_HW_REG_MODE && target_has(target, FEATURE_PACKERS_IN_MODE) &&
            field.offset - FIRST_PACKER_BIT < PACKERS);
}

bool isa_leaves_ordered_section(const struct target *target, const struct instruction *instruction)
{
    return isa_opcode(instruction) == OP_S_ENDPGM_ORDERED_PS_DONE ||
           (isa_traits(instruction) & TRAIT_MESSAGE &&
            isa_message(target, instruction) == WORD_MSG_ORDERED_PS_DONE);
}

bool isa_ordered_section_exit(const struct target *target, struct instruction *out)
{
    int32_t id;
    return names_value(NAMES_MESSAGE, target, WORD_MSG_ORDERED_PS_DONE, &id) &&
           isa_build(target, OP_S_SENDMSG, ARGUMENTS(integer_argument(id)), out);
}

enum opcode isa_opposite_branch(const struct instruction *instruction)
{
    const enum opcode branch = isa_opcode(instruction);
    static const enum opcode pairs[][2] = {{OP_S_CBRANCH_SCC0, OP_S_CBRANCH_SCC1},
                                           {OP_S_CBRANCH_VCCZ, OP_S_CBRANCH_VCCNZ},
                                           {OP_S_CBRANCH_EXECZ, OP_S_CBRANCH_EXECNZ}};
    for (unsigned i = 0; i < COUNT_OF(pairs); i++) {
        if (pairs[i][0] == branch || pairs[i][1] == branch)
            return pairs[i][pairs[i][0] == branch];
    }
    return OP_NONE;
}
