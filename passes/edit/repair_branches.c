/* Which branches no longer reach, and how do they get there instead?
 *
 * Needs:   the layout, and the registers that are live at each target.
 * Does:    jumps by `s_setpc_b64` through a pair that is dead at the target, with a third SGPR for a live
 *          SCC. One long branch may push others out of reach, so those at risk become long with it: no
 *          chain of rounds.
 * Reports: a branch that finds no such SGPRs.
 * Limits:  only branches to a label within the function, and none on a debugging condition. */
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
    const struct node *node; /* the branch at hand */
    VEC(struct instruction) added;
    struct register_set taken;
    bool *is_lengthened; /* by node */
    bool meets_flight;
};

static void find_branches(struct lengthener *lengthener)
{
    const struct function *function = lengthener->function;
    EACH_NODE_OF (node, function) {
        if (!(node->traits & (TRAIT_BRANCH | TRAIT_CALL)) || node->item->kind != ITEM_INSTRUCTION ||
            node->code->pending != PENDING_BRANCH)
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
        branch->is_long = !reaches(branch, crossed * MAX_GROWTH);
    }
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

static struct argument awaiting(struct expr *expr)
{
    return (struct argument){.kind = ARG_EXPRESSION, .expr = expr};
}

static void add_item(struct lengthener *lengthener, struct item item)
{
    if (item.kind == ITEM_INSTRUCTION)
        *VEC_PUSH(lengthener->function->arena, &lengthener->added) = item.instruction;
    edit_add(&lengthener->repair->edits, lengthener->function->section, lengthener->node->item, EDIT_INSTEAD,
             &item);
}

#define ADD(lengthener, why, opcode, ...)                                                                    \
    add_item(lengthener, built_item((lengthener)->function->program, &(lengthener)->function->target,        \
                                    node_where((lengthener)->node), why, opcode, ARGUMENTS(__VA_ARGS__)))

static void add_jump(struct lengthener *lengthener, struct reg pair, struct reg scc, bool backwards)
{
    static const char why[] = "long branch";
    struct program *program = lengthener->function->program;
    location where = node_where(lengthener->node);
    struct symbol *pc = new_label(program, lengthener->function->section, where);
    struct expr *distance = expr_operator(program, EXPR_SUBTRACT, lengthener->node->item->expr,
                                          expr_symbol(program, pc, SPECIFIER_NONE, where), where);
    struct argument low = register_argument(pair.first, 1), high = register_argument(pair.first + 1U, 1),
                    zero = integer_argument(0);
    if (scc.count)
        ADD(lengthener, "long branch: save SCC", OP_S_CSELECT_B32, register_argument(scc.first, 1),
            integer_argument(1), zero);
    ADD(lengthener, why, OP_S_GETPC_B64, register_argument(pair.first, 2));
    add_item(lengthener, label_item(pc));
    if (target_has(&lengthener->function->target, FEATURE_UNSIGNED_PC))
        ADD(lengthener, "long branch: extend the address's sign", OP_S_SEXT_I32_I16, high, high);
    ADD(lengthener, why, OP_S_ADD_U32, low, low, awaiting(distance));
    ADD(lengthener, why, OP_S_ADDC_U32, high, high, integer_argument(backwards ? -1 : 0));
    if (scc.count)
        ADD(lengthener, "long branch: restore SCC", OP_S_CMP_LG_U32, register_argument(scc.first, 1), zero);
    ADD(lengthener, why, OP_S_SETPC_B64, register_argument(pair.first, 2));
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
    enum opcode opposite = isa_opposite_branch(&branch->code);
    if (opposite == OP_NONE) {
        add_jump(lengthener, pair, scc, branch->distance < 0);
        return true;
    }
    location where = node_where(lengthener->node);
    struct symbol *past = new_label(function->program, function->section, where);
    ADD(lengthener, "long branch: not taken", opposite,
        awaiting(expr_symbol(function->program, past, SPECIFIER_NONE, where)));
    add_jump(lengthener, pair, scc, branch->distance < 0);
    add_item(lengthener, label_item(past));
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
    lengthener.liveness = liveness_analyse(function);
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
