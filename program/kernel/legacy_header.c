/* The fields of `.amd_kernel_code_t`. Unlike a descriptor's, they are stored as written, cut to
 * their width. */
#include "program/kernel/legacy_header.h"

enum header_rule { RULE_NONE, RULE_RDNA_ONLY, RULE_FLOAT_MODE, RULE_IS_WAVE32, RULE_LOG_WAVE_SIZE };

struct header_field {
    const char *name;
    uint16_t first_bit;
    uint8_t width; /* 0 if it is accepted and ignored */
    const char *alias;
    enum header_rule rule;
};

enum { RSRC2_WORD = 13 };

#define AT(byte, shift, bits) .first_bit = 8 * (byte) + (shift), .width = (bits)

/* clang-format off */
static const struct header_field header_fields[] = {
    {"amd_code_version_major",                        AT(0, 0, 32), .alias = "kernel_code_version_major"},
    {"amd_code_version_minor",                        AT(4, 0, 32), .alias = "kernel_code_version_minor"},
    {"amd_machine_kind",                              AT(8, 0, 16), .alias = "machine_kind"},
    {"amd_machine_version_major",                     AT(10, 0, 16), .alias = "machine_version_major"},
    {"amd_machine_version_minor",                     AT(12, 0, 16), .alias = "machine_version_minor"},
    {"amd_machine_version_stepping",                  AT(14, 0, 16), .alias = "machine_version_stepping"},
    {"kernel_code_entry_byte_offset",                 AT(16, 0, 64)},
    {"kernel_code_prefetch_byte_size",                AT(32, 0, 64)},
    {"max_scratch_backing_memory_byte_size",          AT(40, 0, 0)},
    {"granulated_workitem_vgpr_count",                AT(48, 0, 6), .alias = "compute_pgm_rsrc1_vgprs"},
    {"granulated_wavefront_sgpr_count",               AT(48, 6, 4), .alias = "compute_pgm_rsrc1_sgprs"},
    {"priority",                                      AT(48, 10, 2), .alias = "compute_pgm_rsrc1_priority"},
    {"float_mode",                                    AT(48, 12, 8), .alias = "compute_pgm_rsrc1_float_mode"},
    {"priv",                                          AT(48, 20, 1), .alias = "compute_pgm_rsrc1_priv"},
    {"enable_dx10_clamp",                             AT(48, 21, 1), .alias = "compute_pgm_rsrc1_dx10_clamp",
                                                      .rule = RULE_FLOAT_MODE},
    {"debug_mode",                                    AT(48, 22, 1), .alias = "compute_pgm_rsrc1_debug_mode"},
    {"enable_ieee_mode",                              AT(48, 23, 1), .alias = "compute_pgm_rsrc1_ieee_mode",
                                                      .rule = RULE_FLOAT_MODE},
    {"enable_wgp_mode",                               AT(48, 29, 1), .alias = "compute_pgm_rsrc1_wgp_mode",
                                                      .rule = RULE_RDNA_ONLY},
    {"enable_mem_ordered",                            AT(48, 30, 1), .alias = "compute_pgm_rsrc1_mem_ordered",
                                                      .rule = RULE_RDNA_ONLY},
    {"enable_fwd_progress",                           AT(48, 31, 1), .alias = "compute_pgm_rsrc1_fwd_progress",
                                                      .rule = RULE_RDNA_ONLY},
    {"enable_sgpr_private_segment_wave_byte_offset",  AT(52, 0, 1), .alias = "compute_pgm_rsrc2_scratch_en"},
    {"user_sgpr_count",                               AT(52, 1, 5), .alias = "compute_pgm_rsrc2_user_sgpr"},
    {"enable_trap_handler",                           AT(52, 6, 1), .alias = "compute_pgm_rsrc2_trap_handler"},
    {"enable_sgpr_workgroup_id_x",                    AT(52, 7, 1), .alias = "compute_pgm_rsrc2_tgid_x_en"},
    {"enable_sgpr_workgroup_id_y",                    AT(52, 8, 1), .alias = "compute_pgm_rsrc2_tgid_y_en"},
    {"enable_sgpr_workgroup_id_z",                    AT(52, 9, 1), .alias = "compute_pgm_rsrc2_tgid_z_en"},
    {"enable_sgpr_workgroup_info",                    AT(52, 10, 1), .alias = "compute_pgm_rsrc2_tg_size_en"},
    {"enable_vgpr_workitem_id",                       AT(52, 11, 2), .alias = "compute_pgm_rsrc2_tidig_comp_cnt"},
    {"enable_exception_msb",                          AT(52, 13, 2), .alias = "compute_pgm_rsrc2_excp_en_msb"},
    {"granulated_lds_size",                           AT(52, 15, 9), .alias = "compute_pgm_rsrc2_lds_size"},
    {"enable_exception",                              AT(52, 24, 7), .alias = "compute_pgm_rsrc2_excp_en"},
    {"enable_sgpr_private_segment_buffer",            AT(56, 0, 1)},
    {"enable_sgpr_dispatch_ptr",                      AT(56, 1, 1)},
    {"enable_sgpr_queue_ptr",                         AT(56, 2, 1)},
    {"enable_sgpr_kernarg_segment_ptr",               AT(56, 3, 1)},
    {"enable_sgpr_dispatch_id",                       AT(56, 4, 1)},
    {"enable_sgpr_flat_scratch_init",                 AT(56, 5, 1)},
    {"enable_sgpr_private_segment_size",              AT(56, 6, 1)},
    {"enable_sgpr_grid_workgroup_count_x",            AT(56, 7, 1)},
    {"enable_sgpr_grid_workgroup_count_y",            AT(56, 8, 1)},
    {"enable_sgpr_grid_workgroup_count_z",            AT(56, 9, 1)},
    {"enable_wavefront_size32",                       AT(56, 10, 1), .rule = RULE_IS_WAVE32},
    {"enable_ordered_append_gds",                     AT(56, 16, 1)},
    {"private_element_size",                          AT(56, 17, 2)},
    {"is_ptr64",                                      AT(56, 19, 1)},
    {"is_dynamic_callstack",                          AT(56, 20, 1)},
    {"is_debug_enabled",                              AT(56, 21, 1)},
    {"is_xnack_enabled",                              AT(56, 22, 1)},
    {"workitem_private_segment_byte_size",            AT(60, 0, 32)},
    {"workgroup_group_segment_byte_size",             AT(64, 0, 32)},
    {"gds_segment_byte_size",                         AT(68, 0, 32)},
    {"kernarg_segment_byte_size",                     AT(72, 0, 64)},
    {"workgroup_fbarrier_count",                      AT(80, 0, 32)},
    {"wavefront_sgpr_count",                          AT(84, 0, 16)},
    {"workitem_vgpr_count",                           AT(86, 0, 16)},
    {"reserved_vgpr_first",                           AT(88, 0, 16)},
    {"reserved_vgpr_count",                           AT(90, 0, 16)},
    {"reserved_sgpr_first",                           AT(92, 0, 16)},
    {"reserved_sgpr_count",                           AT(94, 0, 16)},
    {"debug_wavefront_private_segment_offset_sgpr",   AT(96, 0, 16)},
    {"debug_private_segment_buffer_sgpr",             AT(98, 0, 16)},
    {"kernarg_segment_alignment",                     AT(100, 0, 8)},
    {"group_segment_alignment",                       AT(101, 0, 8)},
    {"private_segment_alignment",                     AT(102, 0, 8)},
    {"wavefront_size",                                AT(103, 0, 8), .rule = RULE_LOG_WAVE_SIZE},
    {"call_convention",                               AT(104, 0, 32)},
    {"runtime_loader_kernel_symbol",                  AT(120, 0, 64)},
};
/* clang-format on */

static const struct header_field *find_field(const char *name)
{
    for (const struct header_field *field = header_fields; field < header_fields + COUNT_OF(header_fields);
         field++)
        if (strcmp(field->name, name) == 0 || (field->alias && strcmp(field->alias, name) == 0))
            return field;
    return NULL;
}

static void store(struct kernel_code *header, const struct header_field *field, uint64_t value)
{
    for (unsigned i = 0; i < field->width; i++) {
        unsigned word = (field->first_bit + i) / 32, bit = (field->first_bit + i) % 32;
        header->words[word] = (header->words[word] & ~(1U << bit)) | (uint32_t)(value >> i & 1) << bit;
    }
}

static unsigned log_wave_size(const struct target *target)
{
    return target->wave_size == 32 ? 5 : 6;
}

struct kernel_code *kernel_code_new(struct program *program, location where)
{
    const struct target *target = &program->target;
    bool rdna = target_has(target, FEATURE_WAVE32);
    const struct {
        const char *field;
        int64_t value;
    } defaults[] = {
        {"amd_code_version_major", 1},
        {"amd_code_version_minor", 2},
        {"amd_machine_kind", 1},
        {"amd_machine_version_major", target->processor->major},
        {"amd_machine_version_minor", target->processor->minor},
        {"amd_machine_version_stepping", target->processor->stepping},
        {"kernel_code_entry_byte_offset", INT64_C(4) * KERNEL_CODE_WORDS},
        {"enable_wgp_mode", rdna && !target->cumode},
        {"enable_mem_ordered", rdna},
        {"enable_fwd_progress", rdna},
        {"enable_wavefront_size32", target->wave_size == 32},
        {"kernarg_segment_alignment", 4},
        {"group_segment_alignment", 4},
        {"private_segment_alignment", 4},
        {"wavefront_size", log_wave_size(target)},
        {"call_convention", -1},
    };
    struct kernel_code *header = ARENA_NEW(&program->job->arena, struct kernel_code);
    header->where = where;
    for (size_t i = 0; i < COUNT_OF(defaults); i++)
        store(header, find_field(defaults[i].field), (uint64_t)defaults[i].value);
    if (rdna) /* LLVM 22 extends the top bit of the word before across this one. */
        header->words[RSRC2_WORD] = UINT32_MAX;
    return header;
}

static bool check_rule(struct program *program, const struct header_field *field, int64_t value,
                       location where)
{
    const struct target *target = &program->target;
    struct diags *diags = &program->job->diags;
    if (value & 1 && ((field->rule == RULE_RDNA_ONLY && !target_has(target, FEATURE_WAVE32)) ||
                      (field->rule == RULE_FLOAT_MODE && !target_has(target, FEATURE_IEEE_MODE))))
        return diag_error(diags, where, "%s must be 0 on %s", field->name, target->processor->name);
    if (field->rule == RULE_IS_WAVE32 && (value & 1) != (target->wave_size == 32))
        return diag_error(diags, where, "%s must be %d in wave%u code", field->name, target->wave_size == 32,
                          target->wave_size);
    if (field->rule == RULE_LOG_WAVE_SIZE && (value == 5 || value == 6) && value != log_wave_size(target))
        return diag_error(diags, where, "%s must be %u in wave%u code", field->name, log_wave_size(target),
                          target->wave_size);
    return true;
}

static struct expr *with_constant(struct program *program, enum expr_op op, struct expr *left, int64_t right)
{
    return expr_operator(program, op, left, expr_constant(program, right, left->where), left->where);
}

static void store_late(struct program *program, struct kernel_code *header, const struct header_field *field,
                       struct expr *value)
{
    struct expr **late = &header->late_bits[field->first_bit / 32];
    struct expr *bits = with_constant(program, EXPR_AND, value, (INT64_C(1) << field->width) - 1);
    bits = with_constant(program, EXPR_SHIFT_LEFT, bits, field->first_bit % 32);
    *late = *late ? expr_operator(program, EXPR_OR, *late, bits, value->where) : bits;
    store(header, field, 0);
}

void kernel_code_set(struct program *program, struct kernel_code *header, const char *name,
                     struct expr *value, location where)
{
    const struct header_field *field = find_field(name);
    int64_t number = 0;
    if (!field)
        diag_error(&program->job->diags, where, ".amd_kernel_code_t has no field '%s'", name);
    else if (field->width <= 32 && !expr_known(program, value, &number))
        store_late(program, header, field, value);
    else if (expr_require(program, value, &number) && check_rule(program, field, number, where))
        store(header, field, (uint64_t)number);
}

void kernel_code_append(struct program *program, struct section *section, struct kernel_code *header)
{
    for (unsigned i = 0; i < KERNEL_CODE_WORDS; i++) {
        struct expr *word = header->late_bits[i]
                                ? with_constant(program, EXPR_OR, header->late_bits[i], header->words[i])
                                : expr_constant(program, header->words[i], header->where);
        section_append(program, section,
                       &(struct item){.kind = ITEM_VALUE, .expr = word, .where = header->where, .width = 4});
        header->data[i] = word;
    }
    header->end = program_here(program, section, header->where);
    *VEC_PUSH(&program->job->arena, &program->kernel_codes) = header;
}

static uint32_t mask_of(const struct header_field *field)
{
    return UINT32_MAX >> (32 - field->width) << field->first_bit % 32;
}

uint32_t kernel_code_value(struct program *program, const struct kernel_code *header, const char *name)
{
    const struct header_field *field = find_field(name);
    int64_t word = 0;
    if (!expr_known(program, header->data[field->first_bit / 32], &word))
        return 0;
    return ((uint32_t)word & mask_of(field)) >> field->first_bit % 32;
}

void kernel_code_change(struct program *program, struct kernel_code *header, const char *name, uint32_t value)
{
    const struct header_field *field = find_field(name);
    struct expr *data = header->data[field->first_bit / 32];
    int64_t word = 0;
    if (expr_known(program, data, &word))
        *data = *expr_constant(
            program, ((uint32_t)word & ~mask_of(field)) | (value << field->first_bit % 32 & mask_of(field)),
            data->where);
}
