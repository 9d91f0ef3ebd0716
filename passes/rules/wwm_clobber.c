/* Does a whole-wave write destroy lanes that someone else still needs?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR that is written beyond exec, the lanes that hold an ordinary value, and the
 *          lanes whose ordinary value was overwritten while they were off. A reload undoes that, if the
 *          save came first.
 * Reports: the write, if such a lane is read in an ordinary mode, or goes back to a caller.
 * Limits:  `v_writelane` at a variable index, or under a constant exec, is taken to hit a lane that is
 *          on. No lane of a caller-saved AGPR is the caller's, since LLVM spills to those freely. */
#include "isa/effects/abi.h"
#include "passes/lint/rule.h"
#include "passes/masks/lane_flow.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"

enum { DESTROYED, ORDINARY, FACTS_PER_HOLDER };

static const struct lane_fact nothing = {NO_LANES, NONE};

static bool writes_any_lane(struct masks *masks, const struct node *node)
{
    enum mask_kind exec = masks->values.at[point_of(masks, node)->exec].kind;
    return node->action == DOES_WRITE_LANE && node_operand(node, WORD_SRC1)->kind == OPERAND_CONSTANT &&
           exec != MASK_DATA && exec != MASK_ZERO;
}

/* Hand-written code may know that a mask is uniform. In a managed function, p_if promises its meaning. */
static bool is_managed_product(const struct lint_context *lint, const struct node *node)
{
    return lint->managed && node->traits & TRAIT_MATRIX;
}

static bool acts_on_lanes(const struct lint_context *lint, const struct node *node)
{
    return obeys_exec(node) || is_managed_product(lint, node);
}

/* The live lanes that strict WQM has switched on in a managed function. */
static lanes lent_to_quads(const struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_value *exec = &masks->values.at[point_of(masks, node)->exec];
    if (!lint->managed || exec->kind != MASK_WQM)
        return NO_LANES;
    lanes live = lanes_and(&masks->space, lanes_on(masks, node), masks_in(masks, masks->entry));
    return lanes_without(&masks->space, live, masks_in(masks, exec->a));
}

/* The lanes that the node may write although they are not its own. */
static lanes foreign_lanes(const struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_point *point = point_of(masks, node);
    if (writes_any_lane(masks, node) || is_managed_product(lint, node))
        return lanes_without(&masks->space, point->states,
                             masks_in(masks, point->in_wwm ? point->outer : point->exec));
    if (!obeys_exec(node) && node->action != DOES_WRITE_LANE)
        return NO_LANES;
    if (point->in_wwm)
        return lanes_without(&masks->space, lanes_on(masks, node), masks_in(masks, point->outer));
    if (masks->function->stage != STAGE_FUNC)
        return lent_to_quads(lint, node);
    return lanes_or(&masks->space, lent_to_quads(lint, node),
                    lanes_without(&masks->space, lanes_on(masks, node), masks_in(masks, masks->entry)));
}

static lanes own_lanes(struct lane_flow *flow, const struct node *node)
{
    return lanes_without(&flow->masks->space, lanes_on(flow->masks, node), foreign_lanes(flow->lint, node));
}

static bool is_for_whole_wave(const struct lint_context *lint, unsigned reg)
{
    for (uint32_t i = 0; lint->managed && i < lint->managed->wwm_vgprs.count; i++) {
        if (registers_overlap(lint->managed->wwm_vgprs.at[i], (struct reg){(uint16_t)reg, 1, HALF_NONE}))
            return true;
    }
    return false;
}

static void report(struct lane_flow *flow, const struct node *victim, unsigned reg, lanes needed,
                   bool returns)
{
    struct lint_context *lint = flow->lint;
    const struct lane_fact *fact = flow_fact(flow, reg);
    if (!fact || is_for_whole_wave(lint, reg) || !lanes_and(&flow->masks->space, fact[DESTROYED].set, needed))
        return;
    const struct node *write = &lint->function->nodes[fact[DESTROYED].cause];
    const char *name = register_name(lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
    finding(lint, RULE_WWM_CLOBBER, write, write, "this writes %s in lanes that are off, and %s", name,
            returns ? "those belong to the caller" : "their value is read later");
    finding_note(lint, victim,
                 returns ? "the function returns here without having restored them"
                         : "they are on again, and read it, here");
    if (is_managed_product(lint, write))
        finding_note(
            lint, write,
            "%s ignores exec; move it out of the p_if or p_loop, or decide on scc if all lanes agree",
            isa_name(write->code));
    finding_fix(
        lint,
        returns ? "save and reload %s under s_xor_saveexec with -1, or s_or_saveexec if it is callee-saved"
                : "do the whole-wave work in a register of its own, and copy the result to %s under the "
                  "normal exec",
        name);
}

/* Which VGPRs carry arguments and results is not known, so a product may spoil none that can. */
static void check_hand_over(struct lane_flow *flow, const struct node *node)
{
    const struct node *nodes = flow->masks->function->nodes;
    for (unsigned reg = REG_V0; reg < REG_AFTER_ARGUMENTS; reg++) {
        const struct lane_fact *fact = flow_fact(flow, reg);
        if (fact && fact[DESTROYED].set && is_managed_product(flow->lint, &nodes[fact[DESTROYED].cause]))
            report(flow, node, reg, own_lanes(flow, node), false);
    }
}

static void check_node(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const struct function *function = masks->function;
    const struct block *block = &function->blocks.at[node->block];
    if (function->stage == STAGE_FUNC && node_index(function, node) + 1 == block->end &&
        (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL)) {
        for (unsigned reg = REG_V0; reg < REG_COUNT; reg++) {
            if (flow_fact(flow, reg) && (reg < REG_A0 || is_callee_saved(&function->target, reg)))
                report(flow, node, reg,
                       lanes_without(&masks->space, point_of(masks, node)->states,
                                     masks_in(masks, masks->entry)),
                       true);
        }
    }
    if (node->traits & TRAIT_CALL || (node_index(function, node) + 1 == block->end &&
                                      block->exit != EXIT_NONE && block->exit != EXIT_END_PROGRAM))
        check_hand_over(flow, node);
    if (!acts_on_lanes(flow->lint, node) || node->is_stack_access || point_of(masks, node)->in_wwm)
        return;
    /* Whole-quad work may read back what it wrote in lanes that are not its own. */
    lanes own = own_lanes(flow, node);
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             operand->reads && is_vector_register(operand) && covers(operand, reg); reg++)
            report(flow, node, reg, own, false);
    }
}

/* A save, or the reload of one: to the stack, or between VGPRs and AGPRs. */
static bool move_saved_lanes(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    const struct operand *data = node->is_stack_access ? node_operand(node, WORD_VDATA) : NULL;
    bool changes_file =
        node->action == DOES_MOVE && node->traits & TRAIT_VALU && is_vector_register(&node->operands[1]) &&
        register_file(node->operands[0].reg.first) != register_file(node->operands[1].reg.first);
    if (!data && !changes_file)
        return false;
    const struct operand *reg = data ? data : &node->operands[0];
    struct lane_fact unfollowed[FACTS_PER_HOLDER] = {nothing, nothing};
    if (flow->lint->managed && !point_of(masks, node)->in_wwm)
        unfollowed[ORDINARY] = (struct lane_fact){own_lanes(flow, node), node_index(masks->function, node)};
    for (unsigned dword = 0; dword < reg->reg.count; dword++) {
        struct lane_fact *here = flow_fact(flow, reg->reg.first + dword);
        struct lane_fact *there = !data ? flow_fact(flow, node->operands[1].reg.first + dword)
                                  : node->slot == NONE
                                      ? NULL
                                      : flow_fact(flow, slot_holder(masks->function, node, dword));
        struct lane_fact *to = reg->writes ? here : there, *from = reg->writes ? there : here;
        for (unsigned i = 0; to && i < FACTS_PER_HOLDER; i++)
            flow_write(flow, &to[i], lanes_on(masks, node), from ? from[i] : unfollowed[i]);
    }
    return true;
}

static void step(struct lane_flow *flow, const struct node *node)
{
    struct masks *masks = flow->masks;
    if (flow->settled)
        check_node(flow, node);
    if (move_saved_lanes(flow, node))
        return;
    uint32_t index = node_index(masks->function, node);
    EACH_WRITTEN_VGPR (reg, operand, node) {
        struct lane_fact *fact = flow_fact(flow, reg);
        if (!fact)
            continue;
        lanes foreign = foreign_lanes(flow->lint, node);
        fact[DESTROYED] =
            flow_join(flow, fact[DESTROYED],
                      (struct lane_fact){lanes_and(&masks->space, fact[ORDINARY].set, foreign), index});
        if (!acts_on_lanes(flow->lint, node))
            continue;
        lanes own = lanes_without(&masks->space, lanes_on(masks, node), foreign);
        flow_write(flow, &fact[DESTROYED], own, nothing);
        flow_write(flow, &fact[ORDINARY], lanes_on(masks, node),
                   point_of(masks, node)->in_wwm ? nothing : (struct lane_fact){own, index});
    }
}

/* At entry, a func's registers and a kernel's work-item ids are ordinary values. */
static void start(struct lane_flow *flow, lanes everywhere)
{
    enum { LAST_INPUT = REG_V0 + 2 };
    bool is_func = flow->masks->function->stage == STAGE_FUNC;
    for (unsigned reg = REG_V0; reg < REG_COUNT; reg++) {
        struct lane_fact *fact = flow_fact(flow, reg);
        if (fact && (is_func || reg <= LAST_INPUT))
            fact[ORDINARY] =
                (struct lane_fact){is_func ? everywhere
                                           : lanes_and(&flow->masks->space, everywhere,
                                                       masks_in(flow->masks, flow->masks->entry)),
                                   NONE};
    }
}

void check_wwm_clobber(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    struct lane_flow flow = {.masks = masks,
                             .lint = lint,
                             .direction = FORWARD,
                             .facts_per_holder = FACTS_PER_HOLDER,
                             .step = step,
                             .start = start};
    uint32_t checked = VALUE_ENTRY; /* an exec that has no foreign lane, which saves asking at each node */
    EACH_REACHED (node, lint->function) {
        const struct mask_point *point = point_of(masks, node);
        bool passes_exec = node->action == DOES_WRITE_LANE || is_managed_product(lint, node);
        if (!passes_exec && (!obeys_exec(node) || (point->exec == checked && !point->in_wwm)))
            continue;
        if (foreign_lanes(lint, node))
            flow_follow_writes(&flow, node);
        else if (!passes_exec)
            checked = point->exec;
    }
    flow_follow_slots(&flow);
    flow_run(&flow);
}

/* For the manual:
 *
 * A whole-wave write destroys lanes that are off but still needed.
 *
 * Lanes that are off keep their values in every VGPR: for the other arm of a branch, or for the
 * caller. A write in WWM overwrites them, and so does `v_writelane`. Use a register that holds nothing
 * in those lanes; in a function, save and restore them.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_or_saveexec_b64 s[4:5], -1
 *   v_cndmask_b32 v3, 0, v0, s[4:5]            // the caller's lanes of v3 are lost
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   v_mov_b32 v0, v3
 *   s_setpc_b64 s[30:31]
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   s_or_saveexec_b64 s[4:5], -1
 *   buffer_store_dword v3, off, s[0:3], s32
 *   v_cndmask_b32 v3, 0, v0, s[4:5]
 *   s_nop 1
 *   v_add_u32_dpp v3, v3, v3 row_shr:1 bound_ctrl:1
 *   s_mov_b64 exec, s[4:5]
 *   v_mov_b32 v0, v3
 *   s_or_saveexec_b64 s[4:5], -1
 *   buffer_load_dword v3, off, s[0:3], s32
 *   s_mov_b64 exec, s[4:5]
 *   s_waitcnt vmcnt(0)
 *   s_setpc_b64 s[30:31]
 * ```
 */
