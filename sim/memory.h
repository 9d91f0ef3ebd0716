/* One vector memory instruction at work. addresses.c finds where each lane goes, and memory.c moves the data.
 */
#ifndef SIM_MEMORY_H
#define SIM_MEMORY_H

#include "sim/machine.h"

#define AS_ADDRESS "an address"

/* Faults are gathered over all its lanes and pieces, and reported at the end. */
struct sweep {
    struct machine *machine;
    struct wave *wave;
    const struct transfer *transfer;
    uint32_t lds_limit;
    uint64_t addresses[MAX_LANES];

    uint64_t stray, unwritten, raced;
    enum memory_space stray_space; /* these two are of the lowest stray lane */
    uint64_t stray_address;
    bool checks_races;
    struct race_check races;
};

/* Part of the instruction's data, in lanes that reach one kind of memory. */
struct portion {
    enum memory_space space; /* global, LDS or scratch */
    uint64_t lanes;
    uint32_t offset; /* from each of `addresses` */
    unsigned size;
    unsigned result_row, source_row;
};

/* ---- addresses.c: the steps of an instruction ---- */

void check_transfer(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                    uint64_t exec);
/* Returns the lanes of a flat access that reached LDS. */
uint64_t sweep_memory(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                      uint64_t exec);
/* For a transfer without address registers. */
void sweep_lds_from(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                    uint64_t start, unsigned lane_step);
void start_accesses(struct machine *machine, struct wave *wave, const struct step *step, uint64_t exec,
                    uint64_t shared);

/* ---- staging.c ---- */

/* NULL for a transfer that takes one sweep. */
executor *staged_executor(const struct transfer *transfer);

/* ---- memory.c ---- */

void move_data(struct sweep *sweep, struct portion portion);
/* For the lanes that a range check stops. */
void load_zeros(struct sweep *sweep, struct portion portion);
void report_faults(struct sweep *sweep);

static inline const char *transfer_name(const struct transfer *transfer)
{
    return transfer->kind == TRANSFER_LOAD ? "load" : transfer->kind == TRANSFER_STORE ? "store" : "atomic";
}

#endif
