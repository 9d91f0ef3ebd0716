#include "passes/edit/editable.h"

#include "base/comments.h"
#include "passes/edit/edit.h"
#include "passes/flow/extents.h"
#include "passes/flow/visit.h"
#include "passes/hazards/search.h"
#include "program/evaluate.h"

struct lister {
    struct edits edits;
    bool *is_branched_to;          /* by symbol */
    bool has_listed, has_left_out; /* of the code after `.insert_waits` */
    uint32_t *managed_at; /* by symbol: 1 + the number of the managed function that it begins or ends */
};

/* Part of an extent: a managed function, or plain code around one. */
struct part {
    const struct item *start;
    const struct item *first_item, *last_work; /* NULL while it has none; the first is no label */
    uint32_t managed;                          /* as in `managed_at` */
    bool is_entered;                           /* from the part before it, without a branch */
};

static bool is_work(const struct item *item)
{
    const enum action action = item->kind == ITEM_INSTRUCTION ? isa_action(&item->instruction) : DOES_NOP;
    return action != DOES_NOP && action != DOES_END_CODE && action != DOES_P_EXEC_END;
}

static bool starts_in_words(const struct extent *extent, const struct item *item)
{
    return item_has_words(item) && item->offset == extent->start &&
           (extent->kernel || (extent->symbol && extent->symbol->type == STT_FUNC));
}

static bool runs_on(const struct part *part)
{
    return part->last_work ? item_runs_on(part->last_work) : part->is_entered;
}

static bool wants_waits(const struct program *program, const struct section *section, const struct item *item)
{
    return program->inserts_waits && item - section->items.at >= section->items_before_insertion;
}

static void add_plain(struct lister *lister, const struct extent *extent, const struct part *part,
                      const struct item *end)
{
    struct program *program = lister->edits.program;
    struct section *section = extent->section;
    const location where = part->first_item->where;
    const struct item begin = label_item(new_label(program, section, where)),
                      last = label_item(new_label(program, section, where));
    edit_add(&lister->edits, section, part->first_item, EDIT_BEFORE, &begin);
    edit_add(&lister->edits, section, end - 1, EDIT_AFTER, &last);
    *VEC_PUSH(&program->job->arena, &program->editable) =
        (struct editable){.begin = begin.label,
                          .end = last.label,
                          .where = where,
                          .kernel = part->first_item->offset == extent->start ? extent->kernel : NULL,
                          .inserts_waits = true};
}

/* Ends the part before `end`, and starts the next one there. */
static void end_part(struct lister *lister, const struct extent *extent, struct part *part,
                     const struct item *end)
{
    struct program *program = lister->edits.program;
    lister->has_left_out |= part->last_work && wants_waits(program, extent->section, part->last_work);
    if (part->last_work && wants_waits(program, extent->section, part->start)) {
        lister->has_listed = true;
        if (part->is_entered)
            diag_error(
                &program->job->diags, part->first_item->where,
                "waits cannot be inserted where control runs into or out of managed code; put the whole "
                "function between .exec_begin and .exec_end");
        else if (part->managed)
            program->editable.at[part->managed - 1].inserts_waits = true;
        else
            add_plain(lister, extent, part, end);
    }
    *part = (struct part){.start = end, .is_entered = runs_on(part)};
}

/* Without `.type`, a function shares the extent of the one before it. */
static bool starts_function(const struct lister *lister, const struct extent *extent, const struct part *part,
                            const struct item *item)
{
    const struct symbol *label = item->label;
    return !part->managed && !runs_on(part) && wants_waits(lister->edits.program, extent->section, item) &&
           (label == extent->symbol ||
            (label->binding != STB_LOCAL && !lister->is_branched_to[label->index]));
}

static void find_branch_targets(struct lister *lister, const struct item *item, const struct item *end)
{
    for (; item < end; item++) {
        if (item->kind != ITEM_INSTRUCTION || !item->expr || !(isa_traits(&item->instruction) & TRAIT_BRANCH))
            continue;
        const struct symbol *target = expr_evaluate(lister->edits.program, item->expr).plus;
        if (target)
            lister->is_branched_to[target->index] = true;
    }
}

static void list_extent(struct lister *lister, const struct extent *extent)
{
    const struct program *program = lister->edits.program;
    const struct item *items = extent->section->items.at, *end = items + extent->end_item;
    struct part part = {.start = items + extent->first_item};
    find_branch_targets(lister, part.start, end);
    for (const struct item *item = part.start; item < end; item++) {
        if (item->kind != ITEM_LABEL) {
            part.first_item = part.first_item ? part.first_item : item;
            part.last_work = is_work(item) || starts_in_words(extent, item) ? item : part.last_work;
            continue;
        }
        const uint32_t managed = lister->managed_at[item->label->index];
        if (managed || starts_function(lister, extent, &part, item))
            end_part(lister, extent, &part, item);
        if (managed && item->label == program->editable.at[managed - 1].begin)
            part.managed = managed;
    }
    end_part(lister, extent, &part, end);
}

void list_managed(struct program *program)
{
    VEC_EACH (each, &program->managed) {
        *VEC_PUSH(&program->job->arena, &program->editable) = (struct editable){
            .begin = (*each)->begin, .end = (*each)->end, .where = (*each)->where, .managed = *each};
    }
}

/* The last label before the first instruction by which others enter the function, or `begin`. */
static struct item *last_entry_label(struct item *begin, const struct editable *editable)
{
    struct item *item = begin, *last = begin;
    while (item > editable->begin->section->items.at &&
           (item[-1].kind == ITEM_LABEL || item[-1].kind == ITEM_ALIGN))
        item--;
    for (bool has_name = false; item->kind == ITEM_LABEL || item->kind == ITEM_ALIGN; item++) {
        if (item->kind == ITEM_ALIGN)
            continue;
        const struct symbol *label = item->label;
        if (label->binding != STB_LOCAL || label->type == STT_FUNC ||
            (!has_name && !symbol_is_temporary(label))) {
            last = item > begin ? item : begin;
            has_name = true;
        }
    }
    return last;
}

void begin_below_labels(struct program *program)
{
    VEC_EACH (editable, &program->editable) {
        struct item *items = editable->begin->section->items.at;
        struct item *begin = items + (item_of_label(editable->begin) - items),
                    *last = last_entry_label(begin, editable), moved = *begin;
        editable->begin->value = moved.offset = last->offset;
        memmove(begin, begin + 1, (size_t)(last - begin) * sizeof moved);
        *last = moved;
    }
}

bool list_insertion(struct program *program)
{
    const uint32_t earlier_errors = program->job->diags.errors;
    if (!program->inserts_waits)
        return true;
    struct arena *arena = arena_child(&program->job->arena);
    struct lister lister = {{.program = program},
                            .is_branched_to = ARENA_ARRAY(arena, bool, program->symbols.count),
                            .managed_at = ARENA_ARRAY(arena, uint32_t, program->symbols.count)};
    for (uint32_t i = 0; i < program->editable.count; i++)
        lister.managed_at[program->editable.at[i].begin->index] =
            lister.managed_at[program->editable.at[i].end->index] = i + 1;
    const struct extents extents = find_extents(program, arena);
    VEC_EACH (extent, &extents.all)
        list_extent(&lister, extent);
    arena_reset(arena);
    if (lister.has_left_out && !lister.has_listed)
        diag_error(
            &program->job->diags, program->insert_waits_where,
            "no function starts after this, so the code that follows would get no waits; move it above "
            "the function's label");
    return program->job->diags.errors == earlier_errors && edits_apply(&lister.edits);
}

/* Whether the label is in the midst of a plain function that has its waits inserted. */
static bool is_stray(const struct program *program, const struct symbol *label)
{
    if (!label || label->kind != SYMBOL_LABEL || label->type == STT_FUNC)
        return false;
    VEC_EACH (editable, &program->editable) {
        if (editable->inserts_waits && !editable->managed && editable->begin->section == label->section &&
            editable->begin->value < label->value && label->value < editable->end->value)
            return true;
    }
    return false;
}

void refuse_blind_spots(const struct function *function)
{
    struct diags *diags = &function->program->job->diags;
    if (function->gave_up) {
        diag_error(diags, function->gave_up_where ? function->gave_up_where : function_where(function),
                   "waits cannot be inserted in '%s': %s", function_name(function), function->gave_up);
        return;
    }
    EACH_NODE_OF (node, function) {
        if (node->block != NONE && node->target == NONE &&
            is_stray(function->program, node_callee(function, node))) {
            diag_error(
                diags, node_where(node),
                "waits cannot be inserted where this leads, which is in the midst of another function; give "
                "that label a '.type NAME,@function'");
            return;
        }
    }
}

void refuse_incurable(const struct function *function, const struct violations *found)
{
    struct job *job = function->program->job;
    if (found->gave_up)
        diag_error(&job->diags, found->gave_up_where, "wait states cannot be inserted in '%s': %s",
                   function_name(function), found->gave_up);
    VEC_EACH (violation, &found->all) {
        const struct hazard *hazard = violation->hazard;
        const location where = node_where(violation->then);
        if (hazard->cure == CURE_NONE && !comment_allows(&job->sources, where, "hazard"))
            diag_error(&job->diags, where, "on %s, %s, and no wait cures that; %s",
                       function->target.processor->name, hazard->danger, hazard->advice);
    }
}
