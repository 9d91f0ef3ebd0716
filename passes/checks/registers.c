/* Does the descriptor give the code the registers and the lanes that it was written for? */
#include "passes/checks/launch.h"

static void check_count(const struct launch *launch, struct peak peak, char letter,
                        enum descriptor_field field, int64_t needed)
{
    if (!peak.item || needed <= launch_field(launch, field))
        return;
    diag_warning(launch->diags, WARNING_KERNEL_REGISTERS, peak.item->where,
                 "%c%u is beyond the registers of '%s'; %s must be at least %" PRId64, letter, peak.count - 1,
                 launch->name, directive_of(field), needed);
    note_field(launch, field);
}

/* The AGPRs follow the VGPRs in one file, from the accumulation offset. */
static void check_unified_file(const struct launch *launch)
{
    const struct peak vgprs = launch->usage.vgprs, agprs = launch->usage.agprs;
    const int64_t offset = launch_field(launch, KD_ACCUM_OFFSET);
    if (vgprs.count > offset) {
        diag_warning(launch->diags, WARNING_KERNEL_ACCUM_OFFSET, vgprs.item->where,
                     "v%u is beyond the VGPRs of '%s', where its AGPRs start; %s must be at least %u",
                     vgprs.count - 1, launch->name, directive_of(KD_ACCUM_OFFSET), (vgprs.count + 3) / 4 * 4);
        note_field(launch, KD_ACCUM_OFFSET);
    }
    if (agprs.item)
        check_count(launch, agprs, 'a', KD_NEXT_FREE_VGPR, offset + agprs.count);
    else
        check_count(launch, vgprs, 'v', KD_NEXT_FREE_VGPR, vgprs.count);
}

static void check_reserved(const struct launch *launch, const struct item *use, const char *what,
                           enum descriptor_field field)
{
    if (!use || !descriptor_has_field(launch->kernel->target.processor, field) || launch_field(launch, field))
        return;
    diag_warning(launch->diags, WARNING_KERNEL_REGISTERS, use->where,
                 "this uses %s, which '%s' does not reserve, so it may share SGPRs with the kernel's own",
                 what, launch->name);
    note_field(launch, field);
}

void check_registers(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    if (target_has(&launch->kernel->target, FEATURE_UNIFIED_VGPRS))
        check_unified_file(launch);
    else if (usage->agprs.count > usage->vgprs.count)
        check_count(launch, usage->agprs, 'a', KD_NEXT_FREE_VGPR, usage->agprs.count);
    else
        check_count(launch, usage->vgprs, 'v', KD_NEXT_FREE_VGPR, usage->vgprs.count);
    /* Where every wave gets all the SGPRs, people write 0 for a count that does not matter. */
    if (kernel_allocates_sgprs(launch->kernel) || launch_field(launch, KD_NEXT_FREE_SGPR))
        check_count(launch, usage->sgprs, 's', KD_NEXT_FREE_SGPR, usage->sgprs.count);
    if (kernel_allocates_sgprs(launch->kernel)) {
        check_reserved(launch, usage->vcc, "vcc", KD_RESERVE_VCC);
        check_reserved(launch, usage->flat_scratch, "flat_scratch", KD_RESERVE_FLAT_SCRATCH);
    }
}

/* Merely obeying exec works in either size, and so does naming as much of it as the wave has. */
static bool depends_on_wave_size(const struct target *target, const struct instruction *instruction,
                                 unsigned lanes)
{
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(target, instruction, operands);
    for (const struct operand *operand = operands; operand < operands + count; operand++) {
        const bool is_exec = covers(operand, REG_EXEC_LO);
        if (is_exec ? operand->writes && operand->reg.count * 32U != lanes : operand->is_mask)
            return true;
    }
    return isa_traits(instruction) & (TRAIT_WAVE32_ONLY | TRAIT_WAVE64_ONLY | TRAIT_MATRIX) ||
           instruction->partner;
}

void check_wave_size(const struct launch *launch)
{
    const unsigned lanes = launch_wave_size(launch);
    if (!(launch->usage.wave_sizes & ~lanes) || !diags_wants(launch->diags, WARNING_KERNEL_WAVE_SIZE))
        return;
    EACH_INSTRUCTION (item, launch) {
        const struct instruction *code = &item->instruction;
        if (code->wave_size == lanes || !depends_on_wave_size(&launch->kernel->target, code, lanes))
            continue;
        diag_warning(launch->diags, WARNING_KERNEL_WAVE_SIZE,
                     kernel_where(launch->kernel, KD_WAVEFRONT_SIZE32),
                     "'%s' is launched with %u lanes, but its code is assembled for %u; write %s %d, or "
                     "assemble with -m%swavefrontsize64",
                     launch->name, lanes, code->wave_size, directive_of(KD_WAVEFRONT_SIZE32), lanes == 64,
                     lanes == 64 ? "" : "no-");
        diag_note(launch->diags, item->where, "this instruction is for %u lanes", code->wave_size);
        return;
    }
}
