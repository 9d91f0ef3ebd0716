/* A block of YAML in assembly source to a metadata tree, through libyaml's events. */
#include <yaml.h>

#include "program/metadata/metadata.h"

struct reader {
    struct job *job;
    location start;
    const char *text;
    size_t characters, bytes; /* before the last place that was asked for */
    yaml_parser_t parser;
    yaml_event_t event;
    VEC(struct metadata_node) pending; /* the contents of the lists and maps that are open */
    struct metadata_node *root;
};

/* ---- From assembly to plain YAML. Bytes are only blanked, so that places keep their locations. ---- */

/* The quote that closes the string at `quote` on the same line, or else `quote` itself. */
static char *skip_string(char *quote, const char *line_end)
{
    for (char *at = quote + 1; at < line_end; at++) {
        bool escapes = *quote == '"' ? *at == '\\' : *at == '\'' && at[1] == '\'';
        if (escapes)
            at++;
        else if (*at == *quote)
            return at;
    }
    return quote;
}

static bool is_blank(char character)
{
    return character == ' ' || character == '\t';
}

/* Comments of either language go. A tab in the indentation counts as one space, as it does in LLVM. */
static void clean_line(char *line, char *line_end)
{
    char *at = line;
    for (; at < line_end && (is_blank(*at) || *at == '-'); at++)
        if (*at == '\t')
            *at = ' ';
    const char *content = at;
    for (; (at += strcspn(at, "\"';/#\n")) < line_end; at++) {
        bool starts_word = at == line || is_blank(at[-1]);
        if (*at == '"' || (*at == '\'' && (at == content || starts_word || strchr("[{,", at[-1])))) {
            at = skip_string(at, line_end);
        } else if (*at == ';' || (*at == '/' && at[1] == '/') || (*at == '#' && starts_word)) {
            memset(at, ' ', (size_t)(line_end - at));
            return;
        }
    }
}

static char *clean_block(struct arena *arena, const char *text, size_t size)
{
    char *copy = arena_string(arena, text, size);
    for (char *line = copy, *end = copy + size; line < end;) {
        char *line_end = memchr(line, '\n', (size_t)(end - line));
        line_end = line_end ? line_end : end;
        clean_line(line, line_end);
        line = line_end + 1;
    }
    return copy;
}

/* ---- From events to nodes ---- */

/* libyaml counts characters, and a location counts bytes. */
static location location_of_mark(struct reader *reader, yaml_mark_t mark)
{
    if (mark.index < reader->characters)
        reader->characters = reader->bytes = 0;
    for (; reader->characters < mark.index && reader->text[reader->bytes]; reader->characters++) {
        do
            reader->bytes++;
        while ((reader->text[reader->bytes] & 0xc0) == 0x80);
    }
    return reader->start + (location)reader->bytes;
}

static location here(struct reader *reader)
{
    return location_of_mark(reader, reader->event.start_mark);
}

static bool report_syntax(struct reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    struct diags *diags = &reader->job->diags;
    if (parser->error == YAML_MEMORY_ERROR)
        arena_exhausted(&reader->job->arena);
    location where = parser->error == YAML_READER_ERROR ? reader->start + (location)parser->problem_offset
                                                        : location_of_mark(reader, parser->problem_mark);
    diag_error(diags, where, "the metadata is not valid YAML: %s", parser->problem);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        diag_note(diags, location_of_mark(reader, parser->context_mark), "%s that starts here",
                  parser->context);
    return false;
}

static bool advance(struct reader *reader)
{
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) || report_syntax(reader);
}

/* Quotes do not make a string in LLVM's reading, so "12" is a number. Only a tag does: `!str 12`. */
static bool apply_tag(struct reader *reader, const char *tag, const struct metadata_node *string,
                      struct metadata_node *node)
{
    bool integer = node->kind == METADATA_SIGNED || node->kind == METADATA_UNSIGNED;
    bool fits = true;
    if (strcmp(tag, "!int") == 0) {
        fits = integer;
    } else if (strcmp(tag, "!bool") == 0) {
        fits = node->kind == METADATA_BOOLEAN;
    } else if (strcmp(tag, "!float") == 0) {
        fits = integer || node->kind == METADATA_FLOAT;
        *node = (struct metadata_node){METADATA_FLOAT, node->where, .real = strtod(string->text, NULL)};
    } else if (strcmp(tag, "!nil") == 0) {
        *node = (struct metadata_node){.kind = METADATA_NIL, .where = node->where};
    } else if (strcmp(tag, YAML_STR_TAG) != 0) {
        *node = *string;
    }
    return fits || diag_error(&reader->job->diags, node->where, "this value is no %s", tag);
}

static bool read_scalar(struct reader *reader, bool is_key, struct metadata_node *node)
{
    const char *value = (const char *)reader->event.data.scalar.value;
    const char *tag = (const char *)reader->event.data.scalar.tag;
    uint32_t length = (uint32_t)reader->event.data.scalar.length;
    if (!length && !is_key && reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE) {
        *node = (struct metadata_node){.kind = METADATA_ARRAY, .where = here(reader)};
        return true;
    }
    struct metadata_node string = {METADATA_STRING, here(reader), length,
                                   .text = arena_string(&reader->job->arena, value, length)};
    *node = metadata_scalar(string.text, length, string.where);
    return !tag || is_key || apply_tag(reader, tag, &string, node);
}

static bool finish_map(struct reader *reader, struct metadata_node *map)
{
    struct diags *diags = &reader->job->diags;
    map->count /= 2;
    metadata_sort(map->entries, map->count);
    for (uint32_t i = 1; i < map->count; i++) {
        const struct metadata_node *earlier = &map->entries[i - 1].key, *key = &map->entries[i].key;
        if (metadata_compare_keys(earlier, key) == 0) {
            diag_error(diags, key->where, "this key appears twice in one map");
            diag_note(diags, earlier->where, "it first appears here");
            return false;
        }
    }
    return true;
}

static bool read_node(struct reader *reader, unsigned depth, bool is_key, struct metadata_node *node);

static bool read_collection(struct reader *reader, unsigned depth, struct metadata_node *node)
{
    struct arena *arena = &reader->job->arena;
    bool is_map = reader->event.type == YAML_MAPPING_START_EVENT;
    *node = (struct metadata_node){.kind = is_map ? METADATA_MAP : METADATA_ARRAY, .where = here(reader)};
    if (depth == MAX_METADATA_DEPTH)
        return diag_error(&reader->job->diags, node->where, "metadata may nest %d deep at most",
                          MAX_METADATA_DEPTH);
    for (;; node->count++) {
        if (!advance(reader))
            return false;
        if (reader->event.type == YAML_MAPPING_END_EVENT || reader->event.type == YAML_SEQUENCE_END_EVENT)
            break;
        struct metadata_node child;
        if (!read_node(reader, depth + 1, is_map && node->count % 2 == 0, &child))
            return false;
        *VEC_PUSH(arena, &reader->pending) = child;
    }
    reader->pending.count -= node->count;
    if (node->count) /* An entry is two nodes, so one copy serves both kinds. */
        node->items =
            arena_copy(arena, &reader->pending.at[reader->pending.count], node->count * sizeof *node);
    return !is_map || finish_map(reader, node);
}

/* Reads the node that the current event starts. */
static bool read_node(struct reader *reader, unsigned depth, bool is_key, struct metadata_node *node)
{
    struct diags *diags = &reader->job->diags;
    if (reader->event.type == YAML_SCALAR_EVENT)
        return read_scalar(reader, is_key, node);
    if (reader->event.type == YAML_ALIAS_EVENT)
        return diag_error(diags, here(reader), "metadata cannot use YAML aliases; write the value out");
    if (is_key)
        return diag_error(diags, here(reader), "a key must be a name or a number");
    return read_collection(reader, depth, node);
}

/* As in LLVM, whatever follows the first document is ignored. */
static void read_document(void *context)
{
    struct reader *reader = context;
    do {
        if (!advance(reader))
            return;
    } while (reader->event.type == YAML_STREAM_START_EVENT ||
             reader->event.type == YAML_DOCUMENT_START_EVENT);
    struct metadata_node root = metadata_map(NULL, 0, reader->start);
    if (reader->event.type == YAML_STREAM_END_EVENT || read_node(reader, 0, false, &root))
        reader->root = arena_copy(&reader->job->arena, &root, sizeof root);
}

struct metadata_node *metadata_read_yaml(struct job *job, const char *text, size_t size, location where)
{
    struct arena *scratch = arena_child(&job->arena);
    const char *yaml = clean_block(scratch, text, size);
    struct reader reader = {.job = job, .start = where, .text = yaml};
    if (!yaml_parser_initialize(&reader.parser))
        arena_exhausted(&job->arena);
    yaml_parser_set_encoding(&reader.parser, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)yaml, size);

    bool had_memory = arena_try(&job->arena, read_document, &reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    arena_reset(scratch);
    if (!had_memory)
        arena_exhausted(&job->arena);
    return reader.root;
}
