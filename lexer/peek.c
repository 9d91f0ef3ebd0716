/* Looking at the next line without making tokens of it, for a parser that may have read its like before. */
#include "lexer/input.h"
#include "lexer/literal.h"

/* The processor fetches ahead only within a page. */
enum { TEXT_AHEAD = 1024 };

/* The first line from `at` on that holds more than a remark. At the end of the text it is empty. */
static inline struct text line_from(const char *at)
{
    for (const char *next; (next = after_line_end(at = skip_blanks(at)));)
        at = next;
    __builtin_prefetch(at + TEXT_AHEAD);
    return (struct text){at, *at == '\r' ? 0 : (uint32_t)(strchr(at, '\n') - at)};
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
    *line =
        (struct line){text, location_of(lexer, text.at), text.at == lexer->condition, end, line_from(end)};
    return true;
}

void lexer_skip_line(struct lexer *lexer, const struct line *line)
{
    *lexer->cursor = (char *)line->end;
    if (line->is_condition)
        scanner_seek(lexer, *lexer->cursor, SCAN_STATEMENT);
    lexer->condition = NULL;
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
    lexer_begin_statement(lexer, lexer->head, location_of(lexer, start));
    number->where = location_of(lexer, digits);
    before->at = start;
    *lexer->cursor = (char *)end;
    return true;
}
