/* Hands out variables as a register allocator would. Code that repeats then has the same sets each time, and
 * the diagrams stay as small as the nest of masks that is open, whatever the function's length. */
#include "passes/masks/lifetimes.h"

#include "base/bisect.h"
#include "passes/masks/sweeps.h"

/* A new value is the likeliest to change, and high variables are the cheapest to change. So it takes a free
 * seat only if at most this many are taken above that. */
enum { MOST_ABOVE = 4 };

struct tenant {
    uint32_t seat, until;
};

struct survey {
    struct masks *masks;
    struct arena *arena;
    struct lifetimes all;
    uint32_t *made_at, *joined_at, *next_made; /* lists of values: by node, by block, and their links */
    VEC(struct tenant) seated;                 /* lowest first; some may have outstayed `until` */
};

static void list_made(struct survey *survey)
{
    const struct masks *masks = survey->masks;
    for (uint32_t index = FIXED_VALUES; index < masks->values.count; index++) {
        const struct mask_value *value = &masks->values.at[index];
        if (value->kind == MASK_COPY)
            continue;
        uint32_t *head =
            value->node == NONE ? &survey->joined_at[value->block] : &survey->made_at[value->node];
        survey->next_made[index] = *head;
        *head = index;
    }
}

static void touch(struct survey *survey, uint32_t value, uint32_t node, bool is_made)
{
    if (value != NONE && value >= FIXED_VALUES)
        *VEC_PUSH(survey->arena, &survey->all.touches) = (struct touch){node, value, is_made, false};
}

static void touch_node(struct survey *survey, uint32_t node)
{
    const struct mask_value *values = survey->masks->values.at;
    const struct mask_point *point = &survey->masks->points[node];
    for (uint32_t value = survey->made_at[node]; value; value = survey->next_made[value])
        touch(survey, value, node, true);
    for (uint32_t value = survey->made_at[node]; value; value = survey->next_made[value]) {
        touch(survey, values[value].a, node, false);
        touch(survey, values[value].b, node, false);
    }
    /* Under whole quads, the rules ask which lanes were on before. */
    const uint32_t inner = values[point->exec].kind == MASK_WQM ? values[point->exec].a : NONE;
    const uint32_t watched[] = {point->exec,   point->next_exec, inner,
                                point->killed, point->outer,     point->selector};
    for (unsigned i = 0; i < COUNT_OF(watched); i++)
        touch(survey, watched[i], node, false);
}

uint32_t join_input(const struct masks *masks, uint32_t join, uint32_t from)
{
    const struct mask_value *value = &masks->values.at[join];
    const uint32_t *predecessors = masks->function->blocks.at[value->block].predecessors.at;
    /* They are in ascending order. */
    uint32_t next = 1;
    BISECT(next, input_count(masks, value), i, predecessors[i] <= from);
    return value->inputs[next - 1];
}

static void touch_block(struct survey *survey, uint32_t index)
{
    const struct masks *masks = survey->masks;
    const struct block *block = &masks->function->blocks.at[index];
    for (uint32_t join = survey->joined_at[index]; join; join = survey->next_made[join])
        touch(survey, join, NONE, true);
    for (uint32_t node = block->first; node < block->end; node++) {
        const struct mask_point *point = &masks->points[node];
        /* Otherwise the next node touches all that this one does. */
        if (survey->made_at[node] || node + 1 == block->end || point->exec != point->next_exec ||
            point->selector != NONE || point->outer != point[1].outer)
            touch_node(survey, node);
    }
    const uint32_t tested = masks->steps->edges[index][EDGE_NEXT].tested;
    touch(survey, tested, NONE, false);
    touch(survey, deciding_flag(masks, tested), NONE, false);
    for (unsigned edge = 0; edge < block->edge_count; edge++) {
        const uint32_t next = block->successors[edge];
        for (uint32_t join = next != NONE ? survey->joined_at[next] : 0; join; join = survey->next_made[join])
            touch(survey, join_input(masks, join, index), NONE, false);
    }
    survey->all.first_touch[index + 1] = survey->all.touches.count;
}

/* By value: its last touch, or the end of a loop that it is carried into. */
static uint32_t *find_ends(struct survey *survey)
{
    const struct masks *masks = survey->masks;
    const struct loop_range *loops = masks->steps->loops;
    const uint32_t *first_touch = survey->all.first_touch;
    uint32_t *ends = ARENA_ARRAY(survey->arena, uint32_t, masks->values.count);
    uint32_t *heads = ARENA_ARRAY(survey->arena, uint32_t, masks->function->blocks.count), depth = 0;
    for (uint32_t block = 0; block < masks->function->blocks.count; block++) {
        while (depth && loops[heads[depth - 1]].last < block)
            depth--;
        if (loops[block].last)
            heads[depth++] = block;
        for (uint32_t at = first_touch[block]; at < first_touch[block + 1]; at++) {
            const uint32_t value = survey->all.touches.at[at].value;
            uint32_t outermost = 0;
            BISECT(outermost, depth, i, heads[i] <= masks->values.at[value].block);
            ends[value] = outermost < depth ? first_touch[loops[heads[outermost]].last + 1] : at;
        }
    }
    return ends;
}

static uint32_t take_seat(struct survey *survey, uint32_t now, uint32_t until)
{
    struct tenant above[MOST_ABOVE];
    unsigned count = 0;
    while (survey->seated.count && (count < MOST_ABOVE || VEC_LAST(&survey->seated)->until < now)) {
        const struct tenant tenant = survey->seated.at[--survey->seated.count];
        if (tenant.until >= now)
            above[count++] = tenant;
    }
    uint32_t seat = survey->seated.count ? VEC_LAST(&survey->seated)->seat + 1 : 0;
    for (; count && above[count - 1].seat == seat; seat++)
        *VEC_PUSH(survey->arena, &survey->seated) = above[--count];
    *VEC_PUSH(survey->arena, &survey->seated) = (struct tenant){seat, until};
    while (count)
        *VEC_PUSH(survey->arena, &survey->seated) = above[--count];
    return seat;
}

static void give_variable(struct masks *masks, uint32_t value, uint32_t variable)
{
    masks->values.at[value].variable = variable;
    masks->values.at[value].set = lanes_where(&masks->space, variable);
}

static void assign_variables(struct survey *survey)
{
    struct masks *masks = survey->masks;
    const uint32_t *ends = find_ends(survey);
    masks->values.at[VALUE_ONES].set = ALL_LANES;
    give_variable(masks, VALUE_ENTRY, ENTRY_VARIABLE);
    give_variable(masks, VALUE_QUADS, QUADS_VARIABLE);
    uint32_t now = 0, node = NONE;
    VEC_EACH (touch, &survey->all.touches) {
        /* A join keeps clear of what the edges before it read, which spares a copy. */
        now = touch->node != node ? (uint32_t)(touch - survey->all.touches.at) : now;
        node = touch->node;
        if (!touch->is_made)
            continue;
        const uint32_t seat = take_seat(survey, now, ends[touch->value]);
        give_variable(masks, touch->value, seat_variable(seat));
        survey->all.words = seat / 64 < survey->all.words ? survey->all.words : seat / 64 + 1;
    }
}

static void find_live_seats(struct masks *masks, struct lifetimes *all, uint64_t *live)
{
    const struct function *function = masks->function;
    const size_t words = all->words;
    struct sweeps list = sweeps_new(function, BACKWARD);
    for (uint32_t index; all->touches.at && spend(masks, 1 + words / 8) && sweeps_take(&list, &index);) {
        memcpy(live, &all->live_out[index * words], words * sizeof *live);
        for (uint32_t at = all->first_touch[index + 1]; at-- > all->first_touch[index];) {
            struct touch *touch = &all->touches.at[at];
            const uint32_t seat = seat_of(masks, touch->value);
            const uint64_t bit = UINT64_C(1) << seat % 64;
            touch->is_last = !(live[seat / 64] & bit);
            live[seat / 64] = touch->is_made ? live[seat / 64] & ~bit : live[seat / 64] | bit;
        }
        memcpy(&all->live_in[index * words], live, words * sizeof *live);
        VEC_EACH (before, &function->blocks.at[index].predecessors) {
            uint64_t *out = &all->live_out[*before * words], gained = 0;
            for (size_t i = 0; i < words; i++) {
                gained |= live[i] & ~out[i];
                out[i] |= live[i];
            }
            if (gained)
                sweeps_add(&list, *before);
        }
    }
}

struct lifetimes find_lifetimes(struct masks *masks, struct arena *arena)
{
    const uint32_t blocks = masks->function->blocks.count;
    struct survey survey = {.masks = masks,
                            .arena = arena,
                            .all = {.first_touch = ARENA_ARRAY(arena, uint32_t, blocks + 1), .words = 1},
                            .made_at = ARENA_ARRAY(arena, uint32_t, masks->function->node_count),
                            .joined_at = ARENA_ARRAY(arena, uint32_t, blocks),
                            .next_made = ARENA_ARRAY(arena, uint32_t, masks->values.count)};
    VEC_RESERVE(arena, &survey.all.touches, 2 * masks->values.count);
    list_made(&survey);
    for (uint32_t block = 0; block < blocks; block++)
        touch_block(&survey, block);
    assign_variables(&survey);
    const size_t total = (size_t)blocks * survey.all.words;
    if (spend(masks, 4 * total)) {
        survey.all.live_in = ARENA_ARRAY(arena, uint64_t, total);
        survey.all.live_out = ARENA_ARRAY(arena, uint64_t, total);
        find_live_seats(masks, &survey.all, ARENA_ARRAY(arena, uint64_t, survey.all.words));
    }
    return survey.all;
}
