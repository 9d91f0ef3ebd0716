/* Steps that many codecs share. */
#include "isa/codecs/codec.h"

#include <inttypes.h>

#include "isa/diagnose/explain.h"

const struct placed *find_placed(const struct encoder *encoder, enum word word)
{
    for (unsigned i = 0; i < encoder->placed_count; i++) {
        if (encoder->placed[i].slot->word == word)
            return &encoder->placed[i];
    }
    return NULL;
}

uint32_t field_value(const struct encoding *encoding, const uint32_t *words, enum word word)
{
    const struct slot *slot = encoding_slot(encoding, word);
    return slot ? get_bits(words, slot->bits) : 0;
}

bool take_integer(struct encoder *encoder, const struct argument *argument, int64_t least, int64_t most,
                  const char *what, int64_t *value)
{
    if (is_unresolved(argument))
        return refuse(encoder, argument, "%s must be a constant that is defined above this line", what);
    if (argument->kind == ARG_FLOAT && argument->key && !argument->modifiers) {
        /* LLVM reads a modifier's value as an expression, in which a float stands for its bits. */
        int64_t bits = argument->integer < 0 ? -(argument->integer & INT64_MAX) : argument->integer;
        if (bits >= least && bits <= most) {
            *value = bits;
            return true;
        }
    }
    if (argument->kind != ARG_INTEGER || argument->modifiers)
        return mismatch(encoder, argument, "expected an integer for %s", what);
    if (argument->integer < least || argument->integer > most)
        return refuse(encoder, argument, "%s must be from %" PRId64 " to %" PRId64 ", not %" PRId64, what,
                      least, most, argument->integer);
    *value = argument->integer;
    return true;
}

bool take_named(struct encoder *encoder, const struct argument *argument, enum name_set set, const char *what,
                int32_t *value)
{
    if (argument->kind == ARG_CALL || argument->modifiers || !names_value(set, NULL, argument->word, value))
        return mismatch(encoder, argument, "expected a name for %s%s", what,
                        suggest_name(encoder, argument, set));
    if (names_value(set, encoder->target, argument->word, value))
        return true;
    return refuse(encoder, argument, "%s has no %s%s", encoder->target->processor->name,
                  word_text(argument->word), suggest_renamed(encoder, argument->word));
}

const char *placed_text(const struct encoder *encoder, const struct placed *placed)
{
    if (placed->kind == PLACED_REGISTER)
        return register_text(encoder, placed->reg);
    return encoder->awaited ? "a symbol's value" : message_part(encoder, "the literal %#x", encoder->literal);
}

static bool refuse_second_literal(struct encoder *encoder, const struct argument *argument)
{
    const struct placed *first = encoder->placed;
    while (first->kind != PLACED_LITERAL)
        first++;
    return refuse(
        encoder, argument,
        "an instruction has room for one literal, and %s already has %s; move one of them to a register",
        word_text(first->slot->word), placed_text(encoder, first));
}

bool take_literal(struct encoder *encoder, const struct argument *argument, uint32_t value)
{
    if (encoder->has_literal && (encoder->awaited || encoder->literal != value))
        return refuse_second_literal(encoder, argument);
    encoder->has_literal = true;
    encoder->literal = value;
    current_placed(encoder)->kind = PLACED_LITERAL;
    return true;
}

bool take_pending_literal(struct encoder *encoder, const struct argument *argument)
{
    if (encoder->has_literal)
        return refuse_second_literal(encoder, argument);
    take_literal(encoder, argument, 0);
    encoder->awaited = argument;
    encoder->out.pending = PENDING_LITERAL;
    return true;
}

struct argument *decoder_add_items(struct decoder *decoder, struct argument *parent, unsigned count)
{
    struct argument *items = &decoder->items[decoder->item_count];
    decoder->item_count += count;
    for (unsigned i = 0; i < count; i++)
        items[i] = (struct argument){.kind = ARG_INTEGER};
    parent->items = items;
    parent->count = count;
    return items;
}

bool add_word(struct decoder *decoder, enum word key, enum word word)
{
    struct argument *argument = decoder_add(decoder, ARG_NAME);
    argument->key = (uint16_t)key;
    argument->word = (uint16_t)word;
    return true;
}

bool add_integer(struct decoder *decoder, enum word key, int64_t value, bool hexadecimal)
{
    struct argument *argument = decoder_add(decoder, ARG_INTEGER);
    argument->key = (uint16_t)key;
    argument->integer = value;
    argument->hexadecimal = hexadecimal;
    return true;
}

uint32_t decoder_literal(struct decoder *decoder)
{
    decoder->size = decoder->encoding->size + 4U;
    return decoder->words[decoder->encoding->size / 4];
}
