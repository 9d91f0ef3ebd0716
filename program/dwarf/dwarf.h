/* Writing DWARF at the end of a laid-out program's sections. All of it is in the 32-bit format. */
#ifndef PROGRAM_DWARF_DWARF_H
#define PROGRAM_DWARF_DWARF_H

#include "program/dwarf/debug.h"

/* Addresses advance in steps of the shortest instruction. */
enum { DWARF_ADDRESS_SIZE = 8, DWARF_OFFSET_SIZE = 4, DWARF_CODE_STEP = 4 };

enum dwarf_form {
    DW_FORM_ADDR = 0x01,
    DW_FORM_DATA2 = 0x05,
    DW_FORM_DATA4 = 0x06,
    DW_FORM_DATA8 = 0x07,
    DW_FORM_STRING = 0x08,
    DW_FORM_DATA1 = 0x0b,
    DW_FORM_FLAG = 0x0c,
    DW_FORM_STRP = 0x0e,
    DW_FORM_UDATA = 0x0f,
    DW_FORM_SEC_OFFSET = 0x17,
    DW_FORM_FLAG_PRESENT = 0x19,
    DW_FORM_DATA16 = 0x1e,
    DW_FORM_LINE_STRP = 0x1f,
    DW_FORM_IMPLICIT_CONST = 0x21,
};

enum line_opcode {
    DW_LNS_EXTENDED,
    DW_LNS_COPY,
    DW_LNS_ADVANCE_PC,
    DW_LNS_ADVANCE_LINE,
    DW_LNS_SET_FILE,
    DW_LNS_SET_COLUMN,
    DW_LNS_NEGATE_STMT,
    DW_LNS_SET_BASIC_BLOCK,
    DW_LNS_CONST_ADD_PC,
    DW_LNS_FIXED_ADVANCE_PC,
    DW_LNS_SET_PROLOGUE_END,
    DW_LNS_SET_EPILOGUE_BEGIN,
    DW_LNS_SET_ISA,
    FIRST_SPECIAL, /* from here on, one byte advances the line and the address, and adds a row */
};

enum { DW_LNE_END_SEQUENCE = 1, DW_LNE_SET_ADDRESS = 2, DW_LNE_SET_DISCRIMINATOR = 4 };

enum { DW_LNCT_PATH = 1, DW_LNCT_DIRECTORY_INDEX = 2, DW_LNCT_MD5 = 5, DW_LNCT_LLVM_SOURCE = 0x2001 };

enum dwarf_attribute {
    DW_AT_NAME = 0x03,
    DW_AT_STMT_LIST = 0x10,
    DW_AT_LOW_PC = 0x11,
    DW_AT_LANGUAGE = 0x13,
    DW_AT_COMP_DIR = 0x1b,
    DW_AT_PRODUCER = 0x25,
    DW_AT_RANGES = 0x55,
};

/* dwarf.c. Bytes on their way to the end of a section. Positions count from the start of the section. */
struct dwarf_writer {
    struct program *program;
    struct section *section;
    struct buffer bytes;
};

/* Makes the section, unless the source did. */
struct dwarf_writer dwarf_open(struct program *program, const char *section_name, uint64_t flags);
void dwarf_close(struct dwarf_writer *writer);
uint32_t dwarf_position(const struct dwarf_writer *writer);

void dwarf_byte(struct dwarf_writer *writer, unsigned value);
void dwarf_number(struct dwarf_writer *writer, uint64_t value, unsigned width);
void dwarf_unsigned(struct dwarf_writer *writer, uint64_t value); /* as LEB128, like the next */
void dwarf_signed(struct dwarf_writer *writer, int64_t value);
void dwarf_string(struct dwarf_writer *writer, const char *text);
/* A field that the linker fills in from a place in `target`. */
void dwarf_reference(struct dwarf_writer *writer, enum relocation_type type, struct section *target,
                     uint32_t offset);
/* A field for the length of what follows it. Give its result to `dwarf_end_length`. */
uint32_t dwarf_begin_length(struct dwarf_writer *writer);
void dwarf_end_length(struct dwarf_writer *writer, uint32_t field);

/* lines.c */
struct line_row {
    uint32_t offset;
    struct line_position position;
};

/* Rows of one section, in the order of their offsets. */
struct line_sequence {
    struct section *section;
    VEC(struct line_row) rows;
    uint32_t end;
    const struct debug_mark *label; /* the `.loc_label` that starts it, or NULL */
};

typedef VEC(struct line_sequence) line_sequences;

/* A table of these rows and the program's files. Returns where it starts in `.debug_line`. */
uint32_t dwarf_write_lines(struct program *program, const line_sequences *sequences);
/* The rows that `.loc` states. */
line_sequences dwarf_stated_rows(struct program *program);

/* files.c. The end of a line table's header. Reports a gap in the numbers. */
void dwarf_write_files(struct dwarf_writer *out);

/* source.c. A row for each instruction, with its place in the assembly source. Declares the files. */
line_sequences dwarf_source_rows(struct program *program);

/* unit.c. For the table of these rows, which starts at `lines`. */
void dwarf_write_unit(struct program *program, const line_sequences *sequences, uint32_t lines);

/* frames.c */
void dwarf_write_frames(struct program *program);

#endif
