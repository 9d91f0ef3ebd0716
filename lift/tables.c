/* Tables of distances, found by their use: a word is loaded through one address and added to another.
 *
 * Each address that the code makes is followed twice: to the words that are loaded through it, and then to
 * the arithmetic on it. Arithmetic on the address of code that no table explains may rely on any distance. */
#include <stdlib.h>

#include "base/bisect.h"
#include "base/number_map.h"
#include "lift/lifter.h"

/* An address takes few vector instructions on its way to a load. */
enum { MAX_VECTOR_STEPS = 16, SAMPLED_WORDS = 8 };

enum state {
    EXACT,    /* the address, or a copy */
    COMPUTED, /* from it, by scalar instructions */
    VECTOR,   /* from it, by vector instructions, which may merely select or spill it */
    ENTRY,    /* loaded through it */
    WIDE_ENTRY,
};

struct holding {
    const struct item *writer;
    unsigned reg;
    enum state state;
};

/* An instruction that adds what was loaded through a pointer. */
struct entry_use {
    const struct code_pointer *table;
    bool is_wide;
};

struct tracer {
    struct lifter *lifter;
    struct number_map seen, entry_uses; /* by instruction; the latter into `uses` */
    VEC(struct entry_use) uses;
    VEC(struct holding) pending;

    const struct code_pointer *pointer;
    bool met_arithmetic;           /* on any pointer so far */
    bool seeks_entries;            /* the first of the two rounds */
    const struct item *arithmetic; /* the first on this pointer that is no table's */
    unsigned vector_steps;
    bool is_loaded_from, jumps_computed;
};

static uint64_t key_of(const struct tracer *tracer, const struct item *item)
{
    return (uint64_t)tracer->pointer->draft->section->index << 32 | item->offset;
}

static bool is_code(const struct draft *draft)
{
    return draft->section->flags & SHF_EXECINSTR;
}

static int compare_spots(struct spot a, struct spot b)
{
    if (a.draft != b.draft)
        return a.draft < b.draft ? -1 : 1;
    return (a.offset > b.offset) - (a.offset < b.offset);
}

static int compare_pointers(const void *left, const void *right)
{
    const struct code_pointer *a = left, *b = right;
    const int order = compare_spots(a->target, b->target);
    return order ? order
                 : compare_spots((struct spot){a->draft, a->writer->offset},
                                 (struct spot){b->draft, b->writer->offset});
}

/* A table ends with its symbol, or else at the next place that has a name or a pointer. */
static int64_t table_end(const struct lifter *lifter, struct spot table)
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

static void lift_entry(struct lifter *lifter, struct spot entry, unsigned width, struct spot base,
                       struct spot target)
{
    const struct relocation *relocation = lift_relocation_at(entry.draft, (uint32_t)entry.offset);
    struct expr *to = relocation ? lift_relocation_expr(lifter, relocation, entry.offset - base.offset)
                                 : lift_spot_expr(lifter, target, SPECIFIER_NONE);
    struct symbol *from = lift_label_at(lifter, base.draft, (uint32_t)base.offset, NAMING_LOCAL);
    lift_mark(lifter, entry.draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_VALUE,
                             .offset = (uint32_t)entry.offset,
                             .width = (uint8_t)width,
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

/* Returns whether the words are a table. Without a `base`, each entry counts from itself. A sum of vectors
 * may scale the word, so there it takes a distance to another section to be sure. */
static bool lift_table(struct lifter *lifter, struct entry_use use, struct spot base, bool is_vector)
{
    const struct spot table = use.table->target;
    if (!table.draft->claimed || (uint64_t)table.offset >= table.draft->section->size ||
        (base.draft && (uint64_t)base.offset > base.draft->section->size))
        return false;
    if (table.draft->claimed[table.offset])
        return true;
    const int64_t end = table_end(lifter, table);
    const unsigned width = entry_width(table, end, use.is_wide);
    bool found = false;
    for (struct spot entry = table; entry.offset + width <= end; entry.offset += width) {
        const struct spot from = base.draft ? base : entry, target = entry_target(lifter, entry, width, from);
        if (memchr(table.draft->claimed + entry.offset, true, width))
            break;
        if (holds_something(target) && (is_code(target.draft) || target.draft != from.draft ||
                                        (!is_vector && from.draft == table.draft))) {
            lift_entry(lifter, entry, width, from, target);
            found = true;
        } else if (is_code(table.draft)) {
            break;
        }
    }
    return found;
}

/* Whether one of the first words, taken as a distance from the first, leads to another section, or the first
 * leads anywhere. */
static bool may_be_table(const struct lifter *lifter, struct spot table)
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

static void hold(struct tracer *tracer, const struct item *writer, unsigned reg, enum state state)
{
    const uint32_t round =
        2 * (uint32_t)(tracer->pointer - tracer->lifter->pointers.at) + tracer->seeks_entries;
    uint32_t *seen = number_map_at(&tracer->seen, key_of(tracer, writer) * (WIDE_ENTRY + 1) + state);
    if (*seen != round && (reg < REG_V0 || tracer->vector_steps++ < MAX_VECTOR_STEPS))
        *VEC_PUSH(tracer->lifter->scratch, &tracer->pending) = (struct holding){writer, reg, state};
    *seen = round;
}

/* Whether the instruction adds an entry of a table to the pointer. */
static bool adds_entry(struct tracer *tracer, const struct item *item, enum state state)
{
    const uint32_t index = *number_map_at(&tracer->entry_uses, key_of(tracer, item));
    if (index == NUMBER_ABSENT)
        return false;
    const struct entry_use use = tracer->uses.at[index];
    const bool is_vector = !(isa_traits(&item->instruction) & TRAIT_SALU);
    if (state == EXACT)
        return lift_table(tracer->lifter, use, tracer->pointer->target, is_vector);
    return use.table == tracer->pointer && lift_table(tracer->lifter, use, (struct spot){0}, is_vector);
}

static void take_arithmetic(struct tracer *tracer, const struct item *item, unsigned result, enum state state)
{
    const bool is_scalar = isa_traits(&item->instruction) & TRAIT_SALU;
    if (state >= ENTRY) {
        if (is_scalar && isa_action(&item->instruction) != DOES_ADD)
            return;
        *number_map_at(&tracer->entry_uses, key_of(tracer, item)) = tracer->uses.count;
        *VEC_PUSH(tracer->lifter->scratch, &tracer->uses) =
            (struct entry_use){tracer->pointer, state == WIDE_ENTRY};
    } else if (!tracer->seeks_entries && adds_entry(tracer, item, state)) {
        tracer->pointer->draft->is_followed[item - tracer->pointer->draft->code.at] = true;
    } else {
        state = is_scalar && state != VECTOR ? COMPUTED : VECTOR;
        if (state == COMPUTED && !tracer->arithmetic)
            tracer->arithmetic = item;
        tracer->met_arithmetic = true;
        hold(tracer, item, result, state);
    }
}

static void take_reader(struct tracer *tracer, struct holding held, const struct item *item)
{
    const uint64_t traits = isa_traits(&item->instruction);
    struct operand_list operands;
    item_operands(tracer->lifter->program, item, &operands);
    const struct operand *result = result_of(&operands, operand_reading(&operands, held.reg));
    unsigned copy;
    if (traits & TRAIT_INDIRECT) {
        tracer->jumps_computed |= held.state == COMPUTED;
    } else if (!result) {
        return;
    } else if (copies_register(item, &operands, held.reg, &copy)) {
        hold(tracer, item, copy, held.state);
    } else if (traits & TRAIT_LOAD) {
        tracer->is_loaded_from = true;
        tracer->lifter->loads_from_code |= is_code(tracer->pointer->target.draft);
        if (tracer->seeks_entries && held.state < ENTRY)
            hold(tracer, item, result->reg.first, result->reg.count == 2 ? WIDE_ENTRY : ENTRY);
    } else if (traits & (TRAIT_SALU | TRAIT_VALU) && !(traits & (TRAIT_COMPARE | TRAIT_IGNORES_EXEC))) {
        take_arithmetic(tracer, item, result->reg.first, held.state);
    }
}

/* Returns false if the search gave up. */
static bool trace(struct tracer *tracer, const struct code_pointer *pointer)
{
    struct operand_list operands;
    item_operands(tracer->lifter->program, pointer->writer, &operands);
    const unsigned reg = operands.at[0].reg.first;
    tracer->pointer = pointer;
    tracer->arithmetic = NULL;
    tracer->is_loaded_from = tracer->jumps_computed = false;
    tracer->pending.count = 0;
    tracer->vector_steps = 0;
    if (pointer->is_computed)
        take_arithmetic(tracer, pointer->writer, reg, EXACT);
    else
        hold(tracer, pointer->writer, reg, EXACT);
    while (tracer->pending.count) {
        const struct holding held = tracer->pending.at[--tracer->pending.count];
        const struct readers readers = find_readers(&pointer->draft->search, held.writer, held.reg);
        if (readers.gave_up)
            return false;
        VEC_EACH (reader, &readers.all)
            take_reader(tracer, held, *reader);
        arena_release(tracer->lifter->scratch, readers.all.at);
    }
    return true;
}

void lift_tables(struct lifter *lifter)
{
    struct tracer tracer = {.lifter = lifter,
                            .seen.arena = lifter->scratch,
                            .entry_uses.arena = lifter->scratch,
                            .seeks_entries = true};
    if (lifter->pointers.count)
        qsort(lifter->pointers.at, lifter->pointers.count, sizeof *lifter->pointers.at, compare_pointers);
    VEC_EACH (pointer, &lifter->pointers) {
        if (is_code(pointer->target.draft))
            trace(&tracer, pointer);
    }
    /* Most other addresses are those of plain arrays, and not worth following unless code may be their base.
     */
    const bool adds_to_code = tracer.met_arithmetic;
    VEC_EACH (pointer, &lifter->pointers) {
        if (!is_code(pointer->target.draft) && (adds_to_code || may_be_table(lifter, pointer->target)))
            trace(&tracer, pointer);
    }
    tracer.seeks_entries = false;
    VEC_EACH (pointer, &lifter->pointers) {
        if (!is_code(pointer->target.draft) && !tracer.uses.count)
            continue;
        const bool is_whole = trace(&tracer, pointer);
        /* An index into data amid the code stays within that data, unless it counts from an instruction. */
        const bool is_data =
            !is_code(pointer->target.draft) || (tracer.is_loaded_from && !pointer->is_computed);
        if (tracer.jumps_computed || (!is_data && (tracer.arithmetic || !is_whole)))
            lift_lose_track(lifter, pointer->draft, tracer.arithmetic ? tracer.arithmetic : pointer->writer);
    }
}
