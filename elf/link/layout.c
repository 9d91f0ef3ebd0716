/* The order and addresses of the sections, and the segments that load them: one for each set of
 * permissions. The first begins at address 0 with the file's headers, as ROCr demands. */
#include "elf/link/link.h"

enum { PAGE = 4096 };

/* In the order of the file. Within a segment, what takes no room in the file must come last. */
enum rank {
    RANK_NOTE,
    RANK_READ_ONLY,
    RANK_READ_ONLY_ZEROS,
    RANK_CODE,
    RANK_CODE_ZEROS,
    RANK_DATA,
    RANK_DATA_ZEROS,
    RANK_WRITABLE_CODE,
    RANK_WRITABLE_CODE_ZEROS,
    RANK_NOT_LOADED,
    RANK_COUNT,
};

static uint32_t permissions_of(const Elf64_Shdr *header)
{
    return PF_R | (header->sh_flags & SHF_WRITE ? PF_W : 0) | (header->sh_flags & SHF_EXECINSTR ? PF_X : 0);
}

static enum rank rank_of(const Elf64_Shdr *header)
{
    if (!(header->sh_flags & SHF_ALLOC))
        return RANK_NOT_LOADED;
    bool zeros = header->sh_type == SHT_NOBITS;
    switch (permissions_of(header)) {
    case PF_R:
        return header->sh_type == SHT_NOTE ? RANK_NOTE : RANK_READ_ONLY + zeros;
    case PF_R | PF_X:
        return RANK_CODE + zeros;
    case PF_R | PF_W:
        return RANK_DATA + zeros;
    default:
        return RANK_WRITABLE_CODE + zeros;
    }
}

static void order_sections(struct link *link)
{
    struct file_section *tables[] = {link->dynsym.symbols, link->gnu_hash, link->hash,
                                     link->dynsym.strings, link->rela_dyn, link->dynamic};
    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < COUNT_OF(tables); i++) {
            if (tables[i] && rank_of(&tables[i]->header) == rank)
                elf_file_add(&link->file, tables[i]);
        }
        VEC_EACH (output, &link->outputs) {
            if (rank_of(&(*output)->section->header) == rank)
                elf_file_add(&link->file, (*output)->section);
        }
    }
}

/* An empty section stays in the segment before it, so that no segment is empty. */
static bool opens_segment(const Elf64_Shdr *header, uint32_t current_permissions)
{
    return header->sh_flags & SHF_ALLOC && header->sh_size && permissions_of(header) != current_permissions;
}

static bool gets_note_segment(const Elf64_Shdr *header)
{
    return header->sh_flags & SHF_ALLOC && header->sh_type == SHT_NOTE && header->sh_size;
}

static uint32_t count_segments(const struct elf_file *file)
{
    uint32_t count = 3, permissions = PF_R; /* PT_PHDR, the first PT_LOAD and PT_DYNAMIC */
    VEC_EACH (section, &file->sections) {
        const Elf64_Shdr *header = &(*section)->header;
        count += gets_note_segment(header);
        if (opens_segment(header, permissions)) {
            permissions = permissions_of(header);
            count++;
        }
    }
    return count;
}

static void add_segment(struct elf_file *file, uint32_t type, const Elf64_Shdr *span)
{
    *VEC_PUSH(&file->job->arena, &file->segments) = (Elf64_Phdr){
        .p_type = type,
        .p_flags = permissions_of(span),
        .p_offset = span->sh_offset,
        .p_vaddr = span->sh_addr,
        .p_paddr = span->sh_addr,
        .p_filesz = span->sh_size,
        .p_memsz = span->sh_size,
        .p_align = span->sh_addralign,
    };
}

/* On a page of its own in memory, though not in the file. */
static void open_segment(struct elf_file *file, const Elf64_Shdr *first)
{
    const Elf64_Phdr *last = VEC_LAST(&file->segments);
    uint64_t offset =
        round_up(last->p_offset + last->p_filesz, first->sh_addralign < PAGE ? first->sh_addralign : PAGE);
    uint64_t address =
        round_up(round_up(last->p_vaddr + last->p_memsz, PAGE) + offset % PAGE, first->sh_addralign);
    add_segment(
        file, PT_LOAD,
        &(Elf64_Shdr){
            .sh_flags = first->sh_flags, .sh_offset = offset, .sh_addr = address, .sh_addralign = PAGE});
}

static void extend_segment(Elf64_Phdr *segment, Elf64_Shdr *header)
{
    header->sh_addr = round_up(segment->p_vaddr + segment->p_memsz, header->sh_addralign);
    uint64_t start = header->sh_addr - segment->p_vaddr;
    bool in_file =
        header->sh_type != SHT_NOBITS && (header->sh_size || segment->p_filesz == segment->p_memsz);
    header->sh_offset = segment->p_offset + (in_file ? start : segment->p_filesz);
    segment->p_memsz = start + header->sh_size;
    if (in_file)
        segment->p_filesz = segment->p_memsz;
}

static void assign_addresses(struct elf_file *file)
{
    uint64_t table_size = count_segments(file) * sizeof(Elf64_Phdr), start = sizeof(Elf64_Ehdr);
    add_segment(
        file, PT_PHDR,
        &(Elf64_Shdr){.sh_offset = start, .sh_addr = start, .sh_size = table_size, .sh_addralign = 8});
    add_segment(file, PT_LOAD, &(Elf64_Shdr){.sh_size = start + table_size, .sh_addralign = PAGE});
    VEC_EACH (section, &file->sections) {
        Elf64_Shdr *header = &(*section)->header;
        if (opens_segment(header, VEC_LAST(&file->segments)->p_flags))
            open_segment(file, header);
        if (header->sh_flags & SHF_ALLOC)
            extend_segment(VEC_LAST(&file->segments), header);
    }
}

/* Comes before any memory is taken for the contents. */
static bool check_size(const struct elf_file *file)
{
    const Elf64_Phdr *last = VEC_LAST(&file->segments);
    uint64_t size = last->p_vaddr + last->p_memsz;
    const struct file_section *largest = file->sections.at[0];
    VEC_EACH (each, &file->sections) {
        const Elf64_Shdr *header = &(*each)->header;
        size += header->sh_flags & SHF_ALLOC ? 0 : header->sh_size;
        if (header->sh_size + header->sh_addralign > largest->header.sh_size + largest->header.sh_addralign)
            largest = *each;
    }
    return size <= MAX_IMAGE_SIZE ||
           diag_error(&file->job->diags, NO_LOCATION,
                      "the code object would be larger than the limit of 2 GiB; its largest section is '%s'",
                      largest->name);
}

bool link_lay_out(struct link *link)
{
    struct elf_file *file = &link->file;
    order_sections(link);
    assign_addresses(file);
    link_leave_room(link, VEC_LAST(&file->segments));
    if (!check_size(file))
        return false;
    add_segment(file, PT_DYNAMIC, &link->dynamic->header);
    VEC_EACH (section, &file->sections) {
        if (gets_note_segment(&(*section)->header))
            add_segment(file, PT_NOTE, &(*section)->header);
    }
    return true;
}
