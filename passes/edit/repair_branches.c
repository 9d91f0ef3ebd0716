/* Which branches no longer reach, and how do they get there instead?
 *
 * Needs:   the layout, and the registers that are live at each target.
 * Does:    jumps by `s_setpc_b64` through a pair that is dead at the target, with a third SGPR for a live
 *          SCC. One long branch may push others out of reach, so those at risk become long with it: no
 *          chain of rounds.
 * Reports: a branch that finds no such SGPRs.
 * Limits:  only branches to a label within the function, and none on a debugging condition. */
#include "passes/edit/long_branch.h"
#include "passes/edit/repair.h"
#include "passes/flow/liveness.h"
#include "passes/hazards/clashes.h"
#include "passes/hazards/search.h"
#include "program/fixup.h"
#include "program/kernel/kernel.h"

enum {
    SHORTEST_REACH = 4 * INT16_MAX,
    MAX_GROWTH = 64, /* bytes that a long branch adds, with its cures */
    REFINEMENTS = 3,
};

struct repair {
    struct edits edits;
    bool failed;
};

struct branch {
    struct instruction code;
    uint32_t at, target; /* nodes; the function's end counts as one */
    int64_t distance;
    bool is_long;
};

struct lengthener {
    const struct function *function;
    const struct editable *editable;
    struct repair *repair;
    VEC(struct branch) branches;
    struct liveness liveness;
    const struct node *node;       /* the branch at hand */
    struct long_branch last;       /* which the next mostly repeats */
    VEC(struct instruction) added; /* those of each that was built */
    struct register_set taken;
    bool *is_lengthened; /* by node */
    bool meets_flight;
};

static void find_branches(struct lengthener *lengthener)
{
    const struct function *function = lengthener->function;
    EACH_NODE_WITH (node, function, TRAIT_BRANCH | TRAIT_CALL) {
        if (node->item->kind != ITEM_INSTRUCTION || node->code->pending != PENDING_BRANCH)
            continue;
        const bool is_plain = !(node->traits & (TRAIT_CONDITIONAL | TRAIT_CALL));
        struct value value = expr_evaluate(function->program, node->item->expr);
        int64_t target;
        if ((is_plain || isa_opposite_branch(node->code) != OP_NONE) &&
            value_offset_in(&value, function->section, &target) &&
            (node->target != NONE || target == lengthener->editable->end->value))
            *VEC_PUSH(function->arena, &lengthener->branches) =
                (struct branch){*node->code, node_index(function, node),
                                node->target == NONE ? function->node_count : node->target,
                                target - node->offset - node->code->size, true};
    }
}

static bool reaches(const struct branch *branch, int64_t growth)
{
    struct instruction trial = branch->code;
    return isa_set_branch(&trial, branch->distance + (branch->distance < 0 ? -growth : growth));
}

static bool all_reach(const struct lengthener *lengthener)
{
    VEC_EACH (branch, &lengthener->branches) {
        if (!reaches(branch, 0))
            return false;
    }
    return true;
}

/* A branch can stay short if it reaches even when all that are still taken for long have grown. */
static void spare_short_branches(struct lengthener *lengthener, uint32_t *long_before)
{
    const struct function *function = lengthener->function;
    memset(long_before, 0, (function->node_count + 1) * sizeof *long_before);
    VEC_EACH (branch, &lengthener->branches)
        long_before[branch->at + 1] = branch->is_long;
    for (uint32_t at = 0; at < function->node_count; at++)
        long_before[at + 1] += long_before[at];
    VEC_EACH (branch, &lengthener->branches) {
        const uint32_t at = branch->at, target = branch->target;
        int64_t crossed =
            target > at ? long_before[target] - long_before[at + 1] : long_before[at] - long_before[target];
        branch->is_long = branch->is_long && !reaches(branch, crossed * MAX_GROWTH);
    }
}

/* The first that a long branch leads to. Those of a large shader mostly lead to its early exit. */
static uint32_t first_far_block(const struct lengthener *lengthener)
{
    const struct function *function = lengthener->function;
    uint32_t first = function->blocks.count - 1;
    VEC_EACH (branch, &lengthener->branches) {
        if (branch->is_long && branch->target < function->node_count &&
            function->nodes[branch->target].block < first)
            first = function->nodes[branch->target].block;
    }
    return first;
}

/* Anything but `.exec_scratch` may be read past the function's end, or by code that seems unreached. */
static struct register_set live_at_target(const struct lengthener *lengthener)
{
    const struct function *function = lengthener->function;
    uint32_t target = lengthener->node->target;
    if (target != NONE && lengthener->node->block != NONE)
        return lengthener->liveness.in[function->nodes[target].block];
    struct register_set live;
    memset(&live, 0xff, sizeof live);
    registers_put_range(&live, function->scratch, false);
    return live;
}

/* Takes the lowest aligned run of `count` SGPRs. Its count is 0 if there is none. */
static struct reg take_dead(const struct function *function, struct register_set *live, uint8_t count)
{
    const struct reg all = {REG_S0, (uint8_t)target_free_sgprs(&function->target), HALF_NONE};
    const struct reg pool = function->scratch.count ? function->scratch : all;
    for (struct reg reg = {pool.first, count, HALF_NONE}; reg.first + count <= pool.first + pool.count;
         reg.first++) {
        if (reg.first % count == 0 && !registers_have_any(live, reg)) {
            registers_put_range(live, reg, true);
            return reg;
        }
    }
    return (struct reg){0};
}

static bool report_no_room(const struct lengthener *lengthener, bool keeps_scc)
{
    return diag_error(
        &lengthener->function->program->job->diags, node_where(lengthener->node),
        "this branch is too far from its target, and a long one needs an aligned pair of SGPRs%s that "
        "nothing reads there; %s",
        keeps_scc ? ", and a third for SCC," : "",
        lengthener->function->scratch.count ? "give .exec_scratch a wider range"
                                            : "leave some unused, or name free ones with .exec_scratch");
}

static bool lengthen(struct lengthener *lengthener, const struct branch *branch)
{
    const struct function *function = lengthener->function;
    lengthener->node = &function->nodes[branch->at];
    struct register_set live = live_at_target(lengthener);
    bool keeps_scc = registers_have(&live, REG_SCC);
    struct reg pair = take_dead(function, &live, 2),
               scc = keeps_scc ? take_dead(function, &live, 1) : (struct reg){0};
    if (!pair.count || scc.count != keeps_scc)
        return report_no_room(lengthener, keeps_scc);
    registers_put_range(&lengthener->taken, pair, true);
    registers_put_range(&lengthener->taken, scc, true);
    lengthener->is_lengthened[branch->at] = true;
    struct long_branch code = {isa_opposite_branch(&branch->code), pair, scc,
                               .backwards = branch->distance < 0};
    if (!lengthener->last.count || !long_branches_match(&code, &lengthener->last)) {
        build_long_branch(function, &code);
        for (unsigned i = 0; i < code.count; i++)
            *VEC_PUSH(function->arena, &lengthener->added) = code.items[i].instruction;
        lengthener->last = code;
    }
    put_long_branch(&lengthener->repair->edits, function->section, lengthener->node->item, &lengthener->last);
    return true;
}

static void look_for_flight(void *context, const struct node *node, struct scoreboard *board)
{
    struct lengthener *lengthener = context;
    if (lengthener->is_lengthened[node_index(lengthener->function, node)])
        lengthener->meets_flight |=
            registers_meet(&board->held, &lengthener->taken) || may_clash(board, node);
}

/* False if no load at all can be under way to a register that the long branches take or test. */
static bool may_meet_load(const struct lengthener *lengthener)
{
    const struct function *function = lengthener->function;
    if (function->stage == STAGE_FUNC || function->traits & TRAIT_CALL)
        return true;
    struct register_set used = lengthener->taken;
    registers_put_range(&used, (struct reg){REG_VCC_LO, 2, HALF_NONE}, true);
    registers_put_range(&used, (struct reg){REG_EXEC_LO, 2, HALF_NONE}, true);
    EACH_NODE_OF (node, function) {
        for (unsigned i = 0; node->starts_access && i < node->operand_count; i++) {
            if (node->operands[i].writes && registers_have_any(&used, node->operands[i].reg))
                return true;
        }
    }
    return false;
}

/* Long branches seldom need a wait or a cure. Asking the graph at hand saves reading a new one and searching
 * all of it again, which took a tenth of the time of a large shader. */
static void ask_for_repairs(struct lengthener *lengthener, struct editable *editable)
{
    const struct function *function = lengthener->function;
    if (may_meet_load(lengthener))
        follow_scoreboard(function, look_for_flight, lengthener);
    editable->has_its_waits = !lengthener->meets_flight;
    editable->settled_hazards = hazards_unmoved_by(function, lengthener->added.at, lengthener->added.count);
}

static void repair_function(struct function *function, struct editable *editable, void *context)
{
    struct lengthener lengthener = {.function = function, .editable = editable, .repair = context};
    find_branches(&lengthener);
    if (all_reach(&lengthener))
        return;
    lengthener.is_lengthened = ARENA_ARRAY(function->arena, bool, function->node_count);
    uint32_t *long_before = ARENA_ARRAY(function->arena, uint32_t, function->node_count + 1);
    for (unsigned round = 0; round < REFINEMENTS; round++)
        spare_short_branches(&lengthener, long_before);
    lengthener.liveness = liveness_from(function, first_far_block(&lengthener));
    VEC_EACH (branch, &lengthener.branches) {
        if (branch->is_long && !lengthen(&lengthener, branch)) {
            lengthener.repair->failed = true;
            return;
        }
    }
    ask_for_repairs(&lengthener, editable);
}

static bool has_far_branch(struct program *program, const struct editable *editable)
{
    if (editable->end->value - editable->begin->value <= SHORTEST_REACH)
        return false;
    int64_t target;
    EACH_ITEM_OF (item, editable) {
        if (is_far_branch(program, editable->begin->section, item, &target))
            return true;
    }
    return false;
}

bool repair_branches(struct program *program, bool *changed)
{
    struct repair repair = {.edits = {.program = program}};
    visit_editable(program, has_far_branch, repair_function, &repair);
    *changed = repair.edits.all.count;
    return !repair.failed && edits_apply(&repair.edits);
}
