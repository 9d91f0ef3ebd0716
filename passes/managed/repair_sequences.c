/* Instructions that count the ones after them, or their bytes: `s_clause`, and `s_getpc_b64` with the
 * additions to its result. The passes keep out of them where they can. Where they could not, the counts are
 * corrected here. */
#include "passes/managed/managed.h"
#include "passes/managed/repair.h"
#include "program/fixup.h"

/* How far after `s_getpc_b64` the additions are looked for. */
enum { MAX_ADDRESS_STEPS = 64 };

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
        left -= !is_inserted(&function->nodes[++at]);
    return at;
}

/* The last instruction that takes a half of the result as `s_getpc_b64` left it, and adds a number to it. */
static uint32_t address_end(const struct function *function, uint32_t head)
{
    unsigned low = function->nodes[head].operands[0].reg.first;
    bool is_intact[2] = {true, true};
    uint32_t end = head;
    for (uint32_t at = head + 1; at - head <= MAX_ADDRESS_STEPS && continues_block(function, at); at++) {
        const struct node *node = &function->nodes[at];
        for (unsigned half = 0; half < 2; half++) {
            if (is_intact[half] && node_reads(node, low + half) && node_writes(node, REG_SCC))
                end = at;
            is_intact[half] &= !node_writes(node, low + half);
        }
    }
    return end;
}

uint32_t *sequence_heads(const struct function *function)
{
    uint32_t *heads = ARENA_ARRAY(function->arena, uint32_t, function->node_count);
    for (uint32_t head = 0, at = 0; head < function->node_count; head = at) {
        enum action action = function->nodes[head].action;
        uint32_t end = action == DOES_CLAUSE   ? clause_end(function, head)
                       : action == DOES_GET_PC ? address_end(function, head)
                                               : head;
        while (at <= end)
            heads[at++] = head;
    }
    return heads;
}

/* Each unbroken run of the clause's instructions becomes a clause, if there is more than one in it. */
static void split_clause(const struct function *function, uint32_t head, struct edits *edits)
{
    const struct node *clause = &function->nodes[head], *end = function->nodes + function->node_count;
    unsigned length = isa_clause_length(clause->code), left = length;
    for (const struct node *node = clause + 1; left && node < end; node++) {
        const struct node *first = node;
        for (; left && node < end && !is_inserted(node); node++)
            left--;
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

/* As in `f@rel32@lo+4`, where the 4 is the way from the end of `s_getpc_b64` to the literal. */
static bool counts_from_itself(struct program *program, const struct item *item)
{
    if (item->kind != ITEM_INSTRUCTION || item->instruction.pending != PENDING_LITERAL)
        return false;
    struct value value = expr_evaluate(program, item->expr);
    return value.plus && !value.minus && expr_is_pc_relative(item->expr);
}

static void correct_addends(const struct function *function, uint32_t head, struct edits *edits)
{
    struct program *program = function->program;
    int64_t added = 0;
    for (uint32_t at = head + 1, end = address_end(function, head); at <= end; at++) {
        const struct node *node = &function->nodes[at];
        if (is_inserted(node)) {
            added += node->code->size;
        } else if (added && counts_from_itself(program, node->item)) {
            struct item item = *node->item;
            item.expr = expr_operator(program, EXPR_ADD, item.expr, expr_constant(program, added, item.where),
                                      item.where);
            edit_add(edits, function->section, node->item, EDIT_INSTEAD, &item);
        }
    }
}

static void repair_function(struct function *function, struct managed *managed, void *edits)
{
    (void)managed;
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (is_inserted(node) || node->item->kind != ITEM_INSTRUCTION)
            continue;
        if (node->action == DOES_CLAUSE)
            split_clause(function, at, edits);
        else if (node->action == DOES_GET_PC)
            correct_addends(function, at, edits);
    }
}

bool repair_sequences(struct program *program)
{
    struct edits edits = {.program = program};
    visit_managed(program, repair_function, &edits);
    return edits_apply(&edits);
}
