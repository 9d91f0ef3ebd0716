/* Instructions that count the ones after them, or their bytes: `s_clause`, and `s_getpc_b64` with the
 * additions to its result. The passes keep out of them where they can. Where they could not, clauses are
 * split here; the additions count from a label by then (anchors.c). */
#include "passes/edit/repair.h"
#include "program/pc_sequence.h"

static bool continues_block(const struct function *function, uint32_t at)
{
    return at < function->node_count && function->nodes[at].code &&
           function->nodes[at].block == function->nodes[at - 1].block;
}

static uint32_t clause_end(const struct function *function, uint32_t head)
{
    uint32_t at = head;
    for (unsigned left = isa_clause_length(function->nodes[head].code);
         left && continues_block(function, at + 1);)
        left -= !function->nodes[++at].is_inserted;
    return at;
}

/* The last instruction of the first sum, as far as that stands in the block. */
static uint32_t address_end(const struct function *function, struct reader_search *search, uint32_t head)
{
    if (function->nodes[head].action != DOES_GET_PC || !is_get_pc(function->nodes[head].item))
        return head;
    if (function->nodes[head].is_inserted) { /* a long branch, which needs no search */
        while (function->nodes[head].action != DOES_ADD_WITH_CARRY)
            head++;
        return head;
    }
    const struct pc_sequence sequence = find_pc_sequence(search, function->nodes[head].item);
    const struct pc_sum *sum = sequence.sums.at;
    uint32_t end = head;
    for (uint32_t at = head + 1; sum && continues_block(function, at); at++) {
        const struct item *item = function->nodes[at].item;
        if (item > (sum->high.addition ? sum->high.addition : sum->low.addition))
            break;
        if (item == sum->low.addition || item == sum->high.addition)
            end = at;
    }
    return end;
}

/* Nothing may stand between exports whose priority has to drop after the last. */
static uint32_t exports_end(const struct function *function, uint32_t at)
{
    while (target_has(&function->target, FEATURE_EXPORT_PRIORITY) && continues_block(function, at + 1) &&
           function->nodes[at + 1].traits & TRAIT_EXPORT)
        at++;
    return at;
}

uint32_t *sequence_heads(const struct function *function)
{
    uint32_t *heads = ARENA_ARRAY(function->arena, uint32_t, function->node_count);
    const struct item *first = function->nodes[0].item,
                      *last = function->nodes[function->node_count - 1].item;
    struct reader_search search = reader_search_start(function->program, function->section, first,
                                                      (uint32_t)(last + 1 - first), function->arena);
    for (uint32_t head = 0, at = 0; head < function->node_count; head = at) {
        uint32_t end = function->nodes[head].action == DOES_CLAUSE   ? clause_end(function, head)
                       : function->nodes[head].traits & TRAIT_EXPORT ? exports_end(function, head)
                                                                     : address_end(function, &search, head);
        while (at <= end)
            heads[at++] = head;
    }
    return heads;
}

/* A clause may hold an `s_nop`. */
static bool breaks_clause(const struct node *node)
{
    return node->is_inserted && node->action != DOES_NOP;
}

/* Each unbroken run of the clause's instructions becomes a clause, if there is more than one in it. */
static void split_clause(const struct function *function, uint32_t head, struct edits *edits)
{
    const struct node *clause = &function->nodes[head], *end = function->nodes + function->node_count;
    unsigned length = isa_clause_length(clause->code), left = length;
    for (const struct node *node = clause + 1; left && node < end; node++) {
        const struct node *first = node;
        for (; left && node < end && !breaks_clause(node); node++)
            left -= !node->is_inserted;
        if (first == clause + 1 && (!left || node == end))
            return;
        if (node - first < 2)
            continue;
        struct item item = inserted_item(function->program, clause->code, node_where(clause),
                                         "the clause, split by inserted code");
        isa_set_clause_length(&item.instruction, (unsigned)(node - first));
        edit_add(edits, function->section, first->item, EDIT_BEFORE, &item);
    }
    if (clause + 1 < end)
        edit_add(edits, function->section, clause->item, EDIT_INSTEAD, NULL);
}

/* Code may have come between `s_getpc_b64` and the label for its result, which has the same location. */
static void rejoin_label(const struct function *function, const struct item *get_pc, struct edits *edits)
{
    for (const struct item *item = get_pc + 2;
         item <= VEC_LAST(&function->section->items) && (item[-1].reason || item[-1].kind == ITEM_LABEL);
         item++) {
        if (item->kind == ITEM_LABEL && !item->label->name && !item->mark && item->where == get_pc->where) {
            edit_add(edits, function->section, get_pc, EDIT_AFTER, item);
            edit_add(edits, function->section, item, EDIT_INSTEAD, NULL);
        }
    }
}

static void repair_function(struct function *function, struct editable *editable, void *edits)
{
    (void)editable;
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (node->is_inserted || node->item->kind != ITEM_INSTRUCTION)
            continue;
        if (node->action == DOES_CLAUSE)
            split_clause(function, at, edits);
        else if (node->action == DOES_GET_PC)
            rejoin_label(function, node->item, edits);
    }
}

static bool may_be_disturbed(struct program *program, const struct editable *editable)
{
    (void)program;
    return !editable->lacks_sequences &&
           (has_code_inserted_among(editable, DOES_CLAUSE) || has_code_inserted_among(editable, DOES_GET_PC));
}

bool repair_sequences(struct program *program)
{
    struct edits edits = {.program = program};
    visit_editable(program, may_be_disturbed, repair_function, &edits);
    return edits_apply(&edits);
}
