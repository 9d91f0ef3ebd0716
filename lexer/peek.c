/* Looking at the next line without making tokens of it, for a parser that may have read its like before. */
#include "lexer/input.h"
#include "lexer/literal.h"

/* The processor fetches ahead only within a page. */
enum { TEXT_AHEAD = 1024 };

bool lexer_peek_line(struct lexer *lexer, struct line *line)
{
    for (const char *start = scanner_cursor(lexer);;) {
        start = skip_blanks(start);
        if (*start == '\r') {
            if (!input_advance(lexer))
                return false;
            start = scanner_cursor(lexer);
            continue;
        }
        const char *next = after_line_end(start);
        if (!next) {
            *lexer->cursor = (char *)start;
            *line = (struct line){{start, (uint32_t)(strchr(start, '\n') - start)},
                                  location_of(lexer, start),
                                  start == lexer->condition};
            return true;
        }
        start = next;
    }
}

struct text lexer_line_after(const struct line *line)
{
    const char *start = skip_blanks(line->text.at + line->text.size + 1);
    __builtin_prefetch(start + TEXT_AHEAD);
    return (struct text){start, *start == '\r' ? 0 : (uint32_t)(strchr(start, '\n') - start)};
}

void lexer_skip_line(struct lexer *lexer, const struct line *line)
{
    *lexer->cursor = (char *)line->text.at + line->text.size + 1;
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
