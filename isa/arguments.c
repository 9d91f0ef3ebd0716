/* From an instruction's bits back to its arguments. */
#include "isa/codecs/codec.h"

static bool decode_form(struct decoder *decoder, unsigned form)
{
    const struct encoding *encoding = decoder->encoding = form_encoding(form);
    const struct slot *slots = &isa_slots[encoding->first_slot];
    unsigned first = decoder->count;
    for (const struct slot *slot = slots; slot < slots + encoding->slot_count; slot++) {
        unsigned added = decoder->count;
        if (!isa_codecs[slot->codec]->decode(decoder, slot))
            return false;
        if (added > first && added < decoder->count && !(slot->flags & (SLOT_MODIFIER | SLOT_NO_COMMA)))
            decoder->arguments[added].after_comma = true;
    }
    return true;
}

bool decode_arguments(const struct target *target, const struct instruction *instruction,
                      struct decoder *decoder)
{
    decoder->target = target;
    decoder->instruction = instruction;
    decoder->words = instruction->words;
    decoder->size = form_encoding(instruction->form)->size;
    decoder->count = decoder->item_count = 0;
    if (!decode_form(decoder, instruction->form))
        return false;
    if (!instruction->partner)
        return true;
    decoder_add(decoder, ARG_DUAL)->count = (uint32_t)isa_forms[instruction->partner].mnemonic << SUFFIX_BITS;
    return decode_form(decoder, instruction->partner);
}
