/* From spellings to table entries, and back. */
#include "isa/form.h"

enum { LONGEST_MNEMONIC = 64 };

static const char suffixes[SUFFIX_COUNT][10] = {"", "_e32", "_e64", "_sdwa", "_dpp", "_e64_dpp"};

const char *suffix_text(enum suffix suffix)
{
    return suffixes[suffix];
}

static unsigned dictionary_find(const struct dictionary *dictionary, const char *text, size_t length)
{
    uint32_t hash = 2166136261; /* FNV-1a, as in isa/generator/emit.py */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)text[i]) * 16777619;
    for (unsigned entry; (entry = dictionary->table[hash & (dictionary->table_size - 1)]); hash++) {
        if (dictionary->offsets[entry + 1] - dictionary->offsets[entry] == length + 1 &&
            memcmp(dictionary_text(dictionary, entry), text, length) == 0)
            return entry;
    }
    return 0;
}

enum suffix mnemonic_suffix(const char *text, size_t length)
{
    for (unsigned suffix = SUFFIX_COUNT - 1; suffix > SUFFIX_NONE; suffix--) {
        size_t tail = strlen(suffixes[suffix]);
        if (length > tail && memcmp(text + length - tail, suffixes[suffix], tail) == 0)
            return suffix;
    }
    return SUFFIX_NONE;
}

unsigned isa_find_mnemonic(const char *text, size_t length)
{
    char lower[LONGEST_MNEMONIC];
    if (length > sizeof lower)
        return 0;
    for (size_t i = 0; i < length; i++)
        lower[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    enum suffix suffix = mnemonic_suffix(lower, length);
    unsigned entry = dictionary_find(&isa_mnemonics, lower, length - strlen(suffixes[suffix]));
    return entry ? entry << SUFFIX_BITS | suffix : 0;
}

const char *isa_next_mnemonic(const struct target *target, unsigned *entry)
{
    while (++*entry < isa_mnemonics.count) {
        for (uint32_t i = isa_first_candidate[*entry]; i < isa_first_candidate[*entry + 1]; i++) {
            if (target_in(target, isa_candidates[i].instruction_sets))
                return dictionary_text(&isa_mnemonics, *entry);
        }
    }
    return NULL;
}

enum word isa_find_word(const char *text, size_t length)
{
    if (length && (*text == '.' || *text == '_')) /* as a compiler's many long symbols do, and no word */
        return WORD_UNKNOWN;
    unsigned entry = dictionary_find(&isa_words, text, length);
    return entry ? entry : WORD_UNKNOWN;
}

bool names_value(enum name_set set, const struct target *target, enum word word, int32_t *value)
{
    for (unsigned i = isa_first_named_value[set]; i < isa_first_named_value[set + 1]; i++) {
        const struct named_value *row = &isa_named_values[i];
        if (row->word == word && (!target || target_in(target, row->instruction_sets))) {
            *value = row->value;
            return true;
        }
    }
    return false;
}

uint32_t names_mask(enum name_set set, const struct target *target, enum word word)
{
    int32_t mask = 0;
    names_value(set, target, word, &mask);
    return (uint32_t)mask;
}

enum word names_word(enum name_set set, const struct target *target, int64_t value)
{
    for (unsigned i = isa_first_named_value[set]; i < isa_first_named_value[set + 1]; i++) {
        const struct named_value *row = &isa_named_values[i];
        if (row->value == value && (!target || target_in(target, row->instruction_sets)))
            return row->word;
    }
    return WORD_NONE;
}

const struct slot *encoding_slot(const struct encoding *encoding, enum word word)
{
    const struct slot *slots = &isa_slots[encoding->first_slot];
    for (unsigned i = 0; i < encoding->slot_count; i++) {
        if (slots[i].word == word)
            return &slots[i];
    }
    return NULL;
}
