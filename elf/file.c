/* Building an ELF file in memory. */
#include "elf/file.h"

#include <errno.h>
#include <pthread.h>

/* The standard tables. */
static const struct {
    uint32_t type;
    Elf_Type element;
    uint8_t entry_size, alignment;
} tables[] = {
    {SHT_SYMTAB, ELF_T_SYM, sizeof(Elf64_Sym), 8},  {SHT_DYNSYM, ELF_T_SYM, sizeof(Elf64_Sym), 8},
    {SHT_RELA, ELF_T_RELA, sizeof(Elf64_Rela), 8},  {SHT_REL, ELF_T_REL, sizeof(Elf64_Rel), 8},
    {SHT_DYNAMIC, ELF_T_DYN, sizeof(Elf64_Dyn), 8}, {SHT_GROUP, ELF_T_WORD, sizeof(Elf64_Word), 4},
    {SHT_HASH, ELF_T_WORD, sizeof(Elf64_Word), 4},  {SHT_GNU_HASH, ELF_T_GNUHASH, 0, 8},
};

static void state_version(void)
{
    elf_version(EV_CURRENT);
}

void libelf_start(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT; /* libelf keeps the version in a global of its own */
    pthread_once(&once, state_version);
    errno = 0;
}

void libelf_check_memory(struct job *job)
{
    if (errno == ENOMEM)
        arena_exhausted(&job->arena);
}

struct elf_file elf_file_new(struct job *job, const char *path, uint16_t type, const struct target *target)
{
    struct elf_file file = {.job = job, .path = path, .type = type, .target = *target};
    elf_file_add(&file, elf_file_section_new(&job->arena, "", SHT_NULL, 0, 0));
    return file;
}

struct file_section *elf_file_section_new(struct arena *arena, const char *name, uint32_t type,
                                          uint64_t flags, uint64_t alignment)
{
    struct file_section *section = ARENA_NEW(arena, struct file_section);
    section->name = name;
    section->header = (Elf64_Shdr){.sh_type = type, .sh_flags = flags, .sh_addralign = alignment};
    section->element = ELF_T_BYTE;
    return section;
}

struct file_section *elf_file_table_new(struct arena *arena, const char *name, uint32_t type, uint64_t flags)
{
    struct file_section *section = elf_file_section_new(arena, name, type, flags, 1);
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (tables[i].type != type)
            continue;
        section->element = tables[i].element;
        section->header.sh_entsize = tables[i].entry_size;
        section->header.sh_addralign = tables[i].alignment;
    }
    return section;
}

struct file_section *elf_file_add(struct elf_file *file, struct file_section *section)
{
    section->index = file->sections.count;
    return *VEC_PUSH(&file->job->arena, &file->sections) = section;
}

void elf_file_section_fill(struct file_section *section, const struct buffer *contents)
{
    section->data = contents->data;
    section->header.sh_size = contents->size;
}

uint32_t string_table_add(struct buffer *table, const char *text)
{
    if (!table->size)
        buffer_add_char(table, '\0');
    if (!*text)
        return 0;
    size_t offset = table->size;
    buffer_add(table, text, strlen(text) + 1);
    return (uint32_t)offset;
}
