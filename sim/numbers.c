#include "sim/numbers.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/vec.h"
#include "isa/float.h"

static const struct number_type types[] = {
    {"i8", 'i', 1},  {"i16", 'i', 2}, {"i32", 'i', 4}, {"i64", 'i', 8}, {"u8", 'u', 1},  {"u16", 'u', 2},
    {"u32", 'u', 4}, {"u64", 'u', 8}, {"f16", 'f', 2}, {"f32", 'f', 4}, {"f64", 'f', 8},
};

const struct number_type *number_type_named(const char *text, size_t length)
{
    for (const struct number_type *type = types; type < types + COUNT_OF(types); type++) {
        if (strlen(type->name) == length && memcmp(type->name, text, length) == 0)
            return type;
    }
    return NULL;
}

const struct number_type *number_type_of(char kind, size_t size)
{
    for (const struct number_type *type = types; type < types + COUNT_OF(types); type++) {
        if (type->kind == kind && type->size == size)
            return type;
    }
    return NULL;
}

static uint64_t all_bits(const struct number_type *type)
{
    return UINT64_MAX >> (64 - 8 * type->size);
}

static enum float_format format_of(const struct number_type *type)
{
    return type->size == 2 ? FLOAT_HALF : type->size == 4 ? FLOAT_SINGLE : FLOAT_DOUBLE;
}

static const char *read_float(const struct number_type *type, const char *text, uint64_t *bits)
{
    char *end;
    errno = 0;
    const double value = type->size == 4 ? strtof(text, &end) : strtod(text, &end);
    const bool means_infinity = isinf(value) && !errno;
    *bits = float_round(value, format_of(type), ROUND_NEAREST, false);
    return end > text && (means_infinity || !isinf(float_value(*bits, format_of(type)))) ? end : NULL;
}

/* Hexadecimal may give a signed type's bits. */
static const char *read_integer(const struct number_type *type, const char *text, uint64_t *bits)
{
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    const bool is_hex = text[0] == '0' && tolower((unsigned char)text[1]) == 'x';
    const uint64_t largest = type->kind == 'u'        ? (is_negative ? 0 : all_bits(type))
                             : is_hex && !is_negative ? all_bits(type)
                                                      : all_bits(type) / 2 + is_negative;
    char *end;
    errno = 0;
    const uint64_t magnitude = strtoull(text, &end, is_hex ? 16 : 10);
    *bits = (is_negative ? -magnitude : magnitude) & all_bits(type);
    return isdigit((unsigned char)*text) && !errno && magnitude <= largest ? end : NULL;
}

const char *number_read(const struct number_type *type, const char *text, uint64_t *bits)
{
    return (type->kind == 'f' ? read_float : read_integer)(type, text, bits);
}

static void print_float(const struct number_type *type, uint64_t bits, struct buffer *out)
{
    enum { MOST_DIGITS = 17, LEAST_PLAIN_EXPONENT = -4, MOST_PLAIN_EXPONENT = 15 };
    const double value = float_value(bits, format_of(type));
    if (!isfinite(value)) {
        buffer_add_string(out, isnan(value) ? "nan" : value < 0 ? "-inf" : "inf");
        return;
    }
    char text[32];
    int decimals = -1;
    uint64_t read_back;
    do {
        snprintf(text, sizeof text, "%.*e", ++decimals, value);
        read_float(type, text, &read_back);
    } while (read_back != bits && decimals + 1 < MOST_DIGITS);
    const int exponent = (int)strtol(strchr(text, 'e') + 1, NULL, 10);
    if (exponent < LEAST_PLAIN_EXPONENT || exponent > MOST_PLAIN_EXPONENT)
        buffer_add_string(out, text);
    else
        buffer_printf(out, "%.*f", decimals > exponent ? decimals - exponent : 0, strtod(text, NULL));
}

void number_print(const struct number_type *type, uint64_t bits, struct buffer *out)
{
    bits &= all_bits(type);
    if (type->kind == 'f')
        print_float(type, bits, out);
    else if (type->kind == 'i' && bits > all_bits(type) / 2)
        buffer_add_decimal(out, (int64_t)(bits | ~all_bits(type)));
    else
        buffer_printf(out, "%" PRIu64, bits);
}
