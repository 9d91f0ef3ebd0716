/* A kernel with all that has to agree for it to run: its code, its descriptor and its metadata. */
#ifndef PASSES_CHECKS_CHECKED_H
#define PASSES_CHECKS_CHECKED_H

#include <inttypes.h>

#include "passes/flow/stack_depth.h"
#include "passes/flow/usage.h"
#include "program/kernel/info.h"

struct checked_kernel {
    struct kernel_info info;
    struct diags *diags;

    /* From the entry to the end of its `.size`, or else to the next function. */
    const struct item *first, *end;
    bool has_code; /* its label is in this program */
    struct usage usage;
    struct stack_depth callees_stack;
    const struct routine *routine; /* its first, if the call graph was built */
    const bool *is_run;            /* by routine from that one; NULL if all of its code counts */
    bool is_guess;                 /* the usage includes that of functions which it may never call */

    bool lacks_end, lacks_arguments; /* as was reported */
};

struct checked_kernels {
    VEC(struct checked_kernel) all;
    struct checked_kernel **of_symbol; /* by the index of an entry or a descriptor */
};

struct checked_kernels find_checked_kernels(struct program *program, struct arena *arena);

/* The instruction that first names an SGPR in address order, if that reads it; else NULL. */
const struct item *first_reader(const struct checked_kernel *checked, unsigned reg);
/* A note at the field's line, or at the kernel's if the field is left out. */
void note_field(const struct checked_kernel *checked, enum descriptor_field field);

/* The level of using what is not the kernel's own. */
static inline enum fault_level trespass_level(const struct checked_kernel *checked)
{
    return checked->is_guess ? LEVEL_DOUBT : LEVEL_HARM;
}

static inline bool is_own(const struct checked_kernel *checked, const struct item *item)
{
    return (uintptr_t)item - (uintptr_t)checked->first < (uintptr_t)checked->end - (uintptr_t)checked->first;
}

static inline bool is_hidden(const struct symbol *symbol)
{
    return symbol->visibility == STV_HIDDEN || symbol->visibility == STV_INTERNAL;
}

static inline const char *directive_of(enum descriptor_field field)
{
    return descriptor_rows[field].directive;
}

#define EACH_INSTRUCTION(each, checked)                                                                      \
    for (const struct item *each = (checked)->first; each < (checked)->end; each++)                          \
        if (each->kind == ITEM_INSTRUCTION)

/* ---- The checks, by file. Those that take a function follow its flow graph. ---- */

/* addresses.c */
void check_addresses(struct program *program);

/* arguments.c */
void check_argument_layout(struct diags *diags, const struct metadata_node *entry, struct arena *arena);
void check_argument_pointer(struct checked_kernel *checked);
/* The global pointer that starts at this byte of the arguments, or NULL. */
const struct metadata_node *pointer_argument_at(const struct checked_kernel *checked, int64_t offset);
/* Hidden ones do not count. */
bool has_arguments(const struct checked_kernel *checked);

/* callees.c: makes each kernel's usage that of all the code that it is known to reach, and checks its
 * registers and memory. */
void check_usage(struct program *program, const struct checked_kernels *kernels, bool is_thorough,
                 struct arena *arena);

/* ending.c */
void check_last_instruction(struct checked_kernel *checked);
void check_paths_end(const struct checked_kernel *checked, const struct function *function);

/* entry.c */
void check_entry(const struct checked_kernel *checked, const struct symbol *entry);
void check_placement(const struct checked_kernel *checked);
void check_exports(struct program *program, const struct kernel *kernel);

/* inputs.c */
void check_inputs(const struct checked_kernel *checked, const struct function *function);

/* limits.c */
void check_segments(const struct checked_kernel *checked);
void check_limits(const struct checked_kernel *checked);

/* memory.c */
void check_lds(const struct checked_kernel *checked);
int64_t allotted_scratch(const struct checked_kernel *checked);
void check_constant_addresses(const struct checked_kernel *checked, const struct function *function);

/* metadata.c */
void check_metadata_root(struct program *program, const struct metadata_node *root);
void check_workgroup_size(struct diags *diags, const struct metadata_node *entry);
void check_workgroup_fits(const struct checked_kernel *checked);
void check_metadata_agrees(const struct checked_kernel *checked);

/* names.c */
void check_names(struct job *job, struct program *const *programs, size_t count, struct arena *arena);

/* overlaps.c */
void check_overlaps(struct program *program);

/* registers.c */
void check_registers(const struct checked_kernel *checked);

/* scratch.c */
void check_scratch(const struct checked_kernel *checked);

/* unset.c: returns whether the kernel's SGPRs have drawn a message. */
bool check_unset_reads(const struct checked_kernel *checked, const struct function *function);
/* A note at each field that sets up registers, which says where they are. */
struct presets;
void note_presets(const struct checked_kernel *checked, const struct presets *presets);

/* wave_size.c */
void check_wave_size(const struct checked_kernel *checked);
/* An instruction for the other wave size, among all that a routine is known to lead to. */
struct foreign_code {
    const struct item *item;
    bool is_managed;
};
/* By routine, for a kernel with that many lanes. */
const struct foreign_code *find_foreign_code(const struct call_graph *graph, unsigned lanes);
void check_callees_wave_size(const struct checked_kernel *checked, const struct foreign_code *code);

#endif
