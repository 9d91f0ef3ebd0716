/* The data format of a tbuffer instruction, in all its spellings:
 *   after soffset    format:22   format:[BUF_FMT_32_FLOAT]   format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]
 *   before soffset   dfmt:4, nfmt:7 on gfx9, and format:22 later */
#include <stdio.h>

#include "isa/codecs/codec.h"

enum { DATA_FORMAT_BITS = 4, LAST_DATA_FORMAT = 15, LAST_NUMBER_FORMAT = 7, LAST_FORMAT = 127 };
enum { DEFAULT_DATA_FORMAT = 1, LONGEST_FORMAT_NAME = 48 };

static bool has_split_formats(const struct target *target)
{
    return target_has(target, FEATURE_SPLIT_BUFFER_FORMAT);
}

static bool encode_number(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int64_t value = 0;
    if (!take_integer(encoder, argument, 0, LAST_FORMAT, "format", &value))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint64_t)value);
    return true;
}

/* A pair's unified format is the one whose name joins their two names. */
static bool unify(const struct target *target, int32_t data, int32_t number, int32_t *format)
{
    if (!data && !number)
        return names_value(NAMES_UNIFIED_FORMAT, target, WORD_BUF_FMT_INVALID, format);
    char name[LONGEST_FORMAT_NAME];
    int length =
        snprintf(name, sizeof name, "BUF_FMT_%s_%s",
                 word_text(names_word(NAMES_DATA_FORMAT, target, data)) + strlen("BUF_DATA_FORMAT_"),
                 word_text(names_word(NAMES_NUMBER_FORMAT, target, number)) + strlen("BUF_NUM_FORMAT_"));
    return names_value(NAMES_UNIFIED_FORMAT, target, isa_find_word(name, (size_t)length), format);
}

static bool names_item(enum name_set set, const struct argument *item, int32_t *value)
{
    return is_word(item, item->word) && names_value(set, NULL, item->word, value);
}

static bool take_pair(struct encoder *encoder, const struct argument *list, int32_t *format)
{
    int32_t data = DEFAULT_DATA_FORMAT, number = 0;
    bool has_data = false, has_number = false;
    for (const struct argument *item = list->items; item < list->items + list->count; item++) {
        if (!has_data && names_item(NAMES_DATA_FORMAT, item, &data))
            has_data = true;
        else if (!has_number && names_item(NAMES_NUMBER_FORMAT, item, &number))
            has_number = true;
        else
            return refuse(encoder, item, "expected at most one BUF_DATA_FORMAT_* and one BUF_NUM_FORMAT_*%s",
                          has_split_formats(encoder->target) ? "" : ", or one BUF_FMT_*");
    }
    *format = number << DATA_FORMAT_BITS | data;
    return has_split_formats(encoder->target) || unify(encoder->target, data, number, format) ||
           refuse(encoder, list, "%s has no format with this layout and kind of number",
                  encoder->target->processor->name);
}

static bool encode_format(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (find_placed(encoder, WORD_EARLY_FORMAT))
        return refuse(encoder, argument, "the format is given twice");
    if (!argument->key || (argument->kind == ARG_LIST && !argument->count))
        return refuse(encoder, argument, "expected format:NUMBER or format:[NAME]");
    if (argument->kind != ARG_LIST)
        return encode_number(encoder, slot, argument);
    int32_t format = 0;
    bool is_unified = argument->count == 1 && names_item(NAMES_UNIFIED_FORMAT, argument->items, &format);
    if (is_unified ? !take_named(encoder, argument->items, NAMES_UNIFIED_FORMAT, "format", &format)
                   : !take_pair(encoder, argument, &format))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint32_t)format);
    return true;
}

static bool decode_format(struct decoder *decoder, const struct slot *slot)
{
    uint32_t format = get_bits(decoder->words, slot->bits);
    if (format == (uint32_t)slot->preset)
        return true;
    enum word words[2];
    unsigned count = 0;
    if (has_split_formats(decoder->target)) {
        if ((format & LAST_DATA_FORMAT) != DEFAULT_DATA_FORMAT)
            words[count++] = names_word(NAMES_DATA_FORMAT, decoder->target, format & LAST_DATA_FORMAT);
        if (format >> DATA_FORMAT_BITS)
            words[count++] = names_word(NAMES_NUMBER_FORMAT, decoder->target, format >> DATA_FORMAT_BITS);
    } else {
        words[count++] = names_word(NAMES_UNIFIED_FORMAT, decoder->target, format);
        if (!words[0])
            return add_integer(decoder, slot->word, format, false);
    }
    struct argument *list = decoder_add(decoder, ARG_LIST);
    list->key = slot->word;
    struct argument *items = decoder_add_items(decoder, list, count);
    for (unsigned i = 0; i < count; i++)
        items[i] = (struct argument){.kind = ARG_NAME, .word = (uint16_t)words[i]};
    return true;
}

const struct codec codec_buffer_format = {encode_format, decode_format, NULL};

/* The older place, which is never printed. */

static bool claims_early_format(const struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    (void)slot;
    if (has_split_formats(encoder->target))
        return argument->key == WORD_DFMT || argument->key == WORD_NFMT;
    return argument->key == WORD_FORMAT;
}

static bool take_half(struct encoder *encoder, const struct argument *argument, int64_t *data,
                      int64_t *number)
{
    if (argument->key == WORD_DFMT)
        return take_integer(encoder, argument, 0, LAST_DATA_FORMAT, "dfmt", data);
    return take_integer(encoder, argument, 0, LAST_NUMBER_FORMAT, "nfmt", number);
}

static bool encode_early_format(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    if (argument->key == WORD_FORMAT)
        return encode_number(encoder, slot, argument);
    int64_t data = DEFAULT_DATA_FORMAT, number = 0;
    if (!take_half(encoder, argument, &data, &number))
        return false;
    enum word other = argument->key == WORD_DFMT ? WORD_NFMT : WORD_DFMT;
    if (encoder->next < encoder->end && encoder->next->key == other &&
        !take_half(encoder, encoder->next++, &data, &number))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint64_t)(number << DATA_FORMAT_BITS | data));
    return true;
}

static bool decode_early_format(struct decoder *decoder, const struct slot *slot)
{
    (void)decoder;
    (void)slot;
    return true;
}

const struct codec codec_early_format = {encode_early_format, decode_early_format, claims_early_format};
