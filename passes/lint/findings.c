/* Collects what the rules find in a function: one finding for each cause, unless the user has allowed it. */
#include "passes/lint/findings.h"

#include <stdlib.h>

#include "base/comments.h"

struct remark {
    location where;
    const char *text;
};

struct finding {
    enum rule rule;
    const struct node *node;
    uint32_t sequence;
    bool is_ours; /* the fault shows in code that gfxas inserted */
    const char *message;
    VEC(struct remark) notes;
};

/* A number for the line where the text was written, which all expansions of a macro share. */
static uint64_t written_line(struct sources *sources, location where)
{
    uint32_t line = sources_physical_place(sources, where).line;
    if (!line)
        return where;
    const struct source *source = sources_find(sources, where);
    while (source->kind == SOURCE_EXPANSION)
        source = sources_find(sources, source->body);
    return source->start + line - 1;
}

static bool is_new_cause(struct lint_context *lint, enum rule rule, const struct node *cause)
{
    uint64_t line = written_line(&lint->function->program->job->sources, node_where(cause));
    uint32_t *seen = number_map_at(&lint->linter->causes, line * RULE_COUNT + rule);
    bool is_new = *seen == NUMBER_ABSENT;
    *seen = true;
    return is_new;
}

/* Inserted code answers for its wait states and for SCC towards the source's instructions too. But it is the
 * source that puts a copy, such as p_wwm's, where lanes are off. */
static bool is_in_inserted_code(enum rule rule, const struct node *node, const struct node *cause)
{
    if (rule == RULE_EXEC_NOT_RESTORED && node->traits & TRAIT_VALU)
        return false;
    return node->is_inserted ||
           (cause && cause->is_inserted && (rule == RULE_EXEC_HAZARD || rule == RULE_SCC_CLOBBERED));
}

bool finding(struct lint_context *lint, enum rule rule, const struct node *node, const struct node *cause,
             const char *format, ...)
{
    struct linter *linter = lint->linter;
    struct job *job = lint->function->program->job;
    struct arena *arena = lint->function->arena;
    const char *name = lint_rules[rule].name;
    const bool is_ours = is_in_inserted_code(rule, node, cause);
    bool wanted =
        is_ours || ((diags_wants(&job->diags, name) || (lint->managed && rule == RULE_WWM_CLOBBER)) &&
                    !comment_allows(&job->sources, node_where(node), name));
    linter->silenced = wanted ? NULL : node;
    /* Beyond its budget the mask analysis answers nothing that could be trusted. */
    bool founded = !lint->masks || lint->masks->space.work_left;
    linter->kept_last = wanted && founded && is_new_cause(lint, rule, cause ? cause : node);
    if (!linter->kept_last)
        return false;
    va_list arguments;
    va_start(arguments, format);
    struct finding found = {rule, node, linter->findings.count, is_ours,
                            .message = arena_vformat(arena, format, arguments)};
    va_end(arguments);
    *VEC_PUSH(arena, &linter->findings) = found;
    return true;
}

static void add_note(struct lint_context *lint, location where, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void add_note(struct lint_context *lint, location where, const char *format, va_list arguments)
{
    if (!lint->linter->kept_last)
        return;
    struct arena *arena = lint->function->arena;
    struct finding *last = VEC_LAST(&lint->linter->findings);
    *VEC_PUSH(arena, &last->notes) = (struct remark){where, arena_vformat(arena, format, arguments)};
}

void finding_note(struct lint_context *lint, const struct node *node, const char *format, ...)
{
    if (!node)
        return;
    va_list arguments;
    va_start(arguments, format);
    add_note(lint, node_where(node), format, arguments);
    va_end(arguments);
}

void finding_fix(struct lint_context *lint, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(lint, NO_LOCATION, format, arguments);
    va_end(arguments);
}

const char *register_name(struct lint_context *lint, struct reg reg)
{
    struct buffer name = {.arena = lint->function->arena};
    register_print(reg, &name);
    return buffer_string(&name);
}

static int compare_findings(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->node->offset != b->node->offset)
        return a->node->offset < b->node->offset ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

void report_findings(struct lint_context *lint)
{
    struct linter *linter = lint->linter;
    struct diags *diags = &lint->function->program->job->diags;
    if (linter->findings.count)
        qsort(linter->findings.at, linter->findings.count, sizeof *linter->findings.at, compare_findings);
    VEC_EACH (found, &linter->findings) {
        /* The halves of a wave may blame different writes for one fault. */
        if (found > linter->findings.at && found[-1].node == found->node &&
            !strcmp(found[-1].message, found->message))
            continue;
        linter->counts->findings++;
        const bool is_misuse = lint->managed && found->rule == RULE_WWM_CLOBBER;
        if (is_misuse)
            diag_error(diags, node_where(found->node), "%s; declare a register for it with .wwm_vgpr %%NAME",
                       found->message);
        else if (found->is_ours)
            diag_error(diags, node_where(found->node), "the code that gfxas inserts here would be wrong: %s",
                       found->message);
        else
            diag_warning(diags, lint_rules[found->rule].name, node_where(found->node), "%s", found->message);
        VEC_EACH (note, &found->notes)
            diag_note(diags, note->where, "%s", note->text);
    }
    *linter = (struct linter){.options = linter->options,
                              .counts = linter->counts,
                              .causes = linter->causes,
                              .callees = linter->callees};
}
