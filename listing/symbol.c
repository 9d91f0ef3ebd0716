#include "listing/symbol.h"

#include <inttypes.h>

#include "program/spelling.h"

static const char *const binding_directives[] = {
    [STB_LOCAL] = "\t.local ", [STB_GLOBAL] = "\t.globl ", [STB_WEAK] = "\t.weak "};
static const char *const visibility_directives[] = {
    [STV_INTERNAL] = "\t.internal ", [STV_HIDDEN] = "\t.hidden ", [STV_PROTECTED] = "\t.protected "};

void print_symbol_after(const char *text, const struct symbol *symbol, struct buffer *out)
{
    buffer_add_string(out, text);
    symbol_print(symbol, out);
}

static void print_line(const char *directive, const struct symbol *symbol, struct buffer *out)
{
    print_symbol_after(directive, symbol, out);
    buffer_add_char(out, '\n');
}

static void print_binding(const struct symbol *symbol, struct buffer *out)
{
    if (symbol->binding < COUNT_OF(binding_directives) && !symbol_is_temporary(symbol))
        print_line(binding_directives[symbol->binding], symbol, out);
}

static void print_visibility(const struct symbol *symbol, struct buffer *out)
{
    if (symbol->visibility != STV_DEFAULT)
        print_line(visibility_directives[symbol->visibility], symbol, out);
}

static void print_linkage(const struct symbol *symbol, struct buffer *out)
{
    if (symbol->binding != STB_LOCAL || symbol->kind == SYMBOL_UNDEFINED)
        print_binding(symbol, out);
    print_visibility(symbol, out);
}

static void print_type_and_size(const struct symbol *symbol, struct buffer *out)
{
    const struct spelling *type = spelling_of_value(symbol_type_names, symbol->type);
    if (type && symbol->type != STT_NOTYPE) {
        print_symbol_after("\t.type ", symbol, out);
        buffer_add_string(out, ",@");
        buffer_add_string(out, type->text);
        buffer_add_char(out, '\n');
    }
    if (symbol->size_expr || symbol->size) {
        print_symbol_after("\t.size ", symbol, out);
        buffer_add_string(out, ", ");
        expr_print(symbol->size_expr ? symbol->size_expr : &(struct expr){.constant = (int64_t)symbol->size},
                   out);
        buffer_add_char(out, '\n');
    }
}

static void print_assignment(const struct symbol *symbol, struct buffer *out)
{
    print_symbol_after("\t.set ", symbol, out);
    buffer_add_string(out, ", ");
    if (symbol->kind == SYMBOL_CONSTANT)
        buffer_add_decimal(out, symbol->value);
    else
        expr_print(symbol->expr, out);
    buffer_add_char(out, '\n');
}

static void print_storage(const struct symbol *symbol, struct buffer *out)
{
    bool lds = symbol->kind == SYMBOL_LDS;
    int64_t exponent = symbol->value ? __builtin_ctzll((uint64_t)symbol->value) : 0;
    print_symbol_after(lds ? "\t.amdgpu_lds " : "\t.comm ", symbol, out);
    buffer_printf(out, ", %" PRIu64 ", %" PRId64 "\n", symbol->size, lds ? symbol->value : exponent);
}

void declare_label(const struct symbol *label, enum symbol_role role, struct buffer *out)
{
    if (role == ROLE_PLAIN)
        print_linkage(label, out);
    print_type_and_size(label, out);
}

/* Expressions print a constant's value, so few constants need their names. */
void declare_other_symbol(const struct symbol *symbol, enum symbol_role role, struct buffer *out)
{
    bool assigned = symbol->kind == SYMBOL_CONSTANT || symbol->expr;
    if (symbol->kind == SYMBOL_LABEL && !assigned)
        return;
    if (!symbol->exported && !(symbol->expr && symbol->kind != SYMBOL_CONSTANT) &&
        !(assigned && symbol->used && symbol_is_temporary(symbol)))
        return;
    if (role == ROLE_PLAIN)
        print_linkage(symbol, out);
    if (symbol->kind == SYMBOL_COMMON || symbol->kind == SYMBOL_LDS) {
        print_storage(symbol, out);
        return;
    }
    print_type_and_size(symbol, out);
    if (assigned)
        print_assignment(symbol, out);
}

void declare_before_descriptor(const struct kernel *kernel, struct buffer *out)
{
    if (kernel->entry->binding == kernel->descriptor->binding)
        print_binding(kernel->entry, out);
    if (kernel->entry->visibility == kernel->descriptor->visibility)
        print_visibility(kernel->entry, out);
}

void declare_after_descriptor(const struct kernel *kernel, struct buffer *out)
{
    const struct symbol *pair[] = {kernel->entry, kernel->descriptor};
    for (unsigned i = 0; i < COUNT_OF(pair); i++) {
        if (pair[i]->binding != pair[!i]->binding && pair[i]->binding != STB_LOCAL)
            print_binding(pair[i], out);
        if (pair[i]->visibility != pair[!i]->visibility)
            print_visibility(pair[i], out);
    }
}
