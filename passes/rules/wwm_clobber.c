/* Does a whole-wave write destroy lanes that someone else still needs?
 *
 * Needs:   the masks and the lane flow.
 * Tracks:  for each VGPR that is written beyond exec, the lanes that hold an ordinary value, and the
 *          lanes whose ordinary value was overwritten while they were off. A reload undoes that, if the
 *          save came first.
 * Reports: the write, if such a lane is read in an ordinary mode, or goes back to a caller.
 * Limits:  `v_writelane` at a variable index is taken to hit a lane that is
 *          on. No lane is the caller's in a caller-saved AGPR that only WWM reads, since LLVM spills to those
 * freely. */
#include "isa/effects/abi.h"
#include "passes/flow/register_set.h"
#include "passes/lint/stories.h"
#include "passes/masks/misses.h"
#include "passes/masks/needs.h"
#include "passes/masks/queries.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"

enum { DESTROYED, ORDINARY, FACTS_PER_HOLDER };

static const struct lane_fact nothing = {NO_LANES, NONE};

struct clobbers {
    struct lint_context *lint;
    lanes at_stake;                     /* the lanes whose loss could be noticed */
    struct register_set ordinary_agprs; /* which are copied outside WWM */
};

static struct lint_context *lint_of(const struct lane_flow *flow)
{
    return ((const struct clobbers *)flow->context)->lint;
}

static bool is_ordinary_agpr(const struct lane_flow *flow, unsigned reg)
{
    return registers_have(&((const struct clobbers *)flow->context)->ordinary_agprs, reg);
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

/* The live lanes that strict WQM has switched on, in a managed function or for a parameter load. */
static lanes lent_to_quads(const struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_value *exec = &masks->values.at[point_of(masks, node)->exec];
    if ((!lint->managed && !writes_whole_quads(node)) || exec->kind != MASK_WQM)
        return NO_LANES;
    lanes live = lanes_and(&masks->space, lanes_on(masks, node), masks_in(masks, masks->entry));
    return lanes_without(&masks->space, live, masks_in(masks, exec->a));
}

/* The lanes that the node may write, be they on or off. */
static lanes reached_lanes(const struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_point *point = point_of(masks, node);
    unsigned lane;
    if (node->action == DOES_WRITE_LANE && names_lane(masks->function, node, &lane))
        return lanes_and(&masks->space, point->states, lanes_written(masks, node));
    if (is_managed_product(lint, node) || (writes_whole_quads(node) && !has_whole_quads(masks, node)))
        return point->states;
    return obeys_exec(node) || node->action == DOES_WRITE_LANE ? lanes_on(masks, node) : NO_LANES;
}

/* Those of them that are not its own. */
static lanes foreign_lanes(const struct lint_context *lint, const struct node *node)
{
    struct masks *masks = lint->masks;
    const struct mask_point *point = point_of(masks, node);
    const uint32_t aside = point->in_wwm ? point->outer : mask_set_aside(masks, node);
    lanes own = masks_in(masks, aside == NONE ? point->exec : aside);
    if (masks->function->stage == STAGE_FUNC && !point->in_wwm)
        own = lanes_and(&masks->space, own, masks_in(masks, masks->entry));
    return lanes_or(&masks->space, lanes_without(&masks->space, reached_lanes(lint, node), own),
                    lent_to_quads(lint, node));
}

static lanes own_lanes(struct lane_flow *flow, const struct node *node)
{
    return lanes_without(&flow->masks->space, lanes_on(flow->masks, node),
                         foreign_lanes(lint_of(flow), node));
}

static lanes if_at_stake(const struct lane_flow *flow, lanes set)
{
    return lanes_and(&flow->masks->space, set, ((const struct clobbers *)flow->context)->at_stake);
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
    struct lint_context *lint = lint_of(flow);
    const struct lane_fact *fact = flow_fact(flow, reg);
    if (!fact || !lanes_and(&flow->masks->space, fact[DESTROYED].set, needed))
        return;
    const struct node *write = &lint->function->nodes[fact[DESTROYED].cause];
    /* A name is there for whole-wave work, but nothing in a product's line says that it is such work. */
    if (is_for_whole_wave(lint, reg) && (returns || !is_managed_product(lint, write)))
        return;
    const char *name = holder_name(lint, reg);
    is_first_to_blame(lint, write);
    if (!finding(lint, RULE_WWM_CLOBBER, write, write, "this writes %s in lanes that are off, and %s", name,
                 returns ? "those belong to the caller" : "their value is read later"))
        return;
    const bool in_wwm = point_of(lint->masks, write)->in_wwm;
    const struct node *start = in_wwm ? earlier_exec_write(lint->masks, write, starts_wwm) : NULL;
    if (!returns)
        note_lanes_off(lint, start ? start : write);
    finding_note(lint, start, "WWM starts here");
    finding_note(lint, victim,
                 returns ? "the function returns here without having restored them"
                         : "they are on again, and read it, here");
    if (is_managed_product(lint, write))
        finding_note(
            lint, write,
            "%s ignores exec; move it out of the p_if or p_loop, or decide on scc if all lanes agree",
            isa_name(write->code));
    if (returns)
        finding_fix(lint,
                    "save %s above %s, and reload it above %s, under s_xor_saveexec with -1, or "
                    "s_or_saveexec if it is callee-saved",
                    name, node_name(lint, start ? start : write), node_name(lint, victim));
    else if (reg >= FIRST_SLOT_HOLDER)
        finding_fix(lint, "%s", move_out_of_wwm(lint, write));
    else if (in_wwm)
        finding_fix(lint,
                    "do the whole-wave work in a register of its own, and copy the result to %s under the "
                    "normal exec; if this is no such work, %s",
                    name, move_out_of_wwm(lint, write));
    else
        finding_fix(lint, "give %s a register of its own, and copy the result to %s under the normal exec",
                    node_name(lint, write), name);
}

/* Which VGPRs carry arguments and results is not known, so a product may spoil none that can. */
static void check_hand_over(struct lane_flow *flow, const struct node *node)
{
    const struct node *nodes = flow->masks->function->nodes;
    for (unsigned reg = REG_V0; reg < REG_AFTER_ARGUMENTS; reg++) {
        const struct lane_fact *fact = flow_fact(flow, reg);
        if (fact && fact[DESTROYED].set && is_managed_product(lint_of(flow), &nodes[fact[DESTROYED].cause]))
            report(flow, node, reg, own_lanes(flow, node), false);
    }
}

static bool is_spill(const struct node *node)
{
    return node->is_stack_access && node->has_slot && node->traits & TRAIT_STORE;
}

/* Lanes that a whole-wave save has only carried through the slot are reported where they are used. */
static void check_reload(struct lane_flow *flow, const struct node *node)
{
    const struct function *function = flow->masks->function;
    const struct operand *data = node->has_slot ? node_operand(node, WORD_VDATA) : NULL;
    for (unsigned dword = 0; data && data->writes && dword < data->reg.count; dword++) {
        const uint32_t slot = slot_holder(function, node, dword);
        const struct lane_fact *fact = flow_fact(flow, slot);
        if (fact && fact[DESTROYED].set && is_spill(&function->nodes[fact[DESTROYED].cause]))
            report(flow, node, slot, own_lanes(flow, node), false);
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
            if (flow_fact(flow, reg) &&
                (reg < REG_A0 || is_callee_saved(&function->target, reg) || is_ordinary_agpr(flow, reg)))
                report(flow, node, reg,
                       lanes_without(&masks->space, point_of(masks, node)->states,
                                     masks_in(masks, masks->entry)),
                       true);
        }
    }
    if (node->traits & TRAIT_CALL || (node_index(function, node) + 1 == block->end &&
                                      block->exit != EXIT_NONE && block->exit != EXIT_END_PROGRAM))
        check_hand_over(flow, node);
    if (!acts_on_lanes(lint_of(flow), node) || point_of(masks, node)->in_wwm)
        return;
    if (node->is_stack_access) {
        check_reload(flow, node);
        return;
    }
    /* Whole-quad work may read back what it wrote in lanes that are not its own. */
    lanes own = own_lanes(flow, node);
    EACH_OPERAND (operand, node) {
        for (unsigned reg = operand->reg.first;
             operand->reads && is_vector_register(operand) && covers(operand, reg); reg++)
            report(flow, node, reg, own, false);
    }
}

/* At -O0, LLVM reloads a function's operands inside the stretch of WWM that works on them. */
static bool is_amid_work(struct masks *masks, const struct node *reload)
{
    const struct function *function = masks->function;
    const struct node *end = function->nodes + function->blocks.at[reload->block].end;
    for (const struct node *node = reload;
         function->stage == STAGE_FUNC && node < end && !node->writes_exec && spend(masks, 1); node++) {
        if (node->traits & TRAIT_VALU && obeys_exec(node))
            return true;
    }
    return false;
}

/* Whether the slot holds what a spill outside WWM has left. A spill in WWM then destroys the lanes that are
 * off. */
static bool holds_ordinary_spill(struct masks *masks, const struct lane_fact *slot)
{
    return slot[ORDINARY].set && slot[ORDINARY].cause != NONE && !masks->points[slot[ORDINARY].cause].in_wwm;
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
    const struct lint_context *lint = lint_of(flow);
    const uint32_t index = node_index(masks->function, node);
    if (node->has_slot || (lint->managed && !point_of(masks, node)->in_wwm))
        unfollowed[ORDINARY] = (struct lane_fact){lanes_on(masks, node), index};
    for (unsigned dword = 0; dword < reg->reg.count; dword++) {
        struct lane_fact *here = flow_fact(flow, reg->reg.first + dword);
        struct lane_fact *there = !data ? flow_fact(flow, node->operands[1].reg.first + dword)
                                  : !node->has_slot
                                      ? NULL
                                      : flow_fact(flow, slot_holder(masks->function, node, dword));
        struct lane_fact *to = reg->writes ? here : there, *from = reg->writes ? there : here;
        if (!to)
            continue;
        /* A reload destroys the lanes that were never saved. */
        lanes unsaved = NO_LANES;
        if (node->has_slot && reg->writes && from && !is_amid_work(masks, node))
            unsaved = lanes_without(&masks->space, foreign_lanes(lint, node), from[ORDINARY].set);
        else if (point_of(masks, node)->in_wwm &&
                 (changes_file ? is_ordinary_agpr(flow, reg->reg.first)
                               : is_spill(node) && holds_ordinary_spill(masks, to)))
            unsaved = foreign_lanes(lint, node);
        unsaved = if_at_stake(flow, unsaved);
        const struct lane_fact lost = flow_join(
            flow,
            (struct lane_fact){lanes_and(&masks->space, unsaved, to[DESTROYED].set), to[DESTROYED].cause},
            (struct lane_fact){lanes_and(&masks->space, unsaved, to[ORDINARY].set), index});
        for (unsigned i = 0; i < FACTS_PER_HOLDER; i++)
            flow_write(flow, &to[i], lanes_on(masks, node), from ? from[i] : unfollowed[i]);
        to[DESTROYED] = flow_join(flow, to[DESTROYED], lost);
        if (is_spill(node)) {
            to[ORDINARY].cause = index;
            to[DESTROYED].cause = lost.set ? index : to[DESTROYED].cause;
        }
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
        lanes foreign = foreign_lanes(lint_of(flow), node);
        fact[DESTROYED] =
            flow_join(flow, fact[DESTROYED],
                      (struct lane_fact){
                          lanes_and(&masks->space, fact[ORDINARY].set, if_at_stake(flow, foreign)), index});
        if (!acts_on_lanes(lint_of(flow), node))
            continue;
        lanes own = lanes_without(&masks->space, lanes_on(masks, node), foreign);
        flow_write(flow, &fact[DESTROYED], own, nothing);
        /* An ordinary value that is updated in WWM stays one in its own lanes. */
        if (point_of(masks, node)->in_wwm)
            own = node_reads(node, reg) ? lanes_and(&masks->space, own, fact[ORDINARY].set) : NO_LANES;
        flow_write(flow, &fact[ORDINARY], lanes_on(masks, node),
                   own ? (struct lane_fact){own, index} : nothing);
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

static void check_spilt_sgpr(struct lint_context *lint, const struct miss *miss)
{
    if (is_for_whole_wave(lint, miss->holder))
        return;
    const struct lane_fact need =
        need_after(lint->masks, miss->write, miss->holder, 1U << NEED_PICKED, miss->set);
    if (!need.set || !is_first_to_blame(lint, miss->write) || !is_first_to_blame(lint, miss->origin))
        return;
    const struct node *reader = &lint->function->nodes[need.cause];
    const char *name = holder_name(lint, miss->holder);
    unsigned lane;
    names_lane(lint->function, reader, &lane);
    finding(lint, RULE_WWM_CLOBBER, miss->write, miss->write,
            "this overwrites lane %u of %s, which keeps an SGPR", lane, name);
    finding_note(lint, miss->origin, "an SGPR is put in %s here", name);
    finding_note(lint, reader, "and fetched here");
    finding_fix(lint, "write another register, or save and reload %s in WWM around %s", name,
                node_name(lint, miss->write));
}

/* Whether some slot is written both in WWM and outside it. */
static bool mixes_spills(struct masks *masks)
{
    const struct function *function = masks->function;
    const struct node **latest = ARENA_ARRAY(function->arena, const struct node *, function->slot_count + 1);
    EACH_REACHED (node, function) {
        if (!is_spill(node))
            continue;
        for (unsigned dword = 0; dword < node_operand(node, WORD_VDATA)->reg.count; dword++) {
            const struct node **other = &latest[slot_holder(function, node, dword) - FIRST_SLOT_HOLDER];
            if (*other && point_of(masks, *other)->in_wwm != point_of(masks, node)->in_wwm)
                return true;
            *other = node;
        }
    }
    return false;
}

/* Where the followed VGPRs serve only spills and whole-wave work, no one but a caller can miss a lane. */
static lanes lanes_at_stake(const struct lint_context *lint, const struct lane_flow *flow)
{
    struct masks *masks = lint->masks;
    if (lint->managed || mixes_spills(masks))
        return ALL_LANES;
    EACH_REACHED (node, lint->function) {
        if (!acts_on_lanes(lint, node) || node->is_stack_access || point_of(masks, node)->in_wwm)
            continue;
        EACH_OPERAND (operand, node) {
            for (unsigned reg = operand->reg.first;
                 operand->reads && is_vector_register(operand) && covers(operand, reg); reg++) {
                if (flow_follows(flow, reg))
                    return ALL_LANES;
            }
        }
    }
    return lint->function->stage == STAGE_FUNC
               ? lanes_without(&masks->space, ALL_LANES, masks_in(masks, masks->entry))
               : NO_LANES;
}

void check_wwm_clobber(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    struct clobbers clobbers = {.lint = lint};
    struct lane_flow flow = {.masks = masks,
                             .context = &clobbers,
                             .direction = FORWARD,
                             .facts_per_holder = FACTS_PER_HOLDER,
                             .step = step,
                             .start = start};
    uint32_t checked = VALUE_ENTRY; /* an exec that has no foreign lane, which saves asking at each node */
    EACH_REACHED (node, lint->function) {
        const struct mask_point *point = point_of(masks, node);
        if (node->action == DOES_MOVE && !point->in_wwm && node->operands[1].kind == OPERAND_REGISTER &&
            node->operands[1].reg.first >= REG_A0)
            registers_put_range(&clobbers.ordinary_agprs, node->operands[1].reg, true);
        bool passes_exec =
            node->action == DOES_WRITE_LANE || is_managed_product(lint, node) || writes_whole_quads(node);
        if (!passes_exec && (!obeys_exec(node) || (point->exec == checked && !point->in_wwm)))
            continue;
        if (foreign_lanes(lint, node) && is_spill(node))
            flow_follow(&flow, slot_holder(lint->function, node, 0));
        else if (foreign_lanes(lint, node))
            flow_follow_writes(&flow, node);
        else if (!passes_exec && point->exec != VALUE_ONES && !masks->values.at[point->exec].is_constant)
            checked = point->exec;
    }
    clobbers.at_stake = flow.fact_count ? lanes_at_stake(lint, &flow) : NO_LANES;
    if (clobbers.at_stake) {
        flow_follow_slots(&flow);
        flow_run(&flow);
    }
    VEC_EACH (miss, &find_misses(masks, MISS_OVERWRITTEN)->all)
        check_spilt_sgpr(lint, miss);
}

/* For the manual:
 *
 * A whole-wave write destroys lanes that are off but still needed.
 *
 * Lanes that are off keep their values in every VGPR: for the other arm of a branch, or for the
 * caller. A write in WWM overwrites them, and so do `v_writelane`, a write under a constant mask, and
 * `lds_param_load`, which fills whole quads. An SGPR that is kept in a lane is lost in the same way. Use a
 * register that holds nothing in those lanes; in a function, save and restore them.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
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
 *   s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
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
