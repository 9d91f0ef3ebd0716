/* Tables of distances, which lift/uses.c finds: where they end, and what their entries lead to. */
#include <stdlib.h>

#include "base/bisect.h"
#include "lift/lifter.h"

enum { SAMPLED_WORDS = 8, MAX_SEARCHED_WORDS = 1 << 24 };

static int compare_pointers(const void *left, const void *right)
{
    const struct code_pointer *a = left, *b = right;
    const int order = compare_spots(a->target, b->target);
    return order ? order
                 : compare_spots((struct spot){a->draft, a->writer->offset},
                                 (struct spot){b->draft, b->writer->offset});
}

void lift_sort_pointers(struct lifter *lifter)
{
    if (lifter->pointers.count)
        qsort(lifter->pointers.at, lifter->pointers.count, sizeof *lifter->pointers.at, compare_pointers);
}

int64_t lift_datum_end(const struct lifter *lifter, struct spot table)
{
    const struct draft *draft = table.draft;
    uint32_t symbol = 0, pointer = 0;
    int64_t end = draft->section->size;
    BISECT(symbol, draft->symbols.count, i, draft->symbols.at[i]->value <= table.offset);
    const struct symbol *own = symbol ? draft->symbols.at[symbol - 1] : NULL;
    if (own && own->type == STT_OBJECT && own->size <= (uint64_t)(end - own->value) &&
        own->value + (int64_t)own->size > table.offset)
        return own->value + (int64_t)own->size;
    if (symbol < draft->symbols.count)
        end = draft->symbols.at[symbol]->value;
    BISECT(pointer, lifter->pointers.count, i, compare_spots(lifter->pointers.at[i].target, table) <= 0);
    const struct spot next =
        pointer < lifter->pointers.count ? lifter->pointers.at[pointer].target : (struct spot){0};
    return next.draft == draft && next.offset < end ? next.offset : end;
}

static bool holds_something(struct spot spot)
{
    if (!spot.draft || spot.draft->dropped || (uint64_t)spot.offset >= spot.draft->section->size)
        return false;
    const struct item *item = lift_instruction_at(spot.draft, (uint32_t)spot.offset);
    return !is_code(spot.draft) || (item && item->offset == spot.offset);
}

/* Where the entry leads from `base`, if source can say so. */
static struct spot entry_target(const struct lifter *lifter, struct spot entry, unsigned width,
                                struct spot base)
{
    const struct relocation *relocation = lift_relocation_at(entry.draft, (uint32_t)entry.offset);
    const uint64_t word = load_little_endian(entry.draft->section->bytes + entry.offset, width);
    if (relocation) {
        const struct spot target = lift_relocation_target(lifter, relocation, entry.offset - base.offset);
        const bool fits = relocation->type == (width == DWORD_SIZE ? RELOC_REL32 : RELOC_REL64) && !word &&
                          base.draft == entry.draft && target.draft != entry.draft;
        return fits ? target : (struct spot){0};
    }
    const uint64_t offset = (uint64_t)base.offset + (width == DWORD_SIZE ? (uint64_t)(int32_t)word : word);
    if (offset >= base.draft->section->size && lifter->program->linked && base.draft == entry.draft)
        return lift_locate(lifter, base.draft->section->address + offset);
    return (struct spot){base.draft, (int64_t)offset};
}

static void lift_entry(struct lifter *lifter, const struct table *table, struct spot entry, struct spot base,
                       struct spot target)
{
    const struct relocation *relocation = lift_relocation_at(entry.draft, (uint32_t)entry.offset);
    struct expr *to = relocation ? lift_relocation_expr(lifter, relocation, entry.offset - base.offset)
                                 : lift_spot_expr(lifter, target, SPECIFIER_NONE);
    struct symbol *from = table->counts_from_pc
                              ? lift_pc_label(lifter, base.draft, (uint32_t)base.offset)
                              : lift_label_at(lifter, base.draft, (uint32_t)base.offset, NAMING_LOCAL);
    lift_mark(lifter, entry.draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_VALUE,
                             .offset = (uint32_t)entry.offset,
                             .width = (uint8_t)table->width,
                             .expr = lift_distance(lifter, to, from)});
    if (relocation)
        lift_set_expressed(entry.draft, relocation);
}

/* Two dwords may be loaded for one entry or for two. The high half of one is only a sign. */
static unsigned entry_width(struct spot table, int64_t end, bool is_wide)
{
    if (!is_wide || end - table.offset < ADDRESS_SIZE)
        return DWORD_SIZE;
    const struct relocation *relocation = lift_relocation_at(table.draft, (uint32_t)table.offset);
    const int64_t entry =
        (int64_t)load_little_endian(table.draft->section->bytes + table.offset, ADDRESS_SIZE);
    return (relocation ? relocation->type == RELOC_REL64 : entry == (int32_t)entry) ? ADDRESS_SIZE
                                                                                    : DWORD_SIZE;
}

/* Returns the end of the entries. A sum of vectors may scale the word, so there it takes a distance to
 * another section to be sure. */
static int64_t lift_entries(struct lifter *lifter, struct table *table, int64_t end)
{
    const bool is_vector = !(isa_traits(&table->user->instruction) & TRAIT_SALU);
    struct spot entry = table->pointer->target;
    for (; entry.offset + table->width <= end; entry.offset += table->width) {
        const struct spot from = table->base.draft ? table->base : entry;
        const struct spot target = entry_target(lifter, entry, table->width, from);
        const struct relocation *relocation = lift_relocation_at(entry.draft, (uint32_t)entry.offset);
        if (memchr(entry.draft->claimed + entry.offset, true, table->width) ||
            (relocation && relocation->type == RELOC_ABS64))
            break;
        if (holds_something(target) && (is_code(target.draft) || target.draft != from.draft ||
                                        (!is_vector && from.draft == entry.draft))) {
            lift_entry(lifter, table, entry, from, target);
            table->has_entries = true;
            table->leads_to_code |= is_code(target.draft);
            if (is_code(target.draft))
                lift_add_jump(lifter, target.draft, FROM_ANYWHERE, (uint32_t)target.offset);
        } else if (is_code(entry.draft)) {
            break;
        } else if (lift_is_swallowed(target)) {
            table->is_ambiguous = true;
        }
    }
    return entry.offset;
}

bool lift_table(struct lifter *lifter, const struct code_pointer *pointer, bool is_wide,
                const struct code_pointer *from, const struct item *user)
{
    const struct spot start = pointer->target, base = from ? from->target : (struct spot){0};
    if (!start.draft->claimed || (uint64_t)start.offset >= start.draft->section->size ||
        (base.draft && (uint64_t)base.offset > base.draft->section->size))
        return false;
    const int64_t end = lift_datum_end(lifter, start);
    struct table table = {pointer, user, base, from && from->is_pc,
                          .width = entry_width(start, end, is_wide)};
    table.is_ambiguous = pointer->is_ambiguous || (is_wide && table.width == DWORD_SIZE);
    uint32_t *known = number_map_at(&lifter->table_at, lift_key(start.draft, (uint64_t)start.offset));
    if (*known != NUMBER_ABSENT) {
        struct table *first = &lifter->tables.at[*known];
        first->is_ambiguous |=
            table.is_ambiguous || table.width != first->width || compare_spots(base, first->base);
        return true;
    }
    table.end = lift_entries(lifter, &table, end);
    if (table.has_entries) {
        *known = lifter->tables.count;
        *VEC_PUSH(lifter->scratch, &lifter->tables) = table;
    }
    return table.has_entries;
}

static bool may_be_entry(struct lifter *lifter, const struct table *table, int64_t offset)
{
    const struct spot entry = {table->pointer->target.draft, offset};
    if (entry.draft->claimed[offset] || lift_is_executed(lifter, entry))
        return false;
    const struct spot from = table->base.draft ? table->base : entry;
    const struct spot target = entry_target(lifter, entry, table->width, from);
    return holds_something(target) && is_code(target.draft) && compare_spots(target, from);
}

/* An index may leave the table, as where a label divides it, for any word that would lead to code too. */
static bool may_go_on(struct lifter *lifter, const struct table *table, uint32_t *words_left)
{
    const struct spot start = table->pointer->target;
    for (int64_t at = start.offset % table->width; at + table->width <= start.draft->section->size;
         at += table->width) {
        if (!--*words_left || ((at < start.offset || at >= table->end) && may_be_entry(lifter, table, at)))
            return true;
    }
    return false;
}

void lift_check_tables(struct lifter *lifter)
{
    uint32_t words_left = MAX_SEARCHED_WORDS;
    VEC_EACH (table, &lifter->tables) {
        if (!lifter->lost_at && table->leads_to_code &&
            (table->is_ambiguous || may_go_on(lifter, table, &words_left)))
            lift_lose_track(lifter, table->pointer->draft, table->user);
    }
}

/* Whether one of the first words, taken as a distance from the first, leads to another section, or the first
 * leads anywhere. */
bool lift_may_be_table(const struct lifter *lifter, struct spot table)
{
    const struct section *section = table.draft->section;
    if (!section->bytes || table.offset < 0)
        return false;
    for (struct spot entry = table; entry.offset <= (int64_t)section->size - DWORD_SIZE &&
                                    entry.offset - table.offset < (int64_t)SAMPLED_WORDS * DWORD_SIZE;
         entry.offset += DWORD_SIZE) {
        const struct spot target = entry_target(lifter, entry, DWORD_SIZE, table);
        const bool is_elsewhere =
            target.draft != table.draft || (entry.offset == table.offset && target.offset != table.offset);
        if (lift_relocation_at(table.draft, (uint32_t)entry.offset) ||
            (is_elsewhere && holds_something(target)))
            return true;
    }
    return false;
}

static bool is_instruction(struct spot spot)
{
    return holds_something(spot) && is_code(spot.draft);
}

/* In a large file many numbers lead to some instruction. So it takes two, which lead into one function or to
 * the starts of functions. Words that are only a sign are high halves, or holes. */
static bool leads_to_code(const struct lifter *lifter, struct spot table, bool is_own_base)
{
    const int64_t end = lift_datum_end(lifter, table);
    unsigned entries = 0;
    int64_t function = -1;
    for (struct spot entry = table; entry.offset + DWORD_SIZE <= end &&
                                    entry.offset - table.offset < (int64_t)SAMPLED_WORDS * DWORD_SIZE;
         entry.offset += DWORD_SIZE) {
        const struct relocation *relocation = lift_relocation_at(entry.draft, (uint32_t)entry.offset);
        const bool is_wide =
            relocation && relocation->type == RELOC_REL64 && entry.offset + ADDRESS_SIZE <= end;
        const struct spot target =
            entry_target(lifter, entry, is_wide ? ADDRESS_SIZE : DWORD_SIZE, is_own_base ? entry : table);
        const int32_t word =
            (int32_t)load_little_endian(entry.draft->section->bytes + entry.offset, DWORD_SIZE);
        if (relocation)
            return is_instruction(target);
        if (word == 0 || word == -1)
            continue;
        if (!is_instruction(target))
            return false;
        const int64_t start = lift_function_start(target.draft, (uint32_t)target.offset);
        if (start != target.offset && function >= 0 && start != function)
            return false;
        function = start != target.offset ? start : function;
        entries++;
    }
    return entries > 1;
}

bool lift_holds_distances(const struct lifter *lifter, struct spot table)
{
    return table.draft->section->bytes &&
           (leads_to_code(lifter, table, false) || leads_to_code(lifter, table, true));
}
