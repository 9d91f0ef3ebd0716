#include "passes/masks/helpers.h"

#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"

struct visitor {
    void (*visit)(void *context, struct lane_flow *flow, const struct node *node);
    void *context;
};

static const struct lane_fact nothing = {NO_LANES, NONE};

static struct lane_fact stale_sources(struct lane_flow *flow, const struct node *node, bool second_half)
{
    struct lane_fact stale = nothing;
    EACH_OPERAND (operand, node) {
        const bool is_per_lane = is_vector_register(operand) || operand->is_mask || node->traits & TRAIT_SALU;
        if (!operand->reads || !is_per_lane || operand->in_second_half != second_half)
            continue;
        struct lane_fact its = flow_read(flow, operand);
        its.set = its.set ? lanes_and(&flow->masks->space, its.set, lanes_taking(flow->masks, node, operand))
                          : NO_LANES;
        stale = flow_join(flow, stale, its);
    }
    return stale;
}

/* With no lane `written`, only helpers write, and pass on whatever they lack. */
static void write_stale(struct lane_flow *flow, struct lane_fact *fact, lanes written, struct lane_fact with)
{
    if (fact && !written)
        *fact = flow_join(flow, *fact, with);
    else
        flow_write(flow, fact, written, with);
}

static void step(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const struct function *function = masks->function;
    const struct visitor *visitor = flow->context;
    if (flow->settled)
        visitor->visit(visitor->context, flow, node);
    const bool is_vector = obeys_exec(node), is_load = writes_whole_quads(node);
    const lanes on = is_vector ? lanes_on(masks, node) : ALL_LANES;
    /* Live lanes answer for their helpers, even where those run alone. */
    const bool is_for_helpers = is_vector && !lanes_and(&masks->space, on, masks_in(masks, masks->entry));
    if (!on)
        return;
    const bool lacks_helpers = is_vector && !is_load && masks_mode(masks, node) == MODE_EXACT;
    const struct lane_fact own = {on, node_index(function, node)};
    const bool combines = is_vector || (node->traits & TRAIT_SALU && !node->writes_exec);
    struct lane_fact results[2] = {nothing, nothing};
    for (unsigned half = 0; combines && half < (node->traits & TRAIT_DUAL_FIRST ? 2U : 1U); half++)
        results[half] = lacks_helpers ? own : stale_sources(flow, node, half);
    EACH_WRITTEN_HOLDER (holder, function, node) {
        const uint32_t copied = copied_holder(function, node, *holder);
        const struct lane_fact *from = copied == NONE ? NULL : flow_fact(flow, copied);
        struct lane_fact *to = flow_fact(flow, *holder);
        if (!to)
            continue;
        to[IS_PARAMETER] = is_load ? own : from ? from[IS_PARAMETER] : nothing;
        if (node->has_slot)
            write_stale(flow, to, is_for_helpers ? NO_LANES : on,
                        lacks_helpers ? own
                        : from        ? *from
                                      : nothing);
    }
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             !node->has_slot && operand->writes && covers(operand, reg) && (is_vector || reg < REG_V0); reg++)
            write_stale(flow, flow_fact(flow, reg),
                        reg < REG_V0     ? ALL_LANES
                        : is_for_helpers ? NO_LANES
                                         : on,
                        results[operand->in_second_half]);
    }
}

void follow_helpers(struct masks *masks,
                    void (*visit)(void *context, struct lane_flow *flow, const struct node *node),
                    void *context)
{
    struct visitor visitor = {visit, context};
    struct lane_flow flow = {
        .masks = masks, .facts_per_holder = HELPER_FACTS, .step = step, .context = &visitor};
    flow_follow(&flow, REG_V0);
    flow_follow_vectors(&flow);
    EACH_REACHED (node, masks->function) {
        EACH_OPERAND (operand, node) {
            if (operand->is_mask && operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
                flow_follow(&flow, operand->reg.first);
        }
    }
    flow_run(&flow);
}
