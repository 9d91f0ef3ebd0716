/* The listing is assembled and linked once, so that whatever the assembler checks is covered. */
#include "lib/allowances.h"

#include <stdlib.h>

#include "lib/pipeline.h"

struct allowance {
    size_t line_end; /* in the listing */
    const char *rule;
};

static int compare_allowances(const void *left, const void *right)
{
    const struct allowance *a = left, *b = right;
    if (a->line_end != b->line_end)
        return a->line_end < b->line_end ? -1 : 1;
    return strcmp(a->rule, b->rule);
}

/* The job's own diagnostics, and the options for them, have no part in this. */
static struct diags try_to_build(struct job *job, struct buffer *listing)
{
    struct file_contents input = {.path = "listing", .data = buffer_string(listing), .size = listing->size};
    const struct request request = {.output = OUTPUT_CODE_OBJECT, .inputs = {.at = &input, .count = 1}};
    const struct diags own = job->diags;
    struct result result;
    job->diags = (struct diags){.arena = &job->arena, .permissive = true};
    const enum outcome outcome = pipeline_run(job, &request, &result);
    const struct diags drawn = job->diags;
    job->diags = own;
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        arena_exhausted(&job->arena);
    return drawn;
}

static void add_comments(struct buffer *listing, const struct allowance *first, const struct allowance *end)
{
    struct buffer out = {.arena = listing->arena};
    size_t done = 0;
    for (const struct allowance *each = first; each < end; each++) {
        if (each == first || each->line_end != done) {
            buffer_add(&out, listing->data + done, each->line_end - done);
            buffer_printf(&out, " // gfxas: allow(%s)", each->rule);
        } else if (compare_allowances(each - 1, each)) {
            out.size--;
            buffer_printf(&out, ", %s)", each->rule);
        }
        done = each->line_end;
    }
    buffer_add(&out, listing->data + done, listing->size - done);
    *listing = out;
}

void allow_listed_faults(struct job *job, struct buffer *listing)
{
    const struct diags drawn = try_to_build(job, listing);
    VEC(struct allowance) all = {0};
    VEC_EACH (diagnostic, &drawn.all) {
        const struct source *source = sources_find(&job->sources, diagnostic->where);
        if (!diagnostic->rule || !source || source->kind != SOURCE_FILE)
            continue;
        const size_t at = diagnostic->where - source->start;
        *VEC_PUSH(&job->arena, &all) =
            (struct allowance){at + strcspn(listing->data + at, "\n"), diagnostic->rule};
    }
    if (!all.count)
        return;
    qsort(all.at, all.count, sizeof *all.at, compare_allowances);
    add_comments(listing, all.at, all.at + all.count);
}
