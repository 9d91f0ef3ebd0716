/* The table of rules, and the order in which they and the analyses run on each function. */
#include "passes/lint/lint.h"

#include "base/comments.h"
#include "passes/flow/stage.h"
#include "passes/flow/visit.h"
#include "passes/hazards/search.h"
#include "passes/lint/findings.h"

const struct lint_rule lint_rules[RULE_COUNT] = {
#include "passes/rules/table.h"
};

const struct lint_rule *lint_rule_named(const char *name)
{
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++) {
        if (strcmp(rule->name, name) == 0)
            return rule;
    }
    return NULL;
}

static void run_rules(struct lint_context *lint, bool with_masks)
{
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++) {
        const bool was_broken = lint->exec_is_broken;
        if (rule->needs_masks != with_masks || (with_masks && was_broken))
            continue;
        rule->check(lint);
        /* With no finding to show for it, the rules that are left out must not seem to have passed. */
        if (lint->exec_is_broken && !was_broken && lint->linter->silenced && !lint->linter->findings.count)
            function_give_up(lint->function, node_where(lint->linter->silenced),
                             "exec is unknown after the finding that is silenced here");
    }
}

/* Without a write of exec, a lane move or a pixel shader's helpers, every lane runs every instruction. */
static bool tells_lanes_apart(const struct function *function)
{
    EACH_REACHED (node, function) {
        if (node->writes_exec || node->action == DOES_WRITE_LANE || node->traits & TRAIT_INTERPOLATION)
            return true;
    }
    return function->stage == STAGE_PS;
}

/* Returns the masks of exec_lo, if there are any. */
static struct masks *check_masks(struct lint_context *lint)
{
    struct masks *low = NULL;
    struct function *function = lint->function;
    const unsigned halves = function->target.wave_size / 32;
    for (unsigned half = 0; half < halves && !lint->exec_is_broken; half++) {
        lint->masks = masks_analyse(function, half);
        if (!lint->masks)
            break;
        low = half ? low : lint->masks;
        run_rules(lint, true);
        if (!masks_within_budget(lint->masks))
            return NULL;
    }
    return low;
}

/* A managed function is promised its lanes, so a write that could not be checked stops the build. */
static void refuse_unchecked_writes(struct lint_context *lint)
{
    const struct function *function = lint->function;
    struct job *job = function->program->job;
    VEC_EACH (write, &lint->managed->wide_writes) {
        if (comment_allows(&job->sources, write->where, lint_rules[RULE_WWM_CLOBBER].name))
            continue;
        diag_error(
            &job->diags, write->where,
            "this writes %s in lanes that are off, and gfxas cannot tell whether they are needed; write "
            "a .wwm_vgpr name, or add '// gfxas: allow(wwm-clobber)' if they are not",
            register_name(lint, write->reg));
        diag_note(&job->diags, function->gave_up_where, "the lanes cannot be followed: %s",
                  function->gave_up ? function->gave_up : "exec is wrong in this function");
        return;
    }
}

static void check_function(struct function *function, struct managed *managed, void *context)
{
    struct linter *linter = context;
    const struct lint_options *options = linter->options;
    struct lint_context lint = {.function = function, .linter = linter, .managed = managed};
    run_rules(&lint, false);
    struct masks *masks = managed || tells_lanes_apart(function) ? check_masks(&lint) : NULL;
    report_findings(&lint);
    if (managed && (function->gave_up || lint.exec_is_broken))
        refuse_unchecked_writes(&lint);
    if (options->list && !masks && !function->gave_up)
        masks = masks_analyse(function, 0);
    if (options->list)
        options->list(function, function->gave_up ? NULL : masks, options->listing);

    /* Only now, since it does not hinder the other rules. */
    if (lint.hazards && lint.hazards->gave_up)
        function_give_up(function, lint.hazards->gave_up_where, lint.hazards->gave_up);
    if (!function->gave_up) {
        linter->counts->checked++;
        return;
    }
    linter->counts->not_checked++;
    diag_remark(&function->program->job->diags, WARNING_NOT_CHECKED,
                function->gave_up_where ? function->gave_up_where : function_where(function),
                "'%s' is not checked in full: %s", function_name(function), function->gave_up);
}

struct survey {
    struct linter linter;
    struct number_map managed_at; /* indices, by code_address */
};

static void lint_function(struct function *function, void *context)
{
    struct survey *survey = context;
    uint32_t index =
        *number_map_at(&survey->managed_at, code_address(function->section, function->nodes[0].offset));
    struct managed *managed = index == NUMBER_ABSENT ? NULL : function->program->managed.at[index];
    function_set_stage(function,
                       managed ? managed->stage : stated_stage(function, survey->linter.options->stage));
    check_function(function, managed, &survey->linter);
}

void lint_program(struct program *program, const struct lint_options *options, struct lint_counts *counts)
{
    struct arena *arena = &program->job->arena;
    struct survey survey = {{.options = options, .counts = counts, .causes.arena = arena}, {.arena = arena}};
    for (uint32_t i = 0; i < program->managed.count; i++) {
        const struct symbol *begin = program->managed.at[i]->begin;
        *number_map_at(&survey.managed_at, code_address(begin->section, begin->value)) = i;
    }
    visit_functions_with_copies(program, lint_function, &survey);
}

static void check_editable(struct function *function, struct editable *editable, void *linter)
{
    check_function(function, editable->managed, linter);
}

void lint_managed(struct program *program, const struct lint_options *options, struct lint_counts *counts)
{
    struct linter linter = {.options = options, .counts = counts, .causes.arena = &program->job->arena};
    visit_editable(program, is_managed_function, check_editable, &linter);
    forget_reading(program);
}
