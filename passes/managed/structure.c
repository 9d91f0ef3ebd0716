/* Matches the structured pseudo-instructions, refuses their misuse, and builds the graph that the wave
 * follows: each arm and each rest of an iteration can be skipped. */
#include "passes/flow/code_map.h"
#include "passes/flow/walk.h"
#include "passes/managed/plan.h"
#include "program/evaluate.h"

struct open_arm {
    uint32_t opener, arm;
    unsigned own_depth;     /* of hand-written divergence */
    uint32_t own_narrowing; /* the last hand-written write of exec, if it left lanes off; else NONE */
};

struct nesting {
    struct plan *plan;
    VEC(struct open_arm) open; /* the first stands for the function itself */
    uint32_t wwm_begin;
};

static const char *name_at(const struct plan *plan, uint32_t at)
{
    return isa_name(plan->function->nodes[at].code);
}

static void note_opener(const struct plan *plan, uint32_t opener, const char *what)
{
    diag_note(&plan->function->program->job->diags, node_where(&plan->function->nodes[opener]), "%s", what);
}

static bool close_arm(struct nesting *nesting, uint32_t at, enum action opener)
{
    struct plan *plan = nesting->plan;
    struct open_arm *top = VEC_LAST(&nesting->open);
    if (top->opener == NONE)
        return PLAN_ERROR(plan, at, "%s needs a %s before it", name_at(plan, at),
                          opener == DOES_P_IF ? "p_if" : "p_loop");
    bool second_else = action_at(plan, at) == DOES_P_ELSE && top->arm != top->opener;
    if (action_at(plan, top->opener) != opener || second_else) {
        PLAN_ERROR(plan, at, "expected %s here, not %s",
                   action_at(plan, top->opener) == DOES_P_IF ? "p_endif" : "p_endloop", name_at(plan, at));
        note_opener(plan, top->arm, "to close this");
        return false;
    }
    plan->sites[top->arm].partner = at;
    if (action_at(plan, at) == DOES_P_ELSE) {
        *top = (struct open_arm){top->opener, at, 0, NONE};
        return true;
    }
    plan->sites[at].partner = top->opener;
    const struct site *inner = &plan->sites[top->opener];
    uint32_t outer = top[-1].opener;
    nesting->open.count--;
    if (outer != NONE) {
        plan->sites[outer].has_discard |= inner->has_discard;
        plan->sites[outer].has_own_mask |= inner->has_own_mask;
        plan->sites[outer].has_exit |= inner->has_exit && opener == DOES_P_IF;
        plan->sites[outer].has_continue |= inner->has_continue && opener == DOES_P_IF;
    }
    return true;
}

static bool note_exit(struct nesting *nesting, uint32_t at)
{
    struct plan *plan = nesting->plan;
    struct open_arm *top = VEC_LAST(&nesting->open);
    for (const struct open_arm *arm = top; arm->opener != NONE; arm--) {
        if (arm->own_narrowing != NONE) {
            PLAN_ERROR(plan, at,
                       "%s cannot stand inside hand-written divergence, whose restore would bring the lanes "
                       "back; write that branch with p_if",
                       name_at(plan, at));
            note_opener(plan, arm->own_narrowing, "exec is narrowed here");
            return false;
        }
        if (action_at(plan, arm->opener) == DOES_P_LOOP) {
            plan->sites[top->opener].has_exit = true;
            plan->sites[top->opener].has_continue |= action_at(plan, at) == DOES_P_CONTINUE;
            return true;
        }
    }
    return PLAN_ERROR(plan, at, "%s belongs between p_loop and p_endloop", name_at(plan, at));
}

static bool require_pixel_shader(struct plan *plan, uint32_t at, const char *instead)
{
    return plan->managed->stage == STAGE_PS ||
           PLAN_ERROR(plan, at, "%s is for pixel shaders; write .exec_begin ps, or %s", name_at(plan, at),
                      instead);
}

static void note_own_mask(struct nesting *nesting, uint32_t at)
{
    const struct node *node = &nesting->plan->function->nodes[at];
    struct open_arm *top = VEC_LAST(&nesting->open);
    nesting->plan->has_own_masks = true;
    if (top->opener != NONE)
        nesting->plan->sites[top->opener].has_own_mask = true;
    if (only_narrows(node)) {
        top->own_depth++;
        top->own_narrowing = at;
    } else if (node->action == DOES_MOVE || (node->action == DOES_OR && !(node->traits & TRAIT_SAVES_EXEC))) {
        top->own_depth -= top->own_depth > 0;
        top->own_narrowing = NONE;
    }
}

static bool match_pseudo(struct nesting *nesting, uint32_t at)
{
    struct plan *plan = nesting->plan;
    struct site *site = &plan->sites[at];
    switch (action_at(plan, at)) {
    case DOES_P_IF:
    case DOES_P_LOOP:
        *VEC_PUSH(plan->function->arena, &nesting->open) = (struct open_arm){at, at, 0, NONE};
        return true;
    case DOES_P_ELSE:
    case DOES_P_ENDIF:
        return close_arm(nesting, at, DOES_P_IF);
    case DOES_P_ENDLOOP:
        return close_arm(nesting, at, DOES_P_LOOP);
    case DOES_P_BREAK:
    case DOES_P_CONTINUE:
        return note_exit(nesting, at);
    case DOES_P_KILL:
    case DOES_P_DEMOTE:
        plan->has_discard = true;
        if (VEC_LAST(&nesting->open)->opener != NONE)
            plan->sites[VEC_LAST(&nesting->open)->opener].has_discard = true;
        return require_pixel_shader(plan, at, "put the rest of the work under p_if");
    case DOES_P_EXEC_END:
        if (nesting->open.count == 1)
            return true;
        at = VEC_LAST(&nesting->open)->opener;
        return PLAN_ERROR(plan, at, "this %s has no %s; write one before .exec_end", name_at(plan, at),
                          action_at(plan, at) == DOES_P_IF ? "p_endif" : "p_endloop");
    case DOES_P_WQM:
        site->is_barrier = false;
        return require_pixel_shader(plan, at, "use p_strict_wqm");
    default:
        site->is_barrier = false;
        return true;
    }
}

static bool match_wwm_markers(struct nesting *nesting, uint32_t at)
{
    struct plan *plan = nesting->plan;
    const struct node *node = &plan->function->nodes[at];
    enum action action = action_at(plan, at);
    uint32_t begin = nesting->wwm_begin;
    if (action == DOES_P_WWM_END) {
        nesting->wwm_begin = NONE;
        return begin != NONE || PLAN_ERROR(plan, at, "p_wwm_end needs a p_wwm_begin before it");
    }
    if (begin == NONE) {
        nesting->wwm_begin = action == DOES_P_WWM_BEGIN ? at : NONE;
        return true;
    }
    if (action == DOES_P_WWM_BEGIN || action == DOES_P_EXEC_END)
        return PLAN_ERROR(plan, begin, "this p_wwm_begin has no p_wwm_end; write one before %s",
                          action == DOES_P_WWM_BEGIN ? "the next p_wwm_begin" : ".exec_end");
    plan->sites[at].is_marked_wwm = true;
    if (!node->writes_exec && !(node->traits & (TRAIT_BRANCH | TRAIT_CALL)) &&
        !(node->traits & TRAIT_PSEUDO && plan->sites[at].is_barrier))
        return true;
    PLAN_ERROR(plan, at,
               "only straight-line code that leaves exec alone can run in WWM; write p_wwm_end before this");
    note_opener(plan, begin, "WWM starts here");
    return false;
}

static bool match_constructs(struct plan *plan)
{
    struct nesting nesting = {.plan = plan, .wwm_begin = NONE};
    *VEC_PUSH(plan->function->arena, &nesting.open) = (struct open_arm){NONE, NONE, 0, NONE};
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct node *node = &plan->function->nodes[at];
        struct site *site = &plan->sites[at];
        site->arm = VEC_LAST(&nesting.open)->arm;
        site->is_barrier =
            node->writes_exec || node->traits & (TRAIT_PSEUDO | TRAIT_BRANCH | TRAIT_CALL) ||
            (node->traits & TRAIT_SALU &&
             (node_reads(node, REG_EXEC_LO) || node_reads(node, REG_EXEC_HI) || node_reads(node, REG_EXECZ)));
        if (node->traits & TRAIT_PSEUDO && !match_pseudo(&nesting, at))
            return false;
        if (!match_wwm_markers(&nesting, at))
            return false;
        if (node->writes_exec)
            note_own_mask(&nesting, at);
        site->in_own_divergence = VEC_LAST(&nesting.open)->own_depth > 0;
    }
    return true;
}

/* A distance that the author counted has no pseudo-instructions in it. NONE if it leads to no instruction. */
static uint32_t count_off(const struct function *function, uint32_t from, int64_t distance)
{
    int64_t at = from;
    for (; distance && at >= 0 && at<function->node_count; at += distance> 0 ? 1 : -1) {
        const struct node *passed = distance > 0 ? &function->nodes[at]
                                    : at         ? &function->nodes[at - 1]
                                                 : NULL;
        int64_t size = !passed || !passed->code        ? INT32_MAX
                       : passed->traits & TRAIT_PSEUDO ? 0
                                                       : passed->code->size;
        if (size > (distance > 0 ? distance : -distance))
            return NONE;
        int64_t left = distance > 0 ? distance - size : distance + size;
        if (!left)
            return (uint32_t)(at + (distance > 0 ? 1 : -1));
        distance = left;
    }
    return distance ? NONE : from;
}

/* Gives a label of ours to a branch that counts bytes, or that leads back to where the entry code goes. */
static void pin_branch(struct plan *plan, uint32_t at)
{
    struct function *function = plan->function;
    struct node *node = &function->nodes[at];
    int64_t distance;
    if (!node->code || !(node->traits & TRAIT_BRANCH) || !isa_branch_distance(node->code, &distance))
        return;
    struct value value =
        node->item->expr ? expr_evaluate(function->program, node->item->expr) : (struct value){0};
    if (!node->item->expr)
        node->target = count_off(function, at + 1, distance);
    else if (value.plus && value.constant && node_at(function, value.plus->value) != NONE)
        node->target = count_off(function, node_at(function, value.plus->value), value.constant);
    else if (node->target != 0 && (node->target != function->second_entry || at < node->target))
        return;
    if (node->target >= function->node_count) {
        node->target = NONE;
        return;
    }
    struct term label = label_at(plan, at);
    ADD_LINE(plan, &plan->rewrites[node->target].before, NULL, OP_NONE, label);
    plan->rewrites[at].new_target = label.label;
}

static bool check_branch(struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    uint32_t arm = plan->sites[at].arm;
    if (!(node->traits & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM)))
        return true;
    uint32_t other = node->target == NONE ? NONE : plan->sites[node->target].arm;
    bool crosses_wwm = node->target != NONE && (plan->sites[node->target].is_marked_wwm ||
                                                action_at(plan, node->target) == DOES_P_WWM_END);
    if (crosses_wwm)
        return PLAN_ERROR(
            plan, at,
            "this branch leads between p_wwm_begin and p_wwm_end; let it lead before or after them");
    if (other == arm)
        return true;
    if (node->traits & TRAIT_ENDS_PROGRAM) {
        PLAN_ERROR(plan, at,
                   "%s ends the whole wave, and so the lanes that this %s has switched off; move it past the "
                   "construct's end%s",
                   name_at(plan, at), name_at(plan, arm),
                   plan->managed->stage == STAGE_PS ? ", or use p_kill" : "");
        note_opener(plan, arm, "the construct starts here");
        return false;
    }
    bool enters = other != NONE && (arm == NONE || other > arm);
    if (enters)
        PLAN_ERROR(plan, at,
                   "this branch leads into a %s, past the code that saves its mask; let it lead to the "
                   "construct's start",
                   name_at(plan, other));
    else
        PLAN_ERROR(plan, at,
                   "this leaves a %s with some lanes still off; use p_break, p_continue or p_kill, or move "
                   "it past the construct's end",
                   name_at(plan, arm));
    note_opener(plan, enters ? other : arm, "the construct starts here");
    return false;
}

/* The live mask is saved at the second entry, so exec must arrive there as it was at the first. */
static bool check_header(struct plan *plan, uint32_t at)
{
    const struct node *node = &plan->function->nodes[at];
    const uint32_t end = plan->function->second_entry;
    if (at < end && node->writes_exec)
        return PLAN_ERROR(
            plan, at,
            "with preloaded arguments a kernel's first 256 bytes may be skipped, so they cannot "
            "write exec; move this past them");
    return at < end || !(node->traits & TRAIT_BRANCH) || node->target >= end ||
           PLAN_ERROR(
               plan, at,
               "this branch leads back into the 256 bytes that stand in for preloaded arguments; let it "
               "lead past them");
}

static void find_tops(struct plan *plan)
{
    const struct function *function = plan->function;
    int32_t *spans = ARENA_ARRAY(function->arena, int32_t, function->node_count + 1);
    for (uint32_t at = 0; at < function->node_count; at++) {
        uint32_t target = function->nodes[at].target;
        if (function->nodes[at].traits & TRAIT_BRANCH && target != NONE) {
            spans[(target > at ? at : target) + 1]++;
            spans[target > at ? target : at + 1]--;
        }
    }
    int32_t open = 0;
    for (uint32_t at = 0; at < function->node_count; at++)
        plan->sites[at].is_top = !(open += spans[at]) && plan->sites[at].arm == NONE;
}

static uint32_t skip_target(const struct plan *plan, uint32_t at)
{
    const struct site *site = &plan->sites[at];
    uint32_t arm = site->arm;
    switch (action_at(plan, at)) {
    case DOES_P_IF:
    case DOES_P_ELSE:
    case DOES_P_LOOP:
        return site->partner;
    case DOES_P_ENDLOOP:
        return site->partner + 1;
    case DOES_P_ENDIF:
        site = &plan->sites[site->partner];
        arm = site->has_exit || site->has_discard ? site->arm : NONE;
        break;
    case DOES_P_BREAK:
    case DOES_P_CONTINUE:
    case DOES_P_KILL:
    case DOES_P_DEMOTE:
        break;
    default:
        return NONE;
    }
    return arm == NONE ? NONE : plan->sites[arm].partner;
}

/* By node: whether it is called, or has a label that no path from the start accounts for. */
static const bool *find_side_entries(const struct plan *plan)
{
    const struct function *function = plan->function;
    bool *is_entry = ARENA_ARRAY(function->arena, bool, function->node_count),
         *is_branched_to = ARENA_ARRAY(function->arena, bool, function->node_count);
    EACH_NODE_OF (node, function) {
        bool *marks = node->traits & TRAIT_CALL ? is_entry : is_branched_to;
        if (node->target != NONE && node->target)
            marks[node->target] = true;
        VEC_EACH (target, node_targets(function, node))
            marks[*target] |= *target != 0;
    }
    for (uint32_t at = 1; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        for (const struct item *item = node[-1].item; node->block == NONE && item < node->item; item++)
            is_entry[at] |= item->kind == ITEM_LABEL &&
                            (item->label->binding != STB_LOCAL || (item->label->used && !is_branched_to[at]));
    }
    return is_entry;
}

/* Modes and free registers are found along the paths from the start, and hold for no other way in. */
static bool check_side_entries(struct plan *plan)
{
    const bool *is_passed = find_passed(plan->function, find_side_entries(plan), NULL, NULL);
    for (uint32_t at = 0; at < plan->function->node_count; at++) {
        const struct node *node = &plan->function->nodes[at];
        const bool needs_helpers =
            node->traits & TRAIT_DERIVATIVE && plan->managed->stage == STAGE_PS && !plan->has_own_masks;
        if (is_passed[at] && (node->traits & TRAIT_PSEUDO || needs_helpers) &&
            node->action != DOES_P_EXEC_END)
            return PLAN_ERROR(plan, at,
                              "%s cannot stand in a subroutine, or after another entry than the function's "
                              "start; give that code a .exec_begin of its own, or write it as a macro",
                              name_at(plan, at));
    }
    return true;
}

void find_structure(struct plan *plan)
{
    struct function *function = plan->function;
    if (!match_constructs(plan))
        return;
    for (uint32_t at = 0; at < function->node_count; at++) {
        pin_branch(plan, at);
        if (!check_branch(plan, at) || !check_header(plan, at))
            return;
    }
    find_tops(plan);
    check_divergence(plan);
    for (uint32_t at = 0; at < function->node_count; at++) {
        struct node *node = &function->nodes[at];
        if (node->traits & TRAIT_PSEUDO && (node->target = skip_target(plan, at)) != NONE)
            node->traits |= TRAIT_BRANCH | TRAIT_CONDITIONAL;
        function->traits |= node->traits;
        plan->sites[at].is_replaced = node->traits & TRAIT_PSEUDO;
    }
    build_graph(function);
    function_set_stage(function, plan->managed->stage);
    if (check_side_entries(plan) && function->gave_up)
        diag_error(
            &function->program->job->diags, function->gave_up_where,
            "exec cannot be managed here: %s; use instructions, and branch to labels inside the function",
            function->gave_up);
}
