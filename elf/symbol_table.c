#include "elf/symbol_table.h"

struct symbol_table symbol_table_new(struct arena *arena, uint32_t type)
{
    bool dynamic = type == SHT_DYNSYM;
    uint64_t flags = dynamic ? SHF_ALLOC : 0;
    struct symbol_table table = {
        .symbols = elf_file_table_new(arena, dynamic ? ".dynsym" : ".symtab", type, flags),
        .strings = elf_file_table_new(arena, dynamic ? ".dynstr" : ".strtab", SHT_STRTAB, flags),
        .entries.arena = arena,
        .names.arena = arena,
    };
    symbol_table_add(&table, "", (Elf64_Sym){0});
    return table;
}

uint32_t symbol_table_add(struct symbol_table *table, const char *name, Elf64_Sym symbol)
{
    uint32_t index = (uint32_t)(table->entries.size / sizeof symbol);
    symbol.st_name = string_table_add(&table->names, name);
    buffer_add(&table->entries, &symbol, sizeof symbol);
    elf_file_section_fill(table->symbols, &table->entries);
    elf_file_section_fill(table->strings, &table->names);
    if (ELF64_ST_BIND(symbol.st_info) == STB_LOCAL)
        table->symbols->header.sh_info = index + 1;
    return index;
}

void symbol_table_attach(struct symbol_table *table, struct elf_file *file)
{
    elf_file_add(file, table->symbols);
    table->symbols->header.sh_link = elf_file_add(file, table->strings)->index;
}
