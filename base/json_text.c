#include "base/json_text.h"

#include <stdlib.h>

#include "base/utf8.h"

json_t *json_from_text(const char *text, size_t length)
{
    static const char replacement[] = "\xef\xbf\xbd";
    json_t *value = json_stringn(text, length);
    char *mended = value ? NULL : malloc(length * strlen(replacement) + 1);
    if (!mended)
        return value;
    size_t size = 0;
    for (size_t at = 0; at < length;) {
        const size_t valid = utf8_read(text + at, length - at).length,
                     added = valid ? valid : strlen(replacement);
        memcpy(mended + size, valid ? text + at : replacement, added);
        size += added;
        at += valid ? valid : 1;
    }
    value = json_stringn(mended, size);
    free(mended);
    return value;
}

json_t *json_from_string(const char *text)
{
    return json_from_text(text, strlen(text));
}

void json_put(json_t **container, const char *key, json_t *value)
{
    if ((key ? json_object_set_new(*container, key, value) : json_array_append_new(*container, value)) == 0)
        return;
    json_decref(*container);
    *container = NULL;
}

void json_write(json_t *value, size_t flags, struct buffer *out)
{
    const size_t size = json_dumpb(value, NULL, 0, flags);
    const bool written = size && json_dumpb(value, buffer_extend(out, size), size, flags) == size;
    json_decref(value);
    if (!written)
        arena_exhausted(out->arena);
}
