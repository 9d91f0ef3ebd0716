/* Building expressions, and arithmetic on constants. */
#include <inttypes.h>
#include <strings.h>

#include "program/builtins.h"

static const char *const specifier_names[] = {
    [SPECIFIER_ABS32_LO] = "abs32@lo",
    [SPECIFIER_ABS32_HI] = "abs32@hi",
    [SPECIFIER_ABS64] = "abs64",
    [SPECIFIER_REL32_LO] = "rel32@lo",
    [SPECIFIER_REL32_HI] = "rel32@hi",
    [SPECIFIER_REL64] = "rel64",
    [SPECIFIER_GOTPCREL] = "gotpcrel",
    [SPECIFIER_GOTPCREL32_LO] = "gotpcrel32@lo",
    [SPECIFIER_GOTPCREL32_HI] = "gotpcrel32@hi",
};

enum specifier expr_specifier_named(const char *text, size_t length)
{
    for (unsigned i = SPECIFIER_NONE + 1; i < COUNT_OF(specifier_names); i++) {
        if (strlen(specifier_names[i]) == length && strncasecmp(specifier_names[i], text, length) == 0)
            return i;
    }
    return SPECIFIER_NONE;
}

const char *expr_specifier_name(enum specifier specifier)
{
    return specifier_names[specifier];
}

static struct expr *new_expr(struct program *program, enum expr_op op, location where)
{
    struct expr *expr = arena_alloc(&program->job->arena, sizeof *expr);
    *expr = (struct expr){.op = op, .where = where};
    return expr;
}

struct expr *expr_constant(struct program *program, int64_t value, location where)
{
    struct expr *expr = new_expr(program, EXPR_CONSTANT, where);
    expr->constant = value;
    return expr;
}

struct expr *expr_symbol(struct program *program, struct symbol *symbol, enum specifier specifier,
                         location where)
{
    struct expr *expr = new_expr(program, EXPR_SYMBOL, where);
    expr->symbol = symbol;
    expr->specifier = specifier;
    symbol->used = true;
    return expr;
}

/* Everything that walks a tree recurses, and relies on this limit. A tree that passes it becomes a leaf,
 * deeper than the limit, so that the nodes above it do not report it again. */
static struct expr *limit_depth(struct program *program, struct expr *expr, unsigned deepest_child)
{
    if (deepest_child < MAX_EXPR_DEPTH) {
        expr->depth = (uint16_t)(deepest_child + 1);
        return expr;
    }
    if (deepest_child == MAX_EXPR_DEPTH)
        diag_error(&program->job->diags, expr->where, "the expression is nested more than %d deep",
                   MAX_EXPR_DEPTH);
    *expr = (struct expr){.op = EXPR_CONSTANT, .depth = MAX_EXPR_DEPTH + 1, .where = expr->where};
    return expr;
}

struct expr *expr_operator(struct program *program, enum expr_op op, struct expr *left, struct expr *right,
                           location where)
{
    struct expr *expr = new_expr(program, op, where);
    expr->left = left;
    expr->right = right;
    return limit_depth(program, expr, right && right->depth > left->depth ? right->depth : left->depth);
}

struct expr *expr_function(struct program *program, unsigned function, struct expr *const *arguments,
                           uint32_t count, location where)
{
    const struct expr_function *row = &expr_functions[function];
    if (row->arity ? count != row->arity : count == 0) {
        diag_error(&program->job->diags, where, "%s() takes %s, but has %u", row->name, row->parameters,
                   count);
        return expr_constant(program, 0, where);
    }
    struct expr *expr = new_expr(program, EXPR_FUNCTION, where);
    expr->function = (uint8_t)function;
    expr->arguments = arena_copy(&program->job->arena, arguments, count * sizeof(struct expr *));
    expr->count = count;

    unsigned deepest = 0;
    for (uint32_t i = 0; i < count; i++)
        deepest = arguments[i]->depth > deepest ? arguments[i]->depth : deepest;
    return limit_depth(program, expr, deepest);
}

/* Sums wrap, shifts are logical and take their count modulo 64, and a comparison that holds is all ones. */
static uint64_t apply(enum expr_op op, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left, b = (uint64_t)right;
    // clang-format off
    switch (op) {
    case EXPR_NEGATE:        return -a;
    case EXPR_COMPLEMENT:    return ~a;
    case EXPR_LOGICAL_NOT:   return !a;
    case EXPR_ADD:           return a + b;
    case EXPR_SUBTRACT:      return a - b;
    case EXPR_MULTIPLY:      return a * b;
    case EXPR_DIVIDE:        return right == -1 ? -a : (uint64_t)(left / right);
    case EXPR_REMAINDER:     return right == -1 ? 0 : (uint64_t)(left % right);
    case EXPR_SHIFT_LEFT:    return a << b % 64;
    case EXPR_SHIFT_RIGHT:   return a >> b % 64;
    case EXPR_AND:           return a & b;
    case EXPR_OR:            return a | b;
    case EXPR_OR_NOT:        return a | ~b;
    case EXPR_XOR:           return a ^ b;
    case EXPR_LOGICAL_AND:   return a && b;
    case EXPR_LOGICAL_OR:    return a || b;
    case EXPR_EQUAL:         return -(uint64_t)(left == right);
    case EXPR_NOT_EQUAL:     return -(uint64_t)(left != right);
    case EXPR_LESS:          return -(uint64_t)(left < right);
    case EXPR_LESS_EQUAL:    return -(uint64_t)(left <= right);
    case EXPR_GREATER:       return -(uint64_t)(left > right);
    case EXPR_GREATER_EQUAL: return -(uint64_t)(left >= right);
    default:                 return a;
    }
    // clang-format on
}

bool expr_fold(enum expr_op op, int64_t left, int64_t right, int64_t *result)
{
    if ((op == EXPR_DIVIDE || op == EXPR_REMAINDER) && right == 0)
        return false;
    *result = (int64_t)apply(op, left, right);
    return true;
}

void warn_of_shift(struct program *program, int64_t count, location where)
{
    diag_warning(&program->job->diags, WARNING_SHIFT_COUNT, where,
                 "a shift takes its count modulo 64, so this shifts by %" PRId64 " and not %" PRId64
                 "; for a mask of N bits, write -1 >> (64 - N)",
                 count & 63, count);
}
