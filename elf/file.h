/* An ELF file as plain records in the arena: what its header says, its sections and its segments.
 *
 * Only elf_file_read and elf_file_write hold a libelf handle, so the rest of elf/ has nothing to release. */
#ifndef ELF_FILE_H
#define ELF_FILE_H

#include <libelf.h>

#include "base/round.h"
#include "program/program.h"

#define BITCODE_MAGIC "BC\xc0\xde"

enum { SHN_AMDGPU_LDS = 0xff00 };

/* Extended section numbers are not supported. Within this size, any 32-bit distance is in range. */
enum { MAX_SECTIONS = SHN_LORESERVE - 1, MAX_IMAGE_SIZE = INT32_MAX };

struct file_section {
    const char *name;
    Elf64_Shdr header;
    const void *data; /* NULL for SHT_NOBITS */
    Elf_Type element; /* what `data` is an array of, in the host's byte order */
    uint32_t index;
};

struct elf_file {
    struct job *job;
    const char *path; /* for messages */
    uint16_t type;    /* ET_ */
    struct target target;
    VEC(struct file_section *) sections; /* by index, so the first is the null section */
    VEC(Elf64_Phdr) segments;
};

/* Comes before each use of libelf, on any thread. */
void libelf_start(void);
/* After that use has failed and its handles are ended: leaves the job if the cause was a lack of memory. */
void libelf_check_memory(struct job *job);

/* A file that holds only the null section. */
struct elf_file elf_file_new(struct job *job, const char *path, uint16_t type, const struct target *target);
/* A section that belongs to no file yet. */
struct file_section *elf_file_section_new(struct arena *arena, const char *name, uint32_t type,
                                          uint64_t flags, uint64_t alignment);
/* The same, for a type whose elements the ELF standard fixes. */
struct file_section *elf_file_table_new(struct arena *arena, const char *name, uint32_t type, uint64_t flags);
/* Gives `section` the next index, and returns it. */
struct file_section *elf_file_add(struct elf_file *file, struct file_section *section);

/* Appends the file to `out`. A section whose `sh_offset` is still 0 goes after those that have a place. */
bool elf_file_write(struct elf_file *file, struct buffer *out);

/* Reads a file of any type, but not its segments. Each section's name and data are then safe to use. */
bool elf_file_read(struct job *job, const char *path, const void *data, size_t size, struct elf_file *file);
/* Reports a fault of the file, and returns false. */
bool report_corrupt(struct job *job, const char *path, const char *format, ...) PRINTF_LIKE(3);
#define elf_file_corrupt(file, ...) report_corrupt((file)->job, (file)->path, __VA_ARGS__)
/* NULL unless `index` is that of a section of this type. */
const struct file_section *elf_file_section_of_type(const struct elf_file *file, uint64_t index,
                                                    uint32_t type);
/* NULL unless `strings` is a table with a string at `offset`. */
const char *elf_file_string(const struct file_section *strings, uint64_t offset);

/* Adds `text` to a string table, and returns its offset. The empty string is at 0. */
uint32_t string_table_add(struct buffer *table, const char *text);
void elf_file_section_fill(struct file_section *section, const struct buffer *contents);

#endif
