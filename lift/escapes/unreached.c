/* Bytes amid the code that no known path runs are data, or code that only an unseen jump leads to. An edit
 * moves them, so this is where an offset that nothing shows may go wrong. */
#include <stdlib.h>

#include "lift/escapes/escapes.h"

struct flood {
    struct escapes *escapes;
    bool *is_reached; /* by an instruction's number */
    VEC(struct site) pending;
};

static void reach(struct flood *flood, struct spot spot)
{
    const struct site site = site_at(spot, 0);
    if (site.item)
        *VEC_PUSH(flood->escapes->lifter->scratch, &flood->pending) = site;
}

/* Compilers finish the block in which a program ends early. What they leave there runs into a jump, or sets
 * masks for the next block. */
static bool has_dead_tail(const struct escapes *escapes, struct site end)
{
    const bool *is_landing = &escapes->is_landing[number_of(escapes, end)];
    for (const struct item *item = end.item; item < VEC_LAST(&end.draft->code); item++) {
        if (item[1].offset != item->offset + item->instruction.size)
            return false;
        if (*++is_landing)
            return isa_traits(&item->instruction) & TRAIT_SALU &&
                   !lift_starts_function(escapes->lifter, end.draft, item[1].offset);
        if (isa_traits(&item[1].instruction) & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM))
            return true;
    }
    return false;
}

static void run_from(struct flood *flood, struct site site)
{
    bool *is_reached = &flood->is_reached[number_of(flood->escapes, site)];
    for (const struct item *item = site.item; item <= VEC_LAST(&site.draft->code) && !*is_reached; item++) {
        const uint64_t traits = isa_traits(&item->instruction);
        int64_t distance;
        *is_reached++ = true;
        if (traits & TRAIT_BRANCH && isa_branch_distance(&item->instruction, &distance))
            reach(flood, (struct spot){site.draft, item->offset + item->instruction.size + distance});
        if (traits & TRAIT_ENDS_PROGRAM ? !has_dead_tail(flood->escapes, (struct site){site.draft, item, 0})
                                        : !traits_run_on(traits))
            return;
    }
}

/* Code that starts its section needs no symbol of the right type. */
static void reach_entries(struct flood *flood, struct draft *draft)
{
    const bool starts_with_code =
        !draft->symbols.count || (!draft->symbols.at[0]->value && draft->symbols.at[0]->binding != STB_LOCAL);
    VEC_EACH (jump, &draft->jumps) {
        if (jump->from == FROM_CALLER || (!jump->to && starts_with_code))
            reach(flood, (struct spot){draft, jump->to});
    }
}

/* Long padding is claimed by now. So are tables, which their pointers stand for. */
static void note_gap(struct escapes *escapes, struct draft *draft, uint32_t start, uint32_t end)
{
    while (end - start >= DWORD_SIZE &&
           (draft->claimed[start] || lift_is_padding(escapes->lifter, draft, start + DWORD_SIZE)))
        start += DWORD_SIZE;
    if (start < end)
        *VEC_PUSH(escapes->lifter->scratch, &escapes->unreached) = (struct spot){draft, start};
}

static void note_gaps(struct flood *flood, struct draft *draft)
{
    const bool *is_reached = &flood->is_reached[flood->escapes->first_numbers[draft->section->index]];
    uint32_t done = 0;
    VEC_EACH (item, &draft->code) {
        if (!*is_reached++)
            continue;
        if (done < item->offset)
            note_gap(flood->escapes, draft, done, item->offset);
        done = item->offset + item->instruction.size;
    }
    note_gap(flood->escapes, draft, done, draft->section->size);
}

static int compare_places(const void *left, const void *right)
{
    return compare_spots(*(const struct spot *)left, *(const struct spot *)right);
}

void find_unreached(struct escapes *escapes)
{
    struct lifter *lifter = escapes->lifter;
    struct draft *end = lifter->drafts + lifter->program->sections.count;
    struct flood flood = {escapes,
                          .is_reached = ARENA_ARRAY(lifter->scratch, bool, escapes->instruction_count)};
    for (struct draft *draft = lifter->drafts; draft < end; draft++)
        reach_entries(&flood, draft);
    VEC_EACH (landing, &lifter->landings)
        reach(&flood, landing->to);
    VEC_EACH (site, &escapes->taken)
        *VEC_PUSH(lifter->scratch, &flood.pending) = *site;
    while (flood.pending.count)
        run_from(&flood, flood.pending.at[--flood.pending.count]);
    for (struct draft *draft = lifter->drafts; draft < end; draft++) {
        if (is_code(draft) && draft->section->bytes)
            note_gaps(&flood, draft);
    }
    /* What the code reads is data even if it looks like padding. */
    VEC_EACH (pointer, &lifter->pointers) {
        const struct spot data = pointer->target;
        if (pointer->is_read && is_code(data.draft) && (uint64_t)data.offset <= data.draft->section->size)
            *VEC_PUSH(lifter->scratch, &escapes->unreached) = data;
    }
    if (escapes->unreached.count)
        qsort(escapes->unreached.at, escapes->unreached.count, sizeof(struct spot), compare_places);
}

/* Descriptors and tables of distances are claimed by now, and no plain data. */
static bool holds_data(const struct lifter *lifter, const struct draft *draft)
{
    return !is_code(draft) && !draft->dropped && lift_has_place(lifter, draft->section) &&
           (!draft->claimed || memchr(draft->claimed, false, draft->section->size));
}

/* An index may lead from any data to any other: within its section, and in a linked file beyond. */
void pin_indexed_data(struct escapes *escapes)
{
    struct lifter *lifter = escapes->lifter;
    const struct code_pointer **indexes =
        ARENA_ARRAY(lifter->scratch, const struct code_pointer *, lifter->program->sections.count);
    const struct code_pointer *any = NULL;
    unsigned sections = 0;
    VEC_EACH (pointer, &lifter->pointers) {
        const struct draft *draft = pointer->target.draft;
        if (is_code(draft) ? pointer->is_read && pointer->is_indexed : holds_data(lifter, draft))
            any = indexes[draft->section->index] = pointer;
    }
    VEC_EACH (draft, &lifter->loaded)
        sections += holds_data(lifter, *draft);
    for (uint32_t i = 0; i < escapes->unreached.count; i++)
        sections += !i || escapes->unreached.at[i].draft != escapes->unreached.at[i - 1].draft;
    const bool may_cross = any && lifter->program->linked && sections > 1;
    lifter->keeps_addresses |= may_cross;

    struct spot last = {0};
    VEC_EACH (place, &escapes->unreached) {
        const struct code_pointer *index = may_cross ? any : indexes[place->draft->section->index];
        if (place->draft != last.draft)
            last = (struct spot){place->draft, may_cross ? 0 : place->offset};
        if (index && last.offset < place->offset)
            lift_pin_indexed(lifter, index, last, (uint32_t)place->offset);
        last = *place;
    }
}
