/* Instructions: the one record that the parser and the decoder both produce, and the ways to and from it. */
#ifndef ISA_ISA_H
#define ISA_ISA_H

#include "base/buffer.h"
#include "base/diag.h"
#include "isa/argument.h"
#include "isa/effects/footprint.h"
#include "isa/target.h"

enum { MAX_INSTRUCTION_WORDS = 5, MAX_ARGUMENTS = 32 };

/* The machine words, and the table rows that say how to read them. */
struct instruction {
    uint32_t words[MAX_INSTRUCTION_WORDS];
    uint16_t form;
    uint16_t partner; /* the form of a dual instruction's second half, else 0 */
    uint8_t size;     /* in bytes */
    uint8_t wave_size;
    uint8_t address_dwords;     /* of an image instruction as written, where the bits do not tell; else 0 */
    uint8_t pending : 2;        /* enum pending: the field that waits for an expression's value */
    bool is_suspect : 1;        /* it was decoded, and assembling its text may draw a message */
    struct footprint footprint; /* may be empty if it was DECODED_LOOSELY */
};

enum pending {
    PENDING_NONE,
    PENDING_LITERAL, /* the last word */
    PENDING_BRANCH,  /* the distance to a label */
};

unsigned isa_find_mnemonic(const char *text, size_t length); /* any case; 0 if no processor has it */
enum word isa_find_word(const char *text, size_t length);    /* WORD_UNKNOWN if there is none */

/* Steps `*entry`, which starts at 0, to the next mnemonic that the target has. NULL after the last. */
const char *isa_next_mnemonic(const struct target *target, unsigned *entry);

static inline unsigned isa_mnemonic(struct name *name)
{
    if (!name->mnemonic_known) {
        name->mnemonic = (uint16_t)isa_find_mnemonic(name->text, name->length);
        name->mnemonic_known = true;
    }
    return name->mnemonic;
}

static inline enum word isa_word(struct name *name)
{
    if (!name->word_known) {
        name->word = (uint16_t)isa_find_word(name->text, name->length);
        name->word_known = true;
    }
    return name->word;
}

struct statement {
    struct name *mnemonic;
    location where;
    const struct argument *arguments;
    unsigned count;
};

/* Encodes one statement, or reports one error and returns false. If `out->pending` is set, `*awaited` is the
 * ARG_NAME or ARG_EXPRESSION that the field waits for. */
bool isa_assemble(const struct target *target, const struct statement *statement, struct instruction *out,
                  const struct argument **awaited, struct diags *diags);

static inline struct argument register_argument(unsigned first, uint8_t count)
{
    return (struct argument){.kind = ARG_REGISTER, .reg = {(uint16_t)first, count, HALF_NONE}};
}

static inline struct argument integer_argument(int64_t value)
{
    return (struct argument){.kind = ARG_INTEGER, .integer = value};
}

/* For isa_build: a list of arguments, and its length. */
#define ARGUMENTS(...)                                                                                       \
    (const struct argument[]){__VA_ARGS__}, sizeof((struct argument[]){__VA_ARGS__}) / sizeof(struct argument)

/* Encodes an instruction that gfxas makes itself. False if the target has no form that takes
 * the arguments. */
bool isa_build(const struct target *target, enum opcode opcode, const struct argument *arguments,
               unsigned count, struct instruction *out);
const char *isa_opcode_name(enum opcode opcode);
uint64_t isa_opcode_traits(enum opcode opcode);
bool isa_opcode_writes_scc(enum opcode opcode);
/* What a pixel shader exports once all its pixels are discarded. False if the target wants nothing. */
bool isa_null_export(const struct target *target, bool has_colour, bool has_depth, struct instruction *out);
/* False if a half has no instruction of its own. */
bool isa_split_dual(const struct target *target, const struct instruction *pair,
                    struct instruction halves[2]);

/* Where the pending field starts, in bytes from the start of the instruction. */
unsigned isa_pending_offset(const struct instruction *instruction);
void isa_set_literal(struct instruction *instruction, uint32_t value);
/* `distance` is in bytes from the end of the instruction. False if it is out of reach. */
bool isa_set_branch(struct instruction *instruction, int64_t distance);
/* Whether the processor misexecutes a branch over this distance, so that an `s_nop 0` must follow it.
 * UNKNOWN_DISTANCE asks whether any distance would. */
#define UNKNOWN_DISTANCE INT64_MIN
bool isa_branch_needs_padding(const struct target *target, const struct instruction *instruction,
                              int64_t distance);
/* `s_nop 0`, which also fills alignment gaps in code. */
struct instruction isa_nop(const struct target *target);

/* Writes the instruction as LLVM prints it. `pending_text`, if not NULL, stands for the pending field. */
void isa_print(const struct target *target, const struct instruction *instruction, const char *pending_text,
               struct buffer *out);
/* What source must add to that text to get the same encoding back: LLVM prints `v_nop_e64` as `v_nop`. */
const char *isa_missing_suffix(const struct target *target, const struct instruction *instruction);

#endif
