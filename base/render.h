/* Diagnostics as text: the place and message, the source line with a caret, and how the line got there. */
#ifndef BASE_RENDER_H
#define BASE_RENDER_H

#include "base/buffer.h"
#include "base/job.h"

/* Adds `job->diags.all.at[index]`. Whatever the source held, the text is UTF-8 that is safe to print. */
void render_diagnostic(struct job *job, uint32_t index, bool coloured, struct buffer *out);
/* Adds a note that has no place. */
void render_note(struct job *job, const char *message, bool coloured, struct buffer *out);

/* Whether this place in `all`, which may be its end, holds a note on the diagnostic before it. */
static inline bool diag_is_attached_note(const struct diags *diags, const struct diagnostic *diagnostic)
{
    return diagnostic < diags->all.at + diags->all.count && diagnostic->severity == SEVERITY_NOTE &&
           !diagnostic->rule;
}

#endif
