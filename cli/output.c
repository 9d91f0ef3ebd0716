#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input.h"

/* How one output gets to its place. */
struct delivery {
    enum { BY_STANDARD_OUTPUT, IN_PLACE, BY_RENAMING } way;
    const char *name; /* as the user gave it */
    const char *path; /* for renaming, with links followed */
    const struct buffer *contents;
    char *temporary;
    bool temporary_exists;
    mode_t mode;
};

/* The signals that end a build: from a terminal, a build tool, a closed pipe or a limit. */
static const int interrupts[] = {SIGHUP,  SIGINT,  SIGQUIT, SIGPIPE, SIGALRM,
                                 SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

/* For the signal handler. They change only while the interrupts are blocked. */
static struct delivery *deliveries;
static size_t delivery_count;

int write_all(int descriptor, const struct buffer *contents)
{
    for (size_t done = 0; done < contents->size;) {
        ssize_t count = write(descriptor, contents->data + done, contents->size - done);
        if (count < 0)
            return errno;
        done += (size_t)count;
    }
    return 0;
}

static int write_and_close(int descriptor, const struct buffer *contents)
{
    int error = write_all(descriptor, contents);
    return close(descriptor) != 0 && !error ? errno : error;
}

static int write_in_place(const char *path, const struct buffer *contents)
{
    int descriptor = open(path, O_WRONLY | O_TRUNC);
    return descriptor < 0 ? errno : write_and_close(descriptor, contents);
}

/* Unlike realpath, this also follows a link to a file that is yet to be made. The links must not loop. */
static const char *follow_links(struct arena *arena, const char *path)
{
    char target[PATH_MAX];
    for (ssize_t length; (length = readlink(path, target, sizeof target)) > 0;) {
        int directory = target[0] == '/' ? 0 : directory_length(path);
        path = arena_format(arena, "%.*s%.*s", directory, path, (int)length, target);
    }
    return path;
}

static mode_t mode_for_new_files(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool same_file(const struct stat *one, const struct stat *other)
{
    return one->st_dev == other->st_dev && one->st_ino == other->st_ino;
}

/* This step and the next three return 0, or the value of errno. */
static int plan(struct arena *arena, struct delivery *delivery)
{
    if (is_standard_stream(delivery->path))
        return 0;
    struct stat old, standard_output;
    const bool exists = stat(delivery->path, &old) == 0;
    if (!exists && errno != ENOENT)
        return errno;
    /* /dev/stdout may stand for a regular file, which the shell holds open. */
    if (exists && fstat(STDOUT_FILENO, &standard_output) == 0 && same_file(&old, &standard_output))
        return 0;
    /* /dev/fd/N may stand for one that has no name. */
    delivery->way = exists && (!S_ISREG(old.st_mode) || old.st_nlink == 0) ? IN_PLACE : BY_RENAMING;
    if (delivery->way == BY_RENAMING) {
        const char *path = delivery->path = follow_links(arena, delivery->path);
        delivery->temporary = arena_format(arena, "%.*s.gfxas-XXXXXX", directory_length(path), path);
        delivery->mode = exists ? old.st_mode & 0777 : mode_for_new_files();
    }
    return 0;
}

static int write_temporary(struct delivery *delivery)
{
    if (delivery->way != BY_RENAMING)
        return 0;
    int descriptor = mkstemp(delivery->temporary);
    if (descriptor < 0)
        return errno;
    delivery->temporary_exists = true;
    (void)fchmod(descriptor, delivery->mode); /* not every file system has modes */
    return write_and_close(descriptor, delivery->contents);
}

static int write_stream(struct delivery *delivery)
{
    if (delivery->way == BY_STANDARD_OUTPUT)
        return write_all(STDOUT_FILENO, delivery->contents);
    return delivery->way == IN_PLACE ? write_in_place(delivery->path, delivery->contents) : 0;
}

static int rename_temporary(struct delivery *delivery)
{
    if (delivery->temporary_exists && rename(delivery->temporary, delivery->path) != 0)
        return errno;
    delivery->temporary_exists = false;
    return 0;
}

static bool report_unwritten(struct job *job, const char *path, int error)
{
    return diag_error(&job->diags, NO_LOCATION, "cannot write %s: %s",
                      is_standard_stream(path) ? "to standard output" : path, strerror(error));
}

static void remove_temporaries(void)
{
    for (size_t index = 0; index < delivery_count; index++) {
        if (deliveries[index].temporary_exists)
            unlink(deliveries[index].temporary);
    }
    delivery_count = 0;
}

static void end_by_signal(int number)
{
    remove_temporaries();
    raise(number);
}

/* One that the caller ignores, as nohup does, stays ignored. */
static sigset_t catch_interrupts(void)
{
    struct sigaction action = {.sa_handler = end_by_signal, .sa_flags = SA_RESETHAND}, old;
    sigemptyset(&action.sa_mask);
    for (size_t index = 0; index < COUNT_OF(interrupts); index++)
        sigaddset(&action.sa_mask, interrupts[index]);
    for (size_t index = 0; index < COUNT_OF(interrupts); index++) {
        if (sigaction(interrupts[index], NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            sigaction(interrupts[index], &action, NULL);
    }
    return action.sa_mask;
}

/* Takes one step for every output. After a failure, `*failed` is the name of the one that had it. */
static int take_step(int (*step)(struct delivery *), const char **failed)
{
    for (size_t index = 0; index < delivery_count; index++) {
        int error = step(&deliveries[index]);
        if (error) {
            *failed = deliveries[index].name;
            return error;
        }
    }
    return 0;
}

bool write_outputs(struct job *job, const struct output *outputs, size_t count)
{
    struct delivery *planned = ARENA_ARRAY(&job->arena, struct delivery, count);
    for (size_t index = 0; index < count; index++) {
        const char *path = outputs[index].path;
        planned[index] =
            (struct delivery){BY_STANDARD_OUTPUT, path, path, .contents = outputs[index].contents};
        int error = plan(&job->arena, &planned[index]);
        if (error)
            return report_unwritten(job, path, error);
        struct stat model;
        if (outputs[index].model && stat(outputs[index].model, &model) == 0 && model.st_mode & S_IXUSR)
            planned[index].mode |= (planned[index].mode & 0444) >> 2;
    }

    /* What can be undone comes first. No step allocates, so running out of memory leaves no file behind. A
     * stream may wait for ever, so interrupts are let in there, and the renaming is then all or nothing. */
    sigset_t blocked = catch_interrupts(), usual;
    sigprocmask(SIG_BLOCK, &blocked, &usual);
    deliveries = planned;
    delivery_count = count;
    const char *failed = "";
    int error = take_step(write_temporary, &failed);
    sigprocmask(SIG_SETMASK, &usual, NULL);
    if (!error)
        error = take_step(write_stream, &failed);
    sigprocmask(SIG_BLOCK, &blocked, NULL);
    if (!error)
        error = take_step(rename_temporary, &failed);
    remove_temporaries();
    sigprocmask(SIG_SETMASK, &usual, NULL);
    return !error || report_unwritten(job, failed, error);
}

bool write_output(struct job *job, const char *path, const struct buffer *contents)
{
    return write_outputs(job, &(struct output){.path = path, .contents = contents}, 1);
}

static bool identify(const char *path, int standard_stream, struct stat *status)
{
    return (is_standard_stream(path) ? fstat(standard_stream, status) : stat(path, status)) == 0;
}

bool would_overwrite(const char *output, const char *input)
{
    struct stat written, source;
    return identify(output, STDOUT_FILENO, &written) && S_ISREG(written.st_mode) &&
           identify(input, STDIN_FILENO, &source) && same_file(&written, &source);
}

/* Of a file that is yet to be made. Returns its name there, or NULL. */
static const char *identify_directory(struct arena *arena, const char *path, struct stat *status)
{
    if (is_standard_stream(path) || stat(path, status) == 0 || errno != ENOENT)
        return NULL;
    path = follow_links(arena, path);
    const int length = directory_length(path);
    return stat(arena_format(arena, "%.*s.", length, path), status) == 0 ? path + length : NULL;
}

bool outputs_collide(struct arena *arena, const char *one, const char *other)
{
    struct stat first, second;
    if (strcmp(one, other) == 0)
        return true;
    if (identify(one, STDOUT_FILENO, &first) && identify(other, STDOUT_FILENO, &second))
        return S_ISREG(first.st_mode) && same_file(&first, &second);
    const char *name = identify_directory(arena, one, &first);
    const char *other_name = identify_directory(arena, other, &second);
    return name && other_name && strcmp(name, other_name) == 0 && same_file(&first, &second);
}
