/* What a memory instruction moves, and the parts of its address. */
#ifndef ISA_SEMANTICS_TRANSFER_H
#define ISA_SEMANTICS_TRANSFER_H

#include "isa/effects/operands.h"

enum memory_space { SPACE_GLOBAL, SPACE_LDS, SPACE_SCRATCH, SPACE_FLAT, SPACE_BUFFER };
enum transfer_kind { TRANSFER_LOAD, TRANSFER_STORE, TRANSFER_ATOMIC };

/* A register that the instruction lacks has a count of 0. */
struct transfer {
    enum memory_space space;
    enum transfer_kind kind;
    enum action action;
    unsigned data;        /* a bit for each enum data_form */
    uint8_t size;         /* in bytes, at each address */
    uint8_t pieces;       /* addresses for each lane: 2 for ds_read2 and its kin */
    uint8_t element_bits; /* of a matrix that is transposed */
    uint8_t half;         /* enum register_half: of the register that holds less than a dword */
    bool is_signed, is_scalar;
    bool clears_other_half;     /* as a load does where registers have ECC */
    bool may_keep_other_half;   /* on those of the target's boards that have it off */
    bool to_lds;                /* the result goes to LDS at m0 */
    bool has_index, has_offset; /* in a buffer instruction's `address` */

    struct reg result;
    struct reg sources[2]; /* a store's for each piece; an atomic's operand, and what it compares with */
    struct reg address; /* the VGPRs. Without them, a global or LDS access takes four bytes for each lane */
    struct reg base;    /* the SGPRs of an address or a resource; for LDS, m0 where that is added */
    struct operand scalar_offset;
    int32_t offsets[2];
};

/* False unless it is a load, store or atomic with semantics. */
bool transfer_bind(const struct target *target, const struct instruction *instruction, struct transfer *out);

/* What decides whether an atomic flushes denormals. */
struct atomic_site {
    const struct target *target;
    uint32_t mode;
    bool is_in_lds;
};

/* What an atomic leaves in memory, where `old` was. */
uint64_t atomic_result(const struct transfer *transfer, const struct atomic_site *site, uint64_t old,
                       uint64_t operand, uint64_t second);

/* The two addresses that ds_*_src2_* makes of one. */
struct lds_pair {
    uint32_t result, operand;
};
struct lds_pair lds_pair(const struct transfer *transfer, uint32_t address);

/* Which of the elements that the lanes have loaded a transposing load puts here. */
struct lane_element {
    unsigned lane, element;
};
struct lane_element transposed_from(const struct transfer *transfer, struct lane_element to);

static inline bool transfer_has(const struct transfer *transfer, enum data_form form)
{
    return transfer->data >> form & 1;
}

#endif
