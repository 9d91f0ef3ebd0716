#include "lsp/text.h"

#include "base/bisect.h"
#include "base/source.h"
#include "base/utf8.h"

struct lines split_lines(struct arena *arena, const char *text, size_t size)
{
    struct lines lines = {.text = text, .size = (uint32_t)size};
    *VEC_PUSH(arena, &lines.starts) = 0;
    for (uint32_t at = 0; at < size; at++) {
        if (text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n'))
            *VEC_PUSH(arena, &lines.starts) = at + 1;
    }
    return lines;
}

struct span line_span(const struct lines *lines, uint32_t line)
{
    if (line >= lines->starts.count)
        return (struct span){lines->size, lines->size};
    struct span span = {lines->starts.at[line],
                        line + 1 < lines->starts.count ? lines->starts.at[line + 1] : lines->size};
    while (span.end > span.start && (lines->text[span.end - 1] == '\n' || lines->text[span.end - 1] == '\r'))
        span.end--;
    return span;
}

uint32_t line_of(const struct lines *lines, uint32_t offset)
{
    uint32_t next = 1;
    BISECT(next, lines->starts.count, i, lines->starts.at[i] <= offset);
    return next - 1;
}

/* Steps over one character, and returns its units in UTF-16. */
static unsigned step(const struct lines *lines, uint32_t *offset)
{
    const struct character character = utf8_read(lines->text + *offset, lines->size - *offset);
    *offset += character.length ? character.length : 1;
    return character.length && character.code > UINT16_MAX ? 2 : 1;
}

uint32_t offset_of(const struct lines *lines, const json_t *position)
{
    const json_int_t line = json_integer_value(json_object_get(position, "line"));
    json_int_t units = json_integer_value(json_object_get(position, "character"));
    struct span span = line_span(lines, line < 0 || line > UINT32_MAX ? UINT32_MAX : (uint32_t)line);
    while (units > 0 && span.start < span.end)
        units -= step(lines, &span.start);
    return span.start;
}

static json_t *position_of(const struct lines *lines, uint32_t offset)
{
    const uint32_t line = line_of(lines, offset);
    int units = 0;
    for (uint32_t at = lines->starts.at[line]; at < offset;)
        units += (int)step(lines, &at);
    return json_pack("{s:i, s:i}", "line", (int)line, "character", units);
}

json_t *range_of(const struct lines *lines, struct span span)
{
    return json_pack("{s:o, s:o}", "start", position_of(lines, span.start), "end",
                     position_of(lines, span.end));
}

struct span word_at(const struct lines *lines, uint32_t offset)
{
    struct span word = {offset, offset};
    while (word.start && is_name_character(lines->text[word.start - 1]))
        word.start--;
    while (is_name_character(lines->text[word.end]))
        word.end++;
    return word;
}

/* The end of the comment or string that starts here, or else the next byte. */
static const char *skip_other(const char *at, const char *end)
{
    if (at[0] == ';' || (at[0] == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *close = strstr(at + 2, "*/");
        return close ? close + 2 : end;
    }
    if (*at++ != '"')
        return at;
    while (*at && !strchr("\"\r\n", *at))
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at + (*at == '"');
}

bool next_word(const struct lines *lines, struct span *word)
{
    const char *at = lines->text + word->end, *end = lines->text + lines->size;
    while (at < end && !is_name_character(*at))
        at = skip_other(at, end);
    *word = word_at(lines, (uint32_t)(at - lines->text));
    return at < end;
}
