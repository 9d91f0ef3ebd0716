/* DWARF holds addresses and lengths as plain numbers, which any change of layout would make false. So its
 * sections are left out, and only the line table comes back, as directives. */
#include "base/prefix.h"
#include "base/warnings.h"
#include "lift/dwarf/reader.h"

static const char prefix[] = ".debug_";

static bool is_dwarf(const struct section *section)
{
    return section && !(section->flags & SHF_ALLOC) && starts_with(section->name->text, prefix);
}

void lift_drop_dwarf(struct lifter *lifter)
{
    struct program *program = lifter->program;
    VEC_EACH (section, &program->sections) {
        if (is_dwarf(*section))
            draft_of(lifter, *section)->dropped = true;
    }
    VEC_EACH (each, &program->symbols) {
        struct symbol *symbol = *each;
        if (is_dwarf(symbol->section) && symbol->binding == STB_LOCAL) {
            symbol->kind = SYMBOL_CONSTANT;
            symbol->section = NULL;
            symbol->exported = false;
        }
    }
}

/* Whether it holds nothing but what a line table and its unit need. */
static bool serves_lines(const struct section *section)
{
    static const char *const names[] = {"line",        "line_str", "info",   "abbrev",   "str",
                                        "str_offsets", "addr",     "ranges", "rnglists", "aranges"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(section->name->text + strlen(prefix), names[i]) == 0)
            return true;
    }
    return false;
}

void lift_lines(struct lifter *lifter)
{
    struct program *program = lifter->program;
    struct dwarf_units units = read_units(lifter);
    const bool is_whole = lift_line_tables(lifter, &units);
    program->lost_dwarf = !is_whole || units.have_entries;
    VEC_EACH (section, &program->sections)
        program->lost_dwarf |= is_dwarf(*section) && !serves_lines(*section);
    if (program->lost_dwarf)
        diag_warning(
            &program->job->diags, WARNING_DEBUG_INFO_LEFT_OUT, NO_LOCATION,
            is_whole ? "the listing keeps the line table of %s, but not the rest of its debug information"
                     : "the line table of %s is damaged; the listing keeps only the rows that can be read",
            program->path);
}
