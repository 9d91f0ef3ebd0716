#include "base/uri.h"

#include <ctype.h>
#include <stdlib.h>

#include "base/buffer.h"

static const char scheme[] = "file://";

/* Without empty and "." segments, and with ".." only at the start of a relative path (SARIF 3.10.2). */
static const char *canonical_path(struct arena *arena, const char *path)
{
    const bool absolute = path[0] == '/';
    struct buffer out = {.arena = arena};
    size_t names = 0;
    for (size_t length; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        const size_t dots = strspn(path, ".") == length ? length : 0;
        if (dots == 2 && names) {
            while (out.data[--out.size] != '/')
                continue;
            names--;
        } else if (dots != 1 && !(dots == 2 && absolute)) {
            buffer_printf(&out, "/%.*s", (int)length, path);
            names += dots != 2;
        }
    }
    return buffer_string(&out) + (!absolute && out.size);
}

const char *uri_of_path(struct arena *arena, const char *path)
{
    struct buffer uri = {.arena = arena};
    if (path[0] == '/')
        buffer_add_string(&uri, scheme);
    for (const unsigned char *at = (const unsigned char *)canonical_path(arena, path); *at; at++) {
        if (isalnum(*at) || strchr("/-._~", *at))
            buffer_add_char(&uri, (char)*at);
        else
            buffer_printf(&uri, "%%%02X", *at);
    }
    return buffer_string(&uri);
}

const char *uri_path(struct arena *arena, const char *uri)
{
    if (strncmp(uri, scheme, strlen(scheme)) != 0)
        return NULL;
    struct buffer path = {.arena = arena};
    for (const char *at = strchr(uri + strlen(scheme), '/'); at && *at; at++) {
        if (at[0] == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            buffer_add_char(&path, (char)strtoul((char[]){at[1], at[2], 0}, NULL, 16));
            at += 2;
        } else {
            buffer_add_char(&path, *at);
        }
    }
    return buffer_string(&path);
}
