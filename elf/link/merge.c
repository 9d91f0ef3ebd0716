/* Mergeable sections (SHF_MERGE): of equal strings or constants, one copy is kept, in a pool that stands
 * where the first such section would. */
#include "elf/link/link.h"

#include "base/bisect.h"

struct pool {
    struct piece *piece;
    struct buffer bytes;
};

struct merger {
    struct link *link;
    VEC(struct piece *) members;
    /* Each vector is indexed by the numbers of the keys above it. */
    struct names pool_keys;
    VEC(struct pool) pools;
    struct names constant_keys; /* the number of a pool, then the constant */
    VEC(uint64_t) offsets;
    struct buffer key;
};

static bool is_zero(const uint8_t *bytes, uint32_t size)
{
    while (size && !bytes[size - 1])
        size--;
    return !size;
}

/* A section that is not what its flags say is simply kept whole. */
static bool is_mergeable(const struct section *section)
{
    uint32_t entry = section->entry_size;
    if ((section->flags & (SHF_MERGE | SHF_WRITE)) != SHF_MERGE || !section->bytes ||
        section->relocations.count)
        return false;
    if (!entry || !section->size || section->size % entry)
        return false;
    return !(section->flags & SHF_STRINGS) || is_zero(section->bytes + section->size - entry, entry);
}

static uint32_t constant_size(const struct section *section, uint32_t offset)
{
    uint32_t entry = section->entry_size, size = entry;
    while (section->flags & SHF_STRINGS && !is_zero(section->bytes + offset + size - entry, entry))
        size += entry;
    return size;
}

/* Constants of one size share a pool, and strings if their alignment is the same too. */
static uint32_t pool_number(struct merger *merger, const struct piece *piece)
{
    const struct section *section = piece->section;
    uint32_t key[] = {section->entry_size, section->flags & SHF_STRINGS ? section->alignment : 0};
    uint32_t number = names_intern(&merger->pool_keys, (const char *)key, sizeof key)->number;
    struct link *link = merger->link;
    if (number == merger->pools.count) {
        struct pool pool = {link_own_piece(link, section->name->text, section->type, section->flags),
                            {.arena = link->arena}};
        pool.piece->output = piece->output;
        *VEC_PUSH(link->arena, &merger->pools) = pool;
    }
    return number;
}

/* Puts a pool in the place of its first member, and drops the others. */
static void replace_with_pools(struct merger *merger, struct output *output)
{
    uint32_t kept = 0;
    VEC_EACH (each, &output->pieces) {
        struct piece *piece = *each;
        if (!is_mergeable(piece->section)) {
            output->pieces.at[kept++] = piece;
            continue;
        }
        uint32_t known = merger->pools.count, number = pool_number(merger, piece);
        piece->pool = merger->pools.at[number].piece;
        if (number == known)
            output->pieces.at[kept++] = piece->pool;
        if (piece->pool->section->alignment < piece->section->alignment)
            piece->pool->section->alignment = piece->section->alignment;
        *VEC_PUSH(merger->link->arena, &merger->members) = piece;
    }
    output->pieces.count = kept;
}

static uint64_t add_constant(struct merger *merger, uint32_t pool_number, const uint8_t *bytes, uint32_t size)
{
    merger->key.size = 0;
    buffer_add(&merger->key, &pool_number, sizeof pool_number);
    buffer_add(&merger->key, bytes, size);
    uint32_t number = names_intern(&merger->constant_keys, merger->key.data, merger->key.size)->number;
    if (number < merger->offsets.count)
        return merger->offsets.at[number];

    struct pool *pool = &merger->pools.at[pool_number];
    struct section *section = pool->piece->section;
    uint64_t offset = round_up(section->size, section->alignment);
    if (offset + size > MAX_IMAGE_SIZE) {
        section->size = UINT32_MAX; /* for link_lay_out to refuse */
    } else {
        memset(buffer_extend(&pool->bytes, offset - section->size), 0, offset - section->size);
        buffer_add(&pool->bytes, bytes, size);
        section->bytes = (uint8_t *)pool->bytes.data;
        section->size = (uint32_t)pool->bytes.size;
    }
    return *VEC_PUSH(merger->link->arena, &merger->offsets) = offset;
}

static void add_to_pool(struct merger *merger, struct piece *piece)
{
    const struct section *section = piece->section;
    uint32_t pool = pool_number(merger, piece);
    for (uint32_t offset = 0, size; offset < section->size; offset += size) {
        size = constant_size(section, offset);
        struct pooled pooled = {offset, add_constant(merger, pool, section->bytes + offset, size)};
        *VEC_PUSH(merger->link->arena, &piece->constants) = pooled;
    }
}

void link_merge_constants(struct link *link, struct output *output)
{
    struct arena *scratch = arena_child(link->arena);
    struct merger merger = {
        .link = link, .pool_keys.arena = scratch, .constant_keys.arena = scratch, .key.arena = scratch};
    replace_with_pools(&merger, output);
    VEC_EACH (piece, &merger.members)
        add_to_pool(&merger, *piece);
    arena_reset(scratch);
}

uint64_t piece_offset(const struct piece *piece, uint64_t offset)
{
    if (!piece->pool)
        return piece->offset + offset;
    uint32_t next = 1;
    BISECT(next, piece->constants.count, i, piece->constants.at[i].offset <= offset);
    const struct pooled *pooled = &piece->constants.at[next - 1];
    return piece->pool->offset + pooled->offset_in_pool + (offset - pooled->offset);
}
