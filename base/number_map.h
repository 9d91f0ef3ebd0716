/* A hash map from 64-bit keys to 32-bit numbers. Start one as `{.arena = arena}`. */
#ifndef BASE_NUMBER_MAP_H
#define BASE_NUMBER_MAP_H

#include <stdint.h>

#include "base/arena.h"

#define NUMBER_ABSENT UINT32_MAX

struct number_map {
    struct arena *arena;
    struct number_entry *entries;
    uint32_t count, capacity;
};

/* The key's number, valid until the next call; NUMBER_ABSENT for a new key. UINT64_MAX is no key. */
uint32_t *number_map_at(struct number_map *map, uint64_t key);

static inline uint32_t hash_number(uint64_t key)
{
    return (uint32_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15 >> 32);
}

/* The size, a power of two, for a table of recent results that this many questions will be put to. */
static inline uint32_t memo_size(uint64_t questions)
{
    enum { QUESTIONS_FOR_A_SLOT = 4, LARGEST = 1 << 16 };
    uint32_t size = 1;
    while (size < LARGEST && size < questions / QUESTIONS_FOR_A_SLOT)
        size *= 2;
    return size;
}

#endif
