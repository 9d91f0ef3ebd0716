/* The first entry of each unit in `.debug_info`, for what its line table lacks. */
#include "lift/dwarf/reader.h"

/* How far an abbreviation is sought, so that the time stays in line with the units. A unit's own comes early.
 */
enum { LONGEST_SEARCH = 1 << 14 };

/* Returns a reader at the abbreviation's attributes. */
static struct dwarf_reader find_abbreviation(const struct lifter *lifter, uint64_t table, uint64_t code,
                                             bool *has_children)
{
    struct dwarf_reader all = read_section(lifter, ".debug_abbrev");
    read_part(&all, table);
    all = read_part(&all, all.end - all.at < LONGEST_SEARCH ? all.end - all.at : LONGEST_SEARCH);
    for (;;) {
        const bool is_it = read_unsigned(&all) == code;
        read_unsigned(&all); /* the tag */
        *has_children = read_number(&all, 1) || all.broken;
        if (is_it || all.broken)
            return all;
        for (uint64_t name = 1; name;) {
            name = read_unsigned(&all);
            if (read_unsigned(&all) == DW_FORM_IMPLICIT_CONST)
                read_signed(&all);
        }
    }
}

static void read_first_entry(const struct lifter *lifter, struct dwarf_reader *unit,
                             struct dwarf_units *units)
{
    const uint64_t version = read_number(unit, 2);
    read_part(unit, version >= 5 ? 2 : 0); /* the kind of unit, and the size of an address */
    const uint64_t table = read_offset(unit);
    read_part(unit, version >= 5 ? 0 : 1);
    bool has_children;
    struct dwarf_reader attributes = find_abbreviation(lifter, table, read_unsigned(unit), &has_children);
    units->have_entries |= has_children;

    const char *directory = NULL;
    uint32_t lines = 0;
    for (uint64_t name; version < 5 && (name = read_unsigned(&attributes));) {
        const struct dwarf_value value = read_value(unit, read_unsigned(&attributes));
        if (name == DW_AT_COMP_DIR)
            directory = value.text;
        else if (name == DW_AT_STMT_LIST)
            lines = (uint32_t)value.number;
    }
    if (directory) {
        *number_map_at(&units->by_line_table, lines) = units->directories.count;
        *VEC_PUSH(lifter->scratch, &units->directories) = directory;
    }
}

struct dwarf_units read_units(const struct lifter *lifter)
{
    struct dwarf_units units = {.by_line_table.arena = lifter->scratch};
    for (struct dwarf_reader info = read_section(lifter, ".debug_info"); has_more(&info);) {
        struct dwarf_reader unit = read_unit(&info);
        read_first_entry(lifter, &unit, &units);
    }
    return units;
}
