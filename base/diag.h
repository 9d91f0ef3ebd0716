/* Diagnostics as values. Every layer adds to the list; only the driver prints it. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include "base/source.h"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

struct diagnostic {
    enum severity severity;
    location where;
    const char *rule; /* the name for -Wno-RULE, or NULL */
    const char *message;
};

struct rule_severity {
    const char *rule;
    enum severity severity;
};

struct diags {
    struct arena *arena;
    VEC(struct diagnostic) all; /* a note without a rule belongs to the diagnostic before it */
    uint32_t errors, warnings;

    VEC(const char *) silenced_rules;
    bool silence_warnings, warnings_are_errors;
    VEC(struct rule_severity) severities; /* exceptions to `warnings_are_errors`; the last for a rule counts */
    uint32_t error_limit; /* 0 for none */

    bool dropped_last; /* so that its notes are dropped too */
};

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* Returns false, so that a failing function can end with `return diag_error(...)`. */
bool diag_error(struct diags *diags, location where, const char *format, ...) PRINTF_LIKE(3);
void diag_warning(struct diags *diags, const char *rule, location where, const char *format, ...)
    PRINTF_LIKE(4);
void diag_note(struct diags *diags, location where, const char *format, ...) PRINTF_LIKE(3);
/* A note that stands alone. One with a rule is silenced like a warning; one without is always kept. */
void diag_remark(struct diags *diags, const char *rule, location where, const char *format, ...)
    PRINTF_LIKE(4);

/* Whether a warning of this rule would be kept. */
bool diags_wants(const struct diags *diags, const char *rule);

/* Once true, further errors are dropped and the work should stop. */
static inline bool diags_full(const struct diags *diags)
{
    return diags->error_limit && diags->errors >= diags->error_limit;
}

#endif
