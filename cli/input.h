/* Files into memory: the inputs, and what they include. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/options/options.h"

static inline bool is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

/* Of the part of `path` up to and including its last slash. */
static inline int directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Each returns 0, or the value of errno. A zero byte follows the data. */
int read_to_end(struct arena *arena, int descriptor, struct file_contents *file);
int read_file(struct arena *arena, const char *path, struct file_contents *file);

/* Gives the request its inputs, preprocessed where due, and its way to find included files. Reports each that
 * cannot be read. Every file that is read, now or later, becomes one of the dependencies. */
bool load_inputs(struct settings *settings);

/* Its two halves, for inputs that serve more than once. */
typedef VEC(struct file_contents) file_list;
bool read_inputs(struct settings *settings, file_list *files);
bool give_inputs(struct settings *settings, const file_list *files);

#endif
