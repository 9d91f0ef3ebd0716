#include "cli/bundle.h"

#include "cli/input.h"
#include "lib/bundling.h"

struct bundler {
    struct settings *settings;
    file_list files;
    struct bundle bundle;
    VEC(const struct target *) targets;
    struct buffer *printed;
};

static bool exclude_each_other(enum setting one, enum setting other)
{
    return one != other && one != SETTING_ANY && other != SETTING_ANY;
}

/* A runtime must find at most one entry that suits its device. */
static bool check_distinct(const struct bundler *bundler, const struct target *target)
{
    const struct settings *settings = bundler->settings;
    for (uint32_t i = 0; i < bundler->targets.count; i++) {
        const struct target *earlier = bundler->targets.at[i];
        if (earlier->processor == target->processor && !exclude_each_other(earlier->xnack, target->xnack) &&
            !exclude_each_other(earlier->sramecc, target->sramecc))
            return diag_error(&settings->job->diags, NO_LOCATION,
                              "the code for %s and for %s would suit the same device; keep one, or give them "
                              "opposite settings",
                              settings->offload_processors.at[i], settings->request.target.processor);
    }
    return true;
}

static const struct target *target_of(const struct request *request, const struct result *result)
{
    for (uint32_t i = 0; i < request->inputs.count; i++) {
        if (result->programs[i])
            return &result->programs[i]->target;
    }
    return NULL;
}

static enum outcome add_code_object(struct bundler *bundler)
{
    struct settings *settings = bundler->settings;
    struct job *job = settings->job;
    if (!give_inputs(settings, &bundler->files))
        return OUTCOME_BAD_INPUT;
    struct result result;
    const enum outcome outcome = pipeline_run(job, &settings->request, &result);
    if (outcome != OUTCOME_OUT_OF_MEMORY)
        buffer_add(bundler->printed, result.printed.data, result.printed.size);
    if (outcome != OUTCOME_SUCCESS)
        return outcome;
    const struct target *target = target_of(&settings->request, &result);
    if (!target)
        diag_error(&job->diags, NO_LOCATION, "a bundle needs a source or an object, not only archives");
    if (!target || !check_distinct(bundler, target))
        return OUTCOME_BAD_REQUEST;
    *VEC_PUSH(&job->arena, &bundler->targets) = target;
    bundle_add(&job->arena, &bundler->bundle, target,
               (struct span){(const uint8_t *)result.output.data, result.output.size});
    return OUTCOME_SUCCESS;
}

enum outcome build_bundle(struct settings *settings, struct result *result)
{
    struct job *job = settings->job;
    struct request *request = &settings->request;
    *result = (struct result){.output.arena = &job->arena, .printed.arena = &job->arena};
    if (request->output != OUTPUT_CODE_OBJECT && request->output != OUTPUT_RELOCATABLE) {
        diag_error(&job->diags, NO_LOCATION,
                   "a bundle holds objects; for text, give one processor and no option for bundles");
        return OUTCOME_BAD_REQUEST;
    }
    struct bundler bundler = {settings, .bundle = bundle_new(&job->arena, settings->compresses_bundle),
                              .printed = &result->printed};
    if (!read_inputs(settings, &bundler.files))
        return OUTCOME_BAD_INPUT;
    VEC_EACH (file, &bundler.files)
        file->spare = 0; /* so that the parser leaves it as it is for the next processor */
    if (!settings->offload_processors.count)
        *VEC_PUSH(&job->arena, &settings->offload_processors) = request->target.processor;
    VEC_EACH (processor, &settings->offload_processors) {
        request->target.processor = *processor;
        const enum outcome outcome = add_code_object(&bundler);
        if (outcome == OUTCOME_BAD_INPUT && settings->offload_processors.count > 1)
            diag_remark(&job->diags, NULL, NO_LOCATION, "this was for %s", *processor);
        if (outcome != OUTCOME_SUCCESS)
            return outcome;
    }
    bundle_write(&bundler.bundle, &result->output);
    return OUTCOME_SUCCESS;
}
