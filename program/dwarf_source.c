/* For -g: the line that each instruction came from, and the compile unit through which tools find it. */
#include "program/dwarf.h"

enum { DW_UT_compile = 1, DW_TAG_compile_unit = 0x11, DW_LANG_Mips_Assembler = 0x8001 };
enum { DW_RLE_end_of_list = 0, DW_RLE_start_length = 7 };
enum { UNIT_ABBREVIATION = 1 };

enum dwarf_attribute {
    DW_AT_name = 0x03,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_language = 0x13,
    DW_AT_comp_dir = 0x1b,
    DW_AT_producer = 0x25,
    DW_AT_ranges = 0x55,
};

struct row_finder {
    struct program *program;
    struct names paths; /* a file's number is 1 + its path's */
    /* The source of the last instruction, which that of the next is likely to be. */
    const struct source *source;
    location call; /* the outermost macro call or repetition around it, or NO_LOCATION */
    uint32_t file;
};

static uint32_t file_number(struct row_finder *finder, const char *path)
{
    const uint32_t number = names_intern_string(&finder->paths, path)->number + 1;
    if (number > finder->program->debug->files.count)
        debug_add_file(finder->program,
                       &(struct debug_file){.number = number, .directory = "", .name = *path ? path : "-"});
    return number;
}

static void enter_source(struct row_finder *finder, const struct source *source)
{
    const struct sources *sources = &finder->program->job->sources;
    finder->source = source;
    finder->call = NO_LOCATION;
    for (; source; source = sources_find(sources, source->parent)) {
        if (source->kind == SOURCE_EXPANSION)
            finder->call = source->parent;
    }
    finder->file =
        file_number(finder, (finder->call ? sources_find(sources, finder->call) : finder->source)->name);
}

/* As in llvm-mc, all that a macro makes belongs to the line that called it. */
static struct line_position position_of(struct row_finder *finder, location where)
{
    struct sources *sources = &finder->program->job->sources;
    const struct source *source = sources_find(sources, where);
    if (source != finder->source)
        enter_source(finder, source);
    return (struct line_position){.file = finder->file,
                                  .line = sources_place(sources, finder->call ? finder->call : where).line,
                                  .is_statement = true};
}

static line_sequences collect_rows(struct program *program)
{
    struct arena *arena = &program->job->arena;
    struct row_finder finder = {.program = program, .paths.arena = arena};
    line_sequences sequences = {0};
    file_number(&finder, program->path);
    VEC_EACH (section, &program->sections) {
        struct line_sequence sequence = {.section = *section, .end = (*section)->size};
        VEC_EACH (item, &(*section)->items) {
            if (item->kind == ITEM_INSTRUCTION && item->where)
                *VEC_PUSH(arena, &sequence.rows) =
                    (struct line_row){item->offset, position_of(&finder, item->where)};
        }
        if (sequence.rows.count)
            *VEC_PUSH(arena, &sequences) = sequence;
    }
    return sequences;
}

/* A place in a debug section. */
struct table_start {
    struct section *section;
    uint32_t offset;
};

static struct table_start write_range_pairs(struct program *program, const line_sequences *sequences)
{
    struct dwarf_writer out = dwarf_open(program, ".debug_ranges", 0);
    const struct table_start start = {out.section, dwarf_position(&out)};
    VEC_EACH (sequence, sequences) {
        dwarf_reference(&out, RELOC_ABS64, sequence->section, 0);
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
        dwarf_byte(&out, DW_RLE_start_length);
        dwarf_reference(&out, RELOC_ABS64, sequence->section, 0);
        dwarf_unsigned(&out, sequence->end);
    }
    dwarf_byte(&out, DW_RLE_end_of_list);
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
    const enum dwarf_form form = unit->version >= 4 ? DW_FORM_sec_offset : DW_FORM_data4;
    dwarf_reference(begin_attribute(unit, name, form), RELOC_ABS32, start.section, start.offset);
}

static void write_unit_header(struct unit *unit)
{
    dwarf_number(&unit->info, unit->version, 2);
    if (unit->version >= 5) {
        dwarf_byte(&unit->info, DW_UT_compile);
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
    dwarf_unsigned(&unit->abbreviations, DW_TAG_compile_unit);
    dwarf_byte(&unit->abbreviations, false); /* it has no children */

    write_table_attribute(unit, DW_AT_stmt_list, lines);
    dwarf_number(begin_attribute(unit, DW_AT_low_pc, DW_FORM_addr), 0, DWARF_ADDRESS_SIZE);
    write_table_attribute(unit, DW_AT_ranges, ranges);
    dwarf_string(begin_attribute(unit, DW_AT_name, DW_FORM_string), program->path);
    if (program->debug_options.directory)
        dwarf_string(begin_attribute(unit, DW_AT_comp_dir, DW_FORM_string), program->debug_options.directory);
    dwarf_string(begin_attribute(unit, DW_AT_producer, DW_FORM_string), "gfxas");
    /* Every assembler gives this language, for want of another. */
    dwarf_number(begin_attribute(unit, DW_AT_language, DW_FORM_data2), DW_LANG_Mips_Assembler, 2);
    dwarf_number(&unit->abbreviations, 0, 2); /* no more attributes */
    dwarf_byte(&unit->abbreviations, 0);      /* no more abbreviations */
}

void dwarf_describe_source(struct program *program)
{
    const line_sequences sequences = collect_rows(program);
    if (!sequences.count)
        return;
    const unsigned version = debug_dwarf_version(program);
    const uint32_t lines = dwarf_write_lines(program, &sequences);
    const struct table_start ranges =
        version >= 5 ? write_range_list(program, &sequences) : write_range_pairs(program, &sequences);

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
