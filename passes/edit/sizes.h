/* Keeps kernel descriptors and metadata true to what the passes took. A size that already fits stays as it
 * is. */
#ifndef PASSES_EDIT_SIZES_H
#define PASSES_EDIT_SIZES_H

#include "passes/edit/demands.h"
#include "program/kernel/info.h"

/* After the last edit, and before program_finish. */
void raise_sizes(struct program *program);
/* Before linking: raises the descriptors for the managed functions that one input's kernels call in another.
 * `programs[i]` is the code of the finished `inputs[i]`: the same program for a source, and a lifted copy for
 * an object. NULL if there is no such function. */
struct raiser *raise_linked_sizes(struct program *const *inputs, struct program *const *programs,
                                  size_t count, struct arena *arena);
/* After that, for a block of one program's metadata, which may describe another's kernel. Returns whether it
 * changed. */
bool raise_metadata(struct raiser *raiser, const struct program *program, const struct metadata_node *root);

/* The rest is shared within this folder. */

/* If the processor has the field. */
void raise_field(const struct kernel_info *info, enum descriptor_field field, int64_t least);
/* PAL's metadata and Mesa's headers. */
void raise_graphics_sizes(struct program *program, struct demands *demands);
/* Those forms are raised only within a source, so this reports a call to managed code in another input. */
void refuse_linked_graphics(const struct program *program, const struct demands *demands);
/* If the map has the key. Returns whether its number changed. */
bool raise_number(const struct metadata_node *map, const char *key, uint64_t least);

#endif
