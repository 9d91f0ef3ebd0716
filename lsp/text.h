/* Places in a text as the protocol counts them: lines from 0, and characters in UTF-16. */
#ifndef LSP_TEXT_H
#define LSP_TEXT_H

#include "base/json_text.h"
#include "base/vec.h"

struct lines {
    const char *text; /* terminated */
    uint32_t size;
    VEC(uint32_t) starts;
};

/* Offsets in bytes. */
struct span {
    uint32_t start, end;
};

struct lines split_lines(struct arena *arena, const char *text, size_t size);
/* Without its end of line. A line past the last is empty. */
struct span line_span(const struct lines *lines, uint32_t line);
uint32_t line_of(const struct lines *lines, uint32_t offset);

/* A position past the end of its line is that end. */
uint32_t offset_of(const struct lines *lines, const json_t *position);
json_t *range_of(const struct lines *lines, struct span span);

/* The name that touches the offset; it may be empty. */
struct span word_at(const struct lines *lines, uint32_t offset);
/* The next name from `word->end` on, outside comments and strings. */
bool next_word(const struct lines *lines, struct span *word);

#endif
