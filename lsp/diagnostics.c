#include "lsp/diagnostics.h"

#include "base/render.h"

struct located_file {
    const char *name;
    struct open_file *file; /* NULL if it cannot be read */
};

static const struct open_file *file_named(struct locator *locator, const char *name)
{
    VEC_EACH (known, &locator->files) {
        if (strcmp(known->name, name) == 0)
            return known->file;
    }
    struct open_file *file = ARENA_NEW(locator->arena, struct open_file);
    if (!open_file(locator->analysed->workspace, locator->arena,
                   full_path(locator->arena, locator->analysed->directory, name), file))
        file = NULL;
    *VEC_PUSH(locator->arena, &locator->files) = (struct located_file){name, file};
    return file;
}

/* A macro's arguments and the preprocessor move columns, so the word is looked for. Failing that, it is
 * the whole line. */
static struct span span_in(const struct lines *lines, const struct place *place)
{
    struct span line = line_span(lines, place->line - 1);
    const uint32_t column = place->column - 1, length = place_end_column(place) - place->column;
    const char *word = place->line_text + column;
    for (uint32_t shift = 0, size = line.end - line.start; shift <= size; shift++) {
        const uint32_t start = line.start + (column + shift) % (size + 1);
        if (start + length <= line.end && memcmp(lines->text + start, word, length) == 0)
            return (struct span){start, start + length};
    }
    line.start += (uint32_t)strspn(lines->text + line.start, " \t");
    return line;
}

const struct open_file *locate(struct locator *locator, location where, struct span *span)
{
    const struct place place = sources_place(&locator->analysed->job.sources, where);
    const struct open_file *file = place.line ? file_named(locator, place.file) : NULL;
    if (file)
        *span = span_in(&file->lines, &place);
    return file;
}

json_t *location_json(const struct open_file *file, struct span span)
{
    return json_pack("{s:s, s:o}", "uri", file->uri, "range", range_of(&file->lines, span));
}

static location led_here(struct sources *sources, location where)
{
    const location include = sources_marked_include(sources, where);
    return include ? include : sources_find(sources, where)->parent;
}

/* The innermost line of the document that led to `where`. */
static location first_in(struct locator *locator, const struct document *document, location where,
                         struct span *span)
{
    for (; where != NO_LOCATION; where = led_here(&locator->analysed->job.sources, where)) {
        const struct open_file *file = locate(locator, where, span);
        if (file && file->uri == document->uri)
            return where;
    }
    return NO_LOCATION;
}

static void add_related(struct locator *locator, json_t *related, location where, const char *message)
{
    struct span span;
    const struct open_file *file = locate(locator, where, &span);
    if (file)
        json_array_append_new(related, json_pack("{s:o, s:o}", "location", location_json(file, span),
                                                 "message", json_from_string(message)));
}

static json_t *convert(struct locator *locator, const struct document *document,
                       const struct diagnostic *diagnostic)
{
    static const int severities[] = {[SEVERITY_ERROR] = 1, [SEVERITY_WARNING] = 2, [SEVERITY_NOTE] = 3};
    struct job *job = &locator->analysed->job;
    struct span span;
    const location shown = first_in(locator, document, diagnostic->where, &span);
    if (!shown && document != locator->analysed)
        return NULL;
    if (!shown)
        span = line_span(&document->lines, 0);

    json_t *related = json_array();
    if (shown != diagnostic->where)
        add_related(locator, related, diagnostic->where, "it is here");
    else if (shown && sources_find(&job->sources, shown)->kind == SOURCE_EXPANSION)
        add_related(locator, related, sources_find(&job->sources, shown)->parent, "expanded here");
    const char *message = diagnostic->message;
    for (const struct diagnostic *note = diagnostic + 1; diag_is_attached_note(&job->diags, note); note++) {
        if (note->where == NO_LOCATION)
            message = arena_format(locator->arena, "%s\n%s", message, note->message);
        else
            add_related(locator, related, note->where, note->message);
    }
    return json_pack("{s:o, s:i, s:s*, s:s, s:o, s:o}", "range", range_of(&document->lines, span), "severity",
                     severities[diagnostic->severity], "code", diagnostic->rule, "source", "gfxas", "message",
                     json_from_string(message), "relatedInformation", related);
}

json_t *diagnostics_of(struct document *document, struct arena *arena)
{
    struct locator locator = {.analysed = outermost_document(document), .arena = arena};
    const struct diags *diags = &locator.analysed->job.diags;
    json_t *list = json_array();
    VEC_EACH (diagnostic, &diags->all) {
        if (!diag_is_attached_note(diags, diagnostic))
            json_array_append_new(list, convert(&locator, document, diagnostic));
    }
    return json_pack("{s:s, s:I, s:o}", "uri", document->uri, "version", document->version, "diagnostics",
                     list);
}
