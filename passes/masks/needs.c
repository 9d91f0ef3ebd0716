#include "passes/masks/needs.h"

#include "isa/effects/image.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"

struct need {
    struct lane_fact of[NEED_KINDS];
};

struct recorded_need {
    uint32_t holder, kind;
    struct lane_fact fact;
};

struct needs {
    VEC(struct recorded_need) all;
    struct step_range *by_node; /* its part of `all` */
    uint32_t *handed_over;      /* by node: a bit for each VGPR from v0 that a call or an exit passes on */
};

static void add_need(struct lane_flow *flow, unsigned holder, enum need_kind kind, struct lane_fact more)
{
    struct lane_fact *facts = flow_fact(flow, holder);
    if (!facts || !more.set)
        return;
    struct lane_fact *fact = &facts[kind < flow->facts_per_holder ? kind : NEED_LENT];
    const lanes all = lanes_or(&flow->masks->space, fact->set, more.set);
    *fact = (struct lane_fact){all, all == more.set || kind != NEED_OWN ? more.cause : fact->cause};
}

static void pass_need(struct lane_flow *flow, unsigned holder, const struct need *need, lanes where)
{
    for (unsigned kind = 0; kind < flow->facts_per_holder; kind++)
        add_need(flow, holder, kind,
                 (struct lane_fact){lanes_and(&flow->masks->space, need->of[kind].set, where),
                                    need->of[kind].cause});
}

/* The lanes `written` get a new value, so their need moves into `result`. */
static void take_need(struct lane_flow *flow, unsigned holder, lanes written, struct need *result)
{
    struct lane_space *space = &flow->masks->space;
    struct lane_fact *facts = flow_fact(flow, holder);
    for (unsigned kind = 0; facts && kind < flow->facts_per_holder; kind++) {
        if (!facts[kind].set)
            continue;
        result->of[kind] =
            flow_join(flow, result->of[kind],
                      (struct lane_fact){lanes_and(space, facts[kind].set, written), facts[kind].cause});
        facts[kind].set = lanes_without(space, facts[kind].set, written);
    }
}

static struct lane_fact use_in(const struct lane_flow *flow, const struct node *node, lanes set)
{
    return (struct lane_fact){set, node_index(flow->masks->function, node)};
}

static void use_operand(struct lane_flow *flow, const struct operand *operand, enum need_kind kind,
                        struct lane_fact use)
{
    for (unsigned reg = operand->reg.first; covers(operand, reg) && reg < REG_COUNT; reg++)
        add_need(flow, reg, kind, use);
}

/* The lanes in which one source of a mask operation decides the result. */
static lanes lanes_decided(struct masks *masks, const struct mask_value *logic, bool by_first)
{
    const lanes other = masks_in(masks, by_first ? logic->b : logic->a);
    lanes outcomes[2];
    for (lanes bit = NO_LANES; bit <= ALL_LANES; bit++)
        outcomes[bit] =
            lanes_apply(&masks->space, logic->logic, by_first ? bit : other, by_first ? other : bit);
    return lanes_apply(&masks->space, LOGIC_XOR, outcomes[NO_LANES], outcomes[ALL_LANES]);
}

/* Only masks are followed here: what reaches exec or vcc's branches, and what selects. */
static void step_scalar(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const uint32_t logic = point_of(masks, node)->logic;
    struct need need = {0};
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first; operand->writes && covers(operand, reg); reg++)
            take_need(flow, reg, ALL_LANES, &need);
    }
    if (node->traits & TRAIT_SAVES_EXEC)
        need = (struct need){0};
    if (node->writes_exec || node->traits & (TRAIT_ON_VCC | TRAIT_COMPARE) || node->action == DOES_COUNT_ONES)
        need.of[NEED_OWN] = use_in(flow, node, ALL_LANES);
    EACH_OPERAND (operand, node) {
        if (operand->reads && operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
            pass_need(flow, mask_dword(masks, operand), &need,
                      logic == NONE
                          ? ALL_LANES
                          : lanes_decided(masks, &masks->values.at[logic], operand == &node->operands[1]));
    }
}

static void step_lane_read(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    struct need scalar = {0};
    unsigned lane;
    take_need(flow, node->operands[0].reg.first, ALL_LANES, &scalar);
    if (node->action == DOES_READ_LANE && names_lane(masks->function, node, &lane))
        use_operand(flow, &node->operands[1], NEED_PICKED,
                    use_in(flow, node, lanes_among(masks, UINT64_C(1) << lane)));
    else
        use_operand(flow, &node->operands[1], NEED_LENT,
                    use_in(flow, node, masks_in(masks, point_of(masks, node)->exec)));
}

static void step_spill(struct lane_flow *flow, const struct node *node)
{
    const lanes on = lanes_written(flow->masks, node);
    EACH_WRITTEN_HOLDER (holder, flow->masks->function, node) {
        struct need need = {0};
        take_need(flow, *holder, on, &need);
        pass_need(flow, copied_holder(flow->masks->function, node, *holder), &need, ALL_LANES);
    }
}

/* The needs of a vector instruction's results. The low dword of a pair depends on low dwords alone. */
struct results {
    struct need low, rest;
};

static lanes needy_lanes(struct lane_flow *flow, const struct results *results)
{
    lanes all = NO_LANES;
    for (unsigned kind = 0; kind < flow->facts_per_holder; kind++)
        all = lanes_or(&flow->masks->space, all,
                       lanes_or(&flow->masks->space, results->low.of[kind].set, results->rest.of[kind].set));
    return all;
}

static void lend(struct lane_flow *flow, const struct node *node, const struct operand *source, lanes readers)
{
    struct masks *masks = flow->masks;
    struct lane_space *space = &masks->space;
    const struct mask_point *point = point_of(masks, node);
    if (node->traits & TRAIT_MATRIX) {
        use_operand(flow, source, NEED_LENT, use_in(flow, node, readers ? ALL_LANES : NO_LANES));
        return;
    }
    struct permutation pattern;
    find_permutation(masks->function, node, &pattern);
    const lanes read = lanes_and(space, lanes_read_by(masks, node, readers),
                                 pattern.reads_inactive ? ALL_LANES : masks_in(masks, point->exec));
    if (!point->in_wwm) {
        use_operand(flow, source, NEED_LENT, use_in(flow, node, read));
        return;
    }
    use_operand(flow, source, NEED_OWN,
                use_in(flow, node, lanes_and(space, read, masks_in(masks, point->outer))));
    use_operand(flow, source, NEED_WIDE,
                use_in(flow, node, lanes_without(space, read, masks_in(masks, point->outer))));
}

static bool is_use(const struct node *node)
{
    return node->writes_exec ||
           (node->traits & (TRAIT_STORE | TRAIT_ATOMIC | TRAIT_EXPORT) && !node->is_stack_access);
}

static bool is_address(const struct node *node, const struct operand *source)
{
    return node->traits & (TRAIT_LOAD | TRAIT_STORE) &&
           (source->field == WORD_VADDR || source->field == WORD_ADDR);
}

static void need_source(struct lane_flow *flow, const struct node *node, const struct operand *source,
                        const struct results *results)
{
    struct masks *masks = flow->masks;
    const lanes taking = lanes_taking(masks, node, source);
    if (source->is_mask) {
        pass_need(flow, mask_dword(masks, source), &results->rest, taking);
        return;
    }
    const bool is_used = is_use(node) || is_address(node, source);
    const struct lane_fact use =
        use_in(flow, node, is_used ? masks_in(masks, point_of(masks, node)->exec) : NO_LANES);
    for (uint32_t dwords = isa_dwords_read(node->code, source); dwords; dwords &= dwords - 1) {
        const unsigned dword = (unsigned)__builtin_ctz(dwords);
        pass_need(flow, source->reg.first + dword, &results->rest, taking);
        if (!dword)
            pass_need(flow, source->reg.first, &results->low, taking);
        add_need(flow, source->reg.first + dword, NEED_OWN, use);
    }
}

/* A select, or a copy whose other lanes are filled before any is `picked`. */
static bool brings_own_lanes(struct masks *masks, const struct node *node, lanes picked)
{
    const struct mask_point *point = point_of(masks, node);
    if (!picked || !point->in_wwm)
        return false;
    return node->action == DOES_SELECT ||
           (node->action == DOES_MOVE &&
            !lanes_without(&masks->space, lanes_and(&masks->space, picked, point->states),
                           masks_in(masks, point->outer)));
}

static void step_vector(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const lanes written = lanes_written(masks, node);
    struct results results[2] = {0}; /* for each half of a dual instruction */
    EACH_OPERAND (operand, node) {
        struct results *its = &results[operand->in_second_half];
        const bool is_pair = operand->reg.count == 2 && node->traits & TRAIT_VALU && !operand->is_mask;
        for (unsigned reg = operand->reg.first; operand->writes && covers(operand, reg) && reg < REG_COUNT;
             reg++) {
            struct need off = {0};
            take_need(flow, reg, written, is_pair && reg == operand->reg.first ? &its->low : &its->rest);
            if (reg < REG_V0)
                take_need(flow, reg, ALL_LANES, &off);
        }
    }
    if (node->action == DOES_WRITE_LANE)
        return;
    /* Where a lane's own value enters WWM, it is one like any other. */
    struct lane_fact *kinds = results[0].rest.of;
    if (brings_own_lanes(masks, node, kinds[NEED_PICKED].set)) {
        const lanes own =
            lanes_and(&masks->space, kinds[NEED_PICKED].set, masks_in(masks, point_of(masks, node)->outer));
        kinds[NEED_OWN] = flow_join(flow, kinds[NEED_OWN], (struct lane_fact){own, kinds[NEED_PICKED].cause});
        kinds[NEED_PICKED].set = lanes_without(&masks->space, kinds[NEED_PICKED].set, own);
    }
    const struct operand *crossing = crossing_operand(node);
    EACH_OPERAND (operand, node) {
        const struct results *its = &results[operand->in_second_half];
        if (!is_source(node, operand) || (!is_vector_register(operand) && !operand->is_mask))
            continue;
        if (operand == crossing || node->traits & TRAIT_MATRIX)
            lend(flow, node, operand, is_use(node) ? written : needy_lanes(flow, its));
        else
            need_source(flow, node, operand, its);
    }
}

static void forget_needs(struct lane_flow *flow, const struct node *node)
{
    const struct function *function = flow->masks->function;
    const bool is_call = node->traits & TRAIT_CALL;
    for (unsigned reg = 0; reg < REG_COUNT; reg++) {
        struct need lost = {0};
        if (flow_fact(flow, reg) && (!is_call || !is_callee_saved(&function->target, reg)))
            take_need(flow, reg,
                      is_call && reg >= REG_V0 ? masks_in(flow->masks, point_of(flow->masks, node)->exec)
                                               : ALL_LANES,
                      &lost);
    }
}

static void hand_over(struct lane_flow *flow, const struct node *node, enum need_kind kind)
{
    struct masks *masks = flow->masks;
    const struct lane_fact use = use_in(flow, node, masks_in(masks, point_of(masks, node)->next_exec));
    for (uint32_t vgprs = masks->needs->handed_over[node_index(masks->function, node)]; vgprs;
         vgprs &= vgprs - 1)
        add_need(flow, REG_V0 + (unsigned)__builtin_ctz(vgprs), kind, use);
}

static void record(struct lane_flow *flow, const struct node *node)
{
    const struct function *function = flow->masks->function;
    struct needs *needs = flow->masks->needs;
    struct step_range *range = &needs->by_node[node_index(function, node)];
    range->first = needs->all.count;
    EACH_WRITTEN_HOLDER (holder, function, node) {
        const struct lane_fact *facts = flow_fact(flow, *holder);
        for (unsigned kind = 0; facts && kind < flow->facts_per_holder; kind++) {
            if (facts[kind].set)
                *VEC_PUSH(function->arena, &needs->all) = (struct recorded_need){*holder, kind, facts[kind]};
        }
    }
    range->end = needs->all.count;
}

static bool is_exit(const struct function *function, const struct node *node)
{
    const struct block *block = &function->blocks.at[node->block];
    return node_index(function, node) + 1 == block->end &&
           (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL || block->exit == EXIT_FALLS_OFF);
}

static void step(struct lane_flow *flow, const struct node *node)
{
    const struct function *function = flow->masks->function;
    if (is_exit(function, node) && !node->writes_exec)
        hand_over(flow, node, function->stage == STAGE_FUNC ? NEED_OWN : NEED_LENT);
    if (flow->settled)
        record(flow, node);
    if (node->traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS)) {
        forget_needs(flow, node);
        hand_over(flow, node, NEED_LENT);
    } else if (node->action == DOES_READ_LANE || node->action == DOES_READ_FIRST_LANE) {
        step_lane_read(flow, node);
    } else if (node->has_slot) {
        step_spill(flow, node);
    } else if (node->traits & (TRAIT_SALU | TRAIT_SMEM)) {
        step_scalar(flow, node);
    } else {
        step_vector(flow, node);
    }
}

static uint32_t argument_bits(const struct operand *operand)
{
    const unsigned first = operand->reg.first - REG_V0;
    return is_vector_register(operand) && first < REG_AFTER_ARGUMENTS - REG_V0
               ? (uint32_t)(((UINT64_C(1) << operand->reg.count) - 1) << first)
               : 0;
}

static void find_hand_overs(struct masks *masks)
{
    const struct function *function = masks->function;
    uint32_t unread = 0;
    EACH_REACHED (node, function) {
        /* What is put back in WWM is the caller's own. */
        const bool gives_value = obeys_exec(node) && !point_of(masks, node)->in_wwm;
        EACH_OPERAND (operand, node)
            unread &= operand->reads ? ~argument_bits(operand) : UINT32_MAX;
        EACH_OPERAND (operand, node)
            unread |= operand->writes && gives_value ? argument_bits(operand) : 0;
        if (node->traits & TRAIT_CALL || is_exit(function, node))
            masks->needs->handed_over[node_index(function, node)] = unread | 1;
        unread = node->traits & TRAIT_CALL ? 0 : unread;
    }
}

static void find_needs(struct masks *masks)
{
    const struct function *function = masks->function;
    masks->needs = ARENA_NEW(function->arena, struct needs);
    masks->needs->by_node = ARENA_ARRAY(function->arena, struct step_range, function->node_count);
    masks->needs->handed_over = ARENA_ARRAY(function->arena, uint32_t, function->node_count);
    find_hand_overs(masks);
    struct lane_flow flow = {
        .masks = masks, .direction = BACKWARD, .step = step, .facts_per_holder = NEED_WIDE};
    EACH_REACHED (node, function) {
        if (masks->has_wwm || node->action == DOES_READ_LANE)
            flow.facts_per_holder = NEED_KINDS;
    }
    flow_follow_vectors(&flow);
    EACH_REACHED (node, function) {
        EACH_OPERAND (operand, node) {
            const bool is_mask = operand->is_mask || point_of(masks, node)->logic != NONE ||
                                 (is_scalar_move(node) && node->operands[1].kind == OPERAND_REGISTER &&
                                  flow_follows(&flow, mask_dword(masks, &node->operands[1])));
            if (is_mask && operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
                flow_follow(&flow, mask_dword(masks, operand));
        }
    }
    flow_run(&flow);
}

static struct step_range needs_of(struct masks *masks, const struct node *node)
{
    if (!masks->needs)
        find_needs(masks);
    return masks->needs->by_node[node_index(masks->function, node)];
}

struct lane_fact need_after(struct masks *masks, const struct node *node, unsigned holder, unsigned kinds,
                            lanes among)
{
    const struct step_range range = among ? needs_of(masks, node) : (struct step_range){0, 0};
    for (uint32_t i = range.first; i < range.end; i++) {
        const struct recorded_need *need = &masks->needs->all.at[i];
        const lanes set = need->holder == holder && kinds >> need->kind & 1
                              ? lanes_and(&masks->space, need->fact.set, among)
                              : NO_LANES;
        if (set)
            return (struct lane_fact){set, need->fact.cause};
    }
    return (struct lane_fact){NO_LANES, NONE};
}

const struct node *first_use(struct masks *masks, const struct node *node)
{
    const struct step_range range = needs_of(masks, node);
    return node_or_null(masks->function,
                        range.first < range.end ? masks->needs->all.at[range.first].fact.cause : NONE);
}

bool node_matters(struct masks *masks, const struct node *node)
{
    const struct step_range range = needs_of(masks, node);
    return range.first < range.end || is_use(node) || node->traits & TRAIT_COMPARE;
}
