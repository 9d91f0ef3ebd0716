#include "base/comments.h"

#include <ctype.h>
#include <string.h>

static void skip_blanks(struct excerpt *text)
{
    while (text->at < text->end && isblank((unsigned char)*text->at))
        text->at++;
}

bool excerpt_take(struct excerpt *text, const char *word)
{
    skip_blanks(text);
    size_t length = strlen(word);
    bool matches = (size_t)(text->end - text->at) >= length && memcmp(text->at, word, length) == 0;
    text->at += matches ? length : 0;
    return matches;
}

struct excerpt excerpt_take_name(struct excerpt *text)
{
    skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end &&
           (isalnum((unsigned char)*text->at) || *text->at == '-' || *text->at == '_'))
        text->at++;
    return (struct excerpt){start, text->at};
}

bool excerpt_spells(struct excerpt text, const char *word)
{
    return excerpt_take(&text, word) && text.at == text.end;
}

bool excerpt_find_request(struct excerpt *text, const char *request)
{
    static const char mark[] = "gfxas";
    const size_t length = strlen(mark);
    const char *colon;
    while (text->at < text->end && (colon = memchr(text->at, ':', (size_t)(text->end - text->at)))) {
        bool marked = (size_t)(colon - text->at) >= length && memcmp(colon - length, mark, length) == 0;
        text->at = colon + 1;
        if (marked && excerpt_take(text, request) && excerpt_take(text, "("))
            return true;
    }
    return false;
}

static bool line_allows(struct excerpt line, const char *rule)
{
    while (excerpt_find_request(&line, "allow")) {
        do {
            if (excerpt_spells(excerpt_take_name(&line), rule))
                return true;
        } while (excerpt_take(&line, ","));
    }
    return false;
}

bool comment_allows(struct sources *sources, location where, const char *rule)
{
    for (; where != NO_LOCATION; where = sources_find(sources, where)->parent) {
        struct place place = sources_place(sources, where);
        if (place.line &&
            line_allows((struct excerpt){place.line_text, place.line_text + place.line_length}, rule))
            return true;
    }
    return false;
}
