/* One ALU operation at work. alu.c moves its values, and unwritten.c finds which bits of its result are in
 * doubt. */
#ifndef SIM_ALU_H
#define SIM_ALU_H

#include "sim/machine.h"

struct computation {
    const struct operation *operation;
    struct lane_values values;
    uint64_t lanes; /* those that are written */

    /* From DPP: the lane from which each took the first source, or NO_LANE for a zero. NULL without DPP. */
    const uint8_t *origins;

    bool has_unwritten;  /* if not, the rest is unset */
    lane_row *unwritten; /* for each dword of the result */
    uint64_t unwritten_flags, padded;
};

/* After the operation has run, and before its results are written. `unwritten` must be set. */
void find_unwritten(struct machine *machine, const struct wave *wave, struct computation *computation);

#endif
