/* Which registers may the saves and restores touch: the SGPRs that are free, and the loads to wait for. */
#include "isa/hazards.h"
#include "passes/managed/frame.h"
#include "passes/worklist.h"

enum { SGPRS_OF_EVERY_TARGET = 102 };

enum word counter_word(enum counter counter)
{
    static const enum word words[COUNTER_COUNT] = {
        [COUNTER_VECTOR] = WORD_VMCNT, [COUNTER_EXPORT] = WORD_EXPCNT, [COUNTER_SCALAR] = WORD_LGKMCNT};
    return words[counter];
}

unsigned awaited_counters(const struct function *function, const struct node *node)
{
    unsigned counters = 0;
    for (unsigned counter = 0; node->action == DOES_WAIT_COUNTERS && counter < COUNTER_COUNT; counter++)
        counters |= (unsigned)!isa_awaited_count(&function->target, node->code, counter_word(counter))
                    << counter;
    return counters;
}

static unsigned counters_of_load(const struct function *function, const struct node *node)
{
    bool has_result = false;
    EACH_OPERAND (operand, node)
        has_result |= operand->writes && operand->field != WORD_NONE;
    if (!has_result)
        return 0;
    if (isa_roles(&function->target, node->code, node->operands, node->operand_count) & ROLE(PARAMETER_LOAD))
        return 1U << COUNTER_EXPORT;
    bool is_scalar = node->traits & (TRAIT_SMEM | TRAIT_LDS | TRAIT_FLAT | TRAIT_MESSAGE);
    return (node->traits & TRAIT_VMEM ? 1U << COUNTER_VECTOR : 0) | (is_scalar ? 1U << COUNTER_SCALAR : 0);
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
            counters = (counters & ~awaited_counters(function, node)) | counters_of_load(function, node);
        if (counters == at_end[index])
            continue;
        at_end[index] = (uint8_t)counters;
        for (const uint32_t *next = block->successors; next < block->successors + EDGE_COUNT; next++) {
            if (*next != NONE)
                worklist_add(&list, *next);
        }
    }
    return at_end;
}

/* Any of s0-s29 may be an argument of a call, and indexing may read any SGPR. `.exec_scratch` settles that
 * doubt for those that the source does not name. */
struct free_sgprs find_free_sgprs(const struct frame *frame, const struct register_set *live,
                                  const struct node *exit)
{
    struct free_sgprs sgprs = {.frame = frame, .exit = exit};
    struct reg scratch = frame->managed->scratch;
    for (unsigned reg = REG_S0; reg < SGPRS_OF_EVERY_TARGET; reg++) {
        bool is_stack_descriptor = reg < REG_S0 + 4 && !frame->is_flat;
        if (is_callee_saved(&frame->function->target, reg) || is_stack_descriptor ||
            (scratch.count && !registers_overlap(scratch, (struct reg){(uint16_t)reg, 1, HALF_NONE})))
            continue;
        bool is_live = registers_have(live, reg) && (!scratch.count || registers_have(&frame->named, reg));
        registers_put(is_live ? &sgprs.live : &sgprs.free, reg, true);
    }
    return sgprs;
}

static const char *list_sgprs(struct arena *arena, const struct register_set *set)
{
    struct buffer text = {.arena = arena};
    for (unsigned reg = REG_S0; reg < REG_VCC_LO; reg++) {
        struct reg run = {(uint16_t)reg, 0, HALF_NONE};
        for (; registers_have(set, reg); reg++)
            run.count++;
        if (!run.count)
            continue;
        buffer_add_string(&text, text.size ? ", " : "");
        register_print(run, &text);
    }
    return text.size ? buffer_string(&text) : "none";
}

static bool refuse_for_lack_of_sgprs(const struct free_sgprs *sgprs, unsigned count, const char *purpose)
{
    const struct frame *frame = sgprs->frame;
    bool has_scratch = frame->managed->scratch.count;
    location where = sgprs->exit ? node_where(sgprs->exit) : frame->managed->where;
    diag_error(FRAME_DIAGS(frame), where, "no %s is free to hold %s while the caller's registers are %s",
               count == 1 ? "SGPR" : "aligned SGPR pair", purpose, sgprs->exit ? "restored" : "saved");
    diag_note(FRAME_DIAGS(frame), where, "live here, of the caller-saved SGPRs%s: %s; %s",
              has_scratch ? " in .exec_scratch" : "", list_sgprs(frame->function->arena, &sgprs->live),
              has_scratch ? "widen .exec_scratch to caller-saved ones that are not, such as s[40:47]"
                          : "free some, or name unused ones with .exec_scratch");
    return false;
}

bool take_sgprs(struct free_sgprs *sgprs, unsigned count, const char *purpose, struct reg *taken)
{
    for (unsigned reg = REG_S0; reg < SGPRS_OF_EVERY_TARGET; reg += count) {
        if (!registers_have(&sgprs->free, reg) || !registers_have(&sgprs->free, reg + count - 1))
            continue;
        *taken = (struct reg){(uint16_t)reg, (uint8_t)count, HALF_NONE};
        registers_put_range(&sgprs->free, *taken, false);
        return true;
    }
    return refuse_for_lack_of_sgprs(sgprs, count, purpose);
}
