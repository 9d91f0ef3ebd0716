/* The order and addresses of the sections, and the segments that load them: one for each set of
 * permissions. The first begins at address 0 with the file's headers, as ROCr demands.
 *
 * If that misses an address that a section states, each such section gets a segment of its own. They move
 * together, by whole pages, to make room for the tables before them. */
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

static void add_section(struct link *link, struct file_section *section, uint64_t stated_address)
{
    section->header.sh_addr = stated_address; /* until assign_addresses */
    elf_file_add(&link->file, section);
}

static void order_sections(struct link *link, bool as_stated)
{
    struct file_section *tables[] = {link->dynsym.symbols, link->gnu_hash, link->hash,
                                     link->dynsym.strings, link->rela_dyn, link->dynamic};
    for (enum rank rank = 0; rank < RANK_COUNT; rank++) {
        for (uint32_t i = 0; as_stated && rank == RANK_CODE && i < link->anchored.count; i++)
            add_section(link, link->anchored.at[i]->section, link->anchored.at[i]->stated_address);
        for (size_t i = 0; i < COUNT_OF(tables); i++) {
            if (tables[i] && rank_of(&tables[i]->header) == rank)
                add_section(link, tables[i], 0);
        }
        VEC_EACH (output, &link->outputs) {
            if (rank_of(&(*output)->section->header) == rank && !(as_stated && (*output)->anchor))
                add_section(link, (*output)->section, 0);
        }
    }
}

/* `admitted` holds the permissions of the sections that may join the open segment; 0 for none. An empty
 * section stays in the segment before it, so that no segment is empty. */
static bool opens_segment(const Elf64_Shdr *header, uint32_t *admitted)
{
    if (!(header->sh_flags & SHF_ALLOC) || !header->sh_size ||
        (!header->sh_addr && permissions_of(header) == *admitted))
        return false;
    *admitted = header->sh_addr ? 0 : permissions_of(header);
    return true;
}

static bool gets_note_segment(const Elf64_Shdr *header)
{
    return header->sh_flags & SHF_ALLOC && header->sh_type == SHT_NOTE && header->sh_size;
}

static uint32_t count_segments(const struct elf_file *file)
{
    uint32_t count = 3, admitted = PF_R; /* PT_PHDR, the first PT_LOAD and PT_DYNAMIC */
    VEC_EACH (section, &file->sections) {
        const Elf64_Shdr *header = &(*section)->header;
        count += gets_note_segment(header) + opens_segment(header, &admitted);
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

/* The least number from `start` on that leaves the same remainder as `like`. */
static uint64_t next_like(uint64_t start, uint64_t like, uint64_t modulus)
{
    return start + (like - start) % modulus;
}

/* What to add to every stated address, so that `first` follows the tables. */
static uint64_t find_shift(const struct link *link, const Elf64_Shdr *first)
{
    const Elf64_Phdr *tables = VEC_LAST(&link->file.segments);
    uint64_t start = round_up(tables->p_vaddr + tables->p_memsz, permissions_of(first) == PF_R ? 1 : PAGE);
    uint64_t step = PAGE;
    VEC_EACH (output, &link->anchored) {
        if (step < (*output)->section->header.sh_addralign)
            step = (*output)->section->header.sh_addralign;
    }
    return next_like(start, first->sh_addr, step) - first->sh_addr;
}

static void add_load(struct elf_file *file, const Elf64_Shdr *first, uint64_t offset, uint64_t address)
{
    add_segment(
        file, PT_LOAD,
        &(Elf64_Shdr){
            .sh_flags = first->sh_flags, .sh_offset = offset, .sh_addr = address, .sh_addralign = PAGE});
}

static void open_stated_segment(struct elf_file *file, const Elf64_Shdr *first, uint64_t address)
{
    const Elf64_Phdr *last = VEC_LAST(&file->segments);
    add_load(file, first, next_like(last->p_offset + last->p_filesz, address, PAGE), address);
}

/* On a page of its own in memory, though not in the file. */
static void open_segment(struct elf_file *file, const Elf64_Shdr *first)
{
    const Elf64_Phdr *last = VEC_LAST(&file->segments);
    uint64_t offset =
        round_up(last->p_offset + last->p_filesz, first->sh_addralign < PAGE ? first->sh_addralign : PAGE);
    uint64_t address =
        round_up(round_up(last->p_vaddr + last->p_memsz, PAGE) + offset % PAGE, first->sh_addralign);
    add_load(file, first, offset, address);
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

static void assign_addresses(struct link *link)
{
    struct elf_file *file = &link->file;
    uint64_t table_size = count_segments(file) * sizeof(Elf64_Phdr), start = sizeof(Elf64_Ehdr);
    add_segment(
        file, PT_PHDR,
        &(Elf64_Shdr){.sh_offset = start, .sh_addr = start, .sh_size = table_size, .sh_addralign = 8});
    add_segment(file, PT_LOAD, &(Elf64_Shdr){.sh_size = start + table_size, .sh_addralign = PAGE});
    uint32_t admitted = PF_R;
    uint64_t shift = 0;
    VEC_EACH (section, &file->sections) {
        Elf64_Shdr *header = &(*section)->header;
        const bool opens = opens_segment(header, &admitted);
        if (header->sh_addr && *section == link->anchored.at[0]->section)
            shift = find_shift(link, header);
        if (header->sh_addr)
            open_stated_segment(file, header, header->sh_addr + shift);
        else if (opens)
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

static void place_sections(struct link *link, bool as_stated)
{
    link->file.sections.count = 1;
    link->file.segments.count = 0;
    order_sections(link, as_stated);
    assign_addresses(link);
}

static bool misses_stated_address(const struct link *link)
{
    VEC_EACH (output, &link->anchored) {
        if ((*output)->section->header.sh_addr != (*output)->stated_address)
            return true;
    }
    return false;
}

bool link_lay_out(struct link *link)
{
    struct elf_file *file = &link->file;
    place_sections(link, false);
    if (misses_stated_address(link))
        place_sections(link, true);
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
