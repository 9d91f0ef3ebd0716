/* A symbol table and its strings, as they are built. */
#ifndef ELF_SYMBOL_TABLE_H
#define ELF_SYMBOL_TABLE_H

#include "elf/file.h"

struct symbol_table {
    struct file_section *symbols, *strings; /* kept up to date with each addition */
    struct buffer entries, names;
};

/* `type` is SHT_SYMTAB or SHT_DYNSYM. */
struct symbol_table symbol_table_new(struct arena *arena, uint32_t type);
/* Returns the symbol's index. The local symbols must come first. */
uint32_t symbol_table_add(struct symbol_table *table, const char *name, Elf64_Sym symbol);
/* Adds both sections to `file`. */
void symbol_table_attach(struct symbol_table *table, struct elf_file *file);

#endif
