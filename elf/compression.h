/* zlib and zstd, for bundles and for debug sections. libelf knows zstd only from release 0.189. */
#ifndef ELF_COMPRESSION_H
#define ELF_COMPRESSION_H

#include "elf/bundle/bundle.h"
#include "elf/file.h"
#include "elf/object.h"

struct method {
    char name[8];
    uint32_t best_ratio; /* that the format allows */
    /* Expands the stream at the front of `packed`, and cuts both sizes to what it used. Returns what went
     * wrong, or NULL. */
    const char *(*expand)(struct arena *arena, struct span *packed, uint8_t *plain, size_t *size);
    struct span (*compress)(struct arena *arena, struct span plain, bool tightly);
};

/* NULL for COMPRESSION_NONE, and for a number that stands for nothing. */
const struct method *compression_method(uint64_t compression);

/* Gives a section with SHF_COMPRESSED its plain contents. Returns false after an error. */
bool image_expand_section(const struct elf_file *file, struct file_section *section);
/* Those that become smaller. */
void image_compress_debug_sections(struct elf_file *file, enum compression compression);

#endif
