/* Which definition each name stands for, and where it ends up. */
#include "elf/link/link.h"

/* The stronger definition wins. */
enum strength { STRENGTH_UNDEFINED, STRENGTH_WEAK, STRENGTH_COMMON, STRENGTH_STRONG };

static enum strength strength_of(const struct symbol *symbol)
{
    if (symbol->kind == SYMBOL_UNDEFINED)
        return STRENGTH_UNDEFINED;
    if (symbol->kind == SYMBOL_COMMON)
        return STRENGTH_COMMON;
    return symbol->binding == STB_GLOBAL ? STRENGTH_STRONG : STRENGTH_WEAK;
}

/* The first input with a COMDAT group of some signature supplies it. */
static void discard_repeated_groups(struct link *link)
{
    struct names signatures = {.arena = link->arena};
    VEC_EACH (input, &link->inputs) {
        uint32_t earlier = signatures.count;
        VEC_EACH (each, &input->program->sections) {
            const struct section *section = *each;
            if (section->group && section->comdat)
                input->pieces[section->index].discarded =
                    names_intern_string(&signatures, section->group->name->text)->number < earlier;
        }
    }
}

static struct link_symbol import_symbol(const struct input *input, const struct symbol *symbol)
{
    struct link_symbol imported = {.symbol = *symbol, .input = input};
    if (symbol->kind == SYMBOL_LABEL)
        imported.piece = &input->pieces[symbol->section->index];
    bool lost = imported.piece && imported.piece->discarded && symbol->binding != STB_LOCAL;
    if (lost || symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_UNDEFINED) {
        imported.symbol.kind = SYMBOL_UNDEFINED;
        imported.symbol.value = 0;
        imported.symbol.size = 0;
        imported.piece = NULL;
    }
    return imported;
}

static uint8_t narrower_visibility(uint8_t one, uint8_t other)
{
    if (one == STV_DEFAULT || other == STV_DEFAULT)
        return one | other;
    return one < other ? one : other;
}

static void report_duplicate(struct link *link, const struct link_symbol *first,
                             const struct link_symbol *second)
{
    struct diags *diags = &link->job->diags;
    diag_error(diags, second->symbol.where,
               "'%s' is defined in both '%s' and '%s'; rename one, or make it local or weak",
               link_symbol_name(first), first->input->program->path, second->input->program->path);
    if (first->symbol.where)
        diag_note(diags, first->symbol.where, "the first definition is here");
}

static void resolve_tie(struct link *link, struct link_symbol *kept, const struct link_symbol *rival)
{
    struct symbol *one = &kept->symbol;
    const struct symbol *other = &rival->symbol;
    switch (strength_of(one)) {
    case STRENGTH_UNDEFINED:
        if (other->binding != STB_WEAK)
            one->binding = other->binding;
        break;
    case STRENGTH_WEAK:
        break;
    case STRENGTH_COMMON:
        one->size = one->size > other->size ? one->size : other->size;
        one->value = one->value > other->value ? one->value : other->value;
        break;
    case STRENGTH_STRONG:
        if (kept->piece || rival->piece || one->value != other->value)
            report_duplicate(link, kept, rival);
        break;
    }
}

static struct link_symbol *add_global(struct link *link, const struct link_symbol *symbol)
{
    uint32_t number = names_intern_string(&link->global_names, link_symbol_name(symbol))->number;
    if (number == link->globals.count)
        return *VEC_PUSH(link->arena, &link->globals) = arena_copy(link->arena, symbol, sizeof *symbol);
    struct link_symbol *kept = link->globals.at[number];
    uint8_t visibility = narrower_visibility(kept->symbol.visibility, symbol->symbol.visibility);
    if (strength_of(&symbol->symbol) > strength_of(&kept->symbol))
        *kept = *symbol;
    else if (strength_of(&symbol->symbol) == strength_of(&kept->symbol))
        resolve_tie(link, kept, symbol);
    kept->symbol.visibility = visibility;
    return kept;
}

const struct link_symbol *link_find_global(const struct link *link, const char *name)
{
    const struct name *found = names_find(&link->global_names, name);
    return found ? link->globals.at[found->number] : NULL;
}

static struct link_symbol *add_local(struct link *link, const struct link_symbol *symbol)
{
    return *VEC_PUSH(link->arena, &link->locals) = arena_copy(link->arena, symbol, sizeof *symbol);
}

static void define_at(struct link_symbol *symbol, struct piece *piece, uint64_t offset)
{
    symbol->symbol.kind = SYMBOL_LABEL;
    symbol->symbol.value = (int64_t)offset;
    symbol->piece = piece;
}

static void allocate_if_common(struct link *link, struct link_symbol *symbol)
{
    if (symbol->symbol.kind != SYMBOL_COMMON)
        return;
    struct piece *piece = link_own_piece(link, ".bss", SHT_NOBITS, SHF_ALLOC | SHF_WRITE);
    /* link_lay_out refuses what is too large, so that need not be exact. */
    uint64_t alignment = (uint64_t)symbol->symbol.value, too_large = (uint64_t)MAX_IMAGE_SIZE + 1;
    piece->section->size = (uint32_t)(symbol->symbol.size < too_large ? symbol->symbol.size : too_large);
    piece->section->alignment = (uint32_t)(alignment < too_large ? alignment : too_large);
    *VEC_PUSH(link->arena, &link->own_pieces) = piece;
    define_at(symbol, piece, 0);
}

void link_resolve_symbols(struct link *link)
{
    discard_repeated_groups(link);
    VEC_EACH (input, &link->inputs) {
        VEC_EACH (each, &input->program->symbols) {
            if (!(*each)->exported)
                continue;
            struct link_symbol symbol = import_symbol(input, *each);
            input->symbols[(*each)->index] =
                (*each)->binding == STB_LOCAL ? add_local(link, &symbol) : add_global(link, &symbol);
        }
    }
    VEC_EACH (symbol, &link->locals)
        allocate_if_common(link, *symbol);
    VEC_EACH (symbol, &link->globals)
        allocate_if_common(link, *symbol);
}

/* The names by which code finds the ends of a section. */
static const struct boundary {
    char prefix[20];
    char section[12]; /* if empty, the rest of the name */
    bool is_end;
} boundaries[] = {
    {"__init_array_start", ".init_array", false},
    {"__init_array_end", ".init_array", true},
    {"__fini_array_start", ".fini_array", false},
    {"__fini_array_end", ".fini_array", true},
    {"__start_", "", false},
    {"__stop_", "", true},
};

static void define_if_boundary(struct link *link, struct link_symbol *symbol, const struct boundary *boundary)
{
    const char *name = link_symbol_name(symbol);
    size_t length = strlen(boundary->prefix);
    bool is_array = boundary->section[0];
    if (strncmp(name, boundary->prefix, length) != 0 || (is_array && name[length]))
        return;
    struct output *output = link_find_output(link, is_array ? boundary->section : name + length);
    if (!output && !is_array)
        return;
    struct piece *whole = link_own_piece(link, "", SHT_NOBITS, SHF_ALLOC);
    whole->output =
        output ? output : link_find_output(link, ".note"); /* any place will do for an empty array */
    define_at(symbol, whole, output && boundary->is_end ? output->section->header.sh_size : 0);
    symbol->symbol.binding = STB_GLOBAL;
    symbol->symbol.visibility =
        narrower_visibility(symbol->symbol.visibility, is_array ? STV_HIDDEN : STV_PROTECTED);
}

void link_define_boundaries(struct link *link)
{
    VEC_EACH (symbol, &link->globals) {
        for (size_t i = 0; i < COUNT_OF(boundaries) && (*symbol)->symbol.kind == SYMBOL_UNDEFINED; i++)
            define_if_boundary(link, *symbol, &boundaries[i]);
    }
}

uint64_t link_address(const struct link_symbol *symbol, int64_t addend)
{
    uint64_t value = (uint64_t)symbol->symbol.value;
    if (!symbol->piece)
        return value + (uint64_t)addend;
    /* In a merged section, only the addend tells which constant the section's own symbol means. */
    if (symbol->symbol.type == STT_SECTION)
        return piece_address(symbol->piece, (uint64_t)addend);
    return piece_address(symbol->piece, value) + (uint64_t)addend;
}

Elf64_Sym link_symbol_entry(const struct link_symbol *symbol)
{
    uint8_t binding = link_symbol_is_dynamic(symbol) ? symbol->symbol.binding : STB_LOCAL;
    Elf64_Sym entry = {.st_info = ELF64_ST_INFO(binding, symbol->symbol.type),
                       .st_other = symbol->symbol.visibility,
                       .st_value = link_address(symbol, 0),
                       .st_size = symbol->symbol.size};
    if (symbol->piece && symbol->piece->output)
        entry.st_shndx = (Elf64_Section)symbol->piece->output->section->index;
    else if (symbol->symbol.kind != SYMBOL_UNDEFINED)
        entry.st_shndx = SHN_ABS;
    return entry;
}

/* Undefined symbols are left to .dynsym: ROCr reads this table, and crashes on an undefined object. */
static void list_symbol(const struct link *link, struct symbol_table *table, const struct link_symbol *symbol)
{
    if (symbol->symbol.kind == SYMBOL_UNDEFINED || (symbol->piece && !symbol->piece->output))
        return;
    Elf64_Sym entry = link_symbol_entry(symbol);
    entry.st_info = ELF64_ST_INFO(ELF64_ST_BIND(entry.st_info), link_type_for_loader(link, symbol));
    symbol_table_add(table, link_symbol_name(symbol), entry);
}

void link_add_symbol_table(struct link *link)
{
    struct symbol_table table = symbol_table_new(link->arena, SHT_SYMTAB);
    VEC_EACH (symbol, &link->locals)
        list_symbol(link, &table, *symbol);
    VEC_EACH (symbol, &link->globals) {
        if (!link_symbol_is_dynamic(*symbol))
            list_symbol(link, &table, *symbol);
    }
    VEC_EACH (symbol, &link->globals) {
        if (link_symbol_is_dynamic(*symbol))
            list_symbol(link, &table, *symbol);
    }
    symbol_table_attach(&table, &link->file);
}
