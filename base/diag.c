#include "base/diag.h"

#include <stdarg.h>
#include <string.h>

#include "base/comments.h"
#include "base/names.h"

enum {
    /* Past this many, repeated errors count towards the error limit, which ends a runaway repetition. */
    FREE_REPEATS = 10000,
    MOST_HINTS = 100,
};

static uint64_t mix(uint64_t key, uint64_t value)
{
    key = (key ^ value) * 0x9e3779b97f4a7c15;
    return (key ^ key >> 29) >> 1;
}

/* The same for every expansion of one line. */
static uint64_t line_key(struct sources *sources, location where)
{
    struct place place = sources_place(sources, where);
    return mix(hash_text(place.file, strlen(place.file)), (uint64_t)place.line << 32);
}

static uint32_t *index_of(struct diags *diags, uint64_t key)
{
    diags->firsts.arena = diags->arena;
    return number_map_at(&diags->firsts, key);
}

/* The same for every round of a repetition or a recursion, but not for calls from different lines. It is
 * kept, since a trail may be long. */
static uint32_t trail_key(struct diags *diags, location where)
{
    diags->trails.arena = diags->arena;
    uint32_t key = *number_map_at(&diags->trails, where);
    if (key != NUMBER_ABSENT)
        return key;
    location parent = sources_find(diags->sources, where)->parent;
    uint64_t line = line_key(diags->sources, where);
    key = parent ? trail_key(diags, parent) : 0;
    if (!parent || line != line_key(diags->sources, parent))
        key = hash_number(mix(line, key));
    return *number_map_at(&diags->trails, where) = key;
}

/* The listed diagnostic with this key. If there is none, the next to be listed takes the key. */
static struct diagnostic *first_with(struct diags *diags, uint64_t key)
{
    uint32_t *index = index_of(diags, key);
    if (*index < diags->all.count)
        return &diags->all.at[*index];
    *index = diags->all.count;
    return NULL;
}

/* Two diagnostics from one line of a macro, a repetition or an included file are the same if they read alike,
 * or if they are of one kind and came by the same calls. */
static struct diagnostic *find_original(struct diags *diags, location where, const char *format)
{
    const struct source *source = diags->sources ? sources_find(diags->sources, where) : NULL;
    if (!source || source->parent == NO_LOCATION)
        return NULL;
    uint64_t line = line_key(diags->sources, where),
             wording = mix(line, hash_text(diags->draft.data, diags->draft.size));
    struct diagnostic *first = first_with(diags, wording);
    if (first)
        return first;
    first = first_with(diags, mix(mix(line, trail_key(diags, source->parent)), (uintptr_t)format));
    if (!first || (sources_find(diags->sources, first->where) == source && !source_is_repetition(source)))
        return NULL;
    *index_of(diags, wording) = (uint32_t)(first - diags->all.at);
    return first;
}

static void count(struct diags *diags, const struct diagnostic *listed)
{
    const bool stops = listed->severity == SEVERITY_ERROR && !(listed->rule && diags->harm_is_finding);
    diags->errors += stops;
    diags->warnings += !stops && listed->severity != SEVERITY_NOTE;
    if (stops)
        diags->last_error = (uint32_t)(listed - diags->all.at);
}

static void count_repeat(struct diags *diags, struct diagnostic *original)
{
    count(diags, original);
    original->repeats++;
    diags->dropped_last = true;
    if (original->severity == SEVERITY_ERROR && diags->repeated_errors++ < FREE_REPEATS && diags->error_limit)
        diags->error_limit++;
}

static void add(struct diags *diags, struct diagnostic diagnostic, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void add(struct diags *diags, struct diagnostic diagnostic, const char *format, va_list arguments)
{
    if (diags->dropped_last)
        return;
    diags->draft.arena = diags->arena;
    diags->draft.size = 0;
    buffer_vprintf(&diags->draft, format, arguments);
    struct diagnostic *original =
        diagnostic.severity == SEVERITY_NOTE ? NULL : find_original(diags, diagnostic.where, format);
    if (original && original->severity == diagnostic.severity) {
        count_repeat(diags, original);
        return;
    }
    diagnostic.binary = diags->binary;
    diagnostic.is_finding = diagnostic.rule && diags->harm_is_finding;
    diagnostic.message = arena_string(diags->arena, diags->draft.data, diags->draft.size);
    *VEC_PUSH(diags->arena, &diags->all) = diagnostic;
    count(diags, VEC_LAST(&diags->all));
}

static enum severity stated_severity(const struct diags *diags, const char *rule, enum severity severity)
{
    VEC_EACH (exception, &diags->severities) {
        if (strcmp(exception->rule, rule) == 0)
            severity = exception->severity;
    }
    return severity;
}

static enum severity severity_of(const struct diags *diags, enum fault_level level, const char *rule)
{
    const bool stops = level == LEVEL_HARM && !diags->permissive && !diags->harm_is_finding;
    return stated_severity(diags, rule,
                           stops || diags->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING);
}

bool diags_keep(const struct diags *diags, enum fault_level level, const char *rule)
{
    VEC_EACH (silenced, &diags->silenced_rules) {
        if (strcmp(*silenced, rule) == 0)
            return false;
    }
    if (level == LEVEL_HARM)
        return !diags->silence_warnings || diags->harm_is_finding ||
               severity_of(diags, level, rule) == SEVERITY_ERROR;
    return !diags->silence_warnings && !diags->shows_only_harm &&
           (level == LEVEL_DOUBT || diags->shows_untidy);
}

bool diag_error(struct diags *diags, location where, const char *format, ...)
{
    diags->dropped_last = diags_full(diags);
    va_list arguments;
    va_start(arguments, format);
    add(diags, (struct diagnostic){.severity = SEVERITY_ERROR, .where = where}, format, arguments);
    va_end(arguments);
    return false;
}

bool diag_error_about(struct diags *diags, const void *subject, location where, const char *format, ...)
{
    diags->dropped_last = diags_full(diags);
    uint32_t first = *index_of(diags, mix(0, (uintptr_t)subject));
    if (first != NUMBER_ABSENT && !diags->dropped_last)
        count_repeat(diags, &diags->all.at[first]);
    va_list arguments;
    va_start(arguments, format);
    add(diags, (struct diagnostic){.severity = SEVERITY_ERROR, .where = where}, format, arguments);
    va_end(arguments);
    diag_covers(diags, subject);
    return false;
}

void diag_covers(struct diags *diags, const void *subject)
{
    uint32_t *first = index_of(diags, mix(0, (uintptr_t)subject));
    if (*first == NUMBER_ABSENT && diags->errors)
        *first = diags->last_error;
}

bool diag_wants_hint(const struct diags *diags)
{
    return !diags->dropped_last && diags->errors - diags->repeated_errors <= MOST_HINTS;
}

void diag_hint(struct diags *diags, const char *format, ...)
{
    if (diags->dropped_last)
        return;
    struct diagnostic *last = VEC_LAST(&diags->all);
    va_list arguments;
    va_start(arguments, format);
    last->message =
        arena_format(diags->arena, "%s; %s", last->message, arena_vformat(diags->arena, format, arguments));
    va_end(arguments);
}

void diags_end(struct diags *diags)
{
    diags->error_limit = diags->errors;
    diags->ended = true;
}

void diag_report(struct diags *diags, enum fault_level level, const char *rule, location where,
                 const char *format, ...)
{
    diags->dropped_last = diags_full(diags) || !diags_keep(diags, level, rule);
    if (!diags->dropped_last && diags->sources && comment_allows(diags->sources, where, rule)) {
        diags->allowed++;
        diags->dropped_last = true;
    }
    enum severity severity = severity_of(diags, level, rule);
    va_list arguments;
    va_start(arguments, format);
    add(diags, (struct diagnostic){.severity = severity, .where = where, .rule = rule}, format, arguments);
    va_end(arguments);
}

void diag_note(struct diags *diags, location where, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(diags, (struct diagnostic){.severity = SEVERITY_NOTE, .where = where}, format, arguments);
    va_end(arguments);
}

void diag_remark(struct diags *diags, const char *rule, location where, const char *format, ...)
{
    const bool stops = rule && stated_severity(diags, rule, SEVERITY_NOTE) == SEVERITY_ERROR;
    diags->dropped_last =
        rule && (diags_full(diags) || !diags_keep(diags, stops ? LEVEL_HARM : LEVEL_DOUBT, rule));
    va_list arguments;
    va_start(arguments, format);
    add(diags,
        (struct diagnostic){.severity = stops ? SEVERITY_ERROR : SEVERITY_NOTE, .where = where, .rule = rule},
        format, arguments);
    va_end(arguments);
}
