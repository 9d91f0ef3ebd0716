#include "lift/dwarf/reader.h"

enum { LEB128_BITS = 7, LEB128_MORE = 0x80, LEB128_SIGN = 0x40, NUMBER_BITS = 64 };

struct dwarf_reader read_section(const struct lifter *lifter, const char *name)
{
    const struct section *section = program_find_section(lifter->program, name);
    if (!section || !section->bytes)
        return (struct dwarf_reader){.lifter = lifter};
    return (struct dwarf_reader){lifter, draft_of(lifter, section), .end = section->size};
}

/* NULL if there are too few. */
static const uint8_t *take(struct dwarf_reader *reader, uint64_t size)
{
    reader->broken |= !reader->draft || size > reader->end - reader->at;
    if (reader->broken)
        return NULL;
    reader->at += (uint32_t)size;
    return reader->draft->section->bytes + reader->at - size;
}

struct dwarf_reader read_part(struct dwarf_reader *reader, uint64_t size)
{
    struct dwarf_reader part = *reader;
    part.broken = !take(reader, size);
    part.end = reader->at;
    return part;
}

struct dwarf_reader read_unit(struct dwarf_reader *reader)
{
    const uint64_t size = read_number(reader, DWORD_SIZE);
    reader->offset_size = size == UINT32_MAX ? ADDRESS_SIZE : DWORD_SIZE;
    return read_part(reader, size == UINT32_MAX ? read_number(reader, ADDRESS_SIZE) : size);
}

uint64_t read_number(struct dwarf_reader *reader, unsigned width)
{
    const uint8_t *bytes = take(reader, width);
    return bytes ? load_little_endian(bytes, width) : 0;
}

static uint64_t read_leb128(struct dwarf_reader *reader, bool is_signed)
{
    uint64_t value = 0, byte, shift = 0;
    do {
        byte = read_number(reader, 1);
        value |= shift < NUMBER_BITS ? (byte & ~(uint64_t)LEB128_MORE) << shift : 0;
        shift += LEB128_BITS;
    } while (byte & LEB128_MORE);
    return is_signed && byte & LEB128_SIGN && shift < NUMBER_BITS ? value | UINT64_MAX << shift : value;
}

uint64_t read_unsigned(struct dwarf_reader *reader)
{
    return read_leb128(reader, false);
}

int64_t read_signed(struct dwarf_reader *reader)
{
    return (int64_t)read_leb128(reader, true);
}

const char *read_string(struct dwarf_reader *reader)
{
    const char *text = (const char *)take(reader, 0);
    const char *end = text ? memchr(text, 0, reader->end - reader->at) : NULL;
    return take(reader, end ? (uint64_t)(end + 1 - text) : UINT64_MAX) ? text : "";
}

static const struct relocation *next_relocation(const struct dwarf_reader *reader)
{
    return has_more(reader) ? lift_relocation_at(reader->draft, reader->at) : NULL;
}

uint64_t read_offset(struct dwarf_reader *reader)
{
    const struct relocation *relocation = next_relocation(reader);
    const uint64_t number = read_number(reader, reader->offset_size);
    if (!relocation)
        return number;
    return (uint64_t)relocation->addend + (relocation->symbol ? (uint64_t)relocation->symbol->value : 0);
}

struct spot read_address(struct dwarf_reader *reader)
{
    const struct relocation *relocation = next_relocation(reader);
    const uint64_t address = read_number(reader, ADDRESS_SIZE);
    return relocation ? lift_relocation_target(reader->lifter, relocation, 0)
                      : lift_locate(reader->lifter, address);
}

static const char *read_shared_string(struct dwarf_reader *reader, const char *section)
{
    struct dwarf_reader strings = read_section(reader->lifter, section);
    take(&strings, read_offset(reader));
    const char *text = read_string(&strings);
    reader->broken |= strings.broken;
    return text;
}

struct dwarf_value read_value(struct dwarf_reader *reader, uint64_t form)
{
    switch (form) {
    case DW_FORM_STRING:
        return (struct dwarf_value){.text = read_string(reader)};
    case DW_FORM_STRP:
        return (struct dwarf_value){.text = read_shared_string(reader, ".debug_str")};
    case DW_FORM_LINE_STRP:
        return (struct dwarf_value){.text = read_shared_string(reader, ".debug_line_str")};
    case DW_FORM_DATA16:
        return (struct dwarf_value){.bytes = take(reader, MD5_SIZE)};
    case DW_FORM_FLAG_PRESENT:
        return (struct dwarf_value){.number = 1};
    case DW_FORM_FLAG:
    case DW_FORM_DATA1:
        return (struct dwarf_value){.number = read_number(reader, 1)};
    case DW_FORM_DATA2:
        return (struct dwarf_value){.number = read_number(reader, 2)};
    case DW_FORM_DATA4: /* before version 4, this is how an offset is written */
    case DW_FORM_DATA8:
    case DW_FORM_ADDR: {
        struct dwarf_reader field = read_part(reader, form == DW_FORM_DATA4 ? DWORD_SIZE : ADDRESS_SIZE);
        field.offset_size = (uint8_t)(field.end - field.at);
        return (struct dwarf_value){.number = read_offset(&field)};
    }
    case DW_FORM_SEC_OFFSET:
        return (struct dwarf_value){.number = read_offset(reader)};
    case DW_FORM_UDATA:
        return (struct dwarf_value){.number = read_unsigned(reader)};
    default:
        reader->broken = true;
        return (struct dwarf_value){0};
    }
}
