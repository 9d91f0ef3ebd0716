/* The lines `# 12 "k.S"` and `#line 12 "k.S"`, by which a preprocessor or a generator says where the next
 * line came from. */
#ifndef BASE_LINE_MARKERS_H
#define BASE_LINE_MARKERS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* The values are those of the C preprocessor's flag after the path. */
enum marker_step { MARKER_STAYS, MARKER_ENTERS, MARKER_RETURNS };

struct line_marker {
    uint32_t next_line;
    const char *path; /* NULL if the file stays the same */
    enum marker_step step;
};

/* Whether the line that starts at `at`, and ends before `end` at the latest, is one. */
bool read_line_marker(struct arena *arena, const char *at, const char *end, struct line_marker *marker);

#endif
