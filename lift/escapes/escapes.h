/* Is an address of code offset where lift/uses.c cannot see it: in another function, or after a stay in a
 * lane or in memory? Then any distance may matter, and the listing is pinned.
 *
 * Tracks:  the registers that may hold the low half of such an address, or lead to memory that does.
 * Joins:   what any path brings counts. A callee is searched once for each thing that it is given.
 * Limits:  compilers store and pass the start of a function, and return addresses, among all their other
 *          pointers. So where known paths reach all of the code, as in theirs, those two are followed only
 *          into known callees, and to loads that name the memory as the store did. Any other address goes
 *          wherever it might. */
#ifndef LIFT_ESCAPES_ESCAPES_H
#define LIFT_ESCAPES_ESCAPES_H

#include "lift/operands.h"

/* A cell lies less than CELL_REACH from its register. */
enum { MAX_DEPTH = 3, CELL_REACH = 1 << 20, ANY_CELL = -CELL_REACH };
/* These stand for the register of memory that an offset alone names. */
enum { LDS_ORIGIN = REG_ELSEWHERE, SCRATCH_ORIGIN };

struct holder {
    uint16_t reg;
    uint8_t lane;   /* of the VGPR; with a cell, of the VGPR that was stored there */
    uint8_t depth;  /* how many loads lead from the register to the address */
    int32_t cell;   /* with a depth, the offset of the first; ANY_CELL for a table */
    bool is_inner;  /* it goes wherever it might; see the limits above */
    bool is_hidden; /* from lift/uses.c */
    bool is_spent;  /* it was jumped through, or a callee only keeps it: so it is no argument or result */
};

static inline bool has_cell(struct holder holder)
{
    return holder.depth && holder.cell != ANY_CELL;
}

static inline bool is_absolute(const struct relocation *relocation)
{
    return relocation->type == RELOC_ABS64 || relocation->type == RELOC_ABS32_LO ||
           relocation->type == RELOC_ABS32;
}

/* An instruction, as the search comes to it. */
struct site {
    struct draft *draft;
    const struct item *item;
    uint32_t entry; /* the call that brought the holder, in `entries`; 0 if it arose in this function */
};

struct escapes {
    struct lifter *lifter;
    uint64_t steps_left;
    uint32_t instruction_count;
    VEC(struct spot) unreached; /* where such bytes start, in order */

    /* paths.c */
    uint32_t *first_numbers; /* by section: all instructions of the file are numbered */
    bool *is_landing;        /* by that number */
    VEC(struct landing) by_target;
    VEC(struct site) taken;         /* code whose address is taken */
    VEC(struct site) unknown_calls; /* which may lead there */
    bool holds_returns[REG_V0];     /* by register: whether some call leaves its return address there */
    struct number_map holder_numbers, state_numbers, entry_numbers, seen;
    VEC(struct entry) entries;
    VEC(struct arrival) pending, tail_calls; /* the latter are those whose callee has returned the holder */

    /* memory.c */
    struct number_map pointer_numbers; /* by the key of the writer */
    bool is_flooded[2][MAX_DEPTH];     /* by whether it is LDS, and the depth */
};

static inline bool spend_step(struct escapes *escapes)
{
    escapes->steps_left -= escapes->steps_left > 0;
    return escapes->steps_left;
}

static inline uint32_t number_of(const struct escapes *escapes, struct site site)
{
    return escapes->first_numbers[site.draft->section->index] + (uint32_t)(site.item - site.draft->code.at);
}

/* Has no item if no instruction starts there. */
static inline struct site site_at(struct spot spot, uint32_t entry)
{
    const struct item *item = lift_instruction_over(spot);
    return (struct site){spot.draft, item && item->offset == spot.offset ? item : NULL, entry};
}

static inline bool has_unreached(const struct escapes *escapes)
{
    return escapes->unreached.count > 0;
}

/* paths.c: the search goes on after the instruction. */
void hold_after(struct escapes *escapes, struct site site, struct holder holder);
void start_paths(struct escapes *escapes);
/* The callee gets the holder too. */
void hold_at_call(struct escapes *escapes, struct site call, struct holder holder);
/* Returns the instruction at which it gave up, or none. */
struct site follow_paths(struct escapes *escapes);

/* steps.c and memory.c: each returns whether the holder outlives the instruction, which is no jump. */
bool take_instruction(struct escapes *escapes, struct site site, struct holder holder);
bool take_access(struct escapes *escapes, struct site site, struct holder holder,
                 const struct operand_list *operands);

/* memory.c: the instruction leaves the address of `target` in its result. */
void hold_address(struct escapes *escapes, struct site site, struct spot target, bool is_hidden);

/* unreached.c */
void find_unreached(struct escapes *escapes);
void pin_indexed_data(struct escapes *escapes);

#endif
