/* Programs to and from ELF bytes. The writers take finished programs, and return false after an error. */
#ifndef ELF_OBJECT_H
#define ELF_OBJECT_H

#include "program/program.h"

bool elf_is_object(const void *data, size_t size);

/* An object as a finished program: bytes, symbols and relocations, but no items. NULL after an error.
 *
 * A linked one comes without the linker's tables, but for `.got`. Its symbols count from their sections,
 * hidden ones are global again, and the loader's relocations are absolute ones, in order of offset. */
struct program *elf_read(struct job *job, const char *path, const void *data, size_t size);

bool elf_write_relocatable(const struct program *program, struct buffer *out);
bool elf_link(struct job *job, struct program *const *programs, size_t count, struct buffer *out);

#endif
