#include "base/render.h"

#include "base/utf8.h"

enum {
    LONGEST_LINE = 160, /* in bytes of the source */
    LONGEST_MESSAGE = 1000,
    TRAIL_ENDS = 3, /* a long trail keeps this many steps at each end */
};

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

static const struct {
    const char *label, *style;
} severities[] = {
    [SEVERITY_NOTE] = {"note: ", "\033[1;36m"},
    [SEVERITY_WARNING] = {"warning: ", "\033[1;35m"},
    [SEVERITY_ERROR] = {"error: ", "\033[1;31m"},
};

struct report {
    struct sources *sources;
    struct buffer *out;
    bool coloured;
};

static void set_style(struct report *report, const char *style)
{
    if (report->coloured)
        buffer_add_string(report->out, style);
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* Adds the character at `*at`, or its number if a terminal should not get it. Returns the columns taken. */
static size_t add_character(struct buffer *out, const char **at, const char *end)
{
    struct character character = utf8_read(*at, (size_t)(end - *at));
    int width = !character.length ? -1 : character.code == '\t' ? 1 : character_width(character.code);
    size_t start = out->size;
    if (width >= 0)
        buffer_add(out, *at, character.length);
    else
        buffer_printf(out, character.length ? "<U+%04X>" : "<%02X>", character.code);
    *at += character.length ? character.length : 1;
    return width >= 0 ? (size_t)width : out->size - start;
}

/* If there is an `indent`, it gets the blanks that take the same room as the text. */
static void add_text(struct buffer *out, const char *at, const char *end, struct buffer *indent)
{
    while (at < end) {
        char blank = *at == '\t' ? '\t' : ' ';
        size_t width = add_character(out, &at, end);
        if (indent)
            memset(buffer_extend(indent, width), blank, width);
    }
}

static void add_ellipsis(struct buffer *out, bool wanted, struct buffer *indent)
{
    static const char dots[] = "...";
    add_text(out, dots, dots + (wanted ? strlen(dots) : 0), indent);
}

/* The end of an excerpt of about `most` bytes, between two UTF-8 characters. */
static size_t excerpt_end(const char *text, size_t length, size_t from, size_t most)
{
    size_t to = from + most;
    for (int step = 0; step < 3 && to < length && continues_character(text[to]); step++)
        to++;
    return to < length ? to : length;
}

static void add_shortened(struct buffer *out, const char *text)
{
    size_t length = strlen(text);
    size_t end = excerpt_end(text, length, 0, LONGEST_MESSAGE);
    add_text(out, text, text + end, NULL);
    add_ellipsis(out, end < length, NULL);
}

static void add_source_line(struct report *report, const struct place *place)
{
    struct buffer *out = report->out;
    const char *line = place->line_text;
    size_t length = place->line_length;
    size_t caret = place->column - 1 < length ? place->column - 1 : length;
    size_t from = 0;
    if (length > LONGEST_LINE && caret > LONGEST_LINE / 2)
        from = excerpt_end(line, length, 0, caret - LONGEST_LINE / 2);
    size_t to = excerpt_end(line, length, from, LONGEST_LINE);

    struct buffer indent = {.arena = out->arena};
    add_ellipsis(out, from > 0, &indent);
    add_text(out, line + from, line + caret, &indent);
    add_text(out, line + caret, line + to, NULL);
    add_ellipsis(out, to < length, NULL);
    buffer_add_char(out, '\n');
    buffer_add(out, indent.data, indent.size);
    arena_release(indent.arena, indent.data);
    set_style(report, GREEN);
    buffer_add_char(out, '^');
    set_style(report, PLAIN);
    buffer_add_char(out, '\n');
}

static void add_entry_at(struct report *report, const struct diagnostic *diagnostic, struct place place)
{
    struct buffer *out = report->out;
    set_style(report, BOLD);
    add_shortened(out, place.file ? place.file : "gfxas");
    if (place.line)
        buffer_printf(out, ":%u:%u", place.line, place.column);
    else if (place.file)
        buffer_printf(out, "+0x%x", place.column);
    buffer_add_string(out, ": ");

    set_style(report, severities[diagnostic->severity].style);
    buffer_add_string(out, severities[diagnostic->severity].label);
    set_style(report, diagnostic->severity == SEVERITY_NOTE ? PLAIN : PLAIN BOLD);
    add_shortened(out, diagnostic->message);
    if (diagnostic->repeats)
        buffer_printf(out, " (and %u more like it)", diagnostic->repeats);
    if (diagnostic->rule)
        buffer_printf(out, " [%s]", diagnostic->rule);
    set_style(report, PLAIN);
    buffer_add_char(out, '\n');
    if (place.line_length)
        add_source_line(report, &place);
}

static void add_entry(struct report *report, const struct diagnostic *diagnostic)
{
    add_entry_at(report, diagnostic, sources_place(report->sources, diagnostic->where));
}

static void add_note(struct report *report, location where, const char *message)
{
    add_entry(report, &(struct diagnostic){.severity = SEVERITY_NOTE, .where = where, .message = message});
}

static void add_trail_step(struct report *report, const struct source *source, unsigned skipped)
{
    struct buffer message = {.arena = report->out->arena};
    if (source->kind == SOURCE_FILE)
        buffer_add_string(&message, "in the file included here");
    else if (source_is_repetition(source))
        buffer_printf(&message, "in the '%s' that starts here", source->name);
    else
        buffer_printf(&message, "in macro '%s', called here", source->name);
    if (skipped)
        buffer_printf(&message, " (%u inner %s not shown)", skipped, skipped == 1 ? "level" : "levels");
    add_note(report, source->parent, buffer_string(&message));
    arena_release(message.arena, message.data);
}

/* The source at `where`, if something brought it in. */
static const struct source *nested_source(const struct report *report, location where)
{
    const struct source *source = sources_find(report->sources, where);
    return source && source->parent != NO_LOCATION ? source : NULL;
}

/* From the inside out. The last step is a line of the user's own file, and is always shown. */
static void add_trail(struct report *report, location where, unsigned inner_steps, unsigned outer_steps)
{
    const struct source *innermost = nested_source(report, where);
    unsigned depth = 0, step = 0, skipped = 0;
    for (const struct source *source = innermost; source; source = nested_source(report, source->parent))
        depth++;
    for (const struct source *source = innermost; source; source = nested_source(report, source->parent)) {
        if (step < inner_steps || depth - step <= outer_steps) {
            add_trail_step(report, source, skipped);
            skipped = 0;
        } else {
            skipped++;
        }
        step++;
    }
}

/* The `#include` lines that led to the trail's outer end. Their text is gone, and markers stand for them. */
static void add_marked_includes(struct report *report, location where)
{
    static const struct diagnostic note = {SEVERITY_NOTE, .message = "in the file included here"};
    for (const struct source *source; (source = nested_source(report, where));)
        where = source->parent;
    for (int step = 0; step < 2 * TRAIL_ENDS && (where = sources_marked_include(report->sources, where));
         step++) {
        struct place place = sources_place(report->sources, where);
        place.line_length = 0;
        add_entry_at(report, &note, place);
    }
}

void render_diagnostic(struct job *job, uint32_t index, bool coloured, struct buffer *out)
{
    struct report report = {&job->sources, out, coloured};
    const struct diagnostic *diagnostic = &job->diags.all.at[index];
    location previous = index ? diagnostic[-1].where : NO_LOCATION;
    add_entry(&report, diagnostic);
    if (diagnostic->severity != SEVERITY_NOTE) {
        add_trail(&report, diagnostic->where, TRAIL_ENDS, TRAIL_ENDS);
        add_marked_includes(&report, diagnostic->where);
    } else if (sources_find(report.sources, diagnostic->where) != sources_find(report.sources, previous)) {
        add_trail(&report, diagnostic->where, 0, 1);
    }
}

void render_note(struct job *job, const char *message, bool coloured, struct buffer *out)
{
    add_note(&(struct report){&job->sources, out, coloured}, NO_LOCATION, message);
}
