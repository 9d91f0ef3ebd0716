/* Defining and leaving macros, and repetitions. The lexer keeps and replays their bodies. */
#include <strings.h>

#include "lexer/limits.h"
#include "parser/value.h"

enum { OVER_VALUES, OVER_CHARACTERS };

void begin_definition(struct reader *reader, const struct token *name)
{
    reader->definition = (struct macro){.name = name->name, .where = name->where};
    reader->parameters.count = 0;
}

void add_parameter(struct reader *reader, const struct token *name)
{
    struct lexer *lexer = &reader->lexer;
    if (reader->parameters.count == MAX_PARAMETERS) {
        lexer_error(lexer, name->where, "a macro may have at most %d parameters", MAX_PARAMETERS);
        return;
    }
    for (uint32_t index = 0; index < reader->parameters.count; index++) {
        const struct parameter *earlier = &reader->parameters.at[index];
        if (earlier->name == name->name)
            lexer_error(lexer, name->where, "there is already a parameter '%.60s'", name->name->text);
        if (earlier->variadic)
            lexer_error(lexer, name->where, "no parameter can follow a ':vararg' one");
    }
    *VEC_PUSH(reader->arena, &reader->parameters) = (struct parameter){.name = name->name};
}

void qualify_parameter(struct reader *reader, const struct token *qualifier)
{
    struct parameter *parameter = VEC_LAST(&reader->parameters);
    parameter->required = strcasecmp(qualifier->name->text, "req") == 0;
    parameter->variadic = strcasecmp(qualifier->name->text, "vararg") == 0;
    if (!parameter->required && !parameter->variadic)
        report_unexpected(reader, qualifier->where, "'req' or 'vararg'");
}

void read_default(struct reader *reader)
{
    VEC_LAST(&reader->parameters)->fallback = lexer_read_default(&reader->lexer);
}

/* The macro whose first line has just been read, with its body; or NULL. */
static struct macro *capture(struct reader *reader, enum body_kind kind)
{
    struct arena *arena = kind == BODY_MACRO ? reader->arena : lexer_repetition_arena(&reader->lexer);
    struct macro *macro = arena_copy(arena, &reader->definition, sizeof *macro);
    macro->arena = arena;
    macro->parameter_count = reader->parameters.count;
    macro->parameters =
        arena_copy(arena, reader->parameters.at, macro->parameter_count * sizeof *macro->parameters);
    return lexer_capture_body(&reader->lexer, macro, kind) ? macro : NULL;
}

static void define(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    (void)directive, (void)statement;
    struct macro *macro = capture(reader_of(parser), BODY_MACRO);
    if (!macro)
        return;
    if (!macro->name->macro) {
        macro->name->macro = macro;
        return;
    }
    diag_error(parser->diags, macro->where, "macro '%.60s' is already defined; remove it with .purgem first",
               macro->name->text);
    diag_note(parser->diags, macro->name->macro->where, "it was defined here");
}

static void purge(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct name *name =
        expect_arguments(parser, statement, 1, 1) ? argument_name(parser, statement->arguments) : NULL;
    if (name && name->macro)
        name->macro = NULL;
    else if (name)
        report_no_macro(reader_of(parser), name, statement->arguments->where);
}

void continue_call(struct reader *reader, struct token *value, location next)
{
    value_require(reader, value);
    lexer_continue_call(&reader->lexer, value->integer, next);
}

static void leave(struct parser *parser, const struct directive *directive, const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    if (!expect_arguments(parser, statement, 0, 0))
        return;
    location start = lexer_leave_expansion(&reader->lexer);
    if (start == NO_LOCATION)
        diag_error(parser->diags, statement->where, "'%s' is not inside a macro or a repetition",
                   directive->name);
    else
        leave_conditionals(reader, start);
}

/* The end of a body is taken with the body, so one that is read has no beginning. */
static void stray_end(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    diag_error(parser->diags, statement->where, "'%s' has no %s before it", directive->name,
               directive->variant == BODY_MACRO ? "'.macro'" : "'.rept', '.irp' or '.irpc'");
}

static void begin_repetition(struct reader *reader)
{
    begin_definition(reader, &(struct token){.name = reader->lexer.head, .where = reader->lexer.where});
}

static void repeat(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    int64_t count = 0;
    if (expect_arguments(parser, statement, 1, 1) &&
        argument_constant(parser, statement->arguments, &count) && count < 0)
        diag_error(parser->diags, statement->arguments->where, "the count is %lld, but cannot be negative",
                   (long long)count);
    begin_repetition(reader);
    struct macro *body = capture(reader, BODY_REPETITION);
    if (body && !lexer_failed(&reader->lexer))
        lexer_repeat(&reader->lexer, body, (uint64_t)count);
}

void begin_iteration(struct reader *reader, const struct token *name)
{
    begin_repetition(reader);
    add_parameter(reader, name);
    if (current_directive(reader)->variant == OVER_CHARACTERS)
        lexer_read_characters(&reader->lexer);
    else
        lexer_read_values(&reader->lexer);
}

static void iterate(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    (void)directive, (void)statement;
    struct reader *reader = reader_of(parser);
    struct macro *body = capture(reader, BODY_REPETITION);
    if (body)
        lexer_iterate(&reader->lexer, body);
}

/* So that its calls draw no errors of their own. */
static void define_faulty(struct reader *reader)
{
    struct name *name = reader->definition.name;
    if (reader->definition.where <= reader->lexer.where || name->macro)
        return;
    name->macro = ARENA_NEW(reader->arena, struct macro);
    *name->macro = (struct macro){.name = name, .where = reader->definition.where, .faulty = true};
    diag_covers(reader->parser.diags, name->macro);
}

void abandon_body(struct reader *reader, const struct directive *directive)
{
    struct macro dropped;
    if (directive->handle == define) {
        lexer_capture_body(&reader->lexer, &dropped, BODY_MACRO);
        define_faulty(reader);
    } else if (directive->handle == repeat || directive->handle == iterate) {
        lexer_capture_body(&reader->lexer, &dropped, BODY_REPETITION);
    }
}

static void choose_dialect(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    if (expect_arguments(parser, statement, 0, 0))
        reader_of(parser)->lexer.alternate_macros = directive->variant;
}

static void switch_macros(struct parser *parser, const struct directive *directive,
                          const struct statement *statement)
{
    if (expect_arguments(parser, statement, 0, 0))
        reader_of(parser)->lexer.ignores_macros = !directive->variant;
}

const struct directive macro_directives[] = {
    {".macro", define, SYNTAX_DEFINITION, 0, NULL},
    {".endm", stray_end, SYNTAX_IGNORED, BODY_MACRO, NULL},
    {".endmacro", stray_end, SYNTAX_IGNORED, BODY_MACRO, NULL},
    {".exitm", leave, SYNTAX_VALUES, 0, NULL},
    {".purgem", purge, SYNTAX_VALUES, 0, NULL},
    {".macros_on", switch_macros, SYNTAX_VALUES, true, NULL},
    {".macros_off", switch_macros, SYNTAX_VALUES, false, NULL},
    {".altmacro", choose_dialect, SYNTAX_VALUES, true, NULL},
    {".noaltmacro", choose_dialect, SYNTAX_VALUES, false, NULL},
    {".rept", repeat, SYNTAX_VALUES, 0, NULL},
    {".rep", repeat, SYNTAX_VALUES, 0, NULL},
    {".irp", iterate, SYNTAX_ITERATION, OVER_VALUES, NULL},
    {".irpc", iterate, SYNTAX_ITERATION, OVER_CHARACTERS, NULL},
    {".endr", stray_end, SYNTAX_IGNORED, BODY_REPETITION, NULL},
    {0},
};
