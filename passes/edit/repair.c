/* The order of the repairs. */
#include "passes/edit/repair.h"

#include "program/layout.h"

bool has_code_inserted_among(const struct editable *editable, enum action action)
{
    const struct section *section = editable->begin->section;
    bool has_inserted = false, has_action = false;
    for (const struct item *item = first_item_from(section, editable->begin->value);
         item->kind != ITEM_LABEL || item->label != editable->end; item++) {
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        has_inserted |= item->reason != 0;
        has_action |= isa_action(&item->instruction) == action;
    }
    return has_inserted && has_action;
}

/* A long branch has hazards of its own, and their cures lengthen other branches. */
static bool settle_branches(struct program *program)
{
    for (bool changed = true; changed;) {
        if (!repair_branches(program, &changed) ||
            (changed && !(repair_waits(program) && repair_hazards(program))))
            return false;
    }
    return true;
}

bool repair_code(struct program *program)
{
    /* Splitting a delay or a clause adds bytes too. */
    return repair_waits(program) && repair_hazards(program) && settle_branches(program) &&
           repair_delays(program) && repair_sequences(program) && settle_branches(program);
}
