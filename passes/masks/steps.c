/* Turns the values into steps on sets of lane states. A value's variable is forgotten after its last use. */
#include "passes/masks/lifetimes.h"

static void add_step(struct masks *masks, enum step_kind kind, uint32_t subject, lanes set)
{
    *VEC_PUSH(masks->function->arena, &masks->steps->all) = (struct step){kind, subject, set};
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

/* The touches from `first` to `end` are those of one node. */
static void plan_node(struct masks *masks, const struct touch *first, const struct touch *end)
{
    const struct mask_value *values = masks->values.at;
    struct mask_point *point = &masks->points[first->node];
    point->steps.first = masks->steps->all.count;
    for (const struct touch *made = first; made < end && made->is_made; made++)
        add_step(masks, STEP_BORN, values[made->value].variable, NO_LANES);
    for (const struct touch *made = first; made < end && made->is_made; made++)
        add_step(masks, values[made->value].kind == MASK_WQM ? STEP_QUADS : STEP_REQUIRE, made->value,
                 relation_of(masks, made->value));
    for (const struct touch *touch = first; touch < end; touch++) {
        if (touch->is_last)
            add_step(masks, STEP_FORGET, values[touch->value].variable, NO_LANES);
    }
    point->steps.end = masks->steps->all.count;
}

static void plan_copy(struct masks *masks, uint32_t variable, lanes from)
{
    struct lane_space *space = &masks->space;
    add_step(masks, STEP_BORN, variable, NO_LANES);
    add_step(masks, STEP_REQUIRE, 0, lanes_apply(space, LOGIC_SAME, lanes_where(space, variable), from));
}

static void plan_test(struct masks *masks, const struct edge_facts *facts)
{
    const lanes flag = flag_relation(masks, facts);
    add_step(masks, STEP_REQUIRE, 0,
             facts->is_zero                ? flag
             : masks->steps->halves_differ ? ALL_LANES
                                           : NO_LANES);
    add_step(masks, STEP_REQUIRE, 0,
             facts->is_zero ? lanes_without(&masks->space, ALL_LANES, masks_in(masks, facts->tested)) : flag);
}

static bool is_taken(const struct masks *masks, const uint64_t *seats, uint32_t value)
{
    return seats[seat_of(masks, value) / 64] >> seat_of(masks, value) % 64 & 1;
}

/* `taken` has the seats at the end of the block. A join whose own is among them gets its value by way of the
 * spare. */
static void plan_edge(struct masks *masks, const struct lifetimes *lifetimes, const uint64_t *taken,
                      uint32_t block, enum edge edge)
{
    const uint32_t next = masks->function->blocks.at[block].successors[edge];
    struct edge_facts *facts = &masks->steps->edges[block][edge];
    facts->steps.first = masks->steps->all.count;
    if (facts->tested != NONE)
        plan_test(masks, facts);
    EACH_JOIN (join, lifetimes, next) {
        if (!join->is_last)
            plan_copy(masks, masks->values.at[join->value].variable + is_taken(masks, taken, join->value),
                      masks_in(masks, join_input(masks, join->value, block)));
    }
    for (uint32_t word = 0; word < lifetimes->words; word++) {
        for (uint64_t left = taken[word] & ~lifetimes->live_in[(size_t)next * lifetimes->words + word]; left;
             left &= left - 1)
            add_step(masks, STEP_FORGET, seat_variable(64 * word + (uint32_t)__builtin_ctzll(left)),
                     NO_LANES);
    }
    EACH_JOIN (join, lifetimes, next) {
        const uint32_t variable = masks->values.at[join->value].variable;
        if (!join->is_last && is_taken(masks, taken, join->value)) {
            plan_copy(masks, variable, lanes_where(&masks->space, variable + 1));
            add_step(masks, STEP_FORGET, variable + 1, NO_LANES);
        }
    }
    facts->steps.end = masks->steps->all.count;
}

static void plan_block(struct masks *masks, struct lifetimes *lifetimes, uint32_t index)
{
    const struct block *block = &masks->function->blocks.at[index];
    const struct touch *end = lifetimes->touches.at + lifetimes->first_touch[index + 1];
    uint64_t *taken = &lifetimes->live_out[(size_t)index * lifetimes->words];
    for (const struct touch *first = lifetimes->touches.at + lifetimes->first_touch[index], *next;
         first < end; first = next) {
        for (next = first + 1; first->node != NONE && next < end && next->node == first->node;)
            next++;
        if (first->node != NONE)
            plan_node(masks, first, next);
        else if (!first->is_made)
            taken[seat_of(masks, first->value) / 64] |= UINT64_C(1) << seat_of(masks, first->value) % 64;
    }
    for (unsigned edge = 0; edge < block->edge_count; edge++) {
        if (block->successors[edge] != NONE)
            plan_edge(masks, lifetimes, taken, index, edge);
    }
}

void plan_steps(struct masks *masks)
{
    struct arena *scratch = arena_child(masks->function->arena);
    struct lifetimes lifetimes = find_lifetimes(masks, scratch);
    VEC_RESERVE(masks->function->arena, &masks->steps->all, lifetimes.touches.count);
    for (uint32_t block = 0; block < masks->function->blocks.count && masks->space.work_left; block++)
        plan_block(masks, &lifetimes, block);
    arena_reset(scratch);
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
