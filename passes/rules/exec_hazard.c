/* Does the hardware get the time that it needs around each change of exec?
 *
 * Needs:   the control-flow graph, and the rows of isa/effects/hazards.c that have a message.
 * Reports: the second instruction of a pair that stands too close on some path, with a note at the first, and
 *          the instruction to insert.
 * Limits:  those of the hazard search. */
#include "passes/hazards/search.h"
#include "passes/lint/rule.h"

static void report(struct lint_context *lint, const struct node *node, const struct violation *violation)
{
    const struct hazard *hazard = violation->hazard;
    const struct target *target = &lint->function->target;
    /* One cure serves all that follow the same first instruction. */
    const struct node *cause = violation->between ? violation->between : violation->first;
    if (hazard->wait_states)
        finding(lint, RULE_EXEC_HAZARD, node, cause, "%s: %s needs %u wait states here, and gets %u",
                hazard->danger, target->processor->name, hazard->wait_states,
                hazard->wait_states - violation->missing);
    else
        finding(lint, RULE_EXEC_HAZARD, node, cause, "on %s, %s", target->processor->name, hazard->danger);
    finding_note(lint, violation->first, "%s", hazard->first_does);
    finding_note(lint, violation->between, "exec changes here, before the other source is written");
    struct buffer cure = {.arena = lint->function->arena};
    isa_print(target, violation->cure, NULL, &cure);
    finding_fix(lint, "insert '%.*s' before the %s", (int)cure.size, cure.data, isa_name(node->code));
}

void check_exec_hazard(struct lint_context *lint)
{
    const struct function *function = lint->function;
    struct hazard_search *search = hazard_search_new(function, LINT_HAZARDS, NULL);
    if (!search)
        return;
    struct violation violations[MAX_HAZARDS];
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        unsigned count = hazards_at(search, node, violations);
        for (unsigned i = 0; i < count; i++)
            report(lint, node, &violations[i]);
    }
}

/* For the manual:
 *
 * An instruction comes too soon after, or before, a change to exec.
 *
 * The hardware does not interlock every use of exec. Without the wait states or the wait instruction
 * that the processor needs, an instruction can act under the wrong mask, often only under load. The
 * finding names the cure for the processor.
 *
 * Every path counts, the way round a loop too. Hazards that do not involve exec are not checked.
 *
 * Faulty, with `-mcpu=gfx900`:
 *
 * ```asm
 *   v_cmpx_lt_f32 vcc, 0, v0
 *   v_mov_b32_dpp v1, v0 row_shr:1             // may still see the old exec
 *   global_store_dword v2, v1, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   v_cmpx_lt_f32 vcc, 0, v0
 *   s_nop 4                                    // five wait states
 *   v_mov_b32_dpp v1, v0 row_shr:1
 *   global_store_dword v2, v1, s[0:1]
 *   s_endpgm
 * ```
 */
