/* A wave's registers, with what the sanitizer knows of them. */
#ifndef SIM_WAVE_H
#define SIM_WAVE_H

#include "isa/effects/accesses.h"
#include "isa/semantics/operation.h"

/* A range of registers may start at the last one. Four more rows are for staging.c. */
enum { FILE_ROWS = REG_A0 - REG_V0, VECTOR_ROWS = 2 * FILE_ROWS + MAX_OPERAND_DWORDS + 4, MAX_LOADS = 256 };

/* The lanes of a vector register that have unwritten bits. */
struct doubt {
    uint64_t lanes;
    uint64_t padded; /* those of them that hold a written value too, as a structure with padding does */
};

/* A load that no wait has covered. Its value is in the registers already. */
struct load {
    struct reg reg;
    struct access access;
    bool shares_registers; /* with an earlier one */
    uint64_t lanes;
    uint64_t serial; /* among the accesses that it is in order with */
    struct step *step;
};

struct wave {
    lane_row vectors[VECTOR_ROWS];
    uint32_t scalars[REG_V0], unwritten_scalars[REG_V0];
    uint32_t mode;
    unsigned index;     /* in its group */
    uint64_t all_lanes; /* that its size has */
    struct step *step;  /* the next to run; NULL once it has ended */
    uint64_t instructions;

    uint32_t signals, waits; /* how many barriers it has reached, and how many it has begun to wait at */
    struct step *barrier;    /* where it waits, or NULL */

    uint8_t *scratch;      /* for each lane in turn: its bytes, and then their unwritten bits */
    uint32_t scratch_used; /* no lane has written a byte from here on */

    struct doubt doubts[VECTOR_ROWS];
    lane_row unwritten[VECTOR_ROWS]; /* valid only in the lanes of `doubts` */

    unsigned load_count;
    uint64_t in_flight[REG_V0 + VECTOR_ROWS]; /* the lanes of `loads`, by register */
    uint64_t issued[COUNTER_COUNT][QUEUE_COUNT];
    struct load loads[MAX_LOADS];
};

#define EACH_LANE(lane, mask)                                                                                \
    for (uint64_t lane##_left = (mask), lane; lane##_left && (lane = __builtin_ctzll(lane##_left), true);    \
         lane##_left &= lane##_left - 1)

static inline uint64_t lane_bit(uint64_t lane)
{
    return UINT64_C(1) << lane;
}

static inline uint64_t pair_at(const uint32_t *dwords)
{
    return dwords[0] | (uint64_t)dwords[1] << 32;
}

static inline uint64_t wave_exec(const struct wave *wave)
{
    return pair_at(&wave->scalars[REG_EXEC_LO]) & wave->all_lanes;
}

static inline bool is_vector(struct reg reg)
{
    return reg.first >= REG_V0;
}

/* Up to two dwords, and which of their bits are unwritten. */
struct scalar {
    uint64_t value, unwritten;
};

/* For a register that is computed and not stored: null, an aperture, vccz, execz, and scc as a pair. */
struct scalar read_special(const struct wave *wave, struct reg reg);

static inline struct scalar read_scalar(const struct wave *wave, struct reg reg)
{
    if (reg.first == REG_NULL || (reg.first >= REG_SHARED_BASE && (reg.first != REG_SCC || reg.count > 1)))
        return read_special(wave, reg);
    if (reg.count == 1)
        return (struct scalar){wave->scalars[reg.first], wave->unwritten_scalars[reg.first]};
    return (struct scalar){pair_at(&wave->scalars[reg.first]), pair_at(&wave->unwritten_scalars[reg.first])};
}

static inline struct scalar read_operand(const struct wave *wave, const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER ? read_scalar(wave, operand->reg)
                                             : (struct scalar){(uint64_t)operand->constant, 0};
}

static inline uint32_t unwritten_bits(const struct wave *wave, unsigned row, uint64_t lane)
{
    return wave->doubts[row].lanes >> lane & 1 ? wave->unwritten[row][lane] : 0;
}

static inline void mark_written(struct wave *wave, unsigned row, uint64_t lanes)
{
    wave->doubts[row].lanes &= ~lanes;
}

static inline void mark_unwritten(struct wave *wave, unsigned row, uint64_t lane, uint32_t bits,
                                  bool is_padded)
{
    struct doubt *doubt = &wave->doubts[row];
    doubt->lanes = (doubt->lanes & ~lane_bit(lane)) | (uint64_t)(bits != 0) << lane;
    doubt->padded = (doubt->padded & ~lane_bit(lane)) | (uint64_t)is_padded << lane;
    wave->unwritten[row][lane] = bits;
}

/* The lanes in which any dword of a vector register has unwritten bits. */
static inline uint64_t doubted_lanes(const struct wave *wave, struct reg reg)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < reg.count; i++)
        lanes |= wave->doubts[reg.first - REG_V0 + i].lanes;
    return lanes;
}

/* One dword of every lane, apart from any register. */
struct row {
    lane_row values, unwritten;
    uint64_t padded;
};

void read_row(const struct wave *wave, unsigned row, struct row *out);
void write_row(struct wave *wave, unsigned row, const struct row *from, uint64_t lanes);

#endif
