/* Reading DWARF from a draft. Past the end, or after anything that is not understood, a reader is `broken`,
 * and gives zeros and empty strings. */
#ifndef LIFT_DWARF_READER_H
#define LIFT_DWARF_READER_H

#include "lift/lifter.h"
#include "program/dwarf/dwarf.h"

struct dwarf_reader {
    const struct lifter *lifter;
    const struct draft *draft;
    uint32_t at, end;
    uint8_t offset_size; /* 4 or 8, by the unit's format */
    bool broken;
};

struct dwarf_value {
    uint64_t number;
    const char *text;     /* NULL unless it is a string */
    const uint8_t *bytes; /* of DW_FORM_DATA16 */
};

/* Empty if the file has no such section. */
struct dwarf_reader read_section(const struct lifter *lifter, const char *name);
/* Splits off the next bytes. */
struct dwarf_reader read_part(struct dwarf_reader *reader, uint64_t size);
/* The same for a unit or record, which starts with its length. */
struct dwarf_reader read_unit(struct dwarf_reader *reader);

static inline bool has_more(const struct dwarf_reader *reader)
{
    return !reader->broken && reader->at < reader->end;
}

uint64_t read_number(struct dwarf_reader *reader, unsigned width);
uint64_t read_unsigned(struct dwarf_reader *reader); /* LEB128, like the next */
int64_t read_signed(struct dwarf_reader *reader);
const char *read_string(struct dwarf_reader *reader);
/* These two apply a relocation, if there is one. */
uint64_t read_offset(struct dwarf_reader *reader);
struct spot read_address(struct dwarf_reader *reader);
struct dwarf_value read_value(struct dwarf_reader *reader, uint64_t form);

/* units.c */
struct dwarf_units {
    struct number_map by_line_table; /* into `directories` */
    VEC(const char *) directories;   /* where the compiler ran; before version 5 only a unit says */
    bool have_entries;               /* functions, variables and so on */
};
struct dwarf_units read_units(const struct lifter *lifter);

/* lines.c. Returns false if some of the table cannot be read. */
bool lift_line_tables(struct lifter *lifter, struct dwarf_units *units);

#endif
