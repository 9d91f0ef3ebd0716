/* Which SGPRs may the saves and restores touch? */
#include "passes/managed/frame/frame.h"

/* Any of s0-s29 may be an argument of a call, and indexing may read any SGPR. `.exec_scratch` settles that
 * doubt for those that the source does not name. */
struct free_sgprs find_free_sgprs(const struct frame *frame, const struct register_set *live,
                                  const struct node *exit)
{
    struct free_sgprs sgprs = {.frame = frame, .exit = exit};
    struct reg scratch = frame->managed->scratch;
    for (unsigned reg = REG_S0; reg < target_free_sgprs(&frame->function->target); reg++) {
        bool is_stack_descriptor = reg < REG_STACK_DESCRIPTOR + 4 && !frame->is_flat;
        if (is_callee_saved(&frame->function->target, reg) || is_stack_descriptor ||
            (scratch.count && !registers_overlap(scratch, (struct reg){(uint16_t)reg, 1, HALF_NONE})))
            continue;
        bool is_live = registers_have(live, reg) && (!scratch.count || registers_have(&frame->named, reg));
        registers_put(is_live ? &sgprs.live : &sgprs.free, reg, true);
    }
    return sgprs;
}

const char *list_sgprs(struct arena *arena, const struct register_set *set)
{
    struct buffer text = {.arena = arena};
    for (unsigned reg = REG_S0; reg < REG_VCC_LO; reg++) {
        struct reg run = {(uint16_t)reg, 0, HALF_NONE};
        for (; reg < REG_VCC_LO && registers_have(set, reg); reg++)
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
    diag_error(frame->diags, where, "no %s is free to hold %s while the caller's registers are %s",
               count == 1 ? "SGPR" : "aligned SGPR pair", purpose, sgprs->exit ? "restored" : "saved");
    diag_note(frame->diags, where, "live here, of the caller-saved SGPRs%s: %s; %s",
              has_scratch ? " in .exec_scratch" : "", list_sgprs(frame->function->arena, &sgprs->live),
              has_scratch ? "widen .exec_scratch to caller-saved ones that are not, such as s[40:47]"
                          : "free some, or name unused ones with .exec_scratch");
    return false;
}

bool take_sgprs(struct free_sgprs *sgprs, unsigned count, const char *purpose, struct reg *taken)
{
    for (unsigned reg = REG_S0; reg < target_free_sgprs(&sgprs->frame->function->target); reg += count) {
        if (!registers_have(&sgprs->free, reg) || !registers_have(&sgprs->free, reg + count - 1))
            continue;
        *taken = (struct reg){(uint16_t)reg, (uint8_t)count, HALF_NONE};
        registers_put_range(&sgprs->free, *taken, false);
        return true;
    }
    return refuse_for_lack_of_sgprs(sgprs, count, purpose);
}
