/* One assembled unit. The parser builds it from text and elf/ from bytes; passes, listings and the linker
 * read it.
 *
 * A section is a list of items, which passes may edit. `program_finish` lays the items out and turns them
 * into bytes and relocations, which is all that elf/ looks at. */
#ifndef PROGRAM_PROGRAM_H
#define PROGRAM_PROGRAM_H

#include <elf.h>

#include "base/job.h"
#include "base/names.h"
#include "isa/isa.h"
#include "program/expr.h"

enum symbol_kind {
    SYMBOL_UNDEFINED,
    SYMBOL_LABEL,    /* `value` bytes into `section` */
    SYMBOL_CONSTANT, /* `value` */
    SYMBOL_VARIABLE, /* `expr`; program_finish turns it into one of the others where it can */
    SYMBOL_COMMON,   /* `.comm`; `value` is the alignment */
    SYMBOL_LDS,      /* `.amdgpu_lds`; `value` is the alignment */
};

struct symbol {
    struct name *name; /* NULL for `.` and the like */
    enum symbol_kind kind;
    uint8_t binding, type, visibility; /* STB_, STT_, STV_ */
    bool binding_stated;
    bool used;       /* by an expression, or by a directive that declares it */
    bool builtin;    /* only the assembler has ever set it */
    bool exported;   /* belongs in the object's symbol table; final after program_finish */
    bool is_pattern; /* a constant that the source spelt as a bit pattern */
    location where;  /* its definition, or else its first use */
    struct section *section;
    int64_t value;
    struct expr *expr;
    uint64_t size;
    struct expr *size_expr;
    uint32_t index;          /* in program->symbols */
    uint32_t fragment;       /* of a label: its section's `fragment` where it stands */
    struct evaluation *memo; /* private to evaluate.c */
};

/* The values are ELF's. */
enum relocation_type {
    RELOC_NONE,
    RELOC_ABS32_LO,
    RELOC_ABS32_HI,
    RELOC_ABS64,
    RELOC_REL32,
    RELOC_REL64,
    RELOC_ABS32,
    RELOC_GOTPCREL,
    RELOC_GOTPCREL32_LO,
    RELOC_GOTPCREL32_HI,
    RELOC_REL32_LO,
    RELOC_REL32_HI,
    RELOC_RELATIVE64 = 13,
    RELOC_REL16,
};

/* Against `symbol` if that is set, which is then `exported`; else against the start of `section`;
 * or neither. */
struct relocation {
    uint32_t offset;
    enum relocation_type type;
    struct symbol *symbol;
    struct section *section;
    int64_t addend;
    location where;
};

enum item_kind {
    ITEM_INSTRUCTION, /* `expr` is what its pending field waits for */
    ITEM_LABEL,
    ITEM_BYTES,
    ITEM_VALUE, /* `expr`, in `width` bytes */
    ITEM_FILL,  /* `fill.count` copies of a pattern; layout takes the count from `expr`, if there is one */
    ITEM_ALIGN,
    ITEM_DESCRIPTOR, /* a kernel descriptor */
    ITEM_ORG,        /* bytes up to the offset `expr` */
    ITEM_LEB128,     /* `expr` */
    ITEM_RELOCATION, /* `.reloc`, against `expr`; takes no room */
};

struct item {
    struct expr *expr;
    location where;
    uint32_t offset; /* in its section; provisional until layout */
    uint8_t kind;
    bool padded;     /* layout put an `s_nop 0` after this branch */
    bool as_data;    /* a decoded instruction whose text would not assemble to its bytes */
    bool generated;  /* by program_finish: the metadata, or DWARF */
    uint16_t reason; /* for an inserted instruction, 1 + its place in the program's `reasons`; else 0 */
    union {
        struct instruction instruction;
        struct {
            struct symbol *label;
            const struct debug_mark *mark; /* if it stands for a `.loc` or its like; see debug.h */
        };
        struct {
            const uint8_t *data;
            uint32_t size;
            bool is_packed; /* they are the next of the section's `packed_lines` */
        } bytes;
        uint8_t width;
        struct {
            uint64_t pattern;
            uint32_t count;
            uint8_t width;
        } fill;
        struct {
            uint64_t pattern;
            uint32_t boundary, max_skip; /* max_skip 0: any */
            uint8_t width;
            bool with_nops;
        } align;
        struct kernel *kernel;
        struct {
            uint32_t end;
            uint8_t pattern;
        } org;
        struct {
            uint8_t size;
            bool is_signed;
        } leb128;
        struct {
            struct expr *offset;
            enum relocation_type type;
        } relocation;
    };
};

enum { SHT_LLVM_DEPENDENT_LIBRARIES = 0x6fff4c04 };

struct section {
    struct name *name;
    uint32_t type;  /* SHT_ */
    uint64_t flags; /* SHF_ */
    uint32_t alignment, entry_size;
    struct symbol *group; /* the signature of its group, or NULL */
    bool comdat;
    struct symbol *linked_to; /* for SHF_LINK_ORDER, a label in the section that it follows */
    location where;           /* the directive that first chose it, if any */
    uint32_t unique;          /* 1 + the number that tells it from others of its name, or 0 */
    struct section *namesake; /* the one before it with the same name */
    uint32_t fragment;        /* how many items so far have a size that only layout can tell */
    uint32_t index;           /* in program->sections */
    VEC(struct item) items;
    VEC(struct packed_line) packed_lines; /* see packing.h */
    uint32_t items_before_insertion;      /* how many there were at `.insert_waits` */
    uint32_t size;
    uint64_t address;        /* in a linked file that was read */
    uint64_t stated_address; /* by `.section_address`, or 0 */
    /* After program_finish, or as read from a file: */
    uint8_t *bytes; /* NULL for SHT_NOBITS */
    VEC(struct relocation) relocations;
};

/* `.assert_distance`, `.assert_order`, and `.assert_offsets`, whose `from` and `to` are one symbol.
 * `.assert_pc_labels` has only its prefix, in `why`. */
enum assertion_kind { ASSERT_DISTANCE, ASSERT_ORDER, ASSERT_OFFSETS, ASSERT_PC_LABELS };

struct assertion {
    struct expr *from, *to;
    int64_t distance;
    const char *why;
    location where;
    enum assertion_kind kind;
};

/* What the user asked for; a source's own `.file` and `.loc` need none of it. */
struct debug_options {
    bool describe_source;  /* -g */
    uint8_t dwarf_version; /* 0 for the default */
    const char *directory; /* where relative paths start; may be NULL */
};

/* Where the items that hold many lines grow. */
struct byte_pool {
    uint8_t *next;
    uint32_t left;
    const struct section *taker; /* of the bytes before `next` */
};

struct program {
    struct job *job;
    const char *path; /* for messages */
    struct target target;
    struct names names;
    VEC(struct section *) sections;
    VEC(struct symbol *) symbols;
    VEC(struct kernel *) kernels;
    VEC(struct kernel_code *) kernel_codes; /* Mesa's headers */
    VEC(struct managed *) managed;
    VEC(struct editable) editable; /* once the passes have started */
    struct reading *reading;       /* private to passes/flow/visit.c */
    VEC(struct assertion) assertions;
    VEC(const char *) reasons;                     /* why instructions were inserted */
    struct metadata_node *metadata, *pal_metadata; /* NULL if there is none */
    VEC(struct metadata_node *)
    later_metadata;                      /* each further `.amdgpu_metadata` block is a note of its own */
    struct metadata_node *pal_registers; /* PAL's older form, or NULL */
    const char *isa_name;                /* from `.amd_amdgpu_isa`, or NULL */
    struct debug_options debug_options;
    struct debug_info *debug; /* NULL if there is none */
    bool inserts_waits;       /* in each function that starts after its section's `items_before_insertion` */
    uint8_t default_stage;    /* enum stage: of such a function that states none */
    location insert_waits_where;
    const struct register_set *held_at_calls; /* by all that it is linked with; NULL if that is not known */
    const char *needs_own_linker; /* why another would make a wrong program of its object, or NULL */
    bool joins_data; /* no listing is made, so outside code an item may hold the numbers of many lines */
    bool packs_code; /* until something needs an item for each line of code; see packing.h */
    struct byte_pool byte_pool;
    uint32_t edit_rounds; /* how often the passes have changed its items */
    bool laid_out, too_large;
    bool awaits_link;    /* by this job, which is when its weak callees are judged */
    bool lost_dwarf;     /* lifting left out more DWARF than it can make again */
    bool linked;         /* read from a code object, so its PC-relative references have no relocations */
    uint64_t evaluation; /* private to evaluate.c */
    uint32_t item_count;
    uint32_t assignments; /* so far, to any symbol */
};

/* Limits for one program. Sections that take no room in the file have only their offsets to fit. */
enum { MAX_PROGRAM_BYTES = 1 << 28, MAX_PROGRAM_ITEMS = 1 << 24 };

enum { ADDRESS_BITS = 48 };

struct program *program_new(struct job *job, const char *path, const struct target *target);

/* The symbol that `name` stands for now; an undefined one is made if there is none. */
struct symbol *program_symbol(struct program *program, struct name *name, location where);
/* A new, undefined symbol that no name leads to yet. `name` may be NULL. */
struct symbol *program_add_symbol(struct program *program, struct name *name, location where);
/* Nameless symbols, and those whose names start with `.L`, stay out of the object. */
bool symbol_is_temporary(const struct symbol *symbol);
/* Reports a redefinition, if the symbol has a definition. */
bool symbol_require_undefined(struct program *program, const struct symbol *symbol, location where);
/* Reports `message` at the first use of an undefined symbol, with the nearest defined name. Returns false. */
bool symbol_report_undefined(struct program *program, const struct symbol *symbol, location where,
                             const char *message);
/* The symbol's name as source text, quoted if it has to be. */
void symbol_print(const struct symbol *symbol, struct buffer *out);
/* Any bytes as a string in source text. */
void print_quoted(const char *text, size_t length, struct buffer *out);

/* "R_AMDGPU_ABS32", or NULL for a number that has no meaning. */
const char *relocation_name(unsigned type);

/* A new, empty section, even if one of that name exists. */
struct section *program_add_section(struct program *program, struct name *name, uint32_t type,
                                    uint64_t flags);
struct section *program_find_section(const struct program *program, const char *name);
/* The first item at or after the offset, or else the end of the items. */
const struct item *first_item_from(const struct section *section, int64_t offset);

/* Appends `item`, and sets its provisional offset. */
void section_append(struct program *program, struct section *section, const struct item *item);
/* `expr` is what its pending field waits for. */
void section_append_instruction(struct program *program, struct section *section,
                                const struct instruction *instruction, struct expr *expr, location where);
void section_append_bytes(struct program *program, struct section *section, const void *data, size_t size,
                          location where);

/* Reports that the program passes a limit on size, and makes that the last error. Returns false. */
bool program_refuse_size(struct program *program, location where);

/* Each reports a redefinition. A symbol that an expression has used keeps its value when it is assigned
 * again: the name passes to a new symbol. */
void program_define_label(struct program *program, struct section *section, struct name *name,
                          location where);
void program_assign_constant(struct program *program, struct name *name, int64_t value, location where);
/* For the assembler's own symbols, which stay out of the object unless the user sets them too. */
void program_assign_builtin(struct program *program, struct name *name, int64_t value, location where);
void program_assign(struct program *program, struct name *name, struct expr *expr, location where);

/* A nameless label at the end of `section`: `.` */
struct symbol *program_here(struct program *program, struct section *section, location where);
/* `1:`, and the label that `1b` or `1f` means at this point. */
void program_define_numeric_label(struct program *program, struct section *section, int64_t number,
                                  location where);
struct symbol *program_numeric_label(struct program *program, int64_t number, bool forward, location where);

/* Lays out every section, resolves symbols, and fills in bytes and relocations. The metadata becomes a
 * `.note` section. Returns false after an error. */
bool program_finish(struct program *program);
/* Frees the larger part of a finished program, once only its bytes, symbols and relocations are needed. */
void program_drop_items(struct program *program);

#endif
