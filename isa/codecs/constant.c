/* Numbers as operands: which are inline constants, which need a literal, and what bits they get. */
#include <inttypes.h>

#include "isa/diagnose/suspect.h"
#include "isa/float.h"

enum {
    CODE_ZERO = 128,
    CODE_LARGEST = 192, /* 64; the codes after it are -1 to -16 */
    CODE_SMALLEST = 208,
    CODE_FIRST_FLOAT = 240,
    CODE_LITERAL = 255,
};

static const struct inline_float {
    char text[20];
    double value;
    uint32_t single;
    uint16_t half, bfloat;
} inline_floats[] = {
    {"0.5", 0.5, 0x3f000000, 0x3800, 0x3f00},
    {"-0.5", -0.5, 0xbf000000, 0xb800, 0xbf00},
    {"1.0", 1.0, 0x3f800000, 0x3c00, 0x3f80},
    {"-1.0", -1.0, 0xbf800000, 0xbc00, 0xbf80},
    {"2.0", 2.0, 0x40000000, 0x4000, 0x4000},
    {"-2.0", -2.0, 0xc0000000, 0xc000, 0xc000},
    {"4.0", 4.0, 0x40800000, 0x4400, 0x4080},
    {"-4.0", -4.0, 0xc0800000, 0xc400, 0xc080},
    {"0.15915494309189532", 0.15915494309189532, 0x3e22f983, 0x3118, 0x3e22}, /* 1 / (2 pi) */
};

/* How 1 / (2 pi) is written below 64 bits. */
static const double short_inverse_two_pi = 0.15915494;
enum { INVERSE_TWO_PI = COUNT_OF(inline_floats) - 1 };

const char *inline_float_text(double value)
{
    for (unsigned i = 0; i < COUNT_OF(inline_floats); i++) {
        if (inline_floats[i].value == value)
            return inline_floats[i].text;
    }
    return "0.15915494";
}

static struct type_layout type_of(const struct slot *slot, unsigned wave_size)
{
    return isa_types[slot->type == TYPE_MASK && wave_size == 32 ? TYPE_B32 : slot->type];
}

/* A float given to a 16-bit integer operand is taken in single precision. */
static enum float_format float_format_of(struct type_layout type)
{
    if (type.element_bits == 16 && type.number != NUMBER_INTEGER)
        return type.number == NUMBER_BFLOAT ? FLOAT_BFLOAT : FLOAT_HALF;
    return type.element_bits == 64 ? FLOAT_DOUBLE : FLOAT_SINGLE;
}

static uint64_t float_pattern(const struct inline_float *constant, enum float_format format)
{
    const uint64_t patterns[] = {[FLOAT_HALF] = constant->half,
                                 [FLOAT_BFLOAT] = constant->bfloat,
                                 [FLOAT_SINGLE] = constant->single,
                                 [FLOAT_DOUBLE] = double_bits(constant->value)};
    return patterns[format];
}

/* The inline constant that has these bits, or CODE_LITERAL. */
static unsigned inline_code(uint64_t bits, struct type_layout type)
{
    enum float_format format = float_format_of(type);
    bool is_short = type.bits == 16 && format != FLOAT_SINGLE;
    int64_t integer = format == FLOAT_DOUBLE ? (int64_t)bits : is_short ? (int16_t)bits : (int32_t)bits;
    if (integer >= CODE_LARGEST - CODE_SMALLEST && integer <= CODE_LARGEST - CODE_ZERO)
        return (unsigned)(integer >= 0 ? CODE_ZERO + integer : CODE_LARGEST - integer);
    if (format != FLOAT_DOUBLE)
        bits = is_short ? (uint16_t)bits : (uint32_t)bits;
    for (unsigned i = 0; i < COUNT_OF(inline_floats); i++) {
        if (float_pattern(&inline_floats[i], format) == bits)
            return CODE_FIRST_FLOAT + i;
    }
    return CODE_LITERAL;
}

static unsigned splat_code(uint32_t bits, struct type_layout type)
{
    unsigned code = inline_code(bits >> 16, type);
    return code >= CODE_FIRST_FLOAT && bits >> 16 == (bits & 0xffff) ? code : CODE_LITERAL;
}

static bool fits(int64_t value, unsigned bits)
{
    return value >= -(INT64_C(1) << (bits - 1)) && value < INT64_C(1) << bits;
}

static uint64_t fold_modifiers(uint64_t bits, unsigned width, unsigned modifiers)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    if (modifiers & MODIFIER_ABS)
        bits &= ~sign;
    return modifiers & MODIFIER_NEG ? bits ^ sign : bits;
}

struct constant {
    unsigned code;
    uint32_t literal;
};

static const char *advice_on_size(int64_t value, bool is_wide)
{
    enum { LEAST_USUAL_EXPONENT = 0x3c0, MOST_USUAL_EXPONENT = 0x43f };
    uint64_t exponent = (uint64_t)value << 1 >> 53;
    if (exponent >= LEAST_USUAL_EXPONENT && exponent <= MOST_USUAL_EXPONENT)
        return "; in a symbol or an expression a float becomes a double's bits, so write it directly in the "
               "operand";
    return is_wide ? "; build it in a register pair, a half at a time" : "";
}

static bool read_integer(struct encoder *encoder, const struct argument *argument, struct type_layout type,
                         unsigned folded, struct constant *constant)
{
    int64_t value = argument->integer;
    unsigned width = type.bits == 16 ? 16 : 32;
    bool is_wide = type.element_bits == 64;
    bool is_inline = is_wide && inline_code((uint64_t)value, type) != CODE_LITERAL;
    if (!is_inline && !fits(value, width))
        return refuse(encoder, argument, "%s does not fit in %s, which holds %" PRId64 " to %" PRId64 "%s",
                      message_part(encoder, argument->hexadecimal ? "%#" PRIx64 : "%" PRId64, value),
                      width == 16 ? "this 16-bit operand" : "a 32-bit literal", -(INT64_C(1) << (width - 1)),
                      (INT64_C(1) << width) - 1, advice_on_size(value, is_wide));
    if (is_wide && (folded || (!is_inline && argument->modifiers & (MODIFIER_NEG | MODIFIER_ABS))))
        return refuse(encoder, argument,
                      "neg and abs are ambiguous on half of a 64-bit number; write it as a float");
    uint64_t bits = fold_modifiers((uint64_t)value, type.element_bits, folded);
    constant->code = inline_code(bits, type);
    constant->literal = width == 16 && type.number != NUMBER_INTEGER ? (uint16_t)bits : (uint32_t)bits;
    return true;
}

static double without_low_word(double value)
{
    uint64_t bits = double_bits(value) & ~(uint64_t)UINT32_MAX;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool refuse_float(struct encoder *encoder, const struct argument *argument, enum float_format format)
{
    return refuse(encoder, argument, "%g is beyond the range of this operand, whose magnitudes run from %s",
                  argument->real, format == FLOAT_HALF ? "6.1e-5 to 65504" : "1.2e-38 to 3.4e38");
}

static bool read_float(struct encoder *encoder, const struct argument *argument, struct type_layout type,
                       unsigned folded, struct constant *constant)
{
    enum float_format format = float_format_of(type);
    uint64_t bits = fold_modifiers(double_bits(argument->real), 64, folded);
    if (format == FLOAT_BFLOAT && argument->real == short_inverse_two_pi && !folded)
        bits = inline_floats[INVERSE_TWO_PI].bfloat; /* rounding would give the value above it */
    else if (!float_narrow(&bits, format))
        return refuse_float(encoder, argument, format);
    constant->code = inline_code(bits, type);
    constant->literal = (uint32_t)(format == FLOAT_DOUBLE ? bits >> 32 : bits);
    if (constant->code != CODE_LITERAL)
        return true;
    if (format == FLOAT_DOUBLE && type.number == NUMBER_INTEGER)
        return refuse(encoder, argument,
                      "a 64-bit integer operand takes a float only if it is an inline constant");
    if (format == FLOAT_DOUBLE && (uint32_t)bits)
        encoder_harm(encoder, WARNING_FLOAT_TRUNCATED, argument,
                     "a literal holds only the upper 32 bits of a double, so %.15g is read as %.15g; build "
                     "it in a register pair",
                     argument->real, without_low_word(argument->real));
    bits = double_bits(argument->real);
    if (type.bits == 16 && format == FLOAT_SINGLE && !float_narrow(&bits, FLOAT_HALF))
        return refuse_float(encoder, argument, FLOAT_HALF);
    return true;
}

bool take_constant(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                   unsigned *code)
{
    const char *field = word_text(slot->word);
    bool is_number = argument->kind == ARG_INTEGER || argument->kind == ARG_FLOAT;
    if (slot->flags & SLOT_NO_CONSTANT || (!is_number && !is_unresolved(argument)))
        return mismatch(encoder, argument, "expected a register%s for %s",
                        slot->flags & SLOT_NO_CONSTANT ? "" : " or a number", field);
    struct type_layout type = type_of(slot, encoder->out.wave_size);
    if (!is_number &&
        (type.bits != 32 || type.element_bits != 32 || argument->modifiers || argument->word == WORD_OFF))
        return refuse(encoder, argument,
                      "only a plain 32-bit operand can wait for a symbol; define it above this line");
    /* The short encodings have no bits for neg and abs, so those act on the number itself. */
    unsigned folded =
        slot->flags & SLOT_FOLDS_SIGN && is_number ? argument->modifiers & (MODIFIER_NEG | MODIFIER_ABS) : 0;
    unsigned placed = argument->modifiers & ~folded & ~(unsigned)MODIFIER_LIT;
    if (placed && !place_modifiers(encoder, slot, argument, placed))
        return false;
    struct constant constant = {CODE_LITERAL, 0};
    if (is_number && !(argument->kind == ARG_FLOAT ? read_float : read_integer)(encoder, argument, type,
                                                                                folded, &constant))
        return false;
    if (slot->flags & SLOT_SPLAT && constant.code >= CODE_FIRST_FLOAT)
        constant.code = splat_code(constant.literal, type);
    *code = argument->modifiers & MODIFIER_LIT ? CODE_LITERAL : constant.code;
    if (is_number)
        suspect_constant(encoder, slot, argument, *code == CODE_LITERAL, constant.literal);
    if (*code != CODE_LITERAL) {
        current_placed(encoder)->kind = PLACED_INLINE;
        return true;
    }
    if (slot->flags & SLOT_NO_LITERAL)
        return refuse(
            encoder, argument,
            "%s takes no literal here on %s, only -16 to 64 and a few floats; move it to a register", field,
            encoder->target->processor->name);
    return is_number ? take_literal(encoder, argument, constant.literal)
                     : take_pending_literal(encoder, argument);
}

static struct argument *add_literal(struct decoder *decoder)
{
    uint32_t literal = decoder_literal(decoder);
    bool pending = decoder->instruction->pending == PENDING_LITERAL;
    struct argument *argument = decoder_add(decoder, pending ? ARG_EXPRESSION : ARG_INTEGER);
    argument->integer = argument->count = literal;
    argument->hexadecimal = true;
    return argument;
}

bool add_constant(struct decoder *decoder, const struct slot *slot, unsigned code)
{
    struct type_layout type = type_of(slot, decoder->instruction->wave_size);
    struct argument *argument;
    if (code >= CODE_ZERO && code <= CODE_SMALLEST) {
        argument = decoder_add(decoder, ARG_INTEGER);
        argument->integer = code <= CODE_LARGEST ? (int)code - CODE_ZERO : CODE_LARGEST - (int)code;
    } else if (code >= CODE_FIRST_FLOAT && code <= CODE_FIRST_FLOAT + INVERSE_TWO_PI) {
        bool shortened = code == CODE_FIRST_FLOAT + INVERSE_TWO_PI && type.element_bits != 64;
        argument = decoder_add(decoder, ARG_FLOAT);
        argument->real = shortened ? short_inverse_two_pi : inline_floats[code - CODE_FIRST_FLOAT].value;
    } else if (code == CODE_LITERAL && !(slot->flags & SLOT_NO_LITERAL)) {
        argument = add_literal(decoder);
        unsigned shorter = inline_code(argument->count, type);
        if (slot->flags & SLOT_SPLAT && shorter >= CODE_FIRST_FLOAT)
            shorter = splat_code(argument->count, type);
        if (argument->kind == ARG_INTEGER && shorter != CODE_LITERAL)
            argument->modifiers = MODIFIER_LIT;
    } else {
        return false;
    }
    if (code == CODE_LITERAL && type.bits == 16 && argument->kind == ARG_INTEGER &&
        argument->count > UINT16_MAX)
        argument->integer = (int32_t)argument->count;
    argument->modifiers |= read_modifiers(decoder, slot);
    return true;
}

/* A number that is always the literal, as in v_fmaak_f32. */

static bool encode_literal(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (is_unresolved(argument) && !argument->modifiers)
        return take_pending_literal(encoder, argument);
    if ((argument->kind != ARG_INTEGER && argument->kind != ARG_FLOAT) || argument->modifiers & ~MODIFIER_LIT)
        return mismatch(encoder, argument, "expected a number for %s", word_text(slot->word));
    struct constant constant = {CODE_LITERAL, 0};
    bool is_float = argument->kind == ARG_FLOAT;
    if (!(is_float ? read_float : read_integer)(encoder, argument, isa_types[slot->type], 0, &constant))
        return false;
    suspect_constant(encoder, slot, argument, true, constant.literal);
    return take_literal(encoder, argument, is_float ? constant.literal : (uint32_t)argument->integer);
}

static bool decode_literal(struct decoder *decoder, const struct slot *slot)
{
    (void)slot;
    add_literal(decoder);
    return true;
}

const struct codec codec_literal = {encode_literal, decode_literal, NULL};
