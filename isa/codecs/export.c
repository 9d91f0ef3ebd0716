/* The target and the four channels of an export. */
#include "isa/codecs/codec.h"

check_function check_compressed_export;

enum { CHANNELS = 4, CHANNEL_ENABLED = 0x100 };

/* The target `null` is spelt like the register. */
static bool encode_target(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    struct argument name = *argument;
    if (name.kind == ARG_REGISTER && name.reg.first == REG_NULL)
        name.word = WORD_NULL;
    int32_t code = 0;
    if (!take_named(encoder, &name, slot->names, "the export target", &code))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint32_t)code);
    return true;
}

static bool decode_target(struct decoder *decoder, const struct slot *slot)
{
    enum word word = names_word(slot->names, decoder->target, get_bits(decoder->words, slot->bits));
    return word && add_word(decoder, WORD_NONE, word);
}

const struct codec codec_export_target = {encode_target, decode_target, NULL};

/* A VGPR or `off`. `with=` is the channel's number. */
static bool encode_channel(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    struct reg reg;
    if (is_word(argument, WORD_OFF))
        return true;
    if (!argument_register(argument, &reg) || reg.first < REG_V0 || argument->modifiers)
        return mismatch(encoder, argument, "expected a VGPR or off for %s", word_text(slot->word));
    return take_register(encoder, slot, argument, 1, &reg) &&
           place_vector(encoder, slot, argument, reg, CHANNEL_ENABLED);
}

/* A compressed export has two channels in each of the first two register fields. */
static bool decode_channel(struct decoder *decoder, const struct slot *slot)
{
    const struct slot *channels = slot - slot->parameter, *holder = slot;
    uint32_t enabled = get_bits(decoder->words, slot->bits) & CHANNEL_ENABLED;
    if (field_value(decoder->encoding, decoder->words, WORD_COMPR)) {
        if (enabled != (get_bits(decoder->words, channels[slot->parameter ^ 1].bits) & CHANNEL_ENABLED))
            return false;
        holder = &channels[slot->parameter / 2];
    }
    return enabled ? decode_vector(decoder, holder, 1) : add_word(decoder, WORD_NONE, WORD_OFF);
}

const struct codec codec_export_source = {encode_channel, decode_channel, NULL};

/* `compr` comes after the channels, so they are packed now. The first of each pair speaks for both. */
bool check_compressed_export(struct encoder *encoder)
{
    uint32_t *words = encoder->out.words;
    if (!field_value(encoder->encoding, words, WORD_COMPR))
        return true;
    const struct slot *channels = encoding_slot(encoder->encoding, WORD_SRC0);
    for (unsigned i = 1; i < CHANNELS; i += 2) {
        uint32_t channel = get_bits(words, channels[i].bits);
        if (channel != get_bits(words, channels[i - 1].bits))
            encoder_report(encoder, channel & CHANNEL_ENABLED ? LEVEL_HARM : LEVEL_DOUBT,
                           WARNING_IGNORED_MODIFIER, find_placed(encoder, channels[i].word)->argument,
                           "with compr this channel comes from the register before it, so this operand is "
                           "dropped; name each register twice, as in v0, v0, v1, v1");
    }
    const uint32_t pairs[CHANNELS] = {get_bits(words, channels[0].bits), get_bits(words, channels[2].bits)};
    for (unsigned i = 0; i < CHANNELS; i++)
        set_bits(words, channels[i].bits, (pairs[i / 2] & CHANNEL_ENABLED) | pairs[i] % CHANNEL_ENABLED);
    return true;
}
