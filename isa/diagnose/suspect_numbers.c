/* Numbers that the hardware reads as other numbers: cut short, with another sign, or of another kind.
 *
 * It is harm if the bytes cannot hold the number, and doubt if they do and the instruction makes something
 * else of it. LLVM's syntax spells a bit pattern that happens to be an inline constant as that constant,
 * whatever the operand's type, so where such a pattern makes sense the spelling is only untidy. */
#include <inttypes.h>

#include "isa/diagnose/suspect.h"

static int64_t sign_extend(uint64_t bits, unsigned width)
{
    uint64_t sign = UINT64_C(1) << (width - 1);
    return (int64_t)((bits & (2 * sign - 1)) ^ sign) - (int64_t)sign;
}

static bool is_signed(const struct slot *slot)
{
    return slot->type == TYPE_I16 || slot->type == TYPE_I32 || slot->type == TYPE_I64;
}

static bool is_arithmetic(const struct slot *slot)
{
    return is_signed(slot) || slot->type == TYPE_U16 || slot->type == TYPE_U32 || slot->type == TYPE_U64;
}

static const char *number_text(const struct encoder *encoder, const struct argument *argument, int64_t value)
{
    if (argument->hexadecimal)
        return message_part(encoder, "0x%" PRIx64, (uint64_t)value);
    return message_part(encoder, "%" PRId64, value);
}

static const char *float_text(const struct encoder *encoder, const struct argument *argument)
{
    const char *text = message_part(encoder, "%g", argument->real);
    return strpbrk(text, ".e") ? text : message_part(encoder, "%s.0", text);
}

/* For a slot with a mask of the bits that the instruction uses. */
static void suspect_unused_bits(struct encoder *encoder, const struct slot *slot,
                                const struct argument *argument, int64_t value)
{
    unsigned width = (unsigned)__builtin_popcount(slot->used);
    int64_t seen = value & slot->used, most = slot->used;
    if (is_signed(slot) && slot->dwords == 1 && slot->type != TYPE_I16) {
        most /= 2;
        seen = argument->hexadecimal && seen == value ? seen : sign_extend((uint64_t)value, width);
    }
    if ((uint32_t)seen == (uint32_t)value)
        return;
    const char *advice = slot->used & (slot->used + 1)
                             ? message_part(encoder, "keep to the bits of %#x", slot->used)
                             : message_part(encoder, "the most that it takes is %" PRId64, most);
    encoder_warn(encoder, WARNING_TRUNCATED_VALUE, argument,
                 "%s uses only %u bit%s of this, so it reads %s as %s; %s", encoder_mnemonic(encoder), width,
                 width == 1 ? "" : "s", number_text(encoder, argument, value),
                 number_text(encoder, argument, seen), advice);
}

void place_low_bits(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                    int64_t value)
{
    set_bits(encoder->out.words, slot->bits, (uint64_t)value);
    unsigned width = bits_width(slot->bits);
    int64_t most = (INT64_C(1) << width) - 1;
    if (argument->kind == ARG_FLOAT)
        suspect_float_in_field(encoder, argument,
                               slot->flags & SLOT_MODIFIER ? word_text(slot->word) : "this operand",
                               value & most);
    else if (value > most || value < -(most + 1) / 2)
        encoder_harm(encoder, WARNING_TRUNCATED_VALUE, argument,
                     "%s has %u bit%s, so %s is encoded as %s; it holds 0 to %" PRId64 "%s",
                     slot->flags & SLOT_MODIFIER ? word_text(slot->word) : "this field", width,
                     width == 1 ? "" : "s", number_text(encoder, argument, value),
                     number_text(encoder, argument, value & most), most,
                     slot->word == WORD_OFFSET ? ", so add the rest to soffset or the address" : "");
    else if (slot->used)
        suspect_unused_bits(encoder, slot, argument, value);
}

void suspect_signed_field(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    int64_t value = argument->integer, seen = sign_extend((uint64_t)value, bits_width(slot->bits));
    if (seen == value || argument->hexadecimal)
        return;
    encoder_report(encoder, argument->may_be_pattern ? LEVEL_DOUBT : LEVEL_HARM, WARNING_SIGN_CHANGED,
                   argument,
                   "%s sign-extends its %u-bit field, so it reads %" PRId64 " as %" PRId64
                   "; use an instruction with a 32-bit literal, or write %" PRId64 " if that is meant",
                   encoder_mnemonic(encoder), bits_width(slot->bits), value, seen, seen);
}

void suspect_float_in_field(struct encoder *encoder, const struct argument *argument, const char *what,
                            int64_t seen)
{
    if (argument->real != 0)
        encoder_harm(encoder, WARNING_FLOAT_AS_INTEGER, argument,
                     "%s is an integer, and gets %" PRId64 " from the bits of the float %s; write an integer",
                     what, seen, float_text(encoder, argument));
}

/* Source operands */

/* A literal is a single's bits, or a double's upper half, of which these operands see nothing useful. */
static void report_lost_float(struct encoder *encoder, const struct argument *argument, uint32_t seen)
{
    encoder_harm(
        encoder, WARNING_FLOAT_AS_INTEGER, argument,
        "the literal is a part of a float of another size, so %s sees %s as %#x; write an integer, or "
        "the bits in hexadecimal",
        encoder_mnemonic(encoder), float_text(encoder, argument), seen);
}

/* A float suits an operand that only moves or masks its bits. */
static void suspect_float_as_integer(struct encoder *encoder, const struct slot *slot,
                                     const struct argument *argument, bool is_literal, uint32_t bits)
{
    const struct type_layout *type = &isa_types[slot->type];
    bool is_half = type->bits == 16 || slot->flags & SLOT_LOW_HALF, is_short = type->element_bits == 16;
    bool is_count = slot->used || slot->flags & SLOT_LANE;
    if (argument->real == 0 && !(is_literal && is_half && bits))
        return;
    if (is_literal && (is_half || type->element_bits == 64))
        report_lost_float(encoder, argument, is_half ? bits & UINT16_MAX : bits);
    else if (is_count || is_arithmetic(slot) || (is_literal && is_short))
        encoder_report(
            encoder, is_count || is_literal || is_short ? LEVEL_DOUBT : LEVEL_UNTIDY,
            WARNING_FLOAT_AS_INTEGER, argument,
            "%s reads this as an integer, and sees the float %s as %s; write an integer, or the bits in "
            "hexadecimal",
            encoder_mnemonic(encoder), float_text(encoder, argument),
            type->element_bits == 64 ? "a double's bits"
                                     : message_part(encoder, "%#x", is_half ? bits & UINT16_MAX : bits));
}

/* Up to these, an integer's bits are a float too close to zero to be meant. Larger ones may be deliberate. */
enum { LARGEST_COUNT_IN_HALF = 1 << 12, LARGEST_COUNT_IN_SINGLE = 1 << 27 };

static void suspect_integer_as_float(struct encoder *encoder, const struct slot *slot,
                                     const struct argument *argument)
{
    int64_t value = argument->integer;
    int64_t limit =
        isa_types[slot->type].element_bits == 16 ? LARGEST_COUNT_IN_HALF : LARGEST_COUNT_IN_SINGLE;
    if (!value || argument->hexadecimal || value > limit || value < -limit)
        return;
    /* The least denormal is the bound between zero and all else. */
    bool is_bound = value == 1 && encoder->encoding->traits & TRAIT_COMPARE;
    encoder_report(encoder, is_bound ? LEVEL_UNTIDY : LEVEL_DOUBT, WARNING_INTEGER_AS_FLOAT, argument,
                   "the integer %" PRId64
                   " is not converted: %s reads its bits as a float, which is %s; write %" PRId64
                   ".0, or the bits in hexadecimal",
                   value, encoder_mnemonic(encoder), value > 0 ? "nearly 0" : "a NaN or huge", value);
}

/* A literal has 32 bits, which a signed 64-bit operand extends by their sign and any other by zeros. An
 * addend's upper half does no harm where only the sum's lower half is used, as compilers know. */
static void suspect_extension(struct encoder *encoder, const struct slot *slot,
                              const struct argument *argument)
{
    int64_t value = argument->integer,
            seen = is_signed(slot) ? (int64_t)(int32_t)value : (int64_t)(uint32_t)value;
    if (seen != value && !(argument->hexadecimal && value >= 0))
        encoder_report(encoder,
                       slot->word == WORD_SRC2 || (argument->may_be_pattern && value >= 0) ? LEVEL_DOUBT
                                                                                           : LEVEL_HARM,
                       WARNING_SIGN_CHANGED, argument,
                       "%s %s-extends its 32-bit literal, so it reads %s as 0x%016" PRIx64
                       "; build the value in a register pair, a half at a time",
                       encoder_mnemonic(encoder), is_signed(slot) ? "sign" : "zero",
                       number_text(encoder, argument, value), (uint64_t)seen);
}

/* Every bit is kept here, so a symbol or the sign bit alone may well be meant as a pattern. */
static void suspect_signed_operand(struct encoder *encoder, const struct slot *slot,
                                   const struct argument *argument)
{
    unsigned width = isa_types[slot->type].bits;
    int64_t value = argument->integer, seen = sign_extend((uint64_t)value, width);
    if (seen != value && seen != -value && !argument->hexadecimal && !argument->name)
        encoder_warn(encoder, WARNING_SIGN_CHANGED, argument,
                     "%s takes a signed %u-bit number, so it reads %" PRId64 " as %" PRId64
                     "; use an unsigned instruction, or write %" PRId64 " if that is meant",
                     encoder_mnemonic(encoder), width, value, seen, seen);
}

static void suspect_lane(struct encoder *encoder, const struct argument *argument)
{
    int64_t lane = argument->integer, lanes = encoder->out.wave_size;
    if (lane < 0 || lane >= lanes)
        encoder_warn(encoder, WARNING_TRUNCATED_VALUE, argument,
                     "wave%" PRId64 " has lanes 0 to %" PRId64 ", so %" PRId64 " selects lane %" PRId64,
                     lanes, lanes - 1, lane, lane & (lanes - 1));
}

void suspect_constant(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                      bool is_literal, uint32_t bits)
{
    const struct type_layout *type = &isa_types[slot->type];
    bool wants_float = type->number != NUMBER_INTEGER && !slot->used && !(slot->flags & SLOT_INTEGER);
    if (argument->kind == ARG_FLOAT) {
        if (!wants_float)
            suspect_float_as_integer(encoder, slot, argument, is_literal, bits);
    } else if (wants_float) {
        if (!(slot->flags & SLOT_MOVED))
            suspect_integer_as_float(encoder, slot, argument);
    } else if (slot->used) {
        suspect_unused_bits(encoder, slot, argument, argument->integer);
    } else if (slot->flags & SLOT_LANE) {
        suspect_lane(encoder, argument);
    } else if (type->element_bits == 64) {
        if (is_literal && slot_dwords(slot, encoder->out.wave_size) == 2)
            suspect_extension(encoder, slot, argument);
    } else if (is_signed(slot)) {
        suspect_signed_operand(encoder, slot, argument);
    }
}
