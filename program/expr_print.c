/* Expressions, symbols and strings as source text. */
#include "program/builtins.h"

static const char *const operator_texts[] = {
    [EXPR_NEGATE] = "-",       [EXPR_COMPLEMENT] = "~",
    [EXPR_LOGICAL_NOT] = "!",  [EXPR_ADD] = "+",
    [EXPR_SUBTRACT] = "-",     [EXPR_MULTIPLY] = "*",
    [EXPR_DIVIDE] = "/",       [EXPR_REMAINDER] = "%",
    [EXPR_SHIFT_LEFT] = "<<",  [EXPR_SHIFT_RIGHT] = ">>",
    [EXPR_AND] = "&",          [EXPR_OR] = "|",
    [EXPR_OR_NOT] = "!",       [EXPR_XOR] = "^",
    [EXPR_LOGICAL_AND] = "&&", [EXPR_LOGICAL_OR] = "||",
    [EXPR_EQUAL] = "==",       [EXPR_NOT_EQUAL] = "!=",
    [EXPR_LESS] = "<",         [EXPR_LESS_EQUAL] = "<=",
    [EXPR_GREATER] = ">",      [EXPR_GREATER_EQUAL] = ">=",
};

void print_quoted(const char *text, size_t length, struct buffer *out)
{
    buffer_add_char(out, '"');
    for (size_t i = 0; i < length; i++) {
        unsigned char character = (unsigned char)text[i];
        if (character == '"' || character == '\\')
            buffer_add_char(out, '\\');
        if (character >= ' ' && character != 0x7f)
            buffer_add_char(out, text[i]);
        else
            buffer_printf(out, "\\%03o", character);
    }
    buffer_add_char(out, '"');
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_letter(char character)
{
    return ((character | ' ') >= 'a' && (character | ' ') <= 'z') || character == '_' || character == '.';
}

static bool reads_as_register(struct name *name)
{
    static const char *const files[] = {"v", "s", "a", "acc", "ttmp"};
    if (name->text[0] == '.' || name->text[0] == '_')
        return false;
    for (unsigned i = 0; i < COUNT_OF(files); i++) {
        size_t length = strlen(files[i]);
        if (strncmp(name->text, files[i], length) == 0 && is_digit(name->text[length]))
            return true;
    }
    struct reg reg;
    return register_named(isa_word(name), &reg);
}

static bool needs_quotes(struct name *name)
{
    const char *text = name->text;
    if (!is_letter(text[0]) || (text[0] == '.' && (!text[1] || is_digit(text[1]))))
        return true;
    for (uint32_t i = 1; i < name->length; i++) {
        if (!is_name_character(text[i]))
            return true;
    }
    return reads_as_register(name);
}

void symbol_print(const struct symbol *symbol, struct buffer *out)
{
    if (!symbol->name) {
        buffer_add_string(out, ".Ltmp");
        buffer_add_decimal(out, symbol->index);
    } else if (needs_quotes(symbol->name)) {
        print_quoted(symbol->name->text, symbol->name->length, out);
    } else {
        buffer_add(out, symbol->name->text, symbol->name->length);
    }
}

static bool is_number(const struct expr *expr, int64_t *value)
{
    if (expr->op == EXPR_CONSTANT)
        *value = expr->constant;
    else if (expr->op == EXPR_SYMBOL && expr->symbol->kind == SYMBOL_CONSTANT && !expr->specifier)
        *value = expr->symbol->value;
    else
        return false;
    return true;
}

static bool is_sum(const struct expr *expr)
{
    return expr->op == EXPR_ADD || expr->op == EXPR_SUBTRACT;
}

static void print_operand(const struct expr *expr, struct buffer *out)
{
    int64_t value;
    bool bare = is_number(expr, &value) ? value >= 0 : expr->op == EXPR_SYMBOL || expr->op == EXPR_FUNCTION;
    if (!bare)
        buffer_add_char(out, '(');
    expr_print(expr, out);
    if (!bare)
        buffer_add_char(out, ')');
}

static void print_call(const struct expr *expr, struct buffer *out)
{
    buffer_add_string(out, expr_functions[expr->function].name);
    for (uint32_t i = 0; i < expr->count; i++) {
        buffer_add_string(out, i ? ", " : "(");
        expr_print(expr->arguments[i], out);
    }
    buffer_add_char(out, ')');
}

void expr_print(const struct expr *expr, struct buffer *out)
{
    int64_t value;
    if (is_number(expr, &value)) {
        buffer_add_decimal(out, value);
    } else if (expr->op == EXPR_SYMBOL) {
        symbol_print(expr->symbol, out);
        if (expr->specifier) {
            buffer_add_char(out, '@');
            buffer_add_string(out, expr_specifier_name(expr->specifier));
        }
    } else if (expr->op == EXPR_FUNCTION) {
        print_call(expr, out);
    } else if (!expr->right) {
        buffer_add_string(out, operator_texts[expr->op]);
        print_operand(expr->left, out);
    } else {
        (is_sum(expr) && is_sum(expr->left) ? expr_print : print_operand)(expr->left, out);
        buffer_add_string(out, operator_texts[expr->op]);
        print_operand(expr->right, out);
    }
}
