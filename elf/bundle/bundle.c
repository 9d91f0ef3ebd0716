/* A plain bundle is its magic, a count and a table. Each entry has an offset from the bundle's start, a size,
 * and an ID after its length. */
#include "elf/bundle/bundle.h"

static const char plain_magic[] = "__CLANG_OFFLOAD_BUNDLE__", compressed_magic[] = "CCOB";

enum { NUMBER_WIDTH = 8 };

struct entry {
    uint64_t offset, size;
    const char *id;
};

bool is_bundle(struct span bytes)
{
    if (span_starts_with(bytes, plain_magic))
        return true;
    /* A source may begin with these letters too, but not with the zero in the version's high byte. */
    size_t high_byte = strlen(compressed_magic) + 1;
    return span_starts_with(bytes, compressed_magic) && bytes.size > high_byte && !bytes.data[high_byte];
}

bool search_corrupt(const struct search *search, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *problem = arena_vformat(&search->job->arena, format, arguments);
    va_end(arguments);
    return diag_error(&search->job->diags, NO_LOCATION, "'%s' is corrupt: %s", search->path, problem);
}

static bool take_entry(struct search *search, struct span *table, struct entry *entry)
{
    uint64_t length;
    if (!span_take_number(table, NUMBER_WIDTH, &entry->offset) ||
        !span_take_number(table, NUMBER_WIDTH, &entry->size) ||
        !span_take_number(table, NUMBER_WIDTH, &length) || length > table->size)
        return search_corrupt(search, "a bundle's list of entries reaches past the end; is it truncated?");
    bool is_text = length;
    for (size_t i = 0; i < length && is_text; i++)
        is_text = table->data[i] >= ' ' && table->data[i] <= '~';
    if (!is_text)
        return search_corrupt(search, "a bundle has an entry whose ID is not text");
    entry->id = arena_string(&search->job->arena, (const char *)table->data, length);
    *table = span_after(*table, length);
    return true;
}

static const char *processor_in_id(struct arena *arena, const char *id)
{
    const char *dash = strstr(id, "-gfx");
    return dash ? arena_string(arena, dash + 1, strcspn(dash + 1, ":")) : "";
}

static void list_entry(struct search *search, const struct entry *entry, struct span bundle)
{
    if (!entry->size || !strstr(entry->id, "-amdgcn-"))
        return;
    struct arena *arena = &search->job->arena;
    struct span contents = {bundle.data + entry->offset, entry->size};
    const char *processor = code_object_processor(contents);
    *VEC_PUSH(arena, search->found) =
        (struct code_object){.id = entry->id,
                             .processor = processor ? processor : processor_in_id(arena, entry->id),
                             .data = contents.data,
                             .size = contents.size};
}

/* Takes the bundle off the front of `rest`. It ends where its table or its last entry does. */
static bool search_plain(struct search *search, struct span *rest)
{
    if (!span_starts_with(*rest, plain_magic))
        return search_corrupt(search, "it has other data where an offload bundle should begin");
    struct span table = span_after(*rest, strlen(plain_magic));
    uint64_t count, end = 0, claimed = 0;
    if (!span_take_number(&table, NUMBER_WIDTH, &count))
        return search_corrupt(search, "it ends inside the header of a bundle; is it truncated?");
    for (struct entry entry = {0}; count; count--) {
        if (!take_entry(search, &table, &entry))
            return false;
        if (entry.offset > rest->size || entry.size > rest->size - entry.offset)
            return search_corrupt(search, "the entry '%.100s' reaches past the end; is it truncated?",
                                  entry.id);
        if (end < entry.offset + entry.size)
            end = entry.offset + entry.size;
        claimed += entry.size;
        if (claimed > end)
            return search_corrupt(search, "the entry '%.100s' overlaps another", entry.id);
        list_entry(search, &entry, *rest);
    }
    size_t table_end = rest->size - table.size;
    *rest = span_after(*rest, end > table_end ? end : table_end);
    return true;
}

static bool search_compressed(struct search *search, struct span *rest)
{
    struct span plain;
    *rest = span_after(*rest, strlen(compressed_magic));
    return bundle_expand(search, rest, &plain) && search_plain(search, &plain);
}

bool bundles_search(struct search *search, struct span bytes)
{
    while (bytes.size) {
        if (!bytes.data[0])
            bytes = span_after(bytes, 1);
        else if (!(span_starts_with(bytes, compressed_magic) ? search_compressed : search_plain)(search,
                                                                                                 &bytes))
            return false;
    }
    return true;
}
