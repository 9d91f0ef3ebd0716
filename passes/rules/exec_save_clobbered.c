/* Is exec restored from a register that no longer holds, or never held, a saved mask?
 *
 * Needs:   the masks.
 * Reports: a restore that can turn on lanes which were never on, because its mask was not set, was lost to a
 *          call, or was overwritten by data; and one that does nothing, because its mask was overwritten by
 *          another.
 * Limits:  a computed mask is trusted, unless it replaced the only record of lanes that are off. */
#include "passes/lint/rule.h"
#include "passes/masks/idioms.h"
#include "passes/masks/queries.h"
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
    if (masks->function->entry > 0) /* a subroutine shares all of its caller's registers */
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

static void report_overwrite(struct lint_context *lint, const struct node *restore, const struct node *writer,
                             unsigned reg)
{
    const char *name = register_name(lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
    bool is_call = writer->traits & TRAIT_CALL;
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, restore, writer, "exec is restored from %s, whose saved mask %s",
            name, is_call ? "a call may have overwritten" : "was overwritten");
    finding_note(lint, overwritten_save(lint->masks, writer, reg), "the mask is saved here");
    finding_note(lint, writer, is_call ? "the callee is free to change %s" : "%s is overwritten here", name);
    finding_fix(lint, is_call ? "keep the mask in a callee-saved SGPR, such as s34"
                              : "keep the mask in a register that nothing writes until the restore");
    lint->exec_is_broken = true;
}

static void report_unset(struct lint_context *lint, const struct node *restore, const struct operand *source)
{
    const char *name = register_name(lint, source->reg);
    finding(lint, RULE_EXEC_SAVE_CLOBBERED, restore, restore,
            "exec is restored from %s, which on some path was never set", name);
    finding_note(lint, previous_writer(lint->function, restore, source->reg.first),
                 "a path goes round this write of it");
    finding_fix(lint,
                "save exec before the paths part, or let the path that skips the save skip the restore too");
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
    if (writer && !node_reads(writer, reg) && writer->action != DOES_READ_LANE &&
        overwritten_save(masks, writer, reg))
        report_overwrite(lint, restore, writer, reg);
}

void check_exec_save_clobbered(struct lint_context *lint)
{
    struct masks *masks = lint->masks;
    EACH_REACHED (node, lint->function) {
        const struct operand *source = mask_source(node);
        const struct mask_point *point = point_of(masks, node);
        if (!source || !point->states || !node_writes(node, REG_EXEC_LO + masks->half))
            continue;
        lanes before = lanes_or(&masks->space, masks_in(masks, point->exec),
                                masks_in(masks, masks->has_wqm ? masks->quads : masks->entry));
        if (lanes_and(&masks->space, point->states,
                      lanes_without(&masks->space, masks_in(masks, point->next_exec), before)))
            check_stray_lanes(lint, node, source);
        else if ((node->action == DOES_OR || node->action == DOES_MOVE) && !turns_lanes_on(masks, node) &&
                 !turns_lanes_off(masks, node))
            check_idle_restore(lint, node, source);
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
 * alone.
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
