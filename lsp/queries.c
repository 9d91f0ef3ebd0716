#include "lsp/queries.h"

#include <strings.h>

#include "lib/lookup.h"

/* The protocol's SymbolKind and CompletionItemKind. */
static const struct {
    int symbol, completion;
} kinds[] = {[NAME_INSTRUCTION] = {25, 14},
             [NAME_MACRO] = {6, 2},
             [NAME_FUNCTION] = {12, 3},
             [NAME_LABEL] = {20, 18},
             [NAME_CONSTANT] = {14, 21}};

static const char *word_text_of(const struct query *query)
{
    return arena_string(query->locator.arena, query->document->lines.text + query->word.start,
                        query->word.end - query->word.start);
}

/* Messages call an included file by the path that led to it. */
static const char *name_in_messages(struct query *query)
{
    const struct document *analysed = query->locator.analysed;
    VEC_EACH (path, &analysed->settings.dependencies.files) {
        if (analysed != query->document &&
            strcmp(full_path(query->locator.arena, analysed->directory, *path), query->document->path) == 0)
            return *path;
    }
    return query->document->path;
}

json_t *answer_hover(struct query *query)
{
    const struct lines *lines = &query->document->lines;
    struct buffer text = {.arena = query->locator.arena};
    struct known_name known;
    const bool is_name = find_known_name(query->program, word_text_of(query), &known);
    describe_name(query->program, word_text_of(query), &text);
    if (!is_name || known.kind == NAME_MACRO)
        describe_line(query->program, &query->locator.analysed->settings.request, name_in_messages(query),
                      line_of(lines, query->offset) + 1, &text);
    if (!text.size)
        return NULL;
    return json_pack("{s:{s:s, s:o}, s:o}", "contents", "kind", "markdown", "value",
                     json_from_text(text.data, text.size), "range", range_of(lines, query->word));
}

static bool spells(const struct lines *lines, struct span word, const char *name)
{
    return strlen(name) == word.end - word.start && memcmp(lines->text + word.start, name, strlen(name)) == 0;
}

/* A definition's place may be its directive, so the name is looked for on the rest of that line. */
static const struct open_file *locate_name(struct locator *locator, const struct known_name *name,
                                           struct span *span)
{
    const struct open_file *file = locate(locator, name->where, span);
    if (!file)
        return NULL;
    const uint32_t end = line_span(&file->lines, line_of(&file->lines, span->start)).end;
    for (struct span word = {span->start, span->start}; next_word(&file->lines, &word) && word.start < end;) {
        if (spells(&file->lines, word, name->text)) {
            *span = word;
            break;
        }
    }
    return file;
}

static const struct open_file *find_definition(struct query *query, struct span *span)
{
    struct known_name known;
    return find_known_name(query->program, word_text_of(query), &known)
               ? locate_name(&query->locator, &known, span)
               : NULL;
}

json_t *answer_definition(struct query *query)
{
    struct span span;
    const struct open_file *file = find_definition(query, &span);
    return file ? location_json(file, span) : NULL;
}

/* By spelling, so that uses count in macros that are never called and in branches of `.if` that are not
 * taken. */
json_t *answer_references(struct query *query)
{
    const struct document *analysed = query->locator.analysed;
    const char *name = word_text_of(query);
    const json_t *context = json_object_get(query->parameters, "context");
    struct span defined = {0};
    const struct open_file *skipped = json_is_false(json_object_get(context, "includeDeclaration"))
                                          ? find_definition(query, &defined)
                                          : NULL;
    struct names seen = {.arena = query->locator.arena};
    json_t *found = json_array();
    VEC_EACH (path, &analysed->files) {
        struct open_file file;
        const uint32_t earlier = seen.count;
        if (names_intern_string(&seen, *path)->number < earlier ||
            !open_file(analysed->workspace, query->locator.arena, *path, &file))
            continue;
        for (struct span word = {0}; next_word(&file.lines, &word);) {
            if (spells(&file.lines, word, name) &&
                !(skipped && word.start == defined.start && strcmp(skipped->uri, file.uri) == 0))
                json_array_append_new(found, location_json(&file, word));
        }
    }
    return found;
}

json_t *answer_outline(struct query *query)
{
    const known_names names = list_defined_names(query->program, query->locator.arena);
    json_t *outline = json_array();
    VEC_EACH (name, &names) {
        struct span span;
        const struct open_file *file = name->is_local ? NULL : locate_name(&query->locator, name, &span);
        if (file && file->uri == query->document->uri && spells(&file->lines, span, name->text))
            json_array_append_new(outline,
                                  json_pack("{s:o, s:i, s:o}", "name", json_from_string(name->text), "kind",
                                            kinds[name->kind].symbol, "location", location_json(file, span)));
    }
    return outline;
}

/* Only labels, or the `::` of a dual instruction, stand before a mnemonic. */
static bool starts_statement(const struct lines *lines, uint32_t offset)
{
    const uint32_t start = line_span(lines, line_of(lines, offset)).start;
    uint32_t before = offset;
    while (before > start && strchr(" \t", lines->text[before - 1]))
        before--;
    return before == start || (lines->text[before - 1] == ':' && before < offset);
}

json_t *answer_completion(struct query *query)
{
    const struct lines *lines = &query->document->lines;
    const struct span typed = {query->word.start, query->offset};
    const bool wants_statement = starts_statement(lines, typed.start);
    known_names names = list_defined_names(query->program, query->locator.arena);
    if (wants_statement)
        list_mnemonics(query->program, query->locator.arena, &names);
    json_t *items = json_array();
    VEC_EACH (name, &names) {
        if (wants_statement != (name->kind <= NAME_MACRO) ||
            strncasecmp(name->text, lines->text + typed.start, typed.end - typed.start) != 0)
            continue;
        json_array_append_new(items,
                              json_pack("{s:o, s:i, s:{s:o, s:o}}", "label", json_from_string(name->text),
                                        "kind", kinds[name->kind].completion, "textEdit", "range",
                                        range_of(lines, typed), "newText", json_from_string(name->text)));
    }
    return items;
}
