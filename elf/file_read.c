/* Bytes to an `elf_file`. Nothing in the file is trusted, and the memory taken is in line with its size. */
#include <inttypes.h>

#include "elf/header.h"
#include "elf/object.h"

bool elf_is_object(const void *data, size_t size)
{
    return size >= SELFMAG && memcmp(data, ELFMAG, SELFMAG) == 0;
}

bool report_corrupt(struct job *job, const char *path, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *problem = arena_vformat(&job->arena, format, arguments);
    va_end(arguments);
    return diag_error(&job->diags, NO_LOCATION, "'%s' is corrupt: %s", path, problem);
}

const struct file_section *elf_file_section_of_type(const struct elf_file *file, uint64_t index,
                                                    uint32_t type)
{
    bool found = index < file->sections.count && file->sections.at[index]->header.sh_type == type;
    return found ? file->sections.at[index] : NULL;
}

const char *elf_file_string(const struct file_section *strings, uint64_t offset)
{
    return strings && offset < strings->header.sh_size ? (const char *)strings->data + offset : NULL;
}

static bool lies_within(uint64_t offset, uint64_t length, uint64_t size)
{
    return offset <= size && length <= size - offset;
}

static bool check_identity(const struct elf_file *file, const uint8_t *data, size_t size)
{
    struct diags *diags = &file->job->diags;
    if (size >= strlen(BITCODE_MAGIC) && memcmp(data, BITCODE_MAGIC, strlen(BITCODE_MAGIC)) == 0)
        return diag_error(diags, NO_LOCATION,
                          "'%s' holds LLVM bitcode, not machine code; finish compiling or linking it first",
                          file->path);
    if (!elf_is_object(data, size))
        return diag_error(diags, NO_LOCATION, "'%s' is not an ELF file", file->path);
    if (size < sizeof(Elf64_Ehdr))
        return elf_file_corrupt(file, "it ends after %zu bytes, inside the ELF header", size);
    if (data[EI_CLASS] != ELFCLASS64 || data[EI_DATA] != ELFDATA2LSB)
        return diag_error(diags, NO_LOCATION, "'%s' is not for an AMD GPU: expected 64-bit little-endian ELF",
                          file->path);
    if (data[EI_VERSION] != EV_CURRENT)
        return elf_file_corrupt(file, "its ELF version is %u, expected %d", data[EI_VERSION], EV_CURRENT);
    return true;
}

static bool check_section_table(const struct elf_file *file, const Elf64_Ehdr *header, size_t size)
{
    if (!header->e_shoff)
        return elf_file_corrupt(file, "it has no section headers");
    if (!header->e_shnum || header->e_shnum > MAX_SECTIONS)
        return diag_error(&file->job->diags, NO_LOCATION, "'%s' has more sections than the limit of %d",
                          file->path, MAX_SECTIONS);
    if (header->e_shentsize != sizeof(Elf64_Shdr))
        return elf_file_corrupt(file, "its section headers have %u bytes each, expected %zu",
                                header->e_shentsize, sizeof(Elf64_Shdr));
    if (!lies_within(header->e_shoff, header->e_shnum * sizeof(Elf64_Shdr), size))
        return elf_file_corrupt(file, "its section headers reach past the end of the file; is it truncated?");
    return true;
}

static bool has_data(const Elf64_Shdr *header)
{
    return header->sh_type != SHT_NOBITS && header->sh_type != SHT_NULL;
}

static bool read_data(const struct elf_file *file, Elf_Scn *handle, struct file_section *section)
{
    size_t size = section->header.sh_size;
    Elf_Data *data = section->element == ELF_T_BYTE ? elf_rawdata(handle, NULL) : elf_getdata(handle, NULL);
    if (!data || data->d_size != size)
        return elf_file_corrupt(file, "section %u cannot be read: %s", section->index, elf_errmsg(-1));
    section->data = arena_copy(&file->job->arena, data->d_buf, size);
    if (section->header.sh_type == SHT_STRTAB && size && ((const char *)section->data)[size - 1])
        return elf_file_corrupt(file, "the last string of section %u has no end", section->index);
    return true;
}

/* `unclaimed` is what the sections so far have left of the file's `size`. */
static bool read_section(struct elf_file *file, Elf *elf, size_t size, size_t *unclaimed)
{
    uint32_t index = file->sections.count;
    Elf_Scn *handle = elf_getscn(elf, index);
    const Elf64_Shdr *unaligned = elf64_getshdr(handle);
    if (!unaligned)
        return elf_file_corrupt(file, "the header of section %u cannot be read: %s", index, elf_errmsg(-1));
    Elf64_Shdr header;
    memcpy(&header, (const void *)unaligned, sizeof header);
    struct file_section *section =
        elf_file_add(file, elf_file_table_new(&file->job->arena, "", header.sh_type, 0));
    uint64_t entry_size = section->header.sh_entsize;
    section->header = header;
    if (header.sh_addralign & (header.sh_addralign - 1))
        return elf_file_corrupt(file, "the alignment of section %u is %" PRIu64 ", not a power of two", index,
                                header.sh_addralign);
    if (!has_data(&header))
        return true;
    if (!lies_within(header.sh_offset, header.sh_size, size))
        return elf_file_corrupt(file, "section %u reaches past the end of the file", index);
    if (header.sh_size > *unclaimed)
        return elf_file_corrupt(file, "its sections overlap");
    *unclaimed -= header.sh_size;
    if (entry_size && (header.sh_entsize != entry_size || header.sh_size % entry_size))
        return elf_file_corrupt(file, "section %u is not a table of %" PRIu64 "-byte entries", index,
                                entry_size);
    return read_data(file, handle, section);
}

static bool name_sections(struct elf_file *file, uint32_t names_index)
{
    const struct file_section *names = elf_file_section_of_type(file, names_index, SHT_STRTAB);
    if (!names)
        return elf_file_corrupt(file, "section %u should hold the section names, but is no string table",
                                names_index);
    VEC_EACH (section, &file->sections) {
        (*section)->name = elf_file_string(names, (*section)->header.sh_name);
        if (!(*section)->name)
            return elf_file_corrupt(file, "the name of section %u lies outside the string table",
                                    (*section)->index);
    }
    return true;
}

static bool read_file(struct elf_file *file, Elf *elf, size_t size)
{
    const Elf64_Ehdr *unaligned = elf64_getehdr(elf);
    if (!unaligned)
        return elf_file_corrupt(file, "its header cannot be read: %s", elf_errmsg(-1));
    Elf64_Ehdr header;
    memcpy(&header, (const void *)unaligned, sizeof header);
    file->type = header.e_type;
    if (!header_to_target(&header, file) || !check_section_table(file, &header, size))
        return false;
    for (size_t unclaimed = size; file->sections.count < header.e_shnum;) {
        if (!read_section(file, elf, size, &unclaimed))
            return false;
    }
    return name_sections(file, header.e_shstrndx);
}

/* Ends `elf`, even when the arena runs out and jumps away. */
static bool read_and_end(struct elf_file *file, Elf *elf, size_t size)
{
    struct arena *arena = &file->job->arena;
    jmp_buf *outer = arena->on_exhaustion, here;
    if (setjmp(here)) {
        elf_end(elf);
        arena->on_exhaustion = outer;
        arena_exhausted(arena);
    }
    arena->on_exhaustion = &here;
    bool read = read_file(file, elf, size);
    arena->on_exhaustion = outer;
    elf_end(elf);
    return read;
}

bool elf_file_read(struct job *job, const char *path, const void *data, size_t size, struct elf_file *file)
{
    *file = elf_file_new(job, path, ET_NONE, &(struct target){0});
    if (!check_identity(file, data, size))
        return false;
    libelf_start();
    Elf *elf = elf_memory((char *)data, size);
    if (elf && read_and_end(file, elf, size))
        return true;
    libelf_check_memory(job);
    return elf ? false : elf_file_corrupt(file, "its header cannot be read: %s", elf_errmsg(-1));
}
