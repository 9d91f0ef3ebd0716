/* The listing is assembled and linked once, so that whatever the assembler checks is covered. That takes
 * longer than all the rest of `dis`, so a quick trial first tells whether there is anything to find. */
#include "lib/allowances.h"

#include <stdlib.h>

#include "lib/pipeline.h"
#include "listing/source.h"
#include "passes/checks/checks.h"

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
static enum outcome try_to_build(struct job *job, struct buffer *listing, bool is_outline,
                                 struct diags *drawn)
{
    struct file_contents input = {.path = "listing", .data = buffer_string(listing), .size = listing->size};
    const struct request request = {.output = OUTPUT_CODE_OBJECT,
                                    .inputs = {.at = &input, .count = 1},
                                    .skips_kernel_checks = is_outline};
    const struct diags own = job->diags;
    struct result result;
    job->diags = (struct diags){.arena = &job->arena, .permissive = true};
    const enum outcome outcome = pipeline_run(job, &request, &result);
    *drawn = job->diags;
    job->diags = own;
    return outcome;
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

/* Words that are listed as data are code to the lifted program alone, so its checks do not speak for the
 * listing. */
static bool has_code_as_data(const struct program *program)
{
    VEC_EACH (section, &program->sections) {
        VEC_EACH (item, &(*section)->items) {
            if (item->as_data)
                return true;
        }
    }
    return false;
}

static bool fails_kernel_checks(struct program *program)
{
    struct job *job = program->job;
    const struct diags own = job->diags;
    job->diags = (struct diags){.arena = &job->arena, .permissive = true};
    check_kernels(program, false);
    check_linked(job, &program, 1);
    const bool fails = job->diags.all.count;
    job->diags = own;
    return fails;
}

/* In a job of its own, so that the listing can take its memory. */
static bool outline_is_faulty(struct program *program)
{
    struct buffer outline = {.arena = &program->job->arena};
    listing_source(program, &(struct listing_options){.is_outline = true}, &outline);
    struct job trial;
    job_init(&trial);
    struct diags drawn;
    const enum outcome outcome = try_to_build(&trial, &outline, true, &drawn);
    arena_reset(&trial.arena);
    arena_release(outline.arena, outline.data);
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        arena_exhausted(outline.arena);
    return drawn.all.count;
}

/* Only the kernel checks look at sound instructions, and they can do so in the lifted program. */
static bool may_be_faulty(struct program *program)
{
    return (program->kernels.count && has_code_as_data(program)) || fails_kernel_checks(program) ||
           outline_is_faulty(program);
}

static void allow_faults(struct job *job, struct buffer *listing)
{
    struct diags drawn;
    if (try_to_build(job, listing, false, &drawn) == OUTCOME_OUT_OF_MEMORY)
        arena_exhausted(&job->arena);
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

void list_with_allowances(struct program *program, bool addresses, struct buffer *listing)
{
    const struct diags *diags = &program->job->diags;
    const bool has_faults = may_be_faulty(program);
    if (diags->errors) /* from the outline; the listing would repeat them */
        return;
    listing_source(program, &(struct listing_options){.addresses = addresses, .drops_items = true}, listing);
    if (has_faults && !diags->errors)
        allow_faults(program->job, listing);
}
