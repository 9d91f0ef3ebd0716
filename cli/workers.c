#include "cli/workers.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/input.h"
#include "cli/output.h"

/* A worker writes to files without a name: its standard output and error, and its handover. */
enum stream { STREAM_OUTPUT, STREAM_ERRORS, STREAM_HANDOVER, STREAM_COUNT };

enum { STATUS_NO_HANDOVER = 100 };

struct task {
    struct settings *settings;
    const struct input_path *input;
    worker_job *work;
    pid_t worker;
    FILE *streams[STREAM_COUNT];
    struct buffer written[STREAM_COUNT];
    bool is_done, has_failed;
    enum outcome outcome;
};

static enum outcome work_and_report(void *context)
{
    struct task *task = context;
    task->written[STREAM_HANDOVER].arena = &task->settings->job->arena;
    const enum outcome outcome = task->work(task->settings, &task->written[STREAM_HANDOVER]);
    if (outcome != OUTCOME_OUT_OF_MEMORY)
        print_diagnostics(task->settings->job, task->settings->colour);
    return outcome;
}

static _Noreturn void be_worker(struct task *task)
{
    struct settings *settings = task->settings;
    dup2(fileno(task->streams[STREAM_OUTPUT]), STDOUT_FILENO);
    dup2(fileno(task->streams[STREAM_ERRORS]), STDERR_FILENO);
    narrow_to_input(settings, task->input);
    const enum outcome outcome = run_guarded(settings->job, work_and_report, task);
    const int error = write_all(fileno(task->streams[STREAM_HANDOVER]), &task->written[STREAM_HANDOVER]);
    _exit(error ? STATUS_NO_HANDOVER : (int)outcome);
}

static void fail(struct task *task, const char *problem)
{
    diag_error(&task->settings->job->diags, NO_LOCATION, "the work on %s failed: %s", task->input->path,
               problem);
    task->has_failed = true;
    task->outcome = OUTCOME_BAD_INPUT;
}

static void close_streams(struct task *task)
{
    for (unsigned i = 0; i < STREAM_COUNT && task->streams[i]; i++)
        fclose(task->streams[i]);
    task->is_done = true;
}

static bool start(struct task *task)
{
    unsigned opened = 0;
    while (opened < STREAM_COUNT && (task->streams[opened] = tmpfile()))
        opened++;
    task->worker = opened == STREAM_COUNT ? fork() : -1;
    if (!task->worker)
        be_worker(task);
    if (task->worker < 0) {
        fail(task, strerror(errno));
        close_streams(task);
    }
    return !task->is_done;
}

static void finish(struct task *task, int status)
{
    task->outcome = (enum outcome)WEXITSTATUS(status);
    if (WIFSIGNALED(status))
        fail(task, strsignal(WTERMSIG(status)));
    else if (WEXITSTATUS(status) == OUTCOME_OUT_OF_MEMORY)
        fail(task, "out of memory");
    else if (WEXITSTATUS(status) > OUTCOME_OUT_OF_MEMORY)
        fail(task, "its result could not be put in a temporary file");
    for (unsigned i = 0; i < STREAM_COUNT; i++) {
        struct file_contents text = {0};
        const int descriptor = fileno(task->streams[i]);
        const int error = lseek(descriptor, 0, SEEK_SET)
                              ? errno
                              : read_to_end(&task->settings->job->arena, descriptor, &text);
        if (error)
            fail(task, strerror(error));
        task->written[i] = (struct buffer){.data = (char *)text.data, .size = text.size};
    }
    close_streams(task);
}

/* Returns false for a child that the process had before it became gfxas. */
static bool await_one(struct task *tasks, uint32_t first, uint32_t end)
{
    int status = 0;
    const pid_t worker = wait(&status);
    for (uint32_t index = first; index < end; index++) {
        if (!tasks[index].is_done && tasks[index].worker == worker) {
            finish(&tasks[index], status);
            return true;
        }
    }
    return false;
}

static enum outcome pass_on(const struct task *task, worker_receiver *receive, void *context)
{
    struct settings *settings = task->settings;
    const bool delivered =
        !task->written[STREAM_OUTPUT].size || write_output(settings->job, "-", &task->written[STREAM_OUTPUT]);
    write_all(STDERR_FILENO, &task->written[STREAM_ERRORS]);
    const enum outcome outcome = delivered ? task->outcome : OUTCOME_BAD_INPUT;
    if (!task->has_failed)
        receive(context, task->input, outcome, &task->written[STREAM_HANDOVER]);
    for (unsigned i = 0; i < STREAM_COUNT; i++)
        arena_release(&settings->job->arena, task->written[i].data);
    return outcome;
}

/* So that no worker says it again. */
static void print_so_far(struct settings *settings)
{
    struct diags *diags = &settings->job->diags;
    print_diagnostics(settings->job, settings->colour);
    diags->all.count = diags->errors = 0;
    diags->firsts = (struct number_map){.arena = diags->arena};
}

enum outcome run_for_each_input(struct settings *settings, worker_job *work, worker_receiver *receive,
                                void *context)
{
    const uint32_t count = settings->inputs.count, workers = settings->workers ? settings->workers : 1;
    struct task *tasks = ARENA_ARRAY(&settings->job->arena, struct task, count);
    enum outcome worst = OUTCOME_SUCCESS;
    settings->colour = is_coloured(settings->colour) ? COLOUR_ALWAYS : COLOUR_NEVER;
    signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no status to wait for */
    for (uint32_t started = 0, running = 0, passed = 0; passed < count;) {
        print_so_far(settings);
        if (passed < started && tasks[passed].is_done) {
            const enum outcome outcome = pass_on(&tasks[passed++], receive, context);
            worst = outcome > worst ? outcome : worst;
        } else if (started < count && running < workers) {
            tasks[started] = (struct task){settings, &settings->inputs.at[started], .work = work};
            running += start(&tasks[started++]);
        } else {
            running -= await_one(tasks, passed, started);
        }
    }
    return worst;
}
