/* Does the descriptor give the code the registers that it was written for? */
#include "base/round.h"
#include "passes/checks/checked.h"

/* The hardware hands out SGPRs in blocks of two granules. */
enum { SGPR_BLOCK = 2 * SGPR_GRANULE, SHARED_VGPR_GRANULE = 8 };

static void check_count(const struct checked_kernel *checked, enum fault_level level, struct peak peak,
                        char letter, enum descriptor_field field, int64_t needed)
{
    if (!peak.item || needed <= kernel_field(&checked->info, field))
        return;
    diag_report(checked->diags, level, WARNING_KERNEL_REGISTERS, peak.item->where,
                "%c%u is beyond the registers %s '%s'; %s must be at least %" PRId64, letter, peak.count - 1,
                level == LEVEL_UNTIDY ? "counted for" : "of", checked->info.name, directive_of(field),
                needed);
    note_field(checked, field);
}

/* The shared VGPRs of a wave64 are numbered on from its own. */
static void check_vector_count(const struct checked_kernel *checked, struct peak peak, char letter,
                               int64_t needed)
{
    const int64_t shared = kernel_wave_size(&checked->info) == 64
                               ? SHARED_VGPR_GRANULE * kernel_field(&checked->info, KD_SHARED_VGPR_COUNT)
                               : 0;
    if (needed > kernel_allotted_vgprs(checked->info.program, checked->info.kernel) + shared)
        check_count(checked, trespass_level(checked), peak, letter, KD_NEXT_FREE_VGPR, needed - shared);
    else if (!shared)
        check_count(checked, LEVEL_UNTIDY, peak, letter, KD_NEXT_FREE_VGPR, needed);
}

/* The AGPRs follow the VGPRs in one file, from the accumulation offset. */
static void check_unified_file(const struct checked_kernel *checked)
{
    const struct peak vgprs = checked->usage.vgprs, agprs = checked->usage.agprs;
    const int64_t offset = kernel_field(&checked->info, KD_ACCUM_OFFSET);
    if (vgprs.count > offset) {
        diag_report(checked->diags, agprs.item ? trespass_level(checked) : LEVEL_UNTIDY,
                    WARNING_KERNEL_ACCUM_OFFSET, vgprs.item->where,
                    "v%u is beyond the VGPRs of '%s', where its AGPRs start; %s must be at least %u",
                    vgprs.count - 1, checked->info.name, directive_of(KD_ACCUM_OFFSET),
                    (vgprs.count + 3) / 4 * 4);
        note_field(checked, KD_ACCUM_OFFSET);
    }
    if (agprs.item && offset + agprs.count >= vgprs.count)
        check_vector_count(checked, agprs, 'a', offset + agprs.count);
    else
        check_vector_count(checked, vgprs, 'v', vgprs.count);
}

/* Flat scratch, the xnack mask and vcc take the top of a wave's SGPRs, each in a fixed place. */
static enum fault_level scalar_level(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    const struct target *target = &checked->info.kernel->target;
    if (!kernel_allocates_sgprs(checked->info.kernel))
        return LEVEL_UNTIDY;
    const bool has_flat_scratch =
        usage->flat_scratch || (usage->scratch && target_has(target, FEATURE_ARCHITECTED_SCRATCH));
    const int64_t allotted = kernel_allotted_sgprs(checked->info.program, checked->info.kernel);
    const int64_t in_blocks = (int64_t)round_up(allotted, SGPR_BLOCK);
    const int64_t surely = sgprs_reserved_for(usage->vcc, target->xnack == SETTING_ON, has_flat_scratch);
    const int64_t perhaps = sgprs_reserved_for(
        usage->vcc, kernel_default(checked->info.program, checked->info.kernel, KD_RESERVE_XNACK_MASK),
        has_flat_scratch);
    if (usage->sgprs.count + surely > in_blocks)
        return trespass_level(checked);
    return usage->sgprs.count + perhaps > allotted ? LEVEL_DOUBT : LEVEL_UNTIDY;
}

/* Reserving `needed` SGPRs for anything else covers it too. */
static void check_reserved(const struct checked_kernel *checked, enum fault_level level,
                           const struct item *use, const char *what, enum descriptor_field field,
                           int64_t needed)
{
    int64_t reserved = 0;
    if (!use || !kernel_reserved_sgprs(checked->info.program, checked->info.kernel, &reserved) ||
        reserved >= needed)
        return;
    diag_report(checked->diags, level, WARNING_KERNEL_REGISTERS, use->where,
                "this uses %s, for which '%s' reserves no SGPRs; write %s 1", what, checked->info.name,
                directive_of(field));
    note_field(checked, field);
}

static void check_scalar_file(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    const enum fault_level level = scalar_level(checked);
    /* Where every wave gets all the SGPRs, people write 0 for a count that does not matter. */
    if (kernel_allocates_sgprs(checked->info.kernel) || kernel_field(&checked->info, KD_NEXT_FREE_SGPR))
        check_count(checked, level, usage->sgprs, 's', KD_NEXT_FREE_SGPR, usage->sgprs.count);
    if (!kernel_allocates_sgprs(checked->info.kernel))
        return;
    check_reserved(checked, level, usage->vcc, "vcc", KD_RESERVE_VCC, sgprs_reserved_for(true, false, false));
    check_reserved(checked, level, usage->flat_scratch, "flat_scratch", KD_RESERVE_FLAT_SCRATCH,
                   sgprs_reserved_for(false, false, true));
}

void check_registers(const struct checked_kernel *checked)
{
    const struct usage *usage = &checked->usage;
    if (target_has(&checked->info.kernel->target, FEATURE_UNIFIED_VGPRS))
        check_unified_file(checked);
    else if (usage->agprs.count > usage->vgprs.count)
        check_vector_count(checked, usage->agprs, 'a', usage->agprs.count);
    else
        check_vector_count(checked, usage->vgprs, 'v', usage->vgprs.count);
    check_scalar_file(checked);
}
