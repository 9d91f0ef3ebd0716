#include "base/names.h"

#include <string.h>

enum { FIRST_CAPACITY = 64, RECENT_NAMES = 512 };

struct recent_name {
    struct name *name;
    uint32_t hash;
};

static inline uint64_t load(const char *text, size_t size)
{
    uint64_t value = 0;
    memcpy(&value, text, size);
    return value;
}

static inline uint64_t turned(uint64_t value, unsigned bits)
{
    return value << bits | value >> (64 - bits);
}

/* Four words side by side, since nobody can foresee the end of a loop over fewer. They overlap in short text.
 */
static inline uint64_t hash_block(const char *text, size_t length)
{
    const size_t last = length - 8, second = last < 8 ? last : 8;
    return load(text, 8) * 0x9e3779b97f4a7c15 + turned(load(text + second, 8) * 0xc2b2ae3d27d4eb4f, 16) +
           turned(load(text + last - second, 8) * 0xff51afd7ed558ccd, 32) +
           turned(load(text + last, 8) * 0xc4ceb9fe1a85ec53, 48);
}

uint32_t hash_text(const char *text, size_t length)
{
    enum { BLOCK = 32 };
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
    uint64_t hash = length;
    if (length >= 8) {
        const size_t tail = length < BLOCK ? length : BLOCK;
        for (size_t at = 0; at + BLOCK < length; at += BLOCK)
            hash = turned((hash ^ hash_block(text + at, BLOCK)) * golden_ratio, 32);
        hash ^= hash_block(text + length - tail, tail);
    } else if (length >= 4) {
        hash = (hash ^ (load(text, 4) << 32 | load(text + length - 4, 4))) * golden_ratio;
    } else if (length) {
        hash |= load(text, 1) << 24 | load(text + length / 2, 1) << 16 | load(text + length - 1, 1) << 8;
    }
    return (uint32_t)((hash ^ hash >> 32) * golden_ratio >> 32);
}

/* Never 0, which marks a free slot. */
static inline uint32_t hash_name(const char *text, size_t length)
{
    return hash_text(text, length) | UINT32_C(1) << 31;
}

static inline uint32_t recent_count(uint32_t capacity)
{
    return capacity < RECENT_NAMES ? capacity : RECENT_NAMES;
}

static void grow(struct names *names)
{
    uint32_t capacity = names->capacity ? 2 * names->capacity : FIRST_CAPACITY;
    size_t size = capacity * (sizeof(struct name *) + sizeof(uint32_t)) +
                  recent_count(capacity) * sizeof(struct recent_name);
    struct name **table = arena_zeroed_block(names->arena, 1, size);
    uint32_t *hashes = (uint32_t *)(table + capacity);
    for (uint32_t old = 0; old < names->capacity; old++) {
        if (!names->hashes[old])
            continue;
        uint32_t slot = names->hashes[old] & (capacity - 1);
        while (hashes[slot])
            slot = (slot + 1) & (capacity - 1);
        table[slot] = names->table[old];
        hashes[slot] = names->hashes[old];
    }
    arena_release(names->arena, names->table);
    names->table = table;
    names->hashes = hashes;
    names->recent = (struct recent_name *)(hashes + capacity);
    names->capacity = capacity;
}

static inline bool is_spelt(const struct name *name, const char *text, size_t length)
{
    return name->length == length && memcmp(name->text, text, length) == 0;
}

/* The slot that holds `text`, or else the empty one where it belongs. */
static inline uint32_t slot_of(const struct names *names, const char *text, size_t length, uint32_t hash)
{
    uint32_t slot = hash & (names->capacity - 1);
    while (names->hashes[slot] &&
           !(names->hashes[slot] == hash && is_spelt(names->table[slot], text, length)))
        slot = (slot + 1) & (names->capacity - 1);
    return slot;
}

struct name *names_intern(struct names *names, const char *text, size_t length)
{
    if (2 * names->count >= names->capacity)
        grow(names);
    const uint32_t hash = hash_name(text, length);
    struct recent_name *recent = &names->recent[hash & (recent_count(names->capacity) - 1)];
    if (recent->hash == hash && is_spelt(recent->name, text, length))
        return recent->name;
    const uint32_t slot = slot_of(names, text, length, hash);
    if (names->hashes[slot]) {
        *recent = (struct recent_name){names->table[slot], hash};
        return recent->name;
    }
    struct name *name = arena_alloc(names->arena, sizeof *name + length + 1);
    *name = (struct name){.length = (uint32_t)length, .number = names->count++};
    memcpy(name->text, text, length);
    name->text[length] = '\0';
    names->hashes[slot] = hash;
    return names->table[slot] = name;
}

struct name *names_intern_string(struct names *names, const char *text)
{
    return names_intern(names, text, strlen(text));
}

struct name *names_find(const struct names *names, const char *text)
{
    size_t length = strlen(text);
    return names->count ? names->table[slot_of(names, text, length, hash_name(text, length))] : NULL;
}
