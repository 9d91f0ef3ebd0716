#include "passes/flow/dominators.h"

enum { MAX_STEPS = 256 };

/* Blocks stand in reverse postorder, so a dominator has the lower number. */
static uint32_t common_dominator(const uint32_t *dominators, uint32_t a, uint32_t b)
{
    while (a != b) {
        if (a > b)
            a = dominators[a];
        else
            b = dominators[b];
    }
    return a;
}

const uint32_t *find_dominators(const struct function *function)
{
    uint32_t *dominators = ARENA_ARRAY(function->arena, uint32_t, function->blocks.count);
    for (uint32_t block = 1; block < function->blocks.count; block++)
        dominators[block] = NONE;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t block = 1; block < function->blocks.count; block++) {
            uint32_t nearest = NONE;
            VEC_EACH (before, &function->blocks.at[block].predecessors) {
                if (dominators[*before] != NONE)
                    nearest = nearest == NONE ? *before : common_dominator(dominators, nearest, *before);
            }
            changed |= nearest != dominators[block];
            dominators[block] = nearest;
        }
    }
    return dominators;
}

bool surely_dominates(const uint32_t *dominators, uint32_t above, uint32_t below)
{
    for (unsigned steps = 0; below > above && steps < MAX_STEPS; steps++)
        below = dominators[below];
    return below == above;
}
