/* Prints a whole program: its target, each section with its labels, the other symbols, and the metadata. */
#include "listing/source.h"

#include <inttypes.h>

#include "listing/item.h"
#include "listing/kernel.h"
#include "program/spelling.h"

/* A kernel's two symbols depend on what is declared before the descriptor, so they are declared apart. */
enum role { ROLE_PLAIN, ROLE_ENTRY, ROLE_DESCRIPTOR };

static const char *const binding_directives[] = {
    [STB_LOCAL] = "\t.local ", [STB_GLOBAL] = "\t.globl ", [STB_WEAK] = "\t.weak "};
static const char *const visibility_directives[] = {
    [STV_INTERNAL] = "\t.internal ", [STV_HIDDEN] = "\t.hidden ", [STV_PROTECTED] = "\t.protected "};

static void name_nameless_symbols(struct program *program)
{
    unsigned next = 0;
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        while (!symbol->name) {
            struct name *name =
                names_intern_string(&program->names, arena_format(&program->job->arena, ".Ltmp%u", next++));
            if (!name->symbol) {
                name->symbol = symbol;
                symbol->name = name;
            }
        }
    }
}

static void start_line(const char *directive, const struct symbol *symbol, struct buffer *out)
{
    buffer_add_string(out, directive);
    symbol_print(symbol, out);
}

static void print_line(const char *directive, const struct symbol *symbol, struct buffer *out)
{
    start_line(directive, symbol, out);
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
        start_line("\t.type ", symbol, out);
        buffer_printf(out, ",@%s\n", type->text);
    }
    if (symbol->size_expr || symbol->size) {
        start_line("\t.size ", symbol, out);
        buffer_add_string(out, ", ");
        expr_print(symbol->size_expr ? symbol->size_expr : &(struct expr){.constant = (int64_t)symbol->size},
                   out);
        buffer_add_char(out, '\n');
    }
}

static void print_assignment(const struct symbol *symbol, struct buffer *out)
{
    start_line("\t.set ", symbol, out);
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
    start_line(lds ? "\t.amdgpu_lds " : "\t.comm ", symbol, out);
    buffer_printf(out, ", %" PRIu64 ", %" PRId64 "\n", symbol->size, lds ? symbol->value : exponent);
}

/* All that no item defines. Expressions print a constant's value, so few constants need their names. */
static void print_other_symbol(const struct symbol *symbol, enum role role, struct buffer *out)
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

static void print_section_header(const struct section *section, struct buffer *out)
{
    buffer_add_string(out, "\n\t.section ");
    symbol_print(&(struct symbol){.name = section->name}, out);
    buffer_add_string(out, ",\"");
    for (const struct spelling *flag = section_flag_letters; flag->text; flag++) {
        if (section->flags & flag->value)
            buffer_add_string(out, flag->text);
    }
    const struct spelling *type = spelling_of_value(section_type_names, section->type);
    if (type)
        buffer_printf(out, "\",@%s", type->text);
    else
        buffer_printf(out, "\",@0x%x", section->type);
    if (section->flags & SHF_MERGE)
        buffer_printf(out, ",%u", section->entry_size);
    if (section->group) {
        start_line(",", section->group, out);
        buffer_add_string(out, section->comdat ? ",comdat" : "");
    }
    if (section->unique)
        buffer_printf(out, ",unique,%u", section->unique - 1);
    buffer_add_char(out, '\n');
}

/* States the section's alignment, unless an item will. */
static void print_section_alignment(const struct section *section, struct buffer *out)
{
    VEC_EACH (item, &section->items) {
        if (item->kind == ITEM_ALIGN && item->align.boundary >= section->alignment)
            return;
    }
    if (section->alignment > 1)
        buffer_printf(out, "\t.p2align %d\n", __builtin_ctz(section->alignment));
}

static void print_section(struct listing *listing, const struct section *section, const uint8_t *roles)
{
    if (section->items.count && section->items.at[0].generated)
        return;
    print_section_header(section, listing->out);
    print_section_alignment(section, listing->out);
    VEC_EACH (item, &section->items) {
        if (item->kind == ITEM_LABEL) {
            if (roles[item->label->index] == ROLE_DESCRIPTOR)
                continue;
            if (roles[item->label->index] == ROLE_PLAIN)
                print_linkage(item->label, listing->out);
            print_type_and_size(item->label, listing->out);
        }
        if (!item->generated)
            listing_item(listing, item);
    }
}

/* What the descriptor's symbol is to take over from the entry's. */
static void declare_before_descriptor(const struct kernel *kernel, struct buffer *out)
{
    if (kernel->entry->binding == kernel->descriptor->binding)
        print_binding(kernel->entry, out);
    if (kernel->entry->visibility == kernel->descriptor->visibility)
        print_visibility(kernel->entry, out);
}

static void declare_after_descriptor(const struct kernel *kernel, struct buffer *out)
{
    const struct symbol *pair[] = {kernel->entry, kernel->descriptor};
    for (unsigned i = 0; i < COUNT_OF(pair); i++) {
        if (pair[i]->binding != pair[!i]->binding && pair[i]->binding != STB_LOCAL)
            print_binding(pair[i], out);
        if (pair[i]->visibility != pair[!i]->visibility)
            print_visibility(pair[i], out);
    }
}

static void print_target(const struct target *target, struct buffer *out)
{
    if (!target->processor || target->os != OS_AMDHSA)
        return;
    buffer_printf(out, "\t.amdhsa_code_object_version %u\n\t.amdgcn_target \"", target->code_object_version);
    target_print_id(target, out);
    buffer_add_string(out, "\"\n");
}

void listing_source(struct program *program, struct buffer *out)
{
    struct listing listing = {.program = program, .out = out, .operand.arena = &program->job->arena};
    uint8_t *roles = ARENA_ARRAY(&program->job->arena, uint8_t, program->symbols.count);
    name_nameless_symbols(program);

    print_target(&program->target, out);
    VEC_EACH (kernel, &program->kernels) {
        roles[(*kernel)->entry->index] = ROLE_ENTRY;
        roles[(*kernel)->descriptor->index] = ROLE_DESCRIPTOR;
        declare_before_descriptor(*kernel, out);
    }
    VEC_EACH (section, &program->sections)
        print_section(&listing, *section, roles);
    buffer_add_char(out, '\n');
    VEC_EACH (kernel, &program->kernels)
        declare_after_descriptor(*kernel, out);
    VEC_EACH (symbol, &program->symbols)
        print_other_symbol(*symbol, roles[(*symbol)->index], out);
    listing_metadata(program, out);
}
