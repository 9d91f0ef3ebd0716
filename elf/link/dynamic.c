/* The tables for the loader. Their sizes are needed for the layout, and their contents need the layout. */
#include "elf/link/link.h"

static void add_tag(struct buffer *tags, int64_t tag, uint64_t value)
{
    buffer_add(tags, &(Elf64_Dyn){.d_tag = tag, .d_un.d_val = value}, sizeof(Elf64_Dyn));
}

static void add_range(struct buffer *tags, int64_t address_tag, int64_t size_tag,
                      const struct file_section *section)
{
    add_tag(tags, address_tag, section->header.sh_addr);
    add_tag(tags, size_tag, section->header.sh_size);
}

static void fill_dynamic_section(struct link *link)
{
    struct buffer tags = {.arena = link->arena};
    if (link->rela_dyn) {
        add_range(&tags, DT_RELA, DT_RELASZ, link->rela_dyn);
        add_tag(&tags, DT_RELAENT, sizeof(Elf64_Rela));
    }
    add_tag(&tags, DT_SYMTAB, link->dynsym.symbols->header.sh_addr);
    add_tag(&tags, DT_SYMENT, sizeof(Elf64_Sym));
    add_range(&tags, DT_STRTAB, DT_STRSZ, link->dynsym.strings);
    add_tag(&tags, DT_GNU_HASH, link->gnu_hash->header.sh_addr);
    add_tag(&tags, DT_HASH, link->hash->header.sh_addr);
    const struct output *init = link_find_output(link, ".init_array"),
                        *fini = link_find_output(link, ".fini_array");
    if (init)
        add_range(&tags, DT_INIT_ARRAY, DT_INIT_ARRAYSZ, init->section);
    if (fini)
        add_range(&tags, DT_FINI_ARRAY, DT_FINI_ARRAYSZ, fini->section);
    add_tag(&tags, DT_NULL, 0);
    elf_file_section_fill(link->dynamic, &tags);
}

void link_size_dynamic_tables(struct link *link)
{
    VEC_EACH (symbol, &link->globals) {
        if (link_symbol_is_dynamic(*symbol))
            *VEC_PUSH(link->arena, &link->dynamic_symbols) = *symbol;
    }
    link->gnu_hash = link_gnu_hash(link);
    link->hash = link_sysv_hash(link);
    link->dynsym = symbol_table_new(link->arena, SHT_DYNSYM);
    VEC_EACH (symbol, &link->dynamic_symbols)
        (*symbol)->dynamic_index =
            symbol_table_add(&link->dynsym, link_symbol_name(*symbol), link_symbol_entry(*symbol));
    if (link->dynamic_relocations.count) {
        link->rela_dyn = elf_file_table_new(link->arena, ".rela.dyn", SHT_RELA, SHF_ALLOC);
        link->rela_dyn->header.sh_size = link->dynamic_relocations.count * sizeof(Elf64_Rela);
    }
    link->dynamic = elf_file_table_new(link->arena, ".dynamic", SHT_DYNAMIC, SHF_ALLOC | SHF_WRITE);
    fill_dynamic_section(link);
}

static void update_symbols(struct link *link)
{
    Elf64_Sym *entries = (Elf64_Sym *)link->dynsym.entries.data;
    VEC_EACH (symbol, &link->dynamic_symbols) {
        Elf64_Sym placed = link_symbol_entry(*symbol), *entry = &entries[(*symbol)->dynamic_index];
        entry->st_shndx = placed.st_shndx;
        entry->st_value = placed.st_value;
    }
}

static Elf64_Rela relocation_entry(const struct dynamic_relocation *relocation)
{
    uint64_t address = piece_address(relocation->piece, relocation->offset);
    const struct link_symbol *target = relocation->target;
    if (link_loader_finds_by_name(target))
        return (Elf64_Rela){address, ELF64_R_INFO(target->dynamic_index, RELOC_ABS64), relocation->addend};
    return (Elf64_Rela){address, ELF64_R_INFO(STN_UNDEF, RELOC_RELATIVE64),
                        (int64_t)link_address(target, relocation->addend)};
}

void link_fill_dynamic_tables(struct link *link)
{
    update_symbols(link);
    fill_dynamic_section(link);
    link->dynsym.symbols->header.sh_link = link->dynamic->header.sh_link = link->dynsym.strings->index;
    link->hash->header.sh_link = link->gnu_hash->header.sh_link = link->dynsym.symbols->index;
    if (!link->rela_dyn)
        return;
    Elf64_Rela *entries = ARENA_ARRAY(link->arena, Elf64_Rela, link->dynamic_relocations.count);
    for (uint32_t i = 0; i < link->dynamic_relocations.count; i++)
        entries[i] = relocation_entry(&link->dynamic_relocations.at[i]);
    link->rela_dyn->data = entries;
    link->rela_dyn->header.sh_link = link->dynsym.symbols->index;
}
