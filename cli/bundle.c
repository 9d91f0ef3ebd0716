#include "cli/bundle.h"

#include "cli/input.h"
#include "lib/bundling.h"

struct bundler {
    struct settings *settings;
    file_list files;
    struct bundling bundling;
    struct buffer *printed;
};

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
    return bundling_add(job, &bundler->bundling, &settings->request, &result) ? OUTCOME_SUCCESS
                                                                              : OUTCOME_BAD_REQUEST;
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
    struct bundler bundler = {settings,
                              .bundling.bundle = bundle_new(&job->arena, settings->compresses_bundle),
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
    bundle_write(&bundler.bundling.bundle, &result->output);
    return OUTCOME_SUCCESS;
}
