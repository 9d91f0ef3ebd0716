#include "isa/effects/counters.h"

#include "base/vec.h"

enum { PAIR_SHIFT = 8 }; /* a wait for two counters has that of LDS below this bit */

enum counter isa_counter(const struct target *target, enum counter kind)
{
    if (target_has(target, FEATURE_SPLIT_WAITS))
        return kind;
    switch (kind) {
    case COUNTER_SAMPLE:
    case COUNTER_BVH:
        return COUNTER_LOAD;
    case COUNTER_STORE:
        return target_has(target, FEATURE_STORE_COUNTER) ? COUNTER_STORE : COUNTER_LOAD;
    case COUNTER_KM:
        return COUNTER_DS;
    default:
        return kind;
    }
}

unsigned isa_counters(const struct target *target, const struct instruction *instruction)
{
    unsigned counters = 0;
    for (unsigned kinds = isa_counter_kinds(instruction); kinds; kinds &= kinds - 1)
        counters |= 1U << isa_counter(target, (enum counter)__builtin_ctz(kinds));
    return counters;
}

/* Its name in `s_waitcnt`, or WORD_NONE. */
static enum word counter_word(enum counter counter)
{
    static const enum word words[COUNTER_COUNT] = {
        [COUNTER_LOAD] = WORD_VMCNT, [COUNTER_DS] = WORD_LGKMCNT, [COUNTER_EXP] = WORD_EXPCNT};
    return words[counter];
}

static unsigned count_in(const struct target *target, const struct instruction *instruction, enum word field,
                         enum word counter)
{
    const struct slot *slot = encoding_slot(form_encoding(instruction->form), field);
    const uint32_t mask = names_mask(slot->names, target, counter),
                   bits = get_bits(instruction->words, slot->bits);
    return ~bits & mask ? gather_bits(bits, mask) : NOT_AWAITED;
}

unsigned isa_largest_count(const struct target *target, enum counter counter)
{
    static const uint8_t largest[COUNTER_COUNT] = {
        [COUNTER_LOAD] = 63, [COUNTER_SAMPLE] = 63, [COUNTER_BVH] = 7, [COUNTER_STORE] = 63,
        [COUNTER_DS] = 63,   [COUNTER_KM] = 31,     [COUNTER_EXP] = 7};
    const uint32_t field = names_mask(NAMES_WAIT_COUNTER, target, counter_word(counter));
    return field ? gather_bits(field, field) : largest[counter];
}

/* Of a wait whose row names its counters. The hardware reads only the bits that a count can have. */
static unsigned count_in_number(const struct target *target, const struct instruction *instruction,
                                enum counter counter)
{
    const unsigned awaited = isa_forms[instruction->form].awaited;
    if (!(awaited >> counter & 1))
        return NOT_AWAITED;
    const unsigned shift = awaited != 1U << counter && counter != COUNTER_DS ? PAIR_SHIFT : 0;
    const unsigned largest = isa_largest_count(target, counter);
    const unsigned count = isa_field(instruction, WORD_SIMM16) >> shift & largest;
    return count < largest ? count : NOT_AWAITED;
}

static unsigned awaited_count(const struct target *target, const struct instruction *instruction,
                              enum counter counter)
{
    if (isa_forms[instruction->form].awaited)
        return count_in_number(target, instruction, counter);
    switch (isa_action(instruction)) {
    case DOES_WAIT_IDLE:
        return 0;
    case DOES_WAIT_COUNTERS: /* where each counter has its own wait, this one ignores its operand */
        return target_has(target, FEATURE_SPLIT_WAITS)
                   ? 0
                   : count_in(target, instruction, WORD_COUNTERS, counter_word(counter));
    default:
        if (counter != COUNTER_EXP || !encoding_slot(form_encoding(instruction->form), WORD_WAIT_EXP))
            return NOT_AWAITED;
        const unsigned count = isa_field(instruction, WORD_WAIT_EXP);
        return count < isa_largest_count(target, counter) ? count : NOT_AWAITED;
    }
}

unsigned isa_awaited_count(const struct target *target, const struct instruction *instruction,
                           enum word counter)
{
    for (enum counter each = 0; each < COUNTER_COUNT; each++) {
        if (counter_word(each) == counter)
            return awaited_count(target, instruction, each);
    }
    if (isa_action(instruction) == DOES_WAIT_DEPENDENCIES)
        return count_in(target, instruction, WORD_DEPENDENCIES, counter);
    return isa_action(instruction) == DOES_WAIT_IDLE ? 0 : NOT_AWAITED;
}

struct counts isa_awaited_counts(const struct target *target, const struct instruction *instruction)
{
    struct counts counts = no_counts();
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        if (isa_counter(target, counter) == counter)
            counts.of[counter] = (uint8_t)awaited_count(target, instruction, counter);
    }
    return counts;
}

struct counts isa_zero_counts(const struct target *target, unsigned kinds)
{
    struct counts counts = no_counts();
    for (; kinds; kinds &= kinds - 1)
        counts.of[isa_counter(target, (enum counter)__builtin_ctz(kinds))] = 0;
    return counts;
}

unsigned awaited_counters(struct counts counts)
{
    unsigned counters = 0;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++)
        counters |= (unsigned)(counts.of[counter] != NOT_AWAITED) << counter;
    return counters;
}

struct counts isa_take_waits(struct instruction *instruction, struct counts counts)
{
    const struct slot *slot = encoding_slot(form_encoding(instruction->form), WORD_WAIT_EXP);
    if (slot && counts.of[COUNTER_EXP] != NOT_AWAITED) {
        set_bits(instruction->words, slot->bits, counts.of[COUNTER_EXP]);
        counts.of[COUNTER_EXP] = NOT_AWAITED;
    }
    return counts;
}

static unsigned build_split_waits(const struct target *target, struct counts counts, struct instruction *out)
{
    static const struct {
        enum opcode opcode;
        uint8_t counter;
        bool with_lds;
    } waits[] = {
        {OP_S_WAIT_LOADCNT_DSCNT, COUNTER_LOAD, true}, {OP_S_WAIT_STORECNT_DSCNT, COUNTER_STORE, true},
        {OP_S_WAIT_LOADCNT, COUNTER_LOAD, false},      {OP_S_WAIT_STORECNT, COUNTER_STORE, false},
        {OP_S_WAIT_DSCNT, COUNTER_DS, false},          {OP_S_WAIT_EXPCNT, COUNTER_EXP, false},
        {OP_S_WAIT_SAMPLECNT, COUNTER_SAMPLE, false},  {OP_S_WAIT_BVHCNT, COUNTER_BVH, false},
        {OP_S_WAIT_KMCNT, COUNTER_KM, false}};
    unsigned length = 0;
    for (unsigned i = 0; i < COUNT_OF(waits); i++) {
        uint8_t *count = &counts.of[waits[i].counter], *lds = &counts.of[COUNTER_DS];
        if (*count == NOT_AWAITED || (waits[i].with_lds && *lds == NOT_AWAITED))
            continue;
        const struct argument number =
            integer_argument(waits[i].with_lds ? *count << PAIR_SHIFT | *lds : *count);
        length += isa_build(target, waits[i].opcode, &number, 1, &out[length]);
        *count = NOT_AWAITED;
        *lds = waits[i].with_lds ? NOT_AWAITED : *lds;
    }
    return length;
}

unsigned isa_build_waits(const struct target *target, struct counts counts,
                         struct instruction out[COUNTER_COUNT])
{
    if (target_has(target, FEATURE_SPLIT_WAITS))
        return build_split_waits(target, counts, out);
    struct argument numbers[COUNTER_COUNT], calls[COUNTER_COUNT];
    unsigned call_count = 0, length = 0;
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++) {
        numbers[counter] = integer_argument(counts.of[counter]);
        if (counts.of[counter] != NOT_AWAITED && counter != COUNTER_STORE)
            calls[call_count++] = (struct argument){
                .kind = ARG_CALL, .word = counter_word(counter), .count = 1, .items = &numbers[counter]};
    }
    if (call_count)
        length += isa_build(target, OP_S_WAITCNT, calls, call_count, &out[length]);
    const struct argument stores[] = {register_argument(REG_NULL, 1), numbers[COUNTER_STORE]};
    if (counts.of[COUNTER_STORE] != NOT_AWAITED)
        length += isa_build(target, OP_S_WAITCNT_VSCNT, stores, 2, &out[length]);
    return length;
}
