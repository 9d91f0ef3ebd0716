/* th: and scope:, which gfx12 has in place of glc, slc and dlc. */
#include "isa/codecs/codec.h"

extern const struct codec codec_named, codec_unsigned;
check_function check_bypass;

/* With the widest scope, hint 3 goes past the caches. The table lists that name with RENAMED added. */
enum { LAST_USE = 3, RENAMED = 8, SYSTEM_SCOPE = 3 };

static bool bypasses(const struct encoding *encoding, const uint32_t *words)
{
    return field_value(encoding, words, WORD_TH) == LAST_USE &&
           field_value(encoding, words, WORD_SCOPE) == SYSTEM_SCOPE;
}

static bool encode_hint(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int32_t value;
    if (!names_value(NAMES_REGULAR_HINT, NULL, argument->word, &value))
        return codec_named.encode(encoder, slot, argument);
    set_bits(encoder->out.words, slot->bits, 0);
    return true;
}

static bool decode_hint(struct decoder *decoder, const struct slot *slot)
{
    const enum word renamed = names_word(slot->names, decoder->target, LAST_USE + RENAMED);
    return renamed && bypasses(decoder->encoding, decoder->words) ? add_word(decoder, WORD_TH, renamed)
                                                                  : codec_named.decode(decoder, slot);
}

const struct codec codec_hint = {encode_hint, decode_hint, NULL};

bool check_bypass(struct encoder *encoder)
{
    const struct placed *hint = find_placed(encoder, WORD_TH);
    int32_t value = 0;
    if (!hint || !names_value(hint->slot->names, NULL, hint->argument->word, &value) ||
        bypasses(encoder->encoding, encoder->out.words) == (value >= RENAMED))
        return true;
    const char *written = word_text(hint->argument->word);
    if (value >= RENAMED)
        return refuse(encoder, hint->argument, "%s needs scope:SCOPE_SYS", written);
    const enum word renamed = names_word(hint->slot->names, encoder->target, LAST_USE + RENAMED);
    return renamed
               ? refuse(encoder, hint->argument, "with SCOPE_SYS, the bits of %s mean %s; write that",
                        written, word_text(renamed))
               : refuse(encoder, hint->argument, "%s cannot have SCOPE_SYS; write TH_ATOMIC_RETURN", written);
}

static bool encode_scope(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    const bool is_number = argument->kind == ARG_INTEGER && argument->word <= WORD_UNKNOWN;
    return (is_number ? codec_unsigned : codec_named).encode(encoder, slot, argument);
}

static bool decode_scope(struct decoder *decoder, const struct slot *slot)
{
    return codec_named.decode(decoder, slot);
}

const struct codec codec_scope = {encode_scope, decode_scope, NULL};
