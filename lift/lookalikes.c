/* Data amid the code decodes too. A word that looks like a branch would change with an edit, and one that
 * looks like the start of a long instruction hides the real one after it. */
#include "base/bisect.h"
#include "lift/lifter.h"

bool lift_is_swallowed(struct spot spot)
{
    const struct item *item = lift_instruction_over(spot);
    return item && item->offset != spot.offset && spot.offset % DWORD_SIZE == 0 &&
           !spot.draft->claimed[item->offset];
}

static void check_landings(struct lifter *lifter, struct draft *draft)
{
    lift_sort_jumps(draft);
    VEC_EACH (jump, &draft->jumps) {
        if (jump->from < FROM_ANYWHERE && lift_is_swallowed((struct spot){draft, jump->to}) &&
            !draft->claimed[jump->from])
            lift_lose_track(lifter, draft, lift_instruction_at(draft, jump->from));
    }
}

/* Data goes on to where a jump from before it, or from outside, lands. */
static uint32_t end_of_data(struct spot data)
{
    const struct draft *draft = data.draft;
    const struct jump *jumps = draft->jumps.at;
    uint32_t next = 0;
    BISECT(next, draft->jumps.count, i, jumps[i].to <= data.offset);
    while (next < draft->jumps.count && jumps[next].from >= data.offset && jumps[next].from < FROM_ANYWHERE)
        next++;
    return next < draft->jumps.count ? jumps[next].to : draft->section->size;
}

/* A fixed distance is right whether the word is data or a branch. Returns the end of the data. */
static uint32_t pin_branches(struct lifter *lifter, struct spot data)
{
    struct draft *draft = data.draft;
    const uint32_t end = end_of_data(data);
    uint32_t next = 0;
    BISECT(next, draft->code.count, i, draft->code.at[i].offset < data.offset);
    for (; next < draft->code.count && draft->code.at[next].offset < end; next++) {
        struct item *item = &draft->code.at[next];
        int64_t distance;
        if (item->instruction.pending != PENDING_BRANCH || draft->claimed[item->offset] ||
            !isa_branch_distance(&item->instruction, &distance))
            continue;
        const uint64_t target = item->offset + item->instruction.size + (uint64_t)distance;
        if (target > draft->section->size)
            lift_lose_track(lifter, draft, item);
        else
            lift_pin_distance(lifter, draft, item, lift_pin_instruction(lifter, draft, item),
                              (uint32_t)target);
    }
    return end;
}

void lift_check_lookalikes(struct lifter *lifter)
{
    struct spot done = {0};
    for (uint32_t i = 0; i < lifter->program->sections.count; i++)
        check_landings(lifter, &lifter->drafts[i]);
    VEC_EACH (pointer, &lifter->pointers) {
        const struct spot data = pointer->target;
        if (!lifter->lost_at && pointer->is_read && is_code(data.draft) &&
            (data.draft != done.draft || data.offset >= done.offset))
            done = (struct spot){data.draft, pin_branches(lifter, data)};
    }
}
