#include "passes/flow/walk.h"

enum { STEPS_PER_NODE = 32, FREE_STEPS = 1 << 16 };

bool walker_is_spent(const struct walker *walker)
{
    return walker->steps > FREE_STEPS + (uint64_t)STEPS_PER_NODE * walker->function->node_count;
}

static void enqueue(struct walker *walker, uint32_t block)
{
    walker->steps++;
    if (block != NONE && walker->last_walk[block] != walker->walks) {
        walker->last_walk[block] = walker->walks;
        *VEC_PUSH(walker->function->arena, &walker->waiting) = block;
    }
}

static void enqueue_neighbours(struct walker *walker, const struct block *block, enum direction direction)
{
    if (direction == FORWARD) {
        for (uint32_t edge = block->edge_count; edge-- > 0;)
            enqueue(walker, block->successors[edge]);
        return;
    }
    VEC_EACH (before, &block->predecessors)
        enqueue(walker, *before);
}

const struct node *walk(struct walker *walker, const struct node *start, enum direction direction,
                        judge *judge, const void *context)
{
    const struct function *function = walker->function;
    if (!walker->last_walk)
        walker->last_walk = ARENA_ARRAY(function->arena, uint32_t, function->blocks.count);
    walker->walks++;
    walker->waiting.count = 0;
    const struct block *block = &function->blocks.at[start->block];
    uint32_t index = node_index(function, start);
    uint32_t left = direction == FORWARD ? block->end - index - 1 : index - block->first;
    while (!walker_is_spent(walker)) {
        enum verdict verdict = WALK_ON;
        for (; left && verdict == WALK_ON; left--, walker->steps++) {
            index = direction == FORWARD ? block->end - left : block->first + left - 1;
            verdict = judge(&function->nodes[index], context);
        }
        if (verdict == WALK_FOUND)
            return &function->nodes[index];
        if (verdict == WALK_ON)
            enqueue_neighbours(walker, block, direction);
        if (!walker->waiting.count)
            break;
        block = &function->blocks.at[walker->waiting.at[--walker->waiting.count]];
        left = block->end - block->first;
    }
    return NULL;
}

static enum verdict find_writer(const struct node *node, const void *reg)
{
    return node_writes(node, *(const unsigned *)reg) ? WALK_FOUND : WALK_ON;
}

const struct node *walk_to_writer(struct walker *walker, const struct node *node, unsigned reg)
{
    return walk(walker, node, BACKWARD, find_writer, &reg);
}

const bool *find_passed(const struct function *function, const bool *is_start,
                        bool (*stops)(const struct node *node, const void *context), const void *context)
{
    bool *is_passed = ARENA_ARRAY(function->arena, bool, function->node_count + 1);
    VEC(uint32_t) starts = {0};
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (is_start ? is_start[at] : !at || function->nodes[at].traits & TRAIT_PSEUDO)
            *VEC_PUSH(function->arena, &starts) = at;
    }
    while (starts.count) {
        for (uint32_t at = starts.at[--starts.count]; at < function->node_count && !is_passed[at]; at++) {
            const struct node *node = &function->nodes[at];
            if (stops && stops(node, context))
                break;
            is_passed[at] = true;
            if (node->target != NONE)
                *VEC_PUSH(function->arena, &starts) = node->target;
            VEC_EACH (target, node_targets(function, node))
                *VEC_PUSH(function->arena, &starts) = *target;
            if (!node_goes_on(node))
                break;
        }
    }
    return is_passed;
}
