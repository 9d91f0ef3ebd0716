#include "cli/report.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/render.h"
#include "cli/output.h"

enum { FLUSH_SIZE = 64 << 10 };

static void flush(struct buffer *text)
{
    write_all(STDERR_FILENO, text); /* a failure has nowhere to be reported */
    text->size = 0;
}

bool is_coloured(enum colour colour)
{
    if (colour != COLOUR_AUTO)
        return colour == COLOUR_ALWAYS;
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !(refusal && *refusal);
}

void print_diagnostics(struct job *job, enum colour colour)
{
    if (!job->diags.all.count)
        return;
    const bool coloured = is_coloured(colour);
    struct buffer text = {.arena = &job->arena};
    for (uint32_t index = 0; index < job->diags.all.count; index++) {
        render_diagnostic(job, index, coloured, &text);
        if (text.size > FLUSH_SIZE)
            flush(&text);
    }
    if (diags_full(&job->diags) && !job->diags.ended)
        render_note(job, "stopped at the error limit; -ferror-limit=0 shows every error", coloured, &text);
    flush(&text);
}
