/* LLVM's offload binary is a header, an entry, pairs of strings that name the target, and one image. All
 * offsets count from its start. */
#include <inttypes.h>

#include "elf/bundle/bundle.h"

static const char magic[] = "\x10\xff\x10\xad";

/* Offsets in the header, in the entry, and in a pair. */
enum { VERSION = 4, TOTAL_SIZE = 8, ENTRY_OFFSET = 16, HEADER_SIZE = 32 };
enum { PAIRS_OFFSET = 8, PAIR_COUNT = 16, IMAGE_OFFSET = 24, IMAGE_SIZE = 32, ENTRY_SIZE = 40 };
enum { KEY = 0, VALUE = 8, PAIR_SIZE = 16 };
enum { KNOWN_VERSION = 1, LONGEST_NAME = 256 };

bool is_offload_binary(struct span bytes)
{
    return span_starts_with(bytes, magic);
}

static uint64_t number(struct span record, size_t offset)
{
    return span_number_at(record, offset, sizeof(uint64_t));
}

/* "" unless a name ends there. */
static const char *name_at(struct span binary, uint64_t offset)
{
    const struct span rest = span_after(binary, offset < binary.size ? offset : binary.size);
    return memchr(rest.data, 0, rest.size < LONGEST_NAME ? rest.size : LONGEST_NAME) ? (const char *)rest.data
                                                                                     : "";
}

static const char *value_of(struct span binary, struct span pairs, const char *key)
{
    for (; pairs.size; pairs = span_after(pairs, PAIR_SIZE)) {
        if (strcmp(name_at(binary, number(pairs, KEY)), key) == 0)
            return name_at(binary, number(pairs, VALUE));
    }
    return "";
}

static bool search_binary(struct search *search, struct span binary)
{
    struct span entry, pairs, image;
    if (!span_part(binary, number(binary, ENTRY_OFFSET), ENTRY_SIZE, &entry) ||
        number(entry, PAIR_COUNT) > binary.size ||
        !span_part(binary, number(entry, PAIRS_OFFSET), number(entry, PAIR_COUNT) * PAIR_SIZE, &pairs) ||
        !span_part(binary, number(entry, IMAGE_OFFSET), number(entry, IMAGE_SIZE), &image))
        return search_corrupt(search, "a part of an offload binary lies outside it");
    return search_contents(search,
                           arena_format(&search->job->arena, "offload-%s--%s",
                                        value_of(binary, pairs, "triple"), value_of(binary, pairs, "arch")),
                           image);
}

bool offload_binaries_search(struct search *search, struct span bytes)
{
    while ((bytes = span_after_zeros(bytes)).size) {
        if (!is_offload_binary(bytes))
            return search_corrupt(search, "it has other data where an offload binary should begin");
        struct span binary;
        if (!span_part(bytes, 0, number(bytes, TOTAL_SIZE), &binary) || binary.size < HEADER_SIZE)
            return search_corrupt(search, "it ends inside an offload binary; is it truncated?");
        const uint64_t version = span_number_at(binary, VERSION, 4);
        if (version != KNOWN_VERSION)
            return diag_error(&search->job->diags, NO_LOCATION,
                              "'%s' has an offload binary of version %" PRIu64 "; expected %d", search->path,
                              version, KNOWN_VERSION);
        if (!search_binary(search, binary))
            return false;
        bytes = span_after(bytes, binary.size);
    }
    return true;
}
