/* Clang offload bundles: a list of target IDs, each with a file for that target. */
#ifndef ELF_BUNDLE_BUNDLE_H
#define ELF_BUNDLE_BUNDLE_H

#include <string.h>

#include "elf/bundle/container.h"
#include "elf/file.h"
#include "elf/object.h"

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define COMPRESSED_BUNDLE_MAGIC "CCOB"

/* HIP maps a code object that starts on a page, and copies any other. */
enum { BUNDLE_NUMBER_WIDTH = 8, BUNDLE_ALIGNMENT = 4096 };

/* Bytes that are still to be read. */
struct span {
    const uint8_t *data;
    size_t size;
};

struct bundle_entry {
    const char *id;
    struct span contents;
};

struct bundle {
    VEC(struct bundle_entry) entries;
    uint64_t alignment; /* of each entry's offset */
    enum compression compression;
    unsigned version; /* of the compressed format */

    /* Of one that was read: its bytes, and how many it could have before it met what follows. */
    struct span stored;
    size_t room;
};

/* The search through one file. */
struct search {
    struct job *job;
    const char *path;
    code_object_list *found;
    struct arena *expansions; /* if not NULL, it takes what a compressed bundle holds, until that is listed */
    uint64_t expanded;        /* bytes so far */
};

/* Whether the bytes start like a bundle, plain or compressed. */
bool is_bundle(struct span bytes);
/* Lists the AMD GPU entries of bundles that follow one another, with or without zeros between them. */
bool bundles_search(struct search *search, struct span bytes);

/* Lists what a container holds for one target, which may be a bundle again. Passes over other machines. */
bool search_contents(struct search *search, const char *id, struct span contents);

/* Takes a compressed bundle off the front of `rest`, and gives the plain one in it. */
bool bundle_expand(struct search *search, struct span *rest, struct bundle *found, struct span *plain);
/* `tightly` spends much more time for a smaller result. */
void bundle_compress(const struct bundle *bundle, struct span plain, bool tightly, struct buffer *out);
/* LLVM gives zstd all that follows a bundle's header, and zstd takes no zeros after its frame. So this makes
 * the compressed bundle at `start` as long as `size` by a frame that is skipped. False if the gap is too
 * short for one. */
bool bundle_pad(const struct bundle *bundle, size_t start, size_t size, struct buffer *out);

/* LLVM's offload binaries, which may also follow one another. */
bool is_offload_binary(struct span bytes);
bool offload_binaries_search(struct search *search, struct span bytes);

/* A host's ELF file, and a Windows program or library. */
bool host_elf_search(struct search *search, struct span file);
bool is_windows_program(struct span file);
bool windows_program_search(struct search *search, struct span file);

#define search_corrupt(search, ...) report_corrupt((search)->job, (search)->path, __VA_ARGS__)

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

static inline struct span span_after_zeros(struct span span)
{
    while (span.size && !span.data[0])
        span = span_after(span, 1);
    return span;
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

/* 0 if the span ends before it. */
static inline uint64_t span_number_at(struct span span, uint64_t offset, size_t width)
{
    uint64_t number = 0;
    struct span field = span_after(span, offset < span.size ? offset : span.size);
    span_take_number(&field, width, &number);
    return number;
}

/* False if the part would reach past the end. */
static inline bool span_part(struct span span, uint64_t offset, uint64_t size, struct span *part)
{
    if (offset > span.size || size > span.size - offset)
        return false;
    *part = (struct span){span.data + offset, size};
    return true;
}

static inline bool span_holds(struct span span, const void *place)
{
    return (uintptr_t)place - (uintptr_t)span.data < span.size;
}

static inline void add_little_endian(struct buffer *out, uint64_t number, size_t width)
{
    for (size_t i = 0; i < width; i++)
        buffer_add_char(out, (char)(number >> 8 * i));
}

#endif
