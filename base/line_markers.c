#include "base/line_markers.h"

#include "base/buffer.h"

enum { MOST_LINE_DIGITS = 9, MOST_OCTAL_DIGITS = 3 };

struct cursor {
    const char *at, *end;
};

/* A newline, once the text is used up. */
static char peek(const struct cursor *text)
{
    return (char)(text->at < text->end && *text->at && *text->at != '\r' ? *text->at : '\n');
}

static bool take(struct cursor *text, const char *word)
{
    const size_t length = strlen(word);
    const bool matches = (size_t)(text->end - text->at) >= length && memcmp(text->at, word, length) == 0;
    text->at += matches ? length : 0;
    return matches;
}

static void skip_any(struct cursor *text, const char *characters)
{
    while (strchr(characters, peek(text)))
        text->at++;
}

static bool take_number(struct cursor *text, uint32_t base, int most_digits, uint32_t *value)
{
    const char *start = text->at;
    for (*value = 0; text->at - start < most_digits && (uint32_t)(peek(text) - '0') < base; text->at++)
        *value = base * *value + (uint32_t)(*text->at - '0');
    return text->at > start;
}

/* After a backslash. An unknown escape keeps its backslash, which is then part of a Windows path. */
static char take_escape(struct cursor *text)
{
    uint32_t code;
    if (take_number(text, 8, MOST_OCTAL_DIGITS, &code))
        return (char)code;
    if (take(text, "n"))
        return '\n';
    if (take(text, "\""))
        return '"';
    take(text, "\\");
    return '\\';
}

/* After the opening quote. Returns NULL if the string has no end, or is empty. */
static const char *take_path(struct arena *arena, struct cursor *text)
{
    struct buffer path = {.arena = arena};
    while (peek(text) != '"' && peek(text) != '\n')
        buffer_add_char(&path, (char)(take(text, "\\") ? take_escape(text) : *text->at++));
    const char *copy = take(text, "\"") && path.size ? arena_string(arena, path.data, path.size) : NULL;
    arena_release(arena, path.data);
    return copy;
}

/* Only flags may follow the path, so that `# 2 "tiles" for each wave` stays a comment. */
bool read_line_marker(struct arena *arena, const char *at, const char *end, struct line_marker *marker)
{
    struct cursor text = {at, end};
    *marker = (struct line_marker){0};
    if (!take(&text, "#"))
        return false;
    skip_any(&text, " \t");
    const bool is_directive = take(&text, "line");
    skip_any(&text, " \t");
    if (!take_number(&text, 10, MOST_LINE_DIGITS, &marker->next_line))
        return false;
    skip_any(&text, " \t");
    if (!take(&text, "\""))
        return is_directive && peek(&text) == '\n';
    marker->path = take_path(arena, &text);
    marker->step = take(&text, " 1") ? MARKER_ENTERS : take(&text, " 2") ? MARKER_RETURNS : MARKER_STAYS;
    skip_any(&text, " \t34");
    return marker->path && peek(&text) == '\n';
}
