/* All that can be decided about an operation before it runs. Private to isa/semantics/. */
#ifndef ISA_SEMANTICS_PLAN_H
#define ISA_SEMANTICS_PLAN_H

#include "isa/semantics/signature.h"

enum { MAX_INPUTS = 3, FROM_RESULT = 0xff };

/* A number within a source. */
struct input {
    struct number number;
    uint8_t source;        /* or FROM_RESULT */
    uint8_t offset, width; /* in bits. SDWA may select fewer than the number has */
    uint8_t stride;        /* how far `offset` moves with each further pair of parts */
    bool extends_sign, negates, is_absolute;
};

/* SDWA's dst_unused, which also says what a 16-bit result does to the other half. */
enum other_bits { OTHERS_ZERO, OTHERS_SIGN, OTHERS_KEPT };

struct action_rule;
struct row_function;

/* An instruction applies its rule once for each part: twice if it is packed, or to each term of a dot
 * product. */
struct lane_plan {
    const struct action_rule *rule;
    struct input inputs[2][MAX_INPUTS]; /* for even and odd parts */
    uint8_t input_count, parts;
    struct number result;
    uint8_t offset, width, others; /* where a result of less than a dword goes; `width` is 0 for others */
    uint8_t parameter;             /* the signature's part, or v_bitop3's table */
    uint8_t omod;
    bool clamps, is_real;
    uint8_t rounding_bits;  /* of MODE; none if it always rounds to nearest */
    uint8_t working_format; /* of the arithmetic, where a mixed instruction then narrows its result */
    bool keeps_denormals;   /* in any mode */
    bool has_narrow_angles; /* sine and cosine work only within 256 turns */
    uint32_t mode_set, mode_cleared; /* bits of MODE that this instruction takes as fixed */

    const struct row_function *row_function; /* if rows.c has one */
    uint32_t heeded_mode, needed_mode;       /* the bits of MODE that matter to it, and their values */
    uint64_t inverted_flags;
};

/* How a matrix's elements lie in the lanes. A lane holds `run` neighbours along K, and then the next group of
 * lanes takes over. */
struct factor {
    struct number number;
    uint8_t run, groups;
    bool negates[2]; /* even and odd elements */
    uint8_t scale_offset;
};

enum matrix_layout { LAYOUT_CDNA, LAYOUT_REPEATED, LAYOUT_SPLIT }; /* MFMA; RDNA 3's WMMA; RDNA 4's */

struct matrix_plan {
    struct factor factors[2];
    struct number result;
    uint8_t layout, size, depth;
    uint8_t blocks;             /* independent products; with LAYOUT_REPEATED, copies of the factors */
    uint8_t cbsz, abid, blgp;   /* broadcasts among the blocks of A, and the lanes of B */
    uint8_t half, index_offset; /* of a result in each dword; the first bit of a sparse product's index */
    bool is_sparse, is_scaled, is_truncated, clamps, negates_addend, has_absolute_addend;
    bool flushes, heeds_denormal_mode; /* everything in any mode; the factors, as MODE says */
    bool heeds_overflow_mode;
};

#endif
