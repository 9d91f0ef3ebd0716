/* `.if` in all its forms. The lexer passes over the branches that are not taken, and stops at the directive
 * that ends each. A condition with an error ends the reading, since the lines below need what one of its
 * branches defines. */
#include "lexer/limits.h"
#include "parser/reader.h"

/* The outcomes for which a test holds. */
enum { IF_NEGATIVE = 1, IF_ZERO = 2, IF_POSITIVE = 4, IF_NONZERO = IF_NEGATIVE | IF_POSITIVE };
enum { IF_NOT, IF_SO };

enum verdict { VERDICT_FALSE, VERDICT_TRUE, VERDICT_FAULTY };

static void skip(struct reader *reader, enum skip how_far)
{
    lexer_skip(&reader->lexer, how_far, VEC_LAST(&reader->conditionals)->where);
}

static void decide(struct reader *reader, enum verdict verdict)
{
    VEC_LAST(&reader->conditionals)->seeking = verdict == VERDICT_FALSE;
    if (verdict == VERDICT_FALSE)
        skip(reader, SKIP_TO_NEXT_BRANCH);
    else if (verdict == VERDICT_FAULTY)
        reader->lexer.lost = true;
}

static void open_conditional(struct parser *parser, enum verdict verdict)
{
    struct reader *reader = reader_of(parser);
    if (reader->conditionals.count == MAX_CONDITIONAL_DEPTH) {
        lexer_error(&reader->lexer, reader->lexer.where,
                    "conditionals nest more than %d deep; does one lack its '.endif'?",
                    MAX_CONDITIONAL_DEPTH);
        reader->lexer.lost = true;
        return;
    }
    *VEC_PUSH(reader->arena, &reader->conditionals) = (struct conditional){.where = reader->lexer.where};
    decide(reader, verdict);
}

static enum verdict verdict_on(const struct directive *directive, bool fact)
{
    return fact == (directive->variant == IF_SO) ? VERDICT_TRUE : VERDICT_FALSE;
}

static enum verdict test_sign(struct parser *parser, const struct directive *directive,
                              const struct statement *statement)
{
    int64_t value;
    if (!expect_arguments(parser, statement, 1, 1) ||
        !argument_constant(parser, statement->arguments, &value))
        return VERDICT_FAULTY;
    int sign = value < 0 ? IF_NEGATIVE : IF_POSITIVE;
    return directive->variant & (value ? sign : IF_ZERO) ? VERDICT_TRUE : VERDICT_FALSE;
}

static void if_sign(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    open_conditional(parser, test_sign(parser, directive, statement));
}

/* A symbol that was set to an undefined one, plus or minus a constant, is undefined too. Sources use that to
 * retire a name. */
static bool is_defined(const struct symbol *symbol)
{
    for (int steps = 0; symbol && symbol->kind == SYMBOL_VARIABLE && steps < MAX_EXPR_DEPTH; steps++) {
        const struct expr *expr = symbol->expr;
        while (expr->op != EXPR_SYMBOL) {
            if (expr->op == EXPR_CONSTANT || expr->op == EXPR_FUNCTION)
                return true;
            if (!expr->right || expr->right->op == EXPR_CONSTANT)
                expr = expr->left;
            else if (expr->left->op == EXPR_CONSTANT)
                expr = expr->right;
            else
                return true;
        }
        symbol = expr->symbol;
    }
    return symbol && symbol->kind != SYMBOL_UNDEFINED;
}

static void if_defined(struct parser *parser, const struct directive *directive,
                       const struct statement *statement)
{
    const struct name *name =
        expect_arguments(parser, statement, 1, 1) ? argument_name(parser, statement->arguments) : NULL;
    open_conditional(parser, name ? verdict_on(directive, is_defined(name->symbol)) : VERDICT_FAULTY);
}

static void if_blank(struct parser *parser, const struct directive *directive,
                     const struct statement *statement)
{
    (void)statement;
    open_conditional(parser, verdict_on(directive, lexer_rest_of_line(&reader_of(parser)->lexer).size == 0));
}

static bool same_text(struct text a, struct text b)
{
    return a.size == b.size && memcmp(a.at, b.at, a.size) == 0;
}

static void if_same_text(struct parser *parser, const struct directive *directive,
                         const struct statement *statement)
{
    struct text first, second;
    if (lexer_split_rest_of_line(&reader_of(parser)->lexer, &first, &second)) {
        open_conditional(parser, verdict_on(directive, same_text(first, second)));
        return;
    }
    diag_error(parser->diags, statement->where, "'%s' needs two texts with a comma between them",
               directive->name);
    open_conditional(parser, VERDICT_FAULTY);
}

static enum verdict test_strings(struct parser *parser, const struct directive *directive,
                                 const struct statement *statement)
{
    struct text texts[2];
    if (!expect_arguments(parser, statement, 2, 2))
        return VERDICT_FAULTY;
    for (size_t index = 0; index < COUNT_OF(texts); index++) {
        if (!argument_quoted_text(parser, &statement->arguments[index], &texts[index]))
            return VERDICT_FAULTY;
    }
    return verdict_on(directive, same_text(texts[0], texts[1]));
}

static void if_same_string(struct parser *parser, const struct directive *directive,
                           const struct statement *statement)
{
    open_conditional(parser, test_strings(parser, directive, statement));
}

static struct conditional *innermost(struct reader *reader)
{
    if (reader->conditionals.count)
        return VEC_LAST(&reader->conditionals);
    lexer_error(&reader->lexer, reader->lexer.where, "'%s' has no '.if' before it", reader->lexer.head->text);
    return NULL;
}

/* The conditional that this `.else` or `.elseif` continues. */
static struct conditional *next_branch(struct reader *reader)
{
    struct conditional *conditional = innermost(reader);
    if (conditional && conditional->saw_else)
        lexer_error(&reader->lexer, reader->lexer.where, "'%s' cannot follow '.else'",
                    reader->lexer.head->text);
    return conditional;
}

/* The lexer has the condition parsed only if it skipped to here. After a branch that was taken, it
 * is text. */
static void else_if(struct parser *parser, const struct directive *directive,
                    const struct statement *statement)
{
    struct reader *reader = reader_of(parser);
    const struct conditional *conditional = next_branch(reader);
    if (conditional && conditional->seeking) {
        decide(reader, test_sign(parser, directive, statement));
        return;
    }
    lexer_rest_of_line(&reader->lexer);
    if (conditional)
        skip(reader, SKIP_TO_ENDIF);
}

static void otherwise(struct parser *parser, const struct directive *directive,
                      const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    struct conditional *conditional = next_branch(reader);
    if (!conditional)
        return;
    if (!lexer_failed(&reader->lexer))
        expect_arguments(parser, statement, 0, 0);
    conditional->saw_else = true;
    if (conditional->seeking)
        conditional->seeking = false;
    else
        skip(reader, SKIP_TO_ENDIF);
}

static void end_if(struct parser *parser, const struct directive *directive,
                   const struct statement *statement)
{
    (void)directive;
    struct reader *reader = reader_of(parser);
    if (!innermost(reader))
        return;
    reader->conditionals.count--;
    if (statement->count)
        expect_arguments(parser, statement, 0, 0);
}

void abandon_conditional(struct reader *reader, const struct directive *directive)
{
    for (const struct directive *row = conditional_directives; row->name; row++)
        reader->lexer.lost |= row == directive;
}

void leave_conditionals(struct reader *reader, location from)
{
    while (reader->conditionals.count && VEC_LAST(&reader->conditionals)->where >= from)
        reader->conditionals.count--;
}

void report_open_conditionals(struct reader *reader)
{
    if (reader->conditionals.count)
        diag_error(reader->parser.diags, VEC_LAST(&reader->conditionals)->where,
                   "this conditional has no '.endif'");
}

const struct directive conditional_directives[] = {
    {".if", if_sign, SYNTAX_VALUES, IF_NONZERO, NULL},
    {".ifne", if_sign, SYNTAX_VALUES, IF_NONZERO, NULL},
    {".ifeq", if_sign, SYNTAX_VALUES, IF_ZERO, NULL},
    {".ifgt", if_sign, SYNTAX_VALUES, IF_POSITIVE, NULL},
    {".ifge", if_sign, SYNTAX_VALUES, IF_POSITIVE | IF_ZERO, NULL},
    {".iflt", if_sign, SYNTAX_VALUES, IF_NEGATIVE, NULL},
    {".ifle", if_sign, SYNTAX_VALUES, IF_NEGATIVE | IF_ZERO, NULL},
    {".ifdef", if_defined, SYNTAX_VALUES, IF_SO, NULL},
    {".ifndef", if_defined, SYNTAX_VALUES, IF_NOT, NULL},
    {".ifnotdef", if_defined, SYNTAX_VALUES, IF_NOT, NULL},
    {".ifb", if_blank, SYNTAX_TEXT, IF_SO, NULL},
    {".ifnb", if_blank, SYNTAX_TEXT, IF_NOT, NULL},
    {".ifc", if_same_text, SYNTAX_TEXT, IF_SO, NULL},
    {".ifnc", if_same_text, SYNTAX_TEXT, IF_NOT, NULL},
    {".ifeqs", if_same_string, SYNTAX_MESSAGE, IF_SO, NULL},
    {".ifnes", if_same_string, SYNTAX_MESSAGE, IF_NOT, NULL},
    {".elseif", else_if, SYNTAX_TEXT, IF_NONZERO, NULL},
    {".else", otherwise, SYNTAX_VALUES, 0, NULL},
    {".endif", end_if, SYNTAX_VALUES, 0, NULL},
    {0},
};
