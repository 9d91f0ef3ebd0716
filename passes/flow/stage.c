#include "passes/flow/stage.h"

#include "base/comments.h"

static bool is_line_break(char character)
{
    return character == '\n' || character == '\r';
}

enum stage stage_named(const char *name, size_t length)
{
    static const char *const names[] = {[STAGE_KERNEL] = "kernel", [STAGE_PS] = "ps", [STAGE_FUNC] = "func"};
    for (enum stage stage = STAGE_KERNEL; stage < COUNT_OF(names); stage++) {
        if (excerpt_spells((struct excerpt){name, name + length}, names[stage]))
            return stage;
    }
    return STAGE_UNKNOWN;
}

/* Blank lines, comments and the directives that declare a function may stand between it and its comment. */
static bool is_preamble(struct excerpt line)
{
    if (!excerpt_take(&line, "."))
        return line.at == line.end || excerpt_take(&line, "//") || excerpt_take(&line, ";") ||
               excerpt_take(&line, "#") || excerpt_take(&line, "/*") || excerpt_take(&line, "*");
    struct excerpt directive = excerpt_take_name(&line);
    return !excerpt_take(&line, ":") && !excerpt_spells(directive, "size") &&
           !excerpt_take(&directive, "end");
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

enum stage stated_stage(struct function *function, enum stage otherwise)
{
    const struct sources *sources = &function->program->job->sources;
    const location last = node_where(last_reached(function));
    location first = function_where(function);
    for (const struct source *source; (source = sources_find(sources, first)) && source->text;
         first = source->parent) {
        struct excerpt text = {preamble_start(source, first), body_end(sources, source, last)};
        if (!excerpt_find_request(&text, "stage"))
            continue;
        struct excerpt name = excerpt_take_name(&text);
        enum stage stage = stage_named(name.at, (size_t)(name.end - name.at));
        if (stage == STAGE_UNKNOWN)
            function_give_up(function, source->start + (location)(name.at - source->text),
                             "this comment names no stage; write kernel, ps or func");
        return stage;
    }
    return otherwise;
}
