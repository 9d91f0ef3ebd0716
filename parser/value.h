/* Expressions while they are parsed. Each operation leaves its result in its first operand. Constants are
 * folded on the spot; only what is not known yet becomes a `struct expr`. */
#ifndef PARSER_VALUE_H
#define PARSER_VALUE_H

#include "parser/reader.h"

/* Turns the name of a constant into its value. Returns whether `value` is now an integer. */
static inline bool value_settle(struct token *value)
{
    if (value->kind == VALUE_NAME) {
        const struct symbol *symbol = value->name->symbol;
        if (!symbol || symbol->kind != SYMBOL_CONSTANT)
            return false;
        value->integer = symbol->value;
        value->kind = VALUE_INTEGER;
    }
    return value->kind == VALUE_INTEGER;
}

/* What the bitwise operators give is a bit pattern, like a hexadecimal number. */
static inline enum token_detail detail_of_result(enum expr_op op)
{
    bool is_bitwise = op == EXPR_AND || op == EXPR_OR || op == EXPR_OR_NOT || op == EXPR_XOR;
    return is_bitwise ? DETAIL_HEXADECIMAL : DETAIL_NONE;
}

static inline enum expr_op operator_of(const struct token *token)
{
    static const uint8_t operators[] = {
        [DETAIL_LOGICAL_OR] = EXPR_LOGICAL_OR,
        [DETAIL_LOGICAL_AND] = EXPR_LOGICAL_AND,
        [DETAIL_PLUS] = EXPR_ADD,
        [DETAIL_MINUS] = EXPR_SUBTRACT,
        [DETAIL_BAR] = EXPR_OR,
        [DETAIL_AMPERSAND] = EXPR_AND,
        [DETAIL_CARET] = EXPR_XOR,
        [DETAIL_BANG] = EXPR_OR_NOT,
        [DETAIL_PERCENT] = EXPR_REMAINDER,
        [DETAIL_MULTIPLY] = EXPR_MULTIPLY,
        [DETAIL_DIVIDE] = EXPR_DIVIDE,
        [DETAIL_SHIFT_LEFT] = EXPR_SHIFT_LEFT,
        [DETAIL_SHIFT_RIGHT] = EXPR_SHIFT_RIGHT,
        [DETAIL_EQUAL] = EXPR_EQUAL,
        [DETAIL_NOT_EQUAL] = EXPR_NOT_EQUAL,
        [DETAIL_LESS] = EXPR_LESS,
        [DETAIL_LESS_EQUAL] = EXPR_LESS_EQUAL,
        [DETAIL_GREATER] = EXPR_GREATER,
        [DETAIL_GREATER_EQUAL] = EXPR_GREATER_EQUAL,
    };
    return operators[token->detail];
}

/* `right` is NULL for a unary operator. */
void value_operate(struct reader *reader, struct token *left, enum expr_op op, struct token *right);

static inline void value_binary(struct reader *reader, struct token *left, struct token *sign,
                                struct token *right)
{
    const enum expr_op op = operator_of(sign);
    left->detail = detail_of_result(op);
    if (value_settle(left) && value_settle(right)) {
        if (op == EXPR_ADD) {
            left->integer = (int64_t)((uint64_t)left->integer + (uint64_t)right->integer);
            return;
        }
        int64_t result;
        if (!shift_wraps(op, right->integer) && expr_fold(op, left->integer, right->integer, &result)) {
            left->integer = result;
            return;
        }
    }
    value_operate(reader, left, op, right);
}

/* These leave their result in the token that comes first. */
void value_unary(struct reader *reader, struct token *sign, struct token *operand);
void value_group(struct reader *reader, struct token *bracket, struct token *inner);
void value_function(struct reader *reader, struct token *name, struct token *arguments);
void value_specify(struct reader *reader, struct token *value, struct token *specifier);
void value_here(struct reader *reader, struct token *dot);
void value_numeric_label(struct reader *reader, struct token *reference);
/* Where no register can stand, `v1` is a symbol. */
void value_respell(struct reader *reader, struct token *register_token);

struct expr *value_expr(struct reader *reader, const struct token *value);

/* Turns `value` into an integer if its value is known, and returns whether it is one. As in LLVM, a distance
 * between labels is not known here, so as an operand it takes a literal however small it is. */
bool value_fold(struct reader *reader, struct token *value);
/* The same, but distances count, and it reports why not. */
bool value_require(struct reader *reader, struct token *value);

#endif
