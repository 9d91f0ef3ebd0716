#include "passes/masks/sweeps.h"

struct search {
    const struct block *blocks;
    uint32_t *order, placed;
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
            search->order[search->placed++] = search->path[--depth];
            continue;
        }
        const uint32_t before = block->predecessors.at[search->tried[index]++ - 1];
        if (!search->tried[before])
            search->tried[search->path[depth++] = before] = 1;
    }
}

static uint32_t *find_postorder(const struct function *function)
{
    const uint32_t count = function->blocks.count;
    struct search search = {.blocks = function->blocks.at,
                            .order = ARENA_ARRAY(function->arena, uint32_t, count),
                            .path = ARENA_ARRAY(function->arena, uint32_t, count),
                            .tried = ARENA_ARRAY(function->arena, uint32_t, count)};
    for (uint32_t block = 0; block < count; block++) {
        if (function->blocks.at[block].exit != EXIT_NONE)
            search_from(&search, block);
    }
    /* What is left leads into a loop with no way out. */
    for (uint32_t block = count; search.placed < count && block-- > 0;)
        search_from(&search, block);
    return search.order;
}

struct sweeps sweeps_new(const struct function *function, enum direction direction)
{
    return (struct sweeps){function, direction, ARENA_ARRAY(function->arena, bool, function->blocks.count),
                           .waiting = function->blocks.count};
}

bool sweeps_take(struct sweeps *sweeps, uint32_t *block)
{
    const uint32_t count = sweeps->function->blocks.count;
    if (!sweeps->waiting)
        return false;
    do {
        if (sweeps->position == count) {
            sweeps->position = 0;
            if (!sweeps->sweep++)
                sweeps->postorder = find_postorder(sweeps->function);
        }
        const uint32_t place = sweeps->direction == FORWARD ? sweeps->position++ : count - ++sweeps->position;
        *block = sweeps->sweep % 2 ? sweeps->postorder[place] : place;
    } while (sweeps->is_done[*block]);
    sweeps->is_done[*block] = true;
    sweeps->waiting--;
    return true;
}
