/* What the steps of lifting share. Each step notes what it finds in the sections' drafts, in any order; the
 * last one merges a draft into items, and makes data of the bytes that nothing claimed. */
#ifndef LIFT_LIFTER_H
#define LIFT_LIFTER_H

#include "base/little_endian.h"
#include "base/number_map.h"
#include "isa/decode.h"
#include "lift/lift.h"
#include "program/pc_sequence.h"

enum { DWORD_SIZE = 4, ADDRESS_SIZE = 8 };

/* The order of things that stand at one offset. */
enum rank {
    RANK_END_LABEL,
    RANK_EMPTY_GAP,
    RANK_SYMBOL,
    RANK_LABEL,
    RANK_RELOCATION,
    RANK_LINE,
    RANK_CONTENTS
};

struct mark {
    struct item item;
    uint32_t rank, sequence;
};

/* For a jump's `from`: one that is not known, and the start of a function. */
#define FROM_ANYWHERE (UINT32_MAX - 1)
#define FROM_CALLER UINT32_MAX

struct draft {
    struct section *section;
    VEC(struct symbol *) symbols; /* those of the file, by offset */
    VEC(uint32_t) function_starts;
    VEC(struct item) code;       /* the instructions, by offset */
    uint32_t *numbers;           /* for each word of code, its instruction's index in `code` */
    VEC(struct mark) marks;      /* all other items */
    bool *claimed;               /* for each byte, whether a mark holds it */
    bool *expressed;             /* for each relocation, whether an item stands for it */
    bool dropped;                /* the assembler makes this section again, or it cannot be kept true */
    bool *is_followed;           /* for each instruction, whether it is an addition whose result is known */
    bool *is_executed;           /* likewise; see lift_is_executed */
    struct reader_search search; /* in `code` */
    VEC(struct jump) jumps, known_jumps;     /* all, and those through registers */
    VEC(const struct item *) indirect_jumps; /* and calls */
    VEC(const struct item *) calls;
};

struct byte_range {
    struct draft *draft;
    uint32_t start, end;
};

/* `offset` may lie outside the section. */
struct spot {
    struct draft *draft;
    int64_t offset;
};

static inline int compare_spots(struct spot a, struct spot b)
{
    if (a.draft != b.draft)
        return a.draft < b.draft ? -1 : 1;
    return (a.offset > b.offset) - (a.offset < b.offset);
}

/* Where a call leads, or a jump that goes through a register or leaves its section. */
struct landing {
    struct spot from, to;
    const struct item *jump;
};

/* An address that an instruction of `draft` makes from the program counter. */
struct code_pointer {
    struct draft *draft;
    const struct item *writer;
    struct spot target;
    bool is_pc;        /* the program counter itself, or a return address */
    bool is_read;      /* memory is reached through it */
    bool is_indexed;   /* perhaps at a distance that no instruction states */
    bool is_ambiguous; /* what is loaded through it is not just entries of one table */
};

/* Distances that `user` adds to `base`, or without one each to its own address. */
struct table {
    const struct code_pointer *pointer;
    const struct item *user;
    struct spot base;
    bool counts_from_pc;
    int64_t end;
    unsigned width;
    bool has_entries, leads_to_code, is_ambiguous;
};

struct lifter {
    struct program *program;
    const struct lift_options *options;
    struct arena *arena, *scratch;
    struct draft *drafts;       /* by section index */
    VEC(struct draft *) loaded; /* of a linked file, by address */
    struct decode_index *decoder;
    struct decoding_memo *memo;
    uint8_t *kernel_waves;   /* by the index of a symbol of the file: its wave size, if it is a kernel */
    uint8_t usual_wave_size; /* that of a kernel, or 0 */
    VEC(struct byte_range) undecided; /* functions that give no sign of their wave size */
    int64_t wave64_majority;          /* among those that do */
    uint32_t file_symbol_count;       /* later symbols are ours */
    VEC(struct symbol *) preloading;  /* the entries of kernels with preloaded arguments */
    VEC(struct code_pointer) pointers;
    VEC(struct table) tables;
    VEC(struct landing) landings;
    struct number_map table_at, pc_labels; /* by lift_key: into `tables`, and into the symbols */
    struct draft *got;                     /* if the linker is to make it again, or NULL */
    bool keeps_addresses; /* instructions may be data, or hold the sign of a distance between sections */
    const char *lost_at;  /* the first place that uses an address in a way that has no label, or NULL */
    uint32_t end_count, pc_count, pin_count, renamed_count;
};

/* Numbers from a file can be anything. */
static inline int64_t wrapping_difference(int64_t a, int64_t b)
{
    return (int64_t)((uint64_t)a - (uint64_t)b);
}

static inline struct draft *draft_of(const struct lifter *lifter, const struct section *section)
{
    return &lifter->drafts[section->index];
}

static inline uint64_t lift_key(const struct draft *draft, uint64_t offset)
{
    return (uint64_t)draft->section->index << 32 | offset;
}

static inline bool is_code(const struct draft *draft)
{
    return draft->section->flags & SHF_EXECINSTR;
}

/* items.c */
void lift_mark(struct lifter *lifter, struct draft *draft, enum rank rank, const struct item *item);
/* Whether the bytes exist, and neither a mark nor an instruction holds any of them. */
bool lift_is_free(const struct draft *draft, uint64_t offset, uint32_t size);
/* The instruction that holds this byte, or NULL. */
struct item *lift_instruction_at(const struct draft *draft, uint32_t offset);
/* The same for a spot, which may lie in no section or outside its own. */
const struct item *lift_instruction_over(struct spot spot);
void lift_items(struct lifter *lifter, struct draft *draft);

/* symbols.c */
void lift_symbols(struct lifter *lifter);
void lift_function_sizes(struct lifter *lifter, struct draft *draft);
/* A new symbol, named `text` if that is free. */
struct symbol *lift_new_symbol(struct lifter *lifter, const char *text);
struct symbol *lift_new_label(struct lifter *lifter, struct draft *draft, uint32_t offset, enum rank rank,
                              const char *text);
/* Which symbols of the file may stand for a place. */
enum naming { NAMING_LOCAL, NAMING_FIXED /* any that the loader cannot replace */ };
struct symbol *lift_symbol_at(const struct draft *draft, uint32_t offset, enum naming naming);
/* Such a symbol, or else a `.L` label. */
struct symbol *lift_label_at(struct lifter *lifter, struct draft *draft, uint32_t offset, enum naming naming);
/* `symbol@specifier+addend` */
struct expr *lift_symbol_expr(struct lifter *lifter, struct symbol *symbol, enum specifier specifier,
                              int64_t addend);
struct expr *lift_spot_expr(struct lifter *lifter, struct spot spot, enum specifier specifier);
struct expr *lift_sum(struct lifter *lifter, struct expr *expr, int64_t addend);
struct expr *lift_distance(struct lifter *lifter, struct expr *to, struct symbol *from);
/* In a linked file: the place of an address, in the nearest section. */
struct spot lift_locate(const struct lifter *lifter, uint64_t address);

/* relocations.c */
void lift_sort_relocations(struct lifter *lifter, struct draft *draft);
/* The first relocation at this offset, or NULL. */
const struct relocation *lift_relocation_at(const struct draft *draft, uint32_t offset);
void lift_set_expressed(struct draft *draft, const struct relocation *relocation);
/* Whether the instruction has a literal for which source can have an expression. */
bool lift_takes_expr(const struct lifter *lifter, const struct item *item);
void lift_set_literal(struct item *item, struct expr *expr);
/* What the relocation refers to, once `bias` is taken from its addend. */
struct expr *lift_relocation_expr(struct lifter *lifter, const struct relocation *relocation, int64_t bias);
/* The place of that, if the file defines it. */
struct spot lift_relocation_target(const struct lifter *lifter, const struct relocation *relocation,
                                   int64_t bias);
void lift_relocations(struct lifter *lifter, struct draft *draft);

/* pins.c */
/* The label for what the instruction that ends at `pc` gives. Nothing may come between the two. */
struct symbol *lift_pc_label(struct lifter *lifter, struct draft *draft, uint32_t pc);
/* The label at the start of an instruction that something counts from, or reaches into. Likewise. */
struct symbol *lift_pin_instruction(struct lifter *lifter, struct draft *draft, const struct item *item);
/* Asserts the distance from a label to an offset in its section, on which `user` in `draft` relies. */
void lift_pin_distance(struct lifter *lifter, const struct draft *draft, const struct item *user,
                       struct symbol *from, uint32_t to);
void lift_pin_indexed(struct lifter *lifter, const struct code_pointer *pointer, struct spot from,
                      uint32_t to);
void lift_pin_addend(struct lifter *lifter, struct symbol *symbol, int64_t addend);
void lift_pin_order(struct lifter *lifter, const struct draft *draft, const struct item *user,
                    struct symbol *pc, uint32_t target);
void lift_pin_size(struct lifter *lifter, struct symbol *start, uint32_t size, const char *why);
/* Notes that `user` may rely on any distance in the code. */
void lift_lose_track(struct lifter *lifter, const struct draft *draft, const struct item *user);
void lift_lose_track_at(struct lifter *lifter, const char *place);
void lift_second_entries(struct lifter *lifter);
void lift_pin_section(struct lifter *lifter, struct draft *draft);

/* decoding.c */
struct decoding_tally {
    uint32_t failures;     /* words that could not be read exactly */
    int64_t mask_evidence; /* positive for wave64, negative for wave32 */
};
void lift_start_decoding(struct lifter *lifter, uint64_t words);
/* Adds to the draft's code. `first` is the location of the range's start. */
void lift_decode(struct lifter *lifter, const struct target *target, struct byte_range range, location first,
                 struct decoding_tally *tally);
void lift_end_decoding(struct lifter *lifter);

/* origins.c */
void lift_add_jump(struct lifter *lifter, struct draft *draft, uint32_t from, uint32_t to);
void lift_add_landing(struct lifter *lifter, struct draft *draft, const struct item *jump,
                      struct spot target);
void lift_sort_jumps(struct draft *draft); /* by their targets */
/* Whether a known path leads to an instruction there. Data amid the code often decodes too. */
bool lift_is_executed(struct lifter *lifter, struct spot spot);
void lift_check_origins(struct lifter *lifter, struct draft *draft);

/* tables.c */
void lift_sort_pointers(struct lifter *lifter);
/* Data ends with its symbol, or else at the next place that has a name or a pointer. */
int64_t lift_datum_end(const struct lifter *lifter, struct spot table);
/* Whether its first words all lead to code, as distances. */
bool lift_holds_distances(const struct lifter *lifter, struct spot table);
bool lift_may_be_table(const struct lifter *lifter, struct spot table);
/* Returns whether the words at the pointer are a table. `base` may be NULL. */
bool lift_table(struct lifter *lifter, const struct code_pointer *pointer, bool is_wide,
                const struct code_pointer *base, const struct item *user);
void lift_check_tables(struct lifter *lifter);

/* escapes/ */
void lift_check_escapes(struct lifter *lifter);

/* lookalikes.c */
void lift_check_lookalikes(struct lifter *lifter);
/* Whether a word of code there is no instruction's first. */
bool lift_is_swallowed(struct spot spot);

/* layout.c */
/* Whether an address that no label follows may lead into the section, in a linked file. */
bool lift_has_place(const struct lifter *lifter, const struct section *section);
void lift_keep_got(struct lifter *lifter);
void lift_section_addresses(struct lifter *lifter);

/* dwarf/ */
void lift_lines(struct lifter *lifter);
void lift_drop_dwarf(struct lifter *lifter);
void lift_unwind_table(struct lifter *lifter, struct draft *draft);

/* code.c, addresses.c, uses.c, kernels.c, notes.c */
bool lift_starts_function(const struct lifter *lifter, const struct draft *draft, uint32_t offset);
/* That of the function that holds the offset, or 0. */
uint32_t lift_function_start(const struct draft *draft, uint32_t offset);
/* Whether the word that ends there is one that fills gaps. */
bool lift_is_padding(const struct lifter *lifter, const struct draft *draft, uint32_t end);
void lift_code(struct lifter *lifter, struct draft *draft);
/* Undecided functions follow the rest of the file. */
void lift_settle_wave_sizes(struct lifter *lifter);
void lift_addresses(struct lifter *lifter, struct draft *draft);
void lift_uses(struct lifter *lifter);
void lift_kernels(struct lifter *lifter, struct draft *draft);
void lift_notes(struct lifter *lifter);

#endif
