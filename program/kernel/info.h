/* A kernel's descriptor together with its metadata. The hardware obeys the one, and a runtime the other. */
#ifndef PROGRAM_KERNEL_INFO_H
#define PROGRAM_KERNEL_INFO_H

#include "program/kernel/kernel.h"
#include "program/metadata/metadata.h"

#define DESCRIPTOR_SUFFIX ".kd"

struct kernel_info {
    struct program *program;
    struct kernel *kernel;
    const char *name;
    const struct metadata_node *metadata; /* its item of `amdhsa.kernels`, or NULL */
};

/* One for each of `program->kernels`, in that order. */
struct kernel_info *find_kernel_infos(struct program *program, struct arena *arena);
/* For a program as it was read from a file, whose descriptors are still bytes. False if `descriptor`, which
 * may be NULL, is none. The kernel has no entry of its own, and no metadata is looked for. */
bool read_kernel_info(struct program *program, struct symbol *descriptor, struct kernel_info *info);

/* 0 for a field that the processor lacks, or whose value is unknown. */
int64_t kernel_field(const struct kernel_info *info, enum descriptor_field field);
unsigned kernel_wave_size(const struct kernel_info *info);

/* The length of NAME if the symbol is called NAME.kd, or else 0. */
size_t described_name_length(const struct symbol *symbol);
/* The symbol NAME.kd for the symbol NAME, or NULL. */
struct symbol *descriptor_for(const struct program *program, const struct symbol *entry);
/* The symbol that a string in the metadata names, or NULL. */
struct symbol *symbol_named(const struct program *program, const char *text);

/* For an item of `.args`: what follows "hidden_" in its kind, or NULL if the caller passes it. */
const char *hidden_argument_kind(const struct metadata_node *argument);

#endif
