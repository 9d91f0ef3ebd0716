/* The metadata tree: ordering, look-up, joining, and what a scalar's text stands for. */
#include "program/metadata/metadata.h"

#include <ctype.h>
#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

int metadata_compare_keys(const struct metadata_node *a, const struct metadata_node *b)
{
    if (a->kind != b->kind)
        return COMPARE(a->kind, b->kind);
    switch (a->kind) {
    case METADATA_STRING:
    case METADATA_BINARY:
    case METADATA_EXTENSION: {
        int order = memcmp(a->text, b->text, a->count < b->count ? a->count : b->count);
        return order ? order : COMPARE(a->count, b->count);
    }
    case METADATA_SIGNED:
        return COMPARE((int64_t)a->number, (int64_t)b->number);
    case METADATA_FLOAT:
        return COMPARE(a->real, b->real);
    default:
        return COMPARE(a->number, b->number);
    }
}

static int compare_entry_keys(const void *a, const void *b)
{
    return metadata_compare_keys(a, b);
}

static int compare_entries(const void *a, const void *b)
{
    const struct metadata_entry *first = a, *second = b;
    int order = metadata_compare_keys(&first->key, &second->key);
    return order ? order : COMPARE(first->key.where, second->key.where);
}

void metadata_sort(struct metadata_entry *entries, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++)
        if (compare_entries(&entries[i - 1], &entries[i]) > 0) {
            qsort(entries, count, sizeof *entries, compare_entries);
            return;
        }
}

struct metadata_node metadata_map(struct metadata_entry *entries, uint32_t count, location where)
{
    metadata_sort(entries, count);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i + 1 == count || metadata_compare_keys(&entries[i].key, &entries[i + 1].key) != 0)
            entries[kept++] = entries[i];
    return (struct metadata_node){METADATA_MAP, where, kept, .entries = entries};
}

struct metadata_node *metadata_find_key(const struct metadata_node *map, const struct metadata_node *key)
{
    if (!map || map->kind != METADATA_MAP || !map->count)
        return NULL;
    struct metadata_entry *entry = bsearch(key, map->entries, map->count, sizeof *entry, compare_entry_keys);
    return entry ? &entry->value : NULL;
}

struct metadata_node *metadata_find(const struct metadata_node *map, const char *key)
{
    const struct metadata_node string = metadata_string(key, NO_LOCATION);
    return metadata_find_key(map, &string);
}

const struct metadata_node *metadata_of_kind(const struct metadata_node *map, const char *key,
                                             enum metadata_kind kind)
{
    const struct metadata_node *node = metadata_find(map, key);
    return node && node->kind == kind ? node : NULL;
}

const char *metadata_text(const struct metadata_node *map, const char *key)
{
    const struct metadata_node *node = metadata_of_kind(map, key, METADATA_STRING);
    return node ? node->text : "";
}

int64_t metadata_number(const struct metadata_node *map, const char *key)
{
    const struct metadata_node *node = metadata_find(map, key);
    return node && node->kind <= METADATA_UNSIGNED ? (int64_t)node->number : 0;
}

struct metadata_node metadata_union(struct arena *arena, const struct metadata_node *first,
                                    const struct metadata_node *second)
{
    struct metadata_entry *entries = ARENA_ARRAY(arena, struct metadata_entry, first->count + second->count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < first->count; i++)
        entries[count++] = first->entries[i];
    for (uint32_t i = 0; i < second->count; i++)
        if (!metadata_find_key(first, &second->entries[i].key))
            entries[count++] = second->entries[i];
    return metadata_map(entries, count, first->where);
}

static void append_items(struct arena *arena, struct metadata_node *list, const struct metadata_node *more)
{
    struct metadata_node *items = ARENA_ARRAY(arena, struct metadata_node, list->count + more->count);
    for (uint32_t i = 0; i < list->count + more->count; i++)
        items[i] = i < list->count ? list->items[i] : more->items[i - list->count];
    list->items = items;
    list->count += more->count;
}

struct metadata_node *metadata_merge(struct arena *arena, struct metadata_node *first,
                                     struct metadata_node *second)
{
    static const char *const joined_lists[] = {"amdhsa.kernels", "amdhsa.printf"};
    if (!first || first->kind != METADATA_MAP)
        return second;
    if (!second || second->kind != METADATA_MAP)
        return first;
    struct metadata_node *merged = ARENA_NEW(arena, struct metadata_node);
    *merged = metadata_union(arena, first, second);
    for (size_t i = 0; i < COUNT_OF(joined_lists); i++) {
        const struct metadata_node *list = metadata_find(first, joined_lists[i]);
        const struct metadata_node *more = metadata_find(second, joined_lists[i]);
        if (list && more && list->kind == METADATA_ARRAY && more->kind == METADATA_ARRAY)
            append_items(arena, metadata_find(merged, joined_lists[i]), more);
    }
    return merged;
}

static unsigned digit_value(char character)
{
    if (character >= '0' && character <= '9')
        return (unsigned)(character - '0');
    return isxdigit((unsigned char)character) ? (unsigned)((character | 0x20) - 'a' + 10) : 16;
}

static unsigned scan_base(const char **text)
{
    if (**text != '0')
        return 10;
    char mark = (*text)[1];
    if (mark != 'x' && mark != 'X' && mark != 'b' && mark != 'B' && mark != 'o')
        return 8;
    *text += 2;
    return mark == 'o' ? 8 : (mark | 0x20) == 'x' ? 16 : 2;
}

const char *metadata_scan_unsigned(const char *text, uint64_t *value)
{
    unsigned base = scan_base(&text);
    const char *start = text;
    for (*value = 0; digit_value(*text) < base; text++)
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit_value(*text), value))
            return NULL;
    return text == start ? NULL : text;
}

/* Most strings are names and keys, which this spares the cost of strtod. */
static bool may_be_float(const char *text)
{
    if (*text == '.')
        return isdigit((unsigned char)text[1]);
    return !isalpha((unsigned char)*text) || strchr("inIN", *text);
}

struct metadata_node metadata_scalar(const char *text, uint32_t length, location where)
{
    const char *end = text + length;
    uint64_t number = 0;
    if (metadata_scan_unsigned(text, &number) == end)
        return (struct metadata_node){METADATA_UNSIGNED, where, .number = number};
    if (*text == '-' && metadata_scan_unsigned(text + 1, &number) == end && number <= UINT64_C(1) << 63)
        return (struct metadata_node){METADATA_SIGNED, where, .number = -number};
    if ((length == 4 && memcmp(text, "true", 4) == 0) || (length == 5 && memcmp(text, "false", 5) == 0))
        return (struct metadata_node){METADATA_BOOLEAN, where, .number = length == 4};
    if (may_be_float(text)) {
        char *float_end = NULL;
        double real = strtod(text, &float_end);
        if (float_end == end)
            return (struct metadata_node){METADATA_FLOAT, where, .real = real};
    }
    return (struct metadata_node){METADATA_STRING, where, length, .text = text};
}
