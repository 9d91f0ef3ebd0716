/* Loops over whole rows, for the common operations. loops.c has them, and rows.c chooses and feeds them. */
#ifndef ISA_SEMANTICS_LOOPS_H
#define ISA_SEMANTICS_LOOPS_H

#include "isa/semantics/operation.h"

/* Without these extensions x86 has no fused multiply-add, and no shift by a count for each lane. */
#ifdef __x86_64__
#define VECTORISED __attribute__((target("avx2,fma")))
#define HOST_HAS_VECTORS (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
#else
#define VECTORISED
#define HOST_HAS_VECTORS true
#endif

enum { BLOCK = 32 };

typedef void row_loop(lane_row *out, const lane_row *a, const lane_row *b, const lane_row *c,
                      struct lane_values *values);

enum row_type { NO_TYPE, U32 = 1, I32 = 2, F32 = 4, U64 = 8, I64 = 16, F64 = 32, U24 = 64, I24 = 128 };

enum loop_trait {
    GIVES_FLAGS = 1,
    WIDENS = 2,      /* it also serves narrower numbers, once they are extended */
    ONLY_HALVES = 4, /* it serves no others, as it rounds to odd for them */
    MAY_GIVE_UP = 8, /* it sets the flags of the lanes that it cannot do, and would give no others */
};

struct row_function {
    uint16_t action;
    uint8_t sources, results; /* sets of enum row_type */
    uint8_t traits;
    row_loop *loop;
};

extern const struct row_function row_functions[]; /* ends with DOES_NONE */

/* A choice without a branch. `condition` is 0 or 1. */
static inline uint32_t blend(uint32_t condition, uint32_t if_set, uint32_t if_clear)
{
    return (if_set & -condition) | (if_clear & ~-condition);
}

static inline uint32_t flushed(uint32_t bits)
{
    return blend((bits & 0x7f800000) != 0, bits, bits & 0x80000000);
}

#endif
