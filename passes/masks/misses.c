#include "passes/masks/misses.h"

#include "passes/masks/lane_flow.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"
#include "program/kernel/kernel.h"

struct misses {
    struct miss_list lists[MISS_KINDS];
    bool is_done[MISS_KINDS];
};

static const struct lane_fact nothing = {NO_LANES, NONE};

static void add_miss(struct lane_flow *flow, enum miss_kind kind, const struct node *write, uint32_t holder,
                     struct lane_fact fact)
{
    struct masks *masks = flow->masks;
    const lanes set =
        flow->settled ? lanes_and(&masks->space, fact.set, point_of(masks, write)->states) : NO_LANES;
    if (set)
        *VEC_PUSH(masks->function->arena, &masks->misses->lists[kind].all) =
            (struct miss){write, node_or_null(masks->function, fact.cause), holder, set};
}

static struct lane_fact fact_without(struct masks *masks, struct lane_fact fact, lanes less)
{
    return (struct lane_fact){lanes_without(&masks->space, fact.set, less), fact.cause};
}

static void forget_holders(struct lane_flow *flow, const struct node *node)
{
    const bool hits_stack = node->is_stack_access && !node->has_slot && node->traits & TRAIT_STORE;
    const bool hits_all = node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS);
    if (hits_stack || hits_all)
        flow_forget_slots(flow);
    for (uint32_t holder = REG_V0; hits_all && holder < REG_COUNT; holder++) {
        struct lane_fact *facts = flow_fact(flow, holder);
        for (unsigned i = 0; facts && i < flow->facts_per_holder; i++)
            facts[i] = nothing;
    }
}

/* Unwritten lanes. A holder has its lanes in the set until its first write. A copy of such lanes, as a spill
 * of a whole tuple makes, is no write. */

static unsigned first_unset_vgpr(const struct function *function)
{
    int64_t last_id = 0;
    if (!function->kernel || !kernel_value(function->program, function->kernel, KD_WORKITEM_ID, &last_id))
        return REG_COUNT;
    return REG_V0 + 1 + (kernel_packs_workitem_ids(function->kernel) ? 0 : (unsigned)last_id);
}

static void start_unwritten(struct lane_flow *flow, lanes everywhere)
{
    const lanes live = lanes_and(&flow->masks->space, everywhere, masks_in(flow->masks, flow->masks->entry));
    for (uint32_t i = 0; i < flow->fact_count; i++)
        flow->facts[i] = (struct lane_fact){live, NONE};
}

static void step_unwritten(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    forget_holders(flow, node);
    EACH_WRITTEN_HOLDER (holder, masks->function, node) {
        struct lane_fact *fact = flow_fact(flow, *holder);
        if (fact && fact->set && obeys_exec(node))
            add_miss(flow, MISS_UNWRITTEN, node, *holder,
                     fact_without(masks, *fact, masks_in(masks, point_of(masks, node)->exec)));
        const uint32_t copied = fact ? copied_holder(masks->function, node, *holder) : NONE;
        const lanes passed =
            copied != NONE && flow_fact(flow, copied) ? flow_fact(flow, copied)->set : NO_LANES;
        if (fact)
            *fact = (struct lane_fact){
                lanes_and(&masks->space, passed, masks_in(masks, point_of(masks, node)->exec)), NONE};
    }
}

static void find_unwritten(struct masks *masks)
{
    const struct function *function = masks->function;
    if (!masks->changes_exec || function->stage == STAGE_FUNC)
        return;
    struct lane_flow flow = {
        .masks = masks, .facts_per_holder = 1, .step = step_unwritten, .start = start_unwritten};
    const unsigned first = first_unset_vgpr(function);
    uint32_t exec = NONE;
    bool is_narrow = false, comes_back = false;
    EACH_REACHED (node, function) {
        if (point_of(masks, node)->exec != exec) {
            exec = point_of(masks, node)->exec;
            is_narrow = masks_exceed(masks, node, masks->entry, exec);
        }
        comes_back = comes_back || (node->writes_exec && turns_lanes_on(masks, node));
        if (!is_narrow)
            continue;
        EACH_WRITTEN_HOLDER (holder, function, node) {
            if (*holder >= first)
                flow_follow(&flow, *holder);
        }
    }
    if (comes_back)
        flow_run(&flow);
}

/* Stale lanes. A value of WWM that nothing has read yet, or that is the same in every lane, was meant for the
 * lanes that a later write leaves out. So was none in the live lanes at entry, where any register may hold an
 * input. */

static void start_stale(struct lane_flow *flow, lanes everywhere)
{
    const lanes off =
        lanes_without(&flow->masks->space, everywhere, masks_in(flow->masks, flow->masks->entry));
    for (uint32_t i = 0; i < flow->fact_count; i++)
        flow->facts[i] = (struct lane_fact){off, NONE};
}

static bool fills(const struct node *node)
{
    return node->action == DOES_MOVE && !(node->traits & TRAIT_CROSS_LANE) &&
           !is_vector_register(&node->operands[1]);
}

static void step_stale(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const struct mask_point *point = point_of(masks, node);
    const lanes on = masks_in(masks, point->exec);
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             operand->reads && is_vector_register(operand) && covers(operand, reg) && reg < REG_COUNT;
             reg++) {
            struct lane_fact *fact = flow_fact(flow, reg);
            if (fact && fact->cause != NONE && !fills(&masks->function->nodes[fact->cause]))
                fact->set = point->states;
        }
    }
    EACH_WRITTEN_HOLDER (holder, masks->function, node) {
        struct lane_fact *fact = flow_fact(flow, *holder);
        if (!fact)
            continue;
        if (obeys_exec(node) && !point->in_wwm)
            add_miss(flow, MISS_STALE, node, *holder, fact_without(masks, *fact, on));
        fact->set = lanes_without(&masks->space, fact->set, obeys_exec(node) ? on : ALL_LANES);
        fact->cause = point->in_wwm ? node_index(masks->function, node) : fact->cause;
    }
}

static void find_stale(struct masks *masks)
{
    struct lane_flow flow = {.masks = masks, .facts_per_holder = 1, .step = step_stale, .start = start_stale};
    bool crosses = false;
    EACH_REACHED (node, masks->function)
        crosses |= point_of(masks, node)->in_wwm && crossing_operand(node);
    if (crosses)
        flow_follow_vectors(&flow);
    flow_run(&flow);
}

/* Kept lanes. KEPT has those with an SGPR; its cause is the latest `v_writelane`, and so names the contents.
 * WHOLE has all lanes of a result of WWM, and of what is computed from one outside it, those that were
 * left behind. */

enum { KEPT, UNFETCHED, WHOLE, KEPT_FACTS };

static void read_kept(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    unsigned lane;
    const bool names = node->action == DOES_READ_LANE && names_lane(masks->function, node, &lane);
    const lanes on = obeys_exec(node) ? masks_in(masks, point_of(masks, node)->exec) : ALL_LANES;
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first; is_vector_register(operand) && is_source(node, operand) &&
                                                covers(operand, reg) && reg < REG_COUNT;
             reg++) {
            struct lane_fact *facts = flow_fact(flow, reg);
            if (!facts)
                continue;
            facts[UNFETCHED] =
                fact_without(masks, facts[UNFETCHED], names ? lanes_among(masks, UINT64_C(1) << lane) : on);
            if (!facts[WHOLE].set || operand != crossing_operand(node) || point_of(masks, node)->in_wwm ||
                !masks->points[facts[WHOLE].cause].in_wwm)
                continue;
            struct permutation pattern;
            find_permutation(masks->function, node, &pattern);
            const lanes read = pattern.reads_inactive ? NO_LANES
                                                      : lanes_and(&masks->space, facts[WHOLE].set,
                                                                  lanes_read_by(masks, node, on));
            add_miss(flow, MISS_UNREAD, node, reg,
                     fact_without(masks, (struct lane_fact){read, facts[WHOLE].cause}, on));
        }
    }
}

static void write_kept(struct lane_flow *flow, const struct node *node, unsigned holder)
{
    struct masks *masks = flow->masks;
    struct lane_fact *facts = flow_fact(flow, holder);
    const lanes written = lanes_written(masks, node);
    if (node->action == DOES_WRITE_LANE) {
        const lanes lane = written == ALL_LANES
                               ? NO_LANES
                               : lanes_and(&masks->space, written, point_of(masks, node)->states);
        for (unsigned i = KEPT; i <= UNFETCHED; i++)
            facts[i] = (struct lane_fact){lanes_or(&masks->space, facts[i].set, lane),
                                          node_index(masks->function, node)};
        return;
    }
    const uint32_t copied = copied_holder(masks->function, node, holder);
    const struct lane_fact kept =
        copied != NONE && flow_fact(flow, copied) ? flow_fact(flow, copied)[KEPT] : nothing;
    const lanes same = kept.cause == facts[KEPT].cause ? facts[KEPT].set : NO_LANES;
    add_miss(flow, MISS_LEFT_OUT, node, holder,
             fact_without(masks, kept, lanes_or(&masks->space, same, written)));
    if (!node->is_stack_access)
        add_miss(flow, MISS_OVERWRITTEN, node, holder,
                 (struct lane_fact){lanes_and(&masks->space, facts[UNFETCHED].set, written),
                                    facts[UNFETCHED].cause});
    flow_write(flow, &facts[KEPT], written, kept);
    facts[KEPT].cause = kept.set ? kept.cause : facts[KEPT].cause;
    flow_write(flow, &facts[UNFETCHED], written, nothing);
}

static void write_whole(struct lane_flow *flow, const struct node *node, unsigned holder)
{
    struct masks *masks = flow->masks;
    const struct mask_point *point = point_of(masks, node);
    const uint32_t copied = copied_holder(masks->function, node, holder);
    struct lane_fact whole = {copied != NONE && flow_fact(flow, copied) ? flow_fact(flow, copied)[WHOLE].set
                                                                        : NO_LANES,
                              node_index(masks->function, node)};
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             copied == NONE && !(node->traits & TRAIT_LOAD) && is_vector_register(operand) &&
             is_source(node, operand) && covers(operand, reg) && reg < REG_COUNT;
             reg++)
            whole.set = flow_fact(flow, reg)
                            ? lanes_or(&masks->space, whole.set, flow_fact(flow, reg)[WHOLE].set)
                            : whole.set;
    }
    if (!point->in_wwm) {
        whole = fact_without(masks, whole, lanes_written(masks, node));
        add_miss(flow, MISS_LEFT_BEHIND, node, holder, whole);
    } else if (!node->is_stack_access) {
        whole.set = point->states;
    }
    flow_fact(flow, holder)[WHOLE] = whole;
}

static void step_kept(struct lane_flow *flow, const struct node *node)
{
    const bool *follows_sgprs = flow->context;
    read_kept(flow, node);
    if (node->traits & TRAIT_INDEXES_REGISTERS)
        forget_holders(flow, node);
    EACH_WRITTEN_HOLDER (holder, flow->masks->function, node) {
        if (!flow_fact(flow, *holder))
            continue;
        if (*follows_sgprs)
            write_kept(flow, node, *holder);
        if (flow->masks->has_wwm && obeys_exec(node))
            write_whole(flow, node, *holder);
    }
}

/* Marks the holders that `node` can give an SGPR. Returns whether one is new. */
static bool mark_keepers(const struct function *function, const struct node *node, bool *keeps)
{
    bool grows = false;
    EACH_WRITTEN_HOLDER (holder, function, node) {
        const uint32_t copied = copied_holder(function, node, *holder);
        if (!keeps[*holder] && (node->action == DOES_WRITE_LANE || (copied != NONE && keeps[copied])))
            grows = keeps[*holder] = true;
    }
    return grows;
}

static bool endangers_sgprs(struct masks *masks, const struct node *node, const bool *keeps)
{
    EACH_WRITTEN_HOLDER (holder, masks->function, node) {
        if (!keeps[*holder] || node->action == DOES_WRITE_LANE)
            continue;
        const uint32_t copied = copied_holder(masks->function, node, *holder);
        if (!node->is_stack_access ||
            (copied != NONE && keeps[copied] &&
             lanes_without(&masks->space, point_of(masks, node)->states, lanes_written(masks, node))))
            return true;
    }
    return false;
}

/* Following each SGPR is dear, and compilers lose none: they set VGPRs aside for them, and spill those whole.
 * A prologue does otherwise, but before the first SGPR is there. */
static bool may_lose_sgprs(struct masks *masks)
{
    enum { ROUNDS = 4 };
    const struct function *function = masks->function;
    bool *keeps = ARENA_ARRAY(function->arena, bool, FIRST_SLOT_HOLDER + function->slot_count), grows = true;
    for (unsigned round = 0; grows && round < ROUNDS; round++) {
        bool in_prologue = true;
        grows = false;
        EACH_REACHED (node, function) {
            in_prologue &= !function->blocks.at[node->block].in_loop && node->action != DOES_WRITE_LANE;
            if (in_prologue)
                continue;
            grows |= mark_keepers(function, node, keeps);
            if (endangers_sgprs(masks, node, keeps))
                return true;
        }
    }
    return grows;
}

static void find_kept(struct masks *masks)
{
    bool reads = false, follows_sgprs = false, makes_whole = false;
    struct lane_flow flow = {
        .masks = masks, .facts_per_holder = KEPT_FACTS, .step = step_kept, .context = &follows_sgprs};
    if (!masks->has_wwm && !function_does(masks->function, DOES_READ_LANE))
        return;
    EACH_REACHED (node, masks->function)
        reads |= node->action == DOES_READ_LANE ||
                 (masks->has_wwm && !point_of(masks, node)->in_wwm && crossing_operand(node));
    if (!reads)
        return;
    flow_follow_vectors(&flow);
    EACH_REACHED (node, masks->function) {
        if (node->action == DOES_WRITE_LANE)
            follows_sgprs |= flow_follows(&flow, node->operands[0].reg.first);
        else
            makes_whole |= point_of(masks, node)->in_wwm && node->traits & TRAIT_VALU;
    }
    follows_sgprs = follows_sgprs && may_lose_sgprs(masks);
    if (follows_sgprs || makes_whole)
        flow_run(&flow);
}

const struct miss_list *find_misses(struct masks *masks, enum miss_kind kind)
{
    static void (*const analyses[])(struct masks *) = {
        [MISS_UNWRITTEN] = find_unwritten, [MISS_STALE] = find_stale, [MISS_LEFT_OUT] = find_kept};
    const enum miss_kind first = kind < MISS_LEFT_OUT ? kind : MISS_LEFT_OUT;
    if (!masks->misses)
        masks->misses = ARENA_NEW(masks->function->arena, struct misses);
    if (!masks->misses->is_done[first])
        analyses[first](masks);
    masks->misses->is_done[first] = true;
    return &masks->misses->lists[kind];
}

lanes without_sure_lanes(struct masks *masks, lanes set)
{
    if (masks->function->stage == STAGE_PS || masks->function->stage == STAGE_FUNC)
        return set;
    return lanes_without(&masks->space, set,
                         lanes_without(&masks->space, lanes_among(masks, 1), masks_in(masks, masks->entry)));
}
