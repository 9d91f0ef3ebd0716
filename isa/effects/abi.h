/* LLVM's calling conventions: C, and `amdgpu_gfx`, which graphics code may call by instead. They differ only
 * in the SGPRs that a callee keeps. */
#ifndef ISA_EFFECTS_ABI_H
#define ISA_EFFECTS_ABI_H

#include "isa/register.h"
#include "isa/target.h"

enum {
    REG_STACK_DESCRIPTOR = REG_S0,      /* four, where the stack is a buffer */
    REG_CHAIN_DESCRIPTOR = REG_S0 + 48, /* the same in a chain function */
    REG_RETURN_ADDRESS = REG_S0 + 30,   /* a pair; `inreg` arguments come below it */
    REG_STACK_POINTER = REG_S0 + 32,    /* the stack grows upwards, and stack arguments start here */
    REG_FRAME_POINTER = REG_S0 + 33,    /* the last SGPR that a callee is given */
    REG_AFTER_ARGUMENTS = REG_V0 + 32,  /* results come back below it too; v31 is the work-item id */
    STACK_ALIGNMENT = 16,               /* in bytes for each lane */
};

/* By the C convention. */
bool is_callee_saved(const struct target *target, unsigned reg);
/* By some convention of the target's OS, so that a caller may count on it. */
bool may_be_callee_saved(const struct target *target, unsigned reg);
/* By every convention that the callee may follow. A pixel shader is graphics code under any OS. */
bool is_surely_callee_saved(const struct target *target, bool from_pixel_shader, unsigned reg);

/* What a callee may read, and what its caller may read after it, beside the callee-saved registers. */
bool may_be_argument(unsigned reg);
bool may_be_result(unsigned reg);

#endif
