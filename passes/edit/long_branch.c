#include "passes/edit/long_branch.h"

bool long_branches_match(const struct long_branch *a, const struct long_branch *b)
{
    return a->opposite == b->opposite && a->backwards == b->backwards && a->pair.first == b->pair.first &&
           a->scc.first == b->scc.first && a->scc.count == b->scc.count;
}

#define ADD(why, opcode, ...)                                                                                \
    (branch->items[branch->count++] =                                                                        \
         built_item(function->program, &function->target, NO_LOCATION, why, opcode, ARGUMENTS(__VA_ARGS__)))

void build_long_branch(const struct function *function, struct long_branch *branch)
{
    static const char why[] = "long branch";
    const struct argument pair = register_argument(branch->pair.first, 2),
                          low = register_argument(branch->pair.first, 1),
                          high = register_argument(branch->pair.first + 1U, 1),
                          scc = register_argument(branch->scc.first, 1), zero = integer_argument(0),
                          awaited = {.kind = ARG_EXPRESSION};
    branch->count = 0;
    if (branch->opposite != OP_NONE)
        ADD("long branch: not taken", branch->opposite, awaited);
    if (branch->scc.count)
        ADD("long branch: save SCC", OP_S_CSELECT_B32, scc, integer_argument(1), zero);
    ADD(why, OP_S_GETPC_B64, pair);
    if (target_has(&function->target, FEATURE_UNSIGNED_PC))
        ADD("long branch: extend the address's sign", OP_S_SEXT_I32_I16, high, high);
    ADD(why, OP_S_ADD_U32, low, low, awaited);
    ADD(why, OP_S_ADDC_U32, high, high, integer_argument(branch->backwards ? -1 : 0));
    if (branch->scc.count)
        ADD("long branch: restore SCC", OP_S_CMP_LG_U32, scc, zero);
    ADD(why, OP_S_SETPC_B64, pair);
}

static void put_label(struct edits *edits, const struct item *old, struct symbol *label)
{
    const struct item item = label_item(label);
    edit_add(edits, label->section, old, EDIT_INSTEAD, &item);
}

void put_long_branch(struct edits *edits, struct section *section, const struct item *old,
                     const struct long_branch *branch)
{
    struct program *program = edits->program;
    const location where = old->where;
    struct symbol *past = branch->opposite != OP_NONE ? new_label(program, section, where) : NULL;
    struct symbol *pc = new_label(program, section, where);
    for (unsigned i = 0; i < branch->count; i++) {
        struct item item = branch->items[i];
        item.where = where;
        if (item.instruction.pending == PENDING_BRANCH)
            item.expr = expr_symbol(program, past, SPECIFIER_NONE, where);
        else if (item.instruction.pending)
            item.expr = expr_operator(program, EXPR_SUBTRACT, old->expr,
                                      expr_symbol(program, pc, SPECIFIER_NONE, where), where);
        edit_add(edits, section, old, EDIT_INSTEAD, &item);
        if (isa_action(&item.instruction) == DOES_GET_PC)
            put_label(edits, old, pc);
    }
    if (past)
        put_label(edits, old, past);
}
