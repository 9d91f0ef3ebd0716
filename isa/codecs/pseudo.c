/* The operands of pseudo-instructions: registers of any length, and constants of 64 bits. */
#include "isa/codecs/codec.h"
#include "isa/float.h"

enum { COUNT_SHIFT = 10, INVERTED_BIT = 26 };

static unsigned dwords_of(const struct encoder *encoder, const struct slot *slot)
{
    if (slot->type == TYPE_MASK)
        return slot_dwords(slot, encoder->out.wave_size);
    return slot->writes ? 0 : encoder->placed[0].reg.count;
}

static bool encode_constant(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    unsigned dwords = dwords_of(encoder, slot);
    int64_t value = 0;
    if (argument->kind == ARG_FLOAT && slot->type != TYPE_MASK && dwords <= 2 && !argument->modifiers) {
        uint64_t bits = double_bits(argument->real);
        if (!float_narrow(&bits, dwords == 1 ? FLOAT_SINGLE : FLOAT_DOUBLE))
            return refuse(encoder, argument, "%g is beyond the range of this operand", argument->real);
        value = (int64_t)bits;
    } else if (!take_integer(encoder, argument, dwords == 1 ? INT32_MIN : INT64_MIN,
                             dwords == 1 ? UINT32_MAX : INT64_MAX, word_text(slot->word), &value)) {
        return false;
    }
    set_side_bit(encoder->out.words, slot->scalar_bit);
    set_bits(encoder->out.words, slot->bits, (uint64_t)value);
    encoder->out.words[slot->parameter] = (uint32_t)((uint64_t)value >> 32);
    return true;
}

static bool place_register(struct encoder *encoder, const struct slot *slot, struct reg reg)
{
    set_bits(encoder->out.words, slot->bits, (uint64_t)reg.count << COUNT_SHIFT | reg.first);
    return true;
}

static bool encode_operand(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    struct reg reg;
    if (!argument_register(argument, &reg) && !slot->writes)
        return encode_constant(encoder, slot, argument);
    if (!take_register(encoder, slot, argument, dwords_of(encoder, slot), &reg) ||
        !place_modifiers(encoder, slot, argument, slot->word == WORD_LANES ? 0 : argument->modifiers))
        return false;
    bool is_vgpr = register_file(reg.first) == FILE_VGPR,
         is_scalar = reg.first <= REG_EXEC_HI && reg.first != REG_NULL;
    if (slot->type == TYPE_MASK && (!is_scalar || (slot->writes && reg.first > REG_VCC_HI)))
        return refuse(encoder, argument, "a mask is vcc or an SGPR mask of the wave's size");
    if (slot->type != TYPE_MASK && !is_vgpr && (slot->writes || !is_scalar || reg.first >= REG_EXEC_LO))
        return refuse(encoder, argument, "%s must be %s", word_text(slot->word),
                      slot->writes ? "VGPRs" : "VGPRs, SGPRs or a constant");
    return place_register(encoder, slot, reg);
}

static bool decode_operand(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits);
    if (get_side_bit(decoder->words, slot->scalar_bit))
        return add_integer(decoder, WORD_NONE,
                           (int64_t)((uint64_t)decoder->words[slot->parameter] << 32 | bits), true);
    decoder_add(decoder, ARG_REGISTER)->reg =
        (struct reg){bits % (1 << COUNT_SHIFT), (uint8_t)(bits >> COUNT_SHIFT), HALF_NONE};
    return true;
}

const struct codec codec_pseudo_operand = {encode_operand, decode_operand, NULL};

/* The lanes of p_if and its kin: a mask, or scc for all or none. A register may be inverted. */

static bool encode_condition(struct encoder *encoder, const struct slot *slot,
                             const struct argument *argument)
{
    struct reg reg;
    const bool is_register = argument_register(argument, &reg);
    if (is_register && reg.first >= REG_V0)
        return refuse(encoder, argument,
                      "a VGPR is no lane mask; compare it with v_cmp, and write the result here");
    if (argument->kind == ARG_NAME || argument->modifiers & ~MODIFIER_NOT ||
        (is_register && reg.first > REG_EXEC_HI && reg.first != REG_SCC))
        return refuse(encoder, argument,
                      "expected vcc, an SGPR mask or scc, each with or without '!', or a constant that is "
                      "defined above this line");
    if (argument->modifiers)
        set_side_bit(encoder->out.words, INVERTED_BIT);
    if (is_register && reg.first == REG_SCC)
        return place_register(encoder, slot, reg);
    return encode_operand(encoder, slot, argument);
}

static bool decode_condition(struct decoder *decoder, const struct slot *slot)
{
    if (!decode_operand(decoder, slot))
        return false;
    if (get_side_bit(decoder->words, INVERTED_BIT))
        decoder->arguments[decoder->count - 1].modifiers = MODIFIER_NOT;
    return true;
}

const struct codec codec_condition = {encode_condition, decode_condition, NULL};
