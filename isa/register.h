/* One numbering for every register, the same on all processors; the encoder maps it to each one's codes. */
#ifndef ISA_REGISTER_H
#define ISA_REGISTER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/buffer.h"
#include "base/names.h"

enum {
    REG_S0 = 0,
    REG_VCC_LO = 106,
    REG_VCC_HI,
    REG_TTMP0,
    REG_M0 = 124,
    REG_NULL,
    REG_EXEC_LO,
    REG_EXEC_HI,
    REG_FLAT_SCRATCH_LO,
    REG_FLAT_SCRATCH_HI,
    REG_XNACK_MASK_LO,
    REG_XNACK_MASK_HI,
    REG_TBA_LO,
    REG_TBA_HI,
    REG_TMA_LO,
    REG_TMA_HI,
    REG_ELSEWHERE, /* a name that only other generations have */
    REG_SHARED_BASE = 235,
    REG_SHARED_LIMIT,
    REG_PRIVATE_BASE,
    REG_PRIVATE_LIMIT,
    REG_POPS_EXITING_WAVE_ID,
    REG_VCCZ = 251,
    REG_EXECZ,
    REG_SCC,
    REG_LDS_DIRECT,
    REG_V0 = 256,
    REG_A0 = 512,
    REG_COUNT = 768,
};

enum register_file { FILE_SGPR, FILE_TTMP, FILE_VGPR, FILE_AGPR, FILE_SPECIAL };
enum register_half { HALF_NONE, HALF_LOW, HALF_HIGH }; /* v1, v1.l, v1.h */

/* `count` consecutive dwords. */
struct reg {
    uint16_t first;
    uint8_t count;
    uint8_t half;
};

static inline enum register_file register_file(unsigned number)
{
    if (number >= REG_V0)
        return number >= REG_A0 ? FILE_AGPR : FILE_VGPR;
    if (number < REG_VCC_LO)
        return FILE_SGPR;
    return number >= REG_TTMP0 && number < REG_M0 ? FILE_TTMP : FILE_SPECIAL;
}

static inline bool registers_overlap(struct reg a, struct reg b)
{
    return a.first < b.first + b.count && b.first < a.first + a.count;
}

/* Makes v[first:last] or its like. Returns NULL, or why no processor has such a register. */
const char *register_range(enum register_file file, int64_t first, int64_t last, struct reg *out);
/* Extends `list` by the next member of [s0,s1] or [exec_lo,exec_hi]; false if it does not follow on. */
bool register_append(struct reg *list, struct reg next);
/* Whether the word names a register, as WORD_VCC and WORD_M0 do. */
bool register_named(unsigned word, struct reg *out);
/* The name of a FILE_SPECIAL register of exactly this size, or NULL. */
const char *register_special_name(struct reg reg);
/* The register that a symbol's name was probably meant to be, such as "v1" for V1, or NULL. */
const char *register_resembled(struct arena *arena, const struct name *name);
void register_print(struct reg reg, struct buffer *out);

#endif
