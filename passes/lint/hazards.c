#include "passes/lint/hazards.h"

#include "passes/hazards/search.h"
#include "passes/lint/findings.h"

static void note_first(struct lint_context *lint, const struct violation *violation)
{
    const struct hazard *hazard = violation->hazard;
    if (hazard->first_does || !violation->first) {
        finding_note(lint, violation->first, "%s", hazard->first_does);
        return;
    }
    const bool writes =
        hazard->first.pick & PICK_WRITTEN && node_writes(violation->first, violation->reg.first);
    finding_note(lint, violation->first, "%s is %s here", register_name(lint, violation->reg),
                 writes ? "written" : "read");
}

static void note_between(struct lint_context *lint, const struct violation *violation)
{
    const enum hazard_shape shape = violation->hazard->shape;
    if (shape == HAZARD_REWRITTEN)
        finding_note(lint, violation->between, "%s is written here", register_name(lint, violation->reg));
    else
        finding_note(lint, violation->between, "%s",
                     shape == HAZARD_FORWARDING ? "exec changes here, before the other source is written"
                                                : "this stands between the two");
}

static void name_cure(struct lint_context *lint, const struct violation *violation)
{
    const struct target *target = &lint->function->target;
    const struct instruction *then = violation->then->code;
    unsigned value;
    const enum word field = violation_field(violation, &value);
    if (field != WORD_NONE) {
        finding_fix(lint, "give the %s %s:%u", isa_name(then), word_text(field), value);
        return;
    }
    struct instruction cure[MAX_CURE_LENGTH];
    struct buffer text = {.arena = lint->function->arena};
    const unsigned length = hazard_cure(violation->hazard, target, then, violation->missing, cure);
    const bool repeats = violation->hazard->needs_separate_nops && length > 1;
    for (unsigned i = 0; i < (repeats ? 1 : length); i++) {
        buffer_add_string(&text, i ? "' and '" : "");
        isa_print(target, &cure[i], NULL, &text);
    }
    finding_fix(lint, "insert '%s'%s before the %s", buffer_string(&text),
                repeats ? arena_format(text.arena, " %u times", length) : "",
                violation->is_in_callee ? "call" : isa_name(then));
}

static void report(struct lint_context *lint, enum rule rule, const struct violation *violation)
{
    const struct hazard *hazard = violation->hazard;
    const char *processor = lint->function->target.processor->name;
    /* One cure serves all that follow the same earlier instruction. */
    const struct node *cause = violation->between ? violation->between : violation->first,
                      *then = violation->then;
    /* Across a call, the caller answers for inserted code too. */
    if (violation->call && (then->is_inserted || (cause && cause->is_inserted)))
        cause = then = violation->call;
    /* What must follow the source's instruction directly is the source's to write. */
    if (hazard->cure == CURE_NONE && then->is_inserted && cause && !cause->is_inserted)
        then = cause;
    if (violation->first && hazard->cure == CURE_NOPS) {
        const unsigned needed = hazard_wait_states(hazard, violation->first->code);
        finding(lint, rule, then, cause, "%s: %s needs %u wait state%s here, and gets %u", hazard->danger,
                processor, needed, needed == 1 ? "" : "s", needed - violation->missing);
    } else {
        finding(lint, rule, then, cause, "on %s, %s", processor, hazard->danger);
    }
    note_first(lint, violation);
    note_between(lint, violation);
    finding_note(lint, violation->call, "the call between the two is here");
    if (hazard->advice)
        finding_fix(lint, "%s", hazard->advice);
    else
        name_cure(lint, violation);
}

void report_hazards(struct lint_context *lint, enum rule rule)
{
    struct linter *linter = lint->linter;
    struct arena *arena = &lint->function->program->job->arena;
    if (!linter->callees)
        linter->callees = arena_copy(arena, &(struct callees){.arena = arena}, sizeof *linter->callees);
    if (!lint->hazards) {
        lint->hazards = ARENA_NEW(lint->function->arena, struct violations);
        *lint->hazards = find_hazards(lint->function, REPORT_HAZARDS, NULL, linter->callees, 0);
    }
    VEC_EACH (violation, &lint->hazards->all) {
        if (violation->hazard->is_about_exec == (rule == RULE_EXEC_HAZARD))
            report(lint, rule, violation);
    }
}
