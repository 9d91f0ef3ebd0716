/* Expressions whose value was not known where they were written. Constants are folded by the parser and
 * never get here, except as leaves. */
#ifndef PROGRAM_EXPR_H
#define PROGRAM_EXPR_H

#include "base/buffer.h"
#include "base/source.h"

struct program;

enum expr_op {
    EXPR_CONSTANT,
    EXPR_SYMBOL,
    /* unary */
    EXPR_NEGATE,
    EXPR_COMPLEMENT,
    EXPR_LOGICAL_NOT,
    /* binary */
    EXPR_ADD,
    EXPR_SUBTRACT,
    EXPR_MULTIPLY,
    EXPR_DIVIDE,
    EXPR_REMAINDER,
    EXPR_SHIFT_LEFT,
    EXPR_SHIFT_RIGHT,
    EXPR_AND,
    EXPR_OR,
    EXPR_OR_NOT,
    EXPR_XOR,
    EXPR_LOGICAL_AND,
    EXPR_LOGICAL_OR,
    EXPR_EQUAL,
    EXPR_NOT_EQUAL,
    EXPR_LESS,
    EXPR_LESS_EQUAL,
    EXPR_GREATER,
    EXPR_GREATER_EQUAL,
    /* max(), or() and their kin */
    EXPR_FUNCTION,
};

enum specifier {
    SPECIFIER_NONE,
    SPECIFIER_ABS32_LO,
    SPECIFIER_ABS32_HI,
    SPECIFIER_ABS64,
    SPECIFIER_REL32_LO,
    SPECIFIER_REL32_HI,
    SPECIFIER_REL64,
    SPECIFIER_GOTPCREL,
    SPECIFIER_GOTPCREL32_LO,
    SPECIFIER_GOTPCREL32_HI,
};

enum { MAX_EXPR_DEPTH = 10000 };

struct expr {
    uint8_t op;
    uint8_t specifier; /* of an EXPR_SYMBOL */
    uint8_t function;  /* of an EXPR_FUNCTION */
    bool warned;       /* it is evaluated many times, but draws a warning once */
    uint16_t depth;
    location where;
    union {
        int64_t constant;
        struct symbol *symbol;
        struct {
            struct expr *left, *right; /* a unary operator has no `right` */
        };
        struct {
            struct expr **arguments;
            uint32_t count;
        };
    };
};

/* The constructors report what is wrong (too deep, a wrong argument count) and still return a node. */
struct expr *expr_constant(struct program *program, int64_t value, location where);
struct expr *expr_symbol(struct program *program, struct symbol *symbol, enum specifier specifier,
                         location where);
struct expr *expr_operator(struct program *program, enum expr_op op, struct expr *left, struct expr *right,
                           location where);
/* `arguments` is copied. */
struct expr *expr_function(struct program *program, unsigned function, struct expr *const *arguments,
                           uint32_t count, location where);

unsigned expr_function_named(const char *name);                       /* 0 if there is none */
enum specifier expr_specifier_named(const char *text, size_t length); /* "rel32@lo" */

const char *expr_specifier_name(enum specifier specifier);

/* LLVM's arithmetic on two constants (`right` is unused by unary operators). False for a division by zero. */
bool expr_fold(enum expr_op op, int64_t left, int64_t right, int64_t *result);

static inline bool shift_wraps(enum expr_op op, int64_t count)
{
    return (uint64_t)count >= 64 && (op == EXPR_SHIFT_LEFT || op == EXPR_SHIFT_RIGHT);
}

void warn_of_shift(struct program *program, int64_t count, location where);

/* Whether the expression is a constant by what has been read so far. Reports nothing. The distance between
 * two labels counts only after layout: LLVM never makes an inline constant of one, and passes may change it.
 */
bool expr_known(struct program *program, const struct expr *expr, int64_t *value);
/* For a value that cannot wait. Also takes the distance between two labels, if nothing between them can
 * change size. Says what is wrong. */
bool expr_require(struct program *program, const struct expr *expr, int64_t *value);

/* As source text that reads back to the same value. */
void expr_print(const struct expr *expr, struct buffer *out);

#endif
