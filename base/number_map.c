#include "base/number_map.h"

#include <string.h>

struct number_entry {
    uint64_t key;
    uint32_t number;
};

static struct number_entry *entry_of(const struct number_map *map, uint64_t key)
{
    uint32_t index = hash_number(key);
    while (map->entries[index &= map->capacity - 1].key != key && map->entries[index].key != UINT64_MAX)
        index++;
    return &map->entries[index];
}

static void grow(struct number_map *map)
{
    struct number_map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 64;
    size_t size = map->capacity * sizeof *map->entries;
    map->entries = memset(arena_resize(map->arena, NULL, size), 0xff, size);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key != UINT64_MAX)
            *entry_of(map, old.entries[i].key) = old.entries[i];
    }
    arena_release(map->arena, old.entries);
}

uint32_t *number_map_at(struct number_map *map, uint64_t key)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    struct number_entry *entry = entry_of(map, key);
    map->count += entry->key != key;
    entry->key = key;
    return &entry->number;
}
