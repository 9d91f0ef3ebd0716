/* Operands that can only be registers. */
#include "isa/codecs/codec.h"

/* The operand codes where they differ from our numbers. */
enum { CODE_FLAT_SCRATCH = 102, CODE_TBA = 108, TRAP_BASE_DWORDS = 4, HIGH_HALF_VGPRS = 128 };
enum { SOURCE_CODE_BITS = 8 };

bool list_register(const struct argument *list, struct reg *reg)
{
    for (unsigned i = 0; i < list->count; i++) {
        const struct argument *item = &list->items[i];
        if (item->kind != ARG_REGISTER || item->modifiers || item->reg.count != 1)
            return false;
        if (i == 0)
            *reg = item->reg;
        else if (!register_append(reg, item->reg))
            return false;
    }
    return list->count > 0;
}

static bool target_has_register(const struct target *target, struct reg reg)
{
    const bool has_specials = target_has(target, FEATURE_SPECIALS_IN_SGPRS);
    const bool has_trap_base = target_has(target, FEATURE_TRAP_BASE_REGISTERS);
    if (reg.first >= REG_V0)
        return reg.first < REG_A0 || target_has(target, FEATURE_AGPRS);
    if (register_file(reg.first) == FILE_TTMP)
        return !has_trap_base || reg.first + reg.count + TRAP_BASE_DWORDS <= REG_M0;
    if (reg.first >= REG_TBA_LO && reg.first <= REG_TMA_HI)
        return has_trap_base;
    if (reg.first >= REG_SHARED_BASE && reg.first <= REG_PRIVATE_LIMIT)
        return target_has(target, FEATURE_APERTURE_SOURCES);
    switch (reg.first) {
    case REG_ELSEWHERE:
        return false;
    case REG_NULL:
        return target_has(target, FEATURE_NULL_REGISTER);
    case REG_FLAT_SCRATCH_LO:
    case REG_FLAT_SCRATCH_HI:
        return has_specials;
    case REG_XNACK_MASK_LO:
    case REG_XNACK_MASK_HI:
        return has_specials && target->xnack != SETTING_UNSUPPORTED;
    case REG_POPS_EXITING_WAVE_ID:
        return target_has(target, FEATURE_EXITING_WAVE_SOURCE);
    case REG_VCCZ:
    case REG_EXECZ:
        return target_has(target, FEATURE_ZERO_FLAG_SOURCES);
    case REG_LDS_DIRECT:
        return target_has(target, FEATURE_LDS_DIRECT_SOURCE) && !target_has(target, FEATURE_UNIFIED_VGPRS);
    default:
        return !has_specials || reg.first >= REG_VCC_LO || reg.first + reg.count <= CODE_FLAT_SCRATCH;
    }
}

/* `null` and the sources above exec stand for a value of any size that they can have. */
static bool has_size(struct reg reg, unsigned dwords)
{
    if (reg.count == dwords || !dwords)
        return true;
    return reg.first == REG_NULL ||
           (dwords == 2 && reg.first >= REG_SHARED_BASE && reg.first < REG_LDS_DIRECT);
}

static unsigned alignment_of(const struct target *target, const struct slot *slot, struct reg reg)
{
    if (reg.first < REG_V0)
        return register_file(reg.first) == FILE_SPECIAL ? 1 : reg.count == 2 ? 2 : 4;
    return target_has(target, FEATURE_UNIFIED_VGPRS) && !(slot->flags & SLOT_UNALIGNED) ? 2 : 1;
}

const char *register_text(const struct encoder *encoder, struct reg reg)
{
    if (!encoder->diags)
        return "";
    struct buffer text = {.arena = encoder->diags->arena};
    register_print(reg, &text);
    return buffer_string(&text);
}

/* The aligned range of that size which starts at or just below the one written. */
static const char *suggest_range(const struct encoder *encoder, const struct slot *slot, struct reg reg,
                                 unsigned dwords)
{
    if (!encoder->diags)
        return "";
    struct reg range = {reg.first, (uint8_t)dwords, HALF_NONE};
    enum register_file file = register_file(reg.first);
    if (dwords > 1)
        range.first -= range.first % alignment_of(encoder->target, slot, range);
    bool exists = file == FILE_SPECIAL
                      ? register_special_name(range) != NULL
                      : register_file(range.first + dwords - 1) == file && range.first + dwords <= REG_COUNT;
    if (!exists || !target_has_register(encoder->target, range))
        return "";
    return message_part(encoder, "; did you mean %s?", register_text(encoder, range));
}

static const char *elsewhere_text(const struct argument *argument)
{
    return argument->name ? argument->name->text : "such register";
}

static const char *suggest_null(const struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    const bool is_zero = slot->word == WORD_SOFFSET && argument->kind == ARG_INTEGER && !argument->integer;
    return is_zero && target_has(encoder->target, FEATURE_NULL_REGISTER) ? "; write null for 0" : "";
}

bool take_register(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords, struct reg *reg)
{
    if (!argument_register(argument, reg))
        return mismatch(encoder, argument, "expected %s for %s%s",
                        argument->kind == ARG_LIST ? "consecutive registers" : "a register",
                        word_text(slot->word), suggest_null(encoder, slot, argument));
    if (!target_has_register(encoder->target, *reg) &&
        !(reg->first == REG_LDS_DIRECT && slot->flags & SLOT_FORMER_LDS_DIRECT))
        return refuse(encoder, argument, "%s has no %s%s", encoder->target->processor->name,
                      reg->first == REG_ELSEWHERE ? elsewhere_text(argument) : register_text(encoder, *reg),
                      reg->first < REG_VCC_LO
                          ? message_part(encoder, "; its SGPRs end at s%d", CODE_FLAT_SCRATCH - 1)
                          : "");
    if (!has_size(*reg, dwords) && slot->type == TYPE_MASK)
        return refuse(encoder, argument, "a lane mask in wave%u is %s%s", dwords * 32,
                      dwords == 1 ? "one register" : "a register pair",
                      suggest_range(encoder, slot, *reg, dwords));
    if (!has_size(*reg, dwords))
        return refuse(encoder, argument, "%s is %u bits wide, but %s has %u%s", word_text(slot->word),
                      dwords * 32, register_text(encoder, *reg), reg->count * 32U,
                      suggest_range(encoder, slot, *reg, dwords));
    unsigned alignment = reg->count == 1 ? 1 : alignment_of(encoder->target, slot, *reg);
    if (reg->first & (alignment - 1))
        return refuse(encoder, argument, "%s must start at a multiple of %u%s", register_text(encoder, *reg),
                      alignment, suggest_range(encoder, slot, *reg, reg->count));
    bool has_halves = slot->high_bit && reg->first >= REG_V0;
    if (reg->half && reg->first < REG_V0)
        return mismatch(encoder, argument, "only a VGPR has halves; leave out .l or .h");
    if (has_halves != (reg->half != HALF_NONE))
        return mismatch(encoder, argument,
                        has_halves ? "write .l or .h on every 16-bit vector operand, or on none"
                                   : "%s is a whole register here, without .l or .h",
                        word_text(slot->word));
    current_placed(encoder)->kind = PLACED_REGISTER;
    current_placed(encoder)->reg = *reg;
    return true;
}

bool place_modifiers(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                     unsigned modifiers)
{
    const struct {
        unsigned modifier, bit;
        char name[5];
    } kinds[] = {{MODIFIER_NEG, slot->neg_bit, "neg"},
                 {MODIFIER_ABS, slot->abs_bit, "abs"},
                 {MODIFIER_SEXT, slot->sext_bit, "sext"},
                 {MODIFIER_LIT, 0, "lit"},
                 {MODIFIER_NOT, 0, "not"}};
    for (unsigned i = 0; i < COUNT_OF(kinds); i++) {
        if (!(modifiers & kinds[i].modifier))
            continue;
        if (!kinds[i].bit)
            return mismatch(encoder, argument, "%s takes no %s modifier here", word_text(slot->word),
                            kinds[i].name);
        set_side_bit(encoder->out.words, kinds[i].bit);
    }
    return true;
}

uint8_t read_modifiers(const struct decoder *decoder, const struct slot *slot)
{
    return (uint8_t)(get_side_bit(decoder->words, slot->neg_bit) * MODIFIER_NEG |
                     get_side_bit(decoder->words, slot->abs_bit) * MODIFIER_ABS |
                     get_side_bit(decoder->words, slot->sext_bit) * MODIFIER_SEXT);
}

unsigned scalar_code(const struct target *target, unsigned number)
{
    if (number >= REG_FLAT_SCRATCH_LO && number <= REG_XNACK_MASK_HI)
        return number - REG_FLAT_SCRATCH_LO + CODE_FLAT_SCRATCH;
    if (number >= REG_TBA_LO && number <= REG_TMA_HI)
        return number - REG_TBA_LO + CODE_TBA;
    if (register_file(number) == FILE_TTMP && target_has(target, FEATURE_TRAP_BASE_REGISTERS))
        return number + TRAP_BASE_DWORDS;
    if ((number == REG_M0 || number == REG_NULL) && target_has(target, FEATURE_M0_IS_125))
        return number ^ (REG_M0 ^ REG_NULL);
    return number;
}

bool add_scalar_register(struct decoder *decoder, unsigned code, unsigned dwords)
{
    struct reg reg = {(uint16_t)code, (uint8_t)dwords, HALF_NONE};
    if (code >= CODE_FLAT_SCRATCH && code < REG_VCC_LO &&
        target_has(decoder->target, FEATURE_SPECIALS_IN_SGPRS))
        reg.first = (uint16_t)(code - CODE_FLAT_SCRATCH + REG_FLAT_SCRATCH_LO);
    else if (register_file(code) == FILE_TTMP && target_has(decoder->target, FEATURE_TRAP_BASE_REGISTERS))
        reg.first = (uint16_t)(code < CODE_TBA + TRAP_BASE_DWORDS ? code - CODE_TBA + REG_TBA_LO
                                                                  : code - TRAP_BASE_DWORDS);
    else if (code <= REG_EXEC_HI)
        reg.first = (uint16_t)scalar_code(decoder->target, code);
    else if (code < REG_SHARED_BASE)
        return false;
    enum register_file file = register_file(reg.first);
    if (file == FILE_SPECIAL && has_size((struct reg){reg.first, 1, HALF_NONE}, dwords))
        reg.count = 1;
    if (file == FILE_SPECIAL ? !register_special_name(reg) : register_file(reg.first + dwords - 1) != file)
        return false;
    decoder_add(decoder, ARG_REGISTER)->reg = reg;
    return true;
}

bool allow_scalar(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                  struct reg reg)
{
    if (slot->flags & SLOT_NO_SCALAR &&
        !(reg.first == REG_LDS_DIRECT && slot->reads && !slot->writes && slot->flags & SLOT_LDS_DIRECT))
        return mismatch(encoder, argument, "%s cannot be a scalar register here", word_text(slot->word));
    if (register_file(reg.first) != FILE_SPECIAL)
        return true;
    bool is_exec = reg.first == REG_EXEC_LO || reg.first == REG_EXEC_HI;
    bool is_wide_null = reg.first == REG_NULL && slot->dwords > 2;
    if (slot->flags & SLOT_NUMBERED || (is_exec && slot->flags & SLOT_NO_EXEC) ||
        (reg.first == REG_M0 && slot->flags & SLOT_NO_M0) ||
        (is_wide_null && !(slot->flags & SLOT_WIDE_NULL)) ||
        (reg.first == REG_LDS_DIRECT && !(slot->flags & SLOT_LDS_DIRECT)))
        return refuse(encoder, argument, "%s cannot be %s here", word_text(slot->word),
                      register_text(encoder, reg));
    return true;
}

/* `with=N`: the field leaves out the N low bits of the register's number. */
bool encode_scalar(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords)
{
    struct reg reg;
    if (argument_register(argument, &reg) && reg.first >= REG_V0)
        return mismatch(encoder, argument, "%s must be a scalar register", word_text(slot->word));
    if (!take_register(encoder, slot, argument, dwords, &reg) || !allow_scalar(encoder, slot, argument, reg))
        return false;
    bool is_aperture = reg.first >= REG_SHARED_BASE && reg.first <= REG_PRIVATE_LIMIT;
    if (slot->type != TYPE_MASK && (is_aperture || (dwords == 2 && reg.first >= REG_SHARED_BASE)))
        return refuse(encoder, argument, "%s cannot be %s here", word_text(slot->word),
                      register_text(encoder, reg));
    set_bits(encoder->out.words, slot->bits, scalar_code(encoder->target, reg.first) >> slot->parameter);
    if (reg.first >= REG_SHARED_BASE &&
        (slot->writes || bits_width(slot->bits) + slot->parameter < SOURCE_CODE_BITS))
        encoder_harm(encoder, WARNING_TRUNCATED_VALUE, argument,
                     "%s can only be an ALU's source, and here its number is cut to that of another "
                     "register; use an SGPR",
                     register_text(encoder, reg));
    return !argument->modifiers || place_modifiers(encoder, slot, argument, argument->modifiers);
}

bool decode_scalar(struct decoder *decoder, const struct slot *slot, unsigned dwords)
{
    return add_scalar_register(decoder, get_bits(decoder->words, slot->bits) << slot->parameter, dwords);
}

static bool encode_sized_scalar(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    return encode_scalar(encoder, slot, argument, slot_dwords(slot, encoder->out.wave_size));
}

static bool decode_sized_scalar(struct decoder *decoder, const struct slot *slot)
{
    return decode_scalar(decoder, slot, slot_dwords(slot, decoder->instruction->wave_size));
}

const struct codec codec_scalar = {encode_sized_scalar, decode_sized_scalar, NULL};

bool place_vector(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                  struct reg reg, unsigned first_code)
{
    bool is_agpr = reg.first >= REG_A0;
    if (slot->flags & SLOT_NO_VECTOR)
        return mismatch(encoder, argument,
                        "%s cannot be a vector register; copy it to an SGPR with v_readfirstlane_b32",
                        word_text(slot->word));
    if (is_agpr != !!(slot->flags & SLOT_AGPR) && !slot->agpr_bit)
        return mismatch(encoder, argument, "%s must be %s", word_text(slot->word),
                        is_agpr ? "a VGPR" : "an AGPR");
    unsigned index = reg.first % REG_V0;
    if (slot->flags & SLOT_SHORT_HALF && index >= HIGH_HALF_VGPRS)
        return refuse(encoder, argument, "this encoding reaches only v0 to v127 with a 16-bit operand");
    set_bits(encoder->out.words, slot->bits, first_code + index);
    if (is_agpr)
        set_side_bit(encoder->out.words, slot->agpr_bit);
    if (reg.half == HALF_HIGH)
        set_side_bit(encoder->out.words, slot->high_bit);
    return true;
}

bool encode_vector(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned dwords)
{
    struct reg reg;
    if (!argument_register(argument, &reg) || reg.first < REG_V0)
        return mismatch(encoder, argument, "%s must be a vector register", word_text(slot->word));
    return take_register(encoder, slot, argument, dwords, &reg) &&
           place_vector(encoder, slot, argument, reg, 0) &&
           (!argument->modifiers || place_modifiers(encoder, slot, argument, argument->modifiers));
}

bool decode_vector(struct decoder *decoder, const struct slot *slot, unsigned dwords)
{
    unsigned index = get_bits(decoder->words, slot->bits) % REG_V0;
    bool is_agpr = slot->flags & SLOT_AGPR || get_side_bit(decoder->words, slot->agpr_bit);
    enum register_half half = HALF_NONE;
    if (slot->high_bit) {
        half = get_side_bit(decoder->words, slot->high_bit) ? HALF_HIGH : HALF_LOW;
        index %= slot->flags & SLOT_SHORT_HALF ? HIGH_HALF_VGPRS : REG_V0;
    }
    struct argument *argument = decoder_add(decoder, ARG_REGISTER);
    argument->reg = (struct reg){(uint16_t)((is_agpr ? REG_A0 : REG_V0) + index), (uint8_t)dwords, half};
    argument->modifiers = read_modifiers(decoder, slot);
    return index + dwords <= REG_V0;
}

static bool encode_sized_vector(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument)
{
    return encode_vector(encoder, slot, argument, slot->dwords);
}

static bool decode_sized_vector(struct decoder *decoder, const struct slot *slot)
{
    return decode_vector(decoder, slot, slot->dwords);
}

const struct codec codec_vector = {encode_sized_vector, decode_sized_vector, NULL};

/* vcc where the encoding implies it: it has no bits, but the source names it. `with=1` marks a carry out and
 * a carry in that are both written or both left out. */

static bool has_placed_vcc(const struct encoder *encoder, const struct slot *slot)
{
    for (unsigned i = 0; i < encoder->placed_count; i++) {
        if (encoder->placed[i].slot->codec == slot->codec)
            return true;
    }
    return false;
}

static bool claims_vcc(const struct encoder *encoder, const struct slot *slot,
                       const struct argument *argument)
{
    if (argument->key || !(slot->flags & SLOT_OPTIONAL))
        return !argument->key;
    bool paired = slot->parameter;
    if (paired && !slot->writes)
        return has_placed_vcc(encoder, slot);
    /* In `v_cmp_eq_u32 vcc_lo, v1` it is a source. */
    int following = paired ? 3 : 2;
    if (slot->writes && (encoder->end - argument <= following || argument[following].key))
        return false;
    struct reg reg;
    return argument_register(argument, &reg) && reg.first == REG_VCC_LO;
}

static bool encode_vcc(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    struct reg reg;
    if (!argument_register(argument, &reg) || reg.first != REG_VCC_LO)
        return mismatch(encoder, argument, "%s can only be vcc in this encoding", word_text(slot->word));
    return encode_sized_scalar(encoder, slot, argument);
}

static bool decode_vcc(struct decoder *decoder, const struct slot *slot)
{
    return add_scalar_register(decoder, REG_VCC_LO, slot_dwords(slot, decoder->instruction->wave_size));
}

const struct codec codec_vcc = {encode_vcc, decode_vcc, claims_vcc};
