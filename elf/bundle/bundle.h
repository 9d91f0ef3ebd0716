/* Clang offload bundles: a list of target IDs, each with a file for that target. */
#ifndef ELF_BUNDLE_BUNDLE_H
#define ELF_BUNDLE_BUNDLE_H

#include <string.h>

#include "elf/bundle/container.h"

/* Bytes that are still to be read. */
struct span {
    const uint8_t *data;
    size_t size;
};

/* The search through one file. */
struct search {
    struct job *job;
    const char *path;
    code_object_list *found;
    uint64_t expanded; /* bytes so far */
};

/* Whether the bytes start like a bundle, plain or compressed. */
bool is_bundle(struct span bytes);
/* Lists the AMD GPU entries of bundles that follow one another, with or without zeros between them. */
bool bundles_search(struct search *search, struct span bytes);

/* Takes a compressed bundle, less its magic, off the front of `rest`, and gives the plain one in it. */
bool bundle_expand(struct search *search, struct span *rest, struct span *plain);

/* Reports a fault of the file, and returns false. */
bool search_corrupt(const struct search *search, const char *format, ...) PRINTF_LIKE(2);

/* NULL unless the bytes start with the ELF header of a processor that gfxas knows. */
const char *code_object_processor(struct span bytes);

static inline bool span_starts_with(struct span span, const char *magic)
{
    return span.size >= strlen(magic) && memcmp(span.data, magic, strlen(magic)) == 0;
}

static inline struct span span_after(struct span span, size_t offset)
{
    return (struct span){span.data + offset, span.size - offset};
}

/* Takes a little-endian number off the front. False if the span is too short. */
static inline bool span_take_number(struct span *span, size_t width, uint64_t *number)
{
    if (span->size < width)
        return false;
    *number = 0;
    for (size_t i = width; i--;)
        *number = *number << 8 | span->data[i];
    *span = span_after(*span, width);
    return true;
}

#endif
