/* A plain bundle is its magic, a count and a table. Each entry has an offset from the bundle's start, a size,
 * and an ID after its length. */
#include "elf/bundle/bundle.h"

struct entry {
    uint64_t offset, size;
    const char *id;
};

bool is_bundle(struct span bytes)
{
    if (span_starts_with(bytes, BUNDLE_MAGIC))
        return true;
    /* A source may begin with these letters too, but not with the zero in the version's high byte. */
    size_t high_byte = strlen(COMPRESSED_BUNDLE_MAGIC) + 1;
    return span_starts_with(bytes, COMPRESSED_BUNDLE_MAGIC) && bytes.size > high_byte &&
           !bytes.data[high_byte];
}

static bool is_id(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (text[i] < ' ' || text[i] > '~')
            return false;
    }
    return length;
}

static bool take_entry(struct search *search, struct span *table, struct entry *entry)
{
    uint64_t length;
    if (!span_take_number(table, BUNDLE_NUMBER_WIDTH, &entry->offset) ||
        !span_take_number(table, BUNDLE_NUMBER_WIDTH, &entry->size) ||
        !span_take_number(table, BUNDLE_NUMBER_WIDTH, &length) || length > table->size)
        return search_corrupt(search, "a bundle's list of entries reaches past the end; is it truncated?");
    if (!is_id((const char *)table->data, length))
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

/* `bundle` may be NULL; else this is its last entry so far. */
static void list_entry(struct search *search, struct bundle_entry entry, const struct bundle *bundle)
{
    if (!entry.contents.size || !strstr(entry.id, "-amdgcn-"))
        return;
    struct arena *arena = &search->job->arena;
    const char *processor = code_object_processor(entry.contents);
    *VEC_PUSH(arena, search->found) =
        (struct code_object){.id = entry.id,
                             .processor = processor ? processor : processor_in_id(arena, entry.id),
                             .data = entry.contents.data,
                             .size = entry.contents.size,
                             .bundle = bundle,
                             .entry = bundle ? bundle->entries.count - 1 : 0};
}

bool search_contents(struct search *search, const char *id, struct span contents)
{
    if (!is_id(id, strlen(id)))
        return search_corrupt(search, "it has an entry whose ID is not text");
    if (is_bundle(contents))
        return bundles_search(search, contents);
    list_entry(search, (struct bundle_entry){id, contents}, NULL);
    return true;
}

/* Takes the bundle off the front of `rest`. It ends where its table or its last entry does. */
static bool search_plain(struct search *search, struct span *rest, struct bundle *bundle)
{
    if (!span_starts_with(*rest, BUNDLE_MAGIC))
        return search_corrupt(search, "it has other data where an offload bundle should begin");
    struct span table = span_after(*rest, strlen(BUNDLE_MAGIC));
    uint64_t count, end = 0, claimed = 0;
    if (!span_take_number(&table, BUNDLE_NUMBER_WIDTH, &count))
        return search_corrupt(search, "it ends inside the header of a bundle; is it truncated?");
    for (struct entry entry = {0}; count; count--) {
        if (!take_entry(search, &table, &entry))
            return false;
        struct span contents;
        if (!span_part(*rest, entry.offset, entry.size, &contents))
            return search_corrupt(search, "the entry '%.100s' reaches past the end; is it truncated?",
                                  entry.id);
        if (end < entry.offset + entry.size)
            end = entry.offset + entry.size;
        claimed += entry.size;
        if (claimed > end)
            return search_corrupt(search, "the entry '%.100s' overlaps another", entry.id);
        while (entry.size && entry.offset % bundle->alignment)
            bundle->alignment /= 2;
        *VEC_PUSH(&search->job->arena, &bundle->entries) = (struct bundle_entry){entry.id, contents};
        list_entry(search, *VEC_LAST(&bundle->entries), bundle);
    }
    size_t table_end = rest->size - table.size;
    *rest = span_after(*rest, end > table_end ? end : table_end);
    return true;
}

static bool search_one(struct search *search, struct span *rest, struct bundle *bundle)
{
    struct span plain;
    if (!span_starts_with(*rest, COMPRESSED_BUNDLE_MAGIC))
        return search_plain(search, rest, bundle);
    if (!bundle_expand(search, rest, bundle, &plain))
        return false;
    const uint8_t *start = plain.data;
    const uint32_t first = search->found->count;
    if (!search_plain(search, &plain, bundle))
        return false;
    if (!search->expansions)
        return true;
    for (uint32_t i = first; i < search->found->count; i++) {
        struct code_object *object = &search->found->at[i];
        object->offset = (size_t)((const uint8_t *)object->data - start);
        object->data = NULL;
    }
    bundle->entries.count = 0;
    arena_reset(search->expansions);
    return true;
}

const void *code_object_data(struct job *job, const char *path, const struct code_object *object,
                             struct expansion *expansion)
{
    if (object->data)
        return object->data;
    if (expansion->bundle != object->bundle) {
        struct search search = {job, path, .expansions = expansion->arena};
        struct span stored = object->bundle->stored, plain;
        arena_reset(expansion->arena);
        expansion->bundle = NULL;
        if (!bundle_expand(&search, &stored, &(struct bundle){0}, &plain))
            return NULL;
        *expansion = (struct expansion){expansion->arena, object->bundle, plain.data};
    }
    return expansion->plain + object->offset;
}

bool bundles_search(struct search *search, struct span bytes)
{
    for (bytes = span_after_zeros(bytes); bytes.size;) {
        const struct span start = bytes;
        struct bundle *bundle = ARENA_NEW(&search->job->arena, struct bundle);
        bundle->alignment = BUNDLE_ALIGNMENT;
        if (!search_one(search, &bytes, bundle))
            return false;
        bundle->stored = (struct span){start.data, start.size - bytes.size};
        bytes = span_after_zeros(bytes);
        bundle->room = start.size - bytes.size;
    }
    return true;
}
