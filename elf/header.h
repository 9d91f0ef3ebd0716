/* A target to and from the fields of an ELF header. */
#ifndef ELF_HEADER_H
#define ELF_HEADER_H

#include "elf/file.h"

/* The processor that `e_flags` names, or NULL. */
const struct processor *header_processor(uint32_t flags);

void header_from_target(const struct target *target, Elf64_Ehdr *header);
/* Sets `file->target`, or reports why the file is not one for a supported GPU. The header does not hold
 * the wave size and the other modes, so they get their defaults. */
bool header_to_target(const Elf64_Ehdr *header, struct elf_file *file);

#endif
