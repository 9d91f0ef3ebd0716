#include "isa/effects/counters.h"

enum counter isa_counter(const struct target *target, enum counter kind)
{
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

enum word isa_counter_word(enum counter counter)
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

unsigned isa_awaited_count(const struct target *target, const struct instruction *instruction,
                           enum word counter)
{
    const unsigned awaited = isa_forms[instruction->form].awaited;
    if (awaited)
        return isa_counter_word((enum counter)__builtin_ctz(awaited)) == counter
                   ? isa_field(instruction, WORD_SIMM16)
                   : NOT_AWAITED;
    switch (isa_action(instruction)) {
    case DOES_WAIT_IDLE:
        return 0;
    case DOES_WAIT_COUNTERS:
        return count_in(target, instruction, WORD_COUNTERS, counter);
    case DOES_WAIT_DEPENDENCIES:
        return count_in(target, instruction, WORD_DEPENDENCIES, counter);
    default:
        return counter == WORD_EXPCNT && encoding_slot(form_encoding(instruction->form), WORD_WAIT_EXP)
                   ? isa_field(instruction, WORD_WAIT_EXP)
                   : NOT_AWAITED;
    }
}
