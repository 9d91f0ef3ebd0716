#include "program/packing.h"

#include "base/little_endian.h"

static void unpack_line(const struct packed_line *line, const uint8_t *bytes, uint32_t offset,
                        struct item *item)
{
    if (!line->form) {
        *item = (struct item){NULL, line->where, offset, ITEM_BYTES,
                              .bytes = {.data = bytes, .size = line->size}};
        return;
    }
    *item = (struct item){NULL, line->where, offset, ITEM_INSTRUCTION,
                          .instruction = {.form = line->form,
                                          .partner = line->partner,
                                          .size = line->size,
                                          .wave_size = line->wave_size,
                                          .address_dwords = line->address_dwords,
                                          .footprint = line->footprint}};
    for (size_t word = 0; word < line->size / 4; word++)
        item->instruction.words[word] = (uint32_t)load_little_endian(bytes + 4 * word, 4);
}

static bool is_packed(const struct item *item)
{
    return item->kind == ITEM_BYTES && item->bytes.is_packed;
}

location where_in_item(const struct section *section, const struct item *item, uint64_t byte)
{
    if (!is_packed(item))
        return item->where;
    for (const struct item *earlier = section->items.at; earlier < item; earlier++)
        byte += is_packed(earlier) ? earlier->bytes.size : 0;
    const struct packed_line *line = section->packed_lines.at;
    for (; byte >= line->size; line++)
        byte -= line->size;
    return line->where;
}

/* From the end, so that it can be done in place. */
static void unpack_section(struct arena *arena, struct section *section)
{
    const uint32_t packed_count = section->items.count;
    section->items.count += section->packed_lines.count;
    for (uint32_t i = 0; i < packed_count; i++)
        section->items.count -= is_packed(&section->items.at[i]);
    VEC_RESERVE(arena, &section->items, section->items.count);

    struct item *out = section->items.at + section->items.count;
    const struct packed_line *line = section->packed_lines.at + section->packed_lines.count;
    for (uint32_t i = packed_count; i-- > 0;) {
        const struct item item = section->items.at[i];
        if (!is_packed(&item)) {
            *--out = item;
            continue;
        }
        for (uint32_t start = item.bytes.size; start > 0;) {
            start -= (--line)->size;
            unpack_line(line, item.bytes.data + start, item.offset + start, --out);
        }
    }
    arena_release(arena, section->packed_lines.at);
    memset(&section->packed_lines, 0, sizeof section->packed_lines);
}

void program_unpack(struct program *program)
{
    if (!program->packs_code)
        return;
    program->packs_code = false;
    VEC_EACH (section, &program->sections) {
        if ((*section)->packed_lines.count)
            unpack_section(&program->job->arena, *section);
    }
}
