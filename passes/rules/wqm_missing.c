/* Do the helper lanes have the values from which a derivative is taken?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR, stack slot and compare result, the lanes whose value was computed, at some
 *          step, while their helpers were off. Inputs are valid in helper lanes.
 * Reports: such a value in the coordinates of an implicit derivative, or in a dual-source export.
 * Limits:  code that has helpers on along some path counts as having them. */
#include "isa/effects/image.h"
#include "passes/lint/rule.h"
#include "passes/masks/idioms.h"
#include "passes/masks/lane_flow.h"
#include "passes/masks/queries.h"

static bool is_dual_source(const struct function *function, const struct node *node)
{
    return node->traits & TRAIT_EXPORT &&
           isa_export_kind(&function->target, node->code) == EXPORT_DUAL_SOURCE;
}

static void require_helpers(struct lane_flow *flow, const struct node *node, unsigned reg)
{
    struct lint_context *lint = flow->lint;
    const struct lane_fact *fact = flow_fact(flow, reg);
    if (!fact || !lanes_and(&flow->masks->space, fact->set, lanes_on(flow->masks, node)))
        return;
    const struct node *cause = &lint->function->nodes[fact->cause];
    const char *name = register_name(lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
    /* All that runs under one mask has one cause. */
    const struct node *mode_switch =
        node_or_null(lint->function, flow->masks->values.at[point_of(flow->masks, cause)->exec].node);
    finding(lint, RULE_WQM_MISSING, node,
            mode_switch ? mode_switch : &lint->function->nodes[lint->function->entry],
            "%s needs %s in helper lanes too, but it was computed with them off", isa_name(node->code), name);
    finding_note(lint, cause, "this runs in Exact, and feeds it");
    finding_note(lint, mode_switch, "under the mask that is made here");
    finding_fix(lint, flow->masks->has_wqm
                          ? "keep WQM on until this value is computed"
                          : "save exec, and enter WQM with s_wqm before this value is computed");
}

static void check_node(struct lane_flow *flow, const struct node *node)
{
    uint16_t coordinates[MAX_DERIVED_DWORDS];
    for (unsigned i = node->traits & TRAIT_DERIVATIVE ? image_derived_vgprs(node->code, coordinates) : 0;
         i-- > 0;)
        require_helpers(flow, node, coordinates[i]);
    EACH_OPERAND (operand, node) {
        if (is_vector_register(operand) && is_dual_source(flow->masks->function, node))
            require_helpers(flow, node, operand->reg.first);
    }
}

static struct lane_fact stale_inputs(struct lane_flow *flow, const struct node *node, bool second_half)
{
    struct lane_fact stale = {NO_LANES, NONE};
    EACH_OPERAND (operand, node) {
        bool is_per_lane = is_vector_register(operand) || operand->is_mask || node->traits & TRAIT_SALU;
        if (operand->reads && is_per_lane && operand->in_second_half == second_half)
            stale = flow_join(flow, stale, flow_read(flow, operand));
    }
    return stale;
}

static void step(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    if (flow->settled)
        check_node(flow, node);
    bool is_vector = obeys_exec(node);
    lanes on = is_vector ? lanes_on(masks, node) : ALL_LANES;
    bool lacks_helpers = is_vector && masks_mode(masks, node) == MODE_EXACT;
    struct lane_fact fresh = {on, node_index(masks->function, node)};
    if (!lacks_helpers && flow_spill(flow, node, (struct lane_fact){NO_LANES, NONE}))
        return;
    if (node->slot != NONE && node->traits & TRAIT_STORE) {
        for (unsigned dword = 0; dword < node_operand(node, WORD_VDATA)->reg.count; dword++)
            flow_write(flow, flow_fact(flow, slot_holder(masks->function, node, dword)), on, fresh);
    }
    bool combines = is_vector || (node->traits & TRAIT_SALU && !node->writes_exec);
    struct lane_fact results[2] = {{NO_LANES, NONE}, {NO_LANES, NONE}};
    for (unsigned half = 0; combines && half < (node->code->partner ? 2U : 1U); half++)
        results[half] = lacks_helpers ? fresh : stale_inputs(flow, node, half);
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             operand->writes && covers(operand, reg) && (is_vector || reg < REG_V0); reg++)
            flow_write(flow, flow_fact(flow, reg), reg < REG_V0 ? ALL_LANES : on,
                       results[operand->in_second_half]);
    }
}

void check_wqm_missing(struct lint_context *lint)
{
    const struct function *function = lint->function;
    if (function->stage != STAGE_PS)
        return;
    bool needs_helpers = false;
    EACH_REACHED (node, function)
        needs_helpers |= node->traits & TRAIT_DERIVATIVE || is_dual_source(function, node);
    if (!needs_helpers)
        return;
    struct lane_flow flow = {.masks = lint->masks, .lint = lint, .direction = FORWARD, .step = step};
    EACH_REACHED (node, function) {
        flow_follow_writes(&flow, node);
        EACH_OPERAND (operand, node) {
            if (operand->is_mask && operand->kind == OPERAND_REGISTER && operand->reg.first < REG_M0)
                flow_follow(&flow, operand->reg.first);
        }
    }
    flow_follow_slots(&flow);
    flow_run(&flow);
}

/* For the manual:
 *
 * A derivative depends on a value that helper lanes did not compute.
 *
 * A sample with implicit derivatives subtracts the coordinates of neighbouring lanes. At the edge of a
 * primitive those are helper lanes, so all that feeds the coordinates must run in WQM. If it does not,
 * the wrong mip level shows along edges. Dual-source exports need the same.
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
