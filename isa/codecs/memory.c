/* The addresses and data of buffer, flat, global and scratch instructions. */
#include "isa/diagnose/suspect.h"

static bool is_off(const struct argument *argument)
{
    return is_word(argument, WORD_OFF);
}

static bool add_off(struct decoder *decoder)
{
    return add_word(decoder, WORD_NONE, WORD_OFF);
}

/* Of the VGPRs given for vaddr; 0 for `off`. */
static unsigned address_dwords(const struct placed *vaddr)
{
    return vaddr->kind == PLACED_REGISTER ? vaddr->reg.count : 0;
}

static bool encode_any_vector(struct encoder *encoder, const struct slot *slot,
                              const struct argument *argument)
{
    return encode_vector(encoder, slot, argument, 0);
}

/* A flag that has no opposite with `no`. */

static bool claims_keyword(const struct encoder *encoder, const struct slot *slot,
                           const struct argument *argument)
{
    (void)encoder;
    return is_word(argument, slot->word);
}

static bool encode_keyword(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    (void)argument;
    set_bits(encoder->out.words, slot->bits, 1);
    return true;
}

static bool decode_keyword(struct decoder *decoder, const struct slot *slot)
{
    bool set = slot->flags & SLOT_REQUIRED || get_bits(decoder->words, slot->bits);
    return !set || add_word(decoder, WORD_NONE, slot->word);
}

const struct codec codec_keyword = {encode_keyword, decode_keyword, claims_keyword};

/* Atomics */

bool check_atomic_result(struct encoder *encoder)
{
    const bool by_hint = encoding_slot(encoder->encoding, WORD_TH);
    const enum word word = by_hint                                      ? WORD_TH
                           : target_has(encoder->target, FEATURE_CDNA3) ? WORD_SC0
                                                                        : WORD_GLC;
    const char *request = by_hint ? "th:TH_ATOMIC_RETURN" : word_text(word);
    const struct placed *flag = find_placed(encoder, word);
    const bool asks = flag && get_bits(encoder->out.words, flag->slot->bits) & 1;
    if (encoder->encoding->traits & TRAIT_RETURNS)
        return asks || refuse(encoder, NULL, "an atomic with a destination needs %s", request);
    return !asks ||
           refuse(encoder, flag->argument, "%s returns the old value, so it needs a destination", request);
}

bool check_one_data_file(struct encoder *encoder)
{
    const struct placed *result = find_placed(encoder, WORD_VDST), *data = find_placed(encoder, WORD_VDATA);
    return register_file(result->reg.first) == register_file(data->reg.first) ||
           refuse(encoder, data->argument, "the result and the data must both be VGPRs or both be AGPRs");
}

/* Two gaps in LLVM's support for float atomics that return to AGPRs. */

static bool returns_to_agprs(const struct encoder *encoder)
{
    return find_placed(encoder, WORD_VDST)->reg.first >= REG_A0;
}

bool check_vgpr_result(struct encoder *encoder)
{
    return !returns_to_agprs(encoder) || refuse(encoder, find_placed(encoder, WORD_VDST)->argument,
                                                "this atomic returns its result only to a VGPR");
}

bool check_agprs_drop_sc1(struct encoder *encoder)
{
    if (!returns_to_agprs(encoder) || !field_value(encoder->encoding, encoder->out.words, WORD_SC1))
        return true;
    const struct placed *sc1 = find_placed(encoder, WORD_SC1);
    encoder_harm(encoder, WARNING_IGNORED_MODIFIER, sc1->argument,
                 "as in LLVM, sc1 is dropped when this atomic returns to AGPRs; return to VGPRs");
    set_bits(encoder->out.words, sc1->slot->bits, 0);
    return true;
}

/* Buffers: vaddr has a VGPR for each of idxen and offen, and tfe adds one to the data. */

static unsigned buffer_address_dwords(const struct encoding *encoding, const uint32_t *words)
{
    return field_value(encoding, words, WORD_IDXEN) + field_value(encoding, words, WORD_OFFEN);
}

static bool encode_buffer_address(struct encoder *encoder, const struct slot *slot,
                                  const struct argument *argument)
{
    return is_off(argument) || encode_vector(encoder, slot, argument, 0);
}

static bool decode_buffer_address(struct decoder *decoder, const struct slot *slot)
{
    unsigned dwords = buffer_address_dwords(decoder->encoding, decoder->words);
    return dwords ? decode_vector(decoder, slot, dwords) : add_off(decoder);
}

const struct codec codec_buffer_address = {encode_buffer_address, decode_buffer_address, NULL};

bool check_buffer_address(struct encoder *encoder)
{
    static const char expected[][48] = {"off without idxen or offen", "one VGPR with one of idxen and offen",
                                        "two VGPRs with both idxen and offen"};
    const struct placed *vaddr = find_placed(encoder, WORD_VADDR);
    unsigned dwords = buffer_address_dwords(encoder->encoding, encoder->out.words);
    return address_dwords(vaddr) == dwords ||
           refuse(encoder, vaddr->argument, "vaddr must be %s", expected[dwords]);
}

static bool decode_buffer_data(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot,
                         slot->dwords + field_value(decoder->encoding, decoder->words, WORD_TFE));
}

const struct codec codec_buffer_data = {encode_any_vector, decode_buffer_data, NULL};

bool check_buffer_data(struct encoder *encoder)
{
    const struct placed *data = find_placed(encoder, WORD_VDATA), *tfe = find_placed(encoder, WORD_TFE);
    if (tfe && tfe->argument->word != WORD_TFE) {
        encoder_harm(encoder, WARNING_IGNORED_MODIFIER, tfe->argument,
                     "as in LLVM, notfe sets the tfe bit here; remove it");
        set_bits(encoder->out.words, tfe->slot->bits, 1);
    }
    unsigned dwords = data->slot->dwords + (tfe != NULL);
    return data->reg.count == dwords ||
           refuse(encoder, data->argument, "vdata is %u bits wide%s, but this operand has %u", dwords * 32,
                  tfe ? " with tfe" : "", data->reg.count * 32U);
}

/* Offsets */

static bool encode_offset(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                          int64_t least, int64_t most)
{
    int64_t value = 0;
    if (!argument->key)
        return refuse(encoder, argument, "expected ':' and a value after offset");
    if (!take_integer(encoder, argument, least, most, "offset", &value))
        return false;
    place_low_bits(encoder, slot, argument, value);
    return true;
}

static bool decode_offset(struct decoder *decoder, int64_t value)
{
    return !value || add_integer(decoder, WORD_OFFSET, value, false);
}

static bool decode_unsigned_offset(struct decoder *decoder, const struct slot *slot)
{
    return decode_offset(decoder, get_bits(decoder->words, slot->bits));
}

/* LLVM takes 16 bits, and keeps those that fit. An error gives the range that works. */
static bool encode_buffer_offset(struct encoder *encoder, const struct slot *slot,
                                 const struct argument *argument)
{
    bool is_taken =
        argument->kind == ARG_INTEGER && argument->integer >= 0 && argument->integer <= UINT16_MAX;
    return encode_offset(encoder, slot, argument, 0,
                         is_taken ? UINT16_MAX : (1 << bits_width(slot->bits)) - 1);
}

const struct codec codec_buffer_offset = {encode_buffer_offset, decode_unsigned_offset, NULL};

static bool claims_flat_offset(const struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    (void)encoder;
    return argument->key == slot->word || argument->key == WORD_INST_OFFSET;
}

static bool encode_flat_offset(struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    if (!bits_width(slot->bits) && argument->kind == ARG_INTEGER && argument->integer)
        return refuse(encoder, argument, "a flat instruction has no offset on %s; add it to the address",
                      encoder->target->processor->name);
    return encode_offset(encoder, slot, argument, 0, (INT64_C(1) << bits_width(slot->bits)) - 1);
}

const struct codec codec_flat_offset = {encode_flat_offset, decode_unsigned_offset, claims_flat_offset};

static bool encode_segment_offset(struct encoder *encoder, const struct slot *slot,
                                  const struct argument *argument)
{
    int64_t sign = (INT64_C(1) << bits_width(slot->bits)) / 2;
    return encode_offset(encoder, slot, argument, -sign, sign - 1);
}

static bool decode_segment_offset(struct decoder *decoder, const struct slot *slot)
{
    int64_t sign = (INT64_C(1) << bits_width(slot->bits)) / 2;
    return decode_offset(decoder, (get_bits(decoder->words, slot->bits) ^ sign) - sign);
}

const struct codec codec_segment_offset = {encode_segment_offset, decode_segment_offset, claims_flat_offset};

/* Global: a 64-bit vaddr and no saddr, or a 32-bit vaddr that is added to saddr. */

static unsigned no_base_code(const struct target *target)
{
    return target_has(target, FEATURE_NULL_REGISTER) ? scalar_code(target, REG_NULL) : REG_EXEC_HI;
}

static bool has_base(const struct decoder *decoder)
{
    return field_value(decoder->encoding, decoder->words, WORD_SADDR) != no_base_code(decoder->target);
}

static bool decode_global_address(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot, has_base(decoder) ? 1 : 2);
}

const struct codec codec_global_address = {encode_any_vector, decode_global_address, NULL};

static bool encode_global_base(struct encoder *encoder, const struct slot *slot,
                               const struct argument *argument)
{
    bool off = is_off(argument);
    if (off)
        set_bits(encoder->out.words, slot->bits, no_base_code(encoder->target));
    else if (!encode_scalar(encoder, slot, argument, slot->dwords))
        return false;
    unsigned base = current_placed(encoder)->reg.first;
    if (base >= REG_SHARED_BASE || (base == REG_NULL && slot->flags & SLOT_NO_EXEC))
        return refuse(encoder, argument, "saddr must be a pair of SGPRs, or off");
    const struct placed *vaddr = find_placed(encoder, WORD_VADDR);
    if (!vaddr || vaddr->reg.count == (off ? 2 : 1))
        return true;
    return refuse(encoder, vaddr->argument, "vaddr must be %s",
                  off ? "a pair of VGPRs when saddr is off" : "one VGPR when saddr is given");
}

static bool decode_global_base(struct decoder *decoder, const struct slot *slot)
{
    return has_base(decoder) ? decode_scalar(decoder, slot, slot->dwords) : add_off(decoder);
}

const struct codec codec_global_base = {encode_global_base, decode_global_base, NULL};

/* Scratch: `with=N` is the bit that says whether vaddr is used. Without one, saddr tells: vaddr is used if
 * saddr is off, and gfx10 has a second code for off that means neither. */

enum { NO_ADDRESS_CODE = REG_EXEC_HI };

static bool encode_scratch_address(struct encoder *encoder, const struct slot *slot,
                                   const struct argument *argument)
{
    if (is_off(argument))
        return true;
    set_side_bit(encoder->out.words, (unsigned)slot->parameter);
    return encode_vector(encoder, slot, argument, 1);
}

static bool decode_scratch_address(struct decoder *decoder, const struct slot *slot)
{
    bool used =
        slot->parameter ? get_side_bit(decoder->words, (unsigned)slot->parameter) : !has_base(decoder);
    return used ? decode_vector(decoder, slot, 1) : add_off(decoder);
}

const struct codec codec_scratch_address = {encode_scratch_address, decode_scratch_address, NULL};

static bool can_omit_both(const struct target *target, const struct encoding *encoding)
{
    return target_has(target, FEATURE_SCRATCH_OFFSET_ALONE) ||
           (target_has(target, FEATURE_NULL_REGISTER) && encoding->traits & TRAIT_TO_LDS);
}

static bool encode_scratch_base(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    const struct placed *vaddr = find_placed(encoder, WORD_VADDR);
    const char *processor = encoder->target->processor->name;
    bool independent = vaddr->slot->parameter;
    if (is_off(argument)) {
        bool neither = !independent && !address_dwords(vaddr);
        set_bits(encoder->out.words, slot->bits, neither ? NO_ADDRESS_CODE : no_base_code(encoder->target));
        return !neither || can_omit_both(encoder->target, encoder->encoding) ||
               refuse(encoder, argument, "%s needs one of vaddr and saddr", processor);
    }
    if (!encode_scalar(encoder, slot, argument, 1))
        return false;
    unsigned base = current_placed(encoder)->reg.first;
    if (base == REG_EXEC_HI || (base >= REG_SHARED_BASE && base <= REG_PRIVATE_LIMIT))
        return refuse(encoder, argument, "saddr must be an SGPR, or off");
    return independent || !address_dwords(vaddr) ||
           refuse(encoder, argument, "%s takes vaddr or saddr, not both; write off for one", processor);
}

static bool decode_scratch_base(struct decoder *decoder, const struct slot *slot)
{
    if (!has_base(decoder))
        return add_off(decoder);
    if (get_bits(decoder->words, slot->bits) == NO_ADDRESS_CODE)
        return can_omit_both(decoder->target, decoder->encoding) && add_off(decoder);
    return decode_scalar(decoder, slot, 1);
}

const struct codec codec_scratch_base = {encode_scratch_base, decode_scratch_base, NULL};
