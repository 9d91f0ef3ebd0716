/* Modifiers and operands that only the vector ALU has. */
#include "isa/diagnose/suspect.h"

/* The output modifier: a factor by which the result is scaled. */

static const struct {
    uint16_t key;
    uint8_t factor, code;
} output_modifiers[] = {
    {WORD_MUL, 2, 1}, {WORD_MUL, 4, 2}, {WORD_DIV, 2, 3}, {WORD_MUL, 1, 0}, {WORD_DIV, 1, 0}};

static bool claims_omod(const struct encoder *encoder, const struct slot *slot,
                        const struct argument *argument)
{
    (void)encoder, (void)slot;
    return argument->key == WORD_MUL || argument->key == WORD_DIV;
}

static bool encode_omod(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    for (unsigned i = 0; argument->kind == ARG_INTEGER && i < COUNT_OF(output_modifiers); i++) {
        if (output_modifiers[i].key == argument->key && output_modifiers[i].factor == argument->integer) {
            set_bits(encoder->out.words, slot->bits, output_modifiers[i].code);
            if (output_modifiers[i].code && isa_types[encoder->placed[0].slot->type].number == NUMBER_INTEGER)
                encoder_warn(encoder, WARNING_IGNORED_MODIFIER, argument,
                             "only a float result is scaled, and %s gives an integer; scale the source first",
                             encoder_mnemonic(encoder));
            return true;
        }
    }
    return refuse(encoder, argument, "the output modifiers are mul:2, mul:4 and div:2");
}

static bool decode_omod(struct decoder *decoder, const struct slot *slot)
{
    uint32_t code = get_bits(decoder->words, slot->bits);
    return !code ||
           add_integer(decoder, output_modifiers[code - 1].key, output_modifiers[code - 1].factor, false);
}

const struct codec codec_omod = {encode_omod, decode_omod, claims_omod};

/* An SDWA compare's result: zero for vcc, else a flag above the register's code. */

enum { SDWA_NAMES_REGISTER = 0x80 };

static bool encode_sdwa_result(struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    if (!encode_scalar(encoder, slot, argument, slot_dwords(slot, encoder->out.wave_size)))
        return false;
    uint32_t code = get_bits(encoder->out.words, slot->bits);
    set_bits(encoder->out.words, slot->bits, code == REG_VCC_LO ? 0 : code | SDWA_NAMES_REGISTER);
    return true;
}

static bool decode_sdwa_result(struct decoder *decoder, const struct slot *slot)
{
    uint32_t code = get_bits(decoder->words, slot->bits);
    return add_scalar_register(decoder, code & SDWA_NAMES_REGISTER ? code - SDWA_NAMES_REGISTER : REG_VCC_LO,
                               slot_dwords(slot, decoder->instruction->wave_size));
}

const struct codec codec_sdwa_result = {encode_sdwa_result, decode_sdwa_result, NULL};

/* v_bitop3's table of eight results. */

static bool encode_truth_table(struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    int64_t table = 0;
    if (!take_integer(encoder, argument, INT64_MIN, INT64_MAX, word_text(slot->word), &table))
        return false;
    place_low_bits(encoder, slot, argument, table);
    return true;
}

static bool decode_truth_table(struct decoder *decoder, const struct slot *slot)
{
    uint32_t table = get_bits(decoder->words, slot->bits);
    return !table || add_integer(decoder, slot->word, table, table > 10);
}

const struct codec codec_truth_table = {encode_truth_table, decode_truth_table, NULL};

/* A source of gfx11's interpolation. It has no bit for abs, which LLVM takes and drops. */

static bool encode_interpolant(struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    if (argument->modifiers & MODIFIER_ABS)
        encoder_harm(encoder, WARNING_IGNORED_MODIFIER, argument,
                     "%s has no bit for abs, so it is dropped; take the absolute value first",
                     encoder_mnemonic(encoder));
    struct argument kept = *argument;
    kept.modifiers &= (uint8_t)~MODIFIER_ABS;
    return encode_vector(encoder, slot, &kept, 1);
}

static bool decode_interpolant(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot, 1);
}

const struct codec codec_interpolant = {encode_interpolant, decode_interpolant, NULL};
