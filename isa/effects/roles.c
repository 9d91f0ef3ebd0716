/* The roles that an instruction can play in a hazard. */
#include "base/vec.h"
#include "isa/effects/counters.h"
#include "isa/effects/hazards.h"

static const struct {
    enum word counter;
    role_set role;
} counters[] = {
    {WORD_VMCNT, ROLE(AWAITS_VMCNT)},
    {WORD_EXPCNT, ROLE(AWAITS_EXPCNT)},
    {WORD_LGKMCNT, ROLE(AWAITS_LGKMCNT)},
    {WORD_DEPCTR_VM_VSRC, ROLE(AWAITS_VM_VSRC)},
    {WORD_DEPCTR_VA_VDST, ROLE(AWAITS_VA_VDST)},
    {WORD_DEPCTR_VA_SDST, ROLE(AWAITS_VA_SDST)},
    {WORD_DEPCTR_SA_SDST, ROLE(AWAITS_SA_SDST)},
};

static role_set when(bool condition, role_set roles)
{
    return condition ? roles : 0;
}

static role_set waiting_roles(const struct target *target, const struct instruction *instruction)
{
    const enum action action = isa_action(instruction);
    if (action == DOES_WAIT_STORES)
        return when(!isa_field(instruction, WORD_SIMM16), ROLE(AWAITS_VSCNT));
    if (action != DOES_WAIT && action != DOES_WAIT_IDLE && action != DOES_WAIT_COUNTERS &&
        action != DOES_WAIT_DEPENDENCIES)
        return 0;
    role_set roles = when(action == DOES_WAIT_IDLE, ROLE(AWAITS_VSCNT));
    for (unsigned i = 0; i < COUNT_OF(counters); i++)
        roles |= when(isa_awaited_count(target, instruction, counters[i].counter) == 0, counters[i].role);
    return roles;
}

static bool writes_16_bits(const struct instruction *instruction)
{
    const struct encoding *encoding = form_encoding(instruction->form);
    const struct slot *result = &isa_slots[encoding->first_slot];
    return encoding->traits & (TRAIT_SDWA | TRAIT_PARTIAL_WRITE) ||
           (encoding->slot_count && isa_types[result->type].bits == 16);
}

static role_set valu_roles(const struct target *target, const struct instruction *instruction,
                           uint64_t traits)
{
    role_set roles = ROLE(VALU) | when(isa_action(instruction) != DOES_NOP, ROLE(WORKING_VALU)) |
                     (traits & TRAIT_MATRIX ? ROLE(MATRIX) : ROLE(PLAIN_VALU)) |
                     when(traits & TRAIT_DPP, ROLE(DPP)) |
                     when(traits & TRAIT_TRANSCENDENTAL, ROLE(TRANSCENDENTAL)) |
                     when(traits & TRAIT_COMPARE, ROLE(VECTOR_COMPARE));
    if (traits & TRAIT_INTERPOLATION)
        roles |= when(isa_awaited_count(target, instruction, WORD_EXPCNT) == 0, ROLE(AWAITS_EXPCNT));
    if (target_has(target, FEATURE_AGPRS))
        roles |= when(writes_16_bits(instruction), ROLE(WRITES_16_BITS));
    return roles;
}

static role_set unit_roles(uint64_t traits)
{
    return when(traits & TRAIT_SALU, ROLE(SALU)) | when(traits & TRAIT_SMEM, ROLE(SMEM)) |
           when(traits & TRAIT_VMEM, ROLE(VMEM)) | when(traits & (TRAIT_LDS | TRAIT_FLAT), ROLE(LDS)) |
           when(traits & TRAIT_GDS, ROLE(GDS)) | when(traits & TRAIT_EXPORT, ROLE(EXPORT)) |
           when(traits & TRAIT_BRANCH, ROLE(BRANCH));
}

static role_set operand_roles(role_set unit, const struct operand *operand)
{
    unsigned reg = operand->reg.first;
    bool is_exec = reg == REG_EXEC_LO || reg == REG_EXEC_HI, is_named = operand->field != WORD_NONE;
    role_set roles =
        when(is_exec && operand->reads && !(unit & ROLE(VALU)), ROLE(NON_VALU_READS_EXEC)) |
        when(unit & ROLE(VMEM) && operand->field == WORD_VDATA && operand->reads && operand->reg.count > 2,
             ROLE(WIDE_STORE));
    if (!operand->writes || reg >= REG_V0)
        return roles;
    roles |= when(unit & ROLE(VALU), ROLE(VALU_WRITES_SGPR)) |
             when(unit & ROLE(SALU) && is_named, ROLE(SCALAR_RESULT));
    if (!is_exec)
        return roles;
    if (unit & ROLE(VALU))
        return roles | ROLE(WRITES_EXEC) | ROLE(VALU_WRITES_EXEC) |
               when(unit & ROLE(VECTOR_COMPARE), ROLE(CMPX));
    return roles | ROLE(WRITES_EXEC) | ROLE(SALU_WRITES_EXEC) | when(is_named, ROLE(NAMES_EXEC_AS_RESULT));
}

role_set isa_roles(const struct target *target, const struct instruction *instruction,
                   const struct operand *operands, unsigned count)
{
    uint64_t traits = isa_traits(instruction);
    role_set roles = isa_forms[instruction->form].roles | waiting_roles(target, instruction);
    if (traits & TRAIT_VALU)
        roles |= valu_roles(target, instruction, traits);
    else if (roles & ROLE(PARAMETER_LOAD))
        roles |= when(!isa_field(instruction, WORD_WAIT_VDST), ROLE(AWAITS_VA_VDST));
    else
        roles |= unit_roles(traits);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        if (operand->kind == OPERAND_REGISTER)
            roles |= operand_roles(roles, operand);
    }
    return roles;
}

role_set role_awaiting_counter(enum word counter)
{
    role_set roles = 0;
    for (unsigned i = 0; i < COUNT_OF(counters); i++)
        roles |= when(counters[i].counter == counter, counters[i].role);
    return roles;
}

role_set roles_awaiting(const struct target *target, const struct instruction *access)
{
    static const role_set awaiting[COUNTER_COUNT] = {[COUNTER_LOAD] = ROLE(AWAITS_VMCNT),
                                                     [COUNTER_STORE] = ROLE(AWAITS_VSCNT),
                                                     [COUNTER_DS] = ROLE(AWAITS_LGKMCNT),
                                                     [COUNTER_EXP] = ROLE(AWAITS_EXPCNT)};
    role_set roles = 0;
    for (unsigned rest = isa_counters(target, access); rest; rest &= rest - 1)
        roles |= awaiting[__builtin_ctz(rest)];
    return roles ? roles : ROLE(AWAITS_VSCNT); /* a cache operation is taken for a store */
}

unsigned isa_wait_states(const struct instruction *instruction)
{
    enum { REPEAT_BITS = 0xf };
    return isa_opcode(instruction) == OP_S_NOP ? (isa_field(instruction, WORD_SIMM16) & REPEAT_BITS) + 1 : 1;
}
