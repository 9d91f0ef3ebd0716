/* The program: picks the command, runs it, prints its diagnostics and turns its outcome into an exit status.
 */
#include <signal.h>
#include <stdio.h>

#include "cli/assemble.h"
#include "cli/report.h"

struct command {
    const char *name; /* its first argument; NULL for the default command, which is the last row */
    enum outcome (*run)(struct settings *settings, char *const *arguments);
    int failure_status;
};

static const struct command commands[] = {
    {NULL, assemble_command, 1},
};

enum { USAGE_STATUS = 2 };

struct invocation {
    const struct command *command;
    char *const *arguments;
    struct settings settings;
};

static const struct command *find_command(const char *first_argument)
{
    const struct command *command = commands;
    while (command->name && !(first_argument && strcmp(command->name, first_argument) == 0))
        command++;
    return command;
}

static enum outcome run_and_report(void *context)
{
    struct invocation *invocation = context;
    struct settings *settings = &invocation->settings;
    enum outcome outcome = invocation->command->run(settings, invocation->arguments);
    if (outcome != OUTCOME_OUT_OF_MEMORY)
        print_diagnostics(settings->job, settings->colour);
    return outcome;
}

int main(int count, char **arguments)
{
    /* Passing the file size limit is then a write error like any other. */
    signal(SIGXFSZ, SIG_IGN);

    arguments += count > 0;
    const struct command *command = find_command(arguments[0]);
    struct invocation invocation = {.command = command, .arguments = arguments + (command->name != NULL)};
    struct job job;
    job_init(&job);
    settings_init(&invocation.settings, &job);

    enum outcome outcome = run_guarded(&job, run_and_report, &invocation);
    arena_reset(&job.arena);
    if (outcome == OUTCOME_OUT_OF_MEMORY)
        fputs("gfxas: error: out of memory\n", stderr);
    return outcome == OUTCOME_SUCCESS       ? 0
           : outcome == OUTCOME_BAD_REQUEST ? USAGE_STATUS
                                            : command->failure_status;
}
