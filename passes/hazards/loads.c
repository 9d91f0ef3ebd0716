#include "passes/hazards/loads.h"

#include "passes/flow/worklist.h"

unsigned awaited_counters(const struct function *function, const struct node *node, unsigned count)
{
    unsigned counters = 0;
    for (unsigned counter = 0; node->action == DOES_WAIT_COUNTERS && counter < COUNTER_COUNT; counter++)
        counters |=
            (unsigned)(isa_awaited_count(&function->target, node->code, isa_counter_word(counter)) <= count)
            << counter;
    return counters;
}

static unsigned counters_of_load(const struct function *function, const struct node *node)
{
    bool has_result = false;
    EACH_OPERAND (operand, node)
        has_result |= operand->writes && operand->field != WORD_NONE;
    return has_result ? isa_counters(&function->target, node->code) : 0;
}

unsigned loads_after(const struct function *function, const struct node *node, unsigned loads_before)
{
    return (loads_before & ~awaited_counters(function, node, 0)) | counters_of_load(function, node);
}

const uint8_t *find_loads_in_flight(const struct function *function)
{
    uint8_t *at_end = ARENA_ARRAY(function->arena, uint8_t, function->blocks.count);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index);) {
        const struct block *block = &function->blocks.at[index];
        unsigned counters = 0;
        VEC_EACH (before, &block->predecessors)
            counters |= at_end[*before];
        EACH_NODE (node, function, block)
            counters = loads_after(function, node, counters);
        if (counters == at_end[index])
            continue;
        at_end[index] = (uint8_t)counters;
        for (const uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next != NONE)
                worklist_add(&list, *next);
        }
    }
    return at_end;
}

struct instruction wait_for(const struct target *target, unsigned counters)
{
    struct argument zero = {.kind = ARG_INTEGER}, calls[COUNTER_COUNT];
    unsigned count = 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        if (counters >> counter & 1)
            calls[count++] = (struct argument){
                .kind = ARG_CALL, .word = isa_counter_word(counter), .count = 1, .items = &zero};
    }
    struct instruction wait;
    isa_build(target, OP_S_WAITCNT, calls, count, &wait);
    return wait;
}
