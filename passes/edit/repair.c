/* The order of the repairs. */
#include "passes/edit/repair.h"

/* A long branch has hazards of its own, and their cures lengthen other branches. */
static bool settle_branches(struct program *program)
{
    for (bool changed = true; changed;) {
        if (!repair_branches(program, &changed) || (changed && !repair_hazards(program)))
            return false;
    }
    return true;
}

bool repair_managed(struct program *program)
{
    /* Splitting a delay or a clause adds bytes too. */
    return repair_priority(program) && repair_hazards(program) && settle_branches(program) &&
           repair_delays(program) && repair_sequences(program) && settle_branches(program);
}
