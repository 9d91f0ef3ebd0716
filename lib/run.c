#include "lib/run.h"

#include "elf/bundle/container.h"
#include "lib/binary.h"

/* What is not linked yet goes through the linker, so that the simulator sees just what a loader would. */
static enum outcome load_executable(struct job *job, const struct request *request, struct result *result,
                                    struct executable *executable)
{
    const struct file_contents *first = request->inputs.at;
    if (request->inputs.count == 1 && is_binary_input(first->data, first->size)) {
        loaded_objects loaded = {0};
        if (!load_binary(job, request, first, 0, &loaded))
            return OUTCOME_BAD_INPUT;
        executable->program = loaded.at[0].program;
        if (executable->program->linked)
            return OUTCOME_SUCCESS;
    }
    struct request build = *request;
    struct result built;
    build.output = OUTPUT_CODE_OBJECT;
    build.elf.placements = &executable->placements;
    const enum outcome outcome = pipeline_run(job, &build, &built);
    result->printed = built.printed;
    if (outcome != OUTCOME_SUCCESS)
        return outcome;
    executable->program = elf_read(job, first->path, built.output.data, built.output.size);
    return executable->program ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}

enum outcome run_request(struct job *job, const struct request *request, struct result *result)
{
    static const enum outcome outcomes[] = {
        [RUN_ENDED] = OUTCOME_SUCCESS, [RUN_FAULTED] = OUTCOME_FINDINGS, [RUN_REFUSED] = OUTCOME_BAD_INPUT};
    struct executable executable = {0};
    const enum outcome outcome = load_executable(job, request, result, &executable);
    return outcome == OUTCOME_SUCCESS ? outcomes[sim_run(&executable, request->launch, &result->output)]
                                      : outcome;
}
