/* The program: picks the command, runs it, prints its diagnostics and turns its outcome into an
 * exit status. */
#include <signal.h>
#include <stdio.h>

#include "cli/heap.h"
#include "cli/input.h"
#include "cli/options/options.h"
#include "cli/options/response_file.h"
#include "cli/output.h"

enum { FINDINGS_STATUS = 1, USAGE_STATUS = 2 };

struct invocation {
    const char *program;
    char *const *arguments;
    struct settings settings;
};

static enum outcome run(struct settings *settings, const char *program, char *const *arguments)
{
    path_list response_files = {0};
    arguments = expand_response_files(settings->job, arguments, &response_files);
    if (!arguments)
        return OUTCOME_BAD_REQUEST;
    const struct command *command = find_command(arguments[0]);
    settings_init(settings, settings->job, command);
    settings->acts_as_clang = strstr(program + directory_length(program), "clang");
    settings->dependencies.unlisted = response_files;
    if (!read_command_options(settings, arguments + (command->name != NULL)))
        return OUTCOME_BAD_REQUEST;
    if (!settings->describe)
        return command->run(settings);
    struct buffer text = {.arena = &settings->job->arena};
    settings->describe(settings, &text);
    return write_output(settings->job, "-", &text) ? OUTCOME_SUCCESS : OUTCOME_BAD_INPUT;
}

static enum outcome run_and_report(void *context)
{
    struct invocation *invocation = context;
    struct settings *settings = &invocation->settings;
    enum outcome outcome = run(settings, invocation->program, invocation->arguments);
    if (outcome != OUTCOME_OUT_OF_MEMORY)
        print_diagnostics(settings->job, settings->colour);
    return outcome;
}

int main(int count, char **arguments)
{
    /* Passing the file size limit is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);
    prepare_heap();

    struct invocation invocation = {.program = count ? arguments[0] : "",
                                    .arguments = arguments + (count > 0)};
    struct job job;
    job_init(&job);
    settings_init(&invocation.settings, &job, find_command(invocation.arguments[0]));

    enum outcome outcome = run_guarded(&job, run_and_report, &invocation);
    arena_reset(&job.arena);
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        fputs("gfxas: error: out of memory\n", stderr);
    return outcome == OUTCOME_SUCCESS       ? 0
           : outcome == OUTCOME_FINDINGS    ? FINDINGS_STATUS
           : outcome == OUTCOME_BAD_REQUEST ? USAGE_STATUS
                                            : invocation.settings.command->failure_status;
}
