/* Giving every item its offset. */
#ifndef PROGRAM_LAYOUT_H
#define PROGRAM_LAYOUT_H

#include "program/kernel/kernel.h"

enum { NOP_SIZE = 4, MAX_LEB128_SIZE = 10 };

/* Sets each item's offset, each label's value and each section's size, after which expressions know all
 * distances. It can be called again after items were edited. Returns false after an error. */
bool program_layout(struct program *program);

/* Writes at least `size` bytes, and returns how many. */
unsigned encode_leb128(int64_t value, bool is_signed, unsigned size, uint8_t out[MAX_LEB128_SIZE]);

static inline uint64_t section_size_limit(const struct section *section)
{
    return section->type == SHT_NOBITS ? UINT32_MAX : MAX_PROGRAM_BYTES;
}

/* The room that the item takes if it starts at `offset`. */
static inline uint64_t item_size(const struct item *item, uint32_t offset)
{
    switch (item->kind) {
    case ITEM_INSTRUCTION:
        return item->instruction.size + (item->padded ? NOP_SIZE : 0U);
    case ITEM_BYTES:
        return item->bytes.size;
    case ITEM_VALUE:
        return item->width;
    case ITEM_FILL:
        return (uint64_t)item->fill.count * item->fill.width;
    case ITEM_ALIGN: {
        uint32_t gap = -offset & (item->align.boundary - 1);
        return item->align.max_skip && gap > item->align.max_skip ? 0 : gap;
    }
    case ITEM_DESCRIPTOR:
        return DESCRIPTOR_SIZE;
    case ITEM_ORG:
        return item->org.end > offset ? item->org.end - offset : 0;
    case ITEM_LEB128:
        return item->leb128.size;
    default:
        return 0;
    }
}

/* The offset after an item that has been placed. */
static inline uint32_t item_end(const struct item *item)
{
    return item->offset + (uint32_t)item_size(item, item->offset);
}

/* Whether the item's size depends on an expression. */
static inline bool item_is_flexible(const struct program *program, const struct item *item)
{
    if (!item->expr)
        return false;
    if (item->kind == ITEM_INSTRUCTION)
        return item->instruction.pending == PENDING_BRANCH &&
               isa_branch_needs_padding(&program->target, &item->instruction, UNKNOWN_DISTANCE);
    return item->kind == ITEM_FILL || item->kind == ITEM_ORG || item->kind == ITEM_LEB128;
}

#endif
