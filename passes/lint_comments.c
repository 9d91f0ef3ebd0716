/* The lexer drops comments, so these are found in the source text, and only when they are asked for. */
#include "passes/lint_comments.h"

#include <ctype.h>
#include <string.h>

struct excerpt {
    const char *at, *end;
};

static bool is_line_break(char character)
{
    return character == '\n' || character == '\r';
}

static void skip_blanks(struct excerpt *text)
{
    while (text->at < text->end && isblank((unsigned char)*text->at))
        text->at++;
}

/* Steps over blanks, and over `word` if that is next. */
static bool take(struct excerpt *text, const char *word)
{
    skip_blanks(text);
    size_t length = strlen(word);
    bool matches = (size_t)(text->end - text->at) >= length && memcmp(text->at, word, length) == 0;
    text->at += matches ? length : 0;
    return matches;
}

static struct excerpt take_name(struct excerpt *text)
{
    skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end &&
           (isalnum((unsigned char)*text->at) || *text->at == '-' || *text->at == '_'))
        text->at++;
    return (struct excerpt){start, text->at};
}

static bool spells(struct excerpt text, const char *word)
{
    return take(&text, word) && text.at == text.end;
}

/* Steps to just after the next "gfxas: REQUEST(". */
static bool find_request(struct excerpt *text, const char *request)
{
    static const char mark[] = "gfxas";
    const size_t length = strlen(mark);
    const char *colon;
    while (text->at < text->end && (colon = memchr(text->at, ':', (size_t)(text->end - text->at)))) {
        bool marked = (size_t)(colon - text->at) >= length && memcmp(colon - length, mark, length) == 0;
        text->at = colon + 1;
        if (marked && take(text, request) && take(text, "("))
            return true;
    }
    return false;
}

static bool line_allows(struct excerpt line, const char *rule)
{
    while (find_request(&line, "allow")) {
        do {
            if (spells(take_name(&line), rule))
                return true;
        } while (take(&line, ","));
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

enum stage stage_named(const char *name, size_t length)
{
    static const char *const names[] = {[STAGE_KERNEL] = "kernel", [STAGE_PS] = "ps", [STAGE_FUNC] = "func"};
    for (enum stage stage = STAGE_KERNEL; stage < COUNT_OF(names); stage++) {
        if (spells((struct excerpt){name, name + length}, names[stage]))
            return stage;
    }
    return STAGE_UNKNOWN;
}

/* Blank lines, comments and the directives that declare a function may stand between it and its comment. */
static bool is_preamble(struct excerpt line)
{
    if (take(&line, "//") || take(&line, ";") || take(&line, "#") || take(&line, "/*") || take(&line, "*"))
        return true;
    if (!take(&line, "."))
        return line.at == line.end;
    struct excerpt directive = take_name(&line);
    return !take(&line, ":") && !spells(directive, "size") && !take(&directive, "end");
}

static const char *line_start(const struct source *source, const char *at)
{
    while (at > source->text && !is_line_break(at[-1]))
        at--;
    return at;
}

static const char *preamble_start(const struct source *source, location first)
{
    const char *start = line_start(source, source->text + (first - source->start));
    while (start > source->text) {
        struct excerpt line = {line_start(source, start - 1), start - 1};
        if (!is_preamble(line))
            break;
        start = line.at;
    }
    return start;
}

/* The end of the line of `source` that holds `last` or brought it in; with no such line, of the source. */
static const char *body_end(const struct sources *sources, const struct source *source, location last)
{
    while (last != NO_LOCATION && sources_find(sources, last) != source)
        last = sources_find(sources, last)->parent;
    const char *end = source->text + source->size;
    const char *at = last == NO_LOCATION ? end : source->text + (last - source->start);
    while (at < end && !is_line_break(*at))
        at++;
    return at;
}

static location last_instruction(const struct function *function)
{
    const struct node *node = &function->nodes[function->node_count - 1];
    while (node > function->nodes + function->entry && node->block == NONE)
        node--;
    return node_where(node);
}

enum stage stated_stage(struct function *function, enum stage otherwise)
{
    const struct sources *sources = &function->program->job->sources;
    const location last = last_instruction(function);
    location first = function_where(function);
    for (const struct source *source; (source = sources_find(sources, first)) && source->text;
         first = source->parent) {
        struct excerpt text = {preamble_start(source, first), body_end(sources, source, last)};
        if (!find_request(&text, "stage"))
            continue;
        struct excerpt name = take_name(&text);
        enum stage stage = stage_named(name.at, (size_t)(name.end - name.at));
        if (stage == STAGE_UNKNOWN)
            function_give_up(function, source->start + (location)(name.at - source->text),
                             "this comment names no stage; write kernel, ps or func");
        return stage;
    }
    return function->entry ? STAGE_UNKNOWN : otherwise;
}
