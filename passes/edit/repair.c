/* The order of the repairs. */
#include "passes/edit/repair.h"

bool has_code_inserted_among(const struct editable *editable, enum action action)
{
    bool has_inserted = false, has_action = false;
    EACH_ITEM_OF (item, editable) {
        if (item->kind != ITEM_INSTRUCTION)
            continue;
        has_inserted |= item->reason != 0;
        has_action |= !item->reason && isa_action(&item->instruction) == action;
        if (has_inserted && has_action)
            return true;
    }
    return false;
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
    if (!repair_waits(program) || !repair_hazards(program) || !settle_branches(program))
        return false;
    /* Splitting a delay or a clause adds bytes too. */
    const uint32_t rounds = program->edit_rounds;
    return repair_delays(program) && repair_sequences(program) &&
           (program->edit_rounds == rounds || settle_branches(program));
}
