/* Defining symbols: labels, numeric labels and assignments. */
#include <inttypes.h>

#include "base/suggestion.h"
#include "program/program.h"

struct symbol *program_add_symbol(struct program *program, struct name *name, location where)
{
    struct symbol *symbol = arena_alloc(&program->job->arena, sizeof *symbol);
    *symbol = (struct symbol){.name = name, .where = where, .index = program->symbols.count};
    *VEC_PUSH(&program->job->arena, &program->symbols) = symbol;
    return symbol;
}

struct symbol *program_symbol(struct program *program, struct name *name, location where)
{
    if (!name->symbol)
        name->symbol = program_add_symbol(program, name, where);
    return name->symbol;
}

bool symbol_is_temporary(const struct symbol *symbol)
{
    return !symbol->name || (symbol->name->text[0] == '.' && symbol->name->text[1] == 'L');
}

bool symbol_require_undefined(struct program *program, const struct symbol *symbol, location where)
{
    if (symbol->kind == SYMBOL_UNDEFINED)
        return true;
    struct sources *sources = &program->job->sources;
    diag_error(&program->job->diags, where, "'%s' is already defined", symbol->name->text);
    if (symbol->kind == SYMBOL_LABEL && where && sources_find(sources, where)->kind == SOURCE_EXPANSION)
        diag_hint(&program->job->diags,
                  "in text that is repeated, write a numeric label, or end the name with \\@ or \\+");
    if (symbol->where != NO_LOCATION && symbol->where != where)
        diag_note(&program->job->diags, symbol->where, "the earlier definition is here");
    return false;
}

static bool is_defined(const struct name *name)
{
    return name->text[0] && name->symbol && name->symbol->kind != SYMBOL_UNDEFINED;
}

bool symbol_report_undefined(struct program *program, const struct symbol *symbol, location where,
                             const char *message)
{
    struct diags *diags = &program->job->diags;
    const struct name *name = symbol->name;
    diag_error_about(diags, name ? (const void *)name : symbol, where, "%s", message);
    if (!name || !diag_wants_hint(diags))
        return false;
    struct suggestion suggestion = suggestion_start(name->text, name->length);
    const struct name *nearest = suggestion_among(&suggestion, &program->names, is_defined);
    if (nearest)
        diag_hint(diags, "did you mean '%s'?", nearest->text);
    return false;
}

static void place_label(struct program *program, struct section *section, struct symbol *symbol,
                        location where)
{
    symbol->kind = SYMBOL_LABEL;
    symbol->where = where;
    symbol->section = section;
    symbol->value = section->size;
    symbol->fragment = section->fragment;
    section_append(program, section, &(struct item){.kind = ITEM_LABEL, .where = where, .label = symbol});
}

void program_define_label(struct program *program, struct section *section, struct name *name, location where)
{
    struct symbol *symbol = program_symbol(program, name, where);
    if (symbol_require_undefined(program, symbol, where))
        place_label(program, section, symbol, where);
}

struct symbol *program_here(struct program *program, struct section *section, location where)
{
    struct symbol *symbol = program_add_symbol(program, NULL, where);
    place_label(program, section, symbol, where);
    return symbol;
}

/* Where the label that `1b` or `1f` now means is kept: under a name that starts with a zero byte. */
static struct symbol **numeric_slot(struct program *program, int64_t number, bool forward)
{
    char key[2 + sizeof number] = {0, forward ? 'f' : 'b'};
    memcpy(key + 2, &number, sizeof number);
    return &names_intern(&program->names, key, sizeof key)->symbol;
}

void program_define_numeric_label(struct program *program, struct section *section, int64_t number,
                                  location where)
{
    struct symbol *symbol = program_numeric_label(program, number, true, where);
    place_label(program, section, symbol, where);
    *numeric_slot(program, number, false) = symbol;
    *numeric_slot(program, number, true) = NULL;
}

struct symbol *program_numeric_label(struct program *program, int64_t number, bool forward, location where)
{
    struct symbol **slot = numeric_slot(program, number, forward);
    if (*slot)
        return *slot;
    struct symbol *symbol = program_add_symbol(program, NULL, where);
    if (forward)
        return *slot = symbol;
    diag_error(&program->job->diags, where, "there is no label '%" PRId64 ":' above this line", number);
    symbol->kind = SYMBOL_CONSTANT;
    return symbol;
}

/* The name and its attributes pass to a new symbol, and the old one lives on in its expressions. */
static struct symbol *supersede(struct program *program, struct symbol *old)
{
    struct symbol *symbol = program_add_symbol(program, old->name, old->where);
    uint32_t index = symbol->index;
    *symbol = *old;
    symbol->index = index;
    symbol->used = false;
    *old = (struct symbol){
        .kind = old->kind, .where = old->where, .value = old->value, .expr = old->expr, .index = old->index};
    return symbol->name->symbol = symbol;
}

/* The symbol that is to take the name's next value, or NULL after an error. */
static struct symbol *assignable(struct program *program, struct name *name, location where)
{
    struct symbol *symbol = program_symbol(program, name, where);
    if (symbol->kind == SYMBOL_CONSTANT || symbol->kind == SYMBOL_VARIABLE) {
        if (symbol->used)
            symbol = supersede(program, symbol);
    } else if (!symbol_require_undefined(program, symbol, where)) {
        return NULL;
    }
    program->assignments++;
    symbol->where = where;
    symbol->builtin = symbol->is_pattern = false;
    symbol->memo = NULL;
    return symbol;
}

void program_assign_constant(struct program *program, struct name *name, int64_t value, location where)
{
    struct symbol *symbol = assignable(program, name, where);
    if (!symbol)
        return;
    symbol->kind = SYMBOL_CONSTANT;
    symbol->value = value;
    symbol->expr = NULL;
}

void program_assign_builtin(struct program *program, struct name *name, int64_t value, location where)
{
    bool builtin = !name->symbol || name->symbol->builtin || name->symbol->kind == SYMBOL_UNDEFINED;
    program_assign_constant(program, name, value, where);
    name->symbol->builtin = builtin;
}

/* Whether the expression is `*base + *offset`, with a plain symbol for the base. */
static bool is_displaced(const struct expr *expr, struct expr **base, int64_t *offset)
{
    if ((expr->op != EXPR_ADD && expr->op != EXPR_SUBTRACT) || expr->left->op != EXPR_SYMBOL ||
        expr->left->specifier || expr->right->op != EXPR_CONSTANT)
        return false;
    *base = expr->left;
    return expr_fold(expr->op, 0, expr->right->constant, offset);
}

/* `x = x + 4` over an address is kept as one step from that address, or each use would walk all the steps. */
static struct expr *shortened(struct program *program, struct expr *expr)
{
    struct expr *near, *far;
    int64_t step, earlier;
    if (!is_displaced(expr, &near, &step) || near->symbol->kind != SYMBOL_VARIABLE ||
        !is_displaced(near->symbol->expr, &far, &earlier))
        return expr;
    expr_fold(EXPR_ADD, earlier, step, &step);
    return expr_operator(program, EXPR_ADD, far, expr_constant(program, step, expr->where), expr->where);
}

void program_assign(struct program *program, struct name *name, struct expr *expr, location where)
{
    int64_t value;
    if (expr_known(program, expr, &value)) {
        program_assign_constant(program, name, value, where);
        return;
    }
    expr = shortened(program, expr);
    struct symbol *symbol = assignable(program, name, where);
    if (!symbol)
        return;
    symbol->kind = SYMBOL_VARIABLE;
    symbol->expr = expr;
}
