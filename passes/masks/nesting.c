/* Levels nest as their lanes do. When exec changes, the levels that cannot hold it close; if it is then less
 * than the innermost one, a level opens. So it does not matter how a branch is spelt, or how many a restore
 * ends at once. */
#include "passes/masks/nesting.h"

#include "passes/masks/first_iteration.h"

enum { MAX_CANDIDATES = 48 };

/* What passes from one instruction to the next. */
struct position {
    const struct level *level;
    const struct node *writer; /* of exec, the last one */
    lanes exec, killed;
};

struct nesting {
    struct first_iteration iteration;
    struct masks *masks;
    struct function *function;
    const struct level **by_node, **by_value;
    const struct level *all_lanes;
    struct position now;
};

/* Killed lanes do not count, so a kill opens no level. */
static bool is_within(struct nesting *nesting, lanes part, lanes whole)
{
    struct lane_space *space = &nesting->iteration.space;
    return lanes_without(space, lanes_without(space, part, whole), nesting->now.killed) == NO_LANES;
}

static bool is_exec(struct nesting *nesting, lanes set)
{
    return is_within(nesting, set, nesting->now.exec) && is_within(nesting, nesting->now.exec, set);
}

static const struct level *new_level(struct nesting *nesting, struct level fields)
{
    struct level *level = arena_copy(nesting->function->arena, &fields, sizeof fields);
    level->depth = level->outer ? level->outer->depth + 1 : 0;
    level->base = level->outer && level->kind > LEVEL_LOOP ? level->outer->base : level;
    return level;
}

static bool has_closed(struct nesting *nesting, const struct level *level, uint32_t block)
{
    if (!is_within(nesting, nesting->now.exec, level->members))
        return true;
    if (level->kind == LEVEL_LOOP)
        return !is_in_loop(nesting->iteration.loops, block, level->head);
    return is_within(nesting, level->outer->members, nesting->now.exec);
}

/* Lanes that are off until the loop ends have left by a break, which opens no level. */
static bool fills(struct nesting *nesting, const struct level *level)
{
    return is_within(nesting, level->staying ? level->staying : level->members, nesting->now.exec);
}

/* Looks among the values that exec was made from for one compare that says which of `outer` are on. */
static bool find_compare(struct nesting *nesting, uint32_t exec, lanes outer, struct level *level)
{
    struct first_iteration *iteration = &nesting->iteration;
    uint32_t queue[MAX_CANDIDATES + 2] = {exec};
    for (unsigned next = 0, count = 1; next < count; next++) {
        const struct mask_value *value = &nesting->masks->values.at[queue[next]];
        if (count <= MAX_CANDIDATES)
            count += iteration_sources(iteration, queue[next], queue + count);
        if (value->kind != MASK_COMPARED)
            continue;
        const lanes passed = iteration_lanes(iteration, queue[next]);
        const bool holds = is_exec(nesting, lanes_and(&iteration->space, outer, passed));
        if (holds || is_exec(nesting, lanes_without(&iteration->space, outer, passed))) {
            level->kind = holds ? LEVEL_COMPARE : LEVEL_NOT_COMPARE;
            level->cause = &nesting->function->nodes[value->node];
            return true;
        }
    }
    return false;
}

static const struct level *open_branch(struct nesting *nesting, const struct level *outer, uint32_t exec,
                                       lanes before)
{
    const enum mask_kind kind = nesting->masks->values.at[exec].kind;
    struct level level = {
        .kind = LEVEL_MASK, .outer = outer, .cause = nesting->now.writer, .members = nesting->now.exec};
    if (kind == MASK_DATA || kind == MASK_ENTRY || kind == MASK_EITHER)
        level.kind = LEVEL_ASSIGNED;
    else if (!find_compare(nesting, exec, outer->members, &level) && outer == nesting->now.level)
        find_compare(nesting, exec, before, &level);
    return new_level(nesting, level);
}

static void follow_exec(struct nesting *nesting, const struct node *node)
{
    const struct mask_point *point = point_of(nesting->masks, node);
    struct position *now = &nesting->now;
    const lanes before = now->exec;
    now->exec = iteration_lanes(&nesting->iteration, point->exec);
    now->killed = point->killed == NONE ? NO_LANES : iteration_lanes(&nesting->iteration, point->killed);
    const enum mask_kind kind = nesting->masks->values.at[point->exec].kind;
    if (kind == MASK_ONES || kind == MASK_ZERO) {
        now->level = kind == MASK_ONES ? nesting->all_lanes : now->level;
        return;
    }
    const struct level *level = nesting->by_value[point->exec] ? nesting->by_value[point->exec] : now->level;
    while (level->outer && has_closed(nesting, level, node->block))
        level = level->outer;
    if (!fills(nesting, level))
        level = open_branch(nesting, level, point->exec, before);
    nesting->by_value[point->exec] = now->level = level;
}

/* A loop is a level if it comes round with other lanes than it started with. */
static void open_loop(struct nesting *nesting, uint32_t head)
{
    const struct function *function = nesting->function;
    const struct block *block = &function->blocks.at[head];
    struct level loop = {
        .kind = LEVEL_LOOP, .outer = nesting->now.level, .members = nesting->now.exec, .head = head};
    bool diverges = false;
    VEC_EACH (predecessor, &block->predecessors) {
        if (*predecessor < head)
            continue;
        const struct node *last = &function->nodes[function->blocks.at[*predecessor].end - 1];
        const lanes again = iteration_lanes(&nesting->iteration, point_of(nesting->masks, last)->next_exec);
        if (!is_exec(nesting, again)) {
            diverges = true;
            loop.staying = lanes_or(&nesting->iteration.space, loop.staying, again);
        }
    }
    if (diverges) {
        nesting->now.level = new_level(nesting, loop);
        nesting->by_value[point_of(nesting->masks, &function->nodes[block->first])->exec] =
            nesting->now.level;
    }
}

static void follow_block(struct nesting *nesting, uint32_t index)
{
    const struct block *block = &nesting->function->blocks.at[index];
    struct position *now = &nesting->now;
    EACH_NODE (node, nesting->function, block) {
        const struct mask_point *point = point_of(nesting->masks, node);
        const bool is_first = node_index(nesting->function, node) == block->first;
        const bool changed =
            iteration_lanes(&nesting->iteration, point->exec) != now->exec ||
            (point->killed != NONE && iteration_lanes(&nesting->iteration, point->killed) != now->killed);
        if (!point->in_wwm && (changed || (!is_first && node[-1].writes_exec)))
            follow_exec(nesting, node);
        if (!point->in_wwm && is_first)
            open_loop(nesting, index);
        nesting->by_node[node_index(nesting->function, node)] = now->level;
        now->writer = node->writes_exec ? node : now->writer;
    }
}

const struct level *const *find_nesting(struct masks *masks)
{
    struct function *function = masks->function;
    struct nesting nesting = {
        .masks = masks,
        .function = function,
        .by_node = ARENA_ARRAY(function->arena, const struct level *, function->node_count),
        .by_value = ARENA_ARRAY(function->arena, const struct level *, masks->values.count)};
    iteration_start(&nesting.iteration, masks);
    nesting.all_lanes = new_level(&nesting, (struct level){.kind = LEVEL_ALL, .members = ALL_LANES});
    const struct level *live = new_level(&nesting, (struct level){.kind = LEVEL_LIVE, .members = ALL_LANES});
    nesting.by_value[masks->entry] = live;

    struct position *ends = ARENA_ARRAY(function->arena, struct position, function->blocks.count);
    ends[0] = (struct position){live, function->nodes, ALL_LANES, NO_LANES};
    for (uint32_t block = 1; block < function->blocks.count; block++) {
        nesting.now = ends[function->blocks.at[block].predecessors.at[iteration_way_in(function, block)]];
        follow_block(&nesting, block);
        ends[block] = nesting.now;
    }
    return nesting.iteration.space.work_left ? nesting.by_node : NULL;
}
