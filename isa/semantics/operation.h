/* What an ALU instruction computes, as a pure function over arrays of lanes.
 *
 * An operation does all that happens within a lane, modifiers included, and the matrix products. Its caller
 * moves registers, applies exec, and permutes src0 for DPP. It is total: no bits make it trap. */
#ifndef ISA_SEMANTICS_OPERATION_H
#define ISA_SEMANTICS_OPERATION_H

#include <math.h>

#include "isa/effects/operands.h"
#include "isa/semantics/plan.h"

enum { MAX_LANES = 64, MAX_SOURCES = 5, MAX_OPERAND_DWORDS = 32 };

/* One dword of every lane. A wider operand is consecutive rows, the lowest dword first. */
typedef uint32_t lane_row[MAX_LANES];

/* The bits of the MODE register that change results. */
enum {
    MODE_ROUND_32 = 3 << 0,
    MODE_ROUND_16_64 = 3 << 2,
    MODE_DENORM_32 = 3 << 4,
    MODE_DENORM_16_64 = 3 << 6,
    MODE_DX10_CLAMP = 1 << 8,
    MODE_IEEE = 1 << 9,
    MODE_FP16_OVERFLOW = 1 << 23,
};

/* The two bits of each denormal mode. */
enum { DENORMAL_INPUTS = 1, DENORMAL_RESULTS = 2, ALL_DENORMALS = 3 };

static inline unsigned denormals_in_mode(uint32_t mode, enum float_format format)
{
    return gather_bits(mode, format == FLOAT_SINGLE ? MODE_DENORM_32 : MODE_DENORM_16_64);
}

static inline uint64_t without_denormal(uint64_t bits, enum float_format format)
{
    const uint64_t sign = float_sign(format);
    return (bits & (sign - 1)) >> float_layouts[format].fraction_bits ? bits : bits & sign;
}

static inline bool is_signalling_nan(double value)
{
    return isnan(value) && !(double_bits(value) & UINT64_C(1) << 51);
}

/* The values for one run. Every row has room for MAX_LANES and is initialised, however many lanes count. */
struct lane_values {
    const lane_row
        *sources[MAX_SOURCES];    /* whole registers; a scalar or a constant is repeated in each lane */
    const lane_row *previous;     /* the destination's value, if the operation `reads_result` */
    lane_row *result;             /* gets whole dwords for all lanes, on or off; overlaps nothing */
    uint64_t flags_in, flags_out; /* a bit for each lane: a carry or a condition. Bit 0 for scc */
    unsigned lanes;               /* 1 if the result is scalar, or else the wave's size */
    uint32_t mode;
};

struct operation_source {
    struct reg reg; /* `count` is its size in dwords, also for a constant */
    uint16_t field; /* enum word, as in struct operand */
    bool is_constant;
    uint64_t constant; /* as a register would hold it. Dword N of the operand is dword N % 2 of this */
};

struct operation {
    void (*run)(const struct operation *operation, struct lane_values *values);
    /* Without lane masks and scc, which are flags. Logic on exec has exec as its second source. */
    struct operation_source sources[MAX_SOURCES];
    uint8_t source_count;
    /* Each has a count of 0 if there is none. A v_cmpx that writes only exec has exec as `flags_out`. */
    struct reg result, flags_in, flags_out;
    bool reads_result; /* it accumulates, or keeps part of a dword */
    bool absorbs; /* it multiplies, compares, or takes a minimum or maximum, so one value may hide another */

    union { /* private to isa/semantics/ */
        struct lane_plan plan;
        struct matrix_plan matrix;
    };
};

/* False if the instruction has no such semantics. `second_half` chooses that of a dual instruction. */
bool operation_bind(const struct target *target, const struct instruction *instruction, bool second_half,
                    struct operation *out);

#endif
