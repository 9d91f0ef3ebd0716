#include "isa/effects/scheduling.h"

static unsigned get_part(const struct instruction *hint, enum word operand, enum name_set parts,
                         enum word part)
{
    return gather_bits(isa_field(hint, operand), names_mask(parts, NULL, part));
}

static void set_part(struct instruction *hint, enum word operand, enum name_set parts, enum word part,
                     unsigned value)
{
    const uint32_t mask = names_mask(parts, NULL, part);
    set_bits(hint->words, encoding_slot(form_encoding(hint->form), operand)->bits,
             (isa_field(hint, operand) & ~mask) | scatter_bits(value, mask));
}

unsigned isa_clause_length(const struct instruction *clause)
{
    return get_part(clause, WORD_SIMM16, NAMES_CLAUSE_FIELD, WORD_MORE) + 1;
}

void isa_set_clause_length(struct instruction *clause, unsigned length)
{
    set_part(clause, WORD_SIMM16, NAMES_CLAUSE_FIELD, WORD_MORE, length - 1);
}

struct alu_delay isa_alu_delay(const struct instruction *delay)
{
    return (struct alu_delay){{get_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTID0),
                               get_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTID1)},
                              get_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTSKIP)};
}

void isa_set_alu_delay(struct instruction *delay, struct alu_delay fields)
{
    set_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTID0, fields.causes[0]);
    set_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTID1, fields.causes[1]);
    set_part(delay, WORD_DELAY, NAMES_DELAY_FIELD, WORD_INSTSKIP, fields.skip);
}
