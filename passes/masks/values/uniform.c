/* Values whose bit is the same in every lane: flags of 0 or -1, and scalar conditions. A branch that tests
 * one tells each lane what it was, so two branches on one flag go the same way. */
#include "passes/masks/holders.h"
#include "passes/masks/steps.h"

static bool stays_uniform(const struct masks *masks, const struct mask_value *value)
{
    const struct mask_value *values = masks->values.at;
    for (uint32_t i = 0; i < input_count(masks, value); i++) {
        /* Compilers leave a flag unset on paths that never test it. */
        const struct mask_value *input = &values[value->inputs[i]];
        if (!input->is_uniform && (input->kind != MASK_ENTRY || input->was_exec))
            return false;
    }
    return (value->a == NONE || values[value->a].is_uniform) &&
           (value->b == NONE || values[value->b].is_uniform);
}

void mark_uniform_values(struct masks *masks)
{
    VEC_EACH (value, &masks->values)
        value->is_uniform = value->kind == MASK_ZERO || value->kind == MASK_ONES ||
                            value->kind == MASK_LOGIC || value->kind == MASK_EITHER ||
                            value->kind == MASK_JOIN || is_condition_place(value->place);
    /* Values are found from their users, so the sweeps go both ways. */
    const uint32_t count = masks->values.count;
    for (bool changed = true; changed && spend(masks, count / 8);) {
        changed = false;
        for (uint32_t i = 0; i < 2 * count; i++) {
            struct mask_value *value = &masks->values.at[i < count ? count - 1 - i : i - count];
            if (value->is_uniform && !stays_uniform(masks, value)) {
                value->is_uniform = false;
                changed = true;
            }
        }
    }
}

uint32_t deciding_flag(const struct masks *masks, uint32_t tested)
{
    const struct mask_value *values = masks->values.at;
    if (tested == NONE || values[tested].is_uniform)
        return tested;
    if (values[tested].kind != MASK_LOGIC || values[tested].b == NONE)
        return NONE;
    return values[values[tested].a].is_uniform   ? values[tested].a
           : values[values[tested].b].is_uniform ? values[tested].b
                                                 : NONE;
}

/* `s_and vcc, exec, FLAG` is how a uniform branch is spelt, so where that gives zero, exec is presumed to
 * have a lane. */
lanes flag_relation(struct masks *masks, const struct edge_facts *edge)
{
    const uint32_t flag = deciding_flag(masks, edge->tested);
    if (flag == NONE || flag == edge->tested)
        return flag == NONE || edge->is_zero ? ALL_LANES : masks_in(masks, flag);
    struct lane_space *space = &masks->space;
    const struct mask_value *tested = &masks->values.at[edge->tested];
    const bool is_first = flag == tested->a;
    lanes set_if[2];
    for (lanes other = NO_LANES; other <= ALL_LANES; other++)
        set_if[other] = lanes_apply(space, tested->logic, is_first ? masks_in(masks, flag) : other,
                                    is_first ? other : masks_in(masks, flag));
    if (!edge->is_zero)
        return lanes_or(space, set_if[NO_LANES], set_if[ALL_LANES]);
    const bool is_of_exec = masks->values.at[is_first ? tested->b : tested->a].was_exec;
    return is_of_exec ? lanes_without(space, ALL_LANES, set_if[ALL_LANES]) : ALL_LANES;
}
