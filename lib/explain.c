#include "lib/explain.h"

#include "base/suggestion.h"
#include "passes/lint/lint.h"

static void explain_rule(const struct lint_rule *rule, struct buffer *out)
{
    buffer_printf(out, "## %s\n\n%s", rule->name, rule->text);
}

static void explain_all(struct buffer *out)
{
    buffer_add_string(out,
                      "# Lint rules\n\n"
                      "`gfxas lint --explain all` prints this page, from the files in `passes/rules/`.\n\n"
                      "| rule | finding |\n| --- | --- |\n");
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++)
        buffer_printf(out, "| [%s](#%s) | %.*s |\n", rule->name, rule->name, (int)strcspn(rule->text, "\n"),
                      rule->text);
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++) {
        buffer_add_char(out, '\n');
        explain_rule(rule, out);
    }
}

static bool report_unknown(const char *name, struct diags *diags)
{
    struct suggestion suggestion = suggestion_start(name, strlen(name));
    const char *nearest = NULL;
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++) {
        if (suggestion_consider(&suggestion, rule->name, strlen(rule->name)))
            nearest = rule->name;
    }
    if (nearest)
        return diag_error(diags, NO_LOCATION, "no lint rule is named '%s'; did you mean '%s'?", name,
                          nearest);
    return diag_error(diags, NO_LOCATION, "no lint rule is named '%s'; '--explain all' lists them", name);
}

bool explain_rules(const char *name, struct buffer *out, struct diags *diags)
{
    const struct lint_rule *rule = lint_rule_named(name);
    if (rule)
        explain_rule(rule, out);
    else if (strcmp(name, "all") == 0)
        explain_all(out);
    else
        return report_unknown(name, diags);
    return true;
}
