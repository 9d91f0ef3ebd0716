/* Fields that hold a plain number: flags, counts, offsets, names and lists of bits. */
#include "isa/diagnose/suspect.h"

static enum word key_of(const struct slot *slot)
{
    return slot->flags & SLOT_MODIFIER ? slot->word : WORD_NONE;
}

static bool is_left_out(const struct decoder *decoder, const struct slot *slot)
{
    uint32_t mask = (uint32_t)((UINT64_C(1) << bits_width(slot->bits)) - 1);
    return slot->flags & (SLOT_MODIFIER | SLOT_OPTIONAL) && !(slot->flags & (SLOT_ALWAYS | SLOT_REQUIRED)) &&
           get_bits(decoder->words, slot->bits) == ((uint32_t)slot->preset & mask);
}

static bool needs_key(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return argument->key == key_of(slot) ||
           refuse(encoder, argument, "expected ':' and a value after %s", word_text(slot->word));
}

/* `glc`, and its opposite `noglc`. */

static bool is_negation(const struct slot *slot, const struct argument *argument)
{
    return argument->kind == ARG_NAME && argument->name && !argument->key &&
           strncmp(argument->name->text, "no", 2) == 0 &&
           strcmp(argument->name->text + 2, word_text(slot->word)) == 0;
}

static bool claims_flag(const struct encoder *encoder, const struct slot *slot,
                        const struct argument *argument)
{
    (void)encoder;
    return is_word(argument, slot->word) || is_negation(slot, argument);
}

static bool encode_flag(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    set_bits(encoder->out.words, slot->bits, argument->word == slot->word);
    if (argument->word == slot->word && slot->flags & SLOT_ANY_ORDER && !bits_width(slot->bits))
        encoder_harm(encoder, WARNING_IGNORED_MODIFIER, argument,
                     "%s is left out of %s on %s, so it has no effect; remove it", word_text(slot->word),
                     encoder_mnemonic(encoder), encoder->target->processor->name);
    return argument->word == slot->word || !(slot->flags & SLOT_REQUIRED) ||
           refuse(encoder, argument, "this instruction needs %s", word_text(slot->word));
}

static bool decode_flag(struct decoder *decoder, const struct slot *slot)
{
    bool set =
        get_bits(decoder->words, slot->bits) || (slot->flags & SLOT_REQUIRED && !bits_width(slot->bits));
    return !set || add_word(decoder, WORD_NONE, slot->word);
}

const struct codec codec_flag = {encode_flag, decode_flag, claims_flag};

/* Integers that must fit the field. `with=N` narrows an unsigned one to at most N. */

static bool encode_in_range(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                            int64_t least, int64_t most)
{
    int64_t value = 0;
    if (!needs_key(encoder, slot, argument) ||
        !take_integer(encoder, argument, least, most, word_text(slot->word), &value))
        return false;
    place_low_bits(encoder, slot, argument, value);
    return true;
}

static bool encode_unsigned(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return encode_in_range(encoder, slot, argument, 0,
                           slot->parameter ? slot->parameter : (INT64_C(1) << bits_width(slot->bits)) - 1);
}

static bool decode_unsigned(struct decoder *decoder, const struct slot *slot)
{
    return is_left_out(decoder, slot) ||
           add_integer(decoder, key_of(slot), get_bits(decoder->words, slot->bits), slot->flags & SLOT_HEX);
}

const struct codec codec_unsigned = {encode_unsigned, decode_unsigned, NULL};

static int64_t sign_bit(const struct slot *slot)
{
    return (INT64_C(1) << bits_width(slot->bits)) / 2;
}

static bool encode_signed(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return encode_in_range(encoder, slot, argument, -sign_bit(slot), sign_bit(slot) - 1);
}

static bool decode_signed(struct decoder *decoder, const struct slot *slot)
{
    int64_t value = (get_bits(decoder->words, slot->bits) ^ sign_bit(slot)) - sign_bit(slot);
    return is_left_out(decoder, slot) || add_integer(decoder, key_of(slot), value, slot->flags & SLOT_HEX);
}

const struct codec codec_signed = {encode_signed, decode_signed, NULL};

/* Any integer, of which LLVM keeps the bits that fit. */

static bool encode_wrapping(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return encode_in_range(encoder, slot, argument, INT64_MIN, INT64_MAX);
}

const struct codec codec_wrapping = {encode_wrapping, decode_unsigned, NULL};

/* A word of the slot's `names=` set. */

static bool encode_named(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int32_t value = 0;
    if (!needs_key(encoder, slot, argument) ||
        !take_named(encoder, argument, slot->names, word_text(slot->word), &value))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint32_t)value);
    return true;
}

static bool decode_named(struct decoder *decoder, const struct slot *slot)
{
    if (is_left_out(decoder, slot))
        return true;
    enum word word = names_word(slot->names, decoder->target, get_bits(decoder->words, slot->bits));
    return word && add_word(decoder, key_of(slot), word);
}

const struct codec codec_named = {encode_named, decode_named, NULL};

/* `op_sel:[0,1,0]`: a bit for each element, the first one lowest. Like LLVM it takes up to four elements,
 * whatever the field holds. `with=MASK`: these elements are always 0. */

enum { LONGEST_BIT_LIST = 4 };

static bool take_bit_list(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                          uint32_t *bits)
{
    if (argument->kind != ARG_LIST || !argument->count || argument->count > LONGEST_BIT_LIST)
        return refuse(encoder, argument, "%s takes a list of up to four bits, such as [0,1]",
                      word_text(slot->word));
    *bits = 0;
    for (unsigned i = 0; i < argument->count; i++) {
        int64_t bit = 0;
        if (!take_integer(encoder, &argument->items[i], 0, 1, word_text(slot->word), &bit))
            return false;
        *bits |= (uint32_t)bit << i;
    }
    return true;
}

/* An element without a bit is quiet if it says what the default says, and only a 1 asks for what is lost. */
static void suspect_bit_list(struct encoder *encoder, const struct slot *slot, const struct argument *list)
{
    unsigned width = bits_width(slot->bits);
    const char *name = word_text(slot->word);
    if (slot->preset && list->count < width)
        encoder_warn(encoder, WARNING_IGNORED_MODIFIER, list,
                     "the elements left out of %s become 0, not their default of 1; write all %u", name,
                     width);
    for (unsigned i = 0; i < list->count; i++) {
        if ((i >= width || slot->parameter >> i & 1) && list->items[i].integer != (slot->preset != 0))
            encoder_report(
                encoder, list->items[i].integer ? LEVEL_HARM : LEVEL_DOUBT, WARNING_IGNORED_MODIFIER, list,
                "%s has no bit for element %u of %s, so it is dropped; the list has an element for "
                "each source%s",
                encoder_mnemonic(encoder), i + 1, name,
                slot->word == WORD_OP_SEL && !encoding_slot(encoder->encoding, WORD_OP_SEL_HI)
                    ? ", then one for the result"
                    : "");
    }
}

static bool encode_bit_list(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    uint32_t bits = 0;
    if (!take_bit_list(encoder, slot, argument, &bits))
        return false;
    suspect_bit_list(encoder, slot, argument);
    if (bits || slot->preset) /* all zeros leave the bits that .h operands have set */
        set_bits(encoder->out.words, slot->bits, bits & ~(uint32_t)slot->parameter);
    return true;
}

static bool decode_bit_list(struct decoder *decoder, const struct slot *slot)
{
    if (is_left_out(decoder, slot))
        return true;
    struct argument *list = decoder_add(decoder, ARG_LIST);
    list->key = slot->word;
    struct argument *items = decoder_add_items(decoder, list, bits_width(slot->bits));
    for (unsigned i = 0; i < list->count; i++)
        items[i].integer = get_bits(decoder->words, slot->bits) >> i & 1;
    return !(get_bits(decoder->words, slot->bits) & (uint32_t)slot->parameter);
}

const struct codec codec_bit_list = {encode_bit_list, decode_bit_list, NULL};

/* A branch target: a label, or a number of dwords. */

static bool encode_branch(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!is_unresolved(argument) || argument->modifiers)
        return encode_in_range(encoder, slot, argument, INT16_MIN, UINT16_MAX);
    encoder->awaited = argument;
    encoder->out.pending = PENDING_BRANCH;
    return true;
}

static bool decode_branch(struct decoder *decoder, const struct slot *slot)
{
    if (decoder->instruction->pending != PENDING_BRANCH)
        return decode_unsigned(decoder, slot);
    decoder_add(decoder, ARG_EXPRESSION)->count = get_bits(decoder->words, slot->bits);
    return true;
}

const struct codec codec_branch = {encode_branch, decode_branch, NULL};
