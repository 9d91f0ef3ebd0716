/* Most instructions come many times, and to decode one is to encode it too. So recent ones are recalled by
 * their words, together with what they tell of the wave size. */
#include "isa/effects/operands.h"
#include "lift/lifter.h"

/* The top bits of the first word tell the formats apart. */
enum { FORMAT_SHIFT = 23, FORMATS = 1 << (32 - FORMAT_SHIFT) };
enum { TAG_SHIFT = 16, LONGEST_PROBE = 8, LEAST_WORDS = 64 };

struct decoded {
    struct instruction instruction;
    int16_t mask_evidence;
    uint8_t decoding;
};

/* Part of a hash stands beside the index, so that a probe that misses need not visit `known`. */
struct memo_slot {
    uint16_t tag, index; /* 0 for none */
};

struct decoding_memo {
    struct arena *arena;
    struct memo_slot *slots; /* by a hash of the first word, or of a longer instruction's first two */
    struct decoded *known;   /* in the order of their coming, which keeps the common ones in the cache */
    uint32_t size, count;
    bool has_short[FORMATS];
};

void lift_start_decoding(struct lifter *lifter, uint64_t words)
{
    const uint32_t size = memo_size(words + LEAST_WORDS);
    lifter->decoder = decode_index_new(lifter->arena, lifter->program->target.processor);
    struct arena *arena = arena_child(lifter->scratch);
    lifter->memo = ARENA_NEW(arena, struct decoding_memo);
    lifter->memo->arena = arena;
    lifter->memo->slots = ARENA_ARRAY(arena, struct memo_slot, size);
    /* It is at most half full, and counts from 1. */
    lifter->memo->known = arena_alloc(arena, (size / 2 + 1) * sizeof(struct decoded));
    lifter->memo->size = size;
}

void lift_end_decoding(struct lifter *lifter)
{
    arena_reset(lifter->memo->arena);
    lifter->memo = NULL;
}

/* Positive if a scalar instruction treats masks as 64 bits, negative if as 32. Since vcc also holds plain
 * data, it counts for less than exec. */
static int mask_evidence(const struct target *target, const struct instruction *instruction)
{
    enum { VCC_WEIGHT = 1, EXEC_WEIGHT = 16 };
    struct operand operands[MAX_OPERANDS];
    unsigned count = isa_operands(target, instruction, operands);
    if (count && isa_traits(instruction) & TRAIT_SAVES_EXEC)
        return operands[0].reg.count == 2 ? EXEC_WEIGHT : -EXEC_WEIGHT;
    int evidence = 0;
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind != OPERAND_REGISTER || operand->field == WORD_NONE)
            continue;
        if (operand->reg.first == REG_EXEC_HI)
            evidence += 2 * EXEC_WEIGHT; /* outweighs the same operation on the low half */
        else if (operand->reg.first == REG_EXEC_LO)
            evidence += operand->reg.count == 2 ? EXEC_WEIGHT : -EXEC_WEIGHT;
        else if (operand->reg.first == REG_VCC_LO)
            evidence += operand->reg.count == 2 ? VCC_WEIGHT : -VCC_WEIGHT;
    }
    return evidence;
}

static bool may_name_a_mask(const struct instruction *instruction)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    return encoding->traits & TRAIT_SALU &&
           (encoding_slot(encoding, WORD_SDST) || encoding_slot(encoding, WORD_SSRC0));
}

static uint32_t word_at(const uint8_t *bytes, unsigned index)
{
    uint32_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

static uint32_t hash_of(const uint8_t *bytes, bool is_long)
{
    return hash_number((is_long ? (uint64_t)word_at(bytes, 1) << 32 : 0) | word_at(bytes, 0));
}

static inline bool is_same(const struct instruction *known, const struct target *target, const uint8_t *bytes,
                           uint32_t size)
{
    if (known->wave_size != target->wave_size || known->size > size)
        return false;
    for (unsigned i = 0; i < known->size / DWORD_SIZE; i++) {
        if (known->words[i] != word_at(bytes, i))
            return false;
    }
    return true;
}

static inline const struct decoded *recall(const struct decoding_memo *memo, const struct target *target,
                                           const uint8_t *bytes, uint32_t size, bool is_long)
{
    const uint32_t hash = hash_of(bytes, is_long);
    for (uint32_t i = 0; i < LONGEST_PROBE; i++) {
        const struct memo_slot slot = memo->slots[(hash + i) & (memo->size - 1)];
        if (!slot.index)
            break;
        if (slot.tag == hash >> TAG_SHIFT &&
            is_same(&memo->known[slot.index].instruction, target, bytes, size))
            return &memo->known[slot.index];
    }
    return NULL;
}

/* A memo that is half full starts afresh. */
static void remember(struct decoding_memo *memo, const uint8_t *bytes, const struct decoded *decoded)
{
    const bool is_long = decoded->instruction.size > DWORD_SIZE;
    const uint32_t hash = hash_of(bytes, is_long);
    if (memo->count == memo->size / 2) {
        memset(memo->slots, 0, memo->size * sizeof *memo->slots);
        memo->count = 0;
    }
    uint32_t at = hash;
    while (at - hash < LONGEST_PROBE - 1 && memo->slots[at & (memo->size - 1)].index)
        at++;
    memo->known[++memo->count] = *decoded;
    memo->slots[at & (memo->size - 1)] =
        (struct memo_slot){(uint16_t)(hash >> TAG_SHIFT), (uint16_t)memo->count};
    memo->has_short[word_at(bytes, 0) >> FORMAT_SHIFT] |= !is_long;
}

static const struct decoded *decode_or_recall(struct lifter *lifter, const struct target *target,
                                              const uint8_t *bytes, uint32_t size, struct decoded *spare)
{
    struct decoding_memo *memo = lifter->memo;
    const struct decoded *known =
        memo->has_short[word_at(bytes, 0) >> FORMAT_SHIFT] ? recall(memo, target, bytes, size, false) : NULL;
    if (known || (size >= 2 * DWORD_SIZE && (known = recall(memo, target, bytes, size, true))))
        return known;
    *spare = (struct decoded){0};
    spare->decoding = (uint8_t)isa_decode(lifter->decoder, target, bytes, size, &spare->instruction);
    if (spare->decoding != DECODED_NOTHING && target_has(target, FEATURE_WAVE32) &&
        may_name_a_mask(&spare->instruction))
        spare->mask_evidence = (int16_t)mask_evidence(target, &spare->instruction);
    if (spare->decoding == DECODED_EXACTLY)
        remember(memo, bytes, spare);
    return spare;
}

void lift_decode(struct lifter *lifter, const struct target *target, struct byte_range range, location first,
                 struct decoding_tally *tally)
{
    struct draft *draft = range.draft;
    struct decoded spare;
    for (uint32_t at = range.start + -range.start % DWORD_SIZE; at + DWORD_SIZE <= range.end;) {
        const struct decoded *found =
            decode_or_recall(lifter, target, draft->section->bytes + at, range.end - at, &spare);
        const uint32_t size = found->instruction.size;
        tally->failures += found->decoding != DECODED_EXACTLY;
        if (found->decoding == DECODED_NOTHING || draft->claimed[at] || draft->claimed[at + size - 1]) {
            at += DWORD_SIZE;
            continue;
        }
        tally->mask_evidence += found->mask_evidence;
        for (uint32_t word = at / DWORD_SIZE; word < (at + size) / DWORD_SIZE; word++)
            draft->numbers[word] = draft->code.count;
        *VEC_PUSH(lifter->arena, &draft->code) =
            (struct item){.kind = ITEM_INSTRUCTION,
                          .offset = at,
                          .where = first ? first + at - range.start : NO_LOCATION,
                          .as_data = found->decoding == DECODED_LOOSELY,
                          .instruction = found->instruction};
        at += size;
    }
}
