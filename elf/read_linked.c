/* Undoes a link, as far as the file tells how, so that linking the program again gives the same tables.
 *
 * PC-relative fields keep no trace of their symbols. Only the code that holds them can tell what they are. */
#include <inttypes.h>
#include <stdlib.h>

#include "base/bisect.h"
#include "elf/read.h"

/* The compilers' lines stay. */
static void remove_linker_signature(struct arena *arena, struct file_section *comment)
{
    static const char signature[] = "Linker: ";
    struct buffer kept = {.arena = arena};
    const char *end = (const char *)comment->data + comment->header.sh_size;
    for (const char *line = comment->data, *next; line < end; line = next) {
        const char *terminator = memchr(line, '\0', (size_t)(end - line));
        next = terminator ? terminator + 1 : end;
        size_t size = (size_t)(next - line);
        if (size < sizeof signature || memcmp(line, signature, sizeof signature - 1) != 0)
            buffer_add(&kept, line, size);
    }
    elf_file_section_fill(comment, &kept);
}

bool undo_section_linking(struct arena *arena, struct file_section *section)
{
    Elf64_Shdr *header = &section->header;
    if (strcmp(section->name, ".comment") == 0 && section->data && !(header->sh_flags & SHF_ALLOC)) {
        remove_linker_signature(arena, section);
        return header->sh_size > 1;
    }
    /* Offsets into the section are settled, so its constants must not be merged again. */
    if (header->sh_flags & (SHF_MERGE | SHF_STRINGS)) {
        header->sh_flags &= ~(uint64_t)(SHF_MERGE | SHF_STRINGS);
        header->sh_entsize = 0;
    }
    if (strcmp(section->name, ".note") == 0)
        return header->sh_size;
    bool lists_versions = header->sh_type >= SHT_GNU_verdef && header->sh_type <= SHT_GNU_versym;
    return !lists_versions && strcmp(section->name, ".relro_padding") != 0 &&
           strcmp(section->name, ".eh_frame_hdr") != 0;
}

void restore_hidden_symbols(struct program *program)
{
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        bool hidden = symbol->visibility == STV_HIDDEN || symbol->visibility == STV_INTERNAL;
        if (!hidden || !symbol->exported || symbol->name->symbol->binding != STB_LOCAL)
            continue;
        symbol->binding = STB_GLOBAL;
        symbol->binding_stated = true;
        symbol->name->symbol = symbol;
    }
}

/* A loaded section, or a symbol in one. */
struct landmark {
    uint64_t address;
    uint64_t rank; /* among those at one address, the highest is preferred */
    struct section *section;
    struct symbol *symbol;
    uint32_t got_slots; /* how many hold this address */
};

typedef VEC(struct landmark) landmark_list;

struct address_map {
    landmark_list sections, symbols;
};

static int compare_landmarks(const void *left, const void *right)
{
    const struct landmark *one = left, *other = right;
    if (one->address != other->address)
        return one->address < other->address ? -1 : 1;
    return one->rank < other->rank ? -1 : one->rank > other->rank;
}

static void sort_landmarks(landmark_list *list)
{
    if (list->count)
        qsort(list->at, list->count, sizeof *list->at, compare_landmarks);
}

/* The last one at or before `address`, or else the first. NULL if there is none at all. */
static struct landmark *landmark_near(const landmark_list *list, uint64_t address)
{
    uint32_t next = 1;
    BISECT(next, list->count, i, list->at[i].address <= address);
    return list->count ? &list->at[next - 1] : NULL;
}

/* Whether a link turns its address into RELATIVE64, and the address surely means this section. */
static bool is_landmark(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_LABEL && symbol->section->flags & SHF_ALLOC &&
           (uint64_t)symbol->value < symbol->section->size &&
           (symbol->binding == STB_LOCAL || symbol->visibility != STV_DEFAULT);
}

static struct address_map map_addresses(struct arena *arena, const struct program *program)
{
    struct address_map map = {0};
    VEC_EACH (each, &program->sections) {
        struct section *section = *each;
        if (section->flags & SHF_ALLOC)
            *VEC_PUSH(arena, &map.sections) =
                (struct landmark){.address = section->address,
                                  .rank = (uint64_t)section->size << 32 | section->index,
                                  .section = section};
    }
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        if (is_landmark(symbol))
            *VEC_PUSH(arena, &map.symbols) =
                (struct landmark){.address = symbol->section->address + (uint64_t)symbol->value,
                                  .rank = (uint64_t)(symbol->binding != STB_LOCAL) << 32 | symbol->index,
                                  .symbol = symbol};
    }
    sort_landmarks(&map.sections);
    sort_landmarks(&map.symbols);
    return map;
}

/* NULL if there is none. The GOT has a slot for each symbol, so slots with one address get its aliases. */
static struct symbol *symbol_at(const struct address_map *map, uint64_t address, bool for_got)
{
    struct landmark *best = landmark_near(&map->symbols, address);
    if (!best || best->address != address)
        return NULL;
    uint32_t taken = for_got ? best->got_slots++ : 0;
    bool has_alias = taken <= best - map->symbols.at && (best - taken)->address == address;
    return has_alias ? (best - taken)->symbol : best->symbol;
}

static void name_target(const struct address_map *map, struct relocation *relocation, bool for_got)
{
    uint64_t address = (uint64_t)relocation->addend;
    relocation->symbol = symbol_at(map, address, for_got);
    relocation->section = relocation->symbol ? NULL : landmark_near(&map->sections, address)->section;
    relocation->addend = relocation->symbol ? 0 : (int64_t)(address - relocation->section->address);
}

static bool read_dynamic_relocation(struct reader *reader, const struct address_map *map,
                                    const struct file_section *table, Elf64_Rela entry)
{
    if (ELF64_R_TYPE(entry.r_info) == RELOC_NONE)
        return true;
    const struct landmark *place = landmark_near(&map->sections, entry.r_offset);
    if (!place || !place->section->bytes || entry.r_offset - place->address >= place->section->size)
        return elf_file_corrupt(&reader->file,
                                "'%s' relocates the address %#" PRIx64 ", which has no contents", table->name,
                                entry.r_offset);
    struct section *section = place->section;
    entry.r_offset -= section->address;
    bool is_relative = ELF64_R_TYPE(entry.r_info) == RELOC_RELATIVE64;
    if (is_relative)
        entry.r_info = ELF64_R_INFO(STN_UNDEF, RELOC_ABS64);
    if (!read_relocation(reader, table, section, entry))
        return false;
    if (is_relative)
        name_target(map, VEC_LAST(&section->relocations), strcmp(section->name->text, ".got") == 0);
    return true;
}

static int compare_offsets(const void *left, const void *right)
{
    const struct relocation *one = left, *other = right;
    return one->offset < other->offset ? -1 : one->offset > other->offset;
}

bool read_dynamic_relocations(struct reader *reader)
{
    struct address_map map = map_addresses(reader->arena, reader->program);
    VEC_EACH (each, &reader->file.sections) {
        const Elf64_Shdr *header = &(*each)->header;
        if (header->sh_type == SHT_RELR)
            return diag_error(&reader->file.job->diags, NO_LOCATION,
                              "'%s' has packed relocations, which the GPU's loader does not apply; "
                              "link it without --pack-dyn-relocs",
                              reader->file.path);
        /* Those that --emit-relocs keeps are not loaded, and were applied already. */
        if ((header->sh_type != SHT_RELA && header->sh_type != SHT_REL) || !(header->sh_flags & SHF_ALLOC))
            continue;
        for (uint64_t index = 0; index < header->sh_size / header->sh_entsize; index++) {
            if (!read_dynamic_relocation(reader, &map, *each, relocation_entry_at(*each, index)))
                return false;
        }
    }
    VEC_EACH (each, &reader->program->sections) {
        if ((*each)->relocations.count)
            qsort((*each)->relocations.at, (*each)->relocations.count, sizeof(struct relocation),
                  compare_offsets);
    }
    return true;
}
