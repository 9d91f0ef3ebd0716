/* Distances that no operand can follow become assertions, so that an edit that changes one stops the build.
 */
#include <inttypes.h>

#include "lift/lifter.h"
#include "program/layout.h"

static const char *place_of(struct lifter *lifter, const struct draft *draft, const struct item *item)
{
    const struct source *source = sources_find(&lifter->program->job->sources, item->where);
    const char *function = source ? strrchr(source->name, ':') + 1 : draft->section->name->text;
    return arena_format(lifter->arena, "the %s at %s+0x%x of the original", isa_name(&item->instruction),
                        function, source ? item->where - source->start : item->offset);
}

static struct symbol *new_pin(struct lifter *lifter, struct draft *draft, uint32_t offset, enum rank rank)
{
    return lift_new_label(lifter, draft, offset, rank,
                          arena_format(lifter->arena, ".Lpin%u", lifter->pin_count++));
}

static void add_assertion(struct lifter *lifter, enum assertion_kind kind, struct symbol *from,
                          struct symbol *to, const char *why)
{
    *VEC_PUSH(lifter->arena, &lifter->program->assertions) =
        (struct assertion){lift_symbol_expr(lifter, from, SPECIFIER_NONE, 0),
                           lift_symbol_expr(lifter, to, SPECIFIER_NONE, 0),
                           to->value - from->value,
                           why,
                           NO_LOCATION,
                           kind};
}

static void pin(struct lifter *lifter, struct symbol *from, uint32_t to, const char *why)
{
    add_assertion(lifter, ASSERT_DISTANCE, from,
                  lift_label_at(lifter, draft_of(lifter, from->section), to, NAMING_LOCAL), why);
}

struct symbol *lift_pc_label(struct lifter *lifter, struct draft *draft, uint32_t pc)
{
    static const char prefix[] = ".Lpc";
    uint32_t *known = number_map_at(&lifter->pc_labels, lift_key(draft, pc));
    if (!lifter->pc_count)
        *VEC_PUSH(lifter->arena, &lifter->program->assertions) =
            (struct assertion){.why = prefix, .kind = ASSERT_PC_LABELS};
    if (*known == NUMBER_ABSENT)
        *known = lift_new_label(lifter, draft, pc, RANK_END_LABEL,
                                arena_format(lifter->arena, "%s%u", prefix, lifter->pc_count++))
                     ->index;
    return lifter->program->symbols.at[*known];
}

struct symbol *lift_pin_instruction(struct lifter *lifter, struct draft *draft, const struct item *item)
{
    struct symbol *start = lift_label_at(lifter, draft, item->offset, NAMING_LOCAL);
    lift_pin_size(
        lifter, start, item->instruction.size,
        arena_format(lifter->arena, "%s must stay alone between its labels", place_of(lifter, draft, item)));
    return start;
}

void lift_pin_distance(struct lifter *lifter, const struct draft *draft, const struct item *user,
                       struct symbol *from, uint32_t to)
{
    pin(lifter, from, to,
        arena_format(lifter->arena, "%s holds this distance as a number; correct both, or edit elsewhere",
                     place_of(lifter, draft, user)));
}

void lift_pin_indexed(struct lifter *lifter, const struct code_pointer *pointer, struct spot from,
                      uint32_t to)
{
    pin(lifter,
        from.offset ? lift_label_at(lifter, from.draft, (uint32_t)from.offset, NAMING_LOCAL)
                    : new_pin(lifter, from.draft, 0, RANK_END_LABEL),
        to,
        arena_format(lifter->arena,
                     "an index may lead this far from the address that %s makes; if none leaves its own "
                     "data, delete this line",
                     place_of(lifter, pointer->draft, pointer->writer)));
}

void lift_pin_addend(struct lifter *lifter, struct symbol *symbol, int64_t addend)
{
    const uint64_t to = (uint64_t)symbol->value + (uint64_t)addend;
    if (addend && symbol->kind == SYMBOL_LABEL && is_code(draft_of(lifter, symbol->section)) &&
        to <= symbol->section->size)
        pin(lifter, symbol, (uint32_t)to,
            arena_format(lifter->arena,
                         "an address is written as %s%+" PRId64 "; correct both, or edit elsewhere",
                         symbol->name->text, addend));
}

void lift_pin_order(struct lifter *lifter, const struct draft *draft, const struct item *user,
                    struct symbol *pc, uint32_t target)
{
    struct symbol *label = lift_label_at(lifter, draft_of(lifter, pc->section), target, NAMING_LOCAL);
    add_assertion(lifter, ASSERT_ORDER, target < pc->value ? label : pc, target < pc->value ? pc : label,
                  arena_format(lifter->arena, "%s reaches only one way; correct its high half and this line",
                               place_of(lifter, draft, user)));
}

void lift_pin_size(struct lifter *lifter, struct symbol *start, uint32_t size, const char *why)
{
    add_assertion(
        lifter, ASSERT_DISTANCE, start,
        new_pin(lifter, draft_of(lifter, start->section), (uint32_t)start->value + size, RANK_END_LABEL),
        why);
}

void lift_lose_track(struct lifter *lifter, const struct draft *draft, const struct item *user)
{
    if (!lifter->lost_at)
        lifter->lost_at = place_of(lifter, draft, user);
}

void lift_lose_track_at(struct lifter *lifter, const char *place)
{
    lifter->lost_at = lifter->lost_at ? lifter->lost_at : place;
}

static bool is_padding(const struct mark *mark)
{
    return mark->item.kind == ITEM_ALIGN || mark->item.kind == ITEM_FILL;
}

/* Every instruction and every named datum may be the target, so each gets a label that states its offset.
 * Sizes alone would miss an insertion with an equal deletion. Padding, and the end of code, leave room for
 * more. */
void lift_pin_section(struct lifter *lifter, struct draft *draft)
{
    const uint32_t size = draft->section->size;
    if (!draft->code.count && !lift_has_place(lifter, draft->section))
        return;
    VEC(uint32_t) places = {0};
    VEC_EACH (item, &draft->code) {
        const uint32_t end = item->offset + item->instruction.size;
        if (!draft->claimed[item->offset])
            *VEC_PUSH(lifter->scratch, &places) = item->offset;
        if (end < size && !draft->claimed[end] && !draft->claimed[end - 1])
            *VEC_PUSH(lifter->scratch, &places) = end;
    }
    VEC_EACH (mark, &draft->marks) {
        if (mark->rank >= RANK_SYMBOL && !is_padding(mark))
            *VEC_PUSH(lifter->scratch, &places) = mark->item.offset;
    }
    if (!draft->code.count)
        *VEC_PUSH(lifter->scratch, &places) = size;

    struct symbol *base = new_pin(lifter, draft, 0, RANK_END_LABEL);
    VEC_EACH (offset, &places) {
        const char *name = arena_format(lifter->arena, "%s_%x", base->name->text, *offset);
        if (!names_intern_string(&lifter->program->names, name)->symbol)
            lift_new_label(lifter, draft, *offset, RANK_LABEL, name);
    }
    add_assertion(lifter, ASSERT_OFFSETS, base, base,
                  arena_format(lifter->arena,
                               "%s works with an address that no label can follow; keep the size of what you "
                               "edit, or branch to new code at the section's end",
                               lifter->lost_at));
}

static bool is_nop_before(const struct lifter *lifter, const struct draft *draft, uint32_t offset)
{
    const struct item *item = lift_instruction_at(draft, offset - DWORD_SIZE);
    return item && !draft->claimed[item->offset] &&
           item->instruction.words[0] == isa_nop(&lifter->program->target).words[0];
}

/* The padding of the header becomes an alignment, which makes room for an edit there. */
static void lift_second_entry(struct lifter *lifter, struct symbol *entry)
{
    struct draft *draft = draft_of(lifter, entry->section);
    if ((uint64_t)entry->value >= draft->section->size ||
        draft->section->size - entry->value <= PRELOAD_ENTRY_OFFSET ||
        (entry->size && entry->size <= PRELOAD_ENTRY_OFFSET))
        return;
    const uint32_t second = (uint32_t)entry->value + PRELOAD_ENTRY_OFFSET;
    uint32_t start = second;
    while (start > entry->value + DWORD_SIZE && is_nop_before(lifter, draft, start))
        start -= DWORD_SIZE;
    if (start < second && second % PRELOAD_ENTRY_OFFSET == 0 &&
        draft->section->alignment >= PRELOAD_ENTRY_OFFSET)
        lift_mark(lifter, draft, RANK_CONTENTS,
                  &(struct item){.kind = ITEM_ALIGN,
                                 .offset = start,
                                 .align = {.boundary = PRELOAD_ENTRY_OFFSET, .width = 1, .with_nops = true}});
    pin(lifter, entry, second,
        "a kernel with preloaded arguments is entered 256 bytes in; keep the code before that within its "
        "room");
}

void lift_second_entries(struct lifter *lifter)
{
    VEC_EACH (entry, &lifter->preloading)
        lift_second_entry(lifter, *entry);
}
