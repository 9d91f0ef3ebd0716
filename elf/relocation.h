/* What each type of relocation computes, and how its field holds the result. */
#ifndef ELF_RELOCATION_H
#define ELF_RELOCATION_H

#include "program/program.h"

enum reach {
    REACH_NOTHING,
    REACH_ABSOLUTE, /* the symbol's address */
    REACH_RELATIVE, /* the distance from the field to the symbol */
    REACH_GOT,      /* the distance from the field to the symbol's slot */
};

struct relocation_kind {
    char name[16];
    enum reach reach;
    uint8_t width;
    bool high_half;
    bool branch; /* counts words from the next instruction */
};

/* NULL for a number that is no type. */
const struct relocation_kind *relocation_kind(uint64_t type);

/* The whole of `value`, as far as it fits: taking the high half is the caller's business. */
void relocation_store(const struct relocation_kind *kind, uint8_t *field, int64_t value);
int64_t relocation_load(const struct relocation_kind *kind, const uint8_t *field);

#endif
