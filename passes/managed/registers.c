/* Keeps scc where the lines would spoil it, and gives each temporary its SGPRs: the lowest that are dead for
 * as long as it is in use. Constructs nest and are entered only at the top, so that is a range of nodes. */
#include <stdlib.h>

#include "passes/managed/frame/frame.h"
#include "passes/managed/plan.h"

static bool writes_scc(const struct line *line)
{
    return line->opcode && isa_opcode_writes_scc(line->opcode);
}

static bool leaves_or_joins(const struct line *line)
{
    const uint64_t on_clear_scc = TRAIT_ON_SCC | TRAIT_ON_ZERO;
    return line->terms[0].kind == TERM_LABEL &&
           (!line->opcode || ~isa_opcode_traits(line->opcode) & on_clear_scc);
}

static void restore_scc(struct plan *plan, lines *list, struct term saved)
{
    ADD_LINE(plan, list, "restore scc", OP_S_CMP_LG_U32, saved, constant_term(0));
}

static void keep_scc(struct plan *plan, lines *list, uint32_t at)
{
    lines kept = {0};
    struct term saved = {0};
    bool is_saved = false;
    EACH_LINE (line, list) {
        if (is_saved && leaves_or_joins(line)) {
            restore_scc(plan, &kept, saved);
            is_saved = false;
        }
        if (!is_saved && writes_scc(line)) {
            saved = saved.kind ? saved : new_dword(plan, "scc while masks are changed", at);
            ADD_LINE(plan, &kept, "save scc", OP_S_CSELECT_B32, saved, constant_term(1), constant_term(0));
            is_saved = true;
        }
        add_line(plan, &kept, *line);
    }
    if (is_saved)
        restore_scc(plan, &kept, saved);
    *list = kept;
}

static void keep_live_scc(struct plan *plan)
{
    if (plan->sites[0].scc_before)
        keep_scc(plan, &plan->prologue, 0);
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        if (plan->sites[at].scc_before)
            keep_scc(plan, &plan->rewrites[at].before, at);
        if (plan->sites[at].scc_after) {
            keep_scc(plan, &plan->rewrites[at].instead, at);
            keep_scc(plan, &plan->rewrites[at].after, at);
        }
    }
}

/* What the function leaves to the code after it is in no register of `.exec_scratch`, unless it
 * names that. */
static bool is_free(const struct plan *plan, const struct register_set *busy,
                    const struct register_set *spoiled, unsigned reg)
{
    const struct reg scratch = plan->managed->scratch;
    bool is_kept = is_callee_saved(&plan->function->target, reg);
    if (scratch.count && reg - scratch.first >= scratch.count)
        return false;
    if (scratch.count && !registers_have(&plan->named, reg))
        return !registers_have(spoiled, reg) && !(is_kept && plan->function->stage == STAGE_FUNC);
    return !registers_have(busy, reg);
}

/* A func may take a callee-saved register that it does not name, if it saves that. */
static bool can_borrow(const struct plan *plan, const struct register_set *spoiled, unsigned reg)
{
    const struct reg scratch = plan->managed->scratch;
    return plan->function->stage == STAGE_FUNC && reg > REG_FRAME_POINTER && !registers_have(spoiled, reg) &&
           is_callee_saved(&plan->function->target, reg) && !registers_have(&plan->named, reg) &&
           (!scratch.count || reg - scratch.first < scratch.count);
}

static void note_call(const struct plan *plan, const struct temporary *temporary)
{
    const struct function *function = plan->function;
    struct diags *diags = &function->program->job->diags;
    const struct node *call = &function->nodes[temporary->first];
    while (call < &function->nodes[temporary->last] && !(call->traits & TRAIT_CALL))
        call++;
    if (!(call->traits & TRAIT_CALL))
        return;
    const struct callee_use *use = callee_use(function, call);
    struct register_set kept = {0}, spoiled = {0};
    add_spoiled_by_call(function, call, &spoiled);
    for (unsigned reg = REG_S0; reg < target_free_sgprs(&function->target); reg++)
        registers_put(&kept, reg, !registers_have(&spoiled, reg));
    if (use->unclear)
        diag_note(diags, use->unclear, "a callee may use any SGPR here");
    else
        diag_note(diags, node_where(call), "it must survive this call, which leaves alone %s",
                  list_sgprs(function->arena, &kept));
}

static void report_exhaustion(struct plan *plan, const struct temporary *temporary,
                              const struct register_set *busy, const struct register_set *taken)
{
    const struct function *function = plan->function;
    struct diags *diags = &function->program->job->diags;
    bool all_are_live = true;
    unsigned masks = 0;
    for (unsigned reg = 0; reg < REG_VCC_LO; reg++) {
        all_are_live &= registers_have(busy, reg);
        masks += registers_have(taken, reg);
    }
    PLAN_ERROR(plan, temporary->first, "no SGPR%s is free for %s", temporary->reg.count == 2 ? " pair" : "",
               temporary->purpose);
    diag_note(diags, node_where(&function->nodes[temporary->last]),
              "up to here, the source needs %s, and other masks hold %u SGPRs",
              list_sgprs(function->arena, busy), masks);
    note_call(plan, temporary);
    if (plan->managed->scratch.count)
        diag_note(diags, plan->managed->where, "widen this function's .exec_scratch, or nest less deeply");
    else if (all_are_live)
        diag_note(diags, plan->managed->where,
                  "a function that falls off its end or indexes registers may need any SGPR; name those that "
                  "gfxas may take with .exec_scratch s[A:B]");
    else
        diag_note(diags, plan->managed->where,
                  "keep fewer scalar values alive there, in VGPR lanes for instance, or nest less deeply");
}

static void borrow(struct plan *plan, unsigned reg)
{
    struct managed *managed = plan->managed;
    for (uint32_t i = 0; i < managed->borrowed_sgprs.count; i++) {
        if (managed->borrowed_sgprs.at[i] == reg)
            return;
    }
    *VEC_PUSH(&plan->function->program->job->arena, &managed->borrowed_sgprs) = (uint16_t)reg;
}

static bool place_temporary(struct plan *plan, struct temporary *temporary, uint64_t (*taken_at)[2])
{
    const bool has_calls = plan->function->traits & TRAIT_CALL;
    struct register_set busy = {0}, taken = {0}, spoiled = {0};
    for (uint32_t at = temporary->first; at <= temporary->last; at++) {
        if (has_calls && plan->function->nodes[at].traits & TRAIT_CALL)
            add_spoiled_by_call(plan->function, &plan->function->nodes[at], &spoiled);
        for (unsigned word = 0; word < 2; word++) {
            busy.words[word] |= plan->busy_sgprs[at][word];
            taken.words[word] |= taken_at[at][word];
        }
    }
    unsigned limit = target_free_sgprs(&plan->function->target), size = temporary->reg.count;
    for (unsigned attempt = 0; attempt < 2 * limit; attempt += size) {
        bool borrows = attempt >= limit, fits = true;
        unsigned first = borrows ? attempt - limit : attempt;
        for (unsigned reg = first; reg < first + size; reg++)
            fits &= !registers_have(&taken, reg) &&
                    (borrows ? can_borrow(plan, &spoiled, reg) : is_free(plan, &busy, &spoiled, reg));
        if (!fits)
            continue;
        temporary->reg.first = (uint16_t)first;
        for (unsigned reg = first; borrows && reg < first + size; reg++)
            borrow(plan, reg);
        for (uint32_t at = temporary->first; at <= temporary->last; at++)
            taken_at[at][first / 64] |= ((UINT64_C(1) << size) - 1) << first % 64;
        return true;
    }
    report_exhaustion(plan, temporary, &busy, &taken);
    return false;
}

/* The longest first, since it has the fewest registers to choose from. */
static int compare_length(const void *left, const void *right)
{
    const struct temporary *a = *(struct temporary *const *)left, *b = *(struct temporary *const *)right;
    if (a->last - a->first != b->last - b->first)
        return a->last - a->first > b->last - b->first ? -1 : 1;
    return a->reg.count != b->reg.count ? b->reg.count - a->reg.count : a < b ? -1 : 1;
}

void assign_registers(struct plan *plan)
{
    struct arena *arena = plan->function->arena;
    keep_live_scc(plan);
    uint32_t count = plan->temporaries.count;
    struct temporary **order = ARENA_ARRAY(arena, struct temporary *, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = &plan->temporaries.at[i];
    qsort(order, count, sizeof *order, compare_length);
    uint64_t(*taken_at)[2] = arena_zeroed(arena, plan->function->node_count, sizeof *taken_at);
    for (uint32_t i = 0; i < count && place_temporary(plan, order[i], taken_at);)
        i++;
    plan->has_registers = true;
}
