/* What the reading of any ELF file, in read.c, shares with that of a linked one, in read_linked.c. */
#ifndef ELF_READ_H
#define ELF_READ_H

#include "elf/file.h"

/* What an entry of a symbol table stands for: a symbol, the start of a section, or neither. */
struct referent {
    struct symbol *symbol;
    struct section *section;
};

/* A symbol table that was read. */
struct referents {
    const struct file_section *table;
    VEC(struct referent) entries;
};

struct reader {
    struct arena *arena;
    struct elf_file file;
    struct program *program;
    struct section **sections; /* by ELF index; NULL for a table that only describes the others */
    struct referents symtab, dynsym;
    uint64_t name_bytes_left;
};

/* Entry `index` of a table of type SHT_REL or SHT_RELA. */
Elf64_Rela relocation_entry_at(const struct file_section *table, uint64_t index);
/* Appends the relocation to `section`, from whose start `r_offset` must count. */
bool read_relocation(struct reader *reader, const struct file_section *table, struct section *section,
                     Elf64_Rela entry);

/* Takes the linker's own part out of a section of a linked file. Returns whether anything is left. */
bool undo_section_linking(struct arena *arena, struct file_section *section);
void restore_hidden_symbols(struct program *program);
bool read_dynamic_relocations(struct reader *reader);

#endif
