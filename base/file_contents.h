/* An input file in memory. */
#ifndef BASE_FILE_CONTENTS_H
#define BASE_FILE_CONTENTS_H

#include <stddef.h>

/* Told from time to time that the data before `end` is unchanged, and will not be read again soon. */
struct text_release {
    void (*before)(struct text_release *release, size_t end);
};

struct file_contents {
    const char *path;
    const char *data; /* lives as long as the job */
    size_t size;
    /* If not 0, the lexer may write to the data and to this many bytes after it, which saves it a copy. */
    size_t spare;
    struct text_release *release; /* may be NULL */
};

enum { USEFUL_SPARE = 8 };

#endif
