/* A set of registers, by dword. */
#ifndef PASSES_FLOW_REGISTER_SET_H
#define PASSES_FLOW_REGISTER_SET_H

#include "base/vec.h"
#include "isa/register.h"

struct register_set {
    uint64_t words[REG_COUNT / 64];
};

static inline bool registers_have(const struct register_set *set, unsigned reg)
{
    return set->words[reg / 64] >> reg % 64 & 1;
}

static inline void registers_put(struct register_set *set, unsigned reg, bool present)
{
    set->words[reg / 64] = (set->words[reg / 64] & ~(UINT64_C(1) << reg % 64)) | (uint64_t)present
                                                                                     << reg % 64;
}

/* For a range within one word, as most are. */
static inline uint64_t range_bits(struct reg range)
{
    return (UINT64_C(1) << range.count) - 1;
}

static inline void registers_put_range(struct register_set *set, struct reg range, bool present)
{
    if (range.first % 64 + range.count < 64 && range.first < REG_COUNT) {
        const uint64_t bits = range_bits(range) << range.first % 64;
        set->words[range.first / 64] = (set->words[range.first / 64] & ~bits) | (present ? bits : 0);
        return;
    }
    for (unsigned reg = range.first; reg < range.first + range.count && reg < REG_COUNT; reg++)
        registers_put(set, reg, present);
}

static inline bool registers_have_any(const struct register_set *set, struct reg range)
{
    if (range.first % 64 + range.count < 64 && range.first < REG_COUNT)
        return set->words[range.first / 64] >> range.first % 64 & range_bits(range);
    for (unsigned reg = range.first; reg < range.first + range.count && reg < REG_COUNT; reg++) {
        if (registers_have(set, reg))
            return true;
    }
    return false;
}

static inline bool registers_meet(const struct register_set *a, const struct register_set *b)
{
    uint64_t shared = 0;
    for (unsigned i = 0; i < COUNT_OF(a->words); i++)
        shared |= a->words[i] & b->words[i];
    return shared;
}

/* Returns whether `set` grew. */
static inline bool registers_join(struct register_set *set, const struct register_set *more)
{
    uint64_t added = 0;
    for (unsigned i = 0; i < COUNT_OF(set->words); i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added;
}

#endif
