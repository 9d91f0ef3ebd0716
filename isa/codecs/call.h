/* Operands that are written like a function call: hwreg(...), vmcnt(0), swizzle(...). */
#ifndef ISA_CODECS_CALL_H
#define ISA_CODECS_CALL_H

#include "isa/codecs/codec.h"

static inline bool is_call(const struct argument *argument, enum word word)
{
    return argument->kind == ARG_CALL && argument->word == word && !argument->modifiers;
}

/* Decodes to `word(...)` and returns its `count` items, which print after ", " if `spaced`. */
static inline struct argument *add_call(struct decoder *decoder, enum word word, unsigned count, bool spaced)
{
    struct argument *call = decoder_add(decoder, ARG_CALL);
    call->word = (uint16_t)word;
    struct argument *items = decoder_add_items(decoder, call, count);
    for (unsigned i = 1; i < count; i++)
        items[i].after_comma = spaced;
    return items;
}

/* Makes a decoded item the name that `set` has for `value`. False, leaving the number, if it has none. */
static inline bool name_item(const struct decoder *decoder, struct argument *item, enum name_set set,
                             int64_t value)
{
    item->integer = value;
    item->word = (uint16_t)names_word(set, decoder->target, value);
    item->kind = item->word ? ARG_NAME : ARG_INTEGER;
    return item->word;
}

/* The whole field as a number, which each of these operands may also be (isa/codecs/scalar.c). */
extern const struct codec codec_short, codec_loose;

#endif
