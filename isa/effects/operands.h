/* What an instruction is, and what it reads and writes, for those who do not care how it is spelt. */
#ifndef ISA_EFFECTS_OPERANDS_H
#define ISA_EFFECTS_OPERANDS_H

#include "isa/form.h"

enum operand_kind { OPERAND_REGISTER, OPERAND_CONSTANT, OPERAND_PENDING };

struct operand {
    union {
        struct reg reg;
        int64_t constant; /* as the hardware extends it; a float as its bits */
    };
    uint16_t field; /* enum word: the table's name for it, or WORD_NONE for a hidden one */
    uint8_t kind;
    bool reads : 1, writes : 1;
    bool is_mask : 1;        /* a bit for each lane */
    bool is_plain : 1;       /* has no neg, abs or sext, and is not half of a register */
    bool in_second_half : 1; /* of a dual instruction */
};

enum { MAX_OPERANDS = 24 };

/* Register and number operands in source order, and then hidden exec, vcc, scc and m0. Each register of an
 * image address list is an operand. Modifiers and `off` are left out. Returns how many there are. */
unsigned isa_operands(const struct target *target, const struct instruction *instruction,
                      struct operand out[MAX_OPERANDS]);

/* The bits of the operand or modifier of that name, or 0 if there is none. */
uint32_t isa_field(const struct instruction *instruction, enum word field);
/* The instruction must have it. */
void isa_set_field(struct instruction *instruction, enum word field, uint32_t value);

/* A branch's or call's distance in bytes from its end. False if it has none. */
bool isa_branch_distance(const struct instruction *instruction, int64_t *distance);

static inline uint64_t isa_traits(const struct instruction *instruction)
{
    return form_encoding(instruction->form)->traits;
}

static inline bool traits_run_on(uint64_t traits)
{
    return !(traits & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM)) || traits & TRAIT_CONDITIONAL;
}

static inline enum action isa_action(const struct instruction *instruction)
{
    return isa_forms[instruction->form].action;
}

static inline enum opcode isa_opcode(const struct instruction *instruction)
{
    return isa_forms[instruction->form].opcode;
}

static inline const char *isa_name(const struct instruction *instruction)
{
    return dictionary_text(&isa_mnemonics, isa_forms[instruction->form].mnemonic);
}

#endif
