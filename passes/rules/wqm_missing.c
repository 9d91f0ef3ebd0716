/* Do the helper lanes have the values from which a derivative is taken?
 *
 * Needs:   the values that helper lanes lack, and whether a result matters.
 * Reports: such a value in the coordinates of an implicit derivative, a dual-source export, a quad operation
 *          or a `v_readfirstlane` in WQM; a quad operation with its helpers off; and one that spreads a
 *          parameter where quads are not whole. */
#include "isa/effects/image.h"
#include "passes/lint/stories.h"
#include "passes/masks/helpers.h"
#include "passes/masks/needs.h"
#include "passes/masks/queries.h"
#include "passes/masks/transfers.h"

/* All that runs under one mask has one cause. */
static const struct node *mode_switch_of(struct lint_context *lint, const struct node *node)
{
    const uint32_t maker = lint->masks->values.at[point_of(lint->masks, node)->exec].node;
    return &lint->function->nodes[maker == NONE ? 0 : maker];
}

static void advise(struct lint_context *lint, const struct node *work, const struct node *use)
{
    const struct node *leave = mode_switch_of(lint, work),
                      *enter = earlier_exec_write(lint->masks, use, starts_wqm);
    if (enter && enter > work)
        finding_fix(lint, "%s", move_across(lint, work, enter));
    else if (enter && leave->writes_exec)
        finding_fix(lint, "keep WQM on until this value is computed: %s", move_across(lint, work, leave));
    else
        finding_fix(lint, "save exec, and enter WQM with s_wqm above %s", node_name(lint, work));
}

static bool require_helpers(struct lint_context *lint, struct lane_flow *flow, const struct node *node,
                            unsigned reg)
{
    const struct lane_fact *fact = flow_fact(flow, reg);
    if (!fact || !lanes_and(&flow->masks->space, fact[LACKS_HELPERS].set, lanes_on(flow->masks, node)))
        return false;
    const struct node *cause = &lint->function->nodes[fact[LACKS_HELPERS].cause],
                      *mode_switch = mode_switch_of(lint, cause);
    is_first_to_blame(lint, cause);
    finding(lint, RULE_WQM_MISSING, node, mode_switch,
            "%s needs %s in helper lanes too, but it was computed with them off", isa_name(node->code),
            holder_name(lint, reg));
    finding_note(lint, cause, "this runs in Exact, and feeds it");
    finding_note(lint, point_of(flow->masks, cause)->exec == flow->masks->entry ? NULL : mode_switch,
                 "under the mask that is made here");
    advise(lint, cause, node);
    return true;
}

static void check_quad_operation(struct lint_context *lint, struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = lint->masks;
    const unsigned reg = crossing_operand(node)->reg.first;
    const struct lane_fact *facts = flow_fact(flow, reg);
    struct permutation pattern;
    find_permutation(lint->function, node, &pattern);
    if (require_helpers(lint, flow, node, reg) || pattern.reads_inactive)
        return;
    if (masks_mode(masks, node) == MODE_EXACT) {
        finding(lint, RULE_WQM_MISSING, node, mode_switch_of(lint, node),
                "%s reads %s from the other lanes of its quad, but helper lanes are off",
                isa_name(node->code), holder_name(lint, reg));
        if (mode_switch_of(lint, node)->writes_exec)
            finding_note(lint, mode_switch_of(lint, node), "the mask without them is made here");
        finding_note(lint, first_use(masks, node), "the result is used here");
        advise(lint, node, node);
    } else if (facts && facts[IS_PARAMETER].set && !has_whole_quads(masks, node)) {
        finding(lint, RULE_WQM_MISSING, node, mode_switch_of(lint, node),
                "%s spreads the parameter in %s from a lane that may be off", isa_name(node->code),
                holder_name(lint, reg));
        finding_note(lint, &lint->function->nodes[facts[IS_PARAMETER].cause],
                     "this puts one vertex's value in each lane of the quad");
        finding_note(lint, narrowing_before(masks, node), "that lane may go off here");
        finding_note(lint, first_use(masks, node), "the result is used here");
        finding_fix(lint, "add fi:1, or run %s in whole quads, with s_wqm above it", node_name(lint, node));
    }
}

static void check_node(void *context, struct lane_flow *flow, const struct node *node)
{
    struct lint_context *lint = context;
    uint16_t coordinates[MAX_DERIVED_DWORDS];
    for (unsigned i = node->traits & TRAIT_DERIVATIVE ? image_derived_vgprs(node->code, coordinates) : 0;
         i-- > 0;)
        require_helpers(lint, flow, node, coordinates[i]);
    EACH_OPERAND (operand, node) {
        if (is_vector_register(operand) && is_dual_source(lint->function, node))
            require_helpers(lint, flow, node, operand->reg.first);
    }
    if (node->action == DOES_READ_FIRST_LANE && masks_mode(lint->masks, node) == MODE_WQM)
        require_helpers(lint, flow, node, node->operands[1].reg.first);
    if (!point_of(lint->masks, node)->in_wwm && is_quad_operation(lint->function, node) &&
        lanes_on(lint->masks, node) && node_matters(lint->masks, node))
        check_quad_operation(lint, flow, node);
}

void check_wqm_missing(struct lint_context *lint)
{
    const struct function *function = lint->function;
    if (function->stage != STAGE_PS)
        return;
    bool needs_helpers = false;
    EACH_REACHED (node, function)
        needs_helpers |= node->traits & TRAIT_DERIVATIVE || is_dual_source(function, node) ||
                         is_quad_operation(function, node) ||
                         (node->action == DOES_READ_FIRST_LANE && lint->masks->has_wqm);
    if (needs_helpers)
        follow_helpers(lint->masks, check_node, lint);
}

/* For the manual:
 *
 * A derivative depends on a value that helper lanes did not compute.
 *
 * A sample with implicit derivatives subtracts the coordinates of neighbouring lanes. At the edge of a
 * primitive those are helper lanes, so all that feeds the coordinates must run in WQM. If it does not,
 * the wrong mip level shows along edges. Dual-source exports and quad operations need the same, and so does
 * `v_readfirstlane` in WQM, where the first lane may be a helper. A quad operation also needs the lanes that
 * it reads to be on, unless it has `fi:1`; for a parameter from `lds_param_load` that includes lanes that a
 * branch or a kill has turned off.
 *
 * The sample itself may run in Exact. Only pixel shaders are checked.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec
 *   v_add_f32 v0, 0.5, v0                      // helper lanes are still off
 *   s_wqm_b64 exec, exec
 *   v_add_f32 v1, 0.5, v1
 *   s_and_b64 exec, exec, s[16:17]
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_mov_b64 s[16:17], exec
 *   s_wqm_b64 exec, exec
 *   v_add_f32 v0, 0.5, v0
 *   v_add_f32 v1, 0.5, v1
 *   s_and_b64 exec, exec, s[16:17]
 *   image_sample v[4:7], v[0:1], s[0:7], s[8:11] dmask:0xf
 *   s_waitcnt vmcnt(0)
 *   exp mrt0 v4, v5, v6, v7 done vm
 *   s_endpgm
 * ```
 */
