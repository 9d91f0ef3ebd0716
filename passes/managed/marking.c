/* Which lanes does each instruction need?
 *
 * Needs:   the graph, with the edges that skip an arm.
 * Tracks:  backwards, by dword, the registers whose value must be right in more lanes than are on: once
 *          each for WWM, strict WQM, gfx11's parameters and helper lanes. scc, vcc and m0 are followed; exec
 *          is not.
 * Joins:   the union, so loops settle. An arm's write is partial, and the edge that skips the arm leads
 *          on to the definition that the other lanes keep.
 * Limits:  the stack is one register, which no store ever covers. */
#include "isa/effects/image.h"
#include "passes/flow/callees.h"
#include "passes/flow/dataflow.h"
#include "passes/managed/plan.h"
#include "passes/masks/queries.h"

enum demand { DEMAND_WAVE, DEMAND_QUADS, DEMAND_PARAMETERS, DEMAND_HELPERS };
enum { THE_STACK = 200 }; /* a number that no register has */

struct marker {
    struct plan *plan;
    enum demand demand;
    bool has_derivatives;
    uint32_t first_own_mask, last_own_mask; /* between them, a write may be partial with no edge to show it */
};

static bool is_followed(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reg.first != REG_NULL &&
           operand->reg.first != REG_EXEC_LO && operand->reg.first != REG_EXEC_HI;
}

static void want(struct register_set *wanted, const struct operand *operand)
{
    if (operand && is_followed(operand))
        registers_put_range(wanted, operand->reg, true);
}

static void want_sources(const struct plan *plan, struct register_set *wanted, const struct node *node,
                         bool second_half)
{
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->in_second_half != second_half)
            continue;
        want(wanted, operand);
        if (is_indexed(plan, node, operand)) {
            const struct register_set reached = indexed_vgprs(plan, operand);
            registers_join(wanted, &reached);
        }
    }
    if (node->is_stack_access && node->traits & TRAIT_LOAD)
        registers_put(wanted, THE_STACK, true);
}

static bool is_effect(const struct node *node)
{
    return node->traits & (TRAIT_STORE | TRAIT_ATOMIC | TRAIT_EXPORT) && obeys_exec(node) &&
           !node->is_stack_access;
}

/* Whether it works on quads, and so must itself run with helpers on. */
static bool computes_in_quads(const struct marker *marker, uint32_t at)
{
    const struct node *node = &marker->plan->function->nodes[at];
    enum action action = action_at(marker->plan, at);
    return node->code && !marker->plan->sites[at].reach &&
           (action == DOES_P_WQM || (action == DOES_P_SOFTWQM && marker->has_derivatives) ||
            isa_may_be_quad_operation(node->code, node->operands));
}

/* A call runs in Exact. So its results are not valid in helper lanes, and a callee that takes derivatives
 * must turn those on itself. One that follows the convention gives back all but v0-v31. */
static void want_for_callee(struct plan *plan, uint32_t at, struct register_set *wanted)
{
    const struct node *node = &plan->function->nodes[at];
    const struct callee_use *use = callee_use(plan->function, node);
    const struct symbol *callee = node_callee(plan->function, node);
    const bool is_here = callee ? callee->kind == SYMBOL_LABEL : node->target != NONE || node->has_targets;
    const bool derives = callee_habits(plan->function, node) & CALLEE_DERIVES;
    for (unsigned reg = REG_V0; reg < (use->follows_convention ? REG_AFTER_ARGUMENTS : REG_COUNT); reg++) {
        const bool is_result = !is_here || registers_have(&use->results, reg);
        plan->sites[at].needs_helpers_on |= is_result && registers_have(wanted, reg);
        if (derives && registers_have(&use->inputs, reg))
            registers_put(wanted, reg, true);
    }
}

static void check_call(struct plan *plan, uint32_t at)
{
    const unsigned habits = callee_habits(plan->function, &plan->function->nodes[at]);
    if (plan->sites[at].needs_helpers_on || (habits & CALLEE_DERIVES && !(habits & CALLEE_SETS_EXEC)))
        PLAN_ERROR(
            plan, at, "a call runs without helper lanes, but this callee %s; write its code here, as a macro",
            plan->sites[at].needs_helpers_on ? "may write a VGPR that feeds a derivative or a quad operation"
                                             : "takes a derivative");
}

static void want_for_helpers(const struct marker *marker, uint32_t at, struct register_set *wanted)
{
    struct plan *plan = marker->plan;
    const struct node *node = &plan->function->nodes[at];
    enum action action = action_at(plan, at);
    uint16_t coordinates[MAX_DERIVED_DWORDS];
    for (unsigned i = node->traits & TRAIT_DERIVATIVE ? image_derived_vgprs(node->code, coordinates) : 0;
         i-- > 0;)
        registers_put(wanted, coordinates[i], true);
    /* Helpers must take the branches that their quads take. A kill's mask only counts for live lanes. */
    bool steers = plan->sites[at].is_barrier && at < plan->wqm_end && action != DOES_P_KILL &&
                  action != DOES_P_DEMOTE && !(node->traits & TRAIT_CALL);
    bool in_quads = computes_in_quads(marker, at);
    plan->sites[at].needs_helpers_on |= in_quads;
    if (steers || in_quads || is_dual_source(plan->function, node))
        want_sources(plan, wanted, node, false);
    if (node->traits & TRAIT_CALL)
        want_for_callee(plan, at, wanted);
}

/* The operand at which a demand starts, in a pseudo-instruction past which it does not go. */
static const struct operand *root_of(const struct marker *marker, uint32_t at)
{
    const struct node *node = &marker->plan->function->nodes[at];
    enum action action = action_at(marker->plan, at);
    if (marker->demand == DEMAND_WAVE && action == DOES_P_SET_INACTIVE)
        return node_operand(node, WORD_INACTIVE);
    bool is_root = (marker->demand == DEMAND_WAVE && action == DOES_P_WWM) ||
                   (marker->demand == DEMAND_QUADS && action == DOES_P_STRICT_WQM);
    return is_root ? node_operand(node, WORD_VSRC) : NULL;
}

static void mark(const struct marker *marker, uint32_t at, bool second_half)
{
    struct site *site = &marker->plan->sites[at];
    enum reach reach = marker->demand == DEMAND_WAVE ? REACH_WAVE : REACH_QUADS;
    if (marker->demand == DEMAND_HELPERS)
        site->needs_helpers_on = true;
    else if (site->half_reach[second_half] < reach)
        site->half_reach[second_half] = reach;
}

static void step_back(void *context, const struct node *node, void *state)
{
    const struct marker *marker = context;
    const uint32_t at = node_index(marker->plan->function, node);
    struct register_set *wanted = state;
    bool for_helpers = marker->demand == DEMAND_HELPERS;
    bool is_partial =
        node->code && (isa_may_keep_destination(node->code) ||
                       (for_helpers && at > marker->first_own_mask && at < marker->last_own_mask));
    bool feeds[2] = {for_helpers && node->is_stack_access && node->traits & TRAIT_STORE &&
                         registers_have(wanted, THE_STACK),
                     false};
    EACH_OPERAND (operand, node) {
        if (!operand->writes || !is_followed(operand))
            continue;
        feeds[operand->in_second_half] |= registers_have_any(wanted, operand->reg);
        if (is_indexed(marker->plan, node, operand)) {
            const struct register_set reached = indexed_vgprs(marker->plan, operand);
            feeds[0] |= registers_meet(wanted, &reached);
        } else if (!is_partial || !is_vector_register(operand)) {
            registers_put_range(wanted, operand->reg, false);
        }
    }
    if (node->traits & TRAIT_CALL && marker->demand <= DEMAND_QUADS) {
        const struct callee_use *use = callee_use(marker->plan->function, node);
        if (!use->follows_convention && registers_meet(&use->results, wanted))
            mark(marker, at, false);
    }
    const struct operand *root = root_of(marker, at);
    want(wanted, root);
    /* An atomic's result is undefined in helper lanes, and what writes exec keeps the mode that it finds. */
    bool stops = root || node->traits & TRAIT_CALL || (for_helpers ? is_effect(node) : node->writes_exec);
    /* A parameter's own load fills its quad in any mode. */
    stops |= marker->demand == DEMAND_PARAMETERS && node->fills_quads;
    for (unsigned half = 0; half < 2 && !stops; half++) {
        if (feeds[half]) {
            mark(marker, at, half);
            want_sources(marker->plan, wanted, node, half);
        }
    }
    if (for_helpers)
        want_for_helpers(marker, at, wanted);
    EACH_OPERAND (operand, node) {
        if (marker->demand == DEMAND_PARAMETERS && isa_is_quad_parameter(node->code, operand))
            want(wanted, operand);
    }
}

static void follow(struct marker *marker, enum demand demand)
{
    const struct function *function = marker->plan->function;
    struct register_set *at_end = ARENA_BLOCK(function->arena, struct register_set, function->blocks.count);
    marker->demand = demand;
    dataflow_solve(function, &(struct dataflow){BACKWARD, sizeof *at_end, step_back, .context = marker},
                   at_end);
    arena_release(function->arena, at_end);
}

static bool depends_on_exec(const struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    return obeys_exec(node) || (node->traits & TRAIT_PSEUDO && node_operand(node, WORD_VDST));
}

static void settle_reach(struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    struct site *site = &plan->sites[at];
    if (site->half_reach[0] == REACH_WAVE && node->traits & TRAIT_ATOMIC && !site->is_marked_wwm)
        PLAN_ERROR(plan, at,
                   "this atomic feeds a value in WWM, where every lane would perform it; pass its result "
                   "through p_set_inactive");
    if (site->half_reach[0] && node->traits & TRAIT_CALL)
        PLAN_ERROR(
            plan, at,
            "this callee writes a VGPR that feeds a value in more lanes than a call runs with; pass its "
            "result through p_set_inactive, or write its code here, as a macro");
    if (site->is_marked_wwm || action_at(plan, at) == DOES_P_SET_INACTIVE)
        site->half_reach[0] = site->half_reach[1] = REACH_WAVE;
    enum reach reach = site->half_reach[site->half_reach[1] > site->half_reach[0]];
    bool reads_exec = site->is_barrier && node->traits & TRAIT_SALU && !(node->traits & TRAIT_BRANCH);

    if ((depends_on_exec(plan, at) || reads_exec) && !(reach == REACH_QUADS && is_effect(node)))
        site->reach = reach;
    site->is_barrier &= !site->reach;
    if (site->reach)
        check_wide_indexing(plan, at);
}

/* Helpers stay on to the end of any construct or branch that the last instruction to need them is in. */
static uint32_t find_wqm_end(const struct plan *plan)
{
    uint32_t end = 0;
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        bool needs = plan->sites[at].needs_helpers_on && depends_on_exec(plan, at) &&
                     (!plan->sites[at].reach || action_at(plan, at) == DOES_P_SET_INACTIVE);
        end = needs ? at + 1 : end;
    }
    return end ? next_top(plan, end) : 0;
}

/* No kill or demote can run before the nodes up to this one, not even by way of a loop. */
static uint32_t find_undiscarded_end(const struct plan *plan)
{
    uint32_t end = 0;
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        end = plan->sites[at].is_top ? at : end;
        if (action_at(plan, at) == DOES_P_KILL || action_at(plan, at) == DOES_P_DEMOTE)
            return end;
    }
    return plan->function->node_count;
}

static void settle_need(struct plan *plan, uint32_t at, bool may_follow_discard)
{
    const struct node *node = &plan->function->nodes[at];
    struct site *site = &plan->sites[at];
    bool has_helpers = site->needs_helpers_on && at < plan->wqm_end;
    /* A parameter is loaded into all four lanes of its quad, which only unbranched WQM has on anyway. */
    if (node->fills_quads && !site->reach &&
        !(has_helpers && site->arm == NONE && !plan->has_own_masks && !may_follow_discard))
        site->reach = REACH_QUADS;
    /* A branch may hold helpers whose live lane is elsewhere, and the quads of Exact would leave
     * those out. */
    if (site->reach && action_at(plan, at) != DOES_P_SET_INACTIVE)
        site->need = site->reach == REACH_QUADS && has_helpers ? NEED_HELPERS : NEED_NOTHING;
    else if (is_effect(node) || node->traits & TRAIT_CALL ||
             (node->traits & TRAIT_INDIRECT && node->target == NONE))
        site->need = NEED_EXACT;
    else if (depends_on_exec(plan, at))
        site->need = has_helpers ? NEED_HELPERS : NEED_ANY;
}

/* A helper lane must not load from an address that it has not computed: no descriptor bounds that. */
static void guard_addresses(struct plan *plan)
{
    const struct node *nodes = plan->function->nodes;
    struct register_set unsure = {0};
    for (uint32_t at = 0; at < plan->wqm_end; at++) {
        EACH_OPERAND (operand, &nodes[at]) {
            if (operand->writes && is_vector_register(operand) && !plan->sites[at].needs_helpers_on)
                registers_put_range(&unsure, operand->reg, true);
        }
        if (nodes[at].traits & (TRAIT_CALL | TRAIT_INDEXES_REGISTERS))
            memset(&unsure, 0xff, sizeof unsure);
    }
    for (uint32_t at = 0; at < plan->wqm_end; at++) {
        const bool is_unbounded =
            nodes[at].traits & TRAIT_VMEM && !(nodes[at].traits & (TRAIT_BUFFER | TRAIT_IMAGE));
        const struct operand *address = is_unbounded ? node_operand(&nodes[at], WORD_VADDR) : NULL;
        if (address && plan->sites[at].need == NEED_ANY && registers_have_any(&unsure, address->reg))
            plan->sites[at].need = NEED_EXACT;
    }
}

void mark_needs(struct plan *plan)
{
    const struct function *function = plan->function;
    struct marker marker = {.plan = plan, .first_own_mask = NONE};
    bool has_wwm = false, has_strict_wqm = false, has_parameters = false;
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        enum action action = action_at(plan, at);
        has_wwm |= action == DOES_P_WWM || action == DOES_P_SET_INACTIVE;
        has_strict_wqm |= action == DOES_P_STRICT_WQM;
        has_parameters |= node->fills_quads;
        marker.first_own_mask =
            node->writes_exec && marker.first_own_mask == NONE ? at : marker.first_own_mask;
        marker.last_own_mask = node->writes_exec ? at : marker.last_own_mask;
    }
    find_indexing_modes(plan);
    if (has_wwm)
        follow(&marker, DEMAND_WAVE);
    if (has_strict_wqm)
        follow(&marker, DEMAND_QUADS);
    if (has_parameters)
        follow(&marker, DEMAND_PARAMETERS);
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        settle_reach(plan, at);
        marker.has_derivatives |= node->traits & TRAIT_DERIVATIVE || is_dual_source(plan->function, node) ||
                                  computes_in_quads(&marker, at) ||
                                  callee_habits(function, node) & CALLEE_DERIVES;
    }
    if (function->stage == STAGE_PS && marker.has_derivatives) {
        follow(&marker, DEMAND_HELPERS);
        plan->wqm_end = find_wqm_end(plan);
        follow(&marker, DEMAND_HELPERS); /* now with the branches that lead there */
        EACH_NODE_WITH (call, function, TRAIT_CALL)
            check_call(plan, node_index(function, call));
    }
    const uint32_t undiscarded_end = find_undiscarded_end(plan);
    for (uint32_t at = 0; at < function->node_count; at++)
        settle_need(plan, at, at >= undiscarded_end);
    guard_addresses(plan);
}
