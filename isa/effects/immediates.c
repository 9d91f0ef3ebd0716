#include "isa/effects/immediates.h"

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

static enum word message_of(const struct target *target, const struct instruction *instruction)
{
    uint32_t id =
        isa_field(instruction, WORD_MESSAGE) & (target_has(target, FEATURE_WIDE_MESSAGES) ? 0xff : 0xf);
    return names_word(NAMES_MESSAGE, target, id);
}

bool isa_message_is_per_wave(const struct target *target, const struct instruction *instruction)
{
    enum word message = message_of(target, instruction);
    return message == WORD_MSG_DEALLOC_VGPRS || message == WORD_MSG_GS_DONE ||
           message == WORD_MSG_GS_ALLOC_REQ || message == WORD_MSG_ORDERED_PS_DONE;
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
            message_of(target, instruction) == WORD_MSG_ORDERED_PS_DONE);
}

bool isa_ordered_section_exit(const struct target *target, struct instruction *out)
{
    int32_t id;
    return names_value(NAMES_MESSAGE, target, WORD_MSG_ORDERED_PS_DONE, &id) &&
           isa_build(target, OP_S_SENDMSG, &(struct argument){.kind = ARG_INTEGER, .integer = id}, 1, out);
}

enum { QUAD = 4, ROW = 16, HALF_WAVE = 32 };

static bool swizzle_stays_in_quad(const struct instruction *swizzle)
{
    for (unsigned lane = 0; lane < HALF_WAVE; lane++) {
        if (isa_swizzle_source(swizzle, lane) / QUAD != lane / QUAD)
            return false;
    }
    return true;
}

/* Each selector has a nibble for each of eight lanes. */
static bool selection_may_stay_in_quad(const struct operand *selectors)
{
    for (unsigned lane = 0; lane < ROW; lane++) {
        const struct operand *selector = &selectors[lane / 8];
        if (selector->kind == OPERAND_CONSTANT &&
            ((uint32_t)selector->constant >> lane % 8 * 4) % ROW / QUAD != lane / QUAD)
            return false;
    }
    return true;
}

bool isa_may_be_quad_operation(const struct instruction *instruction, const struct operand *operands)
{
    const uint64_t traits = isa_traits(instruction);
    if (traits & TRAIT_DPP)
        return isa_dpp_stays_in_quad(instruction);
    if (isa_action(instruction) == DOES_SWIZZLE)
        return swizzle_stays_in_quad(instruction);
    if (isa_action(instruction) == DOES_PERMUTE_ROW)
        return selection_may_stay_in_quad(&operands[2]);
    /* ds_permute and ds_bpermute take their lane numbers from a VGPR. */
    return traits & TRAIT_LDS && traits & TRAIT_CROSS_LANE && !(traits & TRAIT_LOAD);
}

bool isa_is_quad_parameter(const struct instruction *instruction, const struct operand *operand)
{
    return isa_traits(instruction) & TRAIT_INTERPOLATION && isa_traits(instruction) & TRAIT_CROSS_LANE &&
           (operand->field == WORD_SRC0 ||
            (operand->field == WORD_SRC2 && isa_action(instruction) == DOES_START_INTERPOLATION));
}

bool isa_writes_whole_quads(const struct instruction *instruction)
{
    return isa_opcode(instruction) == OP_LDS_PARAM_LOAD || isa_opcode(instruction) == OP_LDS_DIRECT_LOAD;
}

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
