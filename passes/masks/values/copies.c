/* Takes copies, and joins of one value with itself, out of the mask values. */
#include "passes/masks/values/finder.h"

static void skip_copies(struct masks *masks, uint32_t *reference)
{
    if (*reference == NONE)
        return;
    struct mask_value *values = masks->values.at;
    uint32_t original = *reference;
    while (values[original].kind == MASK_COPY)
        original = values[original].a;
    for (uint32_t copy = *reference, next; copy != original; copy = next) {
        next = values[copy].a;
        values[copy].a = original;
    }
    *reference = original;
}

/* Returns whether the join became a copy. */
static bool simplify_join(struct masks *masks, uint32_t index)
{
    struct mask_value *join = &masks->values.at[index];
    uint32_t only = NONE;
    for (uint32_t i = 0; i < input_count(masks, join); i++) {
        skip_copies(masks, &join->inputs[i]);
        if (join->inputs[i] == index || join->inputs[i] == only)
            continue;
        if (only != NONE)
            return false;
        only = join->inputs[i];
    }
    if (only == NONE)
        return false;
    join->kind = MASK_COPY;
    join->a = only;
    return true;
}

/* One join's fall may bring that of an earlier or a later one, so the sweeps go both ways. */
static void simplify_joins(struct finder *finder)
{
    struct masks *masks = finder->masks;
    const uint32_t *joins = finder->new_joins.at, count = finder->new_joins.count;
    finder->new_joins.count = 0;
    for (bool changed = true; changed && spend(masks, count / 8);) {
        changed = false;
        for (uint32_t i = 0; i < count; i++)
            changed |= simplify_join(masks, joins[i]);
        for (uint32_t i = count; i-- > 0;)
            changed |= simplify_join(masks, joins[i]);
    }
}

static void drop_copies_in_block(struct masks *masks, uint32_t index)
{
    const struct block *block = &masks->function->blocks.at[index];
    for (struct mask_point *point = masks->points + block->first; point < masks->points + block->end;
         point++) {
        skip_copies(masks, &point->exec);
        skip_copies(masks, &point->next_exec);
        if (masks->has_kill || masks->has_wwm || point->selector != NONE) {
            skip_copies(masks, &point->killed);
            skip_copies(masks, &point->outer);
            skip_copies(masks, &point->selector);
        }
        masks->values.at[point->exec].was_exec = true;
    }
    for (unsigned edge = 0; edge < block->edge_count; edge++)
        skip_copies(masks, &masks->steps->edges[index][edge].tested);
}

void drop_copies(struct finder *finder, uint32_t first)
{
    struct masks *masks = finder->masks;
    simplify_joins(finder);
    for (uint32_t index = first; index < masks->values.count; index++) {
        struct mask_value *value = &masks->values.at[index];
        skip_copies(masks, &value->a);
        skip_copies(masks, &value->b);
        for (uint32_t i = 0; i < input_count(masks, value); i++)
            skip_copies(masks, &value->inputs[i]);
        if (value->kind == MASK_LOGIC && value->place <= REG_EXEC_HI)
            masks->points[value->node].logic = index;
    }
    for (uint32_t index = 0; index < finder->function->blocks.count; index++)
        drop_copies_in_block(masks, index);
    VEC_EACH (returned, &masks->returned)
        skip_copies(masks, &returned->value);
}
