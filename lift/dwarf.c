/* DWARF holds addresses and lengths as plain numbers, which any change of layout would make false. What is
 * not loaded is left out; `.eh_frame` follows its functions, and pins their sizes. */
#include "lift/lifter.h"

static bool is_dwarf(const struct section *section)
{
    static const char prefix[] = ".debug_";
    return section && !(section->flags & SHF_ALLOC) &&
           strncmp(section->name->text, prefix, strlen(prefix)) == 0;
}

void lift_drop_dwarf(struct lifter *lifter)
{
    struct program *program = lifter->program;
    VEC_EACH (section, &program->sections) {
        if (is_dwarf(*section))
            draft_of(lifter, *section)->dropped = program->lost_dwarf = true;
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

/* `field` holds the distance to the code, and is followed by the code's size. */
static void lift_frame_range(struct lifter *lifter, struct draft *draft, uint32_t field)
{
    const struct section *section = draft->section;
    const struct relocation *relocation = lift_relocation_at(draft, field);
    const int32_t distance = (int32_t)load_little_endian(section->bytes + field, DWORD_SIZE);
    const uint64_t size = load_little_endian(section->bytes + field + DWORD_SIZE, DWORD_SIZE);
    const struct spot code = relocation ? lift_relocation_target(lifter, relocation, 0)
                                        : lift_locate(lifter, section->address + field + (uint64_t)distance);
    if (!code.draft || !code.draft->code.count || (uint64_t)code.offset > code.draft->section->size ||
        size > code.draft->section->size - (uint64_t)code.offset || !lift_is_free(draft, field, DWORD_SIZE))
        return;
    struct symbol *start = lift_label_at(lifter, code.draft, (uint32_t)code.offset, NAMING_LOCAL);
    lift_pin_size(
        lifter, start, (uint32_t)size,
        "the unwind table counts the bytes of this code; delete the section .eh_frame and this line");
    if (!relocation)
        lift_mark(
            lifter, draft, RANK_CONTENTS,
            &(struct item){.kind = ITEM_VALUE,
                           .offset = field,
                           .width = DWORD_SIZE,
                           .expr = lift_distance(lifter, lift_symbol_expr(lifter, start, SPECIFIER_NONE, 0),
                                                 lift_label_at(lifter, draft, field, NAMING_LOCAL))});
}

/* A record has its length, then 0 for a CIE. An FDE goes on with its code's start and size. */
void lift_unwind_table(struct lifter *lifter, struct draft *draft)
{
    enum { START_FIELD = 2 * DWORD_SIZE, FDE_HEADER_SIZE = 4 * DWORD_SIZE };
    const struct section *section = draft->section;
    if (!section->bytes || strcmp(section->name->text, ".eh_frame") != 0)
        return;
    for (uint64_t at = 0; at + FDE_HEADER_SIZE <= section->size;) {
        const uint64_t size = DWORD_SIZE + load_little_endian(section->bytes + at, DWORD_SIZE);
        if (size >= FDE_HEADER_SIZE && load_little_endian(section->bytes + at + DWORD_SIZE, DWORD_SIZE))
            lift_frame_range(lifter, draft, (uint32_t)at + START_FIELD);
        at += size;
    }
}
