/* The parts that an instruction can play in a hazard. */
#ifndef ISA_EFFECTS_ROLES_H
#define ISA_EFFECTS_ROLES_H

#include "isa/effects/operands.h"

/* These follow the roles that the instruction table states, of which the first is ROLE_NONE. */
enum role {
    ROLE_ANY = ROW_ROLE_COUNT,
    ROLE_BRANCH,
    ROLE_LEAVES, /* a call, or a jump through a register */
    ROLE_ENDS_PROGRAM,

    ROLE_SALU,
    ROLE_NOP,
    ROLE_SCALAR_WORK, /* it has a register operand */
    ROLE_SALU_READS_SGPR,
    ROLE_SALU_READS_VCC,
    ROLE_SALU_WRITES_M0,
    ROLE_GETS_REGISTER, /* a hardware register */
    ROLE_SETS_REGISTER,
    ROLE_GETS_MODE,
    ROLE_SETS_TRAP_STATUS,
    ROLE_SETS_VSKIP_IN_MODE,
    ROLE_FREES_VGPRS,
    ROLE_RAISES_PRIORITY, /* to EXPORT_PRIORITY or more */
    ROLE_LOWERS_PRIORITY, /* to less */
    ROLE_DROPS_PRIORITY,  /* to 0 */
    ROLE_TESTS_VCCZ,
    ROLE_WRITES_HALF_OF_VCC,
    ROLE_WRITES_ALL_OF_VCC,
    ROLE_SALU_WRITES_VCC_ALIAS,

    ROLE_VALU,
    ROLE_WORKING_VALU, /* any but v_nop, which the hardware may drop */
    ROLE_PLAIN_VALU,   /* any but an MFMA */
    ROLE_MFMA,
    ROLE_WMMA,
    ROLE_DPP,
    ROLE_TRANSCENDENTAL,
    ROLE_VALU_READS_SCALAR, /* an SGPR or a literal */
    ROLE_VALU_WRITES_SCALAR,
    ROLE_VALU_WRITES_VCC,
    ROLE_VALU_READS_VCC,   /* not as a mask */
    ROLE_WRITES_VCC_ALIAS, /* an alias is its SGPR number */
    ROLE_READS_VCC_ALIAS,
    ROLE_SHIFTS_BY_LAST_VGPR, /* 64 bits */
    ROLE_WIDENS_BYTE_IN_VOP1,
    ROLE_READS_VCCZ,
    ROLE_READS_EXECZ,
    ROLE_INTERPOLATES,
    ROLE_READS_LDS_DIRECT,

    ROLE_SMEM,
    ROLE_VMEM,
    ROLE_VMEM_LOAD,
    ROLE_VMEM_STORE,  /* or anything else without a result */
    ROLE_VMEM_ACCESS, /* it moves data, and cannot reach LDS */
    ROLE_CACHE_CONTROL,
    ROLE_VMEM_BY_DESCRIPTOR,
    ROLE_DS,
    ROLE_FLAT,
    ROLE_GDS,
    ROLE_GWS,
    ROLE_EXPORT,
    ROLE_WRITES_MEMORY,
    ROLE_WIDE_STORE,        /* it reads more than 64 bits of data, and late */
    ROLE_WIDE_OFFSET_STORE, /* the same to a buffer with an SGPR offset, which is not so late */
    ROLE_BUFFER_TO_LDS,
    ROLE_COPIES_LDS,         /* to or from memory, in any other way */
    ROLE_LONG_IMAGE,         /* with six or more separate addresses */
    ROLE_SCATTERED_IMAGE,    /* with any: NSA */
    ROLE_UNALIGNED_BUFFER,   /* bit 1 or 2 of its offset is set */
    ROLE_SCRATCH_BELOW_SGPR, /* its offset is negative */
    ROLE_SCRATCH_BELOW_VGPR, /* and no multiple of 4 */

    ROLE_WRITES_EXEC,
    ROLE_VALU_WRITES_EXEC,
    ROLE_SALU_WRITES_EXEC,
    ROLE_CMPX,
    ROLE_NAMES_EXEC_AS_RESULT, /* and is scalar */
    ROLE_NON_VALU_READS_EXEC,

    ROLE_AWAITS_MEMORY, /* any counter, to any count */
    ROLE_AWAITS_ALL,    /* these wait for 0 */
    ROLE_AWAITS_VMCNT,
    ROLE_AWAITS_VSCNT,
    ROLE_AWAITS_EXPCNT,
    ROLE_AWAITS_LGKMCNT,
    ROLE_AWAITS_VM_VSRC,
    ROLE_AWAITS_VA_VDST,
    ROLE_AWAITS_VA_SDST,
    ROLE_AWAITS_VA_VCC,
    ROLE_AWAITS_SA_SDST,
    ROLE_COUNT
};

/* What FEATURE_EXPORT_PRIORITY wants of `s_setprio` before an export. */
enum { EXPORT_PRIORITY = 2 };

struct roles {
    uint64_t words[(ROLE_COUNT + 63) / 64];
};

static inline bool has_role(const struct roles *roles, unsigned role)
{
    return roles->words[role / 64] >> role % 64 & 1;
}

/* How many registers the wave is given; 0 where that is not known. vcc is the last two SGPRs. */
struct allocation {
    uint16_t sgprs, vgprs;
};

struct roles isa_roles(const struct target *target, struct allocation allocation,
                       const struct instruction *instruction, const struct operand *operands, unsigned count);

/* On gfx90a a 64-bit shift needs the VGPR after its count to exist. Returns how many VGPRs that makes, or 0.
 */
unsigned isa_vgprs_for_shift(const struct target *target, const struct instruction *instruction);

/* The field in which a parameter load waits for that counter of `s_waitcnt_depctr`, or WORD_NONE. */
enum word isa_dependency_field(const struct instruction *instruction, enum word counter);

enum { LONGEST_NOP = 16 };
/* How many wait states it puts between its neighbours. */
unsigned isa_wait_states(const struct instruction *instruction);
/* How long an MFMA keeps the matrix core, in passes of four cycles: 2, 4, 8 or 16. */
unsigned isa_passes(const struct instruction *instruction);

#endif
