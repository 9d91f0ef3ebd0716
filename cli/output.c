#include "cli/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/input.h"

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

static int replace(struct arena *arena, const char *path, mode_t mode, const struct buffer *contents)
{
    char *temporary = arena_format(arena, "%.*s.gfxas-XXXXXX", directory_length(path), path);
    int descriptor = mkstemp(temporary);
    if (descriptor < 0)
        return errno;
    (void)fchmod(descriptor, mode); /* not every file system has modes */
    int error = write_and_close(descriptor, contents);
    if (!error && rename(temporary, path) != 0)
        error = errno;
    if (error)
        unlink(temporary);
    return error;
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

static int write_file(struct arena *arena, const char *path, const struct buffer *contents)
{
    struct stat old, standard_output;
    if (stat(path, &old) != 0)
        return errno == ENOENT ? replace(arena, follow_links(arena, path), mode_for_new_files(), contents)
                               : errno;
    /* /dev/stdout may stand for a regular file, which the shell holds open. */
    if (fstat(STDOUT_FILENO, &standard_output) == 0 && same_file(&old, &standard_output))
        return write_all(STDOUT_FILENO, contents);
    /* /dev/fd/N may stand for one that has no name. */
    if (!S_ISREG(old.st_mode) || old.st_nlink == 0)
        return write_in_place(path, contents);
    return replace(arena, follow_links(arena, path), old.st_mode & 0777, contents);
}

bool write_output(struct job *job, const char *path, const struct buffer *contents)
{
    bool standard = is_standard_stream(path);
    int error = standard ? write_all(STDOUT_FILENO, contents) : write_file(&job->arena, path, contents);
    return !error || diag_error(&job->diags, NO_LOCATION, "cannot write %s: %s",
                                standard ? "to standard output" : path, strerror(error));
}

bool would_overwrite(const char *output, const char *input)
{
    struct stat written, source;
    return !is_standard_stream(output) && stat(output, &written) == 0 && S_ISREG(written.st_mode) &&
           stat(input, &source) == 0 && same_file(&written, &source);
}
