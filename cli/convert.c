#include "cli/convert.h"

#include <unistd.h>

#include "cli/bundle.h"
#include "cli/input.h"
#include "cli/output.h"
#include "cli/paths.h"
#include "cli/workers.h"
#include "lib/explain.h"
#include "lib/target.h"

bool write_products(const struct settings *settings, const struct buffer *output)
{
    if (settings->held_output) {
        *settings->held_output = *output;
        return true;
    }
    struct job *job = settings->job;
    struct buffer rule = {.arena = &job->arena};
    struct output outputs[2];
    size_t count = 0;
    if (settings->dependencies.wanted) {
        if (!format_dependencies(&settings->dependencies, &job->diags, &rule))
            return false;
        outputs[count++] = (struct output){.path = settings->dependencies.path, .contents = &rule};
    }
    if (!settings->discard_output)
        outputs[count++] =
            (struct output){settings->output_path, output,
                            settings->request.output == OUTPUT_REPLACED ? settings->inputs.at[0].path : NULL};
    return write_outputs(job, outputs, count);
}

static bool deliver(const struct settings *settings, const struct result *result, bool sound)
{
    struct job *job = settings->job;
    if (settings->request.output == OUTPUT_FINDINGS)
        return !result->output.size || write_output(job, settings->output_path, &result->output);
    bool to_stdout = is_standard_stream(settings->output_path) && !settings->discard_output;
    /* `.print` must not get into an object or a source on its way down a pipe. */
    bool stdout_is_taken = to_stdout && settings->request.output != OUTPUT_ENCODINGS;
    if (stdout_is_taken)
        write_all(STDERR_FILENO, &result->printed);
    else if (!write_output(job, "-", &result->printed))
        return false;

    if (sound)
        return write_products(settings, &result->output);
    return !to_stdout || stdout_is_taken || write_output(job, "-", &result->output);
}

/* -E */
static enum outcome write_preprocessed(const struct settings *settings)
{
    struct buffer text = {.arena = &settings->job->arena};
    VEC_EACH (input, &settings->request.inputs)
        buffer_add(&text, input->data, input->size);
    if (!check_outputs(settings))
        return OUTCOME_BAD_REQUEST;
    return write_products(settings, &text) ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}

enum outcome convert_files(struct settings *settings)
{
    if (!choose_paths(settings))
        return OUTCOME_BAD_REQUEST;
    if (!settings->bundles && !load_inputs(settings))
        return OUTCOME_BAD_INPUT;
    if (!settings->bundles && settings->preprocessor.only)
        return write_preprocessed(settings);

    struct result result;
    settings->request.drops_items = true;
    enum outcome outcome = settings->bundles ? build_bundle(settings, &result)
                                             : pipeline_run(settings->job, &settings->request, &result);
    settings->lint_counts = result.lint;
    if (outcome == OUTCOME_BAD_REQUEST || outcome == OUTCOME_OUT_OF_MEMORY)
        return outcome;
    if (!check_outputs(settings))
        return OUTCOME_BAD_REQUEST;
    return deliver(settings, &result, outcome == OUTCOME_SUCCESS) ? outcome : OUTCOME_BAD_INPUT;
}

bool check_target(struct settings *settings)
{
    struct target target;
    struct diags unheard = {.arena = &settings->job->arena};
    return target_from_request(&target, &settings->request.target, &unheard) ||
           target_from_request(&target, &settings->request.target, &settings->job->diags);
}

static enum outcome lint_one(struct settings *settings, struct buffer *handover)
{
    const enum outcome outcome = convert_files(settings);
    buffer_add(handover, &settings->lint_counts, sizeof settings->lint_counts);
    return outcome;
}

static void add_counts(void *context, const struct input_path *input, enum outcome outcome,
                       const struct buffer *handover)
{
    (void)input, (void)outcome;
    struct lint_counts *sum = context, counts;
    memcpy(&counts, handover->data, sizeof counts);
    sum->checked += counts.checked;
    sum->not_checked += counts.not_checked;
    sum->findings += counts.findings;
}

/* A log or a listing is one whole, so it is made by one process. */
static enum outcome lint_in_parallel(struct settings *settings)
{
    bool reads_stream = false;
    VEC_EACH (input, &settings->inputs)
        reads_stream |= is_standard_stream(input->path);
    if (settings->inputs.count < 2 || settings->workers < 2 || settings->request.format != FORMAT_TEXT ||
        reads_stream)
        return convert_files(settings);
    if (!check_target(settings))
        return OUTCOME_BAD_REQUEST;
    settings->request.lint.omits_summary = true;
    struct lint_counts counts = {0};
    const enum outcome outcome = run_for_each_input(settings, lint_one, add_counts, &counts);
    report_lint_counts(&settings->job->diags, &counts, outcome <= OUTCOME_FINDINGS);
    return outcome;
}

enum outcome replace_in_file(struct settings *settings)
{
    if (settings->output_path || !settings->inputs.count)
        return convert_files(settings);
    diag_error(&settings->job->diags, NO_LOCATION, "the input is left as it is; name the new file with -o");
    return OUTCOME_BAD_REQUEST;
}

enum outcome lint_files(struct settings *settings)
{
    struct job *job = settings->job;
    if (!settings->explained_rule)
        return lint_in_parallel(settings);
    struct buffer text = {.arena = &job->arena};
    if (!settings->output_path)
        settings->output_path = "-";
    VEC_EACH (input, &settings->inputs)
        *VEC_PUSH(&job->arena, &settings->dependencies.unlisted) = input->path;
    if (!explain_rules(settings->explained_rule, &text, &job->diags) || !check_outputs(settings))
        return OUTCOME_BAD_REQUEST;
    return write_output(job, settings->output_path, &text) ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}
