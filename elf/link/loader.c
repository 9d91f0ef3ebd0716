/* Where ROCr needs something other than what ld.lld would write.
 *
 * ROCr loads all segments into one block. It looks up in that block each variable of `.symtab`, and each
 * symbol that a relocation names, and crashes on one that lies outside. */
#include "elf/link/link.h"
#include "elf/note.h"
#include "program/kernel/kernel.h"

/* The end of a section counts, since link_leave_room sees to that. */
static bool is_in_loaded_block(const struct link_symbol *symbol)
{
    const struct piece *piece = symbol->piece;
    return piece && piece_is_loaded(piece) &&
           piece_offset(piece, (uint64_t)symbol->symbol.value) <= piece->output->section->header.sh_size;
}

/* ROCr expects the host to define a symbol without a type, even if the file does, and refuses other types. */
bool link_loader_finds_by_name(const struct link_symbol *symbol)
{
    if (!link_symbol_is_preemptible(symbol))
        return false;
    if (symbol->symbol.kind == SYMBOL_UNDEFINED)
        return true;
    return is_in_loaded_block(symbol) &&
           (symbol->symbol.type == STT_OBJECT || symbol->symbol.type == STT_FUNC);
}

uint8_t link_type_for_loader(const struct link *link, const struct link_symbol *symbol)
{
    const uint8_t type = symbol->symbol.type;
    if (link->file.target.os != OS_AMDHSA)
        return type;
    /* To ROCr this number means a kernel of code object v2, into whose header it writes. */
    if (type == STT_GNU_IFUNC)
        return STT_FUNC;
    if ((type != STT_OBJECT && type != STT_COMMON) || !link_symbol_is_dynamic(symbol))
        return type;
    return is_in_loaded_block(symbol) ? STT_OBJECT : STT_NOTYPE;
}

void link_leave_room(const struct link *link, Elf64_Phdr *last)
{
    const uint64_t end = last->p_vaddr + last->p_memsz;
    VEC_EACH (symbol, &link->dynamic_symbols) {
        if (is_in_loaded_block(*symbol) && link_address(*symbol, 0) == end)
            last->p_memsz = end + 1 - last->p_vaddr;
    }
}

static bool is_descriptor(const struct link_symbol *symbol)
{
    const char *suffix = strrchr(link_symbol_name(symbol), '.');
    return symbol->piece && symbol->symbol.type == STT_OBJECT && suffix && strcmp(suffix, ".kd") == 0;
}

static void raise_alignment(struct link *link, struct piece *piece, uint32_t alignment)
{
    if (!piece || piece->section->alignment >= alignment)
        return;
    piece->section = arena_copy(link->arena, piece->section, sizeof *piece->section);
    piece->section->alignment = alignment;
}

static void align_entries(struct link *link, const struct piece *descriptors)
{
    VEC_EACH (relocation, &descriptors->section->relocations) {
        if (relocation->type == RELOC_REL64 &&
            relocation->offset % DESCRIPTOR_SIZE == DESCRIPTOR_ENTRY_OFFSET)
            raise_alignment(link, link_target_of(link, descriptors->input, relocation)->piece,
                            ENTRY_ALIGNMENT);
    }
}

void link_align_kernels(struct link *link)
{
    VEC_EACH (symbol, &link->globals) {
        struct piece *piece = (*symbol)->piece;
        if (!is_descriptor(*symbol) || piece->has_descriptors)
            continue;
        piece->has_descriptors = true;
        raise_alignment(link, piece, DESCRIPTOR_SIZE);
        align_entries(link, piece);
    }
}

static bool holds_whole_notes(const struct section *section)
{
    struct note note;
    uint32_t at = 0;
    while (at < section->size && note_parse(section->bytes + at, section->size - at, &note))
        at += note.size;
    return at == section->size;
}

static void check_piece(struct link *link, const struct piece *piece)
{
    const struct section *section = piece->section;
    const uint32_t type = section->type;
    if (type == SHT_RELA || type == SHT_SYMTAB || type == SHT_DYNSYM || type == SHT_GROUP)
        diag_error(&link->job->diags, NO_LOCATION,
                   "section '%s' of '%s' has the type of one of the linker's tables; write @progbits",
                   section->name->text, piece->input->program->path);
    else if (type == SHT_NOTE && piece_is_loaded(piece) && section->alignment <= NOTE_ALIGNMENT &&
             !holds_whole_notes(section))
        diag_harm(&link->job->diags, WARNING_METADATA_VALUE, NO_LOCATION,
                  "a note reaches past the end of section '%s' of '%s', so HIP cannot read the metadata; "
                  "correct its sizes, or write @progbits",
                  section->name->text, piece->input->program->path);
}

void link_check_loadable(struct link *link)
{
    VEC_EACH (input, &link->inputs) {
        for (uint32_t index = 0; index < input->program->sections.count; index++) {
            if (input->pieces[index].output)
                check_piece(link, &input->pieces[index]);
        }
    }
    VEC_EACH (symbol, &link->globals) {
        if (is_descriptor(*symbol) && (*symbol)->piece->section->type == SHT_NOBITS)
            diag_error(&link->job->diags, (*symbol)->symbol.where,
                       "ROCr takes '%s' for a kernel descriptor, but its section has no contents; "
                       "rename it, or move it to .rodata",
                       link_symbol_name(*symbol));
    }
}
