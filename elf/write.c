/* A finished program as a relocatable object. */
#include "elf/compression.h"
#include "elf/object.h"
#include "elf/relocation.h"
#include "elf/symbol_table.h"

struct group {
    struct file_section *section;
    struct buffer words; /* the flags, then the index of each member */
};

/* What the object holds for one section of the program. */
struct written_section {
    struct file_section *contents, *relocations;
    bool needs_symbol;
    uint32_t symbol_index;
};

struct written_symbol {
    uint32_t index;
    struct group *group; /* of which it is the signature */
};

struct writer {
    struct arena *arena;
    const struct program *program;
    struct elf_file file;
    struct symbol_table table;
    struct written_section *sections;
    struct written_symbol *symbols;
};

/* Elsewhere, the addend is kept in the field. */
static bool has_explicit_addends(const struct writer *writer)
{
    return writer->program->target.os == OS_AMDHSA;
}

static void add_group_word(struct group *group, Elf64_Word word)
{
    buffer_add(&group->words, &word, sizeof word);
    elf_file_section_fill(group->section, &group->words);
}

/* A group's section must come before its members. */
static struct group *group_of(struct writer *writer, const struct section *section)
{
    struct group **group = &writer->symbols[section->group->index].group;
    if (!*group) {
        *group = ARENA_NEW(writer->arena, struct group);
        (*group)->section =
            elf_file_add(&writer->file, elf_file_table_new(writer->arena, ".group", SHT_GROUP, 0));
        (*group)->words.arena = writer->arena;
        add_group_word(*group, section->comdat ? GRP_COMDAT : 0);
    }
    return *group;
}

static struct file_section *add_member(struct writer *writer, struct group *group,
                                       struct file_section *section)
{
    elf_file_add(&writer->file, section);
    if (group) {
        section->header.sh_flags |= SHF_GROUP;
        add_group_word(group, section->index);
    }
    return section;
}

static void add_section(struct writer *writer, const struct section *section)
{
    struct written_section *written = &writer->sections[section->index];
    struct group *group = section->group ? group_of(writer, section) : NULL;
    const char *name = section->name->text;
    written->contents = add_member(
        writer, group,
        elf_file_section_new(writer->arena, name, section->type, section->flags, section->alignment));
    written->contents->header.sh_entsize = section->entry_size;
    written->contents->header.sh_size = section->size;
    written->contents->header.sh_addr = section->stated_address;
    written->contents->data = section->bytes;
    if (!section->relocations.count)
        return;

    bool rela = has_explicit_addends(writer);
    name = arena_format(writer->arena, "%s%s", rela ? ".rela" : ".rel", name);
    written->relocations = add_member(
        writer, group,
        elf_file_table_new(writer->arena, name, rela ? SHT_RELA : SHT_REL, group ? 0 : SHF_INFO_LINK));
    written->relocations->header.sh_info = written->contents->index;
    VEC_EACH (relocation, &section->relocations) {
        if (!relocation->symbol && relocation->section)
            writer->sections[relocation->section->index].needs_symbol = true;
    }
}

static uint32_t section_index_of(const struct writer *writer, const struct symbol *symbol)
{
    switch (symbol->kind) {
    case SYMBOL_LABEL:
        return writer->sections[symbol->section->index].contents->index;
    case SYMBOL_CONSTANT:
        return SHN_ABS;
    case SYMBOL_COMMON:
        return SHN_COMMON;
    case SYMBOL_LDS:
        return SHN_AMDGPU_LDS;
    default:
        return SHN_UNDEF;
    }
}

static void add_symbol(struct writer *writer, const struct symbol *symbol, uint8_t binding)
{
    struct written_symbol *written = &writer->symbols[symbol->index];
    uint32_t section = section_index_of(writer, symbol);
    Elf64_Sym entry = {.st_info = ELF64_ST_INFO(binding, symbol->type),
                       .st_other = symbol->visibility,
                       .st_value = section == SHN_UNDEF ? 0 : (uint64_t)symbol->value,
                       .st_size = symbol->size};
    if (section == SHN_UNDEF && binding == STB_LOCAL && written->group)
        section = written->group->section->index;
    entry.st_shndx = (Elf64_Section)section;
    written->index = symbol_table_add(&writer->table, symbol->name ? symbol->name->text : "", entry);
}

static void add_symbols(struct writer *writer)
{
    const struct program *program = writer->program;
    VEC_EACH (each, &program->symbols) {
        const struct symbol *symbol = *each;
        if (symbol->exported ? symbol->binding == STB_LOCAL : writer->symbols[symbol->index].group != NULL)
            add_symbol(writer, symbol, STB_LOCAL);
    }
    for (uint32_t index = 0; index < program->sections.count; index++) {
        struct written_section *section = &writer->sections[index];
        Elf64_Sym entry = {.st_info = ELF64_ST_INFO(STB_LOCAL, STT_SECTION),
                           .st_shndx = (Elf64_Section)section->contents->index};
        if (section->needs_symbol)
            section->symbol_index = symbol_table_add(&writer->table, "", entry);
    }
    VEC_EACH (symbol, &program->symbols) {
        if ((*symbol)->exported && (*symbol)->binding != STB_LOCAL)
            add_symbol(writer, *symbol, (*symbol)->binding);
    }
    symbol_table_attach(&writer->table, &writer->file);
}

static uint64_t relocation_info(const struct writer *writer, const struct relocation *relocation)
{
    uint32_t symbol = 0;
    if (relocation->symbol)
        symbol = writer->symbols[relocation->symbol->index].index;
    else if (relocation->section)
        symbol = writer->sections[relocation->section->index].symbol_index;
    return ELF64_R_INFO(symbol, relocation->type);
}

static const uint8_t *with_addends(struct arena *arena, const struct section *section)
{
    uint8_t *bytes = arena_copy(arena, section->bytes, section->size);
    VEC_EACH (relocation, &section->relocations)
        relocation_store(relocation_kind(relocation->type), bytes + relocation->offset, relocation->addend);
    return bytes;
}

static void fill_relocations(struct writer *writer, const struct section *section)
{
    const struct written_section *written = &writer->sections[section->index];
    if (!written->relocations)
        return;
    struct buffer entries = {.arena = writer->arena};
    VEC_EACH (relocation, &section->relocations) {
        /* An Elf64_Rel is the start of an Elf64_Rela. */
        Elf64_Rela entry = {relocation->offset, relocation_info(writer, relocation), relocation->addend};
        buffer_add(&entries, &entry, written->relocations->header.sh_entsize);
    }
    elf_file_section_fill(written->relocations, &entries);
    written->relocations->header.sh_link = writer->table.symbols->index;
    if (!has_explicit_addends(writer) && section->bytes)
        written->contents->data = with_addends(writer->arena, section);
}

static void link_to_leader(const struct writer *writer, const struct section *section)
{
    const struct section *leader = section->linked_to ? section->linked_to->section : NULL;
    if (leader)
        writer->sections[section->index].contents->header.sh_link =
            writer->sections[leader->index].contents->index;
}

static void sign_groups(struct writer *writer)
{
    for (uint32_t index = 0; index < writer->program->symbols.count; index++) {
        const struct written_symbol *signature = &writer->symbols[index];
        if (!signature->group)
            continue;
        signature->group->section->header.sh_link = writer->table.symbols->index;
        signature->group->section->header.sh_info = signature->index;
    }
}

bool elf_write_relocatable(const struct program *program, const struct elf_options *options,
                           struct buffer *out)
{
    struct arena *arena = &program->job->arena;
    struct writer writer = {
        .arena = arena,
        .program = program,
        .file = elf_file_new(program->job, program->path, ET_REL, &program->target),
        .table = symbol_table_new(arena, SHT_SYMTAB),
        .sections = ARENA_ARRAY(arena, struct written_section, program->sections.count),
        .symbols = ARENA_ARRAY(arena, struct written_symbol, program->symbols.count),
    };
    VEC_EACH (section, &program->sections)
        add_section(&writer, *section);
    add_symbols(&writer);
    VEC_EACH (section, &program->sections) {
        fill_relocations(&writer, *section);
        link_to_leader(&writer, *section);
    }
    sign_groups(&writer);
    image_compress_debug_sections(&writer.file, options->compression);
    return elf_file_write(&writer.file, out);
}
