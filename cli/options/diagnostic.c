/* The options for warnings and errors. As in clang, a rule need not exist: build scripts name clang's. */
#include "base/suggestion.h"
#include "cli/options/tables.h"
#include "lib/vocabulary.h"

/* NULL if `typed` is one of our names, or like none of them. */
static const char *intended_rule(const char *typed)
{
    struct suggestion suggestion = suggestion_start(typed, strlen(typed));
    const char *nearest = NULL, *name;
    for (enum vocabulary names = WARNING_NAMES; names <= RULE_NAMES; names++) {
        for (unsigned index = 0; (name = vocabulary_word(names, index)); index++) {
            if (strcmp(name, typed) == 0)
                return NULL;
            if (suggestion_consider(&suggestion, name, strlen(name)))
                nearest = name;
        }
    }
    return nearest;
}

/* The warning waits, since a later option may silence it. */
static void check_spelling(struct settings *settings, const char *rule)
{
    const char *intended = intended_rule(rule);
    if (intended)
        *VEC_PUSH(&settings->job->arena, &settings->option_warnings) = (struct option_warning){
            WARNING_UNKNOWN_WARNING_OPTION,
            arena_format(&settings->job->arena, "no rule is named '%s'; did you mean '%s'?", rule, intended)};
}

OPTION_HANDLER(show_untidy)
{
    settings->job->diags.shows_untidy = option->variant;
    return true;
}

OPTION_HANDLER(permit_harm)
{
    settings->job->diags.permissive = option->variant;
    return true;
}

OPTION_HANDLER(silence_warnings)
{
    settings->job->diags.silence_warnings = true;
    return true;
}

OPTION_HANDLER(silence_rule)
{
    check_spelling(settings, value);
    *VEC_PUSH(&settings->job->arena, &settings->job->diags.silenced_rules) = value;
    return true;
}

OPTION_HANDLER(show_rule)
{
    struct diags *diags = &settings->job->diags;
    struct suggestion suggestion = suggestion_start(value, strlen(value));
    if (suggestion_consider(&suggestion, "error", strlen("error")))
        return diag_error(diags, NO_LOCATION, "unknown option '-W%s'; did you mean '-Werror'?", value);
    check_spelling(settings, value);
    uint32_t kept = 0;
    VEC_EACH (rule, &diags->silenced_rules) {
        if (strcmp(*rule, value) != 0)
            diags->silenced_rules.at[kept++] = *rule;
    }
    diags->silenced_rules.count = kept;
    return true;
}

OPTION_HANDLER(set_severity)
{
    struct diags *diags = &settings->job->diags;
    check_spelling(settings, value);
    if (*value)
        *VEC_PUSH(diags->arena, &diags->severities) = (struct rule_severity){value, option->variant};
    else
        diags->warnings_are_errors = option->variant == SEVERITY_ERROR;
    return true;
}

OPTION_HANDLER(set_error_limit)
{
    int64_t limit;
    if (!parse_integer(value, &limit) || limit < 0 || limit > UINT32_MAX)
        return bad_value(settings, option, value, "a count, or 0 for no limit");
    settings->job->diags.error_limit = (uint32_t)limit;
    return true;
}

OPTION_HANDLER(set_colour)
{
    settings->colour = option->variant;
    return true;
}

OPTION_HANDLER(choose_colour)
{
    settings->colour = strcmp(value, "auto") == 0    ? COLOUR_AUTO
                       : strcmp(value, "never") == 0 ? COLOUR_NEVER
                                                     : COLOUR_ALWAYS;
    return settings->colour != COLOUR_ALWAYS || !*value || strcmp(value, "always") == 0 ||
           bad_value(settings, option, value, "always, never or auto");
}

const struct option diagnostic_options[] = {
    GROUP("Diagnostics", FOR_ALL),
    {"-w", silence_warnings, .help = "show no warnings"},
    {"--no-warn", silence_warnings, .help = NULL},
    {"-Wextra", show_untidy, true, .help = "also warn of what is untidy, but has no effect"},
    {"-Wno-extra", show_untidy, false, .unlisted = true},
    {"-fpermissive", permit_harm, true,
     .help = "turn errors marked [RULE] into warnings, and write LLVM's bytes"},
    {"-fno-permissive", permit_harm, false, .unlisted = true},
    {"-Wno-RULE", silence_rule, .joined_after = 4, .help = "do not show messages marked [RULE]"},
    {"-W[RULE]", show_rule, .joined_after = 1, .help = "undo -Wno-RULE"},
    {"-Werror[=RULE]", set_severity, SEVERITY_ERROR, .help = "treat all warnings, or RULE's, as errors"},
    {"--fatal-warnings", set_severity, SEVERITY_ERROR, .unlisted = true},
    {"-Wno-error[=RULE]", set_severity, SEVERITY_WARNING,
     .help = "undo -Werror, or make RULE's errors warnings"},
    {"-ferror-limit=N", set_error_limit, .help = "stop after N errors; default 20, 0 for no limit"},
    {"-fcolor-diagnostics", set_colour, COLOUR_ALWAYS, .help = "colour; the default is on for a terminal"},
    {"-fno-color-diagnostics", set_colour, COLOUR_NEVER, .help = NULL},
    {"-fdiagnostics-color[=WHEN]", choose_colour, .unlisted = true},
    {"-fno-diagnostics-color", set_colour, COLOUR_NEVER, .unlisted = true},
    {0},
};
