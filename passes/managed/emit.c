/* Turns a finished plan into edits of the program. */
#include "passes/managed/plan.h"

static void emit_lines(struct plan *plan, struct edits *edits, const lines *list, const struct item *at,
                       enum edit_place place)
{
    struct function *function = plan->function;
    EACH_LINE (line, list) {
        struct instruction code;
        struct item item;
        bool has_label = line->terms[0].kind == TERM_LABEL;
        if (has_label && !line->opcode) {
            item = label_item(line->terms[0].label);
        } else if (build_line(plan, line, &code)) {
            item = inserted_item(function->program, &code, at->where ? at->where : plan->managed->where,
                                 line->why);
            item.expr = has_label
                            ? expr_symbol(function->program, line->terms[0].label, SPECIFIER_NONE, at->where)
                            : NULL;
        } else {
            diag_error(&function->program->job->diags, at->where,
                       "%s cannot encode the instruction for '%s' with these operands",
                       function->target.processor->name, line->why);
            return;
        }
        edit_add(edits, function->section, at, place, &item);
    }
}

/* Whether the wave can get from the first entry to the rest of the function without the second's lines. */
static bool bypasses_second_entry(const struct plan *plan)
{
    const struct function *function = plan->function;
    for (uint32_t at = 0; at < function->second_entry; at++) {
        const struct node *node = &function->nodes[at];
        if (node->traits & TRAIT_BRANCH && node->target != NONE &&
            (node->target > function->second_entry ||
             (node->target == function->second_entry && plan->rewrites[at].new_target)))
            return true;
    }
    return false;
}

static void emit_entry(struct plan *plan, struct edits *edits, const struct item *at, enum edit_place place)
{
    emit_lines(plan, edits, &plan->entry, at, place);
    emit_lines(plan, edits, &plan->prologue, at, place);
}

void emit_plan(struct plan *plan, struct edits *edits)
{
    struct function *function = plan->function;
    if (!function->second_entry || bypasses_second_entry(plan))
        emit_entry(plan, edits, function->first_item, EDIT_AFTER);
    if (function->second_entry)
        emit_entry(plan, edits, function->nodes[function->second_entry].item, EDIT_BEFORE);
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct rewrite *rewrite = &plan->rewrites[at];
        const struct item *item = function->nodes[at].item;
        emit_lines(plan, edits, &rewrite->before, item, EDIT_BEFORE);
        if (rewrite->new_target) {
            struct item branch = *item;
            branch.instruction.pending = PENDING_BRANCH;
            branch.expr = expr_symbol(function->program, rewrite->new_target, SPECIFIER_NONE, item->where);
            edit_add(edits, function->section, item, EDIT_INSTEAD, &branch);
        } else if (plan->sites[at].is_replaced) {
            struct item label = rewrite->label ? label_item(rewrite->label) : (struct item){0};
            edit_add(edits, function->section, item, EDIT_INSTEAD, rewrite->label ? &label : NULL);
            emit_lines(plan, edits, &rewrite->instead, item, EDIT_INSTEAD);
        }
        emit_lines(plan, edits, &rewrite->after, item, EDIT_AFTER);
    }
    note_wide_writes(plan);
}
