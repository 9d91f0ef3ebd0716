#include "base/source.h"

#include <string.h>

#include "base/bisect.h"

location sources_add(struct sources *sources, struct source source)
{
    uint64_t start = 1;
    if (sources->all.count)
        start += (uint64_t)VEC_LAST(&sources->all)->start + VEC_LAST(&sources->all)->size;
    if (start + source.size >= UINT32_MAX)
        return NO_LOCATION;
    source.start = (location)start;
    *VEC_PUSH(sources->arena, &sources->all) = source;
    return source.start;
}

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

static const struct line_starts *lines_of(struct sources *sources, struct source *source)
{
    if (!source->line_index) {
        struct line_starts lines = {0};
        *VEC_PUSH(sources->arena, &lines.offsets) = 0;
        for (uint32_t offset = 0; offset < source->size; offset++) {
            if (ends_line(source, offset))
                *VEC_PUSH(sources->arena, &lines.offsets) = offset + 1;
        }
        *VEC_PUSH(sources->arena, &sources->line_starts) = lines;
        source->line_index = sources->line_starts.count;
    }
    return &sources->line_starts.at[source->line_index - 1];
}

static struct place place_within(struct sources *sources, struct source *source, location where)
{
    const struct line_starts *lines = lines_of(sources, source);
    uint32_t offset = where - source->start;
    uint32_t line = 1;
    BISECT(line, lines->offsets.count, i, lines->offsets.at[i] <= offset);
    uint32_t start = lines->offsets.at[line - 1];
    uint32_t end = line < lines->offsets.count ? lines->offsets.at[line] : source->size;
    while (end > start && (source->text[end - 1] == '\n' || source->text[end - 1] == '\r'))
        end--;
    return (struct place){source->name, line, offset - start + 1, source->text + start, end - start};
}

struct place sources_place(struct sources *sources, location where)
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
    return place;
}
