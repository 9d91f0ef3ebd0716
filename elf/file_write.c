/* An `elf_file` to bytes. libelf writes only to a descriptor, so the file passes through one in memory.
 *
 * The layout is ours, so the size is known beforehand, and the arena, which may jump away, is not used while
 * the descriptor and the handle are open. */
#define _GNU_SOURCE /* NOLINT: for memfd_create */

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "elf/header.h"

/* A section that is not loaded needs no more in the file, whatever its address would. */
enum { LARGEST_FILE_ALIGNMENT = 4096 };

static struct file_section *add_section_names(struct elf_file *file)
{
    struct arena *arena = &file->job->arena;
    struct file_section *table = elf_file_add(file, elf_file_table_new(arena, ".shstrtab", SHT_STRTAB, 0));
    struct buffer names = {.arena = arena};
    VEC_EACH (section, &file->sections)
        (*section)->header.sh_name = string_table_add(&names, (*section)->name);
    elf_file_section_fill(table, &names);
    return table;
}

static uint64_t end_in_file(const Elf64_Shdr *header)
{
    return header->sh_offset + (header->sh_type == SHT_NOBITS ? 0 : header->sh_size);
}

/* Returns the place of the section headers. ROCr takes their end for the end of the file. */
static uint64_t assign_offsets(struct elf_file *file)
{
    uint64_t end = sizeof(Elf64_Ehdr) + file->segments.count * sizeof(Elf64_Phdr);
    for (uint32_t index = 1; index < file->sections.count; index++) {
        Elf64_Shdr *header = &file->sections.at[index]->header;
        uint64_t alignment = header->sh_addralign;
        if (!header->sh_offset)
            header->sh_offset =
                round_up(end, alignment < LARGEST_FILE_ALIGNMENT ? alignment : LARGEST_FILE_ALIGNMENT);
        if (end < end_in_file(header))
            end = end_in_file(header);
    }
    return round_up(end, sizeof(Elf64_Off));
}

static bool put_section(Elf *elf, const struct file_section *section)
{
    errno = 0;
    Elf_Scn *handle = elf_newscn(elf);
    if (errno == ENOMEM && elf_errno()) /* libelf then returns a section that is half made */
        return false;
    Elf64_Shdr *header = elf64_getshdr(handle);
    Elf_Data *data = elf_newdata(handle);
    if (!header || !data)
        return false;
    *header = section->header;
    *data = (Elf_Data){.d_buf = (void *)section->data,
                       .d_type = section->element,
                       .d_version = EV_CURRENT,
                       .d_size = section->header.sh_size,
                       .d_align = 1};
    return true;
}

static bool put_image(Elf *elf, const struct elf_file *file, uint64_t section_headers, uint32_t names_index)
{
    Elf64_Ehdr *header = elf64_newehdr(elf);
    if (!header)
        return false;
    header_from_target(&file->target, header);
    header->e_type = file->type;
    header->e_shoff = section_headers;
    header->e_shstrndx = (Elf64_Half)names_index;
    if (file->segments.count) {
        header->e_phoff = sizeof *header;
        Elf64_Phdr *segments = elf64_newphdr(elf, file->segments.count);
        if (!segments)
            return false;
        memcpy(segments, file->segments.at, file->segments.count * sizeof *segments);
    }
    for (uint32_t index = 1; index < file->sections.count; index++) {
        if (!put_section(elf, file->sections.at[index]))
            return false;
    }
    /* Permissive, since a source may state an entry size that does not divide its section. */
    elf_flagelf(elf, ELF_C_SET, ELF_F_LAYOUT | ELF_F_PERMISSIVE);
    return elf_update(elf, ELF_C_WRITE) >= 0;
}

static bool read_back(int descriptor, char *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(descriptor, bytes + done, size - done, (off_t)done);
        if (count <= 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool elf_file_write(struct elf_file *file, struct buffer *out)
{
    struct diags *diags = &file->job->diags;
    uint32_t names_index = add_section_names(file)->index;
    if (file->sections.count > MAX_SECTIONS)
        return diag_error(diags, NO_LOCATION, "the output would have %u sections; the limit is %d",
                          file->sections.count, MAX_SECTIONS);
    uint64_t section_headers = assign_offsets(file);
    uint64_t size = section_headers + file->sections.count * sizeof(Elf64_Shdr);
    if (size > MAX_IMAGE_SIZE)
        return diag_error(diags, NO_LOCATION, "the output would be larger than the limit of 2 GiB");
    char *bytes = buffer_extend(out, size);

    int descriptor = memfd_create("gfxas", MFD_CLOEXEC);
    if (descriptor < 0)
        return diag_error(diags, NO_LOCATION, "cannot make a file in memory: %s", strerror(errno));
    libelf_start();
    Elf *elf = elf_begin(descriptor, ELF_C_WRITE, NULL);
    const char *problem = NULL;
    if (!put_image(elf, file, section_headers, names_index))
        problem = elf_errmsg(-1);
    else if (!read_back(descriptor, bytes, size))
        problem = strerror(errno);
    elf_end(elf);
    close(descriptor);
    if (!problem)
        return true;
    libelf_check_memory(file->job);
    return diag_error(diags, NO_LOCATION, "cannot build the ELF file: %s", problem);
}
