/* Adding to the end of a section. Lines that may share an item take their bytes from one pool, in which the
 * last item grows. */
#include "program/emit.h"
#include "program/layout.h"
#include "program/packing.h"

enum { BYTE_POOL_SIZE = 4096 };

/* False if the program has no room for it. */
static inline bool count_statement(struct program *program, struct section *section, uint64_t size,
                                   location where)
{
    if (section->size + size > section_size_limit(section) || program->item_count == MAX_PROGRAM_ITEMS)
        return program_refuse_size(program, where);
    section->size += (uint32_t)size;
    program->item_count++;
    return true;
}

void section_append(struct program *program, struct section *section, const struct item *item)
{
    const uint32_t offset = section->size;
    if (!count_statement(program, section, item_size(item, offset), item->where))
        return;
    struct item *added = VEC_PUSH(&program->job->arena, &section->items);
    *added = *item;
    added->offset = offset;
    if (item->kind == ITEM_ALIGN && item->align.boundary > section->alignment)
        section->alignment = item->align.boundary;
    /* A gap is certain for as long as everything before it is. */
    if (item_is_flexible(program, item) || (item->kind == ITEM_ALIGN && section->fragment))
        section->fragment++;
}

/* The section's last item, if the pool's next `size` bytes can follow its own. Else NULL. */
static inline struct item *growing_item(const struct program *program, const struct section *section,
                                        size_t size)
{
    const struct byte_pool *pool = &program->byte_pool;
    if (pool->taker != section || size > pool->left)
        return NULL;
    struct item *last = VEC_LAST(&section->items);
    return last->kind == ITEM_BYTES && last->bytes.data + last->bytes.size == pool->next ? last : NULL;
}

/* An empty item that can grow by `size` bytes. */
static struct item *start_growing_item(struct program *program, struct section *section, size_t size,
                                       uint32_t offset, location where)
{
    struct byte_pool *pool = &program->byte_pool;
    if (size > pool->left)
        *pool = (struct byte_pool){arena_alloc(&program->job->arena, BYTE_POOL_SIZE), BYTE_POOL_SIZE, NULL};
    pool->taker = section;
    struct item *item = VEC_PUSH(&program->job->arena, &section->items);
    *item = (struct item){NULL, where, offset, ITEM_BYTES,
                          .bytes = {pool->next, .is_packed = section->flags & SHF_EXECINSTR}};
    return item;
}

/* Where to write the section's last `size` bytes, which it counts already. There is room for `room`. */
static inline uint8_t *join_bytes(struct program *program, struct section *section, uint32_t size,
                                  size_t room, location where)
{
    struct item *item = growing_item(program, section, room);
    if (!item)
        item = start_growing_item(program, section, room, section->size - size, where);
    item->bytes.size += size;
    program->byte_pool.left -= size;
    return (program->byte_pool.next += size) - size;
}

void section_append_instruction(struct program *program, struct section *section,
                                const struct instruction *instruction, struct expr *expr, location where)
{
    const uint32_t offset = section->size;
    if (!count_statement(program, section, instruction->size, where))
        return;
    if (can_pack(program, section, instruction->size) && !expr && is_plain(instruction)) {
        *VEC_PUSH(&program->job->arena, &section->packed_lines) = pack_instruction(instruction, where);
        /* All words are copied, since a loop over as many as it has is mispredicted. */
        store_words(join_bytes(program, section, instruction->size, sizeof instruction->words, where),
                    instruction->words, MAX_INSTRUCTION_WORDS);
        return;
    }
    struct item *added = VEC_PUSH(&program->job->arena, &section->items);
    *added = (struct item){expr, where, offset, ITEM_INSTRUCTION, .instruction = *instruction};
    section->fragment += item_is_flexible(program, added);
}

/* Messages name a line of data only in code, and in a section that can hold none. */
static bool can_join(const struct program *program, const struct section *section, size_t size)
{
    return program->joins_data && !(section->flags & SHF_EXECINSTR) && section->type != SHT_NOBITS &&
           size <= BYTE_POOL_SIZE / 4 && section->size + size <= section_size_limit(section);
}

void section_append_bytes(struct program *program, struct section *section, const void *data, size_t size,
                          location where)
{
    const uint32_t offset = section->size;
    const bool packs = can_pack(program, section, size), joins = can_join(program, section, size);
    if (!size)
        return;
    if (joins && growing_item(program, section, size))
        section->size += (uint32_t)size; /* a table counts as few statements */
    else if (!count_statement(program, section, size, where))
        return;
    if (packs)
        *VEC_PUSH(&program->job->arena, &section->packed_lines) =
            (struct packed_line){where, .size = (uint8_t)size};
    if (packs || joins)
        memcpy(join_bytes(program, section, (uint32_t)size, size, where), data, size);
    else
        *VEC_PUSH(&program->job->arena, &section->items) = (struct item){
            NULL, where, offset, ITEM_BYTES,
            .bytes = {.data = arena_copy(&program->job->arena, data, size), .size = (uint32_t)size}};
}
