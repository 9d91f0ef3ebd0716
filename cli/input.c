#include "cli/input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"
#include "cli/large_input.h"
#include "cli/preprocess.h"

enum { PIPE_CHUNK = 64 << 10 };

int read_to_end(struct arena *arena, int descriptor, struct file_contents *file)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return errno;
    if (status.st_size > MAX_INPUT_SIZE)
        return EFBIG;

    struct buffer contents = {.arena = arena};
    /* More than a regular file holds, so that its end is found without growing. */
    buffer_grow(&contents, S_ISREG(status.st_mode) ? (size_t)status.st_size + USEFUL_SPARE : PIPE_CHUNK);
    for (;;) {
        ssize_t count = read(descriptor, contents.data + contents.size, contents.capacity - contents.size);
        if (count < 0)
            return errno;
        if (count == 0)
            break;
        if (contents.size + (size_t)count > MAX_INPUT_SIZE)
            return EFBIG;
        buffer_extend(&contents, (size_t)count);
    }
    file->size = contents.size;
    file->spare = USEFUL_SPARE;
    memset(buffer_extend(&contents, USEFUL_SPARE), 0, USEFUL_SPARE);
    file->data = contents.data;
    return 0;
}

int read_file(struct arena *arena, const char *path, struct file_contents *file)
{
    int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return errno;
    file->path = path;
    int error = read_to_end(arena, descriptor, file);
    close(descriptor);
    return error;
}

static const char *explain(int error)
{
    return error == EFBIG ? "it is larger than the limit of 1 GiB" : strerror(error);
}

static bool is_absent(int error)
{
    return error == ENOENT || error == ENOTDIR || error == EISDIR;
}

/* llvm-mc looks in the current directory and then in each -I directory. The place beside the including file
 * comes last, so that it never changes what llvm-mc would have found. */
static const char *search(const struct settings *settings, const char *name, const char *includer,
                          struct file_contents *found)
{
    struct arena *arena = &settings->job->arena;
    int error = read_file(arena, arena_string(arena, name, strlen(name)), found);
    if (name[0] == '/')
        return error ? explain(error) : NULL;

    VEC_EACH (directory, &settings->include_directories) {
        const char *separator = (*directory)[directory_length(*directory)] ? "/" : "";
        if (is_absent(error))
            error = read_file(arena, arena_format(arena, "%s%s%s", *directory, separator, name), found);
    }
    if (is_absent(error))
        error = read_file(arena, arena_format(arena, "%.*s%s", directory_length(includer), includer, name),
                          found);
    if (is_absent(error))
        return "no such file in the current directory, in a -I directory or beside the including file";
    return error ? explain(error) : NULL;
}

static const char *find_included_file(void *context, const char *name, const char *includer,
                                      struct file_contents *found)
{
    struct settings *settings = context;
    const char *problem = search(settings, name, includer, found);
    if (!problem)
        add_dependency(&settings->dependencies, &settings->job->arena, found->path);
    return problem;
}

static void report_unreadable(struct diags *diags, const char *path, int error)
{
    diag_error(diags, NO_LOCATION, "cannot read %s: %s", path, explain(error));
    /* U+2010 to U+2015, which a word processor puts in the place of an option's hyphen. */
    const uint32_t first = utf8_read(path, strlen(path) + 1).code;
    if (first >= 0x2010 && first <= 0x2015)
        diag_note(diags, NO_LOCATION, "it starts with the dash U+%04X; an option starts with '-'", first);
}

bool read_inputs(struct settings *settings, file_list *files)
{
    struct job *job = settings->job;
    VEC_EACH (input, &settings->inputs) {
        if (is_standard_stream(input->path))
            *VEC_PUSH(&job->arena, &settings->dependencies.unlisted) = input->path;
        else
            add_dependency(&settings->dependencies, &job->arena, input->path);
    }
    settings->dependencies.input_count = settings->dependencies.files.count;

    VEC_EACH (input, &settings->inputs) {
        struct file_contents file = {.path = "<stdin>"};
        int error = is_standard_stream(input->path) ? read_to_end(&job->arena, STDIN_FILENO, &file)
                    : read_large_input(&job->arena, input->path, &file)
                        ? 0
                        : read_file(&job->arena, input->path, &file);
        if (error)
            report_unreadable(&job->diags, input->path, error);
        else
            *VEC_PUSH(&job->arena, files) = file;
    }
    return files->count == settings->inputs.count;
}

bool give_inputs(struct settings *settings, const file_list *files)
{
    struct request *request = &settings->request;
    request->find_file = find_included_file;
    request->context = settings;
    request->inputs.count = 0;
    for (uint32_t i = 0; i < files->count; i++) {
        const struct input_path *input = &settings->inputs.at[i];
        struct file_contents file = files->at[i];
        if (!is_preprocessed(settings, input) || preprocess(settings, input->path, &file))
            *VEC_PUSH(&settings->job->arena, &request->inputs) = file;
    }
    return request->inputs.count == files->count;
}

bool load_inputs(struct settings *settings)
{
    file_list files = {0};
    return read_inputs(settings, &files) && give_inputs(settings, &files);
}
