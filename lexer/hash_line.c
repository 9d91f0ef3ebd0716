/* Comments also start with "if", "else" or "define", so a directive is told by what follows its name. With a
 * blank after the `#`, which is how comments are written, that must leave no doubt. */
#include "lexer/hash_line.h"

#include <ctype.h>

#include "lexer/input.h"

enum verdict {
    IS_PROSE,
    MAY_OPEN,  /* `# if lane < 32` is pseudo-code, unless `# endif` follows */
    MAY_CLOSE, /* `# endif` */
    CONTINUES, /* `#else`, which is no news after its `#if` */
    IS_DOUBTFUL,
    IS_DIRECTIVE,
};

static bool ends_directive(const char *at)
{
    at = skip_blanks(at);
    return ends_statement(at) || (at[0] == '/' && at[1] == '*');
}

static bool is_word(const char *start, const char *word)
{
    return (size_t)(skip_name(start) - start) == strlen(word) && memcmp(start, word, strlen(word)) == 0;
}

static bool is_in_capitals(const char *at, const char *end)
{
    while (at < end && !islower((unsigned char)*at))
        at++;
    return at == end;
}

/* Prose has two words in a row, or ends in a mark. */
static bool is_expression(const char *at)
{
    bool after_operand = false;
    while (!ends_directive(at)) {
        const char *start = skip_blanks(at);
        const bool is_operand = is_name_character(*start);
        if (is_operand && after_operand)
            return false;
        after_operand = is_operand ? !is_word(start, "defined") : *start == ')';
        at = is_operand ? skip_name(start) : start + 1;
    }
    return after_operand;
}

/* Each of these judges the text after a directive's name. `tight` is true if no blank follows the `#`. */

static enum verdict judge_if(const char *rest, bool tight)
{
    if (!is_expression(rest))
        return tight ? IS_DOUBTFUL : IS_PROSE;
    const bool is_number = isdigit((unsigned char)*rest) && ends_directive(skip_name(rest));
    return tight || is_number || is_word(rest + (*rest == '!'), "defined") ? IS_DIRECTIVE : MAY_OPEN;
}

static enum verdict judge_elif(const char *rest, bool tight)
{
    return tight && is_expression(rest) ? CONTINUES : IS_PROSE;
}

static enum verdict judge_else(const char *rest, bool tight)
{
    return tight && ends_directive(rest) ? CONTINUES : IS_PROSE;
}

static enum verdict judge_endif(const char *rest, bool tight)
{
    return !ends_directive(rest) ? IS_PROSE : tight ? CONTINUES : MAY_CLOSE;
}

static enum verdict judge_one_name(const char *rest, bool tight)
{
    return tight || (is_name_character(*rest) && ends_directive(skip_name(rest))) ? IS_DIRECTIVE : IS_PROSE;
}

static enum verdict judge_define(const char *rest, bool tight)
{
    const char *end = skip_name(rest), *body = skip_blanks(end);
    if (end == rest)
        return IS_PROSE;
    const bool has_value = isdigit((unsigned char)*body) || *body == '(' || *body == '-';
    return tight || (is_in_capitals(rest, end) && (*end == '(' || (has_value && is_expression(body))))
               ? IS_DIRECTIVE
               : IS_PROSE;
}

static enum verdict judge_include(const char *rest, bool tight)
{
    const char *close = *rest == '"' || *rest == '<' ? rest + 1 + strcspn(rest + 1, "\">\n") : NULL;
    if (close && *close != '\n' && ends_directive(close + 1))
        return IS_DIRECTIVE;
    return !tight ? IS_PROSE : is_expression(rest) || close ? IS_DIRECTIVE : IS_DOUBTFUL;
}

static enum verdict judge_error(const char *rest, bool tight)
{
    (void)rest;
    return tight ? IS_DIRECTIVE : IS_PROSE;
}

/* The bytes are the same without it. */
static enum verdict judge_harmless(const char *rest, bool tight)
{
    (void)rest;
    return tight ? IS_DOUBTFUL : IS_PROSE;
}

static enum verdict judge(const char *hash)
{
    static const struct {
        const char *name;
        enum verdict (*judge)(const char *rest, bool tight);
    } directives[] = {
        {"if", judge_if},
        {"ifdef", judge_one_name},
        {"ifndef", judge_one_name},
        {"elif", judge_elif},
        {"elifdef", judge_elif},
        {"elifndef", judge_elif},
        {"else", judge_else},
        {"endif", judge_endif},
        {"define", judge_define},
        {"undef", judge_one_name},
        {"include", judge_include},
        {"error", judge_error},
        {"include_next", judge_include},
        {"import", judge_include},
        {"embed", judge_include},
        {"pragma", judge_harmless},
    };
    const char *name = skip_blanks(hash + 1);
    for (size_t index = 0; index < COUNT_OF(directives); index++) {
        if (is_word(name, directives[index].name))
            return directives[index].judge(skip_blanks(skip_name(name)), name == hash + 1);
    }
    return IS_PROSE;
}

/* One cure serves all such lines, so only the first is reported. */
static void report(struct lexer *lexer, enum fault_level level, location where)
{
    struct diags *diags = &lexer->job->diags;
    bool *reported = level == LEVEL_HARM ? &lexer->hash_lines.reported : &lexer->hash_lines.doubted;
    if (*reported || lexer->hash_lines.reported)
        return;
    const uint32_t allowed = diags->allowed;
    diag_report(diags, level, WARNING_PREPROCESSOR_LINE, where,
                "this line is for the C preprocessor, and is only a comment here; %s, or write .include, "
                ".set and .if",
                lexer_current_file(lexer) != lexer->inputs.at[0].path
                    ? "read this file with #include from one named *.S"
                    : "name the file *.S or give -x assembler-with-cpp before it");
    *reported = diags->allowed == allowed;
}

void check_hash_comment(struct lexer *lexer, const char *hash)
{
    struct hash_lines *seen = &lexer->hash_lines;
    const location where = lexer_location(lexer, hash);
    const enum verdict verdict = judge(hash);
    const bool continues = verdict == CONTINUES || (verdict == MAY_CLOSE && seen->opening);
    if (verdict == MAY_OPEN) {
        seen->opening = where;
    } else if (verdict == IS_DOUBTFUL) {
        report(lexer, LEVEL_DOUBT, where);
    } else if (verdict == IS_DIRECTIVE || (continues && !seen->had_directive)) {
        seen->had_directive = true;
        report(lexer, LEVEL_HARM, continues && seen->opening ? seen->opening : where);
    }
}
