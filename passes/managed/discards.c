/* Writes p_kill, p_demote and p_live_mask, the early exit, and the corrections that hand-written restores
 * need. */
#include "passes/managed/plan.h"
#include "passes/masks/idioms.h"
#include "passes/masks/queries.h"

static void keep_live_quads(struct plan *plan, lines *list, uint32_t at)
{
    struct term quads = new_mask(plan, "the quads that still have a live lane", at, at),
                exec = exec_term(plan);
    ADD_LINE(plan, list, "the quads that still have a live lane", MASK_OP(plan, WQM), quads,
             live_mask(plan, at));
    ADD_LINE(plan, list, "switch the others off", MASK_OP(plan, AND), exec, exec, quads);
}

static bool kills_in_wqm(const struct plan *plan)
{
    for (uint32_t at = 0; at < plan->wqm_end; at++) {
        if (action_at(plan, at) == DOES_P_KILL)
            return true;
    }
    return false;
}

void drop_discarded(struct plan *plan, lines *list, uint32_t at)
{
    struct term exec = exec_term(plan);
    if (at >= plan->wqm_end) {
        ADD_LINE(plan, list, "only live lanes come back", MASK_OP(plan, AND), exec, exec,
                 live_mask(plan, at));
        return;
    }
    keep_live_quads(plan, list, at);
    /* What p_if saves has no killed lane in it. */
    if (action_at(plan, at) == DOES_P_ELSE || action_at(plan, at) == DOES_P_ENDIF)
        return;
    if (!plan->has_sought_kills && kills_in_wqm(plan)) {
        plan->gone = new_mask(plan, "the killed lanes", 0, plan->wqm_end);
        ADD_LINE(plan, &plan->prologue, "no lane is killed yet", MASK_OP(plan, MOV), plan->gone,
                 constant_term(0));
    }
    plan->has_sought_kills = true;
    if (plan->gone.kind)
        ADD_LINE(plan, list, "killed lanes stay off", MASK_OP(plan, ANDN2), exec, exec, plan->gone);
}

static void lower_discard(struct plan *plan, uint32_t at, struct term *early_exit)
{
    struct site *site = &plan->sites[at];
    lines *list = instead_of(plan, at);
    bool kills = action_at(plan, at) == DOES_P_KILL, in_wqm = at < plan->wqm_end;
    struct term exec = exec_term(plan), live = live_mask(plan, at), mask = mask_argument(plan, list, at);
    struct term leaving = new_mask(plan, "the lanes that are discarded", at, at);
    if (!early_exit->kind)
        *early_exit = label_at(plan, at);
    ADD_LINE(plan, list, kills ? "p_kill" : "p_demote", keeping_chosen(plan, at), leaving, exec, mask);
    if (kills && in_wqm)
        ADD_LINE(plan, list, "a surviving quad keeps its helpers", MASK_OP(plan, AND), leaving, leaving,
                 live);
    ADD_LINE(plan, list, "they leave the live mask", MASK_OP(plan, ANDN2), live, live, leaving);
    ADD_LINE(plan, list, "no live lane is left", OP_S_CBRANCH_SCC0, *early_exit);
    if (kills || !in_wqm)
        ADD_LINE(plan, list, "and exec", MASK_OP(plan, ANDN2), exec, exec, leaving);
    if (kills && in_wqm && plan->gone.kind)
        ADD_LINE(plan, list, "for good", MASK_OP(plan, OR), plan->gone, plan->gone, leaving);
    if (in_wqm)
        keep_live_quads(plan, list, at);
    if (!site->in_own_divergence)
        skip_rest_of_arm(plan, list, at, site->arm);
}

/* A mask that the author saved may hold lanes that were discarded since, or helpers after WQM has ended. */
static void correct_own_restores(struct plan *plan)
{
    bool saved_in_wqm = false;
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct node *node = &plan->function->nodes[at];
        struct site *site = &plan->sites[at];
        saved_in_wqm |= at < plan->wqm_end && site->is_barrier && node->traits & TRAIT_SALU &&
                        node_reads(node, REG_EXEC_LO) && !(node->traits & TRAIT_BRANCH);
        saved_in_wqm |= at < plan->wqm_end && node->writes_exec;
        bool is_deliberate =
            node->action == DOES_WQM || (node->block != NONE && enters_wwm(plan->function, node));
        if (!node->writes_exec || only_narrows(node) || is_deliberate ||
            !(plan->has_discard || (saved_in_wqm && at >= plan->wqm_end)))
            continue;
        drop_discarded(plan, &plan->rewrites[at].after, at);
        if (plan->has_discard && !site->in_own_divergence)
            skip_rest_of_arm(plan, &plan->rewrites[at].after, at, site->arm);
    }
}

/* The exit from an ordered section goes on into the plain one. */
static void write_early_exit(struct plan *plan, struct term ordered, struct term plain)
{
    struct function *function = plan->function;
    uint32_t last = function->node_count - 1;
    lines *list = instead_of(plan, last);
    bool falls_off = function->nodes[last].block != NONE, has_colour = false, has_depth = false;
    EACH_NODE_OF (node, function) {
        enum export_kind kind =
            node->traits & TRAIT_EXPORT ? isa_export_kind(&function->target, node->code) : EXPORT_GEOMETRY;
        has_depth |= kind == EXPORT_DEPTH;
        /* What the next part of the shader exports is not known. */
        has_colour |= (kind != EXPORT_DEPTH && kind != EXPORT_GEOMETRY) || falls_off ||
                      (node->traits & TRAIT_INDIRECT && node->traits & TRAIT_BRANCH && node->target == NONE);
    }
    struct term past = label_at(plan, last);
    if (falls_off)
        ADD_LINE(plan, list, "pass the early exit", OP_S_BRANCH, past);
    if (ordered.kind) {
        ADD_LINE(plan, list, NULL, OP_NONE, ordered);
        leave_ordered_section(plan, list);
    }
    if (plain.kind)
        ADD_LINE(plan, list, NULL, OP_NONE, plain);
    struct instruction *export = ARENA_NEW(function->arena, struct instruction);
    if (isa_null_export(&function->target, has_colour, has_depth, export)) {
        ADD_LINE(plan, list, "every pixel is discarded", MASK_OP(plan, MOV), exec_term(plan),
                 constant_term(0));
        add_line(plan, list, (struct line){.ready = export, .why = "the null export"});
    }
    add_line(plan, list, (struct line){.opcode = OP_S_ENDPGM, .why = "the early exit"});
    if (falls_off)
        ADD_LINE(plan, list, NULL, OP_NONE, past);
}

void lower_discards(struct plan *plan)
{
    if (plan->has_own_masks)
        correct_own_restores(plan);
    const bool *is_ordered = find_ordered_discards(plan);
    struct term ordered_exit = {0}, plain_exit = {0};
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        enum action action = action_at(plan, at);
        if (action == DOES_P_KILL || action == DOES_P_DEMOTE)
            lower_discard(plan, at, is_ordered[at] ? &ordered_exit : &plain_exit);
        else if (action == DOES_P_LIVE_MASK)
            ADD_LINE(plan, instead_of(plan, at), "p_live_mask", MASK_OP(plan, MOV),
                     register_term(plan->function->nodes[at].operands[0].reg), live_mask(plan, at));
    }
    if (plan->has_discard)
        write_early_exit(plan, ordered_exit, plain_exit);
}
