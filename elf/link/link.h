/* What the stages of the linker share. link.c lists them in order. */
#ifndef ELF_LINK_LINK_H
#define ELF_LINK_LINK_H

#include "elf/object.h"
#include "elf/symbol_table.h"
#include "program/metadata/metadata.h"

/* A section of the code object that is made of input sections. */
struct output {
    struct file_section *section;
    VEC(struct piece *) pieces;
    uint8_t *bytes;
    const struct piece *anchor; /* the first that states its address, or NULL */
    uint64_t stated_address;    /* of the output, by that */
};

/* Where a string or constant of a mergeable section went. */
struct pooled {
    uint32_t offset; /* in its input section */
    uint64_t offset_in_pool;
};

/* An input section on its way into an output. */
struct piece {
    struct section *section;
    struct input *input; /* NULL if the linker made it */
    bool discarded;      /* an earlier input has its COMDAT group */
    bool has_descriptors;
    struct output *output; /* NULL if it is left out */
    uint64_t offset;       /* in `output` */
    struct piece *pool;    /* the piece that holds its contents instead, if it was merged */
    VEC(struct pooled) constants;
    struct link_symbol *start; /* for relocations against the section; made on first use */
    location where;            /* of its first byte, once a message needed it */
};

/* One for each local symbol, and one for all global symbols of a name. */
struct link_symbol {
    struct symbol symbol; /* the definition that won; `section` is not used */
    const struct input *input;
    struct piece *piece; /* of a SYMBOL_LABEL */
    bool has_got_slot, reported;
    uint32_t got_offset, dynamic_index;
};

struct input {
    const struct program *program;
    struct piece *pieces;         /* by section index */
    struct link_symbol **symbols; /* by symbol index; NULL unless exported */
};

/* A 64-bit word that the loader fills in with an address. */
struct dynamic_relocation {
    const struct piece *piece;
    uint64_t offset;
    const struct link_symbol *target;
    int64_t addend;
};

/* A node of metadata, with the input that it came from. */
struct description {
    const struct metadata_node *node;
    const struct input *input;
};

struct link {
    struct job *job;
    struct arena *arena;
    VEC(struct input) inputs;
    struct elf_file file;

    /* Each vector is indexed by the numbers of the names above it. */
    struct names global_names;
    VEC(struct link_symbol *) globals;
    struct names output_names;
    VEC(struct output *) outputs;

    VEC(struct output *) anchored; /* by their stated addresses */

    VEC(struct link_symbol *) locals;
    struct link_symbol zero;        /* for relocations against nothing */
    VEC(struct piece *) own_pieces; /* which go after the inputs' */
    struct names own_names;

    struct piece *build_id, *got;
    VEC(struct link_symbol *) got_symbols;
    VEC(struct dynamic_relocation) dynamic_relocations;
    VEC(struct link_symbol *) dynamic_symbols; /* from index 1 */
    struct symbol_table dynsym;
    struct file_section *hash, *gnu_hash, *rela_dyn, *dynamic;
};

bool link_choose_target(struct link *link);

/* symbols.c */
void link_resolve_symbols(struct link *link);
const struct link_symbol *link_find_global(const struct link *link, const char *name); /* or NULL */
void link_define_boundaries(struct link *link);
void link_add_symbol_table(struct link *link);
/* The entry for either symbol table, without its name. */
Elf64_Sym link_symbol_entry(const struct link_symbol *symbol);
/* After link_lay_out. */
uint64_t link_address(const struct link_symbol *symbol, int64_t addend);

/* sections.c */
void link_gather_sections(struct link *link);
void link_copy_sections(struct link *link);
/* A piece that no input supplied, without contents so far. */
struct piece *link_own_piece(struct link *link, const char *name, uint32_t type, uint64_t flags);
/* Leaves the input's own section as it is. */
void link_set_contents(struct link *link, struct piece *piece, const struct buffer *contents);
/* Puts `piece` at the end of its output. Only until link_lay_out. */
void link_append_piece(struct link *link, struct piece *piece);
struct output *link_find_output(const struct link *link, const char *name); /* NULL if there is none */

void link_merge_constants(struct link *link, struct output *output);
/* Where the byte at `offset` in the piece's input section is, from the start of the output. */
uint64_t piece_offset(const struct piece *piece, uint64_t offset);

void link_join_notes(struct link *link);
struct metadata_node link_join_metadata(struct link *link, const struct description *roots, uint32_t count);
/* For a note that is not joined: reports printf formats that share a number. */
void link_check_formats(struct link *link, const struct description *root);

/* build_id.c: a hash is that of the finished file, with zeros in its place. */
void link_add_build_id(struct link *link, const struct build_id *id);
bool link_fill_build_id(struct link *link, const struct build_id *id, char *file, size_t size);

/* loader.c */
/* Raises the alignment of the pieces that hold descriptors and entries to what a launch needs. */
void link_align_kernels(struct link *link);
/* Reports the sections and descriptors that no loader could read. */
void link_check_loadable(struct link *link);
/* If not, a relocation gives the symbol's address instead of its name. */
bool link_loader_finds_by_name(const struct link_symbol *symbol);
/* The symbol's type in `.symtab`. */
uint8_t link_type_for_loader(const struct link *link, const struct link_symbol *symbol);
/* Extends the last segment over any symbol that marks its end. */
void link_leave_room(const struct link *link, Elf64_Phdr *last);

/* relocate.c */
struct link_symbol *link_target_of(struct link *link, const struct input *input,
                                   const struct relocation *relocation);
void link_scan_relocations(struct link *link);
void link_apply_relocations(struct link *link);

/* dynamic.c */
void link_size_dynamic_tables(struct link *link);
void link_fill_dynamic_tables(struct link *link);

/* hash.c: the first also puts `dynamic_symbols` in the order that it needs. */
struct file_section *link_gnu_hash(struct link *link);
struct file_section *link_sysv_hash(const struct link *link);

/* Fills `anchored`. Reports sections that no longer fit their stated addresses. */
bool link_gather_addresses(struct link *link);
bool link_lay_out(struct link *link);

static inline const char *link_symbol_name(const struct link_symbol *symbol)
{
    return symbol->symbol.name ? symbol->symbol.name->text : "";
}

static inline bool link_symbol_is_dynamic(const struct link_symbol *symbol)
{
    uint8_t visibility = symbol->symbol.visibility;
    return symbol->symbol.binding != STB_LOCAL && (visibility == STV_DEFAULT || visibility == STV_PROTECTED);
}

/* Whether the loader may find the name in another code object, so that only it knows the address. */
static inline bool link_symbol_is_preemptible(const struct link_symbol *symbol)
{
    return symbol->symbol.binding != STB_LOCAL && symbol->symbol.visibility == STV_DEFAULT;
}

static inline bool piece_is_loaded(const struct piece *piece)
{
    return piece->output && piece->output->section->header.sh_flags & SHF_ALLOC;
}

static inline uint64_t piece_address(const struct piece *piece, uint64_t offset)
{
    return piece->output ? piece->output->section->header.sh_addr + piece_offset(piece, offset) : 0;
}

#endif
