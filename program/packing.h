/* An item for each line is half of a large job's memory. So a line of code that only a pass would look at may
 * be packed: its bytes join those of the item before it, and a small record keeps the rest. Whatever reads
 * instructions, names a line of code or holds an item's index calls `program_unpack` first. */
#ifndef PROGRAM_PACKING_H
#define PROGRAM_PACKING_H

#include "isa/effects/operands.h"
#include "program/program.h"

/* The fields of `struct instruction` but its words. */
struct packed_line {
    location where;
    struct footprint footprint;
    uint16_t form, partner; /* 0 for data */
    uint8_t size, wave_size, address_dwords;
};

static inline struct packed_line pack_instruction(const struct instruction *instruction, location where)
{
    return (struct packed_line){where,
                                instruction->footprint,
                                instruction->form,
                                instruction->partner,
                                instruction->size,
                                instruction->wave_size,
                                instruction->address_dwords};
}

/* Only whole words at a final, aligned offset, so that no warning of misaligned code can name the line. */
static inline bool can_pack(const struct program *program, const struct section *section, size_t size)
{
    return program->packs_code && section->flags & SHF_EXECINSTR && section->type != SHT_NOBITS &&
           !section->fragment && (section->size | size) % 4 == 0 && size <= UINT8_MAX;
}

/* Branches are checked as they are written, and wide multiply-adds in every program. */
static inline bool is_plain(const struct instruction *instruction)
{
    return !(isa_traits(instruction) & (TRAIT_BRANCH | TRAIT_CALL)) &&
           isa_action(instruction) != DOES_WIDE_MULTIPLY_ADD;
}

/* The line that made this byte of the item. It takes time in line with the section. */
location where_in_item(const struct section *section, const struct item *item, uint64_t byte);
/* Gives each packed line its item, which moves the other items, and packs no more. */
void program_unpack(struct program *program);

#endif
