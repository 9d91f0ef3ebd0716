/* `.eh_frame` is loaded, so it stays. Each record follows the start and the end of its code, and pins the
 * places in between where its rules change. */
#include "lift/dwarf/reader.h"

/* The top two bits of an opcode; with 0 there, the rest is one of `operands`. */
enum { KIND_SHIFT = 6, KIND_ADVANCE = 1, KIND_OFFSET = 2 };

/* A digit is the width of an advance, `n` a LEB128 number, and `b` a block that starts with its length. */
static const char *const operands[1 << KIND_SHIFT] = {
    [0x00] = "",   [0x02] = "1",  [0x03] = "2",   [0x04] = "4",  [0x05] = "nn", [0x06] = "n",  [0x07] = "n",
    [0x08] = "n",  [0x09] = "nn", [0x0a] = "",    [0x0b] = "",   [0x0c] = "nn", [0x0d] = "n",  [0x0e] = "n",
    [0x0f] = "b",  [0x10] = "nb", [0x11] = "nn",  [0x12] = "nn", [0x13] = "n",  [0x14] = "nn", [0x15] = "nn",
    [0x16] = "nb", [0x2e] = "n",  [0x30] = "nnn", [0x31] = "nnn"};

/* Returns by how many steps the next instruction advances. */
static uint64_t read_instruction(struct dwarf_reader *record)
{
    const uint64_t byte = read_number(record, 1), kind = byte >> KIND_SHIFT;
    const char *rest = kind == KIND_OFFSET ? "n" : kind ? "" : operands[byte];
    record->broken |= !rest;
    for (; rest && *rest; rest++) {
        if (*rest != 'n' && *rest != 'b')
            return read_number(record, (unsigned)(*rest - '0'));
        const uint64_t number = read_unsigned(record);
        read_part(record, *rest == 'b' ? number : 0);
    }
    return kind == KIND_ADVANCE ? byte % (1 << KIND_SHIFT) : 0;
}

/* From the CIE at `at`. 0 if it is not of the kind that assemblers write. */
static uint64_t read_code_step(struct dwarf_reader all, uint64_t at)
{
    all.at = 0;
    read_part(&all, at);
    struct dwarf_reader common = read_unit(&all);
    read_part(&common, DWORD_SIZE + 1); /* its mark and version */
    return *read_string(&common) == 'z' ? read_unsigned(&common) : 0;
}

static void lift_field(struct lifter *lifter, struct draft *draft, uint32_t field, struct symbol *to,
                       struct symbol *from)
{
    struct expr *distance = lift_distance(lifter, lift_symbol_expr(lifter, to, SPECIFIER_NONE, 0), from);
    lift_mark(lifter, draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_VALUE, .offset = field, .width = DWORD_SIZE, .expr = distance});
}

/* `record` is at the distance to the code, which is followed by the code's size. */
static void lift_frame(struct lifter *lifter, struct draft *draft, struct dwarf_reader *record, uint64_t step)
{
    const uint32_t field = record->at;
    const struct relocation *relocation = lift_relocation_at(draft, field);
    const int32_t distance = (int32_t)read_number(record, DWORD_SIZE);
    const uint64_t size = read_number(record, DWORD_SIZE);
    const struct spot code = relocation
                                 ? lift_relocation_target(lifter, relocation, 0)
                                 : lift_locate(lifter, draft->section->address + field + (uint64_t)distance);
    if (record->broken || !code.draft || !code.draft->code.count ||
        (uint64_t)code.offset > code.draft->section->size ||
        size > code.draft->section->size - (uint64_t)code.offset ||
        !lift_is_free(draft, field, 2 * DWORD_SIZE))
        return;
    struct symbol *start = lift_label_at(lifter, code.draft, (uint32_t)code.offset, NAMING_LOCAL);
    if (!relocation)
        lift_field(lifter, draft, field, start, lift_label_at(lifter, draft, field, NAMING_LOCAL));
    lift_field(
        lifter, draft, field + DWORD_SIZE,
        lift_new_label(lifter, code.draft, (uint32_t)(code.offset + size), RANK_END_LABEL, ".Lframe_end"),
        start);

    read_part(record, read_unsigned(record)); /* the augmentation */
    for (uint64_t at = 0; has_more(record);) {
        const uint64_t steps = read_instruction(record);
        at += steps * step;
        if (steps && at <= size)
            lift_pin_size(
                lifter, start, (uint32_t)at,
                "the unwind table counts the bytes of this code; delete the section .eh_frame and this line");
    }
    if (!step || record->broken)
        lift_lose_track_at(lifter, "a record of .eh_frame");
}

/* A record has its length, then 0 for a CIE, or else the distance back to one. */
void lift_unwind_table(struct lifter *lifter, struct draft *draft)
{
    if (!draft->section->bytes || strcmp(draft->section->name->text, ".eh_frame") != 0)
        return;
    for (struct dwarf_reader all = {lifter, draft, .end = draft->section->size}; has_more(&all);) {
        struct dwarf_reader record = read_unit(&all);
        const uint64_t field = record.at, back = read_number(&record, DWORD_SIZE);
        if (back)
            lift_frame(lifter, draft, &record, read_code_step(all, field - back));
    }
}
