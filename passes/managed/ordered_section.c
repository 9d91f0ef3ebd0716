/* Which early exits must leave an ordered section (POPS)?
 *
 * Before gfx11, a wave that has chosen a packer must send MSG_ORDERED_PS_DONE before it ends, and only once.
 * It may send it without having chosen one (Mesa's "Primitive Ordered Pixel Shading").
 *
 * Tracks:  whether on some path the section is open, and whether on some path the message is sent.
 * Reports: a discard where both hold, or where the shader's last export may be made. */
#include "isa/effects/accesses.h"
#include "passes/flow/dataflow.h"
#include "passes/managed/plan.h"
#include "passes/masks/queries.h"

enum { MAY_BE_OPEN = 1, MAY_BE_LEFT = 2, MAY_BE_EXPORTED = 4 };

struct ordered_section {
    const struct function *function;
    bool calls_may_leave;
    uint8_t *states; /* by node */
};

static bool is_last_export(const struct node *node)
{
    return node->traits & TRAIT_EXPORT && isa_field(node->code, WORD_DONE);
}

static void step(void *context, const struct node *node, void *state)
{
    const struct ordered_section *section = context;
    const struct target *target = &section->function->target;
    uint8_t *facts = state;
    if (isa_enters_ordered_section(target, node->code))
        *facts |= MAY_BE_OPEN;
    else if (isa_leaves_ordered_section(target, node->code))
        *facts = (*facts & MAY_BE_EXPORTED) | MAY_BE_LEFT;
    else if (node->traits & TRAIT_CALL && section->calls_may_leave && *facts & MAY_BE_OPEN)
        *facts |= MAY_BE_LEFT;
    if (is_last_export(node))
        *facts |= MAY_BE_EXPORTED;
    section->states[node_index(section->function, node)] = *facts;
}

/* A section that is waited for or left here, but not seen to be entered, is open from the start: an earlier
 * part of the shader chose the packer, or a write of all of MODE does. */
static const uint8_t *find_states(const struct function *function)
{
    struct ordered_section section = {function, false,
                                      ARENA_ARRAY(function->arena, uint8_t, function->node_count)};
    uint8_t *at_start = ARENA_ARRAY(function->arena, uint8_t, function->blocks.count);
    bool enters = false, waits = false, leaves = false;
    EACH_REACHED (node, function) {
        enters |= isa_enters_ordered_section(&function->target, node->code);
        waits |= node_reads(node, REG_POPS_EXITING_WAVE_ID);
        leaves |= isa_leaves_ordered_section(&function->target, node->code);
    }
    section.calls_may_leave = !leaves;
    at_start[0] = !enters && (waits || leaves) ? MAY_BE_OPEN : 0;
    if (function->stage == STAGE_PS || enters || waits || leaves)
        dataflow_solve(function, &(struct dataflow){FORWARD, sizeof *at_start, step, .context = &section},
                       at_start);
    return section.states;
}

const bool *find_ordered_discards(struct plan *plan)
{
    const struct function *function = plan->function;
    const uint8_t *states = find_states(function);
    bool *is_ordered = ARENA_ARRAY(function->arena, bool, function->node_count);
    struct instruction message;
    const bool has_message = isa_ordered_section_exit(&function->target, &message);
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (action_at(plan, at) != DOES_P_KILL && action_at(plan, at) != DOES_P_DEMOTE)
            continue;
        is_ordered[at] = states[at] & MAY_BE_OPEN;
        if (states[at] & MAY_BE_EXPORTED)
            PLAN_ERROR(plan, at,
                       "the wave may end here with a null export, but it may have made its last export "
                       "already; discard before the export that has 'done'");
        else if (is_ordered[at] && states[at] & MAY_BE_LEFT && has_message)
            PLAN_ERROR(
                plan, at,
                "the wave may end here, and must send MSG_ORDERED_PS_DONE exactly once, but it may or may "
                "not have done so; discard before anything that may send it, or after all paths have");
    }
    return is_ordered;
}

/* The waves that overlap this one go on from here, and must see what it has read and written as done. */
void leave_ordered_section(struct plan *plan, lines *list)
{
    const struct target *target = &plan->function->target;
    struct instruction *code = ARENA_ARRAY(plan->function->arena, struct instruction, COUNTER_COUNT + 1);
    const unsigned count =
        isa_build_waits(target, isa_zero_counts(target, ALL_COUNTERS & ~(1U << COUNTER_EXP)), code);
    for (unsigned i = 0; i < count; i++)
        add_line(plan, list,
                 (struct line){.ready = &code[i], .why = "the ordered section's accesses must be over"});
    if (isa_ordered_section_exit(target, &code[count]))
        add_line(plan, list, (struct line){.ready = &code[count], .why = "leave the ordered section"});
}
