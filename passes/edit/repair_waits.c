/* Which loads must have arrived before their VGPRs are touched in other lanes?
 *
 * Needs:   the scoreboard.
 * Tracks:  whether exec has changed since each load, and whether inserted code had a part in that.
 * Limits:  what the source does on its own is left to its author. */
#include "passes/edit/repair.h"
#include "passes/flow/visit.h"
#include "passes/hazards/scoreboard.h"

enum { MEETS_NEW_EXEC = 1, MEETS_INSERTED_CODE = 2 };

static bool touches(const struct node *node, const struct flight *flight)
{
    EACH_OPERAND (operand, node) {
        if (is_vector_register(operand) && operand->reg.first < flight->end &&
            flight->first < operand->reg.first + operand->reg.count)
            return true;
    }
    return false;
}

static void find_waits(void *context, const struct node *node, struct scoreboard *board)
{
    const struct function *function = board->function;
    uint8_t *counters = (uint8_t *)context + node_index(function, node);
    const struct counts own = node_counts(function, node);
    *counters = 0;
    VEC_EACH (flight, &board->flights) {
        if (!flight_is_load(flight) || flight_ends_at(flight, own))
            continue;
        if (flight->marks & MEETS_NEW_EXEC && touches(node, flight) &&
            (flight->marks & MEETS_INSERTED_CODE || is_inserted(node) ||
             is_inserted(&function->nodes[flight->node])))
            *counters |= 1U << flight->access.counter;
        flight->marks |= node->writes_exec ? MEETS_NEW_EXEC : 0;
        if (is_inserted(node) && (node->writes_exec || node->traits & TRAIT_BRANCH))
            flight->marks |= MEETS_INSERTED_CODE;
    }
    scoreboard_assume(board, isa_zero_counts(&function->target, *counters));
}

static void repair_function(struct function *function, struct editable *editable, void *edits)
{
    (void)editable;
    uint8_t *counters = ARENA_ARRAY(function->arena, uint8_t, function->node_count);
    follow_scoreboard(function, find_waits, counters);
    const uint32_t *heads = sequence_heads(function);
    for (uint32_t at = function->node_count; at-- > 0;) {
        counters[heads[at]] |= counters[at];
        struct instruction waits[COUNTER_COUNT];
        if (heads[at] != at || !counters[at] ||
            !isa_build_waits(&function->target, isa_zero_counts(&function->target, counters[at]), waits))
            continue;
        const struct node *node = &function->nodes[at];
        const struct item item = inserted_item(function->program, waits, node_where(node),
                                               "hazard: a load under another exec may still write this VGPR");
        edit_add(edits, function->section, node->item, EDIT_BEFORE, &item);
    }
}

static bool has_new_code(const struct editable *editable)
{
    return editable->has_new_code;
}

bool repair_waits(struct program *program)
{
    struct edits edits = {.program = program};
    if (target_has(&program->target, FEATURE_LOAD_EXEC_HAZARD))
        visit_editable(program, has_new_code, repair_function, &edits);
    return edits_apply(&edits);
}
