/* The table of hazards, and their cures. */
#include "isa/effects/hazards.h"

#include "base/vec.h"

#define ON(feature) FEATURE_##feature
#define ANY(roles)                                                                                           \
    {                                                                                                        \
        roles, 0, WORD_NONE                                                                                  \
    }
#define READS(roles, files)                                                                                  \
    {                                                                                                        \
        roles, PICK_READ | (files), WORD_NONE                                                                \
    }
#define WRITES(roles, files)                                                                                 \
    {                                                                                                        \
        roles, PICK_WRITTEN | (files), WORD_NONE                                                             \
    }
#define USES(roles, files)                                                                                   \
    {                                                                                                        \
        roles, PICK_USED | (files), WORD_NONE                                                                \
    }
#define DEPCTR(bits) .cure = CURE_DEPENDENCIES, .dependencies = (bits)
#define WAITCNT(name) .cure = CURE_COUNTER, .counter = WORD_##name

#define MEMORY (ROLE(VMEM) | ROLE(LDS))
#define VECTOR (ROLE(VALU) | MEMORY | ROLE(EXPORT) | ROLE(PARAMETER_LOAD))
#define COPY_OR_SPILL (ROLE(PLAIN_VALU) | MEMORY | ROLE(EXPORT))
#define DRAINS_VALU (MEMORY | ROLE(EXPORT) | ROLE(AWAITS_VA_VDST))

/* Operands of s_waitcnt_depctr, each named after what it waits for. */
enum { VM_VSRC = 0xffe3, SA_SDST = 0xfffe, VA_VDST = 0x0fff, VA_SDST_AND_VCC = 0xf1fd };

static const char valu_writes_exec[] = "a vector instruction writes exec here";

// clang-format off
const struct hazard isa_hazards[] = {
    {.first = ANY(ROLE(EXPORT)), .then = ANY(ROLE(WRITES_EXEC)), .ended_by = ROLE(AWAITS_EXPCNT), WAITCNT(EXPCNT),
     .danger = "exec changes while an export may still be reading it",
     .first_does = "this export reads exec some time after it is issued"},
    {.first = ANY(ROLE(GDS)), .then = ANY(ROLE(WRITES_EXEC)), .ended_by = ROLE(AWAITS_EXPCNT), WAITCNT(EXPCNT)},

    /* GCN and CDNA */
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE(VALU_WRITES_EXEC)), .then = ANY(ROLE(DPP)), .wait_states = 5,
     .danger = "this DPP instruction may still see the old exec", .first_does = valu_writes_exec},
    {ON(MANUAL_WAIT_STATES), .first = ANY(ROLE(VALU_WRITES_EXEC)), .then = ANY(ROLE(VMEM)), .wait_states = 5},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(ROLE(VALU), PICK_SGPR), .then = READS(ROLE(VMEM), PICK_SGPR),
     .wait_states = 5},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(ROLE(VALU), PICK_SGPR),
     .then = {ROLE(SELECTS_LANE), PICK_READ | PICK_SGPR, WORD_SRC1}, .wait_states = 4},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(ROLE(VALU), PICK_SGPR),
     .then = READS(ROLE(DIV_FMAS), PICK_SGPR | PICK_ONLY_MASKS), .wait_states = 4},
    {ON(MANUAL_WAIT_STATES), .first = WRITES(VECTOR, PICK_VGPR), .then = USES(ROLE(DPP), PICK_VGPR), .wait_states = 2},
    {ON(MANUAL_WAIT_STATES), ON(CDNA3), .first = {ROLE(WIDE_STORE), PICK_READ | PICK_VGPR, WORD_VDATA},
     .then = WRITES(ROLE(VALU), PICK_VGPR), .wait_states = 1},
    {ON(CDNA3), .first = {ROLE(WIDE_STORE), PICK_READ | PICK_VGPR, WORD_VDATA},
     .then = WRITES(ROLE(VALU), PICK_VGPR), .wait_states = 2},

    /* Matrix cores. Every product is given the time of the slowest. */
    {ON(AGPRS), .first = ANY(ROLE(VALU_WRITES_EXEC)), .then = ANY(ROLE(MATRIX)), .wait_states = 4,
     .danger = "this matrix instruction may still see the old exec", .first_does = valu_writes_exec},
    {ON(AGPRS), .first = WRITES(ROLE(MATRIX), PICK_VGPR), .then = USES(COPY_OR_SPILL, PICK_VGPR), .wait_states = 20},
    {ON(AGPRS), .first = {ROLE(MATRIX), PICK_READ | PICK_VGPR, WORD_SRC2},
     .then = WRITES(COPY_OR_SPILL, PICK_VGPR), .wait_states = 20},
    {ON(AGPRS), .first = WRITES(ROLE(DOT), PICK_VGPR), .then = USES(COPY_OR_SPILL, PICK_VGPR), .wait_states = 3},
    {ON(AGPRS), .first = WRITES(ROLE(PLAIN_VALU), PICK_VGPR), .then = READS(ROLE(MATRIX), PICK_VGPR), .wait_states = 2},

    /* CDNA 3 and 4 */
    {ON(CDNA3), .first = ANY(ROLE(VALU_WRITES_EXEC)), .then = ANY(ROLE(READS_LANE) | ROLE(SELECTS_LANE)),
     .wait_states = 4, .danger = "this lane move comes too soon after a change of exec", .first_does = valu_writes_exec},
    {ON(CDNA3), .first = WRITES(ROLE(VALU), PICK_SGPR), .then = READS(ROLE(VALU), PICK_SGPR), .wait_states = 2},
    {ON(CDNA3), .first = WRITES(ROLE(VALU), PICK_VGPR), .then = READS(ROLE(READS_LANE), PICK_VGPR), .wait_states = 1},
    {ON(CDNA3), .first = WRITES(ROLE(TRANSCENDENTAL) | ROLE(WRITES_16_BITS), PICK_VGPR),
     .then = READS(ROLE(VALU), PICK_VGPR), .wait_states = 1},
    {ON(CDNA4), .first = ANY(ROLE(CMPX)), .then = ANY(ROLE(PERMUTES_LANES)), .wait_states = 4,
     .danger = "this lane swap may still see the old exec", .first_does = valu_writes_exec},
    {ON(CDNA4), .first = WRITES(ROLE(VALU), PICK_VGPR), .then = READS(ROLE(PERMUTES_LANES), PICK_VGPR),
     .wait_states = 2},

    /* RDNA 1. The first row is the part of the second that compilers heed. */
    {ON(LATE_SGPR_READ_HAZARD), .first = ANY(MEMORY), .then = ANY(ROLE(NAMES_EXEC_AS_RESULT)),
     .shape = HAZARD_UNFINISHED,
     .ended_by = ROLE(VALU) | ROLE(AWAITS_VM_VSRC), DEPCTR(VM_VSRC),
     .danger = "exec changes while a memory access may not have read it yet",
     .first_does = "this access reads exec some time after it is issued"},
    {ON(LATE_SGPR_READ_HAZARD), .first = READS(MEMORY, PICK_SGPR | PICK_EXEC),
     .then = WRITES(ROLE(SALU) | ROLE(SMEM), PICK_SGPR | PICK_EXEC),
     .ended_by = ROLE(VALU) | ROLE(AWAITS_VM_VSRC), DEPCTR(VM_VSRC)},
    {ON(EXEC_OVERTAKE_HAZARD), .first = ANY(ROLE(NON_VALU_READS_EXEC)), .then = ANY(ROLE(VALU_WRITES_EXEC)),
     .ended_by = ROLE(VALU_WRITES_SGPR) | ROLE(AWAITS_SA_SDST), DEPCTR(SA_SDST),
     .danger = "this write to exec may overtake an earlier read of it",
     .first_does = "this instruction reads exec, and may get the new value"},
    {ON(LATE_SGPR_READ_HAZARD), .first = READS(ROLE(SMEM), PICK_SGPR), .then = WRITES(ROLE(VALU), PICK_SGPR),
     .ended_by = ROLE(SCALAR_RESULT) | ROLE(AWAITS_LGKMCNT), .cure = CURE_SCALAR_MOVE},
    {ON(LDS_BRANCH_HAZARD), .first = ANY(ROLE(LDS)), .between = ROLE(BRANCH), .then = ANY(ROLE(VMEM)),
     .ended_by = ROLE(VMEM) | ROLE(AWAITS_VSCNT), .cure = CURE_STORES},
    {ON(LDS_BRANCH_HAZARD), .first = ANY(ROLE(VMEM)), .between = ROLE(BRANCH), .then = ANY(ROLE(LDS)),
     .ended_by = ROLE(LDS) | ROLE(AWAITS_VSCNT), .cure = CURE_STORES},
    {ON(CMPX_PERMLANE_HAZARD), .first = ANY(ROLE(CMPX)), .then = ANY(ROLE(PERMUTES_LANES)),
     .ended_by = ROLE(WORKING_VALU), .cure = CURE_VECTOR_MOVE,
     .danger = "this lane permutation may still see the old exec",
     .first_does = "exec is written here, and no vector instruction other than v_nop follows"},

    /* RDNA 3 */
    {ON(FORWARDING_HAZARD), .wave64_only = true, .first = WRITES(ROLE(VALU), PICK_VGPR),
     .between = ROLE(SALU_WRITES_EXEC),
     .then = READS(ROLE(VALU), PICK_VGPR), .shape = HAZARD_FORWARDING, .ended_by = DRAINS_VALU, DEPCTR(VA_VDST),
     .danger = "this reads VGPRs written just before and just after a change of exec, and may get stale lanes",
     .first_does = "one source is written here, under the old exec"},
    {ON(MASK_WRITE_HAZARD), .wave64_only = true, .first = READS(ROLE(VALU), PICK_SGPR | PICK_ONLY_MASKS),
     .then = WRITES(ROLE(SALU), PICK_SGPR), .shape = HAZARD_CURED_AFTER, DEPCTR(SA_SDST)},
    {ON(MASK_WRITE_HAZARD), .wave64_only = true, .first = READS(ROLE(VALU), PICK_SGPR | PICK_ONLY_MASKS),
     .then = WRITES(ROLE(VECTOR_COMPARE), PICK_SGPR), .shape = HAZARD_CURED_AFTER, DEPCTR(VA_SDST_AND_VCC)},
    {ON(TRANSCENDENTAL_HAZARD), .first = WRITES(ROLE(TRANSCENDENTAL), PICK_VGPR), .then = READS(ROLE(VALU), PICK_VGPR),
     .valus = 6, .ended_by = DRAINS_VALU, DEPCTR(VA_VDST)},
    {ON(PARAMETER_LOAD_HAZARD), .first = USES(ROLE(VALU), PICK_VGPR), .then = WRITES(ROLE(PARAMETER_LOAD), PICK_VGPR),
     .valus = 15, .ended_by = DRAINS_VALU, DEPCTR(VA_VDST)},
    {ON(PARAMETER_LOAD_HAZARD), .first = USES(MEMORY, PICK_VGPR), .then = WRITES(ROLE(PARAMETER_LOAD), PICK_VGPR),
     .ended_by = ROLE(VALU) | ROLE(EXPORT) | ROLE(AWAITS_VM_VSRC), DEPCTR(VM_VSRC)},
};
// clang-format on

const unsigned isa_hazard_count = COUNT_OF(isa_hazards);
_Static_assert(COUNT_OF(isa_hazards) <= MAX_HAZARDS, "MAX_HAZARDS is too small");

bool hazard_applies(const struct hazard *hazard, const struct target *target)
{
    return processor_meets(target->processor, hazard->needs, hazard->lacks) &&
           (!hazard->wave64_only || target->wave_size == 64);
}

static unsigned file_of(unsigned reg)
{
    if (reg >= REG_V0)
        return PICK_VGPR;
    if (reg == REG_EXEC_LO || reg == REG_EXEC_HI)
        return PICK_EXEC;
    return reg < REG_ELSEWHERE && reg != REG_NULL ? PICK_SGPR : 0;
}

bool hazard_picks(const struct hazard_side *side, const struct operand *operand)
{
    unsigned access = (operand->reads ? PICK_READ : 0) | (operand->writes ? PICK_WRITTEN : 0);
    return operand->kind == OPERAND_REGISTER && side->pick & access &&
           side->pick & file_of(operand->reg.first) &&
           (operand->is_mask || !(side->pick & PICK_ONLY_MASKS)) &&
           (side->field == WORD_NONE || side->field == operand->field);
}

static struct argument integer(int64_t value)
{
    return (struct argument){.kind = ARG_INTEGER, .integer = value};
}

static struct argument dword(uint16_t reg)
{
    return (struct argument){.kind = ARG_REGISTER, .reg = {reg, 1, HALF_NONE}};
}

static unsigned build_nops(const struct target *target, unsigned missing, struct instruction *out)
{
    enum { LONGEST_NOP = 8 };
    unsigned length = 0;
    while (missing) {
        unsigned now = missing < LONGEST_NOP ? missing : LONGEST_NOP;
        struct argument extra = integer(now - 1);
        length += isa_build(target, OP_S_NOP, &extra, 1, &out[length]);
        missing -= now;
    }
    return length;
}

unsigned hazard_cure(const struct hazard *hazard, const struct target *target, const struct operand *operands,
                     unsigned missing, struct instruction out[MAX_CURE_LENGTH])
{
    struct argument zero = integer(0), bits = integer(hazard->dependencies);
    struct argument counter = {.kind = ARG_CALL, .word = hazard->counter, .count = 1, .items = &zero};
    struct argument pair[] = {dword(REG_NULL), zero};
    switch (hazard->cure) {
    case CURE_COUNTER:
        return isa_build(target, OP_S_WAITCNT, &counter, 1, out);
    case CURE_DEPENDENCIES:
        return isa_build(target, OP_S_WAITCNT_DEPCTR, &bits, 1, out);
    case CURE_STORES:
        return isa_build(target, OP_S_WAITCNT_VSCNT, pair, 2, out);
    case CURE_SCALAR_MOVE:
        return isa_build(target, OP_S_MOV_B32, pair, 2, out);
    case CURE_VECTOR_MOVE:
        pair[0] = pair[1] = dword(operands[1].reg.first);
        return isa_build(target, OP_V_MOV_B32, pair, 2, out);
    default:
        return build_nops(target, missing, out);
    }
}

bool hazard_merge_cures(struct instruction *into, const struct instruction *more)
{
    enum opcode opcode = isa_opcode(into);
    if (opcode != isa_opcode(more) || opcode == OP_S_NOP)
        return false;
    if (opcode != OP_S_WAITCNT && opcode != OP_S_WAITCNT_DEPCTR)
        return into->words[0] == more->words[0];
    into->words[0] &= more->words[0]; /* a cure's counters are either 0 or all ones */
    return true;
}
