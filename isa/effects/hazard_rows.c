/* What a row of the hazard table says about one processor and one pair of instructions, and its cure. */
#include "isa/effects/counters.h"
#include "isa/effects/hazards.h"
#include "isa/effects/immediates.h"

bool hazard_applies(const struct hazard *hazard, const struct target *target)
{
    return (!hazard->needs || target_has(target, hazard->needs)) && !target_has(target, hazard->lacks) &&
           (!hazard->wave64_only || target->wave_size == 64) &&
           (!hazard->needs_xnack || target->xnack == SETTING_ANY || target->xnack == SETTING_ON);
}

static unsigned file_of(const struct operand *operand)
{
    const unsigned reg = operand->reg.first;
    if (reg >= REG_V0)
        return reg >= REG_A0 ? PICK_AGPR : PICK_VGPR;
    switch (reg) {
    case REG_EXEC_LO:
    case REG_EXEC_HI:
        return operand->field == WORD_NONE ? PICK_HIDDEN_EXEC : PICK_NAMED_EXEC;
    case REG_VCC_LO:
    case REG_VCC_HI:
        return PICK_VCC;
    case REG_M0:
        return PICK_M0;
    default:
        return reg < REG_ELSEWHERE && reg != REG_NULL ? PICK_SGPR : 0;
    }
}

static bool is_used_as(const struct operand *operand, enum operand_use use)
{
    const bool is_addend = operand->field == WORD_SRC2 || operand->writes;
    switch (use) {
    case AS_SRC0:
        return operand->field == WORD_SRC0;
    case AS_SRC1:
        return operand->field == WORD_SRC1;
    case AS_DATA:
        return operand->field == WORD_VDATA;
    case AS_MASK:
    case AS_NUMBER:
        return operand->is_mask == (use == AS_MASK);
    case AS_FACTOR:
    case AS_ADDEND:
        return is_addend == (use == AS_ADDEND);
    default:
        return true;
    }
}

bool hazard_picks(const struct hazard_side *side, const struct operand *operand)
{
    const unsigned access = (operand->reads ? PICK_READ : 0) | (operand->writes ? PICK_WRITTEN : 0);
    return operand->kind == OPERAND_REGISTER && side->pick & access && side->pick & file_of(operand) &&
           is_used_as(operand, side->use);
}

bool hazard_links(const struct hazard *hazard, const struct operand *first, const struct operand *then)
{
    const bool is_same_start = first->reg.first == then->reg.first,
               is_same = is_same_start && first->reg.count == then->reg.count;
    return hazard_picks(&hazard->first, first) && hazard_picks(&hazard->then, then) &&
           hazard->relation != (is_same ? IF_OTHER_RANGE : IF_SAME_RANGE) &&
           (is_same_start || hazard->relation != IF_SAME_START);
}

bool hazard_relates(const struct hazard *hazard, const struct target *target, const struct instruction *first,
                    const struct instruction *then)
{
    if (hazard->relation == IF_SAME_HARDWARE_REGISTER)
        return isa_hardware_field(target, first).number == isa_hardware_field(target, then).number;
    return hazard->relation != IF_OTHER_OPCODE || isa_opcode(first) != isa_opcode(then);
}

unsigned hazard_wait_states(const struct hazard *hazard, const struct instruction *first)
{
    if (hazard->wait_states)
        return hazard->wait_states;
    unsigned most = 0;
    for (unsigned i = 0, passes = first ? isa_passes(first) : 0; i < PASS_COUNTS; i++) {
        if ((!first || passes == 2U << i) && hazard->by_passes[i] > most)
            most = hazard->by_passes[i];
    }
    return most;
}

static unsigned build_nops(const struct target *target, unsigned missing, unsigned longest,
                           struct instruction *out)
{
    unsigned length = 0;
    while (missing) {
        const unsigned now = missing < longest ? missing : longest;
        const struct argument extra = integer_argument(now - 1);
        length += isa_build(target, OP_S_NOP, &extra, 1, &out[length]);
        missing -= now;
    }
    return length;
}

static unsigned build_wait(const struct target *target, unsigned counters, struct instruction *out)
{
    struct instruction waits[COUNTER_COUNT];
    const unsigned count = isa_build_waits(target, isa_zero_counts(target, counters), waits);
    *out = waits[0];
    return count;
}

static unsigned build_self_move(const struct target *target, const struct instruction *then,
                                struct instruction *out)
{
    struct operand operands[MAX_OPERANDS];
    isa_operands(target, then, operands);
    const struct argument pair[] = {register_argument(operands[1].reg.first, 1),
                                    register_argument(operands[1].reg.first, 1)};
    return isa_build(target, OP_V_MOV_B32, pair, 2, out);
}

/* With the bits that belong to no counter clear, it is printed by name. */
static struct argument dependencies(const struct hazard *hazard, const struct target *target)
{
    enum { SPARE_BITS = 0x60 };
    return integer_argument(hazard->dependencies &
                            ~(target_has(target, FEATURE_SGPR_READ_HAZARD) ? SPARE_BITS : 0));
}

unsigned hazard_cure(const struct hazard *hazard, const struct target *target, const struct instruction *then,
                     unsigned wait_states, struct instruction out[MAX_CURE_LENGTH])
{
    const struct argument zero = integer_argument(0), bits = dependencies(hazard, target);
    const struct argument null_and_zero[] = {register_argument(REG_NULL, 1), zero};
    const struct argument vcc = register_argument(REG_VCC_LO, 2);
    switch (hazard->cure) {
    case CURE_COUNTERS:
        return build_wait(target, 1U << COUNTER_LOAD | 1U << COUNTER_DS | 1U << COUNTER_EXP, out);
    case CURE_EXPORTS:
        return build_wait(target, 1U << COUNTER_EXP, out);
    case CURE_VCC_MOVE:
        return isa_build(target, OP_S_MOV_B64, (struct argument[]){vcc, vcc}, 2, out);
    case CURE_DEPENDENCIES:
        return isa_build(target, OP_S_WAITCNT_DEPCTR, &bits, 1, out);
    case CURE_STORES:
        return isa_build(target, OP_S_WAITCNT_VSCNT, null_and_zero, 2, out);
    case CURE_SCALAR_MOVE:
        return isa_build(target, OP_S_MOV_B32, null_and_zero, 2, out);
    case CURE_VECTOR_NOP:
        return isa_build(target, OP_V_NOP, NULL, 0, out);
    case CURE_VECTOR_MOVE:
        return build_self_move(target, then, out);
    case CURE_NONE:
        return 0;
    default:
        return build_nops(target, wait_states, hazard->needs_separate_nops ? 1 : LONGEST_NOP, out);
    }
}

enum word hazard_cure_field(const struct hazard *hazard, const struct instruction *then)
{
    if (hazard->shape == HAZARD_COUNTED)
        return isa_dependency_field(then, WORD_DEPCTR_VA_VDST);
    return hazard->dependencies == VM_VSRC ? isa_dependency_field(then, WORD_DEPCTR_VM_VSRC) : WORD_NONE;
}

void hazard_merge_waits(struct instruction *into, const struct instruction *more)
{
    into->words[0] &= more->words[0]; /* each of a cure's counters is either 0 or all ones */
}
