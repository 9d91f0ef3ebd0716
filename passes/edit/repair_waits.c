/* Inserts the waits for memory counters: all that a function lacks if it asks for them, and else those that
 * inserted code has made necessary. Each stands as late as it can, but before a clause or an `s_getpc_b64`
 * sequence, unless it is for one of the sequence's own loads. */
#include "base/number_map.h"
#include "passes/edit/computed_jumps.h"
#include "passes/edit/repair.h"
#include "passes/flow/visit.h"
#include "passes/hazards/missing_waits.h"

struct inserter {
    struct edits edits;
    VEC(const char *) reasons;
    struct number_map reason_indices; /* so that equal comments are one string */
};

static const char *describe(struct arena *arena, const struct flight *flight, enum clash_kind clash)
{
    struct buffer text = {.arena = arena};
    if (flight->node == NONE)
        return "wait for the caller's loads";
    buffer_printf(&text, "wait for the %s", access_name(flight->access));
    if (flight->end) {
        buffer_add_string(&text, access_holds_sources(flight->access) ? " to read " : " of ");
        register_print(flight_registers(flight), &text);
    }
    buffer_add_string(&text, clash == CLASH_RETURN    ? ", before returning"
                             : clash == CLASH_BARRIER ? ", before the barrier"
                                                      : "");
    return buffer_string(&text);
}

static const char *reason_for(struct inserter *inserter, const struct missing_wait *wait)
{
    struct arena *arena = inserter->reason_indices.arena;
    const struct flight *flight = &wait->flight;
    const enum clash_kind clash = wait->clash.kind == CLASH_OVERWRITE ? CLASH_READ : wait->clash.kind;
    uint32_t *index =
        number_map_at(&inserter->reason_indices, (uint64_t)flight->first << 32 | (unsigned)flight->end << 16 |
                                                     (unsigned)flight->access.kind << 8 | clash);
    if (*index == NUMBER_ABSENT) {
        *index = inserter->reasons.count;
        *VEC_PUSH(arena, &inserter->reasons) = describe(arena, flight, clash);
    }
    return inserter->reasons.at[*index];
}

static void insert(struct inserter *inserter, const struct function *function, const struct node *node,
                   const struct missing_wait *wait)
{
    struct item tightened = *node->item;
    const struct counts counts = isa_take_waits(&tightened.instruction, wait->counts);
    if (awaited_counters(counts) != awaited_counters(wait->counts))
        edit_add(&inserter->edits, function->section, node->item, EDIT_INSTEAD, &tightened);
    struct instruction waits[COUNTER_COUNT];
    const unsigned count = isa_build_waits(&function->target, counts, waits);
    for (unsigned i = 0; i < count; i++) {
        const struct item item =
            inserted_item(function->program, &waits[i], node_where(node), reason_for(inserter, wait));
        edit_add(&inserter->edits, function->section, node->item, EDIT_BEFORE, &item);
    }
}

static void repair_function(struct function *function, struct editable *editable, void *inserter)
{
    struct missing_wait *const *waits =
        find_missing_waits(function, editable->inserts_waits ? WAITS_FOR_ALL_CODE : WAITS_FOR_INSERTED_CODE,
                           sequence_heads(function));
    editable->has_its_waits = true;
    editable->lacks_delays = !function_does(function, DOES_DELAY_ALU);
    editable->lacks_sequences =
        !function_does(function, DOES_CLAUSE) && !function_does(function, DOES_GET_PC);
    if (!editable->managed && !editable->leaps)
        keep_jump_targets(function, editable);
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (waits[at] && function->nodes[at].item->kind == ITEM_INSTRUCTION)
            insert(inserter, function, &function->nodes[at], waits[at]);
    }
}

static bool may_lack_waits(struct program *program, const struct editable *editable)
{
    (void)program;
    return !editable->has_its_waits;
}

bool repair_waits(struct program *program)
{
    struct inserter inserter = {{.program = program}, .reason_indices.arena = &program->job->arena};
    visit_editable(program, may_lack_waits, repair_function, &inserter);
    return edits_apply(&inserter.edits);
}
