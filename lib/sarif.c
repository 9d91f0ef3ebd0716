/* Findings are results, with their notes and macro trail as related locations. All else, such as an input's
 * errors or a function that was not checked, is a notification. */
#include "lib/sarif.h"

#include "base/json_text.h"
#include "base/render.h"
#include "base/uri.h"
#include "config.h"
#include "passes/lint/lint.h"

struct sarif {
    struct job *job;
    const struct request *request;
};

static json_t *message_of(const char *text)
{
    return json_pack("{s:o}", "text", json_from_string(text));
}

static json_t *artifact_of(const struct sarif *sarif, const char *path)
{
    return json_pack("{s:s}", "uri", uri_of_path(&sarif->job->arena, path));
}

/* Code is named FILE:FUNCTION, or FILE[INDEX]:FUNCTION. Empty if the name starts with no input's. */
static const char *file_of_code(const struct sarif *sarif, const char *name)
{
    const char *longest = "";
    VEC_EACH (input, &sarif->request->inputs) {
        size_t length = strlen(input->path);
        if (length > strlen(longest) && strncmp(name, input->path, length) == 0)
            longest = input->path;
    }
    return longest;
}

static json_t *address_of(const struct sarif *sarif, const struct place *place)
{
    struct arena *arena = &sarif->job->arena;
    const char *file = file_of_code(sarif, place->file), *colon = strchr(place->file + strlen(file), ':');
    return json_pack("{s:o, s:{s:s, s:o, s:o}}", "artifactLocation", artifact_of(sarif, file), "address",
                     "kind", "instruction", "fullyQualifiedName",
                     json_from_string(arena_format(arena, "%s+0x%x", place->file, place->column)), "name",
                     json_from_string(arena_format(arena, "%s+0x%x", colon ? colon + 1 : "", place->column)));
}

static json_t *column_of(const struct place *place)
{
    json_int_t column = 1;
    for (uint32_t at = 0; at + 1 < place->column && at < place->line_length; at++)
        column += ((unsigned char)place->line_text[at] & 0xc0) != 0x80;
    return json_integer(column);
}

/* In an expansion or below a line marker, a column is not one of the file's. */
static json_t *place_of(const struct sarif *sarif, location where)
{
    struct sources *sources = &sarif->job->sources;
    const struct place place = sources_place(sources, where);
    if (!place.line)
        return address_of(sarif, &place);
    const bool has_column = sources_find(sources, where)->kind == SOURCE_FILE && !place.is_marked;
    return json_pack("{s:o, s:{s:I, s:o*}}", "artifactLocation", artifact_of(sarif, place.file), "region",
                     "startLine", (json_int_t)place.line, "startColumn",
                     has_column ? column_of(&place) : NULL);
}

/* What results and notifications share. A note with no place, such as the fix, joins the message. */
static json_t *with_diagnostic(const struct sarif *sarif, json_t *object, const struct diagnostic *diagnostic)
{
    static const char *const levels[] = {
        [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};
    const char *message = diagnostic->message;
    for (const struct diagnostic *note = diagnostic + 1; diag_is_attached_note(&sarif->job->diags, note);
         note++) {
        if (note->where == NO_LOCATION)
            message = arena_format(&sarif->job->arena, "%s; %s", message, note->message);
    }
    json_put(&object, "level", json_string(levels[diagnostic->severity]));
    json_put(&object, "message", message_of(message));
    if (diagnostic->where != NO_LOCATION)
        json_put(&object, "locations",
                 json_pack("[{s:o}]", "physicalLocation", place_of(sarif, diagnostic->where)));
    else if (diagnostic->binary)
        json_put(&object, "locations",
                 json_pack("[{s:{s:o}}]", "physicalLocation", "artifactLocation",
                           artifact_of(sarif, diagnostic->binary)));
    return object;
}

static void add_related(const struct sarif *sarif, json_t **related, location where, const char *message)
{
    json_put(related, NULL,
             json_pack("{s:I, s:o, s:o}", "id", (json_int_t)json_array_size(*related), "physicalLocation",
                       place_of(sarif, where), "message", message_of(message)));
}

static json_t *trail_and_notes(const struct sarif *sarif, const struct diagnostic *diagnostic)
{
    const struct sources *sources = &sarif->job->sources;
    json_t *related = json_array();
    for (const struct source *source = sources_find(sources, diagnostic->where); source && source->parent;
         source = sources_find(sources, source->parent))
        add_related(sarif, &related, source->parent,
                    arena_format(&sarif->job->arena, "'%s' is %s here", source->name,
                                 source->kind == SOURCE_FILE ? "included" : "expanded"));
    for (const struct diagnostic *note = diagnostic + 1; diag_is_attached_note(&sarif->job->diags, note);
         note++) {
        if (note->where != NO_LOCATION)
            add_related(sarif, &related, note->where, note->message);
    }
    return related;
}

/* A lint rule's, or a named fault of the input. A warning about the options has no place. */
static bool is_finding(const struct diagnostic *diagnostic)
{
    if (!diagnostic->rule)
        return false;
    return diagnostic->is_finding || lint_rule_named(diagnostic->rule) ||
           (diagnostic->severity != SEVERITY_NOTE && diagnostic->where != NO_LOCATION);
}

static json_t *results_of(const struct sarif *sarif)
{
    json_t *results = json_array();
    VEC_EACH (diagnostic, &sarif->job->diags.all) {
        if (!is_finding(diagnostic))
            continue;
        const struct lint_rule *rule = lint_rule_named(diagnostic->rule);
        json_t *result = json_pack("{s:s, s:o*}", "ruleId", diagnostic->rule, "ruleIndex",
                                   rule ? json_integer(rule - lint_rules) : NULL);
        result = with_diagnostic(sarif, result, diagnostic);
        json_put(&result, "relatedLocations", trail_and_notes(sarif, diagnostic));
        json_put(&results, NULL, result);
    }
    return results;
}

static json_t *notifications_of(const struct sarif *sarif)
{
    json_t *notifications = json_array();
    VEC_EACH (diagnostic, &sarif->job->diags.all) {
        if (is_finding(diagnostic) || diag_is_attached_note(&sarif->job->diags, diagnostic))
            continue;
        json_t *notification =
            diagnostic->rule ? json_pack("{s:{s:s}}", "descriptor", "id", diagnostic->rule) : json_object();
        json_put(&notifications, NULL, with_diagnostic(sarif, notification, diagnostic));
    }
    return notifications;
}

static json_t *describe_tool(void)
{
    json_t *rules = json_array();
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++)
        json_put(&rules, NULL,
                 json_pack("{s:s, s:{s:s%}, s:{s:s, s:s}}", "id", rule->name, "shortDescription", "text",
                           rule->text, strcspn(rule->text, "\n"), "help", "text", rule->text, "markdown",
                           rule->text));
    return json_pack("{s:{s:s, s:s, s:o}}", "driver", "name", PACKAGE_NAME, "version", PACKAGE_VERSION,
                     "rules", rules);
}

void write_sarif(struct job *job, const struct request *request, bool completed, struct buffer *out)
{
    static const char schema[] =
        "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
    const struct sarif sarif = {job, request};
    json_t *invocation = json_pack("{s:b, s:o}", "executionSuccessful", completed,
                                   "toolExecutionNotifications", notifications_of(&sarif));
    json_t *run = json_pack("{s:o, s:[o], s:s, s:o}", "tool", describe_tool(), "invocations", invocation,
                            "columnKind", "unicodeCodePoints", "results", results_of(&sarif));
    json_write(json_pack("{s:s, s:s, s:[o]}", "$schema", schema, "version", "2.1.0", "runs", run),
               JSON_INDENT(2), out);
    buffer_add_char(out, '\n');
}
