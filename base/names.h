/* Interned names: equal spellings share one record, so a name is compared and looked up by its address. */
#ifndef BASE_NAMES_H
#define BASE_NAMES_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

/* Each layer keeps here what the name means to it, so that a use costs one hash lookup in all. */
struct name {
    struct symbol *symbol;
    struct macro *macro;
    struct section *section; /* the newest of this name */
    uint32_t length;
    uint32_t number; /* how many names were interned before it */
    uint16_t directive;
    uint16_t mnemonic, word; /* filled on first use by isa_mnemonic and isa_word */
    bool mnemonic_known : 1, word_known : 1;
    bool has_capitals : 1;             /* as a directive */
    uint8_t head_token, operand_token; /* what the lexer makes of it; 0 until first met */
    char text[];                       /* terminated */
};

/* Start one as `{.arena = arena}`. */
struct names {
    struct arena *arena;
    struct name **table;
    uint32_t *hashes; /* beside the table, so that a probe need visit neither it nor the name */
    uint32_t count, capacity;
    struct recent_name *recent; /* by hash: those in frequent use, which a large table would scatter */
};

/* The upper half of the result is the better one. */
static inline uint64_t hash_step(uint64_t hash, uint64_t word)
{
    return (hash ^ hash >> 32 ^ word ^ word >> 29) * 0x9e3779b97f4a7c15;
}

uint32_t hash_text(const char *text, size_t length);

struct name *names_intern(struct names *names, const char *text, size_t length);
struct name *names_intern_string(struct names *names, const char *text);
/* NULL if `text` was never interned. */
struct name *names_find(const struct names *names, const char *text);

#endif
