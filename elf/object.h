/* Programs to and from ELF bytes. The writers take finished programs, and return false after an error. */
#ifndef ELF_OBJECT_H
#define ELF_OBJECT_H

#include "program/placement.h"

bool elf_is_object(const void *data, size_t size);

/* An object as a finished program: bytes, symbols and relocations, but no items. NULL after an error.
 *
 * A linked one comes without the linker's tables, but for `.got`. Its symbols count from their sections,
 * hidden ones are global again, and the loader's relocations are absolute ones, in order of offset. */
struct program *elf_read(struct job *job, const char *path, const void *data, size_t size);

/* By their numbers in the header of a compressed section. */
enum compression { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_ZSTD };

struct build_id {
    enum build_id_style { BUILD_ID_NONE, BUILD_ID_HASH, BUILD_ID_RANDOM, BUILD_ID_GIVEN } style;
    uint32_t size;        /* at most 20 for a hash */
    const uint8_t *bytes; /* for BUILD_ID_GIVEN */
};

struct elf_options {
    enum compression compression; /* of the debug sections */
    struct build_id build_id;     /* of a linked file */
    placement_list *placements;   /* if not NULL, a link adds its inputs' code to it */
};

bool elf_write_relocatable(const struct program *program, const struct elf_options *options,
                           struct buffer *out);
bool elf_link(struct job *job, struct program *const *programs, size_t count,
              const struct elf_options *options, struct buffer *out);

/* Also marks as `needed` each program that defines a symbol which a needed one lacks. */
void elf_mark_needed(struct arena *arena, struct program *const *programs, uint32_t count, bool *needed);

#endif
