/* A file is a magic string, a version, the header's length, a header that is a Python dict, and the elements.
 */
#include "lib/npy.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/comments.h"
#include "base/little_endian.h"
#include "base/round.h"

static const char magic[] = "\x93NUMPY";
enum {
    MAGIC_SIZE = sizeof magic - 1,
    LENGTH_OFFSET = MAGIC_SIZE + 2,
    NEWEST_VERSION = 3,
    HEADER_ALIGNMENT = 64
};

struct array plain_array(const struct number_type *type, uint8_t *bytes, size_t size)
{
    return (struct array){
        bytes, size, type, type->kind, type->size, .dimensions = 1, .shape = {size / type->size}};
}

bool is_npy(const void *data, size_t size)
{
    return size >= MAGIC_SIZE && memcmp(data, magic, MAGIC_SIZE) == 0;
}

static bool take_quote(struct excerpt *text)
{
    return excerpt_take(text, "'") || excerpt_take(text, "\"");
}

/* Saturates far above any size that a file can have. */
static bool take_count(struct excerpt *text, uint64_t *count)
{
    excerpt_take(text, "");
    const char *start = text->at;
    for (*count = 0; text->at < text->end && isdigit((unsigned char)*text->at); text->at++)
        *count = *count > UINT32_MAX ? *count : *count * 10 + (uint64_t)(*text->at - '0');
    return text->at > start;
}

static bool take_description(struct excerpt *text, struct array *array)
{
    uint64_t size;
    if (!take_quote(text))
        return false;
    array->is_big_endian = excerpt_take(text, ">");
    if (!array->is_big_endian && !excerpt_take(text, "<") && !excerpt_take(text, "|"))
        excerpt_take(text, "=");
    if (text->at == text->end || !*text->at || !strchr("iufbcV", *text->at))
        return false;
    array->kind = *text->at++;
    if (!take_count(text, &size) || !size || size > UINT16_MAX)
        return false;
    array->element_size = (uint32_t)size;
    return take_quote(text);
}

static bool take_shape(struct excerpt *text, struct array *array)
{
    if (!excerpt_take(text, "("))
        return false;
    for (array->dimensions = 0; !excerpt_take(text, ")"); excerpt_take(text, ",")) {
        if (array->dimensions == MAX_ARRAY_DIMENSIONS ||
            !take_count(text, &array->shape[array->dimensions++]))
            return false;
        excerpt_take(text, "L"); /* from Python 2 */
    }
    return true;
}

static bool take_key(struct excerpt *text, const char *key)
{
    struct excerpt rest = *text;
    if (!take_quote(&rest) || !excerpt_take(&rest, key) || !take_quote(&rest) || !excerpt_take(&rest, ":"))
        return false;
    *text = rest;
    return true;
}

/* Returns what is wrong, or NULL. */
static const char *read_header(struct excerpt text, struct array *array)
{
    static const char malformed[] = "its header is not that of a NumPy array";
    bool has_shape = false, is_by_columns = false;
    if (!excerpt_take(&text, "{"))
        return malformed;
    for (; !excerpt_take(&text, "}"); excerpt_take(&text, ",")) {
        if (take_key(&text, "descr")) {
            if (!take_description(&text, array))
                return "its elements are not numbers; save a view of them, as with .view('u1')";
        } else if (take_key(&text, "fortran_order")) {
            if (!(is_by_columns = excerpt_take(&text, "True")) && !excerpt_take(&text, "False"))
                return malformed;
        } else if (!take_key(&text, "shape") || !(has_shape = take_shape(&text, array))) {
            return malformed;
        }
    }
    unsigned long_axes = 0;
    for (unsigned i = 0; i < array->dimensions; i++)
        long_axes += array->shape[i] > 1;
    if (is_by_columns && long_axes > 1)
        return "it is in Fortran order; save np.ascontiguousarray(a) to pass it by rows, or a.T to pass it "
               "by columns";
    return has_shape && array->kind ? NULL : malformed;
}

static uint64_t stated_size(const struct array *array)
{
    uint64_t size = array->element_size;
    for (unsigned i = 0; i < array->dimensions; i++) {
        if (__builtin_mul_overflow(size, array->shape[i], &size))
            size = UINT64_MAX;
    }
    return size;
}

static void swap_bytes(const struct array *array, uint8_t *bytes)
{
    const size_t unit = array->kind == 'V'   ? 1
                        : array->kind == 'c' ? array->element_size / 2
                                             : array->element_size;
    for (size_t at = 0; array->is_big_endian && unit > 1 && at + unit <= array->size; at += unit) {
        for (uint8_t *low = bytes + at, *high = low + unit - 1; low < high; low++, high--) {
            const uint8_t byte = *low;
            *low = *high;
            *high = byte;
        }
    }
}

bool npy_read(struct job *job, const char *path, const void *data, size_t size, struct array *array)
{
    const uint8_t *file = data;
    *array = (struct array){0};
    if (!is_npy(data, size) || size < LENGTH_OFFSET + sizeof(uint32_t))
        return diag_error(&job->diags, NO_LOCATION,
                          "%s is not a NumPy file; write it with np.save, or give raw bytes another name",
                          path);
    const unsigned version = file[MAGIC_SIZE], width = version == 1 ? 2 : 4;
    const uint64_t start = LENGTH_OFFSET + width + load_little_endian(file + LENGTH_OFFSET, width);
    const char *problem = !version || version > NEWEST_VERSION ? "its format is not 1.0, 2.0 or 3.0"
                          : start > size
                              ? "it ends within its header"
                              : read_header((struct excerpt){(const char *)file + LENGTH_OFFSET + width,
                                                             (const char *)file + start},
                                            array);
    if (problem)
        return diag_error(&job->diags, NO_LOCATION, "cannot read %s: %s", path, problem);
    array->size = size - start;
    if (stated_size(array) != array->size)
        return diag_error(&job->diags, NO_LOCATION,
                          "cannot read %s: it has %zu bytes of data, which is %s than its shape takes", path,
                          array->size, array->size < stated_size(array) ? "less" : "more");
    array->bytes = arena_copy(&job->arena, file + start, array->size);
    swap_bytes(array, array->bytes);
    array->type = number_type_of(array->kind, array->element_size);
    array->type = array->type ? array->type : number_type_of('u', 1);
    return true;
}

void npy_write(const struct array *array, struct buffer *out)
{
    const size_t start = out->size;
    const char *order = array->element_size == 1 || array->kind == 'V' ? "|"
                        : array->is_big_endian                         ? ">"
                                                                       : "<";
    buffer_add(out, magic, MAGIC_SIZE);
    buffer_add(out, "\1\0\0", 4);
    const size_t header = out->size;
    buffer_printf(out, "{'descr': '%s%c%u', 'fortran_order': False, 'shape': (", order, array->kind,
                  array->element_size);
    for (unsigned i = 0; i < array->dimensions; i++)
        buffer_printf(out, "%s%" PRIu64, i ? ", " : "", array->shape[i]);
    buffer_add_string(out, array->dimensions == 1 ? ",), }" : "), }");
    const size_t used = out->size - start + 1;
    buffer_printf(out, "%*s\n", (int)(round_up(used, HEADER_ALIGNMENT) - used), "");
    store_little_endian((uint8_t *)out->data + start + LENGTH_OFFSET, out->size - header, 2);
    buffer_add(out, array->bytes, array->size);
    swap_bytes(array, (uint8_t *)out->data + out->size - array->size);
}
