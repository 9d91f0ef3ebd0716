/* Does whole-wave work read lanes that nothing has written?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR, the lanes in which it is undefined. One that has not been written since entry
 *          has no cause, and counts as defined everywhere. In WWM a result is undefined where a source
 *          is.
 * Reports: a cross-lane read in WWM of a register that has such lanes.
 * Limits:  what an earlier use of the register left in a lane counts as defined. */
#include "passes/lint/rule.h"
#include "passes/masks/lane_flow.h"
#include "passes/masks/queries.h"

static const struct lane_fact defined = {NO_LANES, NONE};

static struct lane_fact undefined_in(struct lane_flow *flow, const struct operand *operand)
{
    struct lane_fact all = defined;
    for (unsigned reg = operand->reg.first; is_vector_register(operand) && covers(operand, reg); reg++) {
        const struct lane_fact *fact = flow_fact(flow, reg);
        if (fact && fact->cause != NONE)
            all = flow_join(flow, all, *fact);
    }
    return all;
}

/* The operand that comes from other lanes, or NULL. */
static const struct operand *crossing_operand(const struct node *node)
{
    if (!(node->traits & TRAIT_CROSS_LANE) ||
        node->traits & (TRAIT_MATRIX | TRAIT_INTERPOLATION | TRAIT_LOAD) ||
        node->action == DOES_READ_FIRST_LANE)
        return NULL;
    return node_operand(node, node->traits & TRAIT_VALU      ? WORD_SRC0
                              : node->action == DOES_SWIZZLE ? WORD_ADDR
                                                             : WORD_DATA0);
}

static void check_crossing(struct lane_flow *flow, const struct node *node, const struct operand *source)
{
    struct lint_context *lint = flow->lint;
    struct lane_fact fact = undefined_in(flow, source);
    if (!lanes_and(&flow->masks->space, fact.set, lanes_on(flow->masks, node)))
        return;
    const struct node *cause = &lint->function->nodes[fact.cause];
    finding(lint, RULE_WWM_UNDEFINED_LANES, node, cause,
            "%s reads %s across the whole wave, but some of its lanes were never written",
            isa_name(node->code), register_name(lint, source->reg));
    finding_note(lint, cause, "this writes only the lanes that are on");
    finding_fix(lint, "give the other lanes a neutral value first, with v_cndmask on the saved exec");
}

static struct lane_fact undefined_result(struct lane_flow *flow, const struct node *node,
                                         const struct operand *result)
{
    struct lane_space *space = &flow->masks->space;
    uint32_t selector = point_of(flow->masks, node)->selector;
    struct lane_fact all = defined;
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->writes || operand == crossing_operand(node) ||
            operand->in_second_half != result->in_second_half)
            continue;
        struct lane_fact fact = undefined_in(flow, operand);
        if (selector != NONE)
            fact.set = lanes_apply(space, operand->field == WORD_SRC1 ? LOGIC_AND : LOGIC_WITHOUT, fact.set,
                                   masks_in(flow->masks, selector));
        else if (node->action == DOES_SELECT || node->code->partner)
            fact = defined; /* which source a lane takes is not known */
        all = flow_join(flow, all, fact);
    }
    return all;
}

static void step(struct lane_flow *flow, const struct node *node)
{
    bool in_wwm = point_of(flow->masks, node)->in_wwm;
    const struct operand *crossing = in_wwm && flow->settled ? crossing_operand(node) : NULL;
    if (crossing)
        check_crossing(flow, node, crossing);
    EACH_WRITTEN_VGPR (reg, operand, node) {
        struct lane_fact *fact = flow_fact(flow, reg);
        if (!fact)
            continue;
        struct lane_fact result =
            in_wwm && !node->is_stack_access ? undefined_result(flow, node, operand) : defined;
        flow_write(flow, fact,
                   obeys_exec(node) ? masks_in(flow->masks, point_of(flow->masks, node)->exec) : ALL_LANES,
                   result);
        if (!in_wwm || fact->cause == NONE)
            fact->cause = node_index(flow->masks->function, node);
    }
}

static void start(struct lane_flow *flow, lanes everywhere)
{
    /* Any register may hold an input in the lanes that are on. */
    lanes off = lanes_without(&flow->masks->space, everywhere, masks_in(flow->masks, flow->masks->entry));
    for (uint32_t i = 0; i < flow->fact_count; i++)
        flow->facts[i] = (struct lane_fact){off, NONE};
}

void check_wwm_undefined_lanes(struct lint_context *lint)
{
    struct lane_flow flow = {
        .masks = lint->masks, .lint = lint, .direction = FORWARD, .step = step, .start = start};
    bool crosses = false;
    if (!lint->masks->has_wwm)
        return;
    EACH_REACHED (node, lint->function) {
        if (!point_of(lint->masks, node)->in_wwm || node->is_stack_access)
            continue;
        crosses |= crossing_operand(node) != NULL;
        EACH_OPERAND (operand, node) {
            for (unsigned reg = operand->reg.first; is_vector_register(operand) && covers(operand, reg);
                 reg++)
                flow_follow(&flow, reg);
        }
    }
    if (crosses)
        flow_run(&flow);
}

/* For the manual:
 *
 * A cross-lane read in WWM takes lanes that were never given a value.
 *
 * A scan or a reduction reads every lane, but a value that was computed under a narrower mask is stale
 * in the other lanes. Fill those with the identity of the operation first, such as 0 for a sum.
 *
 * A register that the function has not written counts as defined in every lane.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_lshlrev_b32 v2, 1, v0
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_mov_b32 v3, v2                           // stale in the lanes that were off
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   global_store_dword v1, v3, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_lshlrev_b32 v2, 1, v0
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_cndmask_b32 v3, 0, v2, s[4:5]            // 0 in the lanes that were off
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   global_store_dword v1, v3, s[0:1]
 *   s_endpgm
 * ```
 */
