/* Evaluates expressions.
 *
 * One tree is shallow enough to recurse over, but a chain of variables has no bound. So the variables that an
 * expression depends on are evaluated first, deepest first, from a stack of our own. Each keeps its value for
 * the rest of the evaluation, or after layout until labels move, which makes the time linear. */
#include "program/evaluate.h"

#include <assert.h>

#include "program/builtins.h"

struct evaluation {
    uint64_t number; /* the program's `evaluation` that the rest is from */
    bool done;       /* if not, it waits for the variables above it on the stack */
    struct value value;
};

struct evaluator {
    struct program *program;
    bool with_distances;
    VEC(struct symbol *) stack;
};

static struct value evaluate(const struct evaluator *evaluator, const struct expr *expr);

static struct symbol *culprit(const struct value *value)
{
    return value->plus ? value->plus : value->minus;
}

static struct value not_constant(const struct value *value)
{
    return value->fault ? *value : (struct value){.fault = FAULT_NEEDS_CONSTANT, .plus = culprit(value)};
}

static struct value symbol_value(const struct expr *expr)
{
    struct symbol *symbol = expr->symbol;
    struct value value = {.plus = symbol};
    if (symbol->kind == SYMBOL_CONSTANT)
        value = (struct value){.constant = symbol->value};
    else if (symbol->kind == SYMBOL_VARIABLE)
        value =
            symbol->memo->done ? symbol->memo->value : (struct value){.fault = FAULT_CYCLE, .plus = symbol};

    if (expr->specifier && !value.fault) {
        if (!value.plus)
            value = (struct value){.plus = symbol};
        value.specifier = expr->specifier;
    }
    return value;
}

/* Turns `*plus - *minus` into part of the constant, if that distance is certain. */
static void cancel(const struct evaluator *evaluator, struct symbol **plus, struct symbol **minus,
                   struct value *sum)
{
    const struct symbol *a = *plus, *b = *minus;
    if (!a || !b || !evaluator->with_distances)
        return;
    if (a != b && (a->kind != SYMBOL_LABEL || b->kind != SYMBOL_LABEL || a->section != b->section ||
                   (a->fragment != b->fragment && !evaluator->program->laid_out)))
        return;
    expr_fold(EXPR_ADD, sum->constant, a->value - b->value, &sum->constant);
    sum->positional = true;
    *plus = *minus = NULL;
}

static struct value negate(struct value value)
{
    if (value.fault || value.specifier)
        return not_constant(&value);
    struct value negated = {.plus = value.minus, .minus = value.plus, .positional = value.positional};
    expr_fold(EXPR_NEGATE, value.constant, 0, &negated.constant);
    return negated;
}

static struct value add(const struct evaluator *evaluator, struct value left, struct value right)
{
    if (left.fault || right.fault)
        return left.fault ? left : right;
    struct value sum = {.positional = left.positional || right.positional};
    expr_fold(EXPR_ADD, left.constant, right.constant, &sum.constant);
    if (!left.specifier)
        cancel(evaluator, &left.plus, &right.minus, &sum);
    if (!right.specifier)
        cancel(evaluator, &right.plus, &left.minus, &sum);
    if ((left.plus && right.plus) || (left.minus && right.minus))
        return not_constant(&right);
    sum.plus = left.plus ? left.plus : right.plus;
    sum.minus = left.minus ? left.minus : right.minus;
    sum.specifier = left.specifier | right.specifier;
    return sum;
}

static struct value operator_value(const struct evaluator *evaluator, const struct expr *expr)
{
    struct value left = evaluate(evaluator, expr->left);
    if (expr->op == EXPR_NEGATE)
        return negate(left);
    struct value right = expr->right ? evaluate(evaluator, expr->right) : (struct value){0};
    if (expr->op == EXPR_ADD || expr->op == EXPR_SUBTRACT)
        return add(evaluator, left, expr->op == EXPR_ADD ? right : negate(right));

    if (!value_is_constant(&left) || !value_is_constant(&right))
        return not_constant(value_is_constant(&left) ? &right : &left);
    left.positional |= right.positional;
    if (expr->right && shift_wraps(expr->op, right.constant) && !right.positional && !expr->right->warned) {
        expr->right->warned = true;
        warn_of_shift(evaluator->program, right.constant, expr->right->where);
    }
    if (!expr_fold(expr->op, left.constant, right.constant, &left.constant))
        left.fault = FAULT_DIVISION_BY_ZERO;
    return left;
}

static struct value function_value(const struct evaluator *evaluator, const struct expr *expr)
{
    const struct expr_function *function = &expr_functions[expr->function];
    const struct target *target = &evaluator->program->target;
    int64_t arguments[MAX_FUNCTION_ARITY] = {0};
    struct value result = {0};
    for (uint32_t i = 0; i < expr->count; i++) {
        struct value argument = evaluate(evaluator, expr->arguments[i]);
        if (!value_is_constant(&argument))
            return not_constant(&argument);
        result.positional |= argument.positional;
        arguments[function->arity ? i : i > 0] = argument.constant;
        if (!function->arity && i > 0)
            function->apply(target, arguments, &arguments[0]);
    }
    result.constant = arguments[0];
    if (function->arity && !function->apply(target, arguments, &result.constant))
        result.fault = FAULT_DIVISION_BY_ZERO;
    return result;
}

static struct value evaluate(const struct evaluator *evaluator, const struct expr *expr)
{
    switch (expr->op) {
    case EXPR_CONSTANT:
        return (struct value){.constant = expr->constant};
    case EXPR_SYMBOL:
        return symbol_value(expr);
    case EXPR_FUNCTION:
        return function_value(evaluator, expr);
    default:
        return operator_value(evaluator, expr);
    }
}

static bool is_started(const struct evaluator *evaluator, const struct symbol *variable)
{
    return variable->memo && variable->memo->number == evaluator->program->evaluation;
}

/* A variable cannot have become a constant while the symbol that it waited for has not. Without this, each
 * line of `x = x + 1` over an address would walk all the lines before it. */
static bool still_waits(const struct evaluator *evaluator, const struct symbol *variable)
{
    if (evaluator->with_distances || !variable->memo || !variable->memo->done)
        return false;
    const struct symbol *awaited = culprit(&variable->memo->value);
    return awaited && awaited->kind != SYMBOL_CONSTANT && awaited->kind != SYMBOL_VARIABLE;
}

static void push_variables(struct evaluator *evaluator, const struct expr *expr)
{
    if (expr->op == EXPR_SYMBOL) {
        struct symbol *symbol = expr->symbol;
        if (symbol->kind == SYMBOL_VARIABLE && !is_started(evaluator, symbol) &&
            !still_waits(evaluator, symbol))
            *VEC_PUSH(&evaluator->program->job->arena, &evaluator->stack) = symbol;
    } else if (expr->op == EXPR_FUNCTION) {
        for (uint32_t i = 0; i < expr->count; i++)
            push_variables(evaluator, expr->arguments[i]);
    } else if (expr->op != EXPR_CONSTANT) {
        push_variables(evaluator, expr->left);
        if (expr->right)
            push_variables(evaluator, expr->right);
    }
}

static void start_variable(struct evaluator *evaluator, struct symbol *variable)
{
    if (!variable->memo)
        variable->memo = ARENA_NEW(&evaluator->program->job->arena, struct evaluation);
    *variable->memo = (struct evaluation){.number = evaluator->program->evaluation};
    push_variables(evaluator, variable->expr);
}

static void finish_variable(const struct evaluator *evaluator, struct symbol *variable)
{
    struct value value = evaluate(evaluator, variable->expr);
    variable->memo->value = value;
    variable->memo->done = true;
    if (value_is_constant(&value) && !value.positional) {
        variable->kind = SYMBOL_CONSTANT;
        variable->value = value.constant;
    }
}

static struct value run(struct program *program, const struct expr *expr, bool with_distances)
{
    struct evaluator evaluator = {.program = program, .with_distances = with_distances};
    if (!program->laid_out)
        forget_values(program);
    push_variables(&evaluator, expr);
    while (evaluator.stack.count) {
        struct symbol *variable = *VEC_LAST(&evaluator.stack);
        if (!is_started(&evaluator, variable)) {
            start_variable(&evaluator, variable);
            continue;
        }
        if (!variable->memo->done)
            finish_variable(&evaluator, variable);
        evaluator.stack.count--;
    }
    if (evaluator.stack.at)
        arena_release(&program->job->arena, evaluator.stack.at);
    return evaluate(&evaluator, expr);
}

void forget_values(struct program *program)
{
    program->evaluation++;
}

struct value expr_evaluate(struct program *program, const struct expr *expr)
{
    return run(program, expr, true);
}

bool expr_known(struct program *program, const struct expr *expr, int64_t *value)
{
    struct value result = run(program, expr, program->laid_out);
    if (!value_is_constant(&result))
        return false;
    *value = result.constant;
    return true;
}

bool expr_require(struct program *program, const struct expr *expr, int64_t *value)
{
    struct value result = expr_evaluate(program, expr);
    if (!value_is_constant(&result))
        return value_report(program, &result, expr->where);
    *value = result.constant;
    return true;
}

bool value_report(struct program *program, const struct value *value, location where)
{
    struct diags *diags = &program->job->diags;
    if (value->fault == FAULT_DIVISION_BY_ZERO)
        return diag_error(diags, where, "division by zero");

    const struct symbol *symbol = culprit(value);
    assert(symbol);
    if (value->minus && value->minus->kind == SYMBOL_UNDEFINED)
        symbol = value->minus;
    const char *name =
        symbol->name ? arena_format(&program->job->arena, "'%s'", symbol->name->text) : "a symbol in it";
    if (value->fault == FAULT_CYCLE)
        return diag_error(diags, where, "%s is defined in terms of itself", name);
    if (symbol->kind == SYMBOL_UNDEFINED)
        return symbol_report_undefined(program, symbol, where,
                                       arena_format(&program->job->arena,
                                                    "expected a constant, but %s is not defined%s", name,
                                                    program->laid_out ? "" : " above this line"));
    if (value->plus && value->minus && value->plus->section == value->minus->section && !program->laid_out)
        return diag_error(diags, where, "expected a constant, but this distance is known only after layout");
    return diag_error(diags, where, "expected a constant, but %s is an address", name);
}
