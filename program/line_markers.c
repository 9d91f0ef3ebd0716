#include "program/line_markers.h"

#include "base/bisect.h"
#include "base/buffer.h"

enum { MAX_LINE_DIGITS = 9 };

/* Returns NULL if the string has no end, or is no path. */
static const char *read_path(struct arena *arena, const char *at, const char *end)
{
    struct buffer path = {.arena = arena};
    for (; at < end && *at && *at != '"'; at++) {
        at += *at == '\\' && at + 1 < end;
        buffer_add_char(&path, *at);
    }
    return at < end && *at == '"' && path.size ? buffer_string(&path) : NULL;
}

/* `at` follows the "# ". */
static bool read_marker(struct arena *arena, const char *at, const char *end, struct line_marker *marker)
{
    const char *digits = at;
    for (; at < end && at < digits + MAX_LINE_DIGITS && *at >= '0' && *at <= '9'; at++)
        marker->next_line = 10 * marker->next_line + (uint32_t)(*at - '0');
    if (at == digits || end - at < 2 || at[0] != ' ' || at[1] != '"')
        return false;
    marker->path = read_path(arena, at + 2, end);
    return marker->path;
}

line_markers find_line_markers(struct sources *sources, const struct source *file)
{
    line_markers markers = {0};
    const char *end = file->text + file->size;
    for (const char *at = file->text; (at = memchr(at, '#', (size_t)(end - at))); at++) {
        if ((at > file->text && at[-1] != '\n' && at[-1] != '\r') || at + 1 == end || at[1] != ' ')
            continue;
        const struct place place = sources_place(sources, file->start + (uint32_t)(at - file->text));
        struct line_marker marker = {.line = place.line};
        if (read_marker(sources->arena, at + 2, place.line_text + place.line_length, &marker))
            *VEC_PUSH(sources->arena, &markers) = marker;
    }
    return markers;
}

void follow_line_markers(const line_markers *markers, struct place *place)
{
    uint32_t above = 0;
    BISECT(above, markers->count, i, markers->at[i].line < place->line);
    if (!above)
        return;
    const struct line_marker *marker = &markers->at[above - 1];
    place->file = marker->path;
    place->line = marker->next_line + (place->line - marker->line - 1);
}
