/* In a linked file any number may be a distance to another section, with nothing to show it. So unless every
 * number is explained, the sections state their addresses, and a new link keeps them as far apart. */
#include <inttypes.h>

#include "lift/lifter.h"

bool lift_has_place(const struct lifter *lifter, const struct section *section)
{
    return lifter->program->linked && section->flags & SHF_ALLOC && !(section->flags & SHF_TLS) &&
           section->size && section->type != SHT_NOTE && strcmp(section->name->text, ".eh_frame") != 0;
}

/* The new GOT has a place and an order of its own. */
void lift_keep_got(struct lifter *lifter)
{
    if (lifter->got && lifter->lost_at)
        lifter->got->dropped = false;
}

static bool holds_plain_numbers(const struct section *section)
{
    VEC_EACH (item, &section->items) {
        for (uint32_t i = 0; item->kind == ITEM_BYTES && i < item->bytes.size; i++) {
            if (item->bytes.data[i])
                return true;
        }
    }
    return false;
}

void lift_section_addresses(struct lifter *lifter)
{
    VEC(struct section *) placed = {0};
    bool is_doubtful = lifter->lost_at || lifter->keeps_addresses;
    VEC_EACH (each, &lifter->loaded) {
        struct section *section = (*each)->section;
        if ((*each)->dropped || !lift_has_place(lifter, section))
            continue;
        *VEC_PUSH(lifter->scratch, &placed) = section;
        is_doubtful = is_doubtful || holds_plain_numbers(section);
    }
    if (!is_doubtful || placed.count < 2)
        return;
    /* 0 states nothing, and no alignment is as large as this. */
    const uint64_t bias = placed.at[0]->address ? 0 : UINT64_C(1) << 31;
    VEC_EACH (section, &placed)
        (*section)->stated_address = (*section)->address + bias;
    /* Under its own name it would grow by the new slots. */
    struct section *got = lifter->got ? lifter->got->section : NULL;
    if (got && got->stated_address)
        got->name = names_intern_string(&lifter->program->names,
                                        arena_format(lifter->arena, ".got.%" PRIx64, got->address));
}
