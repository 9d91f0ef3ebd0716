/* The counters of unfinished memory accesses: what raises each, and what waits for it to fall.
 *
 * `enum counter` has a member for each kind of access, as gfx12 counts them. An earlier processor counts
 * several kinds together, under one of them: vmcnt is COUNTER_LOAD, vscnt is COUNTER_STORE and lgkmcnt is
 * COUNTER_DS. */
#ifndef ISA_EFFECTS_COUNTERS_H
#define ISA_EFFECTS_COUNTERS_H

#include <string.h>

#include "isa/effects/operands.h"

enum { ALL_COUNTERS = (1 << COUNTER_COUNT) - 1 };

/* The kinds of access that the instruction makes, a bit for each. A flat one makes two. */
static inline unsigned isa_counter_kinds(const struct instruction *instruction)
{
    return isa_forms[instruction->form].counters;
}

/* The processor's counter for that kind, and those for all of an instruction's kinds. */
enum counter isa_counter(const struct target *target, enum counter kind);
unsigned isa_counters(const struct target *target, const struct instruction *instruction);

/* How far the instruction waits for a counter of `s_waitcnt` or `s_waitcnt_depctr` to fall, or NOT_AWAITED.
 */
enum { NOT_AWAITED = UINT8_MAX };
unsigned isa_awaited_count(const struct target *target, const struct instruction *instruction,
                           enum word counter);

/* An access with so many in order behind it has finished, and a wait for so many is no wait. */
unsigned isa_largest_count(const struct target *target, enum counter counter);

/* How far each counter must fall, or NOT_AWAITED. */
struct counts {
    uint8_t of[COUNTER_COUNT];
};

static inline struct counts no_counts(void)
{
    struct counts counts;
    memset(&counts, NOT_AWAITED, sizeof counts);
    return counts;
}

/* 0 for the counters of these kinds, as far as the target has them. */
struct counts isa_zero_counts(const struct target *target, unsigned kinds);
struct counts isa_awaited_counts(const struct target *target, const struct instruction *instruction);
/* The set of those that are awaited. */
unsigned awaited_counters(struct counts counts);
/* Tightens the instruction's own field for a wait, if it has one. Returns the counts that are left. */
struct counts isa_take_waits(struct instruction *instruction, struct counts counts);
/* The fewest instructions that wait for them all. Returns how many those are. */
unsigned isa_build_waits(const struct target *target, struct counts counts,
                         struct instruction out[COUNTER_COUNT]);

#endif
