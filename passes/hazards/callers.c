#include "passes/hazards/callers.h"

#include "passes/hazards/missing_waits.h"

struct callers {
    struct register_set held;
    bool need_waits;
};

static bool calls(const struct function *function, const struct node *node)
{
    const struct block *block = node->block == NONE ? NULL : &function->blocks.at[node->block];
    return block && (node->traits & TRAIT_CALL ||
                     (block->exit == EXIT_TAIL_CALL && node_index(function, node) + 1 == block->end));
}

static void note_call(void *context, const struct node *node, struct scoreboard *board)
{
    struct callers *callers = context;
    if (calls(board->function, node))
        registers_join(&callers->held, &board->held);
}

static void survey_caller(struct function *function, void *context)
{
    struct callers *callers = context;
    bool has_call = false;
    for (uint32_t i = 0; i < function->node_count; i++)
        has_call |= calls(function, &function->nodes[i]);
    if (!has_call)
        return;
    function_set_stage(function, STAGE_UNKNOWN);
    function->callees_may_not_wait = true;
    follow_scoreboard(function, note_call, callers);
    struct missing_wait *const *missing = find_missing_waits(function, WAITS_FOR_LINT, NULL);
    for (uint32_t i = 0; i < function->node_count; i++)
        callers->need_waits |= missing[i] != NULL;
    callers->need_waits |= function->gave_up != NULL;
}

const struct register_set *find_held_at_calls(struct program *const *programs, size_t count)
{
    struct callers callers = {0};
    for (size_t i = 0; i < count; i++)
        visit_functions(programs[i], survey_caller, &callers);
    return callers.need_waits ? NULL
                              : arena_copy(&programs[0]->job->arena, &callers.held, sizeof callers.held);
}
