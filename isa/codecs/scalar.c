/* The immediates of scalar instructions: plain numbers, hwreg(), sendmsg(), gpr_idx() and
 * s_version's names. */
#include "isa/effects/immediates.h"
#include <inttypes.h>

#include "isa/codecs/call.h"
#include "isa/diagnose/suspect.h"
#include "isa/float.h"

static bool place_field(struct encoder *encoder, const struct slot *slot, int64_t value)
{
    set_bits(encoder->out.words, slot->bits, (uint64_t)value);
    return true;
}

static bool place_number(struct encoder *encoder, const struct slot *slot, const struct argument *argument,
                         int64_t least, int64_t most)
{
    int64_t value = 0;
    if (!take_integer(encoder, argument, least, most, word_text(slot->word), &value))
        return false;
    place_low_bits(encoder, slot, argument, value);
    return true;
}

/* Sixteen bits, signed or not. */

static bool encode_short(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!place_number(encoder, slot, argument, INT16_MIN, UINT16_MAX))
        return false;
    if (slot->type == TYPE_I16 && !slot->used)
        suspect_signed_field(encoder, slot, argument);
    return true;
}

static bool decode_short(struct decoder *decoder, const struct slot *slot)
{
    return add_integer(decoder, WORD_NONE, get_bits(decoder->words, slot->bits), true);
}

const struct codec codec_short = {encode_short, decode_short, NULL};

/* Any number, of which LLVM keeps the low bits, even those of a double. Small ones print in decimal. */

static bool encode_loose(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (argument->kind != ARG_FLOAT || argument->modifiers)
        return place_number(encoder, slot, argument, INT64_MIN, INT64_MAX);
    place_low_bits(encoder, slot, argument, (int64_t)double_bits(argument->real));
    return true;
}

static bool decode_loose(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits);
    const int32_t number = slot->type == TYPE_I16 ? (int16_t)bits : (int32_t)bits;
    bool is_small = number >= -16 && number <= 64;
    return add_integer(decoder, WORD_NONE, is_small ? number : (int64_t)bits, !is_small);
}

const struct codec codec_loose = {encode_loose, decode_loose, NULL};

static bool is_named(const struct argument *item, enum name_set set)
{
    int32_t value;
    return names_value(set, NULL, item->word, &value);
}

/* A name from `set`, or a number up to `most`. */
static bool take_name_or_number(struct encoder *encoder, const struct argument *item, enum name_set set,
                                int64_t most, const char *what, int64_t *value)
{
    if (item->kind != ARG_NAME && !is_named(item, set))
        return take_integer(encoder, item, 0, most, what, value);
    int32_t named = 0;
    bool known = take_named(encoder, item, set, what, &named);
    *value = named;
    return known;
}

/* hwreg(REGISTER), hwreg(REGISTER, OFFSET, SIZE) or {id: REGISTER, offset: OFFSET, size: SIZE} */

enum { LAST_HWREG = 63, HWREG_OFFSET_SHIFT = 6, HWREG_SIZE_SHIFT = 11, HWREG_BITS = 32 };

static bool find_hwreg_parts(struct encoder *encoder, const struct argument *argument,
                             const struct argument *parts[3])
{
    static const uint16_t keys[] = {WORD_ID, WORD_OFFSET, WORD_SIZE};
    if (argument->kind == ARG_CALL && argument->count != 1 && argument->count != 3)
        return refuse(encoder, argument, "expected hwreg(REGISTER) or hwreg(REGISTER, OFFSET, SIZE)");
    for (unsigned i = 0; i < argument->count; i++) {
        unsigned part = argument->kind == ARG_CALL ? i : 0;
        while (argument->kind == ARG_LIST && part < COUNT_OF(keys) && keys[part] != argument->items[i].key)
            part++;
        if (part == COUNT_OF(keys) || parts[part])
            return refuse(encoder, &argument->items[i], "expected id, offset or size, each at most once");
        parts[part] = &argument->items[i];
    }
    return true;
}

static uint32_t hwreg_offset(uint32_t bits)
{
    return (bits >> HWREG_OFFSET_SHIFT) % HWREG_BITS;
}

static uint32_t hwreg_size(uint32_t bits)
{
    return (bits >> HWREG_SIZE_SHIFT) + 1;
}

static bool place_hwreg_parts(struct encoder *encoder, const struct slot *slot,
                              const struct argument *argument)
{
    const struct argument *parts[3] = {NULL};
    int64_t id = 0, offset = 0, size = HWREG_BITS;
    if (!find_hwreg_parts(encoder, argument, parts) ||
        (parts[0] && !take_name_or_number(encoder, parts[0], NAMES_HARDWARE_REGISTER, LAST_HWREG,
                                          "the hardware register", &id)) ||
        (parts[1] && !take_integer(encoder, parts[1], 0, HWREG_BITS - 1, "the bit offset", &offset)) ||
        (parts[2] && !take_integer(encoder, parts[2], 1, HWREG_BITS, "the number of bits", &size)))
        return false;
    return place_field(encoder, slot, id | offset << HWREG_OFFSET_SHIFT | (size - 1) << HWREG_SIZE_SHIFT);
}

static bool encode_hwreg(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    bool has_parts = is_call(argument, WORD_HWREG) || argument->kind == ARG_LIST;
    if (has_parts ? !place_hwreg_parts(encoder, slot, argument)
                  : !place_number(encoder, slot, argument, 0, UINT16_MAX))
        return false;
    uint32_t bits = get_bits(encoder->out.words, slot->bits), offset = hwreg_offset(bits);
    if (offset + hwreg_size(bits) > HWREG_BITS)
        encoder_warn(encoder, WARNING_TRUNCATED_VALUE, argument,
                     "%u bits from bit %u run past the register's end, so only %u are reached; the order is "
                     "hwreg(REGISTER, OFFSET, SIZE)",
                     hwreg_size(bits), offset, HWREG_BITS - offset);
    return true;
}

bool check_setreg_value(struct encoder *encoder)
{
    uint32_t size = hwreg_size(field_value(encoder->encoding, encoder->out.words, WORD_HWREG));
    int64_t value = (int32_t)field_value(encoder->encoding, encoder->out.words, WORD_IMM32);
    int64_t most = (INT64_C(1) << size) - 1;
    if (value > most || value < -(most + 1) / 2)
        encoder_warn(encoder, WARNING_TRUNCATED_VALUE, find_placed(encoder, WORD_IMM32)->argument,
                     "the field has %u bit%s, so it is set to %#" PRIx64
                     " and not %#x; give the value unshifted, or widen the field",
                     size, size == 1 ? "" : "s", value & most, (uint32_t)value);
    return true;
}

static bool decode_hwreg(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits);
    uint32_t offset = hwreg_offset(bits), size = hwreg_size(bits);
    bool whole = offset == 0 && size == HWREG_BITS;
    struct argument *items = add_call(decoder, WORD_HWREG, whole ? 1 : 3, true);
    name_item(decoder, items, NAMES_HARDWARE_REGISTER, bits & LAST_HWREG);
    if (!whole) {
        items[1].integer = offset;
        items[2].integer = size;
    }
    return true;
}

const struct codec codec_hwreg = {encode_hwreg, decode_hwreg, NULL};

struct hardware_field isa_hardware_field(const struct target *target, const struct instruction *instruction)
{
    uint32_t bits = isa_field(instruction, WORD_HWREG);
    return (struct hardware_field){names_word(NAMES_HARDWARE_REGISTER, target, bits & LAST_HWREG),
                                   bits & LAST_HWREG, hwreg_offset(bits), hwreg_size(bits)};
}

/* sendmsg(MESSAGE[, OPERATION[, STREAM]]). A named message must have the parts that it uses, and no others;
 * a numbered one may have any. */

enum { OPERATION_SHIFT = 4, LAST_OPERATION = 7, STREAM_SHIFT = 8, LAST_STREAM = 3 };

struct message {
    int64_t id, operation, stream;
};

static int64_t message_bits(struct message message)
{
    return message.id | message.operation << OPERATION_SHIFT | message.stream << STREAM_SHIFT;
}

static bool has_wide_messages(const struct target *target)
{
    return target_has(target, FEATURE_WIDE_MESSAGES);
}

static uint32_t last_message(const struct target *target)
{
    return has_wide_messages(target) ? UINT8_MAX : (1 << OPERATION_SHIFT) - 1;
}

static enum name_set operations_of(enum word message)
{
    return message == WORD_MSG_SYSMSG ? NAMES_SYSTEM_OPERATION : NAMES_GEOMETRY_OPERATION;
}

/* How many parts the named message can have with this operation; 0 if it has no such operation. */
static unsigned message_parts(const struct target *target, enum word message, int64_t operation)
{
    if (message != WORD_MSG_SYSMSG && message != WORD_MSG_GS && message != WORD_MSG_GS_DONE)
        return operation ? 0 : 1;
    enum word word = names_word(operations_of(message), target, operation);
    if (!word || (word == WORD_GS_OP_NOP && message == WORD_MSG_GS))
        return 0;
    return message == WORD_MSG_SYSMSG || word == WORD_GS_OP_NOP ? 2 : 3;
}

static bool suits_message(struct encoder *encoder, const struct argument *call, int64_t operation)
{
    enum word message = call->items->word;
    unsigned parts = message_parts(encoder->target, message, operation);
    if (message_parts(encoder->target, message, 0) == 1)
        return call->count == 1 ||
               refuse(encoder, &call->items[1], "%s takes no operation", word_text(message));
    if (call->count == 1 || !parts)
        return refuse(encoder, &call->items[call->count > 1], "%s needs an operation such as %s",
                      word_text(message), word_text(names_word(operations_of(message), encoder->target, 2)));
    return call->count <= parts || refuse(encoder, &call->items[2], "this operation takes no stream");
}

static bool encode_message(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (!is_call(argument, WORD_SENDMSG))
        return place_number(encoder, slot, argument, 0, UINT16_MAX);
    if (argument->count < 1 || argument->count > 3)
        return refuse(encoder, argument, "expected sendmsg(MESSAGE[, OPERATION[, STREAM]])");
    const struct target *target = encoder->target;
    const struct argument *items = argument->items;
    struct message message = {0};
    if (!take_name_or_number(encoder, items, NAMES_MESSAGE, last_message(target), "the message", &message.id))
        return false;
    enum name_set operations = operations_of(names_word(NAMES_MESSAGE, target, message.id));
    if ((argument->count > 1 && !take_name_or_number(encoder, items + 1, operations, LAST_OPERATION,
                                                     "the operation", &message.operation)) ||
        (argument->count > 2 &&
         !take_integer(encoder, items + 2, 0, LAST_STREAM, "the stream", &message.stream)) ||
        (is_named(items, NAMES_MESSAGE) && !suits_message(encoder, argument, message.operation)))
        return false;
    if (has_wide_messages(target) && message_bits(message) != message.id)
        encoder_harm(encoder, WARNING_TRUNCATED_VALUE, argument,
                     "%s has no operation or stream, and reads this as message %" PRId64
                     "; give the message alone",
                     target->processor->name, message_bits(message) & last_message(target));
    return place_field(encoder, slot, message_bits(message));
}

static bool decode_message(struct decoder *decoder, const struct slot *slot)
{
    const struct target *target = decoder->target;
    uint32_t bits = get_bits(decoder->words, slot->bits);
    struct message message = {.id = bits & last_message(target)};
    if (!has_wide_messages(target)) {
        message.operation = bits >> OPERATION_SHIFT & LAST_OPERATION;
        message.stream = bits >> STREAM_SHIFT & LAST_STREAM;
    }
    if (message_bits(message) != bits)
        return add_integer(decoder, WORD_NONE, bits, false);
    enum word word = names_word(NAMES_MESSAGE, target, message.id);
    unsigned parts = word ? message_parts(target, word, message.operation) : 0;
    bool named = parts == 3 || (parts && !message.stream);
    unsigned count = named ? parts : 3;
    struct argument *items = add_call(decoder, WORD_SENDMSG, count, true);
    const int64_t values[] = {message.id, message.operation, message.stream};
    for (unsigned i = 0; i < count; i++) {
        items[i].integer = values[i];
        if (named && i < 2)
            name_item(decoder, &items[i], i ? operations_of(word) : NAMES_MESSAGE, values[i]);
    }
    return true;
}

const struct codec codec_message = {encode_message, decode_message, NULL};

/* gpr_idx(SRC0,DST): the vector operands that m0 indexes, a bit for each. */

enum { INDEXED_OPERANDS = 4, ALL_INDEXED = (1 << INDEXED_OPERANDS) - 1 };

static bool encode_index_mode(struct encoder *encoder, const struct slot *slot,
                              const struct argument *argument)
{
    if (!is_call(argument, WORD_GPR_IDX))
        return place_number(encoder, slot, argument, 0, ALL_INDEXED);
    uint32_t bits = 0;
    for (const struct argument *item = argument->items; item < argument->items + argument->count; item++) {
        int32_t bit = 0;
        if (!take_named(encoder, item, NAMES_INDEXED_OPERAND, "an indexed operand", &bit))
            return false;
        if (bits >> bit & 1)
            return refuse(encoder, item, "%s is given twice", word_text(item->word));
        bits |= 1U << bit;
    }
    return place_field(encoder, slot, bits);
}

static bool decode_index_mode(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits);
    if (bits > ALL_INDEXED)
        return false;
    struct argument *item = add_call(decoder, WORD_GPR_IDX, (unsigned)__builtin_popcount(bits), false);
    for (unsigned bit = 0; bit < INDEXED_OPERANDS; bit++) {
        if (bits >> bit & 1)
            name_item(decoder, item++, NAMES_INDEXED_OPERAND, bit);
    }
    return true;
}

const struct codec codec_index_mode = {encode_index_mode, decode_index_mode, NULL};

/* UC_VERSION_GFX11|UC_VERSION_W32_BIT. In source these names are predefined symbols, so it is a number. */

enum { VERSION_NUMBER = 0xff, FIRST_VERSION_FLAG = 0x2000, VERSION_FLAGS = 0xe000 };

static bool encode_version(struct encoder *encoder, const struct slot *slot, const struct argument *argument)
{
    if (argument->kind != ARG_UNION)
        return encode_short(encoder, slot, argument);
    int64_t bits = 0;
    for (unsigned i = 0; i < argument->count; i++)
        bits |= argument->items[i].integer;
    return place_field(encoder, slot, bits);
}

static bool decode_version(struct decoder *decoder, const struct slot *slot)
{
    uint32_t bits = get_bits(decoder->words, slot->bits);
    if (bits & ~(uint32_t)(VERSION_NUMBER | VERSION_FLAGS))
        return decode_short(decoder, slot);
    unsigned count = 1 + (unsigned)__builtin_popcount(bits & VERSION_FLAGS);
    struct argument *item = decoder_add_items(decoder, decoder_add(decoder, ARG_UNION), count);
    name_item(decoder, item++, NAMES_MICROCODE_VERSION, bits & VERSION_NUMBER);
    for (uint32_t flag = FIRST_VERSION_FLAG; flag & VERSION_FLAGS; flag <<= 1) {
        if (bits & flag)
            name_item(decoder, item++, NAMES_MICROCODE_FLAG, flag);
    }
    return true;
}

const struct codec codec_version = {encode_version, decode_version, NULL};

/* gfx11 keeps the register operand of s_waitcnt_vscnt and its kin, but cannot add it to the count. */
bool check_null_register(struct encoder *encoder)
{
    const struct placed *placed = find_placed(encoder, WORD_SDST);
    return placed->reg.first == REG_NULL ||
           refuse(encoder, placed->argument, "%s cannot take a count from a register; write null",
                  encoder->target->processor->name);
}

/* An atomic has a form of its own for when it returns the old value. */
bool check_returns(struct encoder *encoder)
{
    const struct placed *glc = find_placed(encoder, WORD_GLC);
    return (glc && glc->argument->word == WORD_GLC) ||
           mismatch(encoder, NULL, "only with glc does an atomic return a value");
}

bool check_barrier_id(struct encoder *encoder)
{
    const struct placed *id = find_placed(encoder, WORD_SSRC0);
    return id->kind != PLACED_REGISTER || id->reg.first == REG_M0 ||
           refuse(encoder, id->argument,
                  "a barrier is named by a constant or by m0; the work-group's own is -1");
}
