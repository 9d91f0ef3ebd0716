/* The last steps of assembly: layout, then symbols, then bytes. */
#include "program/assertions.h"
#include "program/dwarf/debug.h"
#include "program/emit.h"
#include "program/evaluate.h"
#include "program/layout.h"
#include "program/metadata/metadata.h"

static void add_notes(struct program *program)
{
    uint32_t count_before = program->item_count;
    metadata_emit_notes(program);
    if (program->item_count != count_before)
        VEC_LAST(&program_find_section(program, ".note")->items)->generated = true;
}

/* ld.lld stops at a library that it cannot find, and prints the library's name. */
static void stop_other_linkers(struct program *program)
{
    if (!program->needs_own_linker || program_find_section(program, ".deplibs"))
        return;
    struct section *section = program_add_section(program, names_intern_string(&program->names, ".deplibs"),
                                                  SHT_LLVM_DEPENDENT_LIBRARIES, SHF_MERGE | SHF_STRINGS);
    section->entry_size = 1;
    const char *name =
        arena_format(&program->job->arena, "%s and pass --no-dependent-libraries", program->needs_own_linker);
    section_append_bytes(program, section, name, strlen(name) + 1, NO_LOCATION);
}

/* A section's name stands for its start, unless a symbol has that name. */
static void define_section_symbols(struct program *program)
{
    VEC_EACH (section, &program->sections) {
        struct symbol *symbol = (*section)->name->symbol;
        if (symbol && symbol->kind == SYMBOL_UNDEFINED && !symbol->binding_stated) {
            symbol->kind = SYMBOL_LABEL;
            symbol->type = STT_SECTION;
            symbol->section = *section;
        }
    }
}

/* These need the layout, and only add to the ends of sections. */
static bool add_debug_tables(struct program *program)
{
    if (program->debug || program->debug_options.describe_source) {
        debug_write_tables(program);
        define_section_symbols(program);
        forget_values(program);
    }
    return !program->too_large;
}

static void resolve_size(struct program *program, struct symbol *symbol)
{
    int64_t size;
    if (symbol->size_expr && expr_require(program, symbol->size_expr, &size))
        symbol->size = (uint64_t)size;
}

/* An alias takes the type and size that it was not given. */
static void make_alias(struct symbol *symbol, const struct symbol *label, int64_t distance)
{
    symbol->kind = SYMBOL_LABEL;
    symbol->section = label->section;
    expr_fold(EXPR_ADD, label->value, distance, &symbol->value);
    if (symbol->type == STT_NOTYPE && label->type != STT_SECTION)
        symbol->type = label->type;
    if (!symbol->size_expr)
        symbol->size = label->size;
}

/* A variable that stays one is an error only where it is used, or if others are meant to see it. Returns
 * false for a cycle. */
static bool resolve_variable(struct program *program, struct symbol *symbol)
{
    struct value value = expr_evaluate(program, &(struct expr){.op = EXPR_SYMBOL, .symbol = symbol});
    if (value_is_constant(&value)) {
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = value.constant;
    } else if (value.fault == FAULT_CYCLE) {
        return value_report(program, &value, value.plus->where);
    } else if (value.fault || value.minus) {
        if (symbol->binding != STB_LOCAL)
            value_report(program, &value, symbol->where);
    } else if (value.plus->kind == SYMBOL_LABEL && !value.specifier) {
        make_alias(symbol, value.plus, value.constant);
    }
    return true;
}

static bool belongs_in_object(const struct symbol *symbol)
{
    if (symbol_is_temporary(symbol) || symbol->type == STT_SECTION)
        return false;
    switch (symbol->kind) {
    case SYMBOL_UNDEFINED:
    case SYMBOL_LDS:
        return symbol->used;
    case SYMBOL_VARIABLE:
        return false;
    case SYMBOL_CONSTANT:
        return symbol->binding_stated || !symbol->builtin;
    default:
        return true;
    }
}

static bool resolve_symbols(struct program *program)
{
    VEC_EACH (symbol, &program->symbols)
        resolve_size(program, *symbol);
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        if (symbol->kind == SYMBOL_VARIABLE && !resolve_variable(program, symbol))
            return false;
        if (!symbol->binding_stated &&
            (symbol->kind == SYMBOL_UNDEFINED || symbol->kind == SYMBOL_COMMON || symbol->kind == SYMBOL_LDS))
            symbol->binding = STB_GLOBAL;
        symbol->exported = belongs_in_object(symbol);
    }
    forget_values(program);
    return true;
}

bool program_finish(struct program *program)
{
    uint32_t errors_before = program->job->diags.errors;
    stop_other_linkers(program);
    add_notes(program);
    define_section_symbols(program);
    if (program->too_large || !program_layout(program) || !add_debug_tables(program) ||
        !resolve_symbols(program) || !check_assertions(program))
        return false;
    VEC_EACH (section, &program->sections)
        section_emit(program, *section);
    return program->job->diags.errors == errors_before && !diags_full(&program->job->diags);
}

void program_drop_items(struct program *program)
{
    VEC_EACH (section, &program->sections) {
        arena_release(&program->job->arena, (*section)->items.at);
        memset(&(*section)->items, 0, sizeof(*section)->items);
        arena_release(&program->job->arena, (*section)->packed_lines.at);
        memset(&(*section)->packed_lines, 0, sizeof(*section)->packed_lines);
    }
}
