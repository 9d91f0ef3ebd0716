/* Looking at the next line or operand without making tokens of it, for a parser that may have read its like
 * before. */
#include "base/little_endian.h"
#include "lexer/input.h"
#include "lexer/literal.h"

/* The processor fetches ahead only within a page. */
enum { TEXT_AHEAD = 1024 };

/* The first line from `at` on that holds more than a remark, or else the end of the text. */
static inline const char *next_statement(const char *at)
{
    for (const char *next; (next = after_line_end(at = skip_blanks(at)));)
        at = next;
    return at;
}

/* That line, which is empty at the end of the text. */
static inline struct text line_from(const char *at)
{
    at = next_statement(at);
    __builtin_prefetch(at + TEXT_AHEAD);
    return (struct text){at, *at == '\r' ? 0 : (uint32_t)(strchr(at, '\n') - at)};
}

const char *lexer_inner_line(struct lexer *lexer)
{
    while (lexer_is_nested(lexer)) {
        const char *at = *lexer->cursor = (char *)next_statement(scanner_cursor(lexer));
        if (*at != '\r')
            return at;
        input_advance(lexer);
    }
    return NULL;
}

bool lexer_peek_line(struct lexer *lexer, struct line *line)
{
    struct text text = scanner_cursor(lexer) == line->end ? line->next : line_from(scanner_cursor(lexer));
    while (!text.size) {
        if (!input_advance(lexer))
            return false;
        text = line_from(scanner_cursor(lexer));
    }
    const char *end = text.at + text.size + 1;
    *lexer->cursor = (char *)text.at;
    *line = (struct line){text, lexer_location(lexer, text.at), end, line_from(end)};
    return true;
}

void lexer_skip_line(struct lexer *lexer, const char *end)
{
    if (lexer_at_condition(lexer))
        scanner_seek(lexer, end, SCAN_STATEMENT);
    *lexer->cursor = (char *)end;
    lexer->condition = NULL;
}

/* The first blank or control character, or else a place not before `limit`. What it passes goes into `hash`,
 * since a second pass would add a twentieth to the time of generated code. */
static inline const char *next_space(const char *at, const char *limit, uint64_t *hash)
{
    const uint64_t ones = UINT64_MAX / UINT8_MAX;
    for (; at < limit; at += sizeof ones) {
        const uint64_t bytes = load_little_endian((const uint8_t *)at, sizeof ones);
        const uint64_t spaces = ((bytes - ones * (' ' + 1)) & ~bytes) >> 7 & ones;
        *hash = hash_step(*hash, bytes & ((spaces - 1) & ~spaces));
        if (spaces)
            return at + __builtin_ctzll(spaces) / 8;
    }
    return at;
}

/* A word after a whole operand starts another. */
static inline bool may_part_operands(char last, char next)
{
    return (unsigned)((next | 0x20) - 'a') < 26 &&
           (is_name_character(last) || last == ']' || last == ')' || last == '|');
}

bool lexer_peek_operand(const struct lexer *lexer, const char *start, struct operand_text *operand)
{
    const char *limit = start + LONGEST_OPERAND;
    uint64_t hash = 0;
    for (const char *next = start, *end; (end = next_space(next, limit, &hash)) > next && end < limit;) {
        next = end + is_blank(*end);
        if (is_blank(*next))
            next += strspn(next, " \t");
        const bool has_comma = end[-1] == ',', is_last = ends_statement(next);
        if (has_comma || is_last || may_part_operands(end[-1], *next)) {
            *operand = (struct operand_text){{start, (uint32_t)(end - start)},
                                             (uint32_t)(hash >> 32),
                                             lexer_location(lexer, start),
                                             has_comma,
                                             is_last ? NULL : next};
            return true;
        }
    }
    return false;
}

struct text lexer_text_before(const struct lexer *lexer, location where)
{
    return (struct text){text_at(lexer, lexer->where), where - lexer->where};
}

bool lexer_next_number(struct lexer *lexer, struct text *before, struct token *number)
{
    const char *start = skip_blanks(scanner_cursor(lexer));
    for (uint32_t at = 0; at < before->size; at++) {
        if (start[at] != before->at[at])
            return false;
    }
    const char *digits = start + before->size, *end = literal_plain_integer(digits, &number->integer);
    if (!end || !is_blank(digits[-1]) || !(end = after_line_end(skip_blanks(end))))
        return false;
    lexer_begin_statement(lexer, lexer->head, lexer_location(lexer, start));
    number->where = lexer_location(lexer, digits);
    before->at = start;
    *lexer->cursor = (char *)end;
    return true;
}
