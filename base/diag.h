/* Diagnostics as values. Every layer adds to the list; only the driver prints it.
 *
 * One mistake gives one diagnostic. A repeat still counts in `errors` or `warnings`, so that its statement
 * and its stage fail, but it is not listed. */
#ifndef BASE_DIAG_H
#define BASE_DIAG_H

#include "base/buffer.h"
#include "base/number_map.h"
#include "base/source.h"
#include "base/warnings.h"

enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR };

/* What is certain about a fault that has a name. With the options, it decides the severity. */
enum fault_level {
    LEVEL_UNTIDY, /* it has no effect on this kernel; shown under -Wextra */
    LEVEL_DOUBT,  /* the bytes are as written, and probably not what was meant */
    LEVEL_HARM,   /* the bytes are not as written, or the output cannot work; an error by default */
};

struct diagnostic {
    enum severity severity;
    location where;
    const char *binary; /* the input, since its descriptors and metadata have no place */
    const char *rule;   /* the name for -Wno-RULE, or NULL */
    const char *message;
    bool is_finding;  /* it was given while `harm_is_finding` was set */
    uint32_t repeats; /* how many more of it were left out */
};

struct rule_severity {
    const char *rule;
    enum severity severity;
};

/* Start one as `{.arena = arena}`. */
struct diags {
    struct arena *arena;
    struct sources *sources;    /* without them, repeats are listed too */
    VEC(struct diagnostic) all; /* a note without a rule belongs to the diagnostic before it */
    uint32_t errors, warnings;
    uint32_t allowed; /* by a comment, and so left out */

    VEC(const char *) silenced_rules;
    bool silence_warnings, warnings_are_errors, shows_untidy, permissive;
    bool harm_is_finding; /* a fault with a name counts among `warnings`, so that work goes on */
    bool shows_only_harm;
    const char *binary; /* for each new diagnostic, or NULL */
    VEC(struct rule_severity)
    severities;           /* exceptions to `warnings_are_errors`; the last for a rule counts */
    uint32_t error_limit; /* 0 for none */

    bool ended; /* by `diags_end` */

    bool dropped_last;        /* so that its notes are dropped too */
    struct number_map firsts; /* from what makes two diagnostics the same, to the first one's index */
    struct number_map trails; /* from a location to a hash of the lines that led to it */
    uint32_t repeated_errors, last_error;
    struct buffer draft;
};

#define PRINTF_LIKE(index) __attribute__((format(printf, index, (index) + 1)))

/* Returns false, so that a failing function can end with `return diag_error(...)`. */
bool diag_error(struct diags *diags, location where, const char *format, ...) PRINTF_LIKE(3);
/* A fault with a name, which options and comments may silence. What gfxas itself would get wrong has none. */
void diag_report(struct diags *diags, enum fault_level level, const char *rule, location where,
                 const char *format, ...) PRINTF_LIKE(5);
#define diag_harm(diags, ...) diag_report(diags, LEVEL_HARM, __VA_ARGS__)
#define diag_warning(diags, ...) diag_report(diags, LEVEL_DOUBT, __VA_ARGS__)
#define diag_untidy(diags, ...) diag_report(diags, LEVEL_UNTIDY, __VA_ARGS__)
void diag_note(struct diags *diags, location where, const char *format, ...) PRINTF_LIKE(3);
/* A note that stands alone. One with a rule is silenced like a warning, and is an error under -Werror=RULE
 * alone; one without is always kept. */
void diag_remark(struct diags *diags, const char *rule, location where, const char *format, ...)
    PRINTF_LIKE(4);

/* An error that is listed only the first time for its `subject`, such as a name that lacks a definition. */
bool diag_error_about(struct diags *diags, const void *subject, location where, const char *format, ...)
    PRINTF_LIKE(4);
/* Makes the last error the one about `subject`, if it has none yet. */
void diag_covers(struct diags *diags, const void *subject);

/* Whether the diagnostic just given is worth a search for advice: it was listed, and is among the first. */
bool diag_wants_hint(const struct diags *diags);
/* Adds to the message of the diagnostic just given. */
void diag_hint(struct diags *diags, const char *format, ...) PRINTF_LIKE(2);

/* Makes the last error the job's last. */
void diags_end(struct diags *diags);

/* Whether the options keep a fault of this level and rule. */
bool diags_keep(const struct diags *diags, enum fault_level level, const char *rule);
#define diags_wants(diags, rule) diags_keep(diags, LEVEL_DOUBT, rule)

/* Once true, further errors are dropped and the work should stop. */
static inline bool diags_full(const struct diags *diags)
{
    return diags->error_limit && diags->errors >= diags->error_limit;
}

#endif
