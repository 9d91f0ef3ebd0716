/* A compile unit, without which a symbolizer does not find a line table. */
#include "program/dwarf/dwarf.h"

enum { DW_UT_COMPILE = 1, DW_TAG_COMPILE_UNIT = 0x11, DW_LANG_MIPS_ASSEMBLER = 0x8001 };
enum { DW_RLE_END_OF_LIST = 0, DW_RLE_START_LENGTH = 7 };
enum { UNIT_ABBREVIATION = 1 };

/* A place in a debug section. */
struct table_start {
    struct section *section;
    uint32_t offset;
};

static uint32_t start_of(const struct line_sequence *sequence)
{
    return sequence->rows.count ? sequence->rows.at[0].offset : sequence->end;
}

static struct table_start write_range_pairs(struct program *program, const line_sequences *sequences)
{
    struct dwarf_writer out = dwarf_open(program, ".debug_ranges", 0);
    const struct table_start start = {out.section, dwarf_position(&out)};
    VEC_EACH (sequence, sequences) {
        if (start_of(sequence) == sequence->end)
            continue;
        dwarf_reference(&out, RELOC_ABS64, sequence->section, start_of(sequence));
        dwarf_reference(&out, RELOC_ABS64, sequence->section, sequence->end);
    }
    dwarf_number(&out, 0, DWARF_ADDRESS_SIZE);
    dwarf_number(&out, 0, DWARF_ADDRESS_SIZE);
    dwarf_close(&out);
    return start;
}

static struct table_start write_range_list(struct program *program, const line_sequences *sequences)
{
    struct dwarf_writer out = dwarf_open(program, ".debug_rnglists", 0);
    const uint32_t length = dwarf_begin_length(&out);
    dwarf_number(&out, debug_dwarf_version(program), 2);
    dwarf_byte(&out, DWARF_ADDRESS_SIZE);
    dwarf_byte(&out, 0);      /* the size of a segment selector */
    dwarf_number(&out, 0, 4); /* entries in the index of lists */
    const struct table_start start = {out.section, dwarf_position(&out)};
    VEC_EACH (sequence, sequences) {
        if (start_of(sequence) == sequence->end)
            continue;
        dwarf_byte(&out, DW_RLE_START_LENGTH);
        dwarf_reference(&out, RELOC_ABS64, sequence->section, start_of(sequence));
        dwarf_unsigned(&out, sequence->end - start_of(sequence));
    }
    dwarf_byte(&out, DW_RLE_END_OF_LIST);
    dwarf_end_length(&out, length);
    dwarf_close(&out);
    return start;
}

/* An attribute's value goes into one section, and its name and form into another. */
struct unit {
    struct dwarf_writer info, abbreviations;
    unsigned version;
};

static struct dwarf_writer *begin_attribute(struct unit *unit, enum dwarf_attribute name,
                                            enum dwarf_form form)
{
    dwarf_unsigned(&unit->abbreviations, name);
    dwarf_unsigned(&unit->abbreviations, form);
    return &unit->info;
}

static void write_table_attribute(struct unit *unit, enum dwarf_attribute name, struct table_start start)
{
    const enum dwarf_form form = unit->version >= 4 ? DW_FORM_SEC_OFFSET : DW_FORM_DATA4;
    dwarf_reference(begin_attribute(unit, name, form), RELOC_ABS32, start.section, start.offset);
}

static void write_unit_header(struct unit *unit)
{
    dwarf_number(&unit->info, unit->version, 2);
    if (unit->version >= 5) {
        dwarf_byte(&unit->info, DW_UT_COMPILE);
        dwarf_byte(&unit->info, DWARF_ADDRESS_SIZE);
    }
    dwarf_reference(&unit->info, RELOC_ABS32, unit->abbreviations.section,
                    dwarf_position(&unit->abbreviations));
    if (unit->version < 5)
        dwarf_byte(&unit->info, DWARF_ADDRESS_SIZE);
}

static void write_unit_entry(struct unit *unit, struct table_start lines, struct table_start ranges)
{
    const struct program *program = unit->info.program;
    dwarf_unsigned(&unit->info, UNIT_ABBREVIATION);
    dwarf_unsigned(&unit->abbreviations, UNIT_ABBREVIATION);
    dwarf_unsigned(&unit->abbreviations, DW_TAG_COMPILE_UNIT);
    dwarf_byte(&unit->abbreviations, false); /* it has no children */

    write_table_attribute(unit, DW_AT_STMT_LIST, lines);
    dwarf_number(begin_attribute(unit, DW_AT_LOW_PC, DW_FORM_ADDR), 0, DWARF_ADDRESS_SIZE);
    write_table_attribute(unit, DW_AT_RANGES, ranges);
    dwarf_string(begin_attribute(unit, DW_AT_NAME, DW_FORM_STRING), program->path);
    if (program->debug_options.directory)
        dwarf_string(begin_attribute(unit, DW_AT_COMP_DIR, DW_FORM_STRING), program->debug_options.directory);
    dwarf_string(begin_attribute(unit, DW_AT_PRODUCER, DW_FORM_STRING), "gfxas");
    /* Every assembler gives this language, for want of another. */
    dwarf_number(begin_attribute(unit, DW_AT_LANGUAGE, DW_FORM_DATA2), DW_LANG_MIPS_ASSEMBLER, 2);
    dwarf_number(&unit->abbreviations, 0, 2); /* no more attributes */
    dwarf_byte(&unit->abbreviations, 0);      /* no more abbreviations */
}

void dwarf_write_unit(struct program *program, const line_sequences *sequences, uint32_t lines)
{
    const unsigned version = debug_dwarf_version(program);
    const struct table_start ranges =
        version >= 5 ? write_range_list(program, sequences) : write_range_pairs(program, sequences);

    struct unit unit = {.info = dwarf_open(program, ".debug_info", 0), .version = version};
    unit.abbreviations = dwarf_open(program, ".debug_abbrev", 0);
    const uint32_t length = dwarf_begin_length(&unit.info);
    write_unit_header(&unit);
    write_unit_entry(&unit, (struct table_start){program_find_section(program, ".debug_line"), lines},
                     ranges);
    dwarf_end_length(&unit.info, length);
    dwarf_close(&unit.info);
    dwarf_close(&unit.abbreviations);
}
