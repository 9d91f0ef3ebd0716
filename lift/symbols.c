/* Names for places: the file's own symbols, and labels where it has none. */
#include <stdlib.h>

#include "base/bisect.h"
#include "lift/lifter.h"

/* How many symbols of one place are considered as its name. */
enum { MAX_ALIASES = 16 };

static void give_free_name(struct lifter *lifter, struct symbol *symbol, const char *text)
{
    struct names *names = &lifter->program->names;
    struct name *name = names_intern_string(names, text);
    while (name->symbol)
        name =
            names_intern_string(names, arena_format(lifter->arena, "%s.%u", text, ++lifter->renamed_count));
    name->symbol = symbol;
    symbol->name = name;
}

struct symbol *lift_new_symbol(struct lifter *lifter, const char *text)
{
    struct symbol *symbol = program_add_symbol(lifter->program, NULL, NO_LOCATION);
    give_free_name(lifter, symbol, text);
    return symbol;
}

static void mark_label(struct lifter *lifter, struct draft *draft, enum rank rank, struct symbol *label)
{
    lift_mark(lifter, draft, rank,
              &(struct item){.kind = ITEM_LABEL, .offset = (uint32_t)label->value, .label = label});
}

struct symbol *lift_new_label(struct lifter *lifter, struct draft *draft, uint32_t offset, enum rank rank,
                              const char *text)
{
    struct symbol *label = lift_new_symbol(lifter, text);
    label->kind = SYMBOL_LABEL;
    label->section = draft->section;
    label->value = offset;
    mark_label(lifter, draft, rank, label);
    return label;
}

struct symbol *lift_symbol_at(const struct draft *draft, uint32_t offset, enum naming naming)
{
    uint32_t low = 0;
    BISECT(low, draft->symbols.count, i, draft->symbols.at[i]->value < offset);
    for (uint32_t i = low; i < draft->symbols.count && i < low + MAX_ALIASES; i++) {
        struct symbol *symbol = draft->symbols.at[i];
        if (symbol->value == offset &&
            (symbol->binding == STB_LOCAL || (naming == NAMING_FIXED && symbol->visibility != STV_DEFAULT)))
            return symbol;
    }
    return NULL;
}

struct symbol *lift_label_at(struct lifter *lifter, struct draft *draft, uint32_t offset, enum naming naming)
{
    struct symbol *symbol = lift_symbol_at(draft, offset, naming);
    if (symbol)
        return symbol;
    const char *text = arena_format(lifter->arena, ".L%u_%x", draft->section->index, offset);
    symbol = names_intern_string(&lifter->program->names, text)->symbol;
    if (symbol && !symbol->exported && symbol->section == draft->section && symbol->value == offset)
        return symbol;
    return lift_new_label(lifter, draft, offset, RANK_LABEL, text);
}

struct expr *lift_sum(struct lifter *lifter, struct expr *expr, int64_t addend)
{
    if (!addend)
        return expr;
    return expr_operator(lifter->program, EXPR_ADD, expr, expr_constant(lifter->program, addend, NO_LOCATION),
                         NO_LOCATION);
}

struct expr *lift_symbol_expr(struct lifter *lifter, struct symbol *symbol, enum specifier specifier,
                              int64_t addend)
{
    return lift_sum(lifter, expr_symbol(lifter->program, symbol, specifier, NO_LOCATION), addend);
}

struct expr *lift_distance(struct lifter *lifter, struct expr *to, struct symbol *from)
{
    return expr_operator(lifter->program, EXPR_SUBTRACT, to,
                         lift_symbol_expr(lifter, from, SPECIFIER_NONE, 0), NO_LOCATION);
}

struct expr *lift_spot_expr(struct lifter *lifter, struct spot spot, enum specifier specifier)
{
    uint32_t size = spot.draft->section->size;
    uint32_t nearest = spot.offset < 0 ? 0 : spot.offset > size ? size : (uint32_t)spot.offset;
    /* In an object, naming a global symbol would change the relocation. */
    enum naming naming = lifter->program->linked ? NAMING_FIXED : NAMING_LOCAL;
    return lift_symbol_expr(lifter, lift_label_at(lifter, spot.draft, nearest, naming), specifier,
                            spot.offset - nearest);
}

struct spot lift_locate(const struct lifter *lifter, uint64_t address)
{
    if (!lifter->loaded.count)
        return (struct spot){0};
    uint32_t next = 1;
    BISECT(next, lifter->loaded.count, i, lifter->loaded.at[i]->section->address <= address);
    struct draft *draft = lifter->loaded.at[next - 1];
    uint64_t end = draft->section->address + draft->section->size;
    if (address > end && next < lifter->loaded.count &&
        lifter->loaded.at[next]->section->address - address < address - end)
        draft = lifter->loaded.at[next];
    return (struct spot){draft, (int64_t)(address - draft->section->address)};
}

/* Local symbols of different sources may share a name. A global keeps it, or else the first local. */
static void make_names_distinct(struct lifter *lifter)
{
    struct program *program = lifter->program;
    VEC_EACH (each, &program->symbols)
        (*each)->name->symbol = NULL;
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each, *owner = symbol->name->symbol;
        symbol->exported = symbol->exported && symbol->type != STT_FILE;
        if (symbol->exported && (!owner || (owner->binding == STB_LOCAL && symbol->binding != STB_LOCAL)))
            symbol->name->symbol = symbol;
    }
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        if (!symbol->name->length)
            give_free_name(lifter, symbol, ".Lnameless");
        else if (symbol->exported && symbol->name->symbol != symbol)
            give_free_name(lifter, symbol, symbol->name->text);
    }
}

/* By offset. At one offset, those with a type come first, since they make the best names. */
static int compare_symbols(const void *left, const void *right)
{
    const struct symbol *a = *(struct symbol *const *)left, *b = *(struct symbol *const *)right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    if (a->type != b->type)
        return b->type - a->type;
    return (a->index > b->index) - (a->index < b->index);
}

static bool lies_inside_section(const struct symbol *label)
{
    return (uint64_t)label->value <= label->section->size;
}

void lift_symbols(struct lifter *lifter)
{
    struct program *program = lifter->program;
    make_names_distinct(lifter);
    VEC_EACH (each, &program->symbols) {
        if ((*each)->kind == SYMBOL_LABEL && lies_inside_section(*each))
            *VEC_PUSH(lifter->arena, &draft_of(lifter, (*each)->section)->symbols) = *each;
    }
    for (struct draft *draft = lifter->drafts; draft < lifter->drafts + program->sections.count; draft++) {
        if (draft->symbols.count)
            qsort(draft->symbols.at, draft->symbols.count, sizeof(struct symbol *), compare_symbols);
        VEC_EACH (symbol, &draft->symbols)
            mark_label(lifter, draft, RANK_SYMBOL, *symbol);
    }
    for (uint32_t i = 0; i < lifter->file_symbol_count; i++) {
        struct symbol *symbol = program->symbols.at[i];
        if (symbol->kind != SYMBOL_LABEL || lies_inside_section(symbol))
            continue;
        /* Not one of the file's symbols, whose type and size an alias would take. */
        struct symbol *start =
            lift_new_label(lifter, draft_of(lifter, symbol->section), 0, RANK_LABEL, ".Lstart");
        symbol->expr = lift_symbol_expr(lifter, start, SPECIFIER_NONE, symbol->value);
    }
}

/* A size of 0 mostly means that none was given. But an empty function has the address of the next. */
static void mark_empty_functions(struct lifter *lifter, const struct draft *draft)
{
    struct symbol **symbols = draft->symbols.at;
    for (uint32_t first = 0, end; first < draft->symbols.count; first = end) {
        bool has_size = false;
        for (end = first; end < draft->symbols.count && symbols[end]->value == symbols[first]->value; end++)
            has_size |= symbols[end]->type == STT_FUNC && symbols[end]->size;
        for (uint32_t i = first; has_size && i < end; i++) {
            if (symbols[i]->type == STT_FUNC && !symbols[i]->size)
                symbols[i]->size_expr = expr_constant(lifter->program, 0, NO_LOCATION);
        }
    }
}

void lift_function_sizes(struct lifter *lifter, struct draft *draft)
{
    mark_empty_functions(lifter, draft);
    VEC_EACH (each, &draft->symbols) {
        struct symbol *symbol = *each;
        uint32_t start = (uint32_t)symbol->value;
        if (!(draft->section->flags & SHF_EXECINSTR) || symbol->type == STT_OBJECT || !symbol->size ||
            symbol->size > draft->section->size - start)
            continue;
        struct symbol *end = lift_new_label(lifter, draft, start + (uint32_t)symbol->size, RANK_END_LABEL,
                                            arena_format(lifter->arena, ".Lfunc_end%u", lifter->end_count++));
        symbol->size_expr = lift_distance(lifter, lift_symbol_expr(lifter, end, SPECIFIER_NONE, 0), symbol);
    }
}
