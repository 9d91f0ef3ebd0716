/* Which lane each lane reads, in the instructions that move data between lanes. */
#ifndef ISA_SEMANTICS_PERMUTES_H
#define ISA_SEMANTICS_PERMUTES_H

#include "isa/effects/operands.h"

enum { WIDEST_WAVE = 64, NO_LANE = UINT8_MAX };

struct permutation {
    uint8_t sources[WIDEST_WAVE]; /* or NO_LANE */
    uint64_t enabled;             /* the lanes that may be written */
    bool reads_inactive;          /* or else a lane that is off counts as none */
    bool reads_zero;              /* where there is none; or else the reader is not written */
};

/* False for a control that the processor lacks. */
bool dpp_permutation(const struct target *target, const struct instruction *instruction,
                     struct permutation *out);

/* For v_permlane*, ds_swizzle_b32 and ds_bpermute_b32. `selectors` has for each lane what the instruction's
 * other operands hold there: an address, a lane of a row, or a nibble for each lane of a row. For
 * ds_permute_b32, `sources` are the lanes that are written. */
void lane_permutation(const struct target *target, const struct instruction *instruction,
                      const uint64_t *selectors, struct permutation *out);

#endif
