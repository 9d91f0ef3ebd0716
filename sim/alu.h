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

executor run_scalar, run_vector, run_dual;
/* shortcuts.c. Each falls back on its namesake. */
bool has_shortcut(const struct operation *operation);
executor run_scalar_quickly, run_vector_quickly, run_dual_quickly;

enum { BLOCK = 32 }; /* loops of a constant length are those that every compiler vectorises */

static inline void fill_row(uint32_t *row, uint32_t value, unsigned lanes)
{
    for (uint32_t *block = row; block < row + lanes; block += BLOCK) {
        for (unsigned lane = 0; lane < BLOCK; lane++)
            block[lane] = value;
    }
}

/* Copies these lanes, and leaves the others. */
void merge_row(struct machine *machine, uint32_t *to, const uint32_t *from, uint64_t lanes);

static inline void write_scalar_result(struct machine *machine, struct wave *wave, const struct step *step,
                                       struct scalar result)
{
    const struct operation *operation = step->operations;
    if (step->traits & (TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC)) {
        const struct reg exec = operation->sources[1].reg;
        write_scalar(machine, wave, operation->result,
                     step->traits & TRAIT_SAVES_EXEC ? read_scalar(wave, exec) : result);
        write_scalar(machine, wave, exec, result);
    } else {
        write_scalar(machine, wave, operation->result, result);
    }
}

#endif
