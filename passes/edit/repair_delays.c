/* Keeps each `s_delay_alu` about the instructions that it was about.
 *
 * Needs:   the nodes alone. Distances are counted in address order, as a reader of the source would.
 * Does:    moves a delay down to its instruction, and adds our VALU instructions to its distances. A
 *          second half that can no longer be skipped to becomes a delay of its own.
 * Limits:  a distance that no longer fits is dropped. A delay only saves time, and by then the result is
 *          ready. */
#include "passes/edit/repair.h"

struct delayer {
    const struct function *function;
    struct edits *edits;
    const uint32_t *heads;
    uint32_t *last_valu; /* for each node, the nearest before it that a distance counts, or NONE */
};

static uint32_t *find_last_valus(const struct function *function)
{
    uint32_t *last_valu = ARENA_ARRAY(function->arena, uint32_t, function->node_count);
    for (uint32_t at = 0, last = NONE; at < function->node_count; at++) {
        last_valu[at] = last;
        if ((function->nodes[at].traits & (TRAIT_VALU | TRAIT_TRANSCENDENTAL)) == TRAIT_VALU)
            last = at;
    }
    return last_valu;
}

/* The source's instruction that stands `count` after the node, or NONE. */
static uint32_t skip_source(const struct function *function, uint32_t at, unsigned count)
{
    while (count && ++at < function->node_count)
        count -= !function->nodes[at].is_inserted;
    return count ? NONE : at;
}

/* We insert no transcendental instructions, and the other causes count cycles. */
static unsigned new_cause(const struct delayer *delayer, uint32_t at, unsigned cause)
{
    if (at == NONE || cause > MAX_VALU_DISTANCE)
        return cause;
    for (unsigned left = cause;
         left && cause <= MAX_VALU_DISTANCE && (at = delayer->last_valu[at]) != NONE;) {
        if (delayer->function->nodes[at].is_inserted)
            cause++;
        else
            left--;
    }
    return cause <= MAX_VALU_DISTANCE ? cause : 0;
}

static bool can_skip(const struct function *function, uint32_t from, uint32_t to)
{
    if (to - from > MAX_DELAY_SKIP)
        return false;
    for (const struct node *node = function->nodes + from; node < function->nodes + to; node++) {
        if (node->is_inserted && node->traits & TRAIT_BRANCH)
            return false;
    }
    return true;
}

static void place_delay(const struct delayer *delayer, const struct node *old, uint32_t before,
                        struct alu_delay fields)
{
    const struct function *function = delayer->function;
    if ((!fields.causes[0] && !fields.causes[1]) || delayer->heads[before] != before)
        return;
    struct item item =
        inserted_item(function->program, old->code, node_where(old), "the delay, adjusted for inserted code");
    isa_set_alu_delay(&item.instruction, fields);
    edit_add(delayer->edits, function->section, function->nodes[before].item, EDIT_BEFORE, &item);
}

static void repair_delay(const struct delayer *delayer, uint32_t at)
{
    const struct function *function = delayer->function;
    const struct node *node = &function->nodes[at];
    struct alu_delay old = isa_alu_delay(node->code);
    uint32_t first = skip_source(function, at, 1),
             second = skip_source(function, at, 1 + (old.causes[1] ? old.skip : 0));
    if (second == NONE)
        return;
    struct alu_delay now = {
        {new_cause(delayer, first, old.causes[0]), new_cause(delayer, second, old.causes[1])},
        second - first};
    if (first == at + 1 && (!old.causes[1] || now.skip == old.skip) && now.causes[0] == old.causes[0] &&
        now.causes[1] == old.causes[1])
        return;
    edit_add(delayer->edits, function->section, node->item, EDIT_INSTEAD, NULL);
    if (now.causes[0] && now.causes[1] && can_skip(function, first, second)) {
        place_delay(delayer, node, first, now);
        return;
    }
    place_delay(delayer, node, first, (struct alu_delay){.causes = {now.causes[0]}});
    place_delay(delayer, node, second, (struct alu_delay){.causes = {now.causes[1]}});
}

static void repair_function(struct function *function, struct editable *editable, void *edits)
{
    (void)editable;
    struct delayer delayer = {function, edits, sequence_heads(function), find_last_valus(function)};
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (node->action == DOES_DELAY_ALU && node->item->kind == ITEM_INSTRUCTION && delayer.heads[at] == at)
            repair_delay(&delayer, at);
    }
}

static bool may_be_disturbed(struct program *program, const struct editable *editable)
{
    (void)program;
    return !editable->lacks_delays && has_code_inserted_among(editable, DOES_DELAY_ALU);
}

bool repair_delays(struct program *program)
{
    struct edits edits = {.program = program};
    visit_editable(program, may_be_disturbed, repair_function, &edits);
    return edits_apply(&edits);
}
