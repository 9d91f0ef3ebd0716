/* Building a kernel from its fields, and refusing those that no descriptor can hold. A value that waits for a
 * later symbol escapes these checks, as it does in LLVM; kernel_emit warns if it is too wide. */
#include "program/kernel/kernel.h"
#include "program/packing.h"

#include <inttypes.h>

enum { MAX_VGPR_GRANULES = 64, MAX_ACCUM_OFFSET = 256 };

struct kernel *kernel_new(struct program *program, struct name *name, location where)
{
    program_unpack(program); /* its checks will read every line */
    struct kernel *kernel = ARENA_NEW(&program->job->arena, struct kernel);
    kernel->entry = program_symbol(program, name, where);
    kernel->where = kernel->end = where;
    kernel->target = program->target;
    return kernel;
}

static bool report_missing_field(struct diags *diags, const struct processor *processor,
                                 enum descriptor_field field, location where)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    for (unsigned other = 0; other < KD_FIELD_COUNT; other++)
        if (descriptor_rows[other].first_bit == row->first_bit &&
            descriptor_rows[other].width == row->width && row->form != FORM_NOT_STORED &&
            (row->lacks || descriptor_rows[other].lacks) && descriptor_has_field(processor, other))
            return diag_error(diags, where, "%s has no %s; its name there is %s", processor->name,
                              row->directive, descriptor_rows[other].directive);
    return diag_error(diags, where, "%s has no %s%s; remove this line", processor->name, row->directive,
                      row->lacks ? ", since its hardware sets up scratch memory" : "");
}

static int64_t largest_value(enum descriptor_field field)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    if (field == KD_PRELOAD_LENGTH)
        return MAX_USER_SGPRS;
    return row->form == FORM_AS_WRITTEN || row->form == FORM_NOT_STORED ? descriptor_field_limit(row)
                                                                        : INT64_MAX;
}

static bool check_setting(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                          const struct expr *expr, location where)
{
    struct diags *diags = &program->job->diags;
    const struct descriptor_row *row = &descriptor_rows[field];
    if (!descriptor_has_field(kernel->target.processor, field))
        return report_missing_field(diags, kernel->target.processor, field, where);
    if (kernel->settings[field].expr) {
        diag_error(diags, where, "this kernel already has %s", row->directive);
        diag_note(diags, kernel->settings[field].where, "it is set here");
        return false;
    }
    int64_t value = 0;
    if (!expr_known(program, expr, &value))
        return !row->known_at_once ||
               diag_error(diags, where, "%s needs its value at once; define its symbols above this line",
                          row->directive);
    int64_t largest = largest_value(field);
    if (value < 0 && largest == INT64_MAX)
        return diag_error(diags, where, "%s cannot be negative, but is %" PRId64, row->directive, value);
    if (value < 0 || value > largest)
        return diag_error(diags, where, "%s must be 0 %s %" PRId64 ", not %" PRId64, row->directive,
                          largest == 1 ? "or" : "to", largest, value);
    return true;
}

void kernel_set(struct program *program, struct kernel *kernel, enum descriptor_field field,
                struct expr *value, location where)
{
    if (field == KD_INST_PREF_SIZE || field == KD_LONG_INST_PREF_SIZE)
        field = target_has(&kernel->target, FEATURE_LONG_PREFETCH_SIZE) ? KD_LONG_INST_PREF_SIZE
                                                                        : KD_INST_PREF_SIZE;
    kernel->last_set = field;
    if (check_setting(program, kernel, field, value, where))
        kernel->settings[field] = (struct kernel_setting){value, where};
    else
        kernel->faulty = true;
}

/* The checks below pass on a value that is not known yet, which they see as -1. */
static int64_t known(struct program *program, const struct kernel *kernel, enum descriptor_field field)
{
    int64_t value = 0;
    return kernel_value(program, kernel, field, &value) ? value : -1;
}

static const char *usual_value(enum descriptor_field field)
{
    if (field == KD_ACCUM_OFFSET)
        return "the number of VGPRs before the AGPRs, in fours";
    return field == KD_NEXT_FREE_VGPR ? "which .amdgcn.next_free_vgpr can supply"
                                      : "which .amdgcn.next_free_sgpr can supply";
}

static bool check_required(struct program *program, const struct kernel *kernel)
{
    struct diags *diags = &program->job->diags;
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++) {
        if (descriptor_rows[field].fallback != DEFAULT_REQUIRED || kernel->settings[field].expr ||
            !descriptor_has_field(kernel->target.processor, field))
            continue;
        diag_error(diags, kernel->end, "kernel '%s' must state %s, %s", kernel->entry->name->text,
                   descriptor_rows[field].directive, usual_value(field));
        diag_note(diags, kernel->where, "its descriptor starts here");
        return false;
    }
    return true;
}

static bool check_vgprs(struct program *program, const struct kernel *kernel)
{
    struct diags *diags = &program->job->diags;
    int64_t vgprs = known(program, kernel, KD_NEXT_FREE_VGPR);
    int64_t granule = kernel_vgpr_granule(program, kernel);
    if (vgprs > MAX_VGPR_GRANULES * granule)
        return diag_error(diags, kernel_where(kernel, KD_NEXT_FREE_VGPR),
                          "this descriptor can ask for %" PRId64 " VGPRs at most, not %" PRId64,
                          MAX_VGPR_GRANULES * granule, vgprs);

    int64_t shared = known(program, kernel, KD_SHARED_VGPR_COUNT);
    location where = kernel_where(kernel, KD_SHARED_VGPR_COUNT);
    if (shared && kernel->settings[KD_WAVEFRONT_SIZE32].expr && known(program, kernel, KD_WAVEFRONT_SIZE32))
        return diag_error(diags, where, "only a wave64 kernel can have shared VGPRs");
    if (vgprs > (MAX_VGPR_GRANULES - 2 * shared) * granule)
        return diag_error(diags, where,
                          "with this many shared VGPRs the kernel can have %" PRId64
                          " of its own, not %" PRId64,
                          (MAX_VGPR_GRANULES - 2 * shared) * granule, vgprs);
    return true;
}

static bool check_accum_offset(struct program *program, const struct kernel *kernel)
{
    int64_t offset = known(program, kernel, KD_ACCUM_OFFSET);
    if (!kernel->settings[KD_ACCUM_OFFSET].expr || offset < 0)
        return true;
    struct diags *diags = &program->job->diags;
    location where = kernel_where(kernel, KD_ACCUM_OFFSET);
    if (offset < 4 || offset > MAX_ACCUM_OFFSET || offset % 4)
        return diag_error(diags, where,
                          ".amdhsa_accum_offset must be a multiple of 4 from 4 to %d, not %" PRId64,
                          MAX_ACCUM_OFFSET, offset);
    int64_t vgprs = known(program, kernel, KD_NEXT_FREE_VGPR);
    if (vgprs >= 0 && offset > 4 && offset - 4 >= vgprs)
        return diag_error(diags, where,
                          "the AGPRs would start at %" PRId64 ", past the kernel's %" PRId64
                          " registers; .amdhsa_next_free_vgpr counts VGPRs and AGPRs together",
                          offset, vgprs);
    return true;
}

static bool check_sgprs(struct program *program, const struct kernel *kernel)
{
    struct diags *diags = &program->job->diags;
    const struct processor *processor = kernel->target.processor;
    int64_t sgprs = known(program, kernel, KD_NEXT_FREE_SGPR), most = kernel_most_sgprs(program, kernel);
    if (kernel_allocates_sgprs(kernel) && sgprs > most)
        return diag_error(diags, kernel_where(kernel, KD_NEXT_FREE_SGPR),
                          "a kernel for %s can have %" PRId64 " SGPRs at most%s, not %" PRId64,
                          processor->name, most,
                          most < processor->sgprs ? " beside those that it reserves" : "", sgprs);

    int64_t xnack = kernel_default(program, kernel, KD_RESERVE_XNACK_MASK);
    int64_t reserved = known(program, kernel, KD_RESERVE_XNACK_MASK);
    if ((reserved > 0) != xnack)
        return diag_error(diags, kernel_where(kernel, KD_RESERVE_XNACK_MASK),
                          ".amdhsa_reserve_xnack_mask must be %" PRId64 ", because xnack %s for this target",
                          xnack, xnack ? "may be on" : "is off");
    return true;
}

static bool check_user_sgprs(struct program *program, const struct kernel *kernel)
{
    struct diags *diags = &program->job->diags;
    int64_t enabled = kernel_default(program, kernel, KD_USER_SGPR_COUNT);
    int64_t count = known(program, kernel, KD_USER_SGPR_COUNT);
    location where = kernel_where(kernel, KD_USER_SGPR_COUNT);
    if (count < enabled)
        return diag_error(diags, where, "the kernel enables %" PRId64 " user SGPRs, but counts only %" PRId64,
                          enabled, count);

    int64_t length = known(program, kernel, KD_PRELOAD_LENGTH);
    int64_t end = 4 * (known(program, kernel, KD_PRELOAD_OFFSET) + length);
    int64_t size = known(program, kernel, KD_KERNARG_SIZE);
    if (length && size && end > size)
        return diag_error(diags, kernel_where(kernel, KD_PRELOAD_LENGTH),
                          "the preloaded arguments end at byte %" PRId64
                          ", but .amdhsa_kernarg_size is %" PRId64,
                          end, size);
    return true;
}

/* NAME.kd is as visible as NAME is so far. NAME must then not be preempted, or the entry could not
 * be linked. */
static void define_descriptor_symbol(struct program *program, struct section *section, struct kernel *kernel)
{
    struct symbol *entry = kernel->entry;
    struct name *name =
        names_intern_string(&program->names, arena_format(&program->job->arena, "%s.kd", entry->name->text));
    program_define_label(program, section, name, kernel->where);

    struct symbol *descriptor = program_symbol(program, name, kernel->where);
    if (entry->binding_stated)
        descriptor->binding = entry->binding;
    else
        descriptor->binding = entry->kind == SYMBOL_UNDEFINED ? STB_GLOBAL : STB_LOCAL;
    descriptor->binding_stated = true;
    descriptor->visibility = entry->visibility;
    descriptor->type = STT_OBJECT;
    descriptor->size = DESCRIPTOR_SIZE;
    kernel->descriptor = descriptor;

    if (entry->visibility == STV_DEFAULT)
        entry->visibility = STV_PROTECTED;
}

bool kernel_check(struct program *program, const struct kernel *kernel)
{
    return !kernel->faulty && check_required(program, kernel) && check_vgprs(program, kernel) &&
           check_accum_offset(program, kernel) && check_sgprs(program, kernel) &&
           check_user_sgprs(program, kernel);
}

void kernel_define(struct program *program, struct section *section, struct kernel *kernel)
{
    kernel->faulty = !kernel_check(program, kernel);
    define_descriptor_symbol(program, section, kernel);
    kernel->entry_offset = expr_operator(
        program, EXPR_SUBTRACT, expr_symbol(program, kernel->entry, SPECIFIER_REL64, kernel->where),
        expr_symbol(program, kernel->descriptor, SPECIFIER_NONE, kernel->where), kernel->where);
    section_append(program, section,
                   &(struct item){.kind = ITEM_DESCRIPTOR, .where = kernel->where, .kernel = kernel});
    *VEC_PUSH(&program->job->arena, &program->kernels) = kernel;
}
