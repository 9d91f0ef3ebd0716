/* Finds the forms whose constant bits match, and keeps the one whose text would assemble to the
 * same bytes. */
#include "isa/decode.h"

#include <stdlib.h>

#include "base/bisect.h"
#include "isa/codecs/codec.h"

/* The top bits of the first word tell the formats apart, and so choose a bucket. */
enum { BUCKET_SHIFT = 23, BUCKETS = 1 << (32 - BUCKET_SHIFT) };

struct pattern {
    uint64_t mask, value;
    uint32_t run; /* how many patterns from here on have this mask */
    uint16_t form;
};

struct bucket {
    VEC(struct pattern) patterns;
    uint64_t traits; /* of them all */
};

struct decode_index {
    struct bucket buckets[BUCKETS];
};

/* The most specific mask first; then by value; then the longer form, and the spelling with halves. */
static int compare_patterns(const void *left, const void *right)
{
    const struct pattern *a = left, *b = right;
    if (a->mask != b->mask) {
        int difference = __builtin_popcountll(b->mask) - __builtin_popcountll(a->mask);
        return difference ? difference : a->mask < b->mask ? -1 : 1;
    }
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    int longer = form_encoding(b->form)->size - form_encoding(a->form)->size;
    int halves =
        !(form_encoding(a->form)->traits & TRAIT_TRUE16) - !(form_encoding(b->form)->traits & TRAIT_TRUE16);
    return longer ? longer : halves ? halves : a->form - b->form;
}

static void add_form(struct arena *arena, struct decode_index *index, unsigned form)
{
    const struct encoding *encoding = form_encoding(form);
    uint64_t bits = isa_forms[form].op_bits | encoding->preset[0] | (uint64_t)encoding->preset[1] << 32;
    struct pattern pattern = {encoding->fixed_mask, bits & encoding->fixed_mask, 1, (uint16_t)form};
    uint32_t free_bits = (uint32_t)~pattern.mask >> BUCKET_SHIFT, subset = 0;
    do {
        struct bucket *bucket = &index->buckets[(uint32_t)pattern.value >> BUCKET_SHIFT | subset];
        *VEC_PUSH(arena, &bucket->patterns) = pattern;
        bucket->traits |= encoding->traits;
        subset = (subset - free_bits) & free_bits;
    } while (subset);
}

struct decode_index *decode_index_new(struct arena *arena, const struct processor *processor)
{
    struct decode_index *index = ARENA_NEW(arena, struct decode_index);
    for (unsigned form = 1; form < FORM_COUNT; form++) {
        if (isa_forms[form].instruction_sets >> processor->instruction_set & 1 &&
            !(form_encoding(form)->traits & TRAIT_PSEUDO))
            add_form(arena, index, form);
    }
    for (struct bucket *bucket = index->buckets; bucket < index->buckets + BUCKETS; bucket++) {
        struct pattern *patterns = bucket->patterns.at;
        if (!patterns)
            continue;
        qsort(patterns, bucket->patterns.count, sizeof *patterns, compare_patterns);
        for (uint32_t i = bucket->patterns.count - 1; i-- > 0;)
            patterns[i].run += patterns[i].mask == patterns[i + 1].mask ? patterns[i + 1].run : 0;
    }
    return index;
}

uint64_t isa_possible_traits(const struct decode_index *index, uint32_t word)
{
    return index->buckets[word >> BUCKET_SHIFT].traits;
}

enum { MAX_MATCHES = 16 };

static unsigned find_matches(const struct bucket *bucket, uint64_t bits, uint16_t forms[MAX_MATCHES])
{
    unsigned count = 0;
    for (uint32_t start = 0, end; start < bucket->patterns.count; start = end) {
        const struct pattern *patterns = bucket->patterns.at;
        uint64_t value = bits & patterns[start].mask;
        end = start + patterns[start].run;
        BISECT(start, end, i, patterns[i].value < value);
        for (; start < end && patterns[start].value == value && count < MAX_MATCHES; start++)
            forms[count++] = patterns[start].form;
    }
    return count;
}

/* `instruction` has its forms, and all the words that are left. */
static enum decoding try_forms(const struct target *target, struct instruction *instruction, size_t available,
                               bool tries_text)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    struct decoder decoder;
    if (!decode_arguments(target, instruction, &decoder) || decoder.size > available)
        return DECODED_NOTHING;
    instruction->size = (uint8_t)decoder.size;
    memset((char *)instruction->words + decoder.size, 0, sizeof instruction->words - decoder.size);
    if (encoding->traits & TRAIT_TRUE16 && !target->real_true16)
        return DECODED_LOOSELY; /* which tells the right registers, if no other form is exact */
    instruction->footprint = footprint_of(decoder.arguments, decoder.count);
    if (!tries_text)
        return DECODED_LOOSELY;

    struct statement statement = {.arguments = decoder.arguments, .count = decoder.count};
    unsigned suffix = encoding->prints_suffix || !decoder.count ? encoding->suffix : SUFFIX_NONE;
    struct encoder encoder;
    encoder.target = target;
    encoder.statement = &statement;
    bool same =
        encode_first_fit(&encoder, (unsigned)isa_forms[instruction->form].mnemonic << SUFFIX_BITS | suffix) &&
        encoder.out.size == instruction->size &&
        memcmp(encoder.out.words, instruction->words, instruction->size) == 0;
    instruction->is_suspect = same && encoder.has_fault;
    return same ? DECODED_EXACTLY : DECODED_LOOSELY;
}

static uint16_t second_half(const uint16_t *forms, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (form_encoding(forms[i])->traits & TRAIT_DUAL_SECOND)
            return forms[i];
    }
    return 0;
}

static inline enum decoding decode(const struct decode_index *index, const struct target *target,
                                   const uint8_t *bytes, size_t size, bool is_for_text,
                                   struct instruction *out)
{
    struct instruction raw = {.wave_size = target->wave_size};
    size_t available = size < sizeof raw.words ? size : sizeof raw.words;
    memcpy(raw.words, bytes, available);
    uint16_t forms[MAX_MATCHES];
    unsigned count = find_matches(&index->buckets[raw.words[0] >> BUCKET_SHIFT],
                                  raw.words[0] | (uint64_t)raw.words[1] << 32, forms);
    enum decoding best = DECODED_NOTHING;
    for (unsigned i = 0; i < count && best != DECODED_EXACTLY; i++) {
        uint64_t traits = form_encoding(forms[i])->traits;
        struct instruction attempt = raw;
        attempt.form = forms[i];
        attempt.partner = traits & TRAIT_DUAL_FIRST ? second_half(forms, count) : 0;
        if (traits & TRAIT_DUAL_SECOND || (traits & TRAIT_DUAL_FIRST && !attempt.partner))
            continue;
        enum decoding result = try_forms(target, &attempt, available, is_for_text || count > 1);
        if (result > best) {
            best = result;
            *out = attempt;
        }
    }
    return best;
}

enum decoding isa_decode(const struct decode_index *index, const struct target *target, const uint8_t *bytes,
                         size_t size, struct instruction *out)
{
    return decode(index, target, bytes, size, true, out);
}

enum decoding isa_skim(const struct decode_index *index, const struct target *target, const uint8_t *bytes,
                       size_t size, struct instruction *out)
{
    return decode(index, target, bytes, size, false, out);
}
