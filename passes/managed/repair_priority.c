/* Gives the null export the changes of priority that isa/effects/hazards.c asks of every export, and which
 * are no cures. The source answers for its own exports. */
#include "isa/effects/roles.h"
#include "passes/edit/repair.h"
#include "passes/managed/plan.h"

static void add(struct edits *edits, const struct function *function, const struct node *export,
                enum edit_place place, enum opcode opcode, int64_t value)
{
    const char *why =
        place == EDIT_BEFORE ? "an export needs a raised priority" : "the priority must drop after an export";
    const struct item item = built_item(function->program, &function->target, node_where(export), why, opcode,
                                        ARGUMENTS(integer_argument(value)));
    edit_add(edits, function->section, export->item, place, &item);
}

static void repair_function(struct function *function, struct editable *editable, void *edits)
{
    (void)editable;
    EACH_NODE_OF (node, function) {
        if (!node->is_inserted || !(node->traits & TRAIT_EXPORT))
            continue;
        add(edits, function, node, EDIT_BEFORE, OP_S_SETPRIO, EXPORT_PRIORITY);
        add(edits, function, node, EDIT_AFTER, OP_S_SETPRIO, 0);
    }
}

bool repair_priority(struct program *program)
{
    struct edits edits = {.program = program};
    if (target_has(&program->target, FEATURE_EXPORT_PRIORITY))
        visit_editable(program, is_managed_function, repair_function, &edits);
    return edits_apply(&edits);
}
