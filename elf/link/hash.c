/* The two hash tables over the dynamic symbols. */
#include "elf/link/link.h"

enum { SYMBOLS_PER_BUCKET = 4, BLOOM_BITS_PER_SYMBOL = 12, BLOOM_WORD_BITS = 64, BLOOM_SHIFT = 26 };

struct gnu_hash_header {
    Elf64_Word bucket_count, first_symbol, bloom_count, bloom_shift;
};

static uint32_t gnu_hash_of(const struct link_symbol *symbol)
{
    return (uint32_t)elf_gnu_hash(link_symbol_name(symbol));
}

/* 0 for an undefined symbol, which is not hashed; else 1 + its bucket. */
static uint32_t rank_of(const struct link_symbol *symbol, uint32_t bucket_count)
{
    return symbol->symbol.kind == SYMBOL_UNDEFINED ? 0 : 1 + gnu_hash_of(symbol) % bucket_count;
}

/* A counting sort by rank. Returns the number of undefined symbols. */
static uint32_t sort_by_bucket(struct link *link, uint32_t bucket_count)
{
    uint32_t *next = ARENA_ARRAY(link->arena, uint32_t, bucket_count + 2);
    VEC_EACH (symbol, &link->dynamic_symbols)
        next[rank_of(*symbol, bucket_count) + 1]++;
    for (uint32_t rank = 1; rank <= bucket_count; rank++)
        next[rank] += next[rank - 1];
    uint32_t count = link->dynamic_symbols.count;
    struct link_symbol **unsorted =
        arena_copy(link->arena, link->dynamic_symbols.at, count * sizeof(struct link_symbol *));
    for (uint32_t i = 0; i < count; i++)
        link->dynamic_symbols.at[next[rank_of(unsorted[i], bucket_count)]++] = unsorted[i];
    return next[0];
}

struct file_section *link_gnu_hash(struct link *link)
{
    uint32_t count = link->dynamic_symbols.count;
    uint32_t bucket_count = count / SYMBOLS_PER_BUCKET;
    if (!bucket_count)
        bucket_count = 1;
    uint32_t undefined = sort_by_bucket(link, bucket_count), hashed = count - undefined, bloom_count = 1;
    while ((uint64_t)bloom_count * BLOOM_WORD_BITS < (uint64_t)hashed * BLOOM_BITS_PER_SYMBOL)
        bloom_count *= 2;

    size_t size = sizeof(struct gnu_hash_header) + bloom_count * sizeof(Elf64_Xword) +
                  (bucket_count + hashed) * sizeof(Elf64_Word);
    struct gnu_hash_header *header = arena_zeroed(link->arena, size, 1);
    *header = (struct gnu_hash_header){bucket_count, 1 + undefined, bloom_count, BLOOM_SHIFT};
    Elf64_Xword *bloom = (Elf64_Xword *)(header + 1);
    Elf64_Word *buckets = (Elf64_Word *)(bloom + bloom_count), *chains = buckets + bucket_count;
    /* Backwards, so that the first symbol met in a bucket is the one that ends its chain. */
    for (uint32_t i = hashed; i--;) {
        uint32_t hash = gnu_hash_of(link->dynamic_symbols.at[undefined + i]);
        bloom[hash / BLOOM_WORD_BITS % bloom_count] |=
            (Elf64_Xword)1 << hash % BLOOM_WORD_BITS | (Elf64_Xword)1
                                                           << (hash >> BLOOM_SHIFT) % BLOOM_WORD_BITS;
        chains[i] = (hash & ~1U) | !buckets[hash % bucket_count];
        buckets[hash % bucket_count] = header->first_symbol + i;
    }

    struct file_section *section = elf_file_table_new(link->arena, ".gnu.hash", SHT_GNU_HASH, SHF_ALLOC);
    section->data = header;
    section->header.sh_size = size;
    return section;
}

struct file_section *link_sysv_hash(const struct link *link)
{
    /* As many buckets as symbols. The two counts come first. */
    uint32_t count = 1 + link->dynamic_symbols.count;
    size_t word_count = 2 + 2 * (size_t)count;
    Elf64_Word *words = ARENA_ARRAY(link->arena, Elf64_Word, word_count);
    Elf64_Word *buckets = words + 2, *chains = buckets + count;
    words[0] = words[1] = count;
    for (uint32_t index = 1; index < count; index++) {
        Elf64_Word *bucket =
            &buckets[elf_hash(link_symbol_name(link->dynamic_symbols.at[index - 1])) % count];
        chains[index] = *bucket;
        *bucket = index;
    }

    struct file_section *section = elf_file_table_new(link->arena, ".hash", SHT_HASH, SHF_ALLOC);
    section->data = words;
    section->header.sh_size = word_count * sizeof *words;
    return section;
}
