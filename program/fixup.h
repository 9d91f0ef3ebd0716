/* Fields that wait for an expression. After layout each gets its value, or a relocation. */
#ifndef PROGRAM_FIXUP_H
#define PROGRAM_FIXUP_H

#include "program/evaluate.h"

/* Whether the value is a place in `section` that the linker cannot redirect. */
bool value_offset_in(const struct value *value, const struct section *section, int64_t *offset);
/* For `.org` and `.reloc`, which take any label of the section, or an offset as a number. */
bool value_position_in(const struct value *value, const struct section *section, int64_t *offset);

/* Fills in the instruction's pending field. */
void fixup_instruction(struct program *program, struct section *section, struct item *item);
/* What an ITEM_VALUE holds. */
int64_t fixup_data(struct program *program, struct section *section, const struct item *item);
/* Adds the relocation that an ITEM_RELOCATION spells out. */
void fixup_relocation(struct program *program, struct section *section, const struct item *item);

/* The specifier that asks for this type, or SPECIFIER_NONE. */
enum specifier relocation_specifier(enum relocation_type type);
/* Makes a relocation against a local symbol one against its section, or else exports the symbol. */
void relocation_choose_target(struct relocation *relocation);

/* Whether `width` bytes hold the number, as signed or unsigned. */
static inline bool fits_in_bytes(int64_t number, unsigned width)
{
    return width >= 8 || (number >= -(INT64_C(1) << (8 * width - 1)) && number < INT64_C(1) << 8 * width);
}
/* A symbol in a literal is counted from the literal's own place, unless it is part of a difference. */
bool expr_is_pc_relative(const struct expr *expr);

#endif
