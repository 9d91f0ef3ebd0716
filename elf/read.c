/* An object's file as a program. Here each index and offset that one section holds about another is
 * checked. */
#include "elf/read.h"

#include <inttypes.h>

#include "elf/compression.h"
#include "elf/note.h"
#include "elf/object.h"
#include "elf/relocation.h"

/* Names may share their bytes, but not so much that a small file unfolds into a huge program. */
enum { NAME_BYTES_PER_FILE_BYTE = 64 };

static struct name *intern(struct reader *reader, const char *text)
{
    size_t length = strlen(text);
    if (length > reader->name_bytes_left) {
        elf_file_corrupt(&reader->file, "its names are far longer than the file that holds them");
        return NULL;
    }
    reader->name_bytes_left -= length;
    return names_intern(&reader->program->names, text, length);
}

static struct section *section_at(const struct reader *reader, uint64_t index)
{
    return index < reader->file.sections.count ? reader->sections[index] : NULL;
}

static bool holds_contents(const struct file_section *section)
{
    enum { SHT_LLVM_ADDRSIG = 0x6fff4c03 };
    uint32_t type = section->header.sh_type;
    return section->element == ELF_T_BYTE && type != SHT_NULL && type != SHT_STRTAB &&
           type != SHT_LLVM_ADDRSIG;
}

static bool read_section(struct reader *reader, struct file_section *from)
{
    const struct elf_file *file = &reader->file;
    const Elf64_Shdr *header = &from->header;
    if (header->sh_flags & SHF_COMPRESSED && !image_expand_section(file, from))
        return false;
    if (header->sh_size > MAX_IMAGE_SIZE || header->sh_addralign > MAX_IMAGE_SIZE ||
        header->sh_entsize > MAX_IMAGE_SIZE)
        return elf_file_corrupt(file, "the size, entry size or alignment of section '%s' is 2 GiB or more",
                                from->name);
    uint64_t address = header->sh_flags & SHF_ALLOC ? header->sh_addr : 0;
    if (address >> ADDRESS_BITS)
        return elf_file_corrupt(file, "section '%s' has the address %#" PRIx64 ", beyond a GPU's %d bits",
                                from->name, address, ADDRESS_BITS);
    struct name *name = intern(reader, from->name);
    if (!name)
        return false;
    struct section *section = program_add_section(reader->program, name, header->sh_type, header->sh_flags);
    section->alignment = header->sh_addralign ? (uint32_t)header->sh_addralign : 1;
    section->entry_size = (uint32_t)header->sh_entsize;
    section->size = (uint32_t)header->sh_size;
    if (reader->program->linked)
        section->address = address;
    else
        section->stated_address = address;
    section->bytes = (uint8_t *)from->data;
    reader->sections[from->index] = section;
    return true;
}

/* Local symbols may share a name, so program_symbol will not do. */
static struct symbol *new_symbol(struct reader *reader, struct name *name)
{
    struct symbol *symbol = ARENA_NEW(reader->arena, struct symbol);
    symbol->name = name;
    symbol->index = reader->program->symbols.count;
    name->symbol = symbol;
    return *VEC_PUSH(reader->arena, &reader->program->symbols) = symbol;
}

static bool place_symbol(struct reader *reader, struct symbol *symbol, uint32_t index)
{
    const char *name = symbol->name->text;
    uint64_t value = (uint64_t)symbol->value;
    if (index == SHN_ABS) {
        symbol->kind = SYMBOL_CONSTANT;
    } else if (index == SHN_COMMON || index == SHN_AMDGPU_LDS) {
        symbol->kind = index == SHN_COMMON ? SYMBOL_COMMON : SYMBOL_LDS;
        if (value & (value - 1) || value > MAX_IMAGE_SIZE)
            return elf_file_corrupt(&reader->file, "symbol '%s' has the alignment %" PRIu64, name, value);
    } else if (index >= reader->file.sections.count) {
        return elf_file_corrupt(&reader->file, "symbol '%s' is in section %u, which does not exist", name,
                                index);
    } else if (reader->sections[index]) {
        symbol->kind = SYMBOL_LABEL;
        symbol->section = reader->sections[index];
        symbol->value = (int64_t)(value - symbol->section->address);
    } else {
        symbol->value = 0;
        /* Undefined. A local symbol can then only be the signature of a group. */
        symbol->exported = symbol->binding != STB_LOCAL;
    }
    return true;
}

/* Undefined, or in one of the linker's tables, like _DYNAMIC. */
static bool is_placeless(const struct reader *reader, const Elf64_Sym *entry)
{
    return entry->st_shndx < reader->file.sections.count && !reader->sections[entry->st_shndx];
}

static bool read_symbol(struct reader *reader, const Elf64_Sym *entry, const char *text,
                        struct referent *referent)
{
    if (ELF64_ST_TYPE(entry->st_info) == STT_SECTION) {
        referent->section = section_at(reader, entry->st_shndx);
        return true;
    }
    uint8_t binding = ELF64_ST_BIND(entry->st_info);
    if (binding > STB_WEAK && binding != STB_GNU_UNIQUE)
        return elf_file_corrupt(&reader->file, "symbol '%s' has the unknown binding %u", text, binding);
    if (reader->program->linked && binding == STB_LOCAL && is_placeless(reader, entry))
        return true;
    struct name *name = intern(reader, text);
    if (!name)
        return false;
    if (reader->dynsym.table && binding != STB_LOCAL && name->symbol && name->symbol->binding != STB_LOCAL) {
        referent->symbol = name->symbol; /* both tables list it */
        return true;
    }
    struct symbol *symbol = referent->symbol = new_symbol(reader, name);
    symbol->binding = binding;
    symbol->binding_stated = binding != STB_LOCAL;
    symbol->type = ELF64_ST_TYPE(entry->st_info);
    symbol->visibility = ELF64_ST_VISIBILITY(entry->st_other);
    symbol->value = (int64_t)entry->st_value;
    symbol->size = entry->st_size;
    symbol->exported = true;
    return place_symbol(reader, symbol, entry->st_shndx);
}

static bool read_symbols(struct reader *reader, const struct file_section *table)
{
    const struct elf_file *file = &reader->file;
    struct referents *referents = table->header.sh_type == SHT_DYNSYM ? &reader->dynsym : &reader->symtab;
    if (referents->table)
        return elf_file_corrupt(file, "it has two symbol tables");
    referents->table = table;
    const struct file_section *strings = elf_file_section_of_type(file, table->header.sh_link, SHT_STRTAB);
    if (!strings)
        return elf_file_corrupt(file, "its symbol table has no string table");
    const Elf64_Sym *entries = table->data;
    for (size_t index = 0; index < table->header.sh_size / sizeof *entries; index++) {
        struct referent *referent = VEC_PUSH(reader->arena, &referents->entries);
        *referent = (struct referent){0};
        const char *name = elf_file_string(strings, entries[index].st_name);
        if (!name)
            return elf_file_corrupt(file, "the name of symbol %zu lies outside the string table", index);
        if (index && !read_symbol(reader, &entries[index], name, referent))
            return false;
    }
    return true;
}

/* Symbol number `index`, for use by `table`. NULL after an error. */
static const struct referent *referent_at(struct reader *reader, const struct file_section *table,
                                          uint64_t index)
{
    const struct referents *referents = reader->program->linked ? &reader->dynsym : &reader->symtab;
    if (!referents->table || table->header.sh_link != referents->table->index) {
        elf_file_corrupt(&reader->file, "section '%s' has no symbol table", table->name);
        return NULL;
    }
    const struct referent *referent = index < referents->entries.count ? &referents->entries.at[index] : NULL;
    if (referent && (referent->symbol || referent->section || index == STN_UNDEF))
        return referent;
    elf_file_corrupt(&reader->file, "section '%s' uses symbol %" PRIu64 ", which does not exist", table->name,
                     index);
    return NULL;
}

static bool read_group(struct reader *reader, const struct file_section *group)
{
    const struct referent *referent = referent_at(reader, group, group->header.sh_info);
    if (!referent)
        return false;
    struct symbol *signature =
        referent->section ? new_symbol(reader, referent->section->name) : referent->symbol;
    if (!signature)
        return elf_file_corrupt(&reader->file, "the group in section %u has no signature", group->index);
    const Elf64_Word *words = group->data;
    for (size_t i = 1; i < group->header.sh_size / sizeof *words; i++) {
        if (words[i] >= reader->file.sections.count)
            return elf_file_corrupt(&reader->file, "group '%s' holds section %u, which does not exist",
                                    signature->name->text, words[i]);
        struct section *member = reader->sections[words[i]];
        if (member) {
            member->group = signature;
            member->comdat = words[0] & GRP_COMDAT;
        }
    }
    return true;
}

Elf64_Rela relocation_entry_at(const struct file_section *table, uint64_t index)
{
    Elf64_Rela entry = {0}; /* an Elf64_Rel is the start of one */
    memcpy(&entry, (const char *)table->data + index * table->header.sh_entsize, table->header.sh_entsize);
    return entry;
}

bool read_relocation(struct reader *reader, const struct file_section *table, struct section *section,
                     Elf64_Rela entry)
{
    uint32_t type = ELF64_R_TYPE(entry.r_info);
    const struct relocation_kind *kind = relocation_kind(type);
    if (!kind)
        return elf_file_corrupt(&reader->file, "section '%s' has a relocation of the unknown type %u",
                                table->name, type);
    if (entry.r_offset > section->size || kind->width > section->size - entry.r_offset)
        return elf_file_corrupt(&reader->file, "a relocation at %#" PRIx64 " lies outside section '%s'",
                                entry.r_offset, section->name->text);
    const struct referent *referent = referent_at(reader, table, ELF64_R_SYM(entry.r_info));
    if (!referent)
        return false;
    if (referent->symbol && !referent->symbol->exported)
        return elf_file_corrupt(&reader->file,
                                "a relocation uses the local symbol '%s', which has no definition",
                                referent->symbol->name->text);
    if (table->header.sh_type == SHT_REL) {
        entry.r_addend = relocation_load(kind, section->bytes + entry.r_offset);
        relocation_store(kind, section->bytes + entry.r_offset, 0);
    }
    *VEC_PUSH(reader->arena, &section->relocations) = (struct relocation){.offset = (uint32_t)entry.r_offset,
                                                                          .type = type,
                                                                          .symbol = referent->symbol,
                                                                          .section = referent->section,
                                                                          .addend = entry.r_addend};
    return true;
}

static bool read_relocations(struct reader *reader, const struct file_section *table)
{
    struct section *section = section_at(reader, table->header.sh_info);
    if (!section || !section->bytes)
        return elf_file_corrupt(&reader->file, "'%s' relocates section %u, which has no contents",
                                table->name, table->header.sh_info);
    for (uint64_t index = 0; index < table->header.sh_size / table->header.sh_entsize; index++) {
        if (!read_relocation(reader, table, section, relocation_entry_at(table, index)))
            return false;
    }
    return true;
}

static bool read_each(struct reader *reader, uint32_t type,
                      bool (*read)(struct reader *, const struct file_section *))
{
    VEC_EACH (section, &reader->file.sections) {
        if ((*section)->header.sh_type == type && !read(reader, *section))
            return false;
    }
    return true;
}

static bool read_sections(struct reader *reader)
{
    reader->sections = ARENA_ARRAY(reader->arena, struct section *, reader->file.sections.count);
    VEC_EACH (section, &reader->file.sections) {
        bool wanted = holds_contents(*section) &&
                      (!reader->program->linked || undo_section_linking(reader->arena, *section));
        if (wanted && !read_section(reader, *section))
            return false;
    }
    return true;
}

static bool read_relocatable_tables(struct reader *reader)
{
    return read_each(reader, SHT_SYMTAB, read_symbols) && read_each(reader, SHT_GROUP, read_group) &&
           read_each(reader, SHT_RELA, read_relocations) && read_each(reader, SHT_REL, read_relocations);
}

static bool read_linked_tables(struct reader *reader)
{
    if (!read_each(reader, SHT_SYMTAB, read_symbols) || !read_each(reader, SHT_DYNSYM, read_symbols))
        return false;
    restore_hidden_symbols(reader->program);
    return read_dynamic_relocations(reader);
}

struct program *elf_read(struct job *job, const char *path, const void *data, size_t size)
{
    struct reader reader = {.arena = &job->arena,
                            .name_bytes_left = (uint64_t)size * NAME_BYTES_PER_FILE_BYTE};
    if (!elf_file_read(job, path, data, size, &reader.file))
        return NULL;
    if (reader.file.type != ET_REL && reader.file.type != ET_DYN) {
        diag_error(&job->diags, NO_LOCATION,
                   "'%s' has the ELF type %u; expected a relocatable object or a shared code object", path,
                   reader.file.type);
        return NULL;
    }
    struct program *program = reader.program = program_new(job, path, &reader.file.target);
    program->linked = reader.file.type == ET_DYN;
    bool read = read_sections(&reader) &&
                (program->linked ? read_linked_tables(&reader) : read_relocatable_tables(&reader)) &&
                notes_read(&reader.file, program);
    return read ? program : NULL;
}
