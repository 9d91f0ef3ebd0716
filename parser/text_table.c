#include "parser/text_table.h"

void text_table_start(struct text_table *table, struct arena *arena, uint32_t slot_count, uint32_t room)
{
    struct text_slot *slots = arena_resize(arena, NULL, slot_count * sizeof *slots + room);
    *table = (struct text_table){
        .slots = slots, .entries = (char *)(slots + slot_count), .slot_count = slot_count, .room = room};
    text_table_clear(table);
}

void text_table_clear(struct text_table *table)
{
    memset(table->slots, 0, table->slot_count * sizeof *table->slots);
    table->count = table->bytes = 0;
}

void *text_table_add(struct text_table *table, struct text_slot *slot, struct text text, uint32_t hash,
                     size_t record_size)
{
    table->count += !slot->tag;
    *slot = (struct text_slot){table->bytes / TEXT_TABLE_UNIT, text_tag(hash)};
    table->bytes += (uint32_t)(text_key_size(text.size) + round_up(record_size, TEXT_TABLE_UNIT));
    struct text_key *key = text_table_key(table, *slot);
    key->size = (uint16_t)text.size;
    memcpy(key->text, text.at, text.size);
    return (char *)key + text_key_size(text.size);
}
