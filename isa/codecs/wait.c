/* Operands made of named fields: s_waitcnt, s_waitcnt_depctr and s_delay_alu.
 * The slot's `names=` set gives each field's mask. A value with other bits set decodes to a number. */
#include "isa/codecs/call.h"
#include "isa/diagnose/explain.h"

static const struct named_value *first_field(enum name_set set)
{
    return &isa_named_values[isa_first_named_value[set]];
}

static const struct named_value *fields_end(enum name_set set)
{
    return &isa_named_values[isa_first_named_value[set + 1]];
}

static uint32_t all_fields(const struct target *target, enum name_set set)
{
    uint32_t mask = 0;
    for (const struct named_value *field = first_field(set); field < fields_end(set); field++)
        mask |= target_in(target, field->instruction_sets) ? (uint32_t)field->value : 0;
    return mask;
}

/* The mask of the field that `call` gives one value for, under the name `word`. 0 after an error. */
static uint32_t take_field(struct encoder *encoder, const struct slot *slot, const struct argument *call,
                           enum word word)
{
    int32_t mask = 0;
    if (!names_value(slot->names, encoder->target, word, &mask)) {
        if (names_value(slot->names, NULL, word, &mask))
            return refuse(encoder, call, "%s has no %s", encoder->target->processor->name, word_text(word));
        const char *own =
            message_part(encoder, "%s_%.20s", encoder_mnemonic(encoder), call->name ? call->name->text : "");
        if (isa_find_mnemonic(own, strlen(own)))
            return refuse(encoder, call,
                          "%s is not a field of %s; where the counter exists, write %s null, N",
                          call->name->text, encoder_mnemonic(encoder), own);
        return refuse(encoder, call, "expected a field of %s%s", encoder_mnemonic(encoder),
                      suggest_name(encoder, call, slot->names));
    }
    if (call->count != 1 || call->modifiers || call->key || call->items->key)
        return refuse(encoder, call, "%s takes one value", word_text(word));
    return (uint32_t)mask;
}

static const struct argument *next_call(struct encoder *encoder)
{
    return encoder->next < encoder->end && encoder->next->kind == ARG_CALL ? encoder->next++ : NULL;
}

/* Counters. One that is left out has its largest value, which waits for nothing. */

static enum word without_saturation(enum word word)
{
    switch (word) {
    case WORD_VMCNT_SAT:
        return WORD_VMCNT;
    case WORD_EXPCNT_SAT:
        return WORD_EXPCNT;
    case WORD_LGKMCNT_SAT:
        return WORD_LGKMCNT;
    default:
        return word;
    }
}

static bool place_counters(struct encoder *encoder, const struct slot *slot, const struct argument *call,
                           bool may_repeat)
{
    uint32_t bits = all_fields(encoder->target, slot->names), given = 0;
    for (; call; call = next_call(encoder)) {
        enum word word = without_saturation(call->word);
        uint32_t mask = take_field(encoder, slot, call, word);
        if (!mask)
            return false;
        if (given & mask && !may_repeat)
            return refuse(encoder, call, "%s is given twice", word_text(word));
        int64_t most = gather_bits(mask, mask), count = 0;
        bool saturates = word != call->word;
        if (!take_integer(encoder, call->items, saturates ? INT64_MIN : 0, saturates ? INT64_MAX : most,
                          word_text(word), &count))
            return false;
        uint32_t field = count < 0 || count > most ? mask : scatter_bits((uint32_t)count, mask);
        if (given & mask && (bits & mask) != field) /* a lower count still waits for all that was asked */
            encoder_report(encoder, field > (bits & mask) ? LEVEL_HARM : LEVEL_DOUBT,
                           WARNING_IGNORED_MODIFIER, call,
                           "%s is given twice, and %u replaces the earlier %u; keep one", word_text(word),
                           gather_bits(field, mask), gather_bits(bits, mask));
        bits = (bits & ~mask) | field;
        given |= mask;
    }
    set_bits(encoder->out.words, slot->bits, bits);
    return true;
}

static bool encode_counters(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    return argument->kind == ARG_CALL ? place_counters(encoder, slot, argument, true)
                                      : codec_loose.encode(encoder, slot, argument);
}

static bool encode_dependencies(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    return argument->kind == ARG_CALL ? place_counters(encoder, slot, argument, false)
                                      : codec_short.encode(encoder, slot, argument);
}

static bool decode_counters(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits), idle = all_fields(decoder->target, slot->names);
    if (bits & ~idle)
        return add_integer(decoder, WORD_NONE, bits, true);
    for (const struct named_value *field = first_field(slot->names); field < fields_end(slot->names);
         field++) {
        uint32_t mask = (uint32_t)field->value;
        if (target_in(decoder->target, field->instruction_sets) && (bits == idle || ~bits & mask))
            add_call(decoder, field->word, 1, false)->integer = gather_bits(bits, mask);
    }
    return true;
}

const struct codec codec_counters = {encode_counters, decode_counters, NULL};
const struct codec codec_dependencies = {encode_dependencies, decode_counters, NULL};

/* instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1) */

static enum name_set delay_values(enum word field)
{
    return field == WORD_INSTSKIP ? NAMES_DELAY_SKIP : NAMES_DELAY_CAUSE;
}

static bool encode_delay(struct encoder *encoder, const struct slot *slot, const struct argument *call)
{
    if (call->kind != ARG_CALL)
        return codec_loose.encode(encoder, slot, call);
    uint32_t bits = 0, given = 0;
    for (; call; call = next_call(encoder)) {
        uint32_t mask = take_field(encoder, slot, call, call->word);
        int32_t value = 0;
        if (!mask ||
            !take_named(encoder, call->items, delay_values(call->word), word_text(call->word), &value))
            return false;
        uint32_t field = scatter_bits((uint32_t)value, mask);
        if (given & mask && (bits & mask) != field)
            encoder_harm(encoder, WARNING_IGNORED_MODIFIER, call,
                         "%s is given twice, and the bits of both values are merged; keep one",
                         word_text(call->word));
        bits |= field;
        given |= mask;
    }
    set_bits(encoder->out.words, slot->bits, bits);
    return true;
}

static bool decode_delay(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits), named = 0;
    unsigned first = decoder->count;
    for (const struct named_value *field = first_field(slot->names); field < fields_end(slot->names);
         field++) {
        uint32_t mask = (uint32_t)field->value;
        if (!(bits & mask))
            continue;
        if (name_item(decoder, add_call(decoder, field->word, 1, false), delay_values(field->word),
                      gather_bits(bits, mask)))
            named |= mask;
        decoder->arguments[decoder->count - 1].after_bar = decoder->count - 1 > first;
    }
    if (bits && !(bits & ~named))
        return true;
    decoder->count = first;
    return add_integer(decoder, WORD_NONE, bits, bits != 0);
}

const struct codec codec_delay = {encode_delay, decode_delay, NULL};
