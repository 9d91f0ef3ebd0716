#include "cli/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/input.h"

extern char **environ;

/* `input` may be NULL. */
static int spawn(const struct process *process, FILE *input, int output, pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int error = posix_spawn_file_actions_init(&actions);
    if (error)
        return error;
    if (input)
        error = posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
    if (!error)
        error = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (!error)
        error = posix_spawnp(child, process->arguments[0], &actions, NULL, (char *const *)process->arguments,
                             environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static int run_with_input(struct arena *arena, struct process *process, FILE *input)
{
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    /* The child must not hold the reading end, or it would wait for ever once we stop reading. */
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    pid_t child = 0;
    int error = spawn(process, input, ends[1], &child);
    close(ends[1]);
    const bool started = !error;
    if (started)
        error = read_to_end(arena, ends[0], &process->output);
    close(ends[0]);
    return started && waitpid(child, &process->status, 0) < 0 ? errno : error;
}

/* The input goes through a file with no name, since two pipes could each wait for the other. */
int run_process(struct arena *arena, struct process *process)
{
    const struct file_contents *text = process->input;
    if (!text)
        return run_with_input(arena, process, NULL);
    FILE *input = tmpfile();
    if (!input)
        return errno;
    const bool written = fwrite(text->data, 1, text->size, input) == text->size && fflush(input) == 0 &&
                         fseek(input, 0, SEEK_SET) == 0;
    const int error = written ? run_with_input(arena, process, input) : errno;
    fclose(input);
    return error;
}
