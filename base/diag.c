#include "base/diag.h"

#include <stdarg.h>
#include <string.h>

static void add(struct diags *diags, struct diagnostic diagnostic, const char *format, va_list arguments)
    __attribute__((format(printf, 3, 0)));

static void add(struct diags *diags, struct diagnostic diagnostic, const char *format, va_list arguments)
{
    if (diags->dropped_last)
        return;
    diagnostic.message = arena_vformat(diags->arena, format, arguments);
    *VEC_PUSH(diags->arena, &diags->all) = diagnostic;
    diags->errors += diagnostic.severity == SEVERITY_ERROR;
    diags->warnings += diagnostic.severity == SEVERITY_WARNING;
}

bool diags_wants(const struct diags *diags, const char *rule)
{
    VEC_EACH (silenced, &diags->silenced_rules) {
        if (strcmp(*silenced, rule) == 0)
            return false;
    }
    return !diags->silence_warnings;
}

static enum severity severity_of(const struct diags *diags, const char *rule)
{
    enum severity severity = diags->warnings_are_errors ? SEVERITY_ERROR : SEVERITY_WARNING;
    VEC_EACH (exception, &diags->severities) {
        if (strcmp(exception->rule, rule) == 0)
            severity = exception->severity;
    }
    return severity;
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

void diag_warning(struct diags *diags, const char *rule, location where, const char *format, ...)
{
    diags->dropped_last = diags_full(diags) || !diags_wants(diags, rule);
    enum severity severity = severity_of(diags, rule);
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
    diags->dropped_last = rule && (diags_full(diags) || !diags_wants(diags, rule));
    va_list arguments;
    va_start(arguments, format);
    add(diags, (struct diagnostic){.severity = SEVERITY_NOTE, .where = where, .rule = rule}, format,
        arguments);
    va_end(arguments);
}
