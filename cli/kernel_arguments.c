#include "cli/kernel_arguments.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/little_endian.h"
#include "cli/input.h"

bool names_npy(const char *path)
{
    const char *extension = strrchr(path, '.');
    return extension && strcmp(extension, ".npy") == 0;
}

static bool read_values(struct job *job, const struct number_type *type, const char *text,
                        struct buffer *values)
{
    for (const char *end;; text = end + 1) {
        uint64_t bits;
        end = number_read(type, text, &bits);
        if (!end || (*end && *end != ','))
            return diag_error(&job->diags, NO_LOCATION, "'%.*s' is not a number that %s can hold",
                              (int)strcspn(text, ","), text, type->name);
        store_little_endian((uint8_t *)buffer_extend(values, type->size), bits, type->size);
        if (!*end)
            return true;
    }
}

/* The type of `u32x8` or `u32x8=1,2,3`; NULL for anything else. */
static const struct number_type *type_of_filled(const char *in)
{
    const size_t length = strcspn(in, "x");
    const size_t digits = in[length] ? strspn(in + length + 1, "0123456789") : 0;
    return digits && strchr("=", in[length + 1 + digits]) ? number_type_named(in, length) : NULL;
}

static bool fill_array(struct job *job, const struct number_type *type, const char *in, struct array *array)
{
    char *end;
    const uint64_t count = strtoull(in + strlen(type->name) + 1, &end, 10);
    struct buffer values = {.arena = &job->arena};
    if (count > (uint64_t)MAX_BUFFER_BYTES / type->size)
        return diag_error(&job->diags, NO_LOCATION, "%.*s is larger than the limit of 1 GiB", (int)(end - in),
                          in);
    if (*end && !read_values(job, type, end + 1, &values))
        return false;
    const size_t size = count * type->size;
    if (values.size > size)
        return diag_error(&job->diags, NO_LOCATION, "%.*s is given %zu values", (int)(end - in), in,
                          values.size / type->size);
    *array = plain_array(type, ARENA_ARRAY(&job->arena, uint8_t, size + 1), size);
    for (size_t at = 0; values.size && at < size; at += values.size)
        memcpy(array->bytes + at, values.data, size - at < values.size ? size - at : values.size);
    return true;
}

static bool read_array(struct job *job, const char *path, struct array *array)
{
    struct file_contents file;
    const int error = read_file(&job->arena, path, &file);
    if (error) {
        diag_error(&job->diags, NO_LOCATION, "cannot read %s: %s", path,
                   error == EFBIG ? "it is larger than the limit of 1 GiB" : strerror(error));
        if (error == ENOENT && !strpbrk(path, "./"))
            diag_note(&job->diags, NO_LOCATION,
                      "a scalar is written as u32:5, and a buffer of zeros as f32x64; a type "
                      "is " NUMBER_TYPE_NAMES);
        return false;
    }
    if (names_npy(path) || is_npy(file.data, file.size))
        return npy_read(job, path, file.data, file.size, array);
    *array = plain_array(number_type_of('u', 1), (uint8_t *)file.data, file.size);
    return true;
}

/* The last colon after the name of a file, which may hold colons itself; or else the first. NULL if there is
 * no OUT. */
static const char *find_separator(struct arena *arena, const char *word)
{
    for (const char *end = word + strlen(word); end > word; end--) {
        if ((!*end || *end == ':') && access(arena_string(arena, word, (size_t)(end - word)), F_OK) == 0)
            return *end ? end : NULL;
    }
    return strchr(word, ':');
}

bool read_kernel_argument(struct job *job, const char *word, struct kernel_argument *argument)
{
    const size_t head = strcspn(word, ":");
    const struct number_type *type = word[head] ? number_type_named(word, head) : NULL;
    *argument = (struct kernel_argument){.is_buffer = !type};
    if (type) {
        struct buffer values = {.arena = &job->arena};
        const bool is_read = read_values(job, type, word + head + 1, &values);
        argument->array = plain_array(type, (uint8_t *)values.data, values.size);
        return is_read;
    }
    type = type_of_filled(arena_string(&job->arena, word, head));
    const char *separator = type ? strchr(word, ':') : find_separator(&job->arena, word);
    const char *in = separator ? arena_string(&job->arena, word, (size_t)(separator - word)) : word;
    argument->out = separator ? separator + 1 : NULL;
    if (separator && !*argument->out)
        return diag_error(&job->diags, NO_LOCATION, "'%s' needs a file or - after its colon", word);
    argument->in = type ? NULL : in;
    return type ? fill_array(job, type, in, &argument->array) : read_array(job, in, &argument->array);
}
