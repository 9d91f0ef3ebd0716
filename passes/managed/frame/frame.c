/* What must a managed `func` save for its caller, and where does it leave?
 *
 * Needs:   plain instructions, and the registers that the earlier passes wrote whole-wave or borrowed.
 * Adds:    saves at entry and restores before each return and tail call (code.c), in stack slots that
 *          nothing else uses (uses.c, layout.c).
 * Limits:  every way out of the function must be known. */
#include "passes/managed/frame/frame.h"

#include "program/dwarf/debug.h"

static bool takes_from_caller(struct program *program, const struct editable *editable)
{
    const struct managed *managed = editable->managed;
    if (!managed || managed->stage != STAGE_FUNC)
        return false;
    VEC_EACH (range, &managed->wwm_vgprs) {
        for (unsigned reg = range->first; reg < range->first + range->count; reg++) {
            if (is_callee_saved(&program->target, reg))
                return true;
        }
    }
    return managed->whole_wave_vgprs.count || managed->borrowed_sgprs.count;
}

/* Fills `used` with the registers that any instruction names, and those that a call spoils. */
static void survey(struct frame *frame, struct register_set *used)
{
    const struct function *function = frame->function;
    EACH_NODE_OF (node, function) {
        frame->calls |= node->traits & TRAIT_CALL && !is_subroutine_call(node);
        if (hands_over(node))
            registers_join(&frame->named, &callee_use(function, node)->named);
        if (node->traits & TRAIT_CALL)
            add_spoiled_by_call(function, node, used);
        EACH_OPERAND (operand, node) {
            if (operand->kind != OPERAND_REGISTER)
                continue;
            registers_put_range(used, operand->reg, true);
            if (!node->is_inserted)
                registers_put_range(&frame->named, operand->reg, true);
        }
    }
}

static bool add_exit(struct frame *frame, const struct block *block)
{
    const struct function *function = frame->function;
    const struct node *last = &function->nodes[block->end - 1];
    if (last->traits & TRAIT_BRANCH && last->traits & TRAIT_CONDITIONAL && last->target == NONE)
        return diag_error(frame->diags, node_where(last),
                          "the caller's registers cannot be restored on a conditional way out of the "
                          "function; branch to an s_branch or s_setpc_b64 inside it");
    bool never_returns = last->traits & TRAIT_CALL || last->action == DOES_TRAP;
    if (block->exit == EXIT_FALLS_OFF && last->code && !never_returns)
        return diag_error(frame->diags, node_where(last),
                          "this func runs past its end without restoring the caller's registers; end it with "
                          "s_setpc_b64 s[30:31]");
    if (block->exit == EXIT_RETURN || block->exit == EXIT_TAIL_CALL)
        *VEC_PUSH(function->arena, &frame->exits) = last;
    frame->has_tail_call |= block->exit == EXIT_TAIL_CALL;
    return true;
}

static bool find_exits(struct frame *frame)
{
    const struct function *function = frame->function;
    for (uint32_t index = 1; index < function->blocks.count; index++) {
        if (!add_exit(frame, &function->blocks.at[index]))
            return false;
    }
    return true;
}

/* A VGPR that no instruction names may still carry an argument or a result through. */
static bool add_carrier(struct frame *frame, struct register_set *used)
{
    struct managed *managed = frame->managed;
    struct arena *lasting = &frame->function->program->job->arena;
    for (unsigned reg = REG_AFTER_ARGUMENTS; reg < REG_A0; reg++) {
        if (registers_have(used, reg))
            continue;
        registers_put(used, reg, true);
        *VEC_PUSH(frame->function->arena, &frame->carriers) = (uint16_t)reg;
        *VEC_PUSH(lasting, &managed->wwm_vgprs) = (struct reg){(uint16_t)reg, 1, HALF_NONE};
        *VEC_PUSH(lasting, &managed->whole_wave_vgprs) = (uint16_t)reg;
        return true;
    }
    return diag_error(
        frame->diags, managed->where,
        "no VGPR is free to hold the caller's s%u while it keeps a mask; leave one of %s unused",
        managed->borrowed_sgprs.at[0] - REG_S0,
        frame->calls ? "the callee-saved ones (v40-v47, v56-v63, ...)" : "v32-v255");
}

static bool pick_carriers(struct frame *frame, struct register_set *used)
{
    const struct managed *managed = frame->managed;
    for (uint32_t i = 0; i < managed->wwm_vgprs.count; i++)
        registers_put_range(used, managed->wwm_vgprs.at[i], true);
    while (frame->carriers.count * frame->function->target.wave_size < managed->borrowed_sgprs.count) {
        if (!add_carrier(frame, used))
            return false;
    }
    return true;
}

/* It holds nothing at entry or on the way out, but for the caller's inactive lanes. */
static bool pick_transit(struct frame *frame)
{
    struct managed *managed = frame->managed;
    const struct target *target = &frame->function->target;
    struct arena *lasting = &frame->function->program->job->arena;
    bool saves_agprs = false;
    VEC_EACH (reg, &managed->whole_wave_vgprs)
        saves_agprs |= *reg >= REG_A0;
    if (!saves_agprs || target_has(target, FEATURE_UNIFIED_VGPRS))
        return true;
    struct register_set taken = frame->named;
    VEC_EACH (reg, &frame->carriers)
        registers_put(&taken, *reg, true);
    for (unsigned reg = REG_AFTER_ARGUMENTS; reg < REG_A0; reg++) {
        if (registers_have(&taken, reg) || is_callee_saved(target, reg))
            continue;
        frame->transit = (uint16_t)reg;
        *VEC_PUSH(lasting, &managed->wwm_vgprs) = (struct reg){(uint16_t)reg, 1, HALF_NONE};
        *VEC_PUSH(lasting, &managed->whole_wave_vgprs) = (uint16_t)reg;
        return true;
    }
    return diag_error(frame->diags, managed->where,
                      "no VGPR is free to take the caller's lanes of AGPRs to the stack; leave one of the "
                      "caller-saved ones (v32-v39, v48-v55, ...) unused");
}

/* The source sees to the active lanes of a callee-saved VGPR that it names by number. */
static void list_saved_vgprs(struct frame *frame)
{
    struct register_set picked = {0}, written = {0};
    VEC_EACH (range, &frame->managed->wwm_vgprs)
        registers_put_range(&picked, *range, true);
    VEC_EACH (reg, &frame->managed->whole_wave_vgprs)
        registers_put(&written, *reg, true);
    for (unsigned reg = REG_V0; reg < REG_COUNT; reg++) {
        if (registers_have(&picked, reg) && is_callee_saved(&frame->function->target, reg))
            *VEC_PUSH(frame->function->arena, &frame->whole) = (uint16_t)reg;
        else if (registers_have(&written, reg))
            *VEC_PUSH(frame->function->arena, &frame->inactive) = (uint16_t)reg;
    }
}

/* -1 for anything but a `.cfi_*`. */
static int frame_action_at(const struct item *item)
{
    const struct debug_mark *mark = item->kind == ITEM_LABEL ? item->mark : NULL;
    return mark && mark->kind == MARK_FRAME ? (int)mark->step.directive->action : -1;
}

/* The function's first `.cfi_*` that is a rule for the unwinder, or NULL. Some may stand above `.exec_begin`.
 */
static const struct item *first_unwind_rule(const struct frame *frame)
{
    const struct item *item = frame->function->first_item;
    while (item > frame->function->section->items.at && item[-1].kind != ITEM_INSTRUCTION &&
           frame_action_at(item - 1) != FRAME_END)
        item--;
    for (; item->kind != ITEM_LABEL || item->label != frame->managed->end; item++) {
        if (frame_action_at(item) >= FRAME_PLAIN)
            return item;
    }
    return NULL;
}

/* Rules stay true while s32 and the callee-saved registers hold what the source put there. */
static bool check_unwind_rules(const struct frame *frame)
{
    const bool takes_registers = frame->whole.count || frame->managed->borrowed_sgprs.count;
    const struct item *rule = frame->calls || takes_registers ? first_unwind_rule(frame) : NULL;
    return !rule ||
           diag_error(frame->diags, rule->where,
                      "this rule would mislead an unwinder, because gfxas %s in this func; keep only "
                      ".cfi_startproc and .cfi_endproc, or add the rules to the output of -S",
                      frame->calls ? "moves s32 over the caller's saved registers"
                                   : "takes callee-saved registers");
}

struct framing {
    struct edits edits;
    bool has_call; /* in a function that saves */
};

static void add_frame(struct function *function, struct editable *editable, void *context)
{
    struct framing *framing = context;
    struct frame frame = {.function = function,
                          .managed = editable->managed,
                          .edits = &framing->edits,
                          .diags = &function->program->job->diags};
    struct register_set used = {0};
    survey(&frame, &used);
    framing->has_call |= frame.calls;
    if (!find_exits(&frame) || !pick_carriers(&frame, &used) || !pick_transit(&frame))
        return;
    list_saved_vgprs(&frame);
    if (check_unwind_rules(&frame) && find_stack_uses(&frame) && place_slots(&frame))
        write_saves_and_restores(&frame);
}

bool save_callers_state(struct program *program)
{
    struct framing framing = {.edits.program = program};
    uint32_t errors = program->job->diags.errors;
    visit_editable(program, takes_from_caller, add_frame, &framing);
    const bool saves = framing.edits.all.count;
    if (program->job->diags.errors != errors || !edits_apply(&framing.edits))
        return false;
    struct arena *arena = arena_child(&program->job->arena);
    if (saves)
        check_entries(program, arena);
    if (framing.has_call)
        check_stack_arguments(&program, 1, arena);
    arena_reset(arena);
    return program->job->diags.errors == errors;
}
