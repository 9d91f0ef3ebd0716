#include "lexer/literal.h"

#include <locale.h>
#include <stdlib.h>

#include "lexer/input.h"

enum { NOT_A_DIGIT = 16 };

/* A table, since no branch could foresee which digits of a hexadecimal number are letters. */
static inline unsigned digit_value(char character)
{
    // clang-format off
    static const uint8_t below_limit[UINT8_MAX + 1] = {
        ['0'] = 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, ['A'] = 6, 5, 4, 3, 2, 1, ['a'] = 6, 5, 4, 3, 2, 1};
    // clang-format on
    return NOT_A_DIGIT - below_limit[(uint8_t)character];
}

/* The end of the digits, or NULL if they need more than 64 bits. */
static inline const char *read_digits(const char *at, unsigned base, int64_t *result)
{
    uint64_t number = 0;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++) {
        if (number > (UINT64_MAX - NOT_A_DIGIT) / NOT_A_DIGIT && number > (UINT64_MAX - digit) / base)
            return NULL;
        number = number * base + digit;
    }
    *result = (int64_t)number;
    return at;
}

const char *literal_plain_integer(const char *text, int64_t *number)
{
    if (text[0] == '0' && (text[1] | 0x20) == 'x')
        return digit_value(text[2]) == NOT_A_DIGIT ? NULL : read_digits(text + 2, 16, number);
    const bool is_octal = text[0] == '0' && digit_value(text[1]) < 10;
    return digit_value(text[0]) < 10 && !is_octal ? read_digits(text, 10, number) : NULL;
}

int literal_integer(struct lexer *lexer, struct token *value, const char *digits, unsigned base)
{
    const char *end = read_digits(digits, base, &value->integer);
    if (end && digit_value(*end) >= 10) {
        value->detail = base == 16 ? DETAIL_HEXADECIMAL : DETAIL_NONE;
        return TOKEN_INTEGER;
    }
    if (!end)
        lexer_error(lexer, value->where, "this number does not fit in 64 bits");
    else if (base == 8)
        lexer_error(lexer, value->where, "a leading 0 makes a number octal, so it cannot hold '%c'", *end);
    else
        lexer_error(lexer, value->where, "a binary number cannot hold '%c'", *end);
    return TOKEN_REPORTED_ERROR;
}

int literal_float(struct lexer *lexer, struct token *value, const char *text)
{
    /* The program that calls the library may have chosen a decimal comma. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        arena_exhausted(&lexer->job->arena);
    locale_t chosen = uselocale(plain);
    value->real = strtod(text, NULL);
    uselocale(chosen);
    freelocale(plain);
    value->kind = VALUE_FLOAT;
    return TOKEN_FLOAT;
}

static char control_character(char letter)
{
    static const char letters[] = "bfnrt", meanings[] = "\b\f\n\r\t";
    const char *found = strchr(letters, letter);
    return (char)(found ? meanings[found - letters] : 0);
}

int literal_character(struct token *value, const char *text)
{
    char character = text[1];
    if (character == '\\')
        character = (char)(control_character(text[2]) ? control_character(text[2]) : text[2]);
    value->integer = (int64_t)character;
    return TOKEN_INTEGER;
}

/* The byte that the escape after a backslash stands for, or -1. Moves `*cursor` past it. */
static int read_escape(struct lexer *lexer, const char **cursor)
{
    const char *at = *cursor;
    unsigned code = 0;
    if ((*at | 0x20) == 'x' && digit_value(at[1]) != NOT_A_DIGIT) {
        bool is_cut = false;
        for (at++; digit_value(*at) != NOT_A_DIGIT; at++) {
            is_cut |= code >= 16;
            code = (16 * code + digit_value(*at)) & UINT8_MAX;
        }
        if (is_cut)
            diag_harm(
                &lexer->job->diags, WARNING_TRUNCATED_VALUE, lexer_location(lexer, *cursor - 1),
                "\\x takes all the hexadecimal digits after it, and keeps only the last two; write \\ and "
                "three octal digits instead");
    } else if (digit_value(*at) < 8) {
        for (; at < *cursor + 3 && digit_value(*at) < 8; at++)
            code = 8 * code + digit_value(*at);
    } else if (*at == '"' || *at == '\\') {
        code = (unsigned char)*at++;
    } else if (control_character(*at)) {
        code = (unsigned char)control_character(*at++);
    } else {
        return -1;
    }
    *cursor = at;
    return code <= UINT8_MAX ? (int)code : -1;
}

int literal_string(struct lexer *lexer, struct token *value, const char *text, size_t length)
{
    struct buffer *bytes = &lexer->scratch;
    bytes->size = 0;
    for (const char *at = text + 1, *end = text + length - 1; at < end;) {
        const char *start = at++;
        int byte = *start == '\\' ? read_escape(lexer, &at) : (unsigned char)*start;
        if (byte < 0) {
            lexer_error(
                lexer, lexer_location(lexer, start),
                "a string's escapes are \\b \\f \\n \\r \\t \\\" \\\\ \\x00 to \\xff and \\0 to \\377");
            return TOKEN_REPORTED_ERROR;
        }
        buffer_add_char(bytes, (char)byte);
    }
    value->name = names_intern(lexer->names, buffer_string(bytes), bytes->size);
    value->kind = VALUE_STRING;
    lexer->named_symbol = true;
    return TOKEN_STRING;
}

int literal_word(struct lexer *lexer, struct token *value, const char *text, size_t length)
{
    const char *digits = text + (*text == '-');
    unsigned base = 10;
    if (digits[0] == '0') {
        base = (digits[1] | 0x20) == 'x' ? 16 : 8;
        digits += base == 16 ? 2 : 0;
    }
    if (digit_value(*digits) < base && read_digits(digits, base, &value->integer) == text + length) {
        if (*text == '-')
            value->integer = (int64_t) - (uint64_t)value->integer;
        return TOKEN_INTEGER;
    }
    value->name = names_intern(lexer->names, text, length);
    value->kind = VALUE_NAME;
    return TOKEN_NAME;
}
