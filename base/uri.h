/* Paths as URIs, and back. */
#ifndef BASE_URI_H
#define BASE_URI_H

#include "base/arena.h"

/* A relative path gives a relative reference. */
const char *uri_of_path(struct arena *arena, const char *path);
/* NULL unless it is a file: URI. */
const char *uri_path(struct arena *arena, const char *uri);

#endif
