#include "passes/masks/first_iteration.h"

enum { WORK_PER_VALUE = 4096 };

/* The latest one before the block, so that the trip goes through arms rather than around them. */
uint32_t iteration_way_in(const struct function *function, uint32_t block)
{
    const uint32_t *predecessors = function->blocks.at[block].predecessors.at;
    uint32_t best = NONE;
    for (uint32_t i = 0; i < function->blocks.at[block].predecessors.count; i++) {
        if (predecessors[i] < block && (best == NONE || predecessors[i] > predecessors[best]))
            best = i;
    }
    return best;
}

unsigned iteration_sources(const struct first_iteration *iteration, uint32_t value, uint32_t sources[2])
{
    const struct mask_value *mask = &iteration->masks->values.at[value];
    sources[0] = mask->a;
    sources[1] = mask->b == NONE ? mask->a : mask->b; /* s_not has one */
    switch (mask->kind) {
    case MASK_JOIN:
        sources[0] = mask->inputs[iteration_way_in(iteration->masks->function, mask->block)];
        return 1;
    case MASK_COMPARED:
    case MASK_WQM:
        return 1;
    case MASK_LOGIC:
    case MASK_EITHER:
        return 2;
    default:
        return 0;
    }
}

static lanes any_lanes(struct first_iteration *iteration)
{
    return lanes_where(&iteration->space, iteration->variable_count++);
}

/* A flag that paths set to 0 or -1. The constant of one path would hide the branch that tests it. */
static bool is_flag(const struct first_iteration *iteration, const struct mask_value *join, uint32_t input)
{
    const enum mask_kind kind = iteration->masks->values.at[input].kind;
    VEC_EACH (predecessor, &iteration->masks->function->blocks.at[join->block].predecessors) {
        if (*predecessor >= join->block)
            return false;
    }
    return !join->was_exec && (kind == MASK_ZERO || kind == MASK_ONES);
}

static lanes combine(struct first_iteration *iteration, uint32_t value, const uint32_t sources[2])
{
    const struct mask_value *mask = &iteration->masks->values.at[value];
    const lanes *formulas = iteration->formulas;
    struct lane_space *space = &iteration->space;
    switch (mask->kind) {
    case MASK_ZERO:
        return NO_LANES;
    case MASK_ONES:
    case MASK_QUADS:
        return ALL_LANES;
    case MASK_COMPARED:
        return lanes_and(space, formulas[sources[0]], any_lanes(iteration));
    case MASK_LOGIC:
        return lanes_apply(space, mask->logic, formulas[sources[0]], formulas[sources[1]]);
    case MASK_EITHER: {
        const lanes first = any_lanes(iteration);
        return lanes_or(space, lanes_and(space, formulas[sources[0]], first),
                        lanes_without(space, formulas[sources[1]], first));
    }
    case MASK_JOIN:
        return is_flag(iteration, mask, sources[0]) ? any_lanes(iteration) : formulas[sources[0]];
    case MASK_WQM:
        return formulas[sources[0]];
    default:
        return value == iteration->masks->entry ? ALL_LANES : any_lanes(iteration);
    }
}

/* Without recursion, because a chain of values can be as long as the function. */
lanes iteration_lanes(struct first_iteration *iteration, uint32_t value)
{
    struct arena *arena = iteration->masks->function->arena;
    if (iteration->formulas[value] == NONE)
        *VEC_PUSH(arena, &iteration->pending) = value;
    while (iteration->pending.count) {
        const uint32_t top = *VEC_LAST(&iteration->pending);
        uint32_t sources[2] = {0};
        unsigned missing = iteration_sources(iteration, top, sources);
        while (missing && iteration->formulas[sources[missing - 1]] != NONE)
            missing--;
        if (missing) {
            *VEC_PUSH(arena, &iteration->pending) = sources[missing - 1];
        } else {
            iteration->formulas[top] = combine(iteration, top, sources);
            iteration->pending.count--;
        }
    }
    return iteration->formulas[value];
}

void iteration_start(struct first_iteration *iteration, struct masks *masks)
{
    const struct function *function = masks->function;
    *iteration =
        (struct first_iteration){.masks = masks,
                                 .formulas = ARENA_ARRAY(function->arena, lanes, masks->values.count),
                                 .loops = find_loops(function)};
    for (uint32_t value = 0; value < masks->values.count; value++)
        iteration->formulas[value] = NONE;
    lanes_start(&iteration->space, function->arena, (uint64_t)WORK_PER_VALUE * masks->values.count);
    /* In program order, which gives inner conditions the variables that are cheap to add and to drop. */
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block)
            iteration_lanes(iteration, point_of(masks, node)->next_exec);
    }
}
