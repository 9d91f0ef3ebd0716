/* Every field of a kernel descriptor: its directive, its bits, its default and who has it. */
#include "base/suggestion.h"
#include "program/kernel/kernel.h"

/* Where each word starts, in bits. */
enum { RSRC3 = 44 * 8, RSRC1 = 48 * 8, RSRC2 = 52 * 8, PROPERTIES = 56 * 8, PRELOAD = 58 * 8 };

#define AT(word, shift, bits) .first_bit = (word) + (shift), .width = (bits)
#define NEEDS(feature) .needs = FEATURE_##feature
#define LACKS(feature) .lacks = FEATURE_##feature
#define USER_SGPRS(count) .user_sgprs = (count), .known_at_once = true
#define RESERVATION .width = 1, .form = FORM_NOT_STORED

/* clang-format off */
const struct descriptor_row descriptor_rows[KD_FIELD_COUNT] = {
    [KD_GROUP_SEGMENT_SIZE]   = {".amdhsa_group_segment_fixed_size",   AT(0, 0, 32)},
    [KD_PRIVATE_SEGMENT_SIZE] = {".amdhsa_private_segment_fixed_size", AT(32, 0, 32)},
    [KD_KERNARG_SIZE]         = {".amdhsa_kernarg_size",               AT(64, 0, 32), .known_at_once = true},

    [KD_USER_SGPR_COUNT]           = {".amdhsa_user_sgpr_count",                  AT(RSRC2, 1, 5),
                                      .fallback = DEFAULT_ENABLED_USER_SGPRS, .known_at_once = true},
    [KD_PRIVATE_SEGMENT_BUFFER]    = {".amdhsa_user_sgpr_private_segment_buffer", AT(PROPERTIES, 0, 1), USER_SGPRS(4),
                                      LACKS(ARCHITECTED_SCRATCH)},
    [KD_DISPATCH_PTR]              = {".amdhsa_user_sgpr_dispatch_ptr",           AT(PROPERTIES, 1, 1), USER_SGPRS(2)},
    [KD_QUEUE_PTR]                 = {".amdhsa_user_sgpr_queue_ptr",              AT(PROPERTIES, 2, 1), USER_SGPRS(2)},
    [KD_KERNARG_SEGMENT_PTR]       = {".amdhsa_user_sgpr_kernarg_segment_ptr",    AT(PROPERTIES, 3, 1), USER_SGPRS(2)},
    [KD_DISPATCH_ID]               = {".amdhsa_user_sgpr_dispatch_id",            AT(PROPERTIES, 4, 1), USER_SGPRS(2)},
    [KD_FLAT_SCRATCH_INIT]         = {".amdhsa_user_sgpr_flat_scratch_init",      AT(PROPERTIES, 5, 1), USER_SGPRS(2),
                                      LACKS(ARCHITECTED_SCRATCH)},
    [KD_PRELOAD_LENGTH]            = {".amdhsa_user_sgpr_kernarg_preload_length", AT(PRELOAD, 0, 7),    USER_SGPRS(1),
                                      NEEDS(KERNARG_PRELOAD)},
    [KD_PRELOAD_OFFSET]            = {".amdhsa_user_sgpr_kernarg_preload_offset", AT(PRELOAD, 7, 9),    USER_SGPRS(0),
                                      NEEDS(KERNARG_PRELOAD)},
    [KD_PRIVATE_SEGMENT_SIZE_SGPR] = {".amdhsa_user_sgpr_private_segment_size",   AT(PROPERTIES, 6, 1), USER_SGPRS(1)},

    [KD_WAVEFRONT_SIZE32]       = {".amdhsa_wavefront_size32",       AT(PROPERTIES, 10, 1), NEEDS(WAVE32),
                                   .fallback = DEFAULT_IF_WAVE32, .known_at_once = true},
    [KD_USES_DYNAMIC_STACK]     = {".amdhsa_uses_dynamic_stack",     AT(PROPERTIES, 11, 1)},
    [KD_ENABLE_PRIVATE_SEGMENT] = {".amdhsa_enable_private_segment", AT(RSRC2, 0, 1), NEEDS(ARCHITECTED_SCRATCH)},
    [KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET] =
        {".amdhsa_system_sgpr_private_segment_wavefront_offset",     AT(RSRC2, 0, 1), LACKS(ARCHITECTED_SCRATCH)},

    [KD_WORKGROUP_ID_X] = {".amdhsa_system_sgpr_workgroup_id_x", AT(RSRC2, 7, 1), .fallback = 1},
    [KD_WORKGROUP_ID_Y] = {".amdhsa_system_sgpr_workgroup_id_y", AT(RSRC2, 8, 1)},
    [KD_WORKGROUP_ID_Z] = {".amdhsa_system_sgpr_workgroup_id_z", AT(RSRC2, 9, 1)},
    [KD_WORKGROUP_INFO] = {".amdhsa_system_sgpr_workgroup_info", AT(RSRC2, 10, 1)},
    [KD_WORKITEM_ID]    = {".amdhsa_system_vgpr_workitem_id",    AT(RSRC2, 11, 2)},

    [KD_NEXT_FREE_VGPR] = {".amdhsa_next_free_vgpr", AT(RSRC1, 0, 6), DEFAULT_REQUIRED, FORM_VGPR_GRANULES},
    [KD_NEXT_FREE_SGPR] = {".amdhsa_next_free_sgpr", AT(RSRC1, 6, 4), DEFAULT_REQUIRED, FORM_SGPR_GRANULES},
    [KD_ACCUM_OFFSET]   = {".amdhsa_accum_offset",   AT(RSRC3, 0, 6), DEFAULT_REQUIRED, FORM_QUADS,
                           NEEDS(UNIFIED_VGPRS)},

    [KD_RESERVE_VCC]          = {".amdhsa_reserve_vcc",          RESERVATION, .fallback = 1},
    [KD_RESERVE_FLAT_SCRATCH] = {".amdhsa_reserve_flat_scratch", RESERVATION, .fallback = 1, LACKS(ARCHITECTED_SCRATCH)},
    [KD_RESERVE_XNACK_MASK]   = {".amdhsa_reserve_xnack_mask",   RESERVATION, .fallback = DEFAULT_IF_XNACK},

    [KD_ROUND_MODE_32]     = {".amdhsa_float_round_mode_32",     AT(RSRC1, 12, 2)},
    [KD_ROUND_MODE_16_64]  = {".amdhsa_float_round_mode_16_64",  AT(RSRC1, 14, 2)},
    [KD_DENORM_MODE_32]    = {".amdhsa_float_denorm_mode_32",    AT(RSRC1, 16, 2)},
    [KD_DENORM_MODE_16_64] = {".amdhsa_float_denorm_mode_16_64", AT(RSRC1, 18, 2), .fallback = 3},
    [KD_DX10_CLAMP]        = {".amdhsa_dx10_clamp",              AT(RSRC1, 21, 1), NEEDS(IEEE_MODE), .fallback = 1},
    [KD_IEEE_MODE]         = {".amdhsa_ieee_mode",               AT(RSRC1, 23, 1), NEEDS(IEEE_MODE), .fallback = 1},
    [KD_FP16_OVERFLOW]     = {".amdhsa_fp16_overflow",           AT(RSRC1, 26, 1), NEEDS(FP16_OVERFLOW_MODE)},

    [KD_TG_SPLIT]                 = {".amdhsa_tg_split",                 AT(RSRC3, 16, 1), NEEDS(UNIFIED_VGPRS),
                                     .fallback = DEFAULT_IF_TGSPLIT},
    [KD_WORKGROUP_PROCESSOR_MODE] = {".amdhsa_workgroup_processor_mode", AT(RSRC1, 29, 1), NEEDS(WAVE32),
                                     .fallback = DEFAULT_UNLESS_CUMODE},
    [KD_MEMORY_ORDERED]           = {".amdhsa_memory_ordered",           AT(RSRC1, 30, 1), NEEDS(WAVE32), .fallback = 1},
    [KD_FORWARD_PROGRESS]         = {".amdhsa_forward_progress",         AT(RSRC1, 31, 1), NEEDS(WAVE32), .fallback = 1},
    [KD_SHARED_VGPR_COUNT]        = {".amdhsa_shared_vgpr_count",        AT(RSRC3, 0, 4),  NEEDS(SHARED_VGPRS),
                                     .known_at_once = true},
    [KD_INST_PREF_SIZE]           = {".amdhsa_inst_pref_size",           AT(RSRC3, 4, 6),  NEEDS(PREFETCH_SIZE)},
    [KD_LONG_INST_PREF_SIZE]      = {".amdhsa_inst_pref_size",           AT(RSRC3, 4, 8),  NEEDS(LONG_PREFETCH_SIZE)},
    [KD_ROUND_ROBIN]              = {".amdhsa_round_robin_scheduling",   AT(RSRC1, 21, 1), NEEDS(ROUND_ROBIN)},

    [KD_EXCEPTION_INVALID_OP]   = {".amdhsa_exception_fp_ieee_invalid_op", AT(RSRC2, 24, 1)},
    [KD_EXCEPTION_DENORM_SRC]   = {".amdhsa_exception_fp_denorm_src",      AT(RSRC2, 25, 1)},
    [KD_EXCEPTION_FP_DIV_ZERO]  = {".amdhsa_exception_fp_ieee_div_zero",   AT(RSRC2, 26, 1)},
    [KD_EXCEPTION_OVERFLOW]     = {".amdhsa_exception_fp_ieee_overflow",   AT(RSRC2, 27, 1)},
    [KD_EXCEPTION_UNDERFLOW]    = {".amdhsa_exception_fp_ieee_underflow",  AT(RSRC2, 28, 1)},
    [KD_EXCEPTION_INEXACT]      = {".amdhsa_exception_fp_ieee_inexact",    AT(RSRC2, 29, 1)},
    [KD_EXCEPTION_INT_DIV_ZERO] = {".amdhsa_exception_int_div_zero",       AT(RSRC2, 30, 1)},
};
/* clang-format on */

enum descriptor_field descriptor_field_named(const char *directive, enum descriptor_field guess)
{
    for (unsigned i = 0; i < KD_FIELD_COUNT; i++) {
        enum descriptor_field field = (guess + i) % KD_FIELD_COUNT;
        if (strcmp(descriptor_rows[field].directive, directive) == 0)
            return field;
    }
    return KD_FIELD_COUNT;
}

static bool ends_with_word(const char *text, const char *word)
{
    const size_t length = strlen(text), tail = strlen(word);
    return length > tail && text[length - tail - 1] == '_' && strcmp(text + length - tail, word) == 0;
}

enum descriptor_field descriptor_field_near(const char *directive)
{
    /* People carry the metadata's names over. */
    static const struct {
        const char *key;
        enum descriptor_field field;
    } namesakes[] = {{"kernarg_segment_size", KD_KERNARG_SIZE},
                     {"vgpr_count", KD_NEXT_FREE_VGPR},
                     {"sgpr_count", KD_NEXT_FREE_SGPR}};
    const size_t prefix = strlen(".amdhsa_");
    const char *typed = directive + prefix;
    for (unsigned i = 0; i < COUNT_OF(namesakes); i++) {
        if (strcmp(namesakes[i].key, typed) == 0)
            return namesakes[i].field;
    }
    struct suggestion suggestion = suggestion_start(typed, strlen(typed));
    enum descriptor_field nearest = KD_FIELD_COUNT;
    for (unsigned field = 0; field < KD_FIELD_COUNT; field++) {
        const char *name = descriptor_rows[field].directive + prefix;
        if (suggestion_consider(&suggestion, name, strlen(name)) ||
            (nearest == KD_FIELD_COUNT && ends_with_word(name, typed)))
            nearest = field;
    }
    return nearest;
}

bool descriptor_has_field(const struct processor *processor, enum descriptor_field field)
{
    const struct descriptor_row *row = &descriptor_rows[field];
    return processor_meets(processor, row->needs, row->lacks);
}
