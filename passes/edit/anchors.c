/* Turns counted distances into distances between labels: those added to `s_getpc_b64`, and those of branches
 * outside managed functions. One that has no room for another value becomes an assertion. */
#include "passes/edit/anchors.h"

#include "base/bisect.h"
#include "passes/edit/anchorer.h"
#include "program/fixup.h"

/* A place that numbers count from. It gets its label when one of them needs it. */
struct origin {
    const struct item *get_pc;
    int64_t offset;
    struct symbol *label;
    int64_t bias; /* from the label */
};

static struct expr *pc_of(struct anchorer *anchorer, struct origin *origin)
{
    const struct item *get_pc = origin->get_pc;
    if (!origin->label)
        origin->label =
            add_label(anchorer, (uint32_t)(get_pc + 1 - anchorer->section->items.at), get_pc->where)->symbol;
    return add_number(anchorer->program,
                      expr_symbol(anchorer->program, origin->label, SPECIFIER_NONE, get_pc->where),
                      origin->bias);
}

/* No size changes, so the item can be changed where it stands. */
static void set_pending(struct anchorer *anchorer, const struct item *item, enum pending field,
                        struct expr *expr)
{
    struct item *own = &anchorer->section->items.at[item - anchorer->section->items.at];
    own->instruction.pending = (uint8_t)field;
    own->expr = expr;
}

/* One number may be added to the results of several `s_getpc_b64`, as long as it suits them all. */
static void set_amount(struct anchorer *anchorer, const struct item *holder, struct expr *amount)
{
    struct expr **own = &anchorer->amounts[holder - anchorer->section->items.at];
    if (!*own) {
        *own = amount;
        return;
    }
    *VEC_PUSH(&anchorer->program->job->arena, &anchorer->program->assertions) = (struct assertion){
        *own,
        amount,
        0,
        "this number is added to the results of several s_getpc_b64, and inserted code has made the ways to "
        "their targets differ; give each an addition of its own",
        holder->where,
        ASSERT_DISTANCE};
}

static void anchor_branch(struct anchorer *anchorer, const struct item *item)
{
    const struct value value = item->expr ? expr_evaluate(anchorer->program, item->expr) : (struct value){0};
    int64_t target, from = written_offset(anchorer, item);
    if (!branch_target(anchorer->program, anchorer->section, item, &target) ||
        (value.plus && (!value.constant || value.positional || value.plus->type == STT_SECTION)))
        return;
    if (value.plus)
        from = anchorer->label_offsets[value.plus->index];
    target = from + (value.plus ? (int32_t)value.constant : target - item->offset);
    if (may_change(anchorer, from, target) && is_in_section(anchorer, target))
        set_pending(anchorer, item, PENDING_BRANCH, place_at(anchorer, target, item->where));
}

static void assert_distance(struct anchorer *anchorer, struct origin *origin, int64_t from, int64_t to,
                            const struct item *user)
{
    if (from == to || !may_change(anchorer, from, to) || !is_in_section(anchorer, to))
        return;
    *VEC_PUSH(&anchorer->program->job->arena, &anchorer->program->assertions) = (struct assertion){
        from == origin->offset ? pc_of(anchorer, origin) : place_at(anchorer, from, user->where),
        place_at(anchorer, to, user->where),
        to - from,
        "this number counts from the result of s_getpc_b64 across inserted code; put a label after the "
        "s_getpc_b64, and add a difference of labels with s_add_u32",
        user->where,
        ASSERT_DISTANCE};
}

/* Whether the amount is a plain number, though perhaps defined below. */
static bool read_number(struct program *program, const struct pc_half *half, int64_t *number)
{
    *number = half->number;
    if (!half->holder || !half->holder->expr)
        return half->holder;
    const struct value value = expr_evaluate(program, half->holder->expr);
    *number = value.constant;
    return value_is_constant(&value) && !value.positional;
}

static bool read_distance(struct program *program, const struct pc_sum *sum, int64_t *distance)
{
    int64_t low, high;
    if (!read_number(program, &sum->low, &low))
        return false;
    if (!read_number(program, &sum->high, &high))
        high = (int32_t)low < 0 ? -1 : 0;
    *distance = pc_sum_distance(sum, low, high);
    return *distance == (int32_t)*distance;
}

/* The offsets of loads, and numbers that vector instructions add. */
static void assert_other_uses(struct anchorer *anchorer, struct origin *origin,
                              const struct pc_sequence *sequence, int64_t from)
{
    VEC_EACH (each, &sequence->other_uses) {
        const struct item *user = *each;
        const uint64_t traits = isa_traits(&user->instruction);
        struct operand_list operands;
        item_operands(anchorer->program, user, &operands);
        if (traits & TRAIT_VMEM)
            assert_distance(anchorer, origin, from, from + isa_memory_offset(&user->instruction), user);
        for (unsigned i = 0; i < operands.count && traits & (TRAIT_SMEM | TRAIT_VALU); i++) {
            if (operands.at[i].kind == OPERAND_CONSTANT && !(traits & (TRAIT_COMPARE | TRAIT_IGNORES_EXEC)))
                assert_distance(anchorer, origin, from, from + (int32_t)operands.at[i].constant, user);
        }
    }
}

/* Further numbers that are added to a sum count on from its place. */
static void assert_later_numbers(struct anchorer *anchorer, struct origin *origin, const struct pc_sum *sum,
                                 int64_t from)
{
    const struct pc_sequence later = find_pc_sequence(&anchorer->search, sum->low.addition);
    assert_other_uses(anchorer, origin, &later, from);
    VEC_EACH (next, &later.sums) {
        int64_t distance;
        if (read_distance(anchorer->program, next, &distance))
            assert_distance(anchorer, origin, from, from + distance, next->low.addition);
    }
}

static bool has_room(const struct pc_sum *sum)
{
    return !sum->low.is_doubtful && literal_offset(sum->low.holder) != sum->low.holder->offset;
}

static void anchor_number(struct anchorer *anchorer, struct origin *origin, const struct pc_sum *sum,
                          int64_t target)
{
    struct program *program = anchorer->program;
    const struct item *holder = sum->low.holder;
    if (!may_change(anchorer, origin->offset, target))
        return;
    if (!is_in_section(anchorer, target)) {
        diag_error(
            &program->job->diags, holder->where,
            "this number leads from s_getpc_b64 out of its section, whose size managed code changes; add "
            "NAME@rel32@lo+4 and NAME@rel32@hi+12 instead");
    } else if (!has_room(sum)) {
        assert_distance(anchorer, origin, origin->offset, target, holder);
    } else {
        struct expr *pc = pc_of(anchorer, origin), *place = place_at(anchorer, target, holder->where);
        struct expr *amount = expr_operator(program, EXPR_SUBTRACT, sum->subtracts ? pc : place,
                                            sum->subtracts ? place : pc, holder->where);
        set_amount(anchorer, holder, add_number(program, amount, -sum->low.bias));
    }
}

/* As in `f@rel32@lo+4`, where the 4 is the way from the end of `s_getpc_b64` to the literal. */
static void anchor_addend(struct anchorer *anchorer, struct origin *origin, const struct item *holder)
{
    struct program *program = anchorer->program;
    if (!holder || !holder->expr || !expr_is_pc_relative(holder->expr))
        return;
    const struct value value = expr_evaluate(program, holder->expr);
    const int64_t literal = written_offset(anchorer, holder) + isa_pending_offset(&holder->instruction);
    if (value.specifier == SPECIFIER_REL32_LO)
        add_displaced(anchorer, &value, value.constant + origin->offset - literal, holder->where);
    if (!value.plus || value.minus || value.fault || !may_change(anchorer, origin->offset, literal))
        return;
    struct expr *target = holder->expr;
    int64_t addend = origin->offset - literal;
    if (target->op == EXPR_ADD && target->right->op == EXPR_CONSTANT) {
        expr_fold(EXPR_ADD, addend, target->right->constant, &addend);
        target = target->left;
    }
    set_amount(anchorer, holder,
               expr_operator(program, EXPR_SUBTRACT, add_number(program, target, addend),
                             pc_of(anchorer, origin), holder->expr->where));
}

/* A sum in code that only has further numbers added to it need not keep its place, as long as they keep
 * theirs. */
static bool anchor_past(struct anchorer *anchorer, struct origin *origin, const struct pc_sum *sum,
                        int64_t distance)
{
    const struct section *section = anchorer->section;
    const int64_t offset = origin->offset + distance;
    uint32_t index = 0;
    BISECT(index, section->items.count, i, anchorer->offsets[i + 1] <= offset);
    if (has_room(sum) || offset < anchorer->first_editable || index == section->items.count ||
        section->items.at[index].kind != ITEM_INSTRUCTION)
        return false;
    const struct pc_sequence later = find_pc_sequence(&anchorer->search, sum->low.addition);
    bool is_passing = later.sums.count && !later.other_uses.count && !later.is_lost && !later.is_jumped_to;
    int64_t further;
    VEC_EACH (next, &later.sums)
        is_passing &=
            read_distance(anchorer->program, next, &further) && next->low.addition != sum->low.addition;
    if (!is_passing)
        return false;
    struct origin moved = {origin->get_pc, offset, pc_of(anchorer, origin)->symbol, distance};
    VEC_EACH (next, &later.sums) {
        read_distance(anchorer->program, next, &further);
        anchor_number(anchorer, &moved, next, offset + further);
        if (is_in_section(anchorer, offset + further))
            assert_later_numbers(anchorer, &moved, next, offset + further);
    }
    return true;
}

static void anchor_sequence(struct anchorer *anchorer, const struct item *get_pc)
{
    const struct pc_sequence sequence = find_pc_sequence(&anchorer->search, get_pc);
    struct origin origin = {.get_pc = get_pc, .offset = written_offset(anchorer, get_pc + 1)};
    assert_other_uses(anchorer, &origin, &sequence, origin.offset);
    VEC_EACH (sum, &sequence.sums) {
        int64_t distance;
        const struct pc_sum *first = first_sum_with_holder(&sequence, sum);
        const bool is_repeated = first != sum && first->subtracts == sum->subtracts;
        if (read_distance(anchorer->program, sum, &distance)) {
            if (anchor_past(anchorer, &origin, sum, distance))
                continue;
            if (!is_repeated)
                anchor_number(anchorer, &origin, sum, origin.offset + distance);
            if (is_in_section(anchorer, origin.offset + distance))
                assert_later_numbers(anchorer, &origin, sum, origin.offset + distance);
        } else if (!is_repeated) {
            anchor_addend(anchorer, &origin, sum->low.holder);
            anchor_addend(anchorer, &origin, sum->high.holder);
        }
    }
}

static void anchor_section(struct anchorer *anchorer)
{
    const struct section *section = anchorer->section;
    measure_as_written(anchorer);
    if (anchorer->first_editable == INT64_MAX && !(section->flags & SHF_EXECINSTR))
        return;
    anchorer->search = reader_search_start(anchorer->program, section, section->items.at,
                                           section->items.count, anchorer->arena);
    anchorer->amounts = ARENA_ARRAY(anchorer->arena, struct expr *, section->items.count);
    /* The searches follow branches, whose new labels have no offsets yet. */
    VEC_EACH (item, &section->items) {
        if (is_get_pc(item))
            anchor_sequence(anchorer, item);
    }
    bool is_managed = false;
    VEC_EACH (item, &section->items) {
        struct expr *amount = anchorer->amounts[item - section->items.at];
        if (amount)
            set_pending(anchorer, item, PENDING_LITERAL, amount);
        else if (boundary_at(anchorer, item))
            is_managed = boundary_at(anchorer, item) == BOUNDARY_BEGIN_MANAGED;
        else if (item->kind == ITEM_INSTRUCTION &&
                 isa_traits(&item->instruction) & (is_managed ? TRAIT_CALL : TRAIT_CALL | TRAIT_BRANCH))
            anchor_branch(anchorer, item);
    }
}

bool anchor_distances_around(struct program *program, const struct editable *editables, uint32_t count)
{
    const uint32_t earlier_errors = program->job->diags.errors;
    struct arena *arena = arena_child(&program->job->arena);
    struct anchorer anchorer = {.program = program,
                                .arena = arena,
                                .edits.program = program,
                                .boundaries = ARENA_ARRAY(arena, uint8_t, program->symbols.count),
                                .label_offsets = ARENA_ARRAY(arena, uint32_t, program->symbols.count)};
    for (const struct editable *editable = editables; editable < editables + count; editable++) {
        anchorer.boundaries[editable->begin->index] =
            editable->managed ? BOUNDARY_BEGIN_MANAGED : BOUNDARY_BEGIN;
        anchorer.boundaries[editable->end->index] = BOUNDARY_END;
    }
    find_displaced(&anchorer);
    VEC_EACH (section, &program->sections) {
        anchorer.section = *section;
        anchor_section(&anchorer);
    }
    assert_displaced(&anchorer);
    arena_reset(arena);
    return program->job->diags.errors == earlier_errors && edits_apply(&anchorer.edits);
}

bool anchor_distances(struct program *program)
{
    return anchor_distances_around(program, program->editable.at, program->editable.count);
}

static bool is_anchored(const struct item *holder, uint32_t source_symbol_count)
{
    const struct expr *expr = holder ? holder->expr : NULL;
    if (expr && expr->op == EXPR_ADD)
        expr = expr->left;
    return expr && expr->op == EXPR_SUBTRACT && expr->right->op == EXPR_SYMBOL &&
           expr->right->symbol->index >= source_symbol_count;
}

static void restore_addend(struct program *program, struct item *holder, uint32_t source_symbol_count)
{
    struct expr *target = holder->expr->left;
    int64_t addend =
        holder->offset + isa_pending_offset(&holder->instruction) - holder->expr->right->symbol->value;
    if (target->op == EXPR_ADD && target->right->op == EXPR_CONSTANT) {
        expr_fold(EXPR_ADD, addend, target->right->constant, &addend);
        target = target->left;
    }
    if (target->op != EXPR_SYMBOL || target->symbol->index < source_symbol_count)
        holder->expr = add_number(program, target, addend);
}

void restore_addends(struct program *program, uint32_t source_symbol_count)
{
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (item->kind == ITEM_INSTRUCTION && is_anchored(item, source_symbol_count) &&
                item->expr->op == EXPR_SUBTRACT && expr_is_pc_relative(item->expr->left))
                restore_addend(program, item, source_symbol_count);
        }
    }
}
