/* What the scanner hands to the grammar. */
#ifndef LEXER_TOKEN_H
#define LEXER_TOKEN_H

#include "base/names.h"
#include "base/source.h"

/* In the order of the grammar's declarations, which checks that they agree. */
enum token_type {
    TOKEN_END_OF_INPUT,
    TOKEN_REPORTED_ERROR,
    TOKEN_END_OF_LINE = 3,
    /* At the start of a statement. */
    TOKEN_LABEL,
    TOKEN_NUMERIC_LABEL,
    TOKEN_ASSIGNMENT,
    TOKEN_MNEMONIC,
    TOKEN_MACRO,
    TOKEN_VALUE_DIRECTIVE,
    TOKEN_WORD_DIRECTIVE,
    TOKEN_MESSAGE_DIRECTIVE,
    TOKEN_TEXT_DIRECTIVE,
    TOKEN_RANGE_DIRECTIVE,
    TOKEN_DEFINITION,
    TOKEN_ITERATION,
    /* Names. */
    TOKEN_NAME,
    TOKEN_NAMED_REGISTER,
    TOKEN_FUNCTION,
    TOKEN_MODIFIER,
    /* Other operands. */
    TOKEN_REGISTER,
    TOKEN_REGISTER_RANGE,
    TOKEN_RANGE_START,
    TOKEN_WWM_VGPR, /* `%name`, while that is the name's `operand_token` */
    TOKEN_WWM_RANGE_START,
    TOKEN_INTEGER,
    TOKEN_FLOAT,
    TOKEN_STRING,
    TOKEN_DOT,
    TOKEN_LABEL_REFERENCE,
    TOKEN_SPECIFIER,
    /* A register, a name or a number together with the comma or the line's end after it, where it is a whole
     * operand of an instruction. This halves the grammar's work on most. A directive's only number is one
     * too. */
    TOKEN_PLAIN_OPERAND,
    TOKEN_LAST_PLAIN_OPERAND,
    TOKEN_RECALLED, /* operands that the parser knew, with neither of those after them */
    /* Punctuation. */
    TOKEN_COMMA,
    TOKEN_COLON,
    TOKEN_DOUBLE_COLON,
    TOKEN_COLON_BRACKET,
    TOKEN_EQUALS,
    TOKEN_OPEN,
    TOKEN_CLOSE,
    TOKEN_OPEN_BRACE,
    TOKEN_CLOSE_BRACE,
    TOKEN_OPEN_BRACKET,
    TOKEN_CLOSE_BRACKET,
    TOKEN_CLOSE_HALF,
    /* Operators. Those that the grammar treats alike share a type. */
    TOKEN_LOGICAL_OR,
    TOKEN_LOGICAL_AND,
    TOKEN_COMPARISON,
    TOKEN_PLUS,
    TOKEN_MINUS,
    TOKEN_BAR,
    TOKEN_AMPERSAND,
    TOKEN_CARET,
    TOKEN_BANG,
    TOKEN_PRODUCT,
    TOKEN_PERCENT,
    TOKEN_TILDE,
};

/* Tells apart the tokens of one type, and all operators. */
enum token_detail {
    DETAIL_NONE,
    DETAIL_HEXADECIMAL,
    DETAIL_FORWARD, /* `1f` rather than `1b` */
    DETAIL_LOW_HALF,
    DETAIL_HIGH_HALF,
    DETAIL_LOGICAL_OR,
    DETAIL_LOGICAL_AND,
    DETAIL_PLUS,
    DETAIL_MINUS,
    DETAIL_BAR,
    DETAIL_AMPERSAND,
    DETAIL_CARET,
    DETAIL_BANG,
    DETAIL_TILDE,
    DETAIL_PERCENT,
    DETAIL_MULTIPLY,
    DETAIL_DIVIDE,
    DETAIL_SHIFT_LEFT,
    DETAIL_SHIFT_RIGHT,
    DETAIL_EQUAL,
    DETAIL_NOT_EQUAL,
    DETAIL_LESS,
    DETAIL_LESS_EQUAL,
    DETAIL_GREATER,
    DETAIL_GREATER_EQUAL,
};

enum value_kind {
    VALUE_INTEGER,
    VALUE_NAME,
    VALUE_STRING, /* in `name`, with its escapes resolved */
    VALUE_FLOAT,
    VALUE_NEGATED_FLOAT, /* minus `real`; in integer arithmetic, minus its bits */
    VALUE_EXPR,
    VALUE_REGISTER,
    VALUE_RECALLED, /* operands that the parser has taken already */
};

/* A token's value, and that of every rule of the grammar. A number or a name is an expression as it is. */
struct token {
    union {
        int64_t integer;
        double real;
        struct name *name;
        struct expr *expr;
        struct {
            uint32_t first, last; /* registers, or places on the stack of arguments */
        };
    };
    location where;
    uint8_t kind;
    uint8_t detail;
    char letter; /* the first of a register's name */
};

#endif
