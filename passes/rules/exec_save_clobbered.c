/* Is exec restored from a register that no longer holds, or never held, a saved mask?
 *
 * Needs:   the masks.
 * Reports: a restore that can turn on lanes which were never on, because its mask was not set, was lost to a
 *          call, or was overwritten by data; and one that does nothing, because its mask was overwritten by
 *          another, in its SGPR or in the lane that keeps it. Also a mask that is left in a caller's SGPR.
 * Limits:  a computed mask is trusted, unless it replaced the only record of lanes that are off. */
#include "passes/lint/stories.h"
#include "passes/masks/queries.h"
#include "passes/masks/spill_lanes.h"
#include "passes/masks/steps.h"
#include "passes/masks/transfers.h"
#include "program/kernel/kernel.h"

enum { SYSTEM_SGPRS = 5 };

static bool is_argument(const struct function *function, uint32_t place)
{
    int64_t user_sgprs;
    if (function->kernel &&
        kernel_value(function->program, function->kernel, KD_USER_SGPR_COUNT, &user_sgprs))
        return place < user_sgprs + SYSTEM_SGPRS || register_file(place) == FILE_TTMP;
    if (function->stage == STAGE_FUNC)
        return place < REG_RETURN_ADDRESS;
    return place != REG_VCC_LO && place != REG_VCC_HI;
}

static bool is_unset(struct masks *masks, const struct mask_value *value, bool joined)
{
    if (value->kind != MASK_ENTRY || value->place == REG_EXEC_LO || value->place == REG_EXEC_HI)
        return false;

    return joined || (value->place < REG_M0 && !is_argument(masks->function, value->place));
}

static bool is_lost_to_call(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)joined;
    const struct node *node = value->kind == MASK_DATA ? &masks->function->nodes[value->node] : NULL;
    return node && node->traits & TRAIT_CALL && overwritten_save(masks, node, value->place);
}

static bool replaced_a_save(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)joined;
    const struct node *node =
        value->kind == MASK_DATA && value->place < REG_M0 ? &masks->function->nodes[value->node] : NULL;
    return node && masks_exceed(masks, node, masks->entry, point_of(masks, node)->exec) &&
           overwritten_save(masks, node, value->place);
}

static bool depends_on_exec(struct masks *masks, const struct node *node)
{
    (void)masks;
    return obeys_exec(node) || node->traits & (TRAIT_CALL | TRAIT_INDIRECT);
}

static void note_victim(struct lint_context *lint, const struct node *restore)
{
    finding_note(lint, later_node(lint->masks, restore, depends_on_exec),
                 "from here on, lanes that went off may stay off, and others may be on");
}

static void report_overwrite(struct lint_context *lint, const struct node *restore, const struct node *writer,
                             unsigned reg)
{
    const char *name = register_name(lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
    bool is_call = writer->traits & TRAIT_CALL;
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, restore, writer, "exec is restored from %s, whose saved mask %s",
            name, is_call ? "a call may have overwritten" : "was overwritten");
    const struct node *save = overwritten_save(lint->masks, writer, reg);
    finding_note(lint, save,
                 save && save->writes_exec ? "lanes go off, and the mask is saved here"
                                           : "the mask is saved here");
    if (!save || !save->writes_exec)
        note_lanes_off(lint, writer);
    finding_note(lint, writer, is_call ? "the callee is free to change %s" : "%s is overwritten here", name);
    note_victim(lint, restore);
    if (is_call)
        finding_fix(lint, "keep the mask in a callee-saved SGPR, such as s34, across %s",
                    node_name(lint, writer));
    else if (save && node_writes(save, reg))
        finding_fix(lint, "give %s a register that nothing writes until %s", node_name(lint, save),
                    node_name(lint, restore));
    else
        finding_fix(lint, "give %s another register than %s, which must keep the mask until %s",
                    node_name(lint, writer), name, node_name(lint, restore));
    lint->exec_is_broken = true;
}

static enum verdict find_fork(const struct node *node, const void *unused)
{
    (void)unused;
    return node->traits & TRAIT_CONDITIONAL ? WALK_FOUND : WALK_ON;
}

static void report_unset(struct lint_context *lint, const struct node *restore, const struct operand *source)
{
    const char *name = register_name(lint, source->reg);
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, restore, restore,
            "exec is restored from %s, which on some path was never set", name);
    const struct node *save = walk_to_writer(&lint->masks->walker, restore, source->reg.first);
    const struct node *fork = save ? walk(&lint->masks->walker, save, BACKWARD, find_fork, NULL) : NULL;
    finding_note(lint, fork, "the paths part here");
    finding_note(lint, save, "a path goes round this write of it");
    note_victim(lint, restore);
    if (fork && !save->writes_exec)
        finding_fix(lint, "%s, or let the path that skips it skip the restore too",
                    move_across(lint, save, fork));
    else if (fork)
        finding_fix(lint,
                    "save exec in %s above %s, or let the path that skips the save skip the restore too",
                    name, node_name(lint, fork));
    else
        finding_fix(lint, "save exec in %s before any lane goes off, above %s", name,
                    node_name(lint, restore));
    lint->exec_is_broken = true;
}

static void check_stray_lanes(struct lint_context *lint, const struct node *restore,
                              const struct operand *source)
{
    struct masks *masks = lint->masks;
    uint32_t result = point_of(masks, restore)->next_exec,
             found = find_source(masks, result, is_lost_to_call);
    if (found == NONE)
        found = find_source(masks, result, replaced_a_save);
    if (found == NONE) {
        if (find_source(masks, result, is_unset) != NONE)
            report_unset(lint, restore, source);
        return;
    }
    const struct mask_value *value = &masks->values.at[found];
    const struct node *writer = &lint->function->nodes[value->node];
    if (restore->action != DOES_MOVE || writer->traits & TRAIT_CALL || has_unrecorded_lanes(masks, writer))
        report_overwrite(lint, restore, writer, value->place);
}

static void check_idle_restore(struct lint_context *lint, const struct node *restore,
                               const struct operand *source)
{
    struct masks *masks = lint->masks;
    unsigned reg = source->reg.first + (source->reg.count > 1 ? masks->half : 0);
    if (!masks_exceed(masks, restore, masks->entry, point_of(masks, restore)->exec))
        return;
    const struct node *writer = walk_to_writer(&masks->walker, restore, reg);
    const struct node *save = writer && !node_reads(writer, reg) && writer->action != DOES_READ_LANE
                                  ? overwritten_save(masks, writer, reg)
                                  : NULL;
    if (save && node_writes(save, reg))
        report_overwrite(lint, restore, writer, reg);
}

/* Looks through joins for a copy of exec, or else for a mask that has nothing to do with it. */
static const struct mask_value *joined_mask(struct masks *masks, uint32_t index, bool is_save, unsigned depth)
{
    const struct mask_value *value = &masks->values.at[index];
    if (value->was_exec || value->kind != MASK_JOIN) {
        const bool is_stranger =
            !value->was_exec && (value->kind == MASK_DATA || value->kind == MASK_COMPARED);
        return (is_save ? value->was_exec : is_stranger) ? value : NULL;
    }
    const struct mask_value *found = NULL;
    for (uint32_t i = 0; depth && !found && i < input_count(masks, value) && spend(masks, 1); i++)
        found = joined_mask(masks, value->inputs[i], is_save, depth - 1);
    return found;
}

/* The register has the saved mask on one path, and something else on another. */
static void check_mixed_restore(struct lint_context *lint, const struct node *restore,
                                const struct operand *source)
{
    enum { DEPTH = 4 };
    struct masks *masks = lint->masks;
    const struct mask_point *point = point_of(masks, restore);
    uint32_t mask = point->next_exec;
    if (point->logic != NONE) {
        const struct mask_value *logic = &masks->values.at[point->logic];
        mask = logic->a == point->exec ? logic->b : logic->a;
    }
    const struct mask_value *join = &masks->values.at[mask];
    const struct mask_value *save = NULL, *stranger = NULL;
    for (uint32_t i = 0; join->place != REG_EXEC_LO + masks->half && i < input_count(masks, join); i++) {
        save = save ? save : joined_mask(masks, join->inputs[i], true, DEPTH);
        stranger = stranger ? stranger : joined_mask(masks, join->inputs[i], false, DEPTH);
    }
    if (save && stranger)
        report_overwrite(lint, restore, &lint->function->nodes[stranger->node], mask_dword(masks, source));
}

static enum verdict find_fresh_write(const struct node *node, const void *reg)
{
    return node_writes(node, *(const unsigned *)reg) && !node_reads(node, *(const unsigned *)reg) ? WALK_FOUND
                                                                                                  : WALK_ON;
}

struct leave {
    const struct node *node;
    unsigned reg;
};

/* Above a fresh write, the register served another purpose. */
static enum verdict find_leave(const struct node *node, const void *context)
{
    const struct leave *leave = context;
    if (node == leave->node)
        return WALK_FOUND;
    return find_fresh_write(node, &leave->reg) == WALK_FOUND ? WALK_NO_FURTHER : WALK_ON;
}

/* A loop collects the lanes that leave it in a mask, and starts that mask anew in some trip. */
static void check_break_mask(struct lint_context *lint, const struct node *restore,
                             const struct operand *source)
{
    struct masks *masks = lint->masks;
    const unsigned reg = mask_dword(masks, source);
    const struct node *collects = walk_to_writer(&masks->walker, restore, reg);
    if (!collects || collects->action != DOES_OR)
        return;
    const struct node *leave = overwritten_save(masks, restore, reg);
    if (!leave || node_writes(leave, reg) || !lint->function->blocks.at[leave->block].in_loop ||
        !walk(&masks->walker, restore, BACKWARD, find_leave, &(struct leave){leave, reg}))
        return;
    const struct node *writer = walk(&masks->walker, leave, BACKWARD, find_fresh_write, &reg);
    const bool copies = writer && (writer->action == DOES_READ_LANE ||
                                   (is_scalar_move(writer) && writer->operands[1].kind == OPERAND_REGISTER));
    if (writer && !copies && overwritten_save(masks, writer, reg) == leave &&
        has_unrecorded_lanes(masks, writer))
        report_overwrite(lint, restore, writer, reg);
}

/* The mask comes out of a lane, where a save that was never fetched has been overwritten. */
static void check_spill_lane(struct lint_context *lint, const struct node *restore,
                             const struct operand *source)
{
    struct masks *masks = lint->masks;
    const struct node *fetch = walk_to_writer(&masks->walker, restore, mask_dword(masks, source));
    unsigned lane;
    if (!fetch || fetch->action != DOES_READ_LANE || !names_lane(lint->function, fetch, &lane))
        return;
    const struct lost_spill lost = find_lost_spill(masks, fetch, lane);
    const struct node *spill = lost.spill, *writer = lost.writer;
    if (!spill || spill->operands[1].kind != OPERAND_REGISTER || !has_unrecorded_lanes(masks, writer))
        return;
    const unsigned saved = spill->operands[1].reg.first;
    if (saved != REG_EXEC_LO + masks->half && !overwritten_save(masks, spill, saved))
        return;
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, restore, writer,
            "exec is restored from lane %u of %s, whose saved mask was overwritten", lane,
            holder_name(lint, fetch->operands[1].reg.first));
    finding_note(lint, spill, "the mask is put in that lane here");
    note_lanes_off(lint, writer);
    finding_note(lint, writer, "the lane is overwritten here");
    note_victim(lint, restore);
    finding_fix(lint, "keep the mask in a lane that nothing writes until %s", node_name(lint, fetch));
    lint->exec_is_broken = true;
}

static bool is_made_here(struct masks *masks, const struct mask_value *value, bool joined)
{
    (void)joined;
    if (value->kind == MASK_DATA)
        return masks->function->nodes[value->node].traits & (TRAIT_SALU | TRAIT_SMEM) &&
               !(masks->function->nodes[value->node].traits & TRAIT_CALL);
    return value->kind == MASK_ENTRY ? value->was_exec : value->kind != MASK_JOIN;
}

/* A function that only this file can call may have a convention of its own. */
static void check_callers_sgpr(struct lint_context *lint, const struct returned_mask *returned)
{
    const struct symbol *symbol = lint->function->symbol;
    if (!symbol || symbol->binding == STB_LOCAL ||
        find_source(lint->masks, returned->value, is_made_here) == NONE ||
        !is_first_to_blame(lint, returned->exit))
        return;
    const char *name = holder_name(lint, returned->reg);
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, returned->user, returned->user,
            "this keeps a mask in %s, which belongs to the caller", name);
    finding_note(lint, returned->exit, "the function returns here without having restored %s", name);
    finding_fix(lint, "keep the mask in a caller-saved SGPR, such as s4, or save %s in a lane above %s", name,
                node_name(lint, returned->user));
}

/* Whether every lane of its mask comes on. */
static bool is_restore(const struct node *write)
{
    return write->action == DOES_OR || write->action == DOES_MOVE ||
           (write->action == DOES_AND && covers(&write->operands[1], mask_source(write)->reg.first) &&
            covers(&write->operands[2], mask_source(write)->reg.first));
}

void check_exec_save_clobbered(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    static void (*const losses[])(struct lint_context *, const struct node *, const struct operand *) = {
        check_mixed_restore, check_break_mask, check_spill_lane};
    VEC_EACH (returned, &masks->returned)
        check_callers_sgpr(lint, returned);
    EACH_REACHED (node, lint->function) {
        const struct operand *source = node->writes_exec ? mask_source(node) : NULL;
        const struct mask_point *point = point_of(masks, node);
        if (!source || !point->states || !node_writes(node, REG_EXEC_LO + masks->half))
            continue;
        lanes before = lanes_or(&masks->space, masks_in(masks, point->exec),
                                masks_in(masks, masks->has_wqm ? masks->quads : masks->entry));
        if (lanes_and(&masks->space, point->states,
                      lanes_without(&masks->space, masks_in(masks, point->next_exec), before)))
            check_stray_lanes(lint, node, source);
        else if (is_restore(node) && !turns_lanes_on(masks, node) && !turns_lanes_off(masks, node))
            check_idle_restore(lint, node, source);
        const bool may_lose_lanes = is_restore(node) && has_unrecorded_lanes(masks, node);
        for (unsigned i = 0; may_lose_lanes && i < COUNT_OF(losses) && !lint->exec_is_broken; i++)
            losses[i](lint, node, source);
        if (lint->exec_is_broken)
            return;
    }
}

/* For the manual:
 *
 * Exec is restored from a register that no longer holds the saved mask, or never did.
 *
 * The saved mask is the only record of the lanes that a branch turned off. If it is overwritten, or a
 * path skips the save, the restore turns on arbitrary lanes and leaves others off. A call overwrites
 * every SGPR that the callee need not preserve, unless the callee is in the same file and leaves it
 * alone. In turn, a function that other files can call must give back any callee-saved SGPR from s64 up in
 * which it keeps a mask.
 *
 * It is fine to set exec from an argument, or from a computed or loaded mask.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   s_load_dword s5, s[0:1], 0                 // half of the saved mask
 *   s_waitcnt lgkmcnt(0)
 *   v_mul_f32 v0, s5, v0
 *   s_or_b64 exec, exec, s[4:5]
 *   global_store_dword v1, v0, s[2:3]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmp_lt_f32 vcc, 0, v0
 *   s_and_saveexec_b64 s[4:5], vcc
 *   s_load_dword s6, s[0:1], 0
 *   s_waitcnt lgkmcnt(0)
 *   v_mul_f32 v0, s6, v0
 *   s_or_b64 exec, exec, s[4:5]
 *   global_store_dword v1, v0, s[2:3]
 *   s_endpgm
 * ```
 */
