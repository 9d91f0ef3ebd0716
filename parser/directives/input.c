/* Directives about the reading itself: including a file, ending early, and messages to the user. */
#include "parser/reader.h"

bool argument_quoted_text(struct parser *parser, const struct argument *argument, struct text *text)
{
    if (argument->kind != ARG_STRING)
        return diag_error(parser->diags, argument->where, "expected a string in double quotes");
    *text = (struct text){argument->string, argument->count};
    return true;
}

static void include(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    (void)directive;
    struct lexer *lexer = &reader_of(parser)->lexer;
    const struct parse_options *options = parser->options;
    const struct argument *name = statement->arguments;
    struct text written;
    if (!expect_arguments(parser, statement, 1, 1) || !argument_quoted_text(parser, name, &written)) {
        lexer->lost = true;
        return;
    }
    struct file_contents file = {0};
    const char *problem =
        options->find_file(options->context, name->string, lexer_current_file(lexer), &file);
    if (!problem) {
        lexer_push_file(lexer, &file);
        return;
    }
    diag_error(parser->diags, name->where, "cannot include '%.200s': %s", name->string, problem);
    lexer->lost = true; /* all that it defines would be missed */
}

static void end(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    if (expect_arguments(parser, statement, 0, 0))
        lexer_stop(&reader_of(parser)->lexer);
}

static void stop(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    diag_error(parser->diags, statement->where, "stopped by '%s'", directive->name);
    lexer_stop(&reader_of(parser)->lexer);
}

static void complain(struct parser *parser, const struct directive *directive,
                     const struct statement *statement)
{
    const char *fallback = arena_format(reader_of(parser)->arena, "reached '%s'", directive->name);
    struct text text = {fallback, (uint32_t)strlen(fallback)};
    if (!expect_arguments(parser, statement, 0, 1) ||
        (statement->count && !argument_quoted_text(parser, statement->arguments, &text)))
        return;
    if (directive->variant == SEVERITY_ERROR)
        diag_error(parser->diags, statement->where, "%.*s", (int)text.size, text.at);
    else
        diag_warning(parser->diags, WARNING_USER_WARNING, statement->where, "%.*s", (int)text.size, text.at);
}

static void print(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct buffer *out = parser->options->printed;
    struct text text = {0};
    if (!expect_arguments(parser, statement, 1, 1) ||
        !argument_quoted_text(parser, statement->arguments, &text) || !out)
        return;
    buffer_add(out, text.at, text.size);
    buffer_add_char(out, '\n');
}

const struct directive input_directives[] = {
    {".include", include, SYNTAX_VALUES, 0, NULL},
    {".end", end, SYNTAX_VALUES, 0, NULL},
    {".abort", stop, SYNTAX_IGNORED, 0, NULL},
    {".err", complain, SYNTAX_IGNORED, SEVERITY_ERROR, NULL},
    {".error", complain, SYNTAX_MESSAGE, SEVERITY_ERROR, NULL},
    {".warning", complain, SYNTAX_MESSAGE, SEVERITY_WARNING, NULL},
    {".print", print, SYNTAX_MESSAGE, 0, NULL},
    {0},
};
