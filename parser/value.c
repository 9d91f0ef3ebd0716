#include "parser/value.h"

static void become_expr(struct token *value, struct expr *expr)
{
    value->expr = expr;
    value->kind = VALUE_EXPR;
}

static bool is_float(const struct token *value)
{
    return value->kind == VALUE_FLOAT || value->kind == VALUE_NEGATED_FLOAT;
}

/* In integer arithmetic a float stands for its bits. */
static bool settle_number(struct token *value)
{
    if (value->kind == VALUE_NEGATED_FLOAT)
        value->integer = (int64_t) - (uint64_t)value->integer;
    if (is_float(value))
        value->kind = VALUE_INTEGER;
    if (value->kind == VALUE_STRING)
        value->kind = VALUE_NAME;
    return value_settle(value);
}

static void report_float(struct reader *reader, const struct token *value)
{
    diag_harm(reader->parser.diags, WARNING_FLOAT_AS_INTEGER, value->where,
              "expressions have only integers, so this computes with the bits of the double %g and not its "
              "value; write the result as one number, directly in the operand",
              value->real);
}

struct expr *value_expr(struct reader *reader, const struct token *value)
{
    struct program *program = reader->parser.program;
    if (value->kind == VALUE_NEGATED_FLOAT)
        report_float(reader, value);
    struct token settled = *value;
    if (settle_number(&settled))
        return expr_constant(program, settled.integer, value->where);
    if (settled.kind == VALUE_EXPR)
        return settled.expr;
    return expr_symbol(program, program_symbol(program, value->name, value->where), SPECIFIER_NONE,
                       value->where);
}

void value_operate(struct reader *reader, struct token *left, enum expr_op op, struct token *right)
{
    int64_t result;
    left->detail = detail_of_result(op);
    if (right && op >= EXPR_ADD && op <= EXPR_REMAINDER && (is_float(left) || is_float(right)))
        report_float(reader, is_float(left) ? left : right);
    if (settle_number(left) && (!right || settle_number(right)) &&
        expr_fold(op, left->integer, right ? right->integer : 0, &result)) {
        if (right && shift_wraps(op, right->integer))
            warn_of_shift(reader->parser.program, right->integer, right->where);
        left->integer = result;
    } else if (!lexer_failed(&reader->lexer)) {
        struct expr *first = value_expr(reader, left), *second = right ? value_expr(reader, right) : NULL;
        become_expr(left, expr_operator(reader->parser.program, op, first, second, left->where));
    }
}

static void take_place_of(struct token *token, const struct token *value)
{
    location where = token->where;
    *token = *value;
    token->where = where;
}

void value_unary(struct reader *reader, struct token *sign, struct token *operand)
{
    const enum expr_op op = sign->detail == DETAIL_MINUS   ? EXPR_NEGATE
                            : sign->detail == DETAIL_TILDE ? EXPR_COMPLEMENT
                                                           : EXPR_LOGICAL_NOT;
    take_place_of(sign, operand);
    if (op == EXPR_NEGATE && sign->kind == VALUE_FLOAT)
        sign->kind = VALUE_NEGATED_FLOAT;
    else
        value_operate(reader, sign, op, NULL);
}

void value_group(struct reader *reader, struct token *bracket, struct token *inner)
{
    take_place_of(bracket, inner);
    if (inner->kind == VALUE_NEGATED_FLOAT)
        report_float(reader, inner);
    if (bracket->kind != VALUE_INTEGER && !settle_number(bracket))
        become_expr(bracket, value_expr(reader, bracket));
}

void value_function(struct reader *reader, struct token *name, struct token *arguments)
{
    uint32_t count = reader->arguments.count - arguments->first;
    reader->arguments.count = arguments->first;
    if (lexer_failed(&reader->lexer))
        return;
    struct expr **exprs = ARENA_ARRAY(reader->arena, struct expr *, count);
    for (uint32_t index = 0; index < count; index++)
        exprs[index] = reader->arguments.at[arguments->first + index].expr;
    unsigned function = expr_function_named(name->name->text);
    become_expr(name, expr_function(reader->parser.program, function, exprs, count, name->where));
}

/* Gives the specifier to each symbol of a tree that this statement has made, and counts them. */
static unsigned specify(struct reader *reader, struct expr *expr, enum specifier specifier)
{
    if (expr->op == EXPR_CONSTANT || expr->op == EXPR_FUNCTION)
        return 0;
    if (expr->op != EXPR_SYMBOL)
        return specify(reader, expr->left, specifier) +
               (expr->right ? specify(reader, expr->right, specifier) : 0);
    if (expr->specifier != SPECIFIER_NONE)
        lexer_error(&reader->lexer, expr->where, "this symbol has two relocation specifiers");
    expr->specifier = (uint8_t)specifier;
    return 1;
}

void value_specify(struct reader *reader, struct token *value, struct token *specifier)
{
    struct program *program = reader->parser.program;
    enum specifier meaning = expr_specifier_named(specifier->name->text, specifier->name->length);
    if (meaning == SPECIFIER_NONE)
        lexer_error(
            &reader->lexer, specifier->where,
            "unknown relocation specifier '@%.40s'; expected one like @rel32@lo, @gotpcrel32@hi or @abs64",
            specifier->name->text);
    if (lexer_failed(&reader->lexer))
        return;
    if (value->kind == VALUE_NAME || value->kind == VALUE_STRING)
        become_expr(value, expr_symbol(program, program_symbol(program, value->name, value->where), meaning,
                                       value->where));
    else if (value->kind != VALUE_EXPR || !specify(reader, value->expr, meaning))
        lexer_error(&reader->lexer, specifier->where, "a relocation specifier needs a symbol before it");
}

void value_here(struct reader *reader, struct token *dot)
{
    struct program *program = reader->parser.program;
    struct symbol *here = program_here(program, reader->parser.section, dot->where);
    become_expr(dot, expr_symbol(program, here, SPECIFIER_NONE, dot->where));
}

void value_numeric_label(struct reader *reader, struct token *reference)
{
    struct program *program = reader->parser.program;
    if (lexer_failed(&reader->lexer))
        return;
    struct symbol *label = program_numeric_label(program, reference->integer,
                                                 reference->detail == DETAIL_FORWARD, reference->where);
    if (label)
        become_expr(reference, expr_symbol(program, label, SPECIFIER_NONE, reference->where));
}

void value_respell(struct reader *reader, struct token *register_token)
{
    *register_token = (struct token){.kind = VALUE_NAME,
                                     .name = lexer_name_at(&reader->lexer, register_token->where),
                                     .where = register_token->where};
}

bool value_fold(struct reader *reader, struct token *value)
{
    if (settle_number(value))
        return true;
    const struct expr *expr = value->expr;
    if (value->kind == VALUE_NAME) {
        const struct symbol *symbol = value->name->symbol;
        if (!symbol || symbol->kind != SYMBOL_VARIABLE)
            return false;
        expr = symbol->expr;
    }
    int64_t result;
    if (lexer_failed(&reader->lexer) || !expr_known(reader->parser.program, expr, &result))
        return false;
    value->integer = result;
    value->kind = VALUE_INTEGER;
    return true;
}

bool value_require(struct reader *reader, struct token *value)
{
    if (settle_number(value))
        return true;
    int64_t result = 0;
    bool known = !lexer_failed(&reader->lexer) &&
                 expr_require(reader->parser.program, value_expr(reader, value), &result);
    value->integer = result;
    value->kind = VALUE_INTEGER;
    return known;
}
