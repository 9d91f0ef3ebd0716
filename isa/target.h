/* The processor that code is for, and the modes that it runs in. */
#ifndef ISA_TARGET_H
#define ISA_TARGET_H

#include "base/buffer.h"
#include "base/diag.h"
#include "isa/tables.h"

/* A row of table/processors.isa. */
struct processor {
    char name[20];
    uint8_t elf_machine; /* the low byte of e_flags */
    uint8_t major, minor, stepping;
    uint8_t generic_version; /* 0 for a real processor */
    uint8_t instruction_set; /* processors with the same instructions share this number */
    uint8_t family;          /* and those that one generic processor stands for share this */
    bool has[FEATURE_COUNT];

    /* Its limits, which the table explains. */
    uint32_t sgprs, vgprs, lds_bytes, waves;
    uint32_t scratch_blocks, scratch_block_bytes, vgpr_blocks, vgpr_block_bytes;
};

extern const struct processor processors[PROCESSOR_COUNT];

/* The values are those of e_flags. */
enum setting { SETTING_UNSUPPORTED, SETTING_ANY, SETTING_OFF, SETTING_ON };
enum target_os { OS_NONE, OS_AMDHSA, OS_AMDPAL, OS_MESA3D };

struct target {
    const struct processor *processor; /* NULL until an option or `.amdgcn_target` names one */
    enum target_os os;
    enum setting xnack, sramecc;
    uint8_t wave_size;
    uint8_t code_object_version;
    bool cumode, tgsplit, real_true16;
};

static inline bool target_has(const struct target *target, enum feature feature)
{
    return target->processor->has[feature];
}

/* The SGPRs that code may take for itself. A fixed count includes vcc, flat scratch and the xnack mask. */
static inline unsigned target_free_sgprs(const struct target *target)
{
    return target->processor->sgprs - (target_has(target, FEATURE_FIXED_SGPR_COUNT) ? 6 : 0);
}

/* For a table's row that is limited by features. Either may be FEATURE_NONE, which asks nothing. */
static inline bool processor_meets(const struct processor *processor, enum feature needs, enum feature lacks)
{
    return (!needs || processor->has[needs]) && !processor->has[lacks];
}

const struct processor *processor_named(const char *name, size_t length);
const struct processor *processor_for_elf(unsigned elf_machine);

/* Sets the processor, and every mode and the code object version to its default. Keeps `os`. */
void target_select(struct target *target, const struct processor *processor);

/* Each reads one spelling into `target`, or reports at `where` what is wrong with it and returns false. */

/* "amdgcn-amd-amdhsa", with a processor as below or NULL. "amdgpu9.0a-amd-amdhsa" names one itself. */
bool target_parse_triple(struct target *target, const char *triple, const char *processor,
                         struct diags *diags, location where);
/* "gfx90a:xnack-"; calls target_select. */
bool target_parse_processor(struct target *target, const char *text, struct diags *diags, location where);
/* "+wavefrontsize64,-xnack"; needs a processor. */
bool target_parse_features(struct target *target, const char *text, struct diags *diags, location where);
/* "amdgcn-amd-amdhsa--gfx90a:xnack-", as in `.amdgcn_target`. */
bool target_parse_id(struct target *target, const char *text, struct diags *diags, location where);
void target_print_id(const struct target *target, struct buffer *out);

#endif
