/* The counters of unfinished memory accesses: what raises each, and what waits for it to fall.
 *
 * `enum counter` has a member for each kind of access, as gfx12 counts them. An earlier processor counts
 * several kinds together, under one of them: vmcnt is COUNTER_LOAD, vscnt is COUNTER_STORE and lgkmcnt is
 * COUNTER_DS. */
#ifndef ISA_EFFECTS_COUNTERS_H
#define ISA_EFFECTS_COUNTERS_H

#include "isa/effects/operands.h"

/* The kinds of access that the instruction makes, a bit for each. A flat one makes two. */
static inline unsigned isa_counter_kinds(const struct instruction *instruction)
{
    return isa_forms[instruction->form].counters;
}

/* The processor's counter for that kind, and those for all of an instruction's kinds. */
enum counter isa_counter(const struct target *target, enum counter kind);
unsigned isa_counters(const struct target *target, const struct instruction *instruction);
/* Its name in `s_waitcnt`, or WORD_NONE. */
enum word isa_counter_word(enum counter counter);

/* How far the instruction waits for a counter of `s_waitcnt` or `s_waitcnt_depctr` to fall, or NOT_AWAITED.
 */
enum { NOT_AWAITED = UINT8_MAX };
unsigned isa_awaited_count(const struct target *target, const struct instruction *instruction,
                           enum word counter);

#endif
