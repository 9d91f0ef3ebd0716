#include "cli/convert.h"

#include <unistd.h>

#include "cli/input.h"
#include "cli/output.h"
#include "lib/explain.h"

static bool is_binary(enum output_kind kind)
{
    return kind == OUTPUT_CODE_OBJECT || kind == OUTPUT_RELOCATABLE;
}

/* As compilers do, an object is named after the first input and goes into the current directory. */
static const char *default_output_path(const struct settings *settings)
{
    const char *input = settings->input_paths.at[0];
    enum output_kind kind = settings->request.output;
    if (!is_binary(kind) || settings->acts_as_filter || is_standard_stream(input))
        return "-";
    const char *name = input + directory_length(input);
    const char *extension = strrchr(name, '.');
    int stem = (int)(extension ? (size_t)(extension - name) : strlen(name));
    return arena_format(&settings->job->arena, "%.*s%s", stem, name,
                        kind == OUTPUT_RELOCATABLE ? ".o" : ".hsaco");
}

static bool choose_files(struct settings *settings)
{
    struct diags *diags = &settings->job->diags;
    if (!settings->input_paths.count) {
        if (!settings->acts_as_filter)
            return diag_error(diags, NO_LOCATION, "no input file; try '%s', or --help",
                              settings->command->example);
        *VEC_PUSH(&settings->job->arena, &settings->input_paths) = "-";
    }
    if (!settings->output_path)
        settings->output_path = default_output_path(settings);
    if (settings->discard_output)
        return true;

    const char *output = settings->output_path;
    if (is_standard_stream(output) && is_binary(settings->request.output) && isatty(STDOUT_FILENO))
        return diag_error(diags, NO_LOCATION, "an object is not for a terminal; name a file with -o");
    VEC_EACH (input, &settings->input_paths) {
        if (would_overwrite(output, *input))
            return diag_error(diags, NO_LOCATION,
                              "the output would replace the input %s; name another with -o", *input);
    }
    return true;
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

    bool wanted = sound ? !settings->discard_output : to_stdout && !stdout_is_taken;
    return !wanted || write_output(job, settings->output_path, &result->output);
}

enum outcome convert_files(struct settings *settings)
{
    if (!choose_files(settings))
        return OUTCOME_BAD_REQUEST;
    if (!load_inputs(settings))
        return OUTCOME_BAD_INPUT;

    struct result result;
    enum outcome outcome = pipeline_run(settings->job, &settings->request, &result);
    if (outcome == OUTCOME_BAD_REQUEST || outcome == OUTCOME_OUT_OF_MEMORY)
        return outcome;
    return deliver(settings, &result, outcome == OUTCOME_SUCCESS) ? outcome : OUTCOME_BAD_INPUT;
}

enum outcome lint_files(struct settings *settings)
{
    struct job *job = settings->job;
    if (!settings->explained_rule)
        return convert_files(settings);
    struct buffer text = {.arena = &job->arena};
    if (!explain_rules(settings->explained_rule, &text, &job->diags))
        return OUTCOME_BAD_REQUEST;
    return write_output(job, settings->output_path ? settings->output_path : "-", &text) ? OUTCOME_SUCCESS
                                                                                         : OUTCOME_BAD_INPUT;
}
