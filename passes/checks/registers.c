/* Does the descriptor give the code the registers and the lanes that it was written for? */
#include "base/round.h"
#include "passes/checks/launch.h"

/* The hardware hands out SGPRs in blocks of two granules. */
enum { SGPR_BLOCK = 2 * SGPR_GRANULE, SHARED_VGPR_GRANULE = 8 };

static void check_count(const struct launch *launch, enum fault_level level, struct peak peak, char letter,
                        enum descriptor_field field, int64_t needed)
{
    if (!peak.item || needed <= launch_field(launch, field))
        return;
    diag_report(launch->diags, level, WARNING_KERNEL_REGISTERS, peak.item->where,
                "%c%u is beyond the registers %s '%s'; %s must be at least %" PRId64, letter, peak.count - 1,
                level == LEVEL_UNTIDY ? "counted for" : "of", launch->name, directive_of(field), needed);
    note_field(launch, field);
}

/* The shared VGPRs of a wave64 are numbered on from its own. */
static void check_vector_count(const struct launch *launch, struct peak peak, char letter, int64_t needed)
{
    const int64_t shared =
        launch_wave_size(launch) == 64 ? SHARED_VGPR_GRANULE * launch_field(launch, KD_SHARED_VGPR_COUNT) : 0;
    if (needed > kernel_allotted_vgprs(launch->program, launch->kernel) + shared)
        check_count(launch, trespass_level(launch), peak, letter, KD_NEXT_FREE_VGPR, needed - shared);
    else if (!shared)
        check_count(launch, LEVEL_UNTIDY, peak, letter, KD_NEXT_FREE_VGPR, needed);
}

/* The AGPRs follow the VGPRs in one file, from the accumulation offset. */
static void check_unified_file(const struct launch *launch)
{
    const struct peak vgprs = launch->usage.vgprs, agprs = launch->usage.agprs;
    const int64_t offset = launch_field(launch, KD_ACCUM_OFFSET);
    if (vgprs.count > offset) {
        diag_report(launch->diags, agprs.item ? trespass_level(launch) : LEVEL_UNTIDY,
                    WARNING_KERNEL_ACCUM_OFFSET, vgprs.item->where,
                    "v%u is beyond the VGPRs of '%s', where its AGPRs start; %s must be at least %u",
                    vgprs.count - 1, launch->name, directive_of(KD_ACCUM_OFFSET), (vgprs.count + 3) / 4 * 4);
        note_field(launch, KD_ACCUM_OFFSET);
    }
    if (agprs.item && offset + agprs.count >= vgprs.count)
        check_vector_count(launch, agprs, 'a', offset + agprs.count);
    else
        check_vector_count(launch, vgprs, 'v', vgprs.count);
}

/* Flat scratch, the xnack mask and vcc take the top of a wave's SGPRs, each in a fixed place. */
static enum fault_level scalar_level(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    const struct target *target = &launch->kernel->target;
    if (!kernel_allocates_sgprs(launch->kernel))
        return LEVEL_UNTIDY;
    const bool has_flat_scratch =
        usage->flat_scratch || (usage->scratch && target_has(target, FEATURE_ARCHITECTED_SCRATCH));
    const int64_t allotted = kernel_allotted_sgprs(launch->program, launch->kernel);
    const int64_t in_blocks = (int64_t)round_up(allotted, SGPR_BLOCK);
    const int64_t surely = sgprs_reserved_for(usage->vcc, target->xnack == SETTING_ON, has_flat_scratch);
    const int64_t perhaps = sgprs_reserved_for(
        usage->vcc, kernel_default(launch->program, launch->kernel, KD_RESERVE_XNACK_MASK), has_flat_scratch);
    if (usage->sgprs.count + surely > in_blocks)
        return trespass_level(launch);
    return usage->sgprs.count + perhaps > allotted ? LEVEL_DOUBT : LEVEL_UNTIDY;
}

/* Reserving `needed` SGPRs for anything else covers it too. */
static void check_reserved(const struct launch *launch, enum fault_level level, const struct item *use,
                           const char *what, enum descriptor_field field, int64_t needed)
{
    int64_t reserved = 0;
    if (!use || !kernel_reserved_sgprs(launch->program, launch->kernel, &reserved) || reserved >= needed)
        return;
    diag_report(launch->diags, level, WARNING_KERNEL_REGISTERS, use->where,
                "this uses %s, for which '%s' reserves no SGPRs; write %s 1", what, launch->name,
                directive_of(field));
    note_field(launch, field);
}

static void check_scalar_file(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    const enum fault_level level = scalar_level(launch);
    /* Where every wave gets all the SGPRs, people write 0 for a count that does not matter. */
    if (kernel_allocates_sgprs(launch->kernel) || launch_field(launch, KD_NEXT_FREE_SGPR))
        check_count(launch, level, usage->sgprs, 's', KD_NEXT_FREE_SGPR, usage->sgprs.count);
    if (!kernel_allocates_sgprs(launch->kernel))
        return;
    check_reserved(launch, level, usage->vcc, "vcc", KD_RESERVE_VCC, sgprs_reserved_for(true, false, false));
    check_reserved(launch, level, usage->flat_scratch, "flat_scratch", KD_RESERVE_FLAT_SCRATCH,
                   sgprs_reserved_for(false, false, true));
}

void check_registers(const struct launch *launch)
{
    const struct usage *usage = &launch->usage;
    if (target_has(&launch->kernel->target, FEATURE_UNIFIED_VGPRS))
        check_unified_file(launch);
    else if (usage->agprs.count > usage->vgprs.count)
        check_vector_count(launch, usage->agprs, 'a', usage->agprs.count);
    else
        check_vector_count(launch, usage->vgprs, 'v', usage->vgprs.count);
    check_scalar_file(launch);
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
