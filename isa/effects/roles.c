/* Works out an instruction's roles from its row, its traits, its operands and its fields. */
#include "isa/effects/roles.h"

#include "base/vec.h"
#include "isa/effects/counters.h"
#include "isa/effects/immediates.h"

struct casting {
    const struct target *target;
    struct allocation allocation;
    const struct instruction *instruction;
    const struct operand *operands, *end;
    uint64_t traits;
    struct roles roles;
};

static inline void give(struct casting *casting, unsigned role, bool condition)
{
    casting->roles.words[role / 64] |= condition ? UINT64_C(1) << role % 64 : 0;
}

static bool has(const struct casting *casting, unsigned role)
{
    return has_role(&casting->roles, role);
}

static bool is_exec(unsigned reg)
{
    return reg == REG_EXEC_LO || reg == REG_EXEC_HI;
}

static bool is_vcc(unsigned reg)
{
    return reg == REG_VCC_LO || reg == REG_VCC_HI;
}

static void give_vcc_write(struct casting *casting, const struct operand *operand)
{
    if (operand->writes && is_vcc(operand->reg.first))
        give(casting, operand->reg.count == 1 ? ROLE_WRITES_HALF_OF_VCC : ROLE_WRITES_ALL_OF_VCC, true);
}

static bool is_vcc_alias(const struct casting *casting, struct reg reg)
{
    const unsigned sgprs = casting->allocation.sgprs;
    return reg.first < sgprs && reg.first + reg.count + 2U > sgprs &&
           sgprs <= casting->target->processor->sgprs;
}

static void give_counter_waits(struct casting *casting)
{
    static const struct {
        enum counter kind;
        enum role role;
    } counters[] = {{COUNTER_LOAD, ROLE_AWAITS_VMCNT},
                    {COUNTER_STORE, ROLE_AWAITS_VSCNT},
                    {COUNTER_EXP, ROLE_AWAITS_EXPCNT},
                    {COUNTER_DS, ROLE_AWAITS_LGKMCNT}};
    const struct counts counts = isa_awaited_counts(casting->target, casting->instruction);
    for (unsigned i = 0; i < COUNT_OF(counters); i++)
        give(casting, counters[i].role, !counts.of[counters[i].kind]);
    give(casting, ROLE_AWAITS_MEMORY, casting->traits & TRAIT_SALU);
    give(casting, ROLE_AWAITS_ALL,
         has(casting, ROLE_AWAITS_VMCNT) && has(casting, ROLE_AWAITS_EXPCNT) &&
             has(casting, ROLE_AWAITS_LGKMCNT));
}

static void give_dependency_waits(struct casting *casting)
{
    static const struct {
        enum word counter;
        enum role role;
    } counters[] = {{WORD_DEPCTR_VM_VSRC, ROLE_AWAITS_VM_VSRC},
                    {WORD_DEPCTR_VA_VDST, ROLE_AWAITS_VA_VDST},
                    {WORD_DEPCTR_VA_SDST, ROLE_AWAITS_VA_SDST},
                    {WORD_DEPCTR_VA_VCC, ROLE_AWAITS_VA_VCC},
                    {WORD_DEPCTR_SA_SDST, ROLE_AWAITS_SA_SDST}};
    for (unsigned i = 0; i < COUNT_OF(counters); i++) {
        const enum word field = isa_dependency_field(casting->instruction, counters[i].counter);
        give(casting, counters[i].role,
             field != WORD_NONE
                 ? !isa_field(casting->instruction, field)
                 : !isa_awaited_count(casting->target, casting->instruction, counters[i].counter));
    }
}

static void give_hardware_register_roles(struct casting *casting, bool sets)
{
    enum { VSKIP_BIT = 28 };
    const struct hardware_field field = isa_hardware_field(casting->target, casting->instruction);
    give(casting, sets ? ROLE_SETS_REGISTER : ROLE_GETS_REGISTER, true);
    give(casting, ROLE_GETS_MODE, !sets && field.name == WORD_HW_REG_MODE);
    give(casting, ROLE_SETS_TRAP_STATUS, sets && field.name == WORD_HW_REG_TRAPSTS);
    give(casting, ROLE_SETS_VSKIP_IN_MODE,
         sets && field.name == WORD_HW_REG_MODE && field.offset == VSKIP_BIT);
}

static void give_priority_roles(struct casting *casting)
{
    enum { PRIORITIES = 4 };
    const unsigned priority = isa_field(casting->instruction, WORD_SIMM16) % PRIORITIES;
    give(casting, priority < EXPORT_PRIORITY ? ROLE_LOWERS_PRIORITY : ROLE_RAISES_PRIORITY, true);
    give(casting, ROLE_DROPS_PRIORITY, !priority);
}

static void give_scalar_operand_roles(struct casting *casting)
{
    for (const struct operand *operand = casting->operands; operand < casting->end; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        const unsigned reg = operand->reg.first;
        const bool is_named = operand->field != WORD_NONE;
        give(casting, ROLE_SCALAR_WORK, is_named);
        give(casting, is_vcc(reg) ? ROLE_SALU_READS_VCC : ROLE_SALU_READS_SGPR,
             operand->reads && reg < REG_M0);
        give(casting, ROLE_SALU_WRITES_M0, operand->writes && reg == REG_M0);
        give(casting, ROLE_SALU_WRITES_VCC_ALIAS, operand->writes && is_vcc_alias(casting, operand->reg));
        give_vcc_write(casting, operand);
        if (!is_exec(reg))
            continue;
        give(casting, ROLE_NON_VALU_READS_EXEC, operand->reads);
        give(casting, ROLE_SALU_WRITES_EXEC, operand->writes);
        give(casting, ROLE_NAMES_EXEC_AS_RESULT, operand->writes && is_named);
    }
}

static void give_scalar_roles(struct casting *casting)
{
    const enum action action = isa_action(casting->instruction);
    give(casting, ROLE_SALU, true);
    give(casting, ROLE_NOP, action == DOES_NOP);
    give(casting, ROLE_BRANCH, casting->traits & TRAIT_BRANCH);
    give(casting, ROLE_TESTS_VCCZ, casting->traits & TRAIT_ON_VCC);
    give(casting, ROLE_LEAVES, casting->traits & (TRAIT_CALL | TRAIT_INDIRECT));
    give(casting, ROLE_ENDS_PROGRAM, casting->traits & TRAIT_ENDS_PROGRAM);
    if (has(casting, ROLE_SETS_PRIORITY))
        give_priority_roles(casting);
    give(casting, ROLE_FREES_VGPRS,
         casting->traits & TRAIT_MESSAGE && isa_frees_vgprs(casting->target, casting->instruction));
    if (action == DOES_WAIT_DEPENDENCIES || action == DOES_WAIT_IDLE)
        give_dependency_waits(casting);
    if (action == DOES_WAIT_COUNTERS || action == DOES_WAIT_IDLE ||
        isa_forms[casting->instruction->form].awaited)
        give_counter_waits(casting);
    else if (action == DOES_GET_HARDWARE_REGISTER || action == DOES_SET_HARDWARE_REGISTER)
        give_hardware_register_roles(casting, action == DOES_SET_HARDWARE_REGISTER);
    if (!has(casting, ROLE_AWAITS_MEMORY))
        give_scalar_operand_roles(casting);
    give(casting, ROLE_SCALAR_WORK, has(casting, ROLE_SETS_REGISTER) || casting->traits & TRAIT_COMPARE);
    give(casting, ROLE_WRITES_EXEC, has(casting, ROLE_SALU_WRITES_EXEC));
}

/* Whether the result goes to other bits of its VGPR than the lowest. */
static bool shifts_result(const struct casting *casting)
{
    const struct instruction *instruction = casting->instruction;
    const struct encoding *encoding = form_encoding(instruction->form);
    if (casting->traits & TRAIT_SDWA)
        return encoding_slot(encoding, WORD_DST_SEL) &&
               names_word(NAMES_SDWA_SELECT, casting->target, isa_field(instruction, WORD_DST_SEL)) !=
                   WORD_DWORD;
    const struct slot *selects = instruction->size > 4 ? encoding_slot(encoding, WORD_OP_SEL) : NULL;
    if (!selects || encoding_slot(encoding, WORD_OP_SEL_HI))
        return false;
    return get_bits(instruction->words, selects->bits) >>
           (bits_width(selects->bits) - 1 - has(casting, ROLE_SELECTS_BYTE));
}

static void give_vector_operand_roles(struct casting *casting)
{
    for (const struct operand *operand = casting->operands; operand < casting->end; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        const unsigned reg = operand->reg.first;
        if (reg >= REG_V0 || (is_exec(reg) && operand->field == WORD_NONE && !operand->writes))
            continue;
        give(casting, ROLE_VALU_READS_SCALAR,
             operand->reads && (!is_exec(reg) || operand->field != WORD_NONE));
        give(casting, ROLE_VALU_WRITES_SCALAR, operand->writes);
        give(casting, ROLE_VALU_WRITES_VCC, operand->writes && is_vcc(reg));
        give(casting, ROLE_VALU_WRITES_EXEC, operand->writes && is_exec(reg));
        give_vcc_write(casting, operand);
        const bool reads_number = operand->reads && !operand->is_mask;
        give(casting, ROLE_VALU_READS_VCC, reads_number && is_vcc(reg));
        if (is_vcc_alias(casting, operand->reg)) {
            give(casting, ROLE_WRITES_VCC_ALIAS, operand->writes);
            give(casting, ROLE_READS_VCC_ALIAS, reads_number);
        }
        give(casting, ROLE_READS_VCCZ, reg == REG_VCCZ);
        give(casting, ROLE_READS_EXECZ, reg == REG_EXECZ);
        give(casting, ROLE_READS_LDS_DIRECT, reg == REG_LDS_DIRECT);
    }
}

unsigned isa_vgprs_for_shift(const struct target *target, const struct instruction *instruction)
{
    if (!target_has(target, FEATURE_UNIFIED_VGPRS) || target_has(target, FEATURE_CDNA3))
        return 0;
    const enum action action = isa_action(instruction);
    if (action != DOES_SHIFT_LEFT && action != DOES_SHIFT_RIGHT && action != DOES_SHIFT_RIGHT_SIGNED)
        return 0;
    struct operand operands[MAX_OPERANDS];
    isa_operands(target, instruction, operands);
    const struct operand *result = &operands[0], *count = &operands[1];
    return result->reg.count == 2 && count->kind == OPERAND_REGISTER && count->reg.first >= REG_V0
               ? count->reg.first - REG_V0 + 2U
               : 0;
}

static void give_vector_roles(struct casting *casting)
{
    const struct instruction *instruction = casting->instruction;
    const bool is_mfma = has(casting, ROLE_XDL) || has(casting, ROLE_SGEMM) || has(casting, ROLE_DGEMM);
    give(casting, ROLE_VALU, true);
    give(casting, ROLE_WORKING_VALU, isa_action(instruction) != DOES_NOP);
    give(casting, is_mfma ? ROLE_MFMA : ROLE_PLAIN_VALU, true);
    give(casting, ROLE_WMMA, !is_mfma && casting->traits & TRAIT_MATRIX);
    give(casting, ROLE_DPP, casting->traits & TRAIT_DPP);
    give(casting, ROLE_TRANSCENDENTAL, casting->traits & TRAIT_TRANSCENDENTAL);
    give(casting, ROLE_VALU_READS_SCALAR, instruction->size > form_encoding(instruction->form)->size);
    if (has(casting, ROLE_WIDENS_BYTE))
        give(casting, ROLE_WIDENS_BYTE_IN_VOP1,
             form_encoding(instruction->form)->size == sizeof *instruction->words);
    if (casting->traits & TRAIT_INTERPOLATION) {
        give(casting, ROLE_INTERPOLATES, true);
        give_counter_waits(casting);
    }
    if (!is_mfma && target_has(casting->target, FEATURE_CDNA3))
        give(casting, ROLE_SHIFTS_RESULT, shifts_result(casting));
    if (casting->allocation.vgprs)
        give(casting, ROLE_SHIFTS_BY_LAST_VGPR,
             isa_vgprs_for_shift(casting->target, instruction) == casting->allocation.vgprs + 1U);
    give_vector_operand_roles(casting);
    give(casting, ROLE_WRITES_EXEC, has(casting, ROLE_VALU_WRITES_EXEC));
    give(casting, ROLE_CMPX, has(casting, ROLE_VALU_WRITES_EXEC) && casting->traits & TRAIT_COMPARE);
}

static void give_scratch_roles(struct casting *casting)
{
    const int64_t offset = isa_memory_offset(casting->instruction);
    for (const struct operand *operand = casting->operands; offset < 0 && operand < casting->end; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        give(casting, ROLE_SCRATCH_BELOW_SGPR, operand->field == WORD_SADDR);
        give(casting, ROLE_SCRATCH_BELOW_VGPR, operand->field == WORD_VADDR && offset % 4);
    }
}

static void give_vector_memory_roles(struct casting *casting)
{
    enum { PLAIN_IMAGE_SIZE = 8, LONG_IMAGE_SIZE = 16, UNALIGNED_BITS = 6 };
    const struct instruction *instruction = casting->instruction;
    const uint64_t traits = casting->traits;
    bool has_result = false, has_wide_data = false, has_scalar_offset = false, reads_m0 = false;
    for (const struct operand *operand = casting->operands; operand < casting->end; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        has_result |= operand->writes;
        reads_m0 |= operand->reg.first == REG_M0 && operand->field == WORD_NONE;
        has_wide_data |= operand->field == WORD_VDATA && operand->reg.count > 2;
        has_scalar_offset |= operand->field == WORD_SOFFSET;
    }
    give(casting, ROLE_VMEM, true);
    give(casting, has_result || traits & TRAIT_TO_LDS ? ROLE_VMEM_LOAD : ROLE_VMEM_STORE, true);
    give(casting, ROLE_FLAT, traits & TRAIT_FLAT);
    give(casting,
         traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC | TRAIT_IMAGE) ? ROLE_VMEM_ACCESS
                                                                          : ROLE_CACHE_CONTROL,
         !(traits & TRAIT_FLAT));
    give(casting, ROLE_VMEM_BY_DESCRIPTOR, traits & (TRAIT_BUFFER | TRAIT_IMAGE));
    give(casting, traits & TRAIT_TO_LDS && traits & TRAIT_BUFFER ? ROLE_BUFFER_TO_LDS : ROLE_COPIES_LDS,
         traits & TRAIT_TO_LDS || (traits & TRAIT_BUFFER && reads_m0));
    give(casting, has_scalar_offset ? ROLE_WIDE_OFFSET_STORE : ROLE_WIDE_STORE,
         traits & (TRAIT_STORE | TRAIT_ATOMIC) && has_wide_data &&
             (!(traits & TRAIT_IMAGE) || isa_field(instruction, WORD_R128)));
    if (traits & TRAIT_SCRATCH)
        give_scratch_roles(casting);
    if (!target_has(casting->target, FEATURE_LONG_IMAGE_HAZARD))
        return;
    give(casting, ROLE_LONG_IMAGE, traits & TRAIT_IMAGE && instruction->size >= LONG_IMAGE_SIZE);
    give(casting, ROLE_SCATTERED_IMAGE, traits & TRAIT_IMAGE && instruction->size > PLAIN_IMAGE_SIZE);
    give(casting, ROLE_UNALIGNED_BUFFER,
         traits & TRAIT_BUFFER && isa_memory_offset(instruction) & UNALIGNED_BITS);
}

static void give_memory_roles(struct casting *casting)
{
    const uint64_t traits = casting->traits;
    if (traits & TRAIT_VMEM)
        give_vector_memory_roles(casting);
    give(casting, ROLE_SMEM, traits & TRAIT_SMEM);
    give(casting, ROLE_DS, traits & TRAIT_LDS);
    give(casting, ROLE_GDS, traits & TRAIT_GDS);
    give(casting, ROLE_GWS, traits & TRAIT_GDS && traits & TRAIT_IGNORES_EXEC);
    give(casting, ROLE_EXPORT, traits & TRAIT_EXPORT);
    give(casting, ROLE_WRITES_MEMORY, traits & (TRAIT_STORE | TRAIT_ATOMIC | TRAIT_TO_LDS));
    for (const struct operand *operand = casting->operands; operand < casting->end; operand++) {
        if (operand->kind != OPERAND_REGISTER)
            continue;
        give(casting, ROLE_NON_VALU_READS_EXEC, operand->reads && is_exec(operand->reg.first));
        give_vcc_write(casting, operand);
    }
}

struct roles isa_roles(const struct target *target, struct allocation allocation,
                       const struct instruction *instruction, const struct operand *operands, unsigned count)
{
    struct casting casting = {target,
                              allocation,
                              instruction,
                              operands,
                              operands + count,
                              isa_traits(instruction),
                              {{isa_forms[instruction->form].roles & ~(1U << ROLE_NONE)}}};
    give(&casting, ROLE_ANY, true);
    if (casting.traits & TRAIT_VALU)
        give_vector_roles(&casting);
    else if (has(&casting, ROLE_PARAMETER_LOAD))
        give_dependency_waits(&casting);
    else if (casting.traits & (TRAIT_SMEM | TRAIT_VMEM | TRAIT_LDS | TRAIT_EXPORT))
        give_memory_roles(&casting);
    else
        give_scalar_roles(&casting);
    return casting.roles;
}

enum word isa_dependency_field(const struct instruction *instruction, enum word counter)
{
    static const struct {
        enum word counter, field;
    } fields[] = {{WORD_DEPCTR_VA_VDST, WORD_WAIT_VDST},
                  {WORD_DEPCTR_VA_VDST, WORD_WAIT_VA_VDST},
                  {WORD_DEPCTR_VM_VSRC, WORD_WAIT_VM_VSRC}};
    for (unsigned i = 0; i < COUNT_OF(fields); i++) {
        if (fields[i].counter == counter && encoding_slot(form_encoding(instruction->form), fields[i].field))
            return fields[i].field;
    }
    return WORD_NONE;
}

unsigned isa_wait_states(const struct instruction *instruction)
{
    return isa_opcode(instruction) == OP_S_NOP ? isa_field(instruction, WORD_SIMM16) % LONGEST_NOP + 1 : 1;
}

unsigned isa_passes(const struct instruction *instruction)
{
    enum { FIRST_NARROW_FORMAT = 2 }; /* of cbsz and blgp: after the two of 8 bits */
    const uint32_t roles = isa_forms[instruction->form].roles;
    const unsigned passes = (roles >> ROLE_PASSES_2 & 0xf) * 2;
    const bool is_narrow = roles >> ROLE_FASTER_IF_NARROW & 1 &&
                           isa_field(instruction, WORD_CBSZ) >= FIRST_NARROW_FORMAT &&
                           isa_field(instruction, WORD_BLGP) >= FIRST_NARROW_FORMAT;
    return is_narrow ? passes / 2 : passes;
}
