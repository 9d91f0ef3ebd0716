/* The lines `# 12 "file.S"`, by which the C preprocessor says where the next line came from. */
#ifndef PROGRAM_LINE_MARKERS_H
#define PROGRAM_LINE_MARKERS_H

#include "base/source.h"

struct line_marker {
    uint32_t line;      /* its own */
    uint32_t next_line; /* what it says that the next one is */
    const char *path;
};

typedef VEC(struct line_marker) line_markers;

/* Those of one file, in order. */
line_markers find_line_markers(struct sources *sources, const struct source *file);
/* Changes the file and line of a place in that file to what the markers say. */
void follow_line_markers(const line_markers *markers, struct place *place);

#endif
