/* Pairs of instructions that the hardware gets wrong unless something stands between them.
 *
 * The one hazard that depends on addresses, gfx10.1's branch distance, is `isa_branch_needs_padding`. */
#ifndef ISA_EFFECTS_HAZARDS_H
#define ISA_EFFECTS_HAZARDS_H

#include "isa/effects/operands.h"

/* What hazards care about in an instruction. A set of roles has a bit for each.
 * These follow from traits and operands; the others are given by `role=` in the table. */
enum role {
    ROLE_VALU = ROW_ROLE_COUNT,
    ROLE_WORKING_VALU, /* any but v_nop, which the hardware may drop */
    ROLE_PLAIN_VALU,   /* any but a matrix product */
    ROLE_SALU,
    ROLE_SCALAR_RESULT, /* an SALU instruction with a named destination */
    ROLE_SMEM,
    ROLE_VMEM,
    ROLE_LDS,
    ROLE_GDS,
    ROLE_EXPORT,
    ROLE_BRANCH,
    ROLE_WIDE_STORE, /* of more than 64 bits */
    ROLE_DPP,
    ROLE_MATRIX,
    ROLE_TRANSCENDENTAL,
    ROLE_WRITES_16_BITS,
    ROLE_VECTOR_COMPARE,
    ROLE_CMPX,
    ROLE_WRITES_EXEC,
    ROLE_VALU_WRITES_EXEC,
    ROLE_SALU_WRITES_EXEC,
    ROLE_NAMES_EXEC_AS_RESULT, /* and is scalar */
    ROLE_NON_VALU_READS_EXEC,
    ROLE_VALU_WRITES_SGPR,
    /* It waits until that counter is 0. */
    ROLE_AWAITS_VMCNT,
    ROLE_AWAITS_VSCNT,
    ROLE_AWAITS_EXPCNT,
    ROLE_AWAITS_LGKMCNT,
    ROLE_AWAITS_VM_VSRC,
    ROLE_AWAITS_VA_VDST,
    ROLE_AWAITS_VA_SDST,
    ROLE_AWAITS_SA_SDST,
};

typedef uint64_t role_set;
#define ROLE(name) (UINT64_C(1) << ROLE_##name)

/* Which operands of an instruction a hazard is about. With none, the roles alone make the hazard. */
enum pick {
    PICK_READ = 1,
    PICK_WRITTEN = 2,
    PICK_USED = PICK_READ | PICK_WRITTEN,
    PICK_SGPR = 4, /* vcc and m0 too */
    PICK_EXEC = 8,
    PICK_VGPR = 16, /* AGPRs too */
    PICK_ONLY_MASKS = 32,
};

struct hazard_side {
    role_set roles; /* any of them */
    uint8_t pick;
    uint16_t field; /* enum word: only the operand of that name, unless it is WORD_NONE */
};

enum cure {
    CURE_NOPS,
    CURE_COUNTER,      /* s_waitcnt, for `counter` to be 0 */
    CURE_DEPENDENCIES, /* s_waitcnt_depctr `dependencies` */
    CURE_STORES,       /* s_waitcnt_vscnt null, 0 */
    CURE_SCALAR_MOVE,  /* s_mov_b32 null, 0 */
    CURE_VECTOR_MOVE,  /* the second instruction's source to itself */
};

enum hazard_shape {
    HAZARD_PAIR,
    HAZARD_UNFINISHED, /* none once the first's memory access has been waited for */
    HAZARD_FORWARDING, /* the second also reads a VGPR that was written after the instruction between */
    HAZARD_CURED_AFTER /* the cure follows the second instruction */
};

struct hazard {
    enum feature needs, lacks;
    struct hazard_side first, then;
    role_set between;    /* if not empty, such an instruction must stand between the two */
    role_set ended_by;   /* and none of these may */
    uint8_t wait_states; /* so many between the two end it; 0 if no number does */
    uint8_t valus;       /* likewise */
    uint8_t shape, cure;
    uint16_t counter, dependencies;
    bool wave64_only;
    const char *danger, *first_does; /* for the rows that lint reports; else NULL */
};

/* For HAZARD_FORWARDING: the most VALU instructions between the two writes, and from there to the read. */
enum { FORWARDING_WRITE_GAP = 2, FORWARDING_READ_GAP = 4 };
enum { MAX_HAZARDS = 48, MAX_CURE_LENGTH = 3 };

extern const struct hazard isa_hazards[];
extern const unsigned isa_hazard_count;

bool hazard_applies(const struct hazard *hazard, const struct target *target);
bool hazard_picks(const struct hazard_side *side, const struct operand *operand);
/* Builds what ends the hazard, when `missing` wait states are lacking before an instruction with those
 * operands. Returns its length. */
unsigned hazard_cure(const struct hazard *hazard, const struct target *target, const struct operand *operands,
                     unsigned missing, struct instruction out[MAX_CURE_LENGTH]);
/* Makes one cure do the work of both, if they are of a kind that allows it. */
bool hazard_merge_cures(struct instruction *into, const struct instruction *more);

role_set isa_roles(const struct target *target, const struct instruction *instruction,
                   const struct operand *operands, unsigned count);
/* The waits of which any shows that this memory instruction has begun. */
role_set roles_awaiting(const struct target *target, const struct instruction *access);
role_set role_awaiting_counter(enum word counter); /* empty for WORD_NONE */
unsigned isa_wait_states(const struct instruction *instruction);

#endif
