/* Is each mask operation as wide as the wave?
 *
 * Needs:   the control-flow graph.
 * Tracks:  in wave64, each write to one half of exec to its partner for the other half, and each copy of one
 *          half to where it is restored; in wave32, each 64-bit source of a mask operation to its writers.
 * Reports: a half without a partner, unless a constant shows that it was meant; a 64-bit source that is a
 *          32-bit mask and an unrelated register, unless a saveexec's upper half only goes back to exec.
 *          Masks make no sense after either, so the later rules are skipped.
 * Limits:  values are followed through a few scalar instructions, and not through spills. */
#include "passes/flow/walk.h"
#include "passes/lint/stories.h"

enum { MAX_DEPTH = 3 };
enum halves { LOW = 1, HIGH = 2, BOTH = LOW | HIGH };

struct widths {
    struct lint_context *lint;
    struct walker walker;
    bool *is_paired; /* by node */
};

static unsigned halves_written(const struct node *node)
{
    if (!node->writes_exec)
        return 0;
    return (node_writes(node, REG_EXEC_LO) ? LOW : 0) | (node_writes(node, REG_EXEC_HI) ? HIGH : 0);
}

static unsigned exec_register(unsigned half)
{
    return half == LOW ? REG_EXEC_LO : REG_EXEC_HI;
}

static const char *name_of(const struct widths *widths, unsigned reg)
{
    return register_name(widths->lint, (struct reg){(uint16_t)reg, 1, HALF_NONE});
}

static bool is_exec(const struct operand *operand)
{
    return covers(operand, REG_EXEC_LO) || covers(operand, REG_EXEC_HI);
}

static bool is_sgpr_source(const struct operand *operand)
{
    return operand->reads && operand->kind == OPERAND_REGISTER && operand->reg.first <= REG_M0;
}

static bool is_logic(const struct node *node)
{
    switch (node->action) {
    case DOES_AND:
    case DOES_OR:
    case DOES_XOR:
    case DOES_NAND:
    case DOES_NOR:
    case DOES_XNOR:
    case DOES_AND_NOT0:
    case DOES_AND_NOT1:
    case DOES_OR_NOT0:
    case DOES_OR_NOT1:
    case DOES_NOT:
    case DOES_WQM:
        return node->traits & TRAIT_SALU;
    default:
        return false;
    }
}

/* Whether it brings in constants and nothing else, apart from exec itself. */
static bool uses_only_constants(struct widths *widths, const struct node *node, unsigned depth)
{
    if (!node || !(node->traits & TRAIT_SALU) || node->traits & TRAIT_SAVES_EXEC || depth > MAX_DEPTH)
        return false;
    bool has_constant = false;
    EACH_OPERAND (operand, node) {
        if (depth && operand->reads && is_exec(operand))
            return false;
        if (is_sgpr_source(operand) &&
            !uses_only_constants(widths, walk_to_writer(&widths->walker, node, operand->reg.first),
                                 depth + 1))
            return false;
        has_constant |= operand->kind != OPERAND_REGISTER || is_sgpr_source(operand);
    }
    return has_constant;
}

static bool moves_constant(const struct node *node, unsigned half, uint32_t value)
{
    if (!is_scalar_move(node) || node->operands[1].kind != OPERAND_CONSTANT)
        return false;
    bool is_upper = half == HIGH && node->operands[0].reg.count == 2;
    return (uint32_t)((uint64_t)node->operands[1].constant >> (is_upper ? 32 : 0)) == value;
}

static enum verdict find_exec_write(const struct node *node, const void *halves)
{
    if (!node->writes_exec)
        return WALK_ON;
    return halves_written(node) == *(const unsigned *)halves ? WALK_FOUND : WALK_NO_FURTHER;
}

static enum verdict find_use_of_exec(const struct node *node, const void *unused)
{
    (void)unused;
    if (obeys_exec(node) || node->traits & (TRAIT_CALL | TRAIT_INDIRECT | TRAIT_ON_EXEC))
        return WALK_FOUND;
    return node->writes_exec ? WALK_NO_FURTHER : WALK_ON;
}

/* Whether leaving the other half alone looks meant. */
static bool is_deliberate(struct widths *widths, const struct node *node, unsigned half)
{
    struct walker *walker = &widths->walker;
    const struct node *same = walk(walker, node, BACKWARD, find_exec_write, &half);
    if (same && same < node && !widths->is_paired[node_index(walker->function, same)])
        return true; /* it carries on from one that has been judged */
    const struct node *other = walk_to_writer(walker, node, exec_register(half ^ BOTH));
    bool other_is_fixed = uses_only_constants(widths, other, 0);
    if (other_is_fixed && !moves_constant(other, half ^ BOTH, UINT32_MAX))
        return true;
    bool restores = moves_constant(node, half, UINT32_MAX) && other && !other_is_fixed &&
                    (other->traits & TRAIT_COMPARE || other->action == DOES_AND);
    return !restores && uses_only_constants(widths, node, 0);
}

static void check_half_write(struct widths *widths, const struct node *node, unsigned half)
{
    struct lint_context *lint = widths->lint;
    struct walker *walker = &widths->walker;
    unsigned other = half ^ BOTH;
    if (widths->is_paired[node_index(lint->function, node)])
        return;
    const struct node *partner = walk(walker, node, FORWARD, find_exec_write, &other);
    if (partner) {
        widths->is_paired[node_index(lint->function, node)] = true;
        widths->is_paired[node_index(lint->function, partner)] = true;
        return;
    }
    const struct node *use = walk(walker, node, FORWARD, find_use_of_exec, NULL);
    bool saves = node->traits & TRAIT_SAVES_EXEC;
    if ((!use && !saves) || is_deliberate(widths, node, half) || walker_is_spent(walker))
        return;
    const char *missed = name_of(widths, exec_register(other));
    finding(lint, RULE_EXEC_WAVE_SIZE, node, node, "this %s only %s, but the wave has 64 lanes",
            saves ? "saves and changes" : "changes", name_of(widths, exec_register(half)));
    finding_note(lint, walk_to_writer(walker, node, exec_register(other)), "%s stays as it was set here",
                 missed);
    finding_note(lint, use, "here lanes %s still follow the old mask", other == LOW ? "0 to 31" : "32 to 63");
    finding_fix(lint, "use the _b64 form on exec and a register pair, or do the same for %s below %s", missed,
                node_name(lint, node));
    lint->exec_is_broken = true;
}

/* Whether a write could be meant to fill one half of a mask. */
static bool fills_half(const struct node *node)
{
    return node && (is_scalar_move(node) || is_logic(node) || node->action == DOES_READ_LANE ||
                    node->action == DOES_READ_FIRST_LANE ||
                    (node->traits & TRAIT_SALU && node->action == DOES_SELECT));
}

static enum verdict find_wide_restore(const struct node *node, const void *context)
{
    unsigned reg = *(const unsigned *)context;
    if (halves_written(node) == BOTH && (is_scalar_move(node) || is_logic(node)) && node_reads(node, reg))
        return WALK_FOUND;
    return node_writes(node, reg) ? WALK_NO_FURTHER : WALK_ON;
}

static bool copies_half_of_exec(const struct node *node)
{
    return is_scalar_move(node) && !node->writes_exec && node->operands[0].reg.count == 1 &&
           is_exec(&node->operands[1]);
}

static void check_half_save(struct widths *widths, const struct node *save)
{
    struct lint_context *lint = widths->lint;
    unsigned reg = save->operands[0].reg.first, source = save->operands[1].reg.first;
    const struct node *restore = walk(&widths->walker, save, FORWARD, find_wide_restore, &reg);
    if (!restore)
        return;
    const struct node *filler = walk_to_writer(&widths->walker, restore, reg ^ 1);
    if (fills_half(filler) || walker_is_spent(&widths->walker))
        return;
    finding(lint, RULE_EXEC_WAVE_SIZE, save, save, "this saves only %s, but the wave has 64 lanes",
            name_of(widths, source));
    finding_note(lint, restore, "all of exec is set from the pair here, though %s holds no saved mask",
                 name_of(widths, reg ^ 1));
    finding_fix(lint, "save all of exec, with 's_mov_b64 %s, exec'",
                register_name(lint, (struct reg){(uint16_t)(reg & ~1U), 2, HALF_NONE}));
    lint->exec_is_broken = true;
}

/* The instruction that left a 32-bit mask in the register, or NULL. */
static const struct node *narrow_mask_in(struct widths *widths, const struct node *node, unsigned reg,
                                         unsigned depth)
{
    const struct node *writer = depth <= MAX_DEPTH ? walk_to_writer(&widths->walker, node, reg) : NULL;
    if (!writer || node_writes(writer, reg ^ 1))
        return NULL;
    bool passes_masks_on = is_logic(writer) || is_scalar_move(writer);
    EACH_OPERAND (operand, writer) {
        if (operand->writes && operand->is_mask && covers(operand, reg))
            return writer;
        if (passes_masks_on && operand->reads && covers(operand, REG_EXEC_LO))
            return writer;
        if (passes_masks_on && is_sgpr_source(operand) &&
            narrow_mask_in(widths, writer, operand->reg.first, depth + 1))
            return writer;
    }
    return NULL;
}

static enum verdict find_use_but_restore(const struct node *node, const void *context)
{
    unsigned reg = *(const unsigned *)context;
    if (node_reads(node, reg) && halves_written(node) != BOTH)
        return WALK_FOUND;
    return node_writes(node, reg) ? WALK_NO_FURTHER : WALK_ON;
}

/* What reads the upper half of a 64-bit saveexec's result, or its scc, other than to restore exec. Without
 * such a reader it does no harm, since wave32 ignores exec_hi. */
static const struct node *victim_of_wide_save(struct widths *widths, const struct node *save)
{
    unsigned upper = save->operands[0].reg.first + 1U, scc = REG_SCC;
    const struct node *victim = walk(&widths->walker, save, FORWARD, find_use_but_restore, &upper);
    return victim ? victim : walk(&widths->walker, save, FORWARD, find_use_but_restore, &scc);
}

static void check_wide_operation(struct widths *widths, const struct node *node)
{
    struct lint_context *lint = widths->lint;
    EACH_OPERAND (operand, node) {
        if (!is_sgpr_source(operand) || operand->reg.count != 2)
            continue;
        unsigned low = operand->reg.first;
        const struct node *mask = narrow_mask_in(widths, node, low, 0);
        const struct node *filler = mask ? walk_to_writer(&widths->walker, node, low + 1) : NULL;
        /* Away from exec, a mask and any number may be put together as 64 bits of data. */
        bool is_data = filler && !node->writes_exec && !node_reads(node, REG_EXEC_LO);
        if (!mask || fills_half(filler) || is_data || walker_is_spent(&widths->walker))
            continue;
        bool saves = node->traits & TRAIT_SAVES_EXEC;
        const struct node *victim = saves ? victim_of_wide_save(widths, node) : NULL;
        if (saves && !victim)
            continue;
        finding(lint, RULE_EXEC_WAVE_SIZE, node, node,
                "this 64-bit operation takes a 32-bit mask: the wave has 32 lanes");
        finding_note(lint, mask, "only %s gets a mask here; %s is no part of it", name_of(widths, low),
                     name_of(widths, low + 1));
        finding_note(lint, victim, "this reads a result that depends on the unused upper half");
        finding_fix(lint, "use the _b32 form of %s, with exec_lo, vcc_lo and single registers",
                    node_name(lint, node));
        lint->exec_is_broken = true;
        return;
    }
}

static void check_in_wave64(struct widths *widths, const struct node *node)
{
    const struct function *function = widths->lint->function;
    unsigned halves = halves_written(node);
    if (halves == LOW || halves == HIGH) {
        if (!widths->is_paired)
            widths->is_paired = ARENA_ARRAY(function->arena, bool, function->node_count);
        check_half_write(widths, node, halves);
    } else if (copies_half_of_exec(node)) {
        check_half_save(widths, node);
    }
}

void check_exec_wave_size(struct lint_context *lint)
{
    const struct function *function = lint->function;
    struct widths widths = {.lint = lint, .walker = {.function = function}};
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            if (function->target.wave_size == 64)
                check_in_wave64(&widths, node);
            else if (is_logic(node) || (node->writes_exec && is_scalar_move(node)))
                check_wide_operation(&widths, node);
        }
    }
}

/* For the manual:
 *
 * A mask operation does not have the size of the wave.
 *
 * In wave64, an operation on `exec_lo` alone leaves lanes 32 to 63 as they were. In wave32, a 64-bit
 * mask operation reads or overwrites the SGPR next to the mask. Both happen when code is ported from
 * one wave size to the other.
 *
 * It is fine to handle the two halves one after the other, or to read a half as data.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmp_gt_u32 vcc, s2, v0
 *   s_and_b32 exec_lo, exec_lo, vcc_lo         // lanes 32 to 63 all stay on
 *   global_store_dword v1, v2, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmp_gt_u32 vcc, s2, v0
 *   s_and_b64 exec, exec, vcc
 *   global_store_dword v1, v2, s[0:1]
 *   s_endpgm
 * ```
 */
