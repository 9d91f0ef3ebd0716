/* What the files of lexer/ share.
 *
 * Every text that is scanned is writable. Its lines end in '\n', it holds no zero and no '\r', and
 * END_OF_TEXT follows it. So the scanner can be moved from one to another by setting a pointer. */
#ifndef LEXER_INPUT_H
#define LEXER_INPUT_H

#include "lexer/macro.h"

#define END_OF_TEXT "\r\r\r\r\r\r" /* so long that eight bytes can be loaded anywhere in a line */

struct input {
    const char *text;
    uint32_t size;
    const char *resume; /* while another input is on top of it */
    location start, first_start;
    location parent;
    const char *path; /* of this file, or of the file that is being read around this expansion */

    /* An expansion: */
    struct macro *macro;
    const struct template *template;
    uint32_t call_number; /* `\@` */
    /* A repetition: */
    uint64_t rounds_left;
    const struct text *next_value; /* of `.irp` and `.irpc` */
};

/* input.c */
void input_push(struct lexer *lexer, const struct input *input);
/* Goes on after the end of a text. False if nothing is left. */
bool input_advance(struct lexer *lexer);
/* Counts `count` times `size` bytes against the limit. Past it, reports and stops. */
bool input_charge(struct lexer *lexer, uint64_t count, uint64_t size, location where);
/* Whether one more input may be pushed. If not, reports and abandons the nest. */
bool input_has_room(struct lexer *lexer);
/* Room for `size` bytes, with END_OF_TEXT after it. */
char *input_allocate(struct lexer *lexer, size_t size);
/* Reports that there are no more locations, and stops. Returns false. */
bool input_refuse_size(struct lexer *lexer, location where);

/* Gives the text its locations. */
static inline bool input_register(struct lexer *lexer, struct input *input, struct source source)
{
    source.text = input->text;
    source.size = input->size;
    source.parent = input->parent;
    input->start = sources_add(&lexer->job->sources, source);
    return input->start != NO_LOCATION || input_refuse_size(lexer, input->parent);
}

static inline const char *text_at(const struct lexer *lexer, location where)
{
    const struct input *input = VEC_LAST(&lexer->inputs);
    return input->text + (where - input->start);
}

/* expand.c. Makes the text of a repetition's next round. */
bool expand_next_round(struct lexer *lexer, struct input *input);
struct expansion expand_macro(struct lexer *lexer, struct macro *macro, const struct text *arguments);
void expand_for_each(struct lexer *lexer, struct macro *body, const struct text *values, uint32_t count);

/* lines.c. Where the statement's comment or newline is. */
const char *statement_end(const char *at);
void report_open_comment(struct lexer *lexer, location where);

/* scanner.l */
enum scan_mode {
    SCAN_STATEMENT,
    SCAN_CONDITION, /* as a statement, but the first word takes values whatever it is */
    SCAN_OPERANDS,
    SCAN_PIECES,
};

/* The tokens of SCAN_PIECES, from which macro arguments are put together. */
enum piece {
    PIECE_END,
    PIECE_TEXT,
    PIECE_STRING,
    PIECE_OPERATOR,
    PIECE_OPEN,
    PIECE_CLOSE,
    PIECE_COMMA,
    PIECE_BLANK,
    PIECE_COMMENT,
};

void scanner_create(struct lexer *lexer);
void scanner_seek(struct lexer *lexer, const char *at, enum scan_mode mode);

/* Just after the last token. */
static inline const char *scanner_cursor(const struct lexer *lexer)
{
    return *lexer->cursor;
}

static inline bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

static inline const char *skip_blanks(const char *at)
{
    while (is_blank(*at))
        at++;
    return at;
}

static inline bool ends_statement(const char *at)
{
    return *at == '\n' || *at == ';' || (at[0] == '/' && at[1] == '/');
}

/* The next line, if only a remark is left of this one. Else NULL. */
static inline const char *after_line_end(const char *at)
{
    if (*at == '\n')
        return at + 1;
    return ends_statement(at) ? strchr(at, '\n') + 1 : NULL;
}

static inline const char *skip_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

#endif
