/* Records by their text, in bounded memory, for the parser's caches. They are packed in the order in which
 * they came, so a run of repeats reads memory in order. */
#ifndef PARSER_TEXT_TABLE_H
#define PARSER_TEXT_TABLE_H

#include "base/round.h"
#include "lexer/lexer.h"

enum {
    TEXT_TABLE_UNIT = 8,
    TEXT_PLACE_BITS = 18,
    MOST_TEXT_TABLE_BYTES = TEXT_TABLE_UNIT << TEXT_PLACE_BITS
};

struct text_slot {
    uint32_t place : TEXT_PLACE_BITS;    /* of the key, in units */
    uint32_t tag : 32 - TEXT_PLACE_BITS; /* 0 if the slot is free */
};

/* Its record follows it. */
struct text_key {
    uint16_t size;
    char text[]; /* a copy, since a large source leaves memory */
};

struct text_table {
    struct text_slot *slots; /* NULL until it is started; one block of the arena */
    char *entries;
    uint32_t slot_count, room;
    uint32_t count, bytes;
};

/* `slot_count` is a power of two, and `room` is for keys and records. */
void text_table_start(struct text_table *table, struct arena *arena, uint32_t slot_count, uint32_t room);
void text_table_clear(struct text_table *table);
/* A new, uninitialised record for the text whose slot this is. */
void *text_table_add(struct text_table *table, struct text_slot *slot, struct text text, uint32_t hash,
                     size_t record_size);

static inline unsigned text_tag(uint32_t hash)
{
    return hash >> TEXT_PLACE_BITS | 1;
}

static inline size_t text_key_size(size_t text_size)
{
    return round_up(sizeof(struct text_key) + text_size, TEXT_TABLE_UNIT);
}

static inline bool text_table_has_room(const struct text_table *table, size_t text_size, size_t record_size)
{
    return table->count < table->slot_count / 4 * 3 &&
           table->bytes + text_key_size(text_size) + record_size <= table->room;
}

static inline struct text_key *text_table_key(const struct text_table *table, struct text_slot slot)
{
    return (struct text_key *)(table->entries + (size_t)slot.place * TEXT_TABLE_UNIT);
}

static inline struct text_slot *text_table_home(const struct text_table *table, uint32_t hash)
{
    return &table->slots[hash & (table->slot_count - 1)];
}

/* The text's record, or NULL. `*slot` becomes its slot, or else the free one where it belongs. */
static inline void *text_table_find(const struct text_table *table, struct text text, uint32_t hash,
                                    struct text_slot **slot)
{
    for (uint32_t at = hash; (*slot = text_table_home(table, at))->tag; at++) {
        struct text_key *key = text_table_key(table, **slot);
        if ((*slot)->tag == text_tag(hash) && key->size == text.size &&
            memcmp(key->text, text.at, text.size) == 0)
            return (char *)key + text_key_size(text.size);
    }
    return NULL;
}

#endif
