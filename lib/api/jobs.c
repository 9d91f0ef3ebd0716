/* The calls of gfxas.h that run the pipeline, and hand out what it made. */
#include "lib/api/handle.h"

#include "base/render.h"

/* ---- The host's locale and rounding mode must not reach the bytes ---- */

static void leave_host(gfxas *handle)
{
    handle->host_modes.locale = uselocale(handle->plain_locale);
    fegetenv(&handle->host_modes.arithmetic);
    fesetenv(FE_DFL_ENV);
}

static void return_to_host(const gfxas *handle)
{
    fesetenv(&handle->host_modes.arithmetic);
    uselocale(handle->host_modes.locale);
}

/* ---- Jobs ---- */

static const char *find_file(void *context, const char *name, const char *includer,
                             struct file_contents *found)
{
    gfxas *handle = context;
    if (!handle->include)
        return "no include callback is set";

    struct file_contents supplied = {0};
    handle->wanted_include = &supplied;
    return_to_host(handle);
    const char *reason = handle->include(handle->include_context, handle, name, includer);
    leave_host(handle);
    handle->wanted_include = NULL;

    /* Only now, with the host's frames gone, may the arena jump. */
    if (handle->failure.status == GFXAS_OUT_OF_MEMORY)
        arena_exhausted(&handle->job.arena);
    if (handle->failure.status)
        return handle->failure.reason;
    if (reason)
        return arena_string(&handle->job.arena, reason, strlen(reason));
    *found = supplied;
    return supplied.path ? NULL : "the include callback supplied no file";
}

static const char *keep_or_empty(struct arena *arena, const char *text)
{
    return text ? arena_string(arena, text, strlen(text)) : "";
}

/* The copies outlive the inputs. */
static void publish_diagnostics(gfxas *handle)
{
    static const gfxas_severity severities[] = {
        [SEVERITY_NOTE] = GFXAS_NOTE, [SEVERITY_WARNING] = GFXAS_WARNING, [SEVERITY_ERROR] = GFXAS_ERROR};
    struct job *job = &handle->job;
    struct buffer text = {.arena = &job->arena};
    for (uint32_t index = 0; index < job->diags.all.count; index++) {
        const struct diagnostic *diagnostic = &job->diags.all.at[index];
        const struct place place = sources_place(&job->sources, diagnostic->where);
        text.size = 0;
        render_diagnostic(job, index, false, &text);
        *VEC_PUSH(&job->arena, &handle->diagnostics) = (gfxas_diagnostic){
            .severity = severities[diagnostic->severity],
            .line = place.line,
            .column = place.line ? place.column : 0,
            .end_column = place.line ? place_end_column(&place) : 0,
            .offset = place.line ? 0 : place.column,
            .file = keep_or_empty(&job->arena, place.file),
            .rule = keep_or_empty(&job->arena, diagnostic->rule),
            .message = diagnostic->message,
            .text = arena_string(&job->arena, text.data, text.size),
        };
    }
}

/* The kernel works on copies, which outlive the inputs. */
static struct launch copy_launch(gfxas *handle)
{
    struct arena *arena = &handle->job.arena;
    struct launch launch = handle->launch;
    launch.rules_off = handle->skips_sanitizer ? ~0U : 0;
    memset(&launch.arguments, 0, sizeof launch.arguments);
    VEC_EACH (argument, &handle->launch.arguments) {
        uint8_t *bytes = arena_copy(arena, argument->bytes, argument->size + 1);
        *VEC_PUSH(arena, &launch.arguments) =
            (struct launch_argument){bytes, argument->size, argument->is_buffer};
    }
    return launch;
}

static enum outcome run_pipeline(gfxas *handle)
{
    struct diags *diags = &handle->job.diags;
    diags->warnings_are_errors = handle->warnings_are_errors;
    diags->permissive = handle->permissive;
    diags->shows_untidy = handle->shows_untidy;
    diags->error_limit = handle->error_limit;
    VEC_EACH (rule, &handle->silenced_rules)
        *VEC_PUSH(diags->arena, &diags->silenced_rules) = *rule;

    struct request request = handle->request;
    request.inputs.at = handle->inputs.at;
    request.inputs.count = handle->inputs.count;
    request.find_file = find_file;
    request.context = handle;
    const bool runs = request.output == OUTPUT_RUN;
    const struct launch launch = runs ? copy_launch(handle) : DEFAULT_LAUNCH;
    request.launch = &launch;

    struct result result;
    enum outcome outcome = pipeline_run(&handle->job, &request, &result);
    if (outcome == OUTCOME_SUCCESS) {
        handle->final_arguments = launch.arguments.at;
        handle->final_argument_count = launch.arguments.count;
    }
    if ((outcome == OUTCOME_SUCCESS && request.output != OUTPUT_FINDINGS) ||
        (outcome == OUTCOME_FINDINGS && runs)) {
        buffer_string(&result.output);
        handle->output = result.output;
    }
    return outcome;
}

static enum outcome run_and_publish(void *context)
{
    gfxas *handle = context;
    enum outcome outcome = OUTCOME_BAD_REQUEST;
    if (handle->failure.status == GFXAS_OUT_OF_MEMORY)
        return OUTCOME_OUT_OF_MEMORY;
    if (handle->failure.status)
        diag_error(&handle->job.diags, NO_LOCATION, "%s", handle->failure.reason);
    else
        outcome = run_pipeline(handle);
    if (outcome != OUTCOME_OUT_OF_MEMORY)
        publish_diagnostics(handle);
    return outcome;
}

static void drop_results(gfxas *handle)
{
    arena_reset(&handle->job.arena);
    job_init(&handle->job);
    handle->output = (struct buffer){0};
    handle->final_argument_count = 0;
    memset(&handle->diagnostics, 0, sizeof handle->diagnostics);
}

static void drop_inputs(gfxas *handle)
{
    arena_reset(&handle->input_memory);
    memset(&handle->inputs, 0, sizeof handle->inputs);
    memset(&handle->launch.arguments, 0, sizeof handle->launch.arguments);
    memset(&handle->launch.prints, 0, sizeof handle->launch.prints);
    handle->failure = (struct failure){0};
}

static gfxas_status run(gfxas *handle, enum output_kind output)
{
    static const gfxas_status statuses[] = {
        [OUTCOME_SUCCESS] = GFXAS_OK,
        [OUTCOME_FINDINGS] = GFXAS_FINDINGS,
        [OUTCOME_BAD_INPUT] = GFXAS_BAD_INPUT,
        [OUTCOME_BAD_REQUEST] = GFXAS_BAD_USAGE,
        [OUTCOME_OUT_OF_MEMORY] = GFXAS_OUT_OF_MEMORY,
    };
    gfxas_status status = handle_readiness(handle);
    if (status)
        return status;
    drop_results(handle);
    handle->request.output = output;

    leave_host(handle);
    status = statuses[run_guarded(&handle->job, run_and_publish, handle)];
    return_to_host(handle);

    if (status == GFXAS_OUT_OF_MEMORY)
        drop_results(handle);
    else if (handle->failure.status)
        status = handle->failure.status;
    drop_inputs(handle);
    return status;
}

gfxas_status gfxas_assemble(gfxas *handle)
{
    return run(handle, OUTPUT_RELOCATABLE);
}

gfxas_status gfxas_link(gfxas *handle)
{
    return run(handle, OUTPUT_CODE_OBJECT);
}

gfxas_status gfxas_lint(gfxas *handle)
{
    return run(handle, OUTPUT_FINDINGS);
}

gfxas_status gfxas_disassemble(gfxas *handle)
{
    return run(handle, OUTPUT_DISASSEMBLY);
}

gfxas_status gfxas_run(gfxas *handle)
{
    return run(handle, OUTPUT_RUN);
}

/* ---- Results ---- */

const void *gfxas_output(const gfxas *handle)
{
    return handle ? handle->output.data : NULL;
}

size_t gfxas_output_size(const gfxas *handle)
{
    return handle ? handle->output.size : 0;
}

size_t gfxas_diagnostic_count(const gfxas *handle)
{
    return handle ? handle->diagnostics.count : 0;
}

const gfxas_diagnostic *gfxas_diagnostic_at(const gfxas *handle, size_t index)
{
    return index < gfxas_diagnostic_count(handle) ? &handle->diagnostics.at[index] : NULL;
}
