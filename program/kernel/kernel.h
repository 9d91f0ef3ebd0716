/* Kernel descriptors: the `.amdhsa_*` fields, and the 64 bytes that they make. */
#ifndef PROGRAM_KERNEL_KERNEL_H
#define PROGRAM_KERNEL_KERNEL_H

#include "program/program.h"

enum { DESCRIPTOR_SIZE = 64, DESCRIPTOR_ENTRY_OFFSET = 16, ENTRY_ALIGNMENT = 256 };
enum { DIMENSIONS = 3, MAX_WORKGROUP_SIZE = 1024 };
enum { ACCUM_GRANULE = 4, VCC_SGPRS = 2, SGPR_GRANULE = 8, MAX_USER_SGPRS = 16 };
/* With preloaded arguments, the hardware starts this far in. */
enum { PRELOAD_ENTRY_OFFSET = 256 };

/* In the order in which compilers write them. */
enum descriptor_field {
    KD_GROUP_SEGMENT_SIZE,
    KD_PRIVATE_SEGMENT_SIZE,
    KD_KERNARG_SIZE,
    KD_USER_SGPR_COUNT,
    KD_PRIVATE_SEGMENT_BUFFER,
    KD_DISPATCH_PTR,
    KD_QUEUE_PTR,
    KD_KERNARG_SEGMENT_PTR,
    KD_DISPATCH_ID,
    KD_FLAT_SCRATCH_INIT,
    KD_PRELOAD_LENGTH,
    KD_PRELOAD_OFFSET,
    KD_PRIVATE_SEGMENT_SIZE_SGPR,
    KD_WAVEFRONT_SIZE32,
    KD_USES_DYNAMIC_STACK,
    KD_ENABLE_PRIVATE_SEGMENT,
    KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET,
    KD_WORKGROUP_ID_X,
    KD_WORKGROUP_ID_Y,
    KD_WORKGROUP_ID_Z,
    KD_WORKGROUP_INFO,
    KD_WORKITEM_ID,
    KD_NEXT_FREE_VGPR,
    KD_NEXT_FREE_SGPR,
    KD_ACCUM_OFFSET,
    KD_RESERVE_VCC,
    KD_RESERVE_FLAT_SCRATCH,
    KD_RESERVE_XNACK_MASK,
    KD_ROUND_MODE_32,
    KD_ROUND_MODE_16_64,
    KD_DENORM_MODE_32,
    KD_DENORM_MODE_16_64,
    KD_DX10_CLAMP,
    KD_IEEE_MODE,
    KD_FP16_OVERFLOW,
    KD_TG_SPLIT,
    KD_WORKGROUP_PROCESSOR_MODE,
    KD_MEMORY_ORDERED,
    KD_FORWARD_PROGRESS,
    KD_SHARED_VGPR_COUNT,
    KD_INST_PREF_SIZE,
    KD_LONG_INST_PREF_SIZE,
    KD_ROUND_ROBIN,
    KD_EXCEPTION_INVALID_OP,
    KD_EXCEPTION_DENORM_SRC,
    KD_EXCEPTION_FP_DIV_ZERO,
    KD_EXCEPTION_OVERFLOW,
    KD_EXCEPTION_UNDERFLOW,
    KD_EXCEPTION_INEXACT,
    KD_EXCEPTION_INT_DIV_ZERO,
    KD_FIELD_COUNT,
};

/* How a field's value becomes its bits. */
enum descriptor_form {
    FORM_AS_WRITTEN,
    FORM_VGPR_GRANULES, /* one less than the number of granules */
    FORM_SGPR_GRANULES, /* the same, with the reserved SGPRs added first */
    FORM_QUADS,         /* one less than a quarter */
    FORM_NOT_STORED,    /* it only changes the SGPR count */
};

/* What a field holds when the source leaves it out. The first four stand for themselves. */
enum descriptor_default {
    DEFAULT_REQUIRED = 4,
    DEFAULT_ENABLED_USER_SGPRS,
    DEFAULT_IF_WAVE32,
    DEFAULT_IF_XNACK,
    DEFAULT_IF_TGSPLIT,
    DEFAULT_UNLESS_CUMODE,
};

struct descriptor_row {
    const char *directive;
    uint16_t first_bit; /* of the 64 bytes */
    uint8_t width;
    uint8_t fallback;   /* enum descriptor_default */
    uint8_t form;       /* enum descriptor_form */
    uint8_t user_sgprs; /* that each unit of the value takes */
    bool known_at_once; /* its value cannot wait for a later symbol */
    enum feature needs, lacks;
};

extern const struct descriptor_row descriptor_rows[KD_FIELD_COUNT];

/* KD_FIELD_COUNT if there is none. The search starts at `guess`. */
enum descriptor_field descriptor_field_named(const char *directive, enum descriptor_field guess);
/* The field that a mistyped directive was meant to be, or KD_FIELD_COUNT. */
enum descriptor_field descriptor_field_near(const char *directive);
bool descriptor_has_field(const struct processor *processor, enum descriptor_field field);

/* The largest number that the field's bits hold. */
static inline uint32_t descriptor_field_limit(const struct descriptor_row *row)
{
    return UINT32_MAX >> (32 - row->width);
}

struct kernel {
    struct symbol *entry, *descriptor; /* NAME and NAME.kd */
    struct expr *entry_offset;         /* NAME@rel64 - NAME.kd, which is always left to the linker */
    location where, end;               /* of the block's two directives */
    struct target target;              /* the modes that the defaults follow */
    struct kernel_setting {
        struct expr *expr; /* NULL if the source leaves the field out */
        location where;
    } settings[KD_FIELD_COUNT];
    struct kernel_block *block; /* if a `.kernel` made it */
    enum descriptor_field last_set;
    bool faulty; /* an error was reported, so what follows from it is not */
};

struct kernel *kernel_new(struct program *program, struct name *name, location where);
/* Reports a field that the processor lacks, one stated twice, and a value that it cannot hold. */
void kernel_set(struct program *program, struct kernel *kernel, enum descriptor_field field,
                struct expr *value, location where);
/* Checks the fields against each other, and reports the first fault. */
bool kernel_check(struct program *program, const struct kernel *kernel);
/* Gives a new kernel its wave size, and every setting, from a descriptor's 64 bytes. False if no directives
 * give exactly these bytes, the entry's offset aside; the wave size is set even then. Reports nothing. */
bool kernel_from_bytes(struct program *program, struct kernel *kernel, const uint8_t *bytes);
/* Checks the kernel, and appends NAME.kd to `section` and the kernel to the program. */
void kernel_define(struct program *program, struct section *section, struct kernel *kernel);

/* What the field holds if it is left out; 0 if it is required, or the processor lacks it. */
int64_t kernel_default(struct program *program, const struct kernel *kernel, enum descriptor_field field);
/* The value as written, or else the default. False while it is unknown. */
bool kernel_value(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                  int64_t *value);
/* The number that the descriptor stores for it, which may be too wide for the field. */
bool kernel_stored_value(struct program *program, const struct kernel *kernel, enum descriptor_field field,
                         int64_t *stored);
/* The field's line, or else the kernel's. */
location kernel_where(const struct kernel *kernel, enum descriptor_field field);
unsigned kernel_vgpr_granule(struct program *program, const struct kernel *kernel);
/* How many SGPRs are allocated beyond the kernel's own. False while that is unknown. */
bool kernel_reserved_sgprs(struct program *program, const struct kernel *kernel, int64_t *count);
/* How many it can have of its own. */
int64_t kernel_most_sgprs(struct program *program, const struct kernel *kernel);

/* Flat scratch, the xnack mask and vcc lie in that order after a kernel's own SGPRs, so each reserves those
 * that follow it as well. */
static inline int64_t sgprs_reserved_for(bool vcc, bool xnack_mask, bool flat_scratch)
{
    return flat_scratch ? 6 : xnack_mask ? 4 : 2 * vcc;
}

/* Later processors give every wave all the SGPRs, and their descriptors store no count. */
static inline bool kernel_allocates_sgprs(const struct kernel *kernel)
{
    return !target_has(&kernel->target, FEATURE_WAVE32);
}

/* Whether all three work-item ids come in v0, instead of one in each of v0 to v2. */
static inline bool kernel_packs_workitem_ids(const struct kernel *kernel)
{
    return target_has(&kernel->target, FEATURE_PACKED_WORKITEM_IDS);
}

/* The counts in whole granules, as the descriptor stores them. The SGPRs include the reserved ones, and the
 * VGPRs leave out the shared ones. */
int64_t kernel_allotted_vgprs(struct program *program, const struct kernel *kernel);
int64_t kernel_allotted_sgprs(struct program *program, const struct kernel *kernel);
/* The largest work-group that has room for its VGPRs. */
int64_t kernel_resident_workitems(struct program *program, const struct kernel *kernel);

/* Whether code for one is code for the other, wave size and other modes aside. */
static inline bool is_same_target(const struct target *a, const struct target *b)
{
    return a->processor == b->processor && a->os == b->os && a->xnack == b->xnack && a->sramecc == b->sramecc;
}

/* The 64 bytes, with zero for the entry's offset. */
void kernel_encode(struct program *program, const struct kernel *kernel, uint8_t *bytes);
/* After layout: writes the bytes of an ITEM_DESCRIPTOR into `section->bytes`, with the relocation for its
 * entry. */
void kernel_emit(struct program *program, struct section *section, const struct item *item);

#endif
