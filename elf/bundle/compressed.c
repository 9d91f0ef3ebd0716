/* A compressed bundle is its magic, a version, a method, its own size, the plain bundle's size, the start
 * of the plain bundle's MD5 hash, and the compressed bytes. */
#include <inttypes.h>
#include <md5.h>

#include "elf/compression.h"

enum { MAX_EXPANDED_GIB = 4, GIB_SHIFT = 30, CODE_WIDTH = 2, HASH_WIDTH = 8 };

/* The widths of the sizes, from version 1, which does not state its own. */
static const struct {
    uint8_t total, plain;
} size_widths[] = {{0, 4}, {4, 4}, {8, 8}};

struct compressed {
    const struct method *method;
    uint64_t version, compression, plain_size, hash;
    struct span packed; /* in version 1, with all that follows it */
};

static bool report_truncation(const struct search *search)
{
    return search_corrupt(search, "it ends inside a compressed bundle; is it truncated?");
}

static bool read_header(const struct search *search, struct span rest, struct compressed *bundle)
{
    uint64_t available = rest.size, version, method, total;
    rest = span_after(rest, strlen(COMPRESSED_BUNDLE_MAGIC));
    if (!span_take_number(&rest, CODE_WIDTH, &version) || !span_take_number(&rest, CODE_WIDTH, &method))
        return report_truncation(search);
    if (version < 1 || version > COUNT_OF(size_widths))
        return diag_error(&search->job->diags, NO_LOCATION,
                          "'%s' has a compressed bundle of version %" PRIu64 "; expected 1 to %zu",
                          search->path, version, COUNT_OF(size_widths));
    bundle->version = version;
    bundle->compression = COMPRESSION_ZLIB + method; /* bundles count from 0 */
    bundle->method = compression_method(bundle->compression);
    if (!bundle->method)
        return diag_error(&search->job->diags, NO_LOCATION,
                          "'%s' has a bundle compressed by method %" PRIu64 "; expected zlib or zstd",
                          search->path, method);
    if (!span_take_number(&rest, size_widths[version - 1].total, &total) ||
        !span_take_number(&rest, size_widths[version - 1].plain, &bundle->plain_size) ||
        !span_take_number(&rest, HASH_WIDTH, &bundle->hash) || total > available)
        return report_truncation(search);
    uint64_t header_size = available - rest.size;
    if (!size_widths[version - 1].total)
        total = available;
    if (total < header_size)
        return search_corrupt(search, "a compressed bundle claims to be shorter than its header");
    bundle->packed = (struct span){rest.data, total - header_size};
    return true;
}

/* Comes before any memory is taken. */
static bool check_plain_size(struct search *search, const struct compressed *bundle)
{
    if (bundle->plain_size / bundle->method->best_ratio > bundle->packed.size)
        return search_corrupt(search, "a bundle claims %" PRIu64 " bytes, but %zu of %s cannot hold so many",
                              bundle->plain_size, bundle->packed.size, bundle->method->name);
    search->expanded += bundle->plain_size;
    return search->expanded >> GIB_SHIFT < MAX_EXPANDED_GIB ||
           diag_error(&search->job->diags, NO_LOCATION,
                      "the bundles of '%s' expand to more than the limit of %d GiB", search->path,
                      MAX_EXPANDED_GIB);
}

static uint64_t hash_of(struct span plain)
{
    MD5_CTX state;
    uint8_t digest[MD5_DIGEST_LENGTH];
    MD5Init(&state);
    MD5Update(&state, plain.data, plain.size);
    MD5Final(digest, &state);
    return span_number_at((struct span){digest, sizeof digest}, 0, HASH_WIDTH);
}

bool bundle_expand(struct search *search, struct span *rest, struct bundle *found, struct span *plain)
{
    struct compressed bundle = {.method = compression_method(COMPRESSION_ZLIB)};
    if (!read_header(search, *rest, &bundle) || !check_plain_size(search, &bundle))
        return false;
    struct arena *arena = search->expansions ? search->expansions : &search->job->arena;
    size_t size = bundle.plain_size;
    uint8_t *bytes = arena_alloc(arena, size);
    const size_t stated = bundle.packed.size;
    const char *problem = bundle.method->expand(arena, &bundle.packed, bytes, &size);
    if (problem)
        return search_corrupt(search, "a bundle cannot be expanded: %s reports \"%s\"", bundle.method->name,
                              problem);
    if (size != bundle.plain_size)
        return search_corrupt(search, "a bundle expands to %zu bytes, but claims %" PRIu64, size,
                              bundle.plain_size);
    *plain = (struct span){bytes, size};
    if (hash_of(*plain) != bundle.hash)
        return search_corrupt(search, "what a compressed bundle holds does not match its hash");
    found->version = (unsigned)bundle.version;
    found->compression = (enum compression)bundle.compression;
    *rest = span_after(*rest, (size_t)(bundle.packed.data - rest->data) +
                                  (size_widths[bundle.version - 1].total ? stated : bundle.packed.size));
    return true;
}

void bundle_compress(const struct bundle *bundle, struct span plain, bool tightly, struct buffer *out)
{
    const struct span packed = compression_method(bundle->compression)->compress(out->arena, plain, tightly);
    const size_t total_width = size_widths[bundle->version - 1].total,
                 plain_width = size_widths[bundle->version - 1].plain;
    const size_t start = out->size;
    buffer_add_string(out, COMPRESSED_BUNDLE_MAGIC);
    add_little_endian(out, bundle->version, CODE_WIDTH);
    add_little_endian(out, bundle->compression - COMPRESSION_ZLIB, CODE_WIDTH);
    add_little_endian(out, out->size - start + total_width + plain_width + HASH_WIDTH + packed.size,
                      total_width);
    add_little_endian(out, plain.size, plain_width);
    add_little_endian(out, hash_of(plain), HASH_WIDTH);
    buffer_add(out, packed.data, packed.size);
}

bool bundle_pad(const struct bundle *bundle, size_t start, size_t size, struct buffer *out)
{
    enum { SKIPPED_FRAME = 0x184d2a50, FRAME_HEADER_SIZE = 8 };
    const size_t total_width = size_widths[bundle->version - 1].total, gap = start + size - out->size;
    if (bundle->compression != COMPRESSION_ZSTD || !total_width || out->size >= start + size)
        return true;
    if (gap < FRAME_HEADER_SIZE)
        return false;
    add_little_endian(out, SKIPPED_FRAME, FRAME_HEADER_SIZE / 2);
    add_little_endian(out, gap - FRAME_HEADER_SIZE, FRAME_HEADER_SIZE / 2);
    memset(buffer_extend(out, gap - FRAME_HEADER_SIZE), 0, gap - FRAME_HEADER_SIZE);
    for (size_t i = 0; i < total_width; i++)
        out->data[start + strlen(COMPRESSED_BUNDLE_MAGIC) + 2 * (size_t)CODE_WIDTH + i] =
            (char)((uint64_t)size >> 8 * i);
    return true;
}
