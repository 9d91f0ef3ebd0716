/* The instruction tables as C sees them. isa/table/README.md has the language that they are written in. */
#ifndef ISA_FORM_H
#define ISA_FORM_H

#include "isa/isa.h"

/* Bits of an instruction. The value's lowest piece comes first, and no piece crosses a word. */
struct bits {
    struct {
        uint8_t low, width;
    } pieces[3];
};

enum number_kind { NUMBER_INTEGER, NUMBER_FLOAT, NUMBER_BFLOAT };

struct type_layout {
    uint8_t bits, element_bits, number;
};

/* One operand or modifier of an encoding. */
struct slot {
    uint32_t flags; /* SLOT_* */
    uint32_t used;  /* the bits of a number that the instruction looks at; 0 for all */
    uint16_t preset, parameter;
    uint16_t word; /* the field's or modifier's name */
    struct bits bits;
    uint8_t codec, names, type, dwords;
    bool reads, writes;
    uint8_t neg_bit, abs_bit, sext_bit, high_bit, agpr_bit, scalar_bit; /* 0 where there is none */
};

enum suffix { SUFFIX_NONE, SUFFIX_E32, SUFFIX_E64, SUFFIX_SDWA, SUFFIX_DPP, SUFFIX_E64_DPP, SUFFIX_COUNT };

/* All that instructions of one shape share in one format. */
struct encoding {
    uint64_t traits;
    uint64_t fixed_mask; /* the constant bits and the opcode */
    uint32_t preset[3];  /* the constant bits and each modifier's default */
    uint32_t first_slot;
    uint16_t first_check;
    uint8_t slot_count;
    uint8_t needed_slots; /* the slots after these may all be left out */
    uint8_t size, format, suffix;
    uint8_t reads, writes; /* enum hidden */
    bool prints_suffix;
};

/* One instruction in one encoding. */
struct form {
    uint64_t op_bits;
    uint32_t instruction_sets;
    uint32_t roles; /* a bit for each enum row_role */
    uint16_t encoding, opcode, mnemonic, action;
    uint16_t twin;             /* enum opcode: what does alone the work of this half of a dual instruction */
    uint8_t counters, awaited; /* a bit for each enum counter */
    uint32_t data;             /* a bit for each enum data_form */
};

struct candidate {
    uint32_t instruction_sets; /* where this spelling means this form */
    uint16_t form;
    /* From the form's encoding, so that passing over a candidate touches no other table. */
    uint8_t suffix;
    bool needs_true16;
};

struct named_value {
    uint32_t instruction_sets;
    int32_t value;
    uint16_t word;
};

struct dictionary {
    const char *text;
    const uint32_t *offsets;
    const uint16_t *table;
    uint32_t table_size, count;
};

extern const struct type_layout isa_types[];
extern const struct slot isa_slots[];
extern const struct encoding isa_encodings[];
extern const struct form isa_forms[];
extern const struct candidate isa_candidates[];
extern const uint32_t isa_first_candidate[]; /* by mnemonic; the next entry ends the run */
extern const uint16_t
    isa_opcode_mnemonics[];               /* by enum opcode: a mnemonic whose candidates have all its forms */
extern const uint16_t isa_counterparts[]; /* runs of mnemonics that end in 0, and then another 0 */
extern const struct named_value isa_named_values[];
extern const uint16_t isa_first_named_value[]; /* by enum name_set, likewise */
extern const struct dictionary isa_mnemonics, isa_words;

/* What isa_find_mnemonic returns: an entry of isa_mnemonics above an enum suffix. */
enum { SUFFIX_BITS = 3 };
const char *suffix_text(enum suffix suffix);
enum suffix mnemonic_suffix(const char *text, size_t length);

static inline const char *dictionary_text(const struct dictionary *dictionary, unsigned entry)
{
    return dictionary->text + dictionary->offsets[entry];
}

static inline const char *word_text(enum word word)
{
    return dictionary_text(&isa_words, word);
}

static inline bool target_in(const struct target *target, uint32_t instruction_sets)
{
    return instruction_sets >> target->processor->instruction_set & 1;
}

/* Both ways through a `names` block. With no target, every row counts. */
bool names_value(enum name_set set, const struct target *target, enum word word, int32_t *value);
enum word names_word(enum name_set set, const struct target *target, int64_t value); /* or WORD_NONE */
/* In a set of an operand's parts: the bits of this one, or 0 if the target lacks it. */
uint32_t names_mask(enum name_set set, const struct target *target, enum word word);

static inline const struct encoding *form_encoding(unsigned form)
{
    return &isa_encodings[isa_forms[form].encoding];
}

/* NULL if the encoding has no operand or modifier of that name. */
const struct slot *encoding_slot(const struct encoding *encoding, enum word word);

static inline unsigned bits_width(struct bits bits)
{
    return (unsigned)bits.pieces[0].width + bits.pieces[1].width + bits.pieces[2].width;
}

static inline uint32_t get_bits(const uint32_t *words, struct bits bits)
{
    uint64_t value = 0;
    for (unsigned i = 0, at = 0; i < 3 && bits.pieces[i].width; at += bits.pieces[i++].width) {
        uint64_t mask = (UINT64_C(1) << bits.pieces[i].width) - 1;
        value |= (words[bits.pieces[i].low / 32] >> bits.pieces[i].low % 32 & mask) << at;
    }
    return (uint32_t)value;
}

static inline void set_piece(uint32_t *words, unsigned low, unsigned width, uint64_t value)
{
    const uint32_t mask = (uint32_t)((UINT64_C(1) << width) - 1) << low % 32;
    words[low / 32] = (words[low / 32] & ~mask) | ((uint32_t)value << low % 32 & mask);
}

/* Bits of `value` beyond the field are dropped. */
static inline void set_bits(uint32_t *words, struct bits bits, uint64_t value)
{
    set_piece(words, bits.pieces[0].low, bits.pieces[0].width, value);
    if (!bits.pieces[1].width)
        return;
    value >>= bits.pieces[0].width;
    set_piece(words, bits.pieces[1].low, bits.pieces[1].width, value);
    set_piece(words, bits.pieces[2].low, bits.pieces[2].width, value >> bits.pieces[1].width);
}

/* A value to the set bits of a mask, and back. */
static inline uint32_t scatter_bits(uint32_t value, uint32_t mask)
{
    uint32_t bits = 0;
    for (; mask && value; mask &= mask - 1, value >>= 1)
        bits |= value & 1 ? mask & -mask : 0;
    return bits;
}

static inline uint32_t gather_bits(uint32_t bits, uint32_t mask)
{
    uint32_t value = 0;
    for (uint32_t next = 1; mask; mask &= mask - 1, next <<= 1)
        value |= bits & mask & -mask ? next : 0;
    return value;
}

/* For a slot's single bits, where position 0 means that there is none. */
static inline bool get_side_bit(const uint32_t *words, unsigned position)
{
    return position && words[position / 32] >> position % 32 & 1;
}

static inline void set_side_bit(uint32_t *words, unsigned position)
{
    words[position / 32] |= (uint32_t)(position != 0) << position % 32;
}

static inline unsigned slot_dwords(const struct slot *slot, unsigned wave_size)
{
    return slot->type == TYPE_MASK ? wave_size / 32 : slot->dwords;
}

#endif
