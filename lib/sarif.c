/* Findings are results, with their notes and macro trail as related locations. All else, such as an input's
 * errors or a function that was not checked, is a notification. */
#include "lib/sarif.h"

#include <ctype.h>

#include "base/json.h"
#include "config.h"
#include "passes/lint/lint.h"

struct sarif {
    struct json json;
    struct job *job;
    const struct request *request;
};

static const char *const levels[] = {
    [SEVERITY_NOTE] = "note", [SEVERITY_WARNING] = "warning", [SEVERITY_ERROR] = "error"};

static void add_text(struct json *json, const char *key, const char *text, size_t length)
{
    json_begin_object(json, key);
    json_text(json, "text", text, length);
    json_end_object(json);
}

static void add_message(struct json *json, const char *text)
{
    add_text(json, "message", text, strlen(text));
}

/* Without empty and "." segments, and with ".." only at the start of a relative path (SARIF 3.10.2). */
static const char *canonical_path(struct arena *arena, const char *path)
{
    const bool absolute = path[0] == '/';
    struct buffer out = {.arena = arena};
    size_t names = 0;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && names) {
            while (out.data[--out.size] != '/')
                continue;
            names--;
        } else if (dots != 1 && !(dots == 2 && absolute)) {
            buffer_printf(&out, "/%.*s", (int)length, path);
            names += dots != 2;
        }
    }
    return buffer_string(&out) + (!absolute && out.size);
}

static void add_artifact(struct sarif *sarif, const char *path)
{
    struct buffer uri = {.arena = &sarif->job->arena};
    if (path[0] == '/')
        buffer_add_string(&uri, "file://");
    path = canonical_path(uri.arena, path);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++) {
        if (isalnum(*at) || strchr("/-._~", *at))
            buffer_add_char(&uri, (char)*at);
        else
            buffer_printf(&uri, "%%%02X", *at);
    }
    json_begin_object(&sarif->json, "artifactLocation");
    json_string(&sarif->json, "uri", buffer_string(&uri));
    json_end_object(&sarif->json);
    arena_release(uri.arena, uri.data);
}

/* Code is named FILE:FUNCTION, or FILE[INDEX]:FUNCTION. */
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

static void add_address(struct sarif *sarif, const struct place *place)
{
    struct json *json = &sarif->json;
    const char *file = file_of_code(sarif, place->file), *colon = strchr(place->file + strlen(file), ':');
    add_artifact(sarif, file);
    json_begin_object(json, "address");
    json_string(json, "kind", "instruction");
    json_string(json, "fullyQualifiedName",
                arena_format(&sarif->job->arena, "%s+0x%x", place->file, place->column));
    json_string(json, "name",
                arena_format(&sarif->job->arena, "%s+0x%x", colon ? colon + 1 : "", place->column));
    json_end_object(json);
}

/* In an expansion or below a line marker, a column is not one of the file's. */
static void add_region(struct sarif *sarif, const struct place *place, bool with_column)
{
    struct json *json = &sarif->json;
    add_artifact(sarif, place->file);
    json_begin_object(json, "region");
    json_integer(json, "startLine", place->line);
    if (with_column) {
        uint32_t column = 1;
        for (uint32_t at = 0; at + 1 < place->column && at < place->line_length; at++)
            column += ((unsigned char)place->line_text[at] & 0xc0) != 0x80;
        json_integer(json, "startColumn", column);
    }
    json_end_object(json);
}

static void add_place(struct sarif *sarif, location where)
{
    struct sources *sources = &sarif->job->sources;
    struct place place = sources_place(sources, where);
    json_begin_object(&sarif->json, "physicalLocation");
    if (place.line)
        add_region(sarif, &place, sources_find(sources, where)->kind == SOURCE_FILE && !place.is_marked);
    else
        add_address(sarif, &place);
    json_end_object(&sarif->json);
}

static bool is_attached_note(const struct sarif *sarif, const struct diagnostic *diagnostic)
{
    return diagnostic <= VEC_LAST(&sarif->job->diags.all) && diagnostic->severity == SEVERITY_NOTE &&
           !diagnostic->rule;
}

/* What results and notifications share. A note with no place, such as the fix, joins the message. */
static void add_diagnostic(struct sarif *sarif, const struct diagnostic *diagnostic)
{
    struct json *json = &sarif->json;
    const char *message = diagnostic->message;
    for (const struct diagnostic *note = diagnostic + 1; is_attached_note(sarif, note); note++) {
        if (note->where == NO_LOCATION)
            message = arena_format(&sarif->job->arena, "%s; %s", message, note->message);
    }
    json_string(json, "level", levels[diagnostic->severity]);
    add_message(json, message);
    if (diagnostic->where == NO_LOCATION)
        return;
    json_begin_array(json, "locations");
    json_begin_object(json, NULL);
    add_place(sarif, diagnostic->where);
    json_end_object(json);
    json_end_array(json);
}

static void add_related(struct sarif *sarif, uint32_t id, location where, const char *message)
{
    json_begin_object(&sarif->json, NULL);
    json_integer(&sarif->json, "id", id);
    add_place(sarif, where);
    add_message(&sarif->json, message);
    json_end_object(&sarif->json);
}

static void add_trail_and_notes(struct sarif *sarif, const struct diagnostic *diagnostic)
{
    const struct sources *sources = &sarif->job->sources;
    uint32_t id = 0;
    json_begin_array(&sarif->json, "relatedLocations");
    for (const struct source *source = sources_find(sources, diagnostic->where); source && source->parent;
         source = sources_find(sources, source->parent))
        add_related(sarif, id++, source->parent,
                    arena_format(&sarif->job->arena, "'%s' is %s here", source->name,
                                 source->kind == SOURCE_FILE ? "included" : "expanded"));
    for (const struct diagnostic *note = diagnostic + 1; is_attached_note(sarif, note); note++) {
        if (note->where != NO_LOCATION)
            add_related(sarif, id++, note->where, note->message);
    }
    json_end_array(&sarif->json);
}

/* A lint rule's, or a named fault of the input. A warning about the options has no place. */
static bool is_finding(const struct diagnostic *diagnostic)
{
    if (!diagnostic->rule)
        return false;
    return lint_rule_named(diagnostic->rule) ||
           (diagnostic->severity != SEVERITY_NOTE && diagnostic->where != NO_LOCATION);
}

static void add_results(struct sarif *sarif)
{
    struct json *json = &sarif->json;
    json_begin_array(json, "results");
    VEC_EACH (diagnostic, &sarif->job->diags.all) {
        if (!is_finding(diagnostic))
            continue;
        const struct lint_rule *rule = lint_rule_named(diagnostic->rule);
        json_begin_object(json, NULL);
        json_string(json, "ruleId", diagnostic->rule);
        if (rule)
            json_integer(json, "ruleIndex", rule - lint_rules);
        add_diagnostic(sarif, diagnostic);
        add_trail_and_notes(sarif, diagnostic);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_invocation(struct sarif *sarif, bool completed)
{
    struct json *json = &sarif->json;
    json_begin_array(json, "invocations");
    json_begin_object(json, NULL);
    json_boolean(json, "executionSuccessful", completed);
    json_begin_array(json, "toolExecutionNotifications");
    VEC_EACH (diagnostic, &sarif->job->diags.all) {
        if (is_finding(diagnostic) || is_attached_note(sarif, diagnostic))
            continue;
        json_begin_object(json, NULL);
        if (diagnostic->rule) {
            json_begin_object(json, "descriptor");
            json_string(json, "id", diagnostic->rule);
            json_end_object(json);
        }
        add_diagnostic(sarif, diagnostic);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_array(json);
}

static void add_tool(struct json *json)
{
    json_begin_object(json, "tool");
    json_begin_object(json, "driver");
    json_string(json, "name", PACKAGE_NAME);
    json_string(json, "version", PACKAGE_VERSION);
    json_begin_array(json, "rules");
    for (const struct lint_rule *rule = lint_rules; rule < lint_rules + RULE_COUNT; rule++) {
        json_begin_object(json, NULL);
        json_string(json, "id", rule->name);
        add_text(json, "shortDescription", rule->text, strcspn(rule->text, "\n"));
        json_begin_object(json, "help");
        json_string(json, "text", rule->text);
        json_string(json, "markdown", rule->text);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    json_end_object(json);
}

void write_sarif(struct job *job, const struct request *request, bool completed, struct buffer *out)
{
    struct sarif sarif = {{.out = out}, job, request};
    struct json *json = &sarif.json;
    json_begin_object(json, NULL);
    json_string(json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json");
    json_string(json, "version", "2.1.0");
    json_begin_array(json, "runs");
    json_begin_object(json, NULL);
    add_tool(json);
    add_invocation(&sarif, completed);
    json_string(json, "columnKind", "unicodeCodePoints");
    add_results(&sarif);
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);
}
