/* Runs the steps until each instruction has all its lane states, and then marks where WWM is in force. */
#include "passes/masks/steps.h"
#include "passes/masks/sweeps.h"

/* In operations on sets. Compiler output needs a small fraction of this. */
enum { BASE_WORK = 1 << 20, WORK_PER_NODE = 1 << 9 };

static bool exceeds(struct masks *masks, lanes states, uint32_t a, uint32_t b)
{
    return a != b && lanes_and(&masks->space, states,
                               lanes_without(&masks->space, masks_in(masks, a), masks_in(masks, b)));
}

bool masks_exceed(struct masks *masks, const struct node *node, uint32_t a, uint32_t b)
{
    return exceeds(masks, point_of(masks, node)->states, a, b);
}

static lanes implies(struct masks *masks, uint32_t a, uint32_t b)
{
    return lanes_apply(&masks->space, LOGIC_TRUE ^ LOGIC_WITHOUT, masks_in(masks, a), masks_in(masks, b));
}

/* One lane cannot see its neighbours, but whole quads keep the order of masks. */
static lanes quad_relation(struct masks *masks, lanes states, uint32_t result)
{
    uint32_t source = masks->values.at[result].a;
    lanes relation = implies(masks, source, result);
    if (!exceeds(masks, states, source, VALUE_QUADS))
        relation = lanes_and(&masks->space, relation, implies(masks, result, VALUE_QUADS));
    if (!exceeds(masks, states, VALUE_ENTRY, source))
        relation = lanes_and(&masks->space, relation, implies(masks, VALUE_QUADS, result));
    return relation;
}

static lanes run_node(struct masks *masks, struct mask_point *point, lanes states)
{
    uint32_t at = point->steps.first;
    for (; at < point->steps.end && masks->steps->all.at[at].kind != STEP_FORGET; at++) {
        struct step *step = &masks->steps->all.at[at];
        if (step->kind == STEP_QUADS)
            step->set = quad_relation(masks, states, step->subject);
        states = run_steps(masks, (struct step_range){at, at + 1}, states, FORWARD);
    }
    point->states = states;
    return run_steps(masks, (struct step_range){at, point->steps.end}, states, FORWARD);
}

static void find_states(struct masks *masks)
{
    const struct function *function = masks->function;
    lanes *at_start = masks->steps->at_start;
    at_start[0] = implies(masks, VALUE_ENTRY, VALUE_QUADS);
    struct sweeps list = sweeps_new(function, FORWARD);
    for (uint32_t index; spend(masks, 1) && sweeps_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        lanes states = at_start[index];
        for (struct mask_point *point = masks->points + block->first; point < masks->points + block->end;
             point++) {
            point->states = states;
            if (point->steps.first < point->steps.end)
                states = run_node(masks, point, states);
        }
        for (unsigned edge = 0; edge < block->edge_count; edge++) {
            uint32_t next = block->successors[edge];
            if (next == NONE)
                continue;
            const struct edge_facts *facts = &masks->steps->edges[index][edge];
            if (facts->tested != NONE && !facts->is_zero &&
                lanes_and(&masks->space, states, masks_in(masks, facts->tested)))
                masks->steps->all.at[facts->steps.first].set = ALL_LANES;
            lanes joined =
                lanes_or(&masks->space, at_start[next], run_steps(masks, facts->steps, states, FORWARD));
            if (joined != at_start[next])
                sweeps_add(&list, next);
            at_start[next] = joined;
        }
    }
}

static void mark_wwm(struct masks *masks)
{
    const struct function *function = masks->function;
    bool *at_start = ARENA_ARRAY(function->arena, bool, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        bool in_wwm = at_start[index];
        EACH_NODE (node, function, block) {
            struct mask_point *point = &masks->points[node_index(function, node)];
            point->in_wwm = in_wwm = in_wwm && point->outer != NONE;
            if (node->writes_exec && (in_wwm || point->enters_wwm))
                in_wwm = masks_exceed(masks, node, point->next_exec, point->outer);
        }
        for (unsigned edge = 0; in_wwm && edge < block->edge_count; edge++) {
            uint32_t next = block->successors[edge];
            if (next != NONE && !at_start[next]) {
                at_start[next] = true;
                worklist_add(&list, next);
            }
        }
    }
}

bool masks_within_budget(struct masks *masks)
{
    const bool is_within = masks->space.work_left && !walker_is_spent(&masks->walker);
    if (!is_within)
        function_give_up(masks->function, function_where(masks->function),
                         "its masks are too many or too entangled to follow");
    return is_within;
}

struct masks *masks_new(struct function *function, unsigned half)
{
    struct arena *arena = function->arena;
    struct masks *masks = ARENA_NEW(arena, struct masks);
    *masks = (struct masks){.function = function,
                            .walker.function = function,
                            .half = half,
                            .entry = VALUE_ENTRY,
                            .quads = VALUE_QUADS,
                            .points = ARENA_ARRAY(arena, struct mask_point, function->node_count),
                            .steps = ARENA_NEW(arena, struct mask_steps)};
    masks->steps->edges = ARENA_ARRAY(arena, struct edge_facts *, function->blocks.count);
    masks->steps->loops = find_loop_ranges(function);
    masks->steps->at_start = ARENA_ARRAY(arena, lanes, function->blocks.count);
    lanes_start(&masks->space, arena, BASE_WORK + (uint64_t)WORK_PER_NODE * function->node_count);
    return masks;
}

struct masks *masks_analyse(struct function *function, unsigned half)
{
    struct masks *masks = masks_new(function, half);
    void (*const stages[])(struct masks *) = {find_mask_values, mark_uniform_values, plan_steps, find_states};
    for (unsigned i = 0; i < COUNT_OF(stages) && masks->space.work_left; i++)
        stages[i](masks);
    if (masks->has_wwm && masks->space.work_left)
        mark_wwm(masks);
    return masks_within_budget(masks) ? masks : NULL;
}

enum exec_mode masks_mode(struct masks *masks, const struct node *node)
{
    const struct mask_point *point = point_of(masks, node);
    if (point->in_wwm)
        return MODE_WWM;
    return masks->has_wqm && masks_exceed(masks, node, point->exec, VALUE_ENTRY) ? MODE_WQM : MODE_EXACT;
}

lanes lanes_on(struct masks *masks, const struct node *node)
{
    const struct mask_point *point = point_of(masks, node);
    return lanes_and(&masks->space, point->states, masks_in(masks, point->exec));
}

lanes lanes_off(struct masks *masks, const struct node *node)
{
    const struct mask_point *point = point_of(masks, node);
    return lanes_without(&masks->space, point->states, masks_in(masks, point->exec));
}

lanes lanes_among(struct masks *masks, uint64_t numbers)
{
    return lanes_numbered(&masks->space, (uint32_t)(numbers >> masks->half * HALF_LANES));
}

static uint64_t numbers_in_half(struct masks *masks, const struct node *node, bool are_on)
{
    const lanes set = are_on ? lanes_on(masks, node) : lanes_off(masks, node);
    return (uint64_t)lanes_numbers(&masks->space, set) << masks->half * HALF_LANES;
}

uint64_t lane_numbers_at(struct masks *masks, const struct node *node, bool are_on)
{
    const uint64_t numbers = numbers_in_half(masks, node, are_on);
    if (masks->function->target.wave_size == HALF_LANES)
        return numbers;
    if (!masks->other_half && !masks->function->gave_up)
        masks->other_half = masks_analyse(masks->function, !masks->half);
    return masks->other_half ? numbers | numbers_in_half(masks->other_half, node, are_on) : UINT64_MAX;
}

bool has_unrecorded_lanes(struct masks *masks, const struct node *node)
{
    return lanes_have_lowest(&masks->space, point_of(masks, node)->states, FIXED_VARIABLES);
}

uint32_t find_source(struct masks *masks, uint32_t value,
                     bool (*wanted)(struct masks *masks, const struct mask_value *value, bool joined))
{
    struct arena *arena = masks->function->arena;
    struct visit {
        uint32_t value;
        bool joined;
    };
    VEC(struct visit) waiting = {0};
    uint32_t found = NONE, stamp = ++masks->steps->searches;
    *VEC_PUSH(arena, &waiting) = (struct visit){value, false};
    while (waiting.count && found == NONE && spend(masks, 1)) {
        struct visit visit = waiting.at[--waiting.count];
        struct mask_value *source = visit.value == NONE ? NULL : &masks->values.at[visit.value];
        if (!source || source->search == stamp)
            continue;
        source->search = stamp;
        found = wanted(masks, source, visit.joined) ? visit.value : NONE;
        if (source->kind == MASK_COMPARED)
            continue;
        for (uint32_t i = 0; i < input_count(masks, source); i++)
            *VEC_PUSH(arena, &waiting) = (struct visit){source->inputs[i], true};
        /* What is only ever anded into exec turns no lane on. */
        bool narrows = source->kind == MASK_LOGIC && source->logic == LOGIC_AND &&
                       (masks->values.at[source->a].was_exec || masks->values.at[source->b].was_exec);
        if (!narrows || masks->values.at[source->a].was_exec)
            *VEC_PUSH(arena, &waiting) = (struct visit){source->a, false};
        if (source->logic != LOGIC_WITHOUT && (!narrows || masks->values.at[source->b].was_exec))
            *VEC_PUSH(arena, &waiting) = (struct visit){source->b, false};
    }
    arena_release(arena, waiting.at);
    return found;
}
