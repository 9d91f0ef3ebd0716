/* Which instructions read what another left in a register? This works on items, and so needs no graph. */
#ifndef PROGRAM_READERS_H
#define PROGRAM_READERS_H

#include "isa/effects/operands.h"
#include "program/program.h"

/* From one offset in a section to another. */
struct jump {
    uint32_t from, to;
};

/* For the items of one section, which must stand still while it is used. */
struct reader_search {
    struct program *program;
    struct arena *arena;
    const struct section *section;
    const struct item *items;
    uint32_t count;
    VEC(struct jump) known_jumps; /* where the caller knows that those through registers lead, by `from` */

    uint32_t *visits, round;
    uint64_t *touched; /* by item, once it was visited: a bit for each register, by its number's low bits */
    uint64_t steps;    /* of all searches together; limited, so that their time stays in line with the code */
    VEC(uint32_t) pending;
};

struct readers {
    VEC(const struct item *) all;
    const struct item *jump; /* one to an unknown place, which the value outlives; or NULL */
    bool gave_up;
};

struct reader_search reader_search_start(struct program *program, const struct section *section,
                                         const struct item *items, uint32_t count, struct arena *arena);
/* Follows every path from `writer` until the register is overwritten, or is jumped to. */
struct readers find_readers(struct reader_search *search, const struct item *writer, unsigned reg);
/* The same for another writer of the last search's register, on the paths that are not yet searched. */
struct readers find_more_readers(struct reader_search *search, const struct item *writer, unsigned reg);

/* An instruction's operands. An item of another kind has none. */
struct operand_list {
    struct operand at[MAX_OPERANDS];
    unsigned count;
};
void item_operands(const struct program *program, const struct item *item, struct operand_list *out);
const struct operand *operand_reading(const struct operand_list *operands, unsigned reg);
/* The register that gets what is made of `source`: of a dual instruction, that of the same half. Or NULL. */
const struct operand *result_of(const struct operand_list *operands, const struct operand *source);
const struct operand *operand_writing(const struct operand_list *operands, unsigned reg);

/* The offset in its own section that a branch or call leads to. */
bool branch_target(struct program *program, const struct section *section, const struct item *item,
                   int64_t *offset);

#endif
