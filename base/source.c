#include "base/source.h"

#include <string.h>

#include "base/bisect.h"
#include "base/line_markers.h"
#include "base/utf8.h"

/* The lines from one marker to the next. */
struct marked_lines {
    uint32_t marker_line, first_line;
    const char *path;
    location include; /* the marker that entered this file */
};

/* It grows only as far as places are asked for. */
struct line_index {
    uint32_t size; /* of the text that it covers */
    VEC(uint32_t) starts;
    VEC(struct marked_lines) marked;
};

static struct source *find(const struct sources *sources, location where)
{
    uint32_t next = 1;
    BISECT(next, sources->all.count, i, sources->all.at[i].start <= where);
    return &sources->all.at[next - 1];
}

const struct source *sources_find(const struct sources *sources, location where)
{
    return where == NO_LOCATION ? NULL : find(sources, where);
}

bool source_is_repetition(const struct source *source)
{
    return strcmp(source->name, ".rept") == 0 || strcmp(source->name, ".irp") == 0 ||
           strcmp(source->name, ".irpc") == 0;
}

static bool ends_line(const struct source *source, uint32_t offset)
{
    const char *at = source->text + offset;
    return *at == '\n' || (*at == '\r' && (offset + 1 == source->size || at[1] != '\n'));
}

static uint32_t line_at(const struct line_index *index, uint32_t offset)
{
    uint32_t line = 1;
    BISECT(line, index->starts.count, i, index->starts.at[i] <= offset);
    return line;
}

/* NULL if no marker is above the line. */
static const struct marked_lines *marked_around(const struct line_index *index, uint32_t line)
{
    uint32_t above = 0;
    BISECT(above, index->marked.count, i, index->marked.at[i].marker_line < line);
    return above ? &index->marked.at[above - 1] : NULL;
}

static location include_around(const struct line_index *index, uint32_t offset)
{
    const struct marked_lines *marked = marked_around(index, line_at(index, offset));
    return marked ? marked->include : NO_LOCATION;
}

/* For the line that ends where the index does. */
static void note_marker(struct arena *arena, const struct source *file, struct line_index *index)
{
    const uint32_t start = *VEC_LAST(&index->starts);
    struct line_marker marker;
    if (!read_line_marker(arena, file->text + start, file->text + index->size, &marker))
        return;
    struct marked_lines marked = {.path = file->name};
    if (index->marked.count)
        marked = *VEC_LAST(&index->marked);
    marked.marker_line = index->starts.count;
    marked.first_line = marker.next_line;
    if (marker.path)
        marked.path = marker.path;
    if (marker.step == MARKER_ENTERS)
        marked.include = file->start + start;
    else if (marker.step == MARKER_RETURNS && marked.include)
        marked.include = include_around(index, marked.include - file->start);
    *VEC_PUSH(arena, &index->marked) = marked;
}

static struct line_index *index_of(struct sources *sources, struct source *source)
{
    if (!source->line_index) {
        struct line_index empty = {0};
        *VEC_PUSH(sources->arena, &empty.starts) = 0;
        *VEC_PUSH(sources->arena, &sources->line_indexes) = empty;
        source->line_index = sources->line_indexes.count;
    }
    return &sources->line_indexes.at[source->line_index - 1];
}

static void index_next_byte(struct arena *arena, const struct source *source, struct line_index *index)
{
    if (!ends_line(source, index->size++))
        return;
    if (source->kind == SOURCE_FILE)
        note_marker(arena, source, index);
    *VEC_PUSH(arena, &index->starts) = index->size;
}

static const struct line_index *index_up_to(struct sources *sources, struct source *source, location where)
{
    struct line_index *index = index_of(sources, source);
    while (index->size < where - source->start)
        index_next_byte(sources->arena, source, index);
    return index;
}

static const struct line_index *index_up_to_line(struct sources *sources, struct source *source,
                                                 uint32_t line)
{
    struct line_index *index = index_of(sources, source);
    while (index->starts.count < line && index->size < source->size)
        index_next_byte(sources->arena, source, index);
    return index;
}

static struct place place_within(struct sources *sources, struct source *source, location where)
{
    const struct line_index *index = index_up_to(sources, source, where);
    const uint32_t offset = where - source->start, line = line_at(index, offset);
    const uint32_t start = index->starts.at[line - 1];
    uint32_t end = line < index->starts.count ? index->starts.at[line] - 1 : index->size;
    while (end < source->size && !ends_line(source, end))
        end++;
    while (end > start && source->text[end - 1] == '\r')
        end--;
    return (struct place){source->name, line, offset - start + 1, source->text + start, end - start, false};
}

/* Sets `*file` to the index of the file in which the place lies, if it lies in one. */
static struct place locate(struct sources *sources, location where, const struct line_index **file)
{
    if (where == NO_LOCATION)
        return (struct place){0};
    struct source *source = find(sources, where);
    if (source->kind == SOURCE_CODE)
        return (struct place){.file = source->name, .column = where - source->start};
    struct place place = place_within(sources, source, where);
    while (source->kind == SOURCE_EXPANSION) {
        location body = source->body;
        source = find(sources, body);
        place.file = source->name;
        place.line += place_within(sources, source, body).line - 1;
    }
    *file = index_up_to_line(sources, source, place.line);
    return place;
}

struct place sources_physical_place(struct sources *sources, location where)
{
    const struct line_index *file;
    return locate(sources, where, &file);
}

struct place sources_place(struct sources *sources, location where)
{
    const struct line_index *file = NULL;
    struct place place = locate(sources, where, &file);
    const struct marked_lines *marked = file ? marked_around(file, place.line) : NULL;
    if (!marked)
        return place;
    const uint32_t line = marked->first_line + (place.line - marked->marker_line - 1);
    place.file = marked->path;
    place.line = line ? line : 1; /* line 0 would mean machine code */
    place.is_marked = true;
    return place;
}

location sources_marked_include(struct sources *sources, location where)
{
    struct source *source = where == NO_LOCATION ? NULL : find(sources, where);
    if (!source || source->kind != SOURCE_FILE)
        return NO_LOCATION;
    return include_around(index_up_to(sources, source, where), where - source->start);
}

uint32_t place_end_column(const struct place *place)
{
    if (place->column > place->line_length)
        return place->column;
    const char *start = place->line_text + place->column - 1, *end = place->line_text + place->line_length;
    const char *at = start + (*start == '-' || *start == '%' || *start == '"');
    while (at < end && *start != '"' && is_name_character(*at))
        at++;
    const bool opens = at < end && (*start == '"' || *at == '[');
    const char *close = opens ? memchr(at, *start == '"' ? '"' : ']', (size_t)(end - at)) : NULL;
    if (close)
        at = close + 1;
    const uint32_t first_length = utf8_read(start, (size_t)(end - start)).length;
    return place->column + (at > start ? (uint32_t)(at - start) : first_length ? first_length : 1);
}
