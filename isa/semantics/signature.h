/* The numbers that an instruction computes with. isa/generator/signature.py reads them from its row. */
#ifndef ISA_SEMANTICS_SIGNATURE_H
#define ISA_SEMANTICS_SIGNATURE_H

#include "isa/float.h"

struct number {
    uint8_t bits;
    bool is_signed, is_float;
    uint8_t format; /* enum float_format */
};

struct signature {
    struct number result, left, right; /* `left` is that of all sources, except a product's second factor */
    uint8_t part;                      /* which half or byte is meant, or how far to shift */
    uint8_t size, depth;               /* a matrix product's M, which equals N, and K */
    bool is_reversed, is_mixed, is_any_float, is_scaled; /* the row's tags of those names */
    bool is_truncated; /* xf32: the factors keep ten bits of their fraction */
};

extern const struct signature isa_signatures[]; /* by enum opcode */

static inline uint64_t low_bits(unsigned count)
{
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* The low `count` bits, of which there is at least one, with zeros or their sign above them. */
static inline uint64_t extend_bits(uint64_t bits, unsigned count, bool is_signed)
{
    const uint64_t sign = (uint64_t)is_signed << (count - 1);
    return ((bits & low_bits(count)) ^ sign) - sign;
}

#endif
