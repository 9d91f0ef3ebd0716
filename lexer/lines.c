/* Passing over whole statements without making tokens of them: to capture a body, or to skip a branch. Only
 * the first word of each counts, but comments and strings are respected, since they may hide one. */
#include <strings.h>

#include "base/number_map.h"
#include "lexer/input.h"
#include "lexer/stray.h"

static const char *after_comment(const char *at)
{
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : strchr(at, '\r');
}

static const char *after_string(const char *at)
{
    for (at++; *at != '"' && *at != '\n'; at++)
        at += at[0] == '\\' && at[1] != '\n';
    return at + (*at == '"');
}

static const char *after_character(const char *at)
{
    const char *last = at + 1 + (at[1] == '\\');
    return *last != '\n' && last[1] == '\'' ? last + 2 : at + 1;
}

const char *statement_end(const char *at)
{
    for (;;) {
        at += strcspn(at, "\n\r;/\"'");
        if (*at == '"')
            at = after_string(at);
        else if (*at == '\'')
            at = after_character(at);
        else if (*at != '/' || at[1] == '/')
            return at;
        else
            at = at[1] == '*' ? after_comment(at) : at + 1;
    }
}

static const char *next_line(const char *at)
{
    if (*at != '#')
        at = statement_end(at);
    if (*at == '\r')
        return at;
    return (*at == '\n' ? at : strchr(at, '\n')) + 1;
}

static const char *first_word(const char *line)
{
    const char *at = skip_blanks(line);
    while (at[0] == '/' && at[1] == '*')
        at = skip_blanks(after_comment(at));
    return at;
}

static struct text trimmed(const char *start, const char *end)
{
    while (start < end && is_blank(*start))
        start++;
    while (end > start && is_blank(end[-1]))
        end--;
    return (struct text){start, (uint32_t)(end - start)};
}

struct text lexer_rest_of_line(struct lexer *lexer)
{
    const char *start = first_word(scanner_cursor(lexer)), *end = statement_end(start);
    scanner_seek(lexer, next_line(end), SCAN_STATEMENT);
    return trimmed(start, end);
}

bool lexer_split_rest_of_line(struct lexer *lexer, struct text *first, struct text *second)
{
    struct text line = lexer_rest_of_line(lexer);
    const char *comma = line.at, *end = line.at + line.size;
    while (comma < end && *comma != ',')
        comma = *comma == '"' ? after_string(comma) : comma + 1;
    if (comma >= end)
        return false;
    *first = trimmed(line.at, comma);
    *second = trimmed(comma + 1, end);
    return true;
}

enum role { ROLE_NONE, ROLE_OPENS, ROLE_CLOSES, ROLE_ELSE, ROLE_ELSE_IF };

struct keyword {
    char text[11];
    uint8_t length, role;
};

#define KEYWORD(text, role)                                                                                  \
    {                                                                                                        \
        text, sizeof(text) - 1, ROLE_##role                                                                  \
    }

static const struct keyword macro_keywords[] = {
    KEYWORD(".macro", OPENS), KEYWORD(".endm", CLOSES), KEYWORD(".endmacro", CLOSES), {.length = 0}};

static const struct keyword repetition_keywords[] = {KEYWORD(".endr", CLOSES), KEYWORD(".rept", OPENS),
                                                     KEYWORD(".rep", OPENS),   KEYWORD(".irp", OPENS),
                                                     KEYWORD(".irpc", OPENS),  {.length = 0}};

static const struct keyword conditional_keywords[] = {
    KEYWORD(".endif", CLOSES),   KEYWORD(".if", OPENS),
    KEYWORD(".else", ELSE),      KEYWORD(".elseif", ELSE_IF),
    KEYWORD(".ifdef", OPENS),    KEYWORD(".ifndef", OPENS),
    KEYWORD(".ifnotdef", OPENS), KEYWORD(".ifb", OPENS),
    KEYWORD(".ifnb", OPENS),     KEYWORD(".ifc", OPENS),
    KEYWORD(".ifnc", OPENS),     KEYWORD(".ifeqs", OPENS),
    KEYWORD(".ifnes", OPENS),    KEYWORD(".ifeq", OPENS),
    KEYWORD(".ifne", OPENS),     KEYWORD(".ifge", OPENS),
    KEYWORD(".ifgt", OPENS),     KEYWORD(".ifle", OPENS),
    KEYWORD(".iflt", OPENS),     {.length = 0}};

static enum role role_of(const char *word, const struct keyword *keywords)
{
    size_t length = (size_t)(skip_name(word) - word);
    for (const struct keyword *keyword = keywords; keyword->length; keyword++) {
        if (keyword->length == length && keyword->text[1] == (word[1] | 0x20) &&
            strncasecmp(word, keyword->text, length) == 0)
            return keyword->role;
    }
    return ROLE_NONE;
}

struct boundary {
    const char *line, *word;
    enum role role;    /* ROLE_NONE if there is none */
    const char *cause; /* then, the open comment or the stray character that is to blame, if one is */
};

/* Whether characters beyond ASCII stand before a keyword, as when indentation was pasted from a web page. */
static bool hides_keyword(const char *word, const struct keyword *keywords)
{
    while ((unsigned char)*word > '~' || is_blank(*word))
        word++;
    return *word == '.' && role_of(word, keywords) != ROLE_NONE;
}

/* In the last statement of a text. */
static const char *open_comment_in(const char *line)
{
    if (*line == '#' || *statement_end(line) != '\r')
        return NULL;
    const char *comment = strstr(line, "/*");
    while (comment && strstr(comment + 2, "*/"))
        comment = strstr(after_comment(comment), "/*");
    return comment;
}

/* The next keyword that belongs to the block around `line`, rather than to one inside it. */
static struct boundary find_boundary(const char *line, const struct keyword *keywords)
{
    const char *previous = line;
    for (unsigned depth = 0;;) {
        const char *word = first_word(line);
        if (*word == '.') {
            enum role role = role_of(word, keywords);
            if (depth == 0 && role != ROLE_NONE && role != ROLE_OPENS)
                return (struct boundary){line, word, role, NULL};
            depth += role == ROLE_OPENS;
            depth -= role == ROLE_CLOSES;
        } else if (*word == '\r') {
            return (struct boundary){line, word, ROLE_NONE, open_comment_in(word == line ? previous : line)};
        } else if ((unsigned char)*word > '~' && hides_keyword(word, keywords)) {
            return (struct boundary){line, word, ROLE_NONE, word};
        }
        previous = line;
        line = next_line(word);
    }
}

void report_open_comment(struct lexer *lexer, location where)
{
    lexer_error(lexer, where, "this comment has no closing '*/'");
    lexer->lost = true;
}

/* The block has swallowed lines that the rest of the source needs. */
static void report_open_block(struct lexer *lexer, const char *cause, location opening, const char *what,
                              const char *terminator)
{
    if (!cause)
        lexer_error(lexer, opening, "this %s has no '%s'", what, terminator);
    else if (*cause == '/')
        report_open_comment(lexer, lexer_location(lexer, cause));
    else
        report_stray_character(lexer, cause);
    lexer->lost = true;
}

/* Expansions that are alike share their text, so each of its branches is searched once. */
static struct boundary end_of_branch(struct lexer *lexer, const char *line)
{
    struct known_skip *known = &lexer->skips[hash_number((uintptr_t)line) % KNOWN_SKIPS];
    if (known->from == line)
        return (struct boundary){.word = known->to, .role = known->role};
    const struct boundary found = find_boundary(line, conditional_keywords);
    if (found.role != ROLE_NONE)
        *known = (struct known_skip){line, found.word, (uint8_t)found.role};
    return found;
}

void lexer_skip(struct lexer *lexer, enum skip skip, location opening)
{
    struct boundary found = end_of_branch(lexer, scanner_cursor(lexer));
    while (skip == SKIP_TO_ENDIF && found.role == ROLE_ELSE_IF)
        found = end_of_branch(lexer, next_line(found.word));
    lexer->condition = found.role == ROLE_ELSE_IF ? found.word : NULL;
    scanner_seek(lexer, found.word, lexer->condition ? SCAN_CONDITION : SCAN_STATEMENT);
    if (found.role == ROLE_NONE)
        report_open_block(lexer, found.cause, opening, "conditional", ".endif");
}

bool lexer_capture_body(struct lexer *lexer, struct macro *macro, enum body_kind kind)
{
    const char *start = scanner_cursor(lexer);
    bool is_macro = kind == BODY_MACRO;
    struct boundary end = find_boundary(start, is_macro ? macro_keywords : repetition_keywords);
    scanner_seek(lexer, skip_name(end.word), SCAN_STATEMENT);
    if (end.role == ROLE_NONE) {
        report_open_block(lexer, end.cause, lexer->where, is_macro ? "macro" : "repetition",
                          is_macro ? ".endm" : ".endr");
        return false;
    }
    macro->body = (struct text){start, (uint32_t)(end.line - start)};
    macro->body_where = lexer_location(lexer, start);
    return true;
}

void lexer_capture_block(struct lexer *lexer, const char *terminator, struct text *block, location *where)
{
    const char *start = scanner_cursor(lexer), *line = start;
    size_t length = strlen(terminator);
    for (; *line != '\r'; line = strchr(line, '\n') + 1) {
        const char *word = skip_blanks(line);
        if (*word == *terminator && strncasecmp(word, terminator, length) == 0 &&
            !is_name_character(word[length]))
            break;
    }
    *block = (struct text){start, (uint32_t)(line - start)};
    *where = lexer_location(lexer, start);
    scanner_seek(lexer, skip_name(skip_blanks(line)), SCAN_STATEMENT);
    if (*line == '\r')
        report_open_block(lexer, NULL, lexer->where, "block", terminator);
    check_block_characters(lexer, *block);
}
