/* Turns the values into steps on sets of lane states. A value's variable is forgotten after its last use,
 * which keeps the sets as small as the nest of masks that is open. */
#include "passes/masks/steps.h"

#include "base/bisect.h"

struct numbers {
    VEC(uint32_t) list;
};

struct planner {
    struct masks *masks;
    struct arena *arena;
    uint32_t *made_at, *joined_at, *next_made;      /* lists of values: by node, by block, and their links */
    struct numbers *read_in;                        /* by value: the blocks that read it without making it */
    struct numbers *live_in;                        /* by block */
    uint32_t *last_touch, *live_out_of, *live_into; /* by value: a node; 1 + a block; 1 + an edge */
    struct numbers touched, live_out;
    uint32_t edges_planned;
};

static void add_number(struct planner *planner, struct numbers *numbers, uint32_t number)
{
    *VEC_PUSH(planner->arena, &numbers->list) = number;
}

static void add_step(struct planner *planner, enum step_kind kind, uint32_t subject, lanes set)
{
    *VEC_PUSH(planner->arena, &planner->masks->steps->all) = (struct step){kind, subject, set};
}

static uint32_t variable_of(const struct planner *planner, uint32_t value)
{
    return planner->masks->values.at[value].variable;
}

/* Later values get higher variables. Each has the one above its own as a spare. */
static void assign_variables(struct planner *planner)
{
    struct masks *masks = planner->masks;
    for (uint32_t index = FIXED_VALUES; index < masks->values.count; index++) {
        const struct mask_value *value = &masks->values.at[index];
        if (value->kind == MASK_COPY)
            continue;
        uint32_t *head =
            value->node == NONE ? &planner->joined_at[value->block] : &planner->made_at[value->node];
        planner->next_made[index] = *head;
        *head = index;
    }
    masks->values.at[VALUE_ENTRY].variable = ENTRY_VARIABLE;
    masks->values.at[VALUE_QUADS].variable = QUADS_VARIABLE;
    uint32_t variable = QUADS_VARIABLE;
    for (uint32_t index = 0; index < masks->function->blocks.count; index++) {
        const struct block *block = &masks->function->blocks.at[index];
        for (uint32_t value = planner->joined_at[index]; value; value = planner->next_made[value])
            masks->values.at[value].variable = variable += 2;
        for (uint32_t node = block->first; node < block->end; node++) {
            for (uint32_t value = planner->made_at[node]; value; value = planner->next_made[value])
                masks->values.at[value].variable = variable += 2;
        }
    }
}

static void touch(struct planner *planner, struct numbers *list, uint32_t value)
{
    if (value != NONE && value >= FIXED_VALUES)
        add_number(planner, list, value);
}

/* Sets `touched` to the values that the node reads or makes, or that a rule may ask about there. */
static void list_touched(struct planner *planner, uint32_t node)
{
    const struct mask_point *point = &planner->masks->points[node];
    const uint32_t watched[] = {point->exec, point->next_exec, point->killed, point->outer, point->selector};
    planner->touched.list.count = 0;
    for (unsigned i = 0; i < COUNT_OF(watched); i++)
        touch(planner, &planner->touched, watched[i]);
    for (uint32_t value = planner->made_at[node]; value; value = planner->next_made[value]) {
        touch(planner, &planner->touched, value);
        touch(planner, &planner->touched, planner->masks->values.at[value].a);
        touch(planner, &planner->touched, planner->masks->values.at[value].b);
    }
}

static uint32_t join_input(const struct planner *planner, uint32_t join, uint32_t from)
{
    const struct mask_value *value = &planner->masks->values.at[join];
    const uint32_t *predecessors = planner->masks->function->blocks.at[value->block].predecessors.at;
    /* They are in ascending order. */
    uint32_t next = 1;
    BISECT(next, input_count(planner->masks, value), i, predecessors[i] <= from);
    return value->inputs[next - 1];
}

/* Sets `touched` to the values that the block's edges read. */
static void list_edge_reads(struct planner *planner, uint32_t block)
{
    planner->touched.list.count = 0;
    for (unsigned edge = 0; edge < planner->masks->function->blocks.at[block].edge_count; edge++) {
        uint32_t next = planner->masks->function->blocks.at[block].successors[edge];
        if (next == NONE)
            continue;
        const uint32_t tested = planner->masks->steps->edges[block][edge].tested;
        touch(planner, &planner->touched, tested);
        touch(planner, &planner->touched, deciding_flag(planner->masks, tested));
        for (uint32_t join = planner->joined_at[next]; join; join = planner->next_made[join])
            touch(planner, &planner->touched, join_input(planner, join, block));
    }
}

static void note_reads(struct planner *planner, uint32_t block)
{
    VEC_EACH (value, &planner->touched.list) {
        struct numbers *readers = &planner->read_in[*value];
        if (planner->masks->values.at[*value].block != block &&
            (!readers->list.count || *VEC_LAST(&readers->list) != block))
            add_number(planner, readers, block);
    }
}

static void find_live_values(struct planner *planner)
{
    struct masks *masks = planner->masks;
    const struct block *blocks = masks->function->blocks.at;
    for (uint32_t block = 0; block < masks->function->blocks.count; block++) {
        for (uint32_t node = blocks[block].first; node < blocks[block].end; node++) {
            list_touched(planner, node);
            note_reads(planner, block);
        }
        list_edge_reads(planner, block);
        note_reads(planner, block);
    }
    for (uint32_t value = FIXED_VALUES; value < masks->values.count; value++) {
        for (struct numbers *waiting = &planner->read_in[value]; waiting->list.count && spend(masks, 1);) {
            uint32_t block = waiting->list.at[--waiting->list.count];
            struct numbers *live = &planner->live_in[block];
            if (block == masks->values.at[value].block ||
                (live->list.count && *VEC_LAST(&live->list) == value))
                continue;
            add_number(planner, live, value);
            VEC_EACH (before, &blocks[block].predecessors)
                add_number(planner, waiting, *before);
        }
    }
}

static void keep_alive(struct planner *planner, const struct numbers *values, uint32_t block)
{
    VEC_EACH (value, &values->list) {
        if (planner->live_out_of[*value] != block + 1)
            add_number(planner, &planner->live_out, *value);
        planner->live_out_of[*value] = block + 1;
    }
}

static lanes relation_of(struct masks *masks, uint32_t index)
{
    const struct mask_value *value = &masks->values.at[index];
    struct lane_space *space = &masks->space;
    lanes self = masks_in(masks, index), a = masks_in(masks, value->a), b = masks_in(masks, value->b);
    switch (value->kind) {
    case MASK_COMPARED:
        return lanes_apply(space, LOGIC_TRUE ^ LOGIC_WITHOUT, self, a);
    case MASK_LOGIC:
        return lanes_apply(space, LOGIC_SAME, self, lanes_apply(space, value->logic, a, b));
    case MASK_EITHER:
        return lanes_or(space, lanes_apply(space, LOGIC_SAME, self, a),
                        lanes_apply(space, LOGIC_SAME, self, b));
    default:
        return value->is_constant ? lanes_apply(space, LOGIC_SAME, self, lanes_numbered(space, value->bits))
                                  : ALL_LANES;
    }
}

static void plan_node(struct planner *planner, uint32_t block, uint32_t node)
{
    struct masks *masks = planner->masks;
    struct mask_point *point = &masks->points[node];
    point->steps.first = masks->steps->all.count;
    for (uint32_t value = planner->made_at[node]; value; value = planner->next_made[value])
        add_step(planner, STEP_BORN, variable_of(planner, value), NO_LANES);
    for (uint32_t value = planner->made_at[node]; value; value = planner->next_made[value])
        add_step(planner, masks->values.at[value].kind == MASK_WQM ? STEP_QUADS : STEP_REQUIRE, value,
                 relation_of(masks, value));
    list_touched(planner, node);
    VEC_EACH (value, &planner->touched.list) {
        if (planner->last_touch[*value] == node && planner->live_out_of[*value] != block + 1) {
            add_step(planner, STEP_FORGET, variable_of(planner, *value), NO_LANES);
            planner->last_touch[*value] = NONE;
        }
    }
    point->steps.end = masks->steps->all.count;
}

static void plan_copy(struct planner *planner, uint32_t variable, lanes from)
{
    struct lane_space *space = &planner->masks->space;
    add_step(planner, STEP_BORN, variable, NO_LANES);
    add_step(planner, STEP_REQUIRE, NONE, lanes_apply(space, LOGIC_SAME, lanes_where(space, variable), from));
}

/* A join whose old value is still needed gets its new one by way of its spare variable. */
static void plan_edge(struct planner *planner, uint32_t block, enum edge edge, uint32_t next)
{
    struct masks *masks = planner->masks;
    struct edge_facts *facts = &masks->steps->edges[block][edge];
    facts->steps.first = masks->steps->all.count;
    if (facts->tested != NONE) {
        const lanes flag = flag_relation(masks, facts);
        add_step(planner, STEP_REQUIRE, NONE,
                 facts->is_zero                ? flag
                 : masks->steps->halves_differ ? ALL_LANES
                                               : NO_LANES);
        add_step(planner, STEP_REQUIRE, NONE,
                 facts->is_zero ? lanes_without(&masks->space, ALL_LANES, masks_in(masks, facts->tested))
                                : flag);
    }
    for (uint32_t join = planner->joined_at[next]; join; join = planner->next_made[join])
        plan_copy(planner, variable_of(planner, join) + (planner->live_out_of[join] == block + 1),
                  masks_in(masks, join_input(planner, join, block)));
    uint32_t stamp = ++planner->edges_planned;
    VEC_EACH (value, &planner->live_in[next].list)
        planner->live_into[*value] = stamp;
    VEC_EACH (value, &planner->live_out.list) {
        if (planner->live_into[*value] != stamp)
            add_step(planner, STEP_FORGET, variable_of(planner, *value), NO_LANES);
    }
    for (uint32_t join = planner->joined_at[next]; join; join = planner->next_made[join]) {
        if (planner->live_out_of[join] == block + 1) {
            plan_copy(planner, variable_of(planner, join),
                      lanes_where(&masks->space, variable_of(planner, join) + 1));
            add_step(planner, STEP_FORGET, variable_of(planner, join) + 1, NO_LANES);
        }
    }
    facts->steps.end = masks->steps->all.count;
}

static void plan_block(struct planner *planner, uint32_t index)
{
    const struct block *block = &planner->masks->function->blocks.at[index];
    planner->live_out.list.count = 0;
    list_edge_reads(planner, index);
    keep_alive(planner, &planner->touched, index);
    for (unsigned edge = 0; edge < block->edge_count; edge++) {
        if (block->successors[edge] != NONE)
            keep_alive(planner, &planner->live_in[block->successors[edge]], index);
    }
    for (uint32_t node = block->first; node < block->end; node++) {
        list_touched(planner, node);
        VEC_EACH (value, &planner->touched.list)
            planner->last_touch[*value] = node;
    }
    for (uint32_t node = block->first; node < block->end; node++)
        plan_node(planner, index, node);
    for (unsigned edge = 0; edge < block->edge_count; edge++) {
        if (block->successors[edge] != NONE)
            plan_edge(planner, index, edge, block->successors[edge]);
    }
}

void plan_steps(struct masks *masks)
{
    const struct function *function = masks->function;
    struct arena *arena = function->arena;
    uint32_t values = masks->values.count, blocks = function->blocks.count;
    struct planner planner = {
        .masks = masks,
        .arena = arena,
        .made_at = ARENA_ARRAY(arena, uint32_t, function->node_count),
        .joined_at = ARENA_ARRAY(arena, uint32_t, blocks),
        .next_made = ARENA_ARRAY(arena, uint32_t, values),
        .read_in = ARENA_ARRAY(arena, struct numbers, values),
        .live_in = ARENA_ARRAY(arena, struct numbers, blocks),
        .last_touch = ARENA_ARRAY(arena, uint32_t, values),
        .live_out_of = ARENA_ARRAY(arena, uint32_t, values),
        .live_into = ARENA_ARRAY(arena, uint32_t, values),
    };
    assign_variables(&planner);
    find_live_values(&planner);
    for (uint32_t block = 0; block < blocks && masks->space.work_left; block++)
        plan_block(&planner, block);
}

lanes run_steps(struct masks *masks, struct step_range range, lanes set, enum direction direction)
{
    for (uint32_t i = 0; set && i < range.end - range.first; i++) {
        const struct step *step =
            &masks->steps->all.at[direction == FORWARD ? range.first + i : range.end - 1 - i];
        if (step->kind == STEP_REQUIRE || step->kind == STEP_QUADS)
            set = lanes_and(&masks->space, set, step->set);
        else if (step->kind == (direction == FORWARD ? STEP_FORGET : STEP_BORN))
            set = lanes_forget(&masks->space, set, step->subject);
    }
    return set;
}
