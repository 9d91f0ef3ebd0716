#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input.h"

/* How one output gets to its place. */
struct delivery {
    enum { BY_STANDARD_OUTPUT, IN_PLACE, BY_RENAMING } way;
    const char *path; /* for renaming, with links followed */
    const struct buffer *contents;
    char *temporary;
    bool temporary_exists;
    mode_t mode;
};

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

bool write_outputs(struct job *job, const struct output *outputs, size_t count)
{
    /* What can be undone comes first. No step allocates, so running out of memory leaves no file behind. */
    static int (*const steps[])(struct delivery *) = {write_temporary, write_stream, rename_temporary};
    struct delivery *deliveries = ARENA_ARRAY(&job->arena, struct delivery, count);
    for (size_t index = 0; index < count; index++) {
        deliveries[index] =
            (struct delivery){BY_STANDARD_OUTPUT, outputs[index].path, .contents = outputs[index].contents};
        int error = plan(&job->arena, &deliveries[index]);
        if (error)
            return report_unwritten(job, outputs[index].path, error);
    }
    for (size_t step = 0; step < COUNT_OF(steps); step++) {
        for (size_t index = 0; index < count; index++) {
            int error = steps[step](&deliveries[index]);
            if (!error)
                continue;
            for (const struct delivery *each = deliveries; each < deliveries + count; each++) {
                if (each->temporary_exists)
                    unlink(each->temporary);
            }
            return report_unwritten(job, outputs[index].path, error);
        }
    }
    return true;
}

bool write_output(struct job *job, const char *path, const struct buffer *contents)
{
    return write_outputs(job, &(struct output){path, contents}, 1);
}

bool would_overwrite(const char *output, const char *input)
{
    struct stat written, source;
    return !is_standard_stream(output) && stat(output, &written) == 0 && S_ISREG(written.st_mode) &&
           stat(input, &source) == 0 && same_file(&written, &source);
}
