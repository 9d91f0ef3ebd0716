/* The operands of matrix products. */
#include "isa/codecs/codec.h"

check_function check_addend_file, check_addend_overlap, check_factor_sizes, check_negations;

/* The addend: registers, or one value for every element. */

static bool is_one_value(unsigned number)
{
    return number == REG_NULL || (number >= REG_SHARED_BASE && number < REG_LDS_DIRECT);
}

static bool encode_addend(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    struct reg reg;
    unsigned code;
    if (argument->modifiers & ~MODIFIER_LIT)
        return place_modifiers(encoder, slot, argument, argument->modifiers);
    if (!argument_register(argument, &reg)) {
        if (!take_constant(encoder, slot, argument, &code))
            return false;
    } else if (reg.first >= REG_V0) {
        return take_register(encoder, slot, argument, slot->dwords, &reg) &&
               place_vector(encoder, slot, argument, reg, REG_V0);
    } else if (!is_one_value(reg.first)) {
        return mismatch(encoder, argument, "%s cannot be a scalar register here", word_text(slot->word));
    } else if (take_register(encoder, slot, argument, 0, &reg)) {
        code = scalar_code(encoder->target, reg.first);
    } else {
        return false;
    }
    set_bits(encoder->out.words, slot->bits, code);
    return true;
}

static bool decode_addend(struct decoder *decoder, const struct slot *slot)
{
    unsigned code = get_bits(decoder->words, slot->bits);
    if (code >= REG_V0)
        return decode_vector(decoder, slot, slot->dwords);
    if (is_one_value(code <= REG_EXEC_HI ? scalar_code(decoder->target, code) : code) &&
        add_scalar_register(decoder, code, 1))
        return true;
    return !(slot->flags & SLOT_NO_CONSTANT) && add_constant(decoder, slot, code);
}

const struct codec codec_addend = {encode_addend, decode_addend, NULL};

bool check_addend_file(struct encoder *encoder)
{
    const struct placed *addend = find_placed(encoder, WORD_SRC2), *result = find_placed(encoder, WORD_VDST);
    return addend->reg.first < REG_V0 ||
           register_file(addend->reg.first) == register_file(result->reg.first) ||
           refuse(encoder, addend->argument, "src2 and vdst must both be VGPRs or both be AGPRs");
}

bool check_addend_overlap(struct encoder *encoder)
{
    const struct placed *addend = find_placed(encoder, WORD_SRC2);
    struct reg result = find_placed(encoder, WORD_VDST)->reg;
    return result.count <= LARGEST_ATOMIC_RESULT || addend->reg.first == result.first ||
           !registers_overlap(addend->reg, result) ||
           refuse(encoder, addend->argument, "src2 must be the same registers as vdst, or none of them");
}

/* A factor of 32 floats in each lane, whose format a later modifier gives. */

static enum word format_modifier(const struct slot *factor)
{
    return factor->word == WORD_SRC0 ? WORD_CBSZ : WORD_BLGP;
}

static unsigned factor_dwords(const struct encoding *encoding, const uint32_t *words,
                              const struct slot *factor)
{
    static const uint8_t float_bits[] = {8, 8, 6, 6, 4}; /* fp8, bf8, fp6, bf6, fp4 */
    uint32_t format = field_value(encoding, words, format_modifier(factor));
    return format < COUNT_OF(float_bits) ? float_bits[format] : factor->dwords;
}

static bool encode_factor(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!encode_vector(encoder, slot, argument, 0))
        return false;
    set_bits(encoder->out.words, slot->bits, REG_V0 + current_placed(encoder)->reg.first % REG_V0);
    return true;
}

static bool decode_factor(struct decoder *decoder, const struct slot *slot)
{
    return get_bits(decoder->words, slot->bits) >= REG_V0 &&
           decode_vector(decoder, slot, factor_dwords(decoder->encoding, decoder->words, slot));
}

const struct codec codec_factor = {encode_factor, decode_factor, NULL};

static bool has_its_size(struct encoder *encoder, const struct placed *factor)
{
    unsigned dwords = factor_dwords(encoder->encoding, encoder->out.words, factor->slot);
    return factor->reg.count == dwords ||
           refuse(encoder, factor->argument, "in the format that %s gives, %s takes %u registers, not %u",
                  word_text(format_modifier(factor->slot)), word_text(factor->slot->word), dwords,
                  factor->reg.count);
}

bool check_factor_sizes(struct encoder *encoder)
{
    return has_its_size(encoder, find_placed(encoder, WORD_SRC0)) &&
           has_its_size(encoder, find_placed(encoder, WORD_SRC1));
}

/* `with=MASK` on neg_lo and neg_hi: these sources have no sign to change. */
bool check_negations(struct encoder *encoder)
{
    for (const struct placed *list = encoder->placed; list < encoder->placed + encoder->placed_count;
         list++) {
        if (list->slot->word != WORD_NEG_LO && list->slot->word != WORD_NEG_HI)
            continue;
        for (unsigned i = 0; i < list->argument->count; i++) {
            if (list->slot->parameter >> i & 1 && list->argument->items[i].integer)
                return refuse(encoder, list->argument, "%s cannot apply %s to src%u",
                              encoder_mnemonic(encoder), word_text(list->slot->word), i);
        }
    }
    return true;
}

/* Constant bits beyond the 64 that identify a form. The source never names them. */

static bool claims_nothing(const struct encoder *encoder, const struct slot *slot,
                           const struct argument *argument)
{
    (void)encoder, (void)slot, (void)argument;
    return false;
}

static bool decode_preset(struct decoder *decoder, const struct slot *slot)
{
    return get_bits(decoder->words, slot->bits) == (uint32_t)slot->preset;
}

const struct codec codec_preset = {NULL, decode_preset, claims_nothing};
