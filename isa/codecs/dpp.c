/* The lane patterns of DPP16 and DPP8. */
#include "isa/codecs/codec.h"
#include "isa/codecs/lane_patterns.h"

/* The values that a control takes: least, least + step, ... most. Without any, it is a bare word. */
struct control_values {
    uint8_t least, most, step;
};

static struct control_values values_of(enum word control)
{
    switch (control) {
    case WORD_QUAD_PERM:
        return (struct control_values){0, QUAD_FIELD, 1};
    case WORD_ROW_SHL:
    case WORD_ROW_SHR:
    case WORD_ROW_ROR:
        return (struct control_values){1, 15, 1};
    case WORD_ROW_NEWBCAST:
    case WORD_ROW_SHARE:
    case WORD_ROW_XMASK:
        return (struct control_values){0, 15, 1};
    case WORD_ROW_BCAST:
        return (struct control_values){15, 31, 16};
    case WORD_ROW_MIRROR:
    case WORD_ROW_HALF_MIRROR:
        return (struct control_values){0, 0, 0};
    default:
        return (struct control_values){1, 1, 1};
    }
}

static bool take_lanes(struct encoder *encoder, const struct argument *list, unsigned count, unsigned bits,
                       int64_t *packed)
{
    if (list->kind != ARG_LIST || list->count != count)
        return refuse(encoder, list, "%s takes a list of %u lane numbers", word_text(list->key), count);
    *packed = 0;
    for (unsigned i = 0; i < count; i++) {
        int64_t lane = 0;
        if (!take_integer(encoder, &list->items[i], 0, count - 1, "a lane number", &lane))
            return false;
        *packed |= lane << i * bits;
    }
    return true;
}

static bool add_lanes(struct decoder *decoder, enum word key, unsigned count, unsigned bits, uint32_t packed)
{
    struct argument *list = decoder_add(decoder, ARG_LIST);
    list->key = (uint16_t)key;
    struct argument *lanes = decoder_add_items(decoder, list, count);
    for (unsigned i = 0; i < count; i++)
        lanes[i].integer = packed >> i * bits & (count - 1);
    return true;
}

static enum word control_of(const struct argument *argument)
{
    return argument->key ? argument->key : argument->word;
}

static bool claims_control(const struct encoder *encoder, const struct slot *slot,
                           const struct argument *argument)
{
    (void)encoder, (void)slot;
    int32_t code;
    return names_value(NAMES_DPP_CONTROL, NULL, control_of(argument), &code);
}

static bool encode_control(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    enum word control = control_of(argument);
    const char *name = word_text(control);
    struct control_values values = values_of(control);
    int32_t code;
    int64_t value = 0;
    if (!names_value(NAMES_DPP_CONTROL, encoder->target, control, &code))
        return refuse(encoder, argument, "%s has no %s", encoder->target->processor->name, name);
    if (!values.step != !argument->key)
        return refuse(encoder, argument,
                      values.step ? "expected ':' and a value after %s" : "%s takes no value", name);
    const struct placed *source = find_placed(encoder, WORD_SRC0), *result = find_placed(encoder, WORD_VDST);
    if (control != WORD_ROW_NEWBCAST && target_has(encoder->target, FEATURE_UNIFIED_VGPRS) &&
        ((source && source->reg.count > 1) || (result && result->reg.count > 1)))
        return refuse(encoder, argument, "64-bit DPP has only row_newbcast");
    if (control == WORD_QUAD_PERM
            ? !take_lanes(encoder, argument, QUAD_LANES, QUAD_BITS, &value)
            : values.step && !take_integer(encoder, argument, values.least, values.most, name, &value))
        return false;
    if (values.step > 1 && (value - values.least) % values.step)
        return refuse(encoder, argument, "%s must be %u or %u", name, values.least, values.most);
    set_bits(encoder->out.words, slot->bits,
             (uint64_t)(code + (values.step ? (value - values.least) / values.step : 0)));
    return true;
}

static bool decode_control(struct decoder *decoder, const struct slot *slot)
{
    uint32_t code = get_bits(decoder->words, slot->bits);
    if (code <= values_of(WORD_QUAD_PERM).most)
        return add_lanes(decoder, WORD_QUAD_PERM, QUAD_LANES, QUAD_BITS, code);
    for (unsigned above = 0; above < 16; above++) {
        enum word control = names_word(NAMES_DPP_CONTROL, decoder->target, code - above);
        if (!control)
            continue;
        struct control_values values = values_of(control);
        unsigned value = values.least + above * values.step;
        if (!values.step)
            return !above && add_word(decoder, WORD_NONE, control);
        return value <= values.most && add_integer(decoder, control, value, false);
    }
    return false;
}

const struct codec codec_dpp_control = {encode_control, decode_control, claims_control};

static bool encode_dpp8(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int64_t lanes = 0;
    if (!take_lanes(encoder, argument, DPP8_LANES, DPP8_BITS, &lanes))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint64_t)lanes);
    return true;
}

static bool decode_dpp8(struct decoder *decoder, const struct slot *slot)
{
    return add_lanes(decoder, slot->word, DPP8_LANES, DPP8_BITS, get_bits(decoder->words, slot->bits));
}

const struct codec codec_dpp8 = {encode_dpp8, decode_dpp8, NULL};

/* DPP8 has no bit for `fi`: it is marked by the next code in the place of src0. */

static bool encode_fi(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int64_t value = 0;
    if (!take_integer(encoder, argument, INT64_MIN, INT64_MAX, "fi", &value))
        return false;
    set_bits(encoder->out.words, slot->bits, (uint64_t)slot->preset + ((uint32_t)value != 0));
    if (value != 0 && value != 1)
        encoder_harm(encoder, WARNING_TRUNCATED_VALUE, argument, "fi is 0 or 1, and this is encoded as %d",
                     (uint32_t)value != 0);
    return true;
}

static bool decode_fi(struct decoder *decoder, const struct slot *slot)
{
    int64_t value = (int64_t)get_bits(decoder->words, slot->bits) - slot->preset;
    return !value || (value == 1 && add_integer(decoder, slot->word, 1, false));
}

const struct codec codec_dpp8_fi = {encode_fi, decode_fi, NULL};

/* `bound_ctrl:0` sets the bit too, since AMD's own assembler spelt it so. */

static bool encode_switch(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int64_t value = 0;
    if (!take_integer(encoder, argument, 0, 1, word_text(slot->word), &value))
        return false;
    set_bits(encoder->out.words, slot->bits, value || !target_has(encoder->target, FEATURE_EXACT_BOUND_CTRL));
    return true;
}

static bool decode_switch(struct decoder *decoder, const struct slot *slot)
{
    return !get_bits(decoder->words, slot->bits) || add_integer(decoder, slot->word, 1, false);
}

const struct codec codec_switch = {encode_switch, decode_switch, NULL};
