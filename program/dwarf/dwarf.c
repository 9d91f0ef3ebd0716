/* DWARF's ways to write numbers, strings and references. */
#include "program/dwarf/dwarf.h"

#include "program/emit.h"
#include "program/layout.h"

struct dwarf_writer dwarf_open(struct program *program, const char *section_name, uint64_t flags)
{
    struct section *section = program_find_section(program, section_name);
    if (!section) {
        section = program_add_section(program, names_intern_string(&program->names, section_name),
                                      SHT_PROGBITS, flags);
        section->entry_size = flags & SHF_STRINGS ? 1 : 0;
    }
    return (struct dwarf_writer){program, section, {.arena = &program->job->arena}};
}

void dwarf_close(struct dwarf_writer *writer)
{
    struct item item = {.kind = ITEM_BYTES, .generated = true};
    item.bytes.data = (const uint8_t *)writer->bytes.data;
    item.bytes.size = (uint32_t)writer->bytes.size;
    if (writer->bytes.size > MAX_PROGRAM_BYTES)
        program_refuse_size(writer->program, NO_LOCATION);
    else
        section_append(writer->program, writer->section, &item);
}

uint32_t dwarf_position(const struct dwarf_writer *writer)
{
    return writer->section->size + (uint32_t)writer->bytes.size;
}

void dwarf_byte(struct dwarf_writer *writer, unsigned value)
{
    buffer_add_char(&writer->bytes, (char)value);
}

void dwarf_number(struct dwarf_writer *writer, uint64_t value, unsigned width)
{
    store_little_endian((uint8_t *)buffer_extend(&writer->bytes, width), value, width);
}

void dwarf_unsigned(struct dwarf_writer *writer, uint64_t value)
{
    uint8_t bytes[MAX_LEB128_SIZE];
    buffer_add(&writer->bytes, bytes, encode_leb128((int64_t)value, false, 1, bytes));
}

void dwarf_signed(struct dwarf_writer *writer, int64_t value)
{
    uint8_t bytes[MAX_LEB128_SIZE];
    buffer_add(&writer->bytes, bytes, encode_leb128(value, true, 1, bytes));
}

void dwarf_string(struct dwarf_writer *writer, const char *text)
{
    buffer_add(&writer->bytes, text, strlen(text) + 1);
}

void dwarf_reference(struct dwarf_writer *writer, enum relocation_type type, struct section *target,
                     uint32_t offset)
{
    *VEC_PUSH(writer->bytes.arena, &writer->section->relocations) = (struct relocation){
        .offset = dwarf_position(writer), .type = type, .section = target, .addend = offset};
    dwarf_number(writer, 0, type == RELOC_ABS64 ? DWARF_ADDRESS_SIZE : DWARF_OFFSET_SIZE);
}

uint32_t dwarf_begin_length(struct dwarf_writer *writer)
{
    const uint32_t field = dwarf_position(writer);
    dwarf_number(writer, 0, DWARF_OFFSET_SIZE);
    return field;
}

void dwarf_end_length(struct dwarf_writer *writer, uint32_t field)
{
    store_little_endian((uint8_t *)writer->bytes.data + (field - writer->section->size),
                        dwarf_position(writer) - field - DWARF_OFFSET_SIZE, DWARF_OFFSET_SIZE);
}
