/* Sources: operands that may be a register or a constant. */
#include "isa/codecs/codec.h"

/* With nine bits, VGPRs follow the scalar codes. With eight, a `scalar=` bit tells them apart, if the field
 * takes VGPRs at all. */
static bool encode_source(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    unsigned code;
    if (argument->kind == ARG_REGISTER || argument->kind == ARG_LIST) {
        struct reg reg;
        if (!take_register(encoder, slot, argument, slot_dwords(slot, encoder->out.wave_size), &reg) ||
            (argument->modifiers && !place_modifiers(encoder, slot, argument, argument->modifiers)))
            return false;
        if (reg.first >= REG_V0)
            return place_vector(encoder, slot, argument, reg, REG_V0);
        if (!allow_scalar(encoder, slot, argument, reg))
            return false;
        code = scalar_code(encoder->target, reg.first);
    } else if (!take_constant(encoder, slot, argument, &code)) {
        return false;
    }
    set_bits(encoder->out.words, slot->bits, code);
    set_side_bit(encoder->out.words, slot->scalar_bit);
    return true;
}

static bool decode_source(struct decoder *decoder, const struct slot *slot)
{
    unsigned code = get_bits(decoder->words, slot->bits),
             dwords = slot_dwords(slot, decoder->instruction->wave_size);
    if (slot->scalar_bit ? !get_side_bit(decoder->words, slot->scalar_bit) : code >= REG_V0)
        return decode_vector(decoder, slot, dwords);
    if (code > REG_EXEC_HI && add_constant(decoder, slot, code))
        return true;
    if (!add_scalar_register(decoder, code, dwords))
        return false;
    decoder->arguments[decoder->count - 1].modifiers = read_modifiers(decoder, slot);
    return true;
}

const struct codec codec_source = {encode_source, decode_source, NULL};
