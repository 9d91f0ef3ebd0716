#include "passes/masks/sweeps.h"

struct search {
    const struct block *blocks;
    uint32_t *order, unplaced;
    uint32_t *path;
    uint32_t *tried; /* by block: 0 until it is seen, and then 1 + the predecessors that are done */
};

static void search_from(struct search *search, uint32_t root)
{
    uint32_t depth = 0;
    if (!search->tried[root])
        search->tried[search->path[depth++] = root] = 1;
    while (depth) {
        const uint32_t index = search->path[depth - 1];
        const struct block *block = &search->blocks[index];
        if (search->tried[index] > block->predecessors.count) {
            search->order[--search->unplaced] = search->path[--depth];
            continue;
        }
        const uint32_t before = block->predecessors.at[search->tried[index]++ - 1];
        if (!search->tried[before])
            search->tried[search->path[depth++] = before] = 1;
    }
}

struct sweeps sweeps_new(const struct function *function, enum direction direction)
{
    const uint32_t count = function->blocks.count;
    struct sweeps sweeps = {worklist_new(function, FORWARD), ARENA_ARRAY(function->arena, uint32_t, count),
                            ARENA_ARRAY(function->arena, uint32_t, count)};
    if (direction == BACKWARD) {
        struct search search = {function->blocks.at, sweeps.order, count, sweeps.places,
                                ARENA_ARRAY(function->arena, uint32_t, count)};
        for (uint32_t block = 0; block < count; block++) {
            if (function->blocks.at[block].exit != EXIT_NONE)
                search_from(&search, block);
        }
        /* What is left leads into a loop with no way out. */
        for (uint32_t block = count; search.unplaced && block-- > 0;)
            search_from(&search, block);
    }
    for (uint32_t place = 0; place < count; place++) {
        sweeps.order[place] = direction == BACKWARD ? sweeps.order[place] : place;
        sweeps.places[sweeps.order[place]] = place;
    }
    return sweeps;
}
