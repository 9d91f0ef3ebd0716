/* A compressed bundle is its magic, a version, a method, its own size, the plain bundle's size, a hash for
 * caches, and the compressed bytes. */
#include <inttypes.h>

#include "elf/compression.h"

enum { MAX_EXPANDED_GIB = 4, GIB_SHIFT = 30, CODE_WIDTH = 2, HASH_WIDTH = 8 };

/* The widths of the sizes, from version 1, which does not state its own. */
static const struct {
    uint8_t total, plain;
} size_widths[] = {{0, 4}, {4, 4}, {8, 8}};

struct compressed {
    const struct method *method;
    uint64_t plain_size;
    struct span packed; /* in version 1, with all that follows it */
};

static bool report_truncation(const struct search *search)
{
    return search_corrupt(search, "it ends inside a compressed bundle; is it truncated?");
}

static bool read_header(const struct search *search, struct span rest, struct compressed *bundle)
{
    enum { MAGIC_SIZE = 4 };
    uint64_t available = MAGIC_SIZE + rest.size, version, method, total, hash;
    if (!span_take_number(&rest, CODE_WIDTH, &version) || !span_take_number(&rest, CODE_WIDTH, &method))
        return report_truncation(search);
    if (version < 1 || version > COUNT_OF(size_widths))
        return diag_error(&search->job->diags, NO_LOCATION,
                          "'%s' has a compressed bundle of version %" PRIu64 "; expected 1 to %zu",
                          search->path, version, COUNT_OF(size_widths));
    bundle->method = compression_method(COMPRESSION_ZLIB + method); /* bundles count from 0 */
    if (!bundle->method)
        return diag_error(&search->job->diags, NO_LOCATION,
                          "'%s' has a bundle compressed by method %" PRIu64 "; expected zlib or zstd",
                          search->path, method);
    if (!span_take_number(&rest, size_widths[version - 1].total, &total) ||
        !span_take_number(&rest, size_widths[version - 1].plain, &bundle->plain_size) ||
        !span_take_number(&rest, HASH_WIDTH, &hash) || total > available)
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

bool bundle_expand(struct search *search, struct span *rest, struct span *plain)
{
    struct compressed bundle = {.method = compression_method(COMPRESSION_ZLIB)};
    if (!read_header(search, *rest, &bundle) || !check_plain_size(search, &bundle))
        return false;
    struct arena *arena = &search->job->arena;
    size_t size = bundle.plain_size;
    uint8_t *bytes = arena_alloc(arena, size);
    const char *problem = bundle.method->expand(arena, &bundle.packed, bytes, &size);
    if (problem)
        return search_corrupt(search, "a bundle cannot be expanded: %s reports \"%s\"", bundle.method->name,
                              problem);
    if (size != bundle.plain_size)
        return search_corrupt(search, "a bundle expands to %zu bytes, but claims %" PRIu64, size,
                              bundle.plain_size);
    *plain = (struct span){bytes, size};
    *rest = span_after(*rest, (size_t)(bundle.packed.data - rest->data) + bundle.packed.size);
    return true;
}
