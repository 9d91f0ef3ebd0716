/* Walks backwards from one instruction along every path. A block is not walked again with a gap that could
 * show nothing new.
 *
 * Each walk may take a fixed number of steps. Longer ones share a reserve that grows with the function, so
 * time stays linear. */
#include "passes/hazards/survey.h"

enum { OWN_STEPS = 256, SPARE_STEPS = 1 << 16, SPARE_STEPS_BY_NODE = 64 };

struct path {
    struct gap gap;
    uint32_t block, end; /* it goes on with the node before `end` */
};

struct block_visit {
    struct gap gap;
    uint32_t walk;
};

static bool shows_all_of(const struct gap *old, const struct gap *gap)
{
    return !(gap->alive & ~old->alive) && !(gap->parted & ~old->parted) && old->has_ours >= gap->has_ours &&
           old->wait_states <= gap->wait_states && old->valus <= gap->valus &&
           old->transcendentals == gap->transcendentals && old->unseen == gap->unseen &&
           old->has_second_write == gap->has_second_write;
}

/* A branch of ours may skip what kept two other instructions apart. */
static void branch_out(struct survey *survey, const struct path *path)
{
    const struct function *function = survey->function;
    if (!survey->visits)
        survey->visits = ARENA_ARRAY(function->arena, struct block_visit, function->blocks.count);
    VEC_EACH (before, &function->blocks.at[path->block].predecessors) {
        const struct block *from = &function->blocks.at[*before];
        struct gap gap = path->gap;
        gap.has_ours |= from->end > from->first && from->successors[EDGE_TAKEN] == path->block &&
                        is_ours(survey, from->end - 1);
        struct block_visit *visit = &survey->visits[*before];
        if (visit->walk == survey->walk_count && shows_all_of(&visit->gap, &gap))
            continue;
        *visit = (struct block_visit){gap, survey->walk_count};
        *VEC_PUSH(function->arena, &survey->paths) = (struct path){gap, *before, from->end};
    }
}

/* Returns whether the path goes on past its block. */
static bool follow(struct path *path, uint32_t first, path_step *step, void *context)
{
    while (path->end > first) {
        if (!step(context, --path->end, &path->gap))
            return false;
    }
    return true;
}

bool walk_paths(struct survey *survey, const struct node *then, struct gap start, path_step *step,
                void *context)
{
    const struct function *function = survey->function;
    if (!survey->walk_count++)
        survey->spare_steps = SPARE_STEPS + (uint64_t)SPARE_STEPS_BY_NODE * function->node_count;
    uint64_t steps = OWN_STEPS + survey->spare_steps;
    struct path path = {start, then->block, node_index(function, then)};
    for (;;) {
        const struct block *block = &function->blocks.at[path.block];
        const uint32_t end = path.end,
                       first = end - block->first > steps ? end - (uint32_t)steps : block->first;
        const bool goes_on = follow(&path, first, step, context);
        const uint64_t taken = end - path.end + (goes_on ? 1 + block->predecessors.count : 0);
        if (taken > steps) {
            survey->spare_steps = survey->paths.count = 0;
            return false;
        }
        steps -= taken;
        if (goes_on)
            branch_out(survey, &path);
        if (!survey->paths.count)
            break;
        path = survey->paths.at[--survey->paths.count];
    }
    survey->spare_steps = steps < survey->spare_steps ? steps : survey->spare_steps;
    return true;
}
