#include "lexer/stray.h"

#include "base/suggestion.h"
#include "base/utf8.h"
#include "lexer/hash_line.h"
#include "lexer/input.h"

enum { LONGEST_CHARACTER = 4 };

/* What word processors and web pages put in place of plain characters. */
static const struct lookalike {
    uint32_t first, last;
    const char *what, *advice;
} lookalikes[] = {
    {0x00a0, 0x00a0, "no-break space", "write a plain space instead"},
    {0x202f, 0x202f, "no-break space", "write a plain space instead"},
    {0x2000, 0x200a, "typographic space", "write a plain space instead"},
    {0x3000, 0x3000, "wide space", "write a plain space instead"},
    {0x200b, 0x200b, "zero-width space", "delete it"},
    {0x200c, 0x200f, "invisible character", "delete it"},
    {0x202a, 0x202e, "invisible character", "delete it"},
    {0x2060, 0x206f, "invisible character", "delete it"},
    {0xfeff, 0xfeff, "byte order mark", "delete it, or start a new line before it"},
    {0x00ad, 0x00ad, "soft hyphen", "write '-' instead, or delete it"},
    {0x0085, 0x0085, "line separator", "write a plain line end instead"},
    {0x2028, 0x2029, "line separator", "write a plain line end instead"},
    {0x2010, 0x2015, "dash", "write '-' instead"},
    {0x2212, 0x2212, "minus sign", "write '-' instead"},
    {0x2018, 0x201b, "curly quote", "write a plain ' instead"},
    {0x201c, 0x201f, "curly quote", "write a plain \" instead"},
    {0x00d7, 0x00d7, "multiplication sign", "write '*' instead"},
    {0x2217, 0x2217, "asterisk operator", "write '*' instead"},
    {0xfb00, 0xfb04, "ligature", "write its letters instead"},
    {0xff01, 0xff5e, "full-width character", "write the ASCII one instead"},
};

static const struct lookalike *lookalike_of(uint32_t code)
{
    for (const struct lookalike *known = lookalikes; known < lookalikes + COUNT_OF(lookalikes); known++) {
        if (code >= known->first && code <= known->last)
            return known;
    }
    return NULL;
}

/* A byte that is no UTF-8 most likely comes from Windows-1252, which is Latin-1 with quotes and dashes. */
static struct character character_at(const char *text)
{
    static const uint16_t from_0x91[] = {0x2018, 0x2019, 0x201c, 0x201d, 0x2022, 0x2013, 0x2014};
    struct character character = utf8_read(text, strnlen(text, LONGEST_CHARACTER));
    if (!character.length && character.code - 0x91 < COUNT_OF(from_0x91))
        character.code = from_0x91[character.code - 0x91];
    return character;
}

static const char *describe(struct lexer *lexer, const char *text)
{
    struct arena *arena = &lexer->job->arena;
    struct character character = character_at(text);
    const struct lookalike *known = lookalike_of(character.code);
    const char *byte =
        character.length ? "" : arena_format(arena, " (byte 0x%02x in Windows-1252)", (unsigned char)*text);
    if (known)
        return arena_format(arena, "%s U+%04X%s; %s", known->what, character.code, byte, known->advice);
    if (character.code < 0x80)
        return arena_format(arena, "control character U+%04X; delete it", character.code);
    return arena_format(arena, "character U+%04X%s; only comments and strings may go beyond ASCII",
                        character.code, byte);
}

static void report_backslash(struct lexer *lexer, const char *text)
{
    location where = lexer_location(lexer, text);
    if (lexer_failed(lexer))
        return;
    if (*skip_blanks(text + 1) == '\n') {
        lexer_error(lexer, where, "a backslash does not continue a line; write the statement on one");
        lexer->lost = true;
        return;
    }
    lexer_error(lexer, where, "%s is not a parameter of a macro around it", lexer_describe(lexer, where));
    if (!diag_wants_hint(&lexer->job->diags))
        return;
    struct suggestion suggestion = suggestion_start(text + 1, (size_t)(skip_name(text + 1) - text - 1));
    const struct name *nearest = NULL, *prefix = NULL;
    VEC_EACH (input, &lexer->inputs) {
        for (uint32_t index = 0; input->macro && index < input->macro->parameter_count; index++) {
            const struct name *name = input->macro->parameters[index].name;
            if (name->length < suggestion.length && memcmp(name->text, text + 1, name->length) == 0 &&
                strchr("_.", text[1 + name->length]))
                prefix = name;
            else if (suggestion_consider(&suggestion, name->text, name->length))
                nearest = name;
        }
    }
    if (prefix)
        diag_hint(&lexer->job->diags, "write '\\%s\\()' to end the parameter's name there", prefix->text);
    else if (nearest)
        diag_hint(&lexer->job->diags, "did you mean '\\%s'?", nearest->text);
}

void report_stray_character(struct lexer *lexer, const char *text)
{
    location where = lexer_location(lexer, text);
    if (*text == '"') {
        lexer_error(lexer, where, "this string has no closing quote on its line");
    } else if (*text == '\\') {
        report_backslash(lexer, text);
    } else if (*text == '#') {
        lexer_error(lexer, where, "'#' starts a comment only at the start of a line; write ';' or '//'");
    } else if (*text == '\'') {
        lexer_error(lexer, where, "single quotes hold one character; write a string in double quotes");
    } else if (*text > ' ' && *text <= '~') {
        lexer_error(lexer, where, "stray '%c'", *text);
    } else {
        /* What brought one such character brought more, and the lines that they spoil would draw
         * errors too. */
        lexer_error(lexer, where, "stray %s", describe(lexer, text));
        lexer->lost = true;
    }
}

void check_block_characters(struct lexer *lexer, struct text block)
{
    for (const char *at = block.at, *end = at + block.size; at < end; at++) {
        if ((at == block.at || at[-1] == '\n') && *skip_blanks(at) == '#')
            check_hash_comment(lexer, skip_blanks(at));
        if (*at == '"' || *at == '\'') {
            const char *close = at + 1 + strcspn(at + 1, *at == '"' ? "\"\n" : "'\n");
            at = *close == '\n' ? at : close;
        } else if (*at == ';' || *at == '#' || (at[0] == '/' && at[1] == '/')) {
            at = strchr(at, '\n');
        } else if ((unsigned char)*at > '~') {
            struct character character = character_at(at);
            if (lookalike_of(character.code)) {
                diag_warning(&lexer->job->diags, WARNING_LOOKALIKE_CHARACTER, lexer_location(lexer, at),
                             "the metadata has the %s", describe(lexer, at));
                return;
            }
            at += character.length ? character.length - 1 : 0;
        }
    }
}

void lexer_check_word_end(struct lexer *lexer)
{
    const char *next = scanner_cursor(lexer);
    if ((unsigned char)*next > '~' && !is_blank(next[-1]))
        report_stray_character(lexer, next);
}
