/* Each relocation becomes an operand or a data value that makes it again, or else a `.reloc`. */
#include <stdlib.h>

#include "base/bisect.h"
#include "isa/effects/operands.h"
#include "lift/lifter.h"
#include "program/emit.h"
#include "program/fixup.h"

static int compare_relocations(const void *left, const void *right)
{
    const struct relocation *a = left, *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (int)a->type - (int)b->type;
}

void lift_sort_relocations(struct lifter *lifter, struct draft *draft)
{
    struct section *section = draft->section;
    draft->expressed = ARENA_ARRAY(lifter->arena, bool, section->relocations.count);
    if (section->relocations.count)
        qsort(section->relocations.at, section->relocations.count, sizeof(struct relocation),
              compare_relocations);
}

const struct relocation *lift_relocation_at(const struct draft *draft, uint32_t offset)
{
    const struct relocation *all = draft->section->relocations.at;
    uint32_t count = draft->section->relocations.count, low = 0;
    BISECT(low, count, i, all[i].offset < offset);
    return low < count && all[low].offset == offset ? &all[low] : NULL;
}

void lift_set_expressed(struct draft *draft, const struct relocation *relocation)
{
    draft->expressed[relocation - draft->section->relocations.at] = true;
}

static bool is_one_dword(const struct instruction *instruction, const struct operand *operand)
{
    const unsigned form = operand->in_second_half ? instruction->partner : instruction->form;
    const struct slot *slot = encoding_slot(form_encoding(form), operand->field);
    return slot_dwords(slot, instruction->wave_size) == 1 &&
           (operand->is_mask || isa_types[slot->type].element_bits == 8 * DWORD_SIZE);
}

bool lift_takes_expr(const struct lifter *lifter, const struct item *item)
{
    /* The present value must not matter, so the instruction is judged with one that is no inline constant. */
    enum { ANY_LITERAL = 0x1234 };
    struct target target = lifter->program->target;
    struct instruction probe = item->instruction;
    uint8_t bytes[sizeof probe.words];
    if (item->expr || probe.size == DWORD_SIZE)
        return false;
    target.wave_size = probe.wave_size;
    isa_set_literal(&probe, ANY_LITERAL);
    for (size_t i = 0; i < probe.size / DWORD_SIZE; i++)
        store_little_endian(bytes + i * DWORD_SIZE, probe.words[i], DWORD_SIZE);
    if (isa_decode(lifter->decoder, &target, bytes, probe.size, &probe) != DECODED_EXACTLY ||
        probe.size != item->instruction.size || probe.form != item->instruction.form)
        return false;

    struct operand operands[MAX_OPERANDS];
    unsigned uses = 0;
    bool plain = true;
    probe.pending = PENDING_LITERAL;
    for (unsigned i = isa_operands(&target, &probe, operands); i--;) {
        if (operands[i].kind == OPERAND_PENDING) {
            uses++;
            plain = operands[i].is_plain && is_one_dword(&probe, &operands[i]);
        }
    }
    return uses == 1 && plain;
}

void lift_set_literal(struct item *item, struct expr *expr)
{
    item->expr = expr;
    item->as_data = false;
    item->instruction.pending = PENDING_LITERAL;
}

static struct expr *target_expr(struct lifter *lifter, const struct relocation *relocation,
                                enum specifier specifier, int64_t bias)
{
    int64_t addend = wrapping_difference(relocation->addend, bias);
    if (relocation->symbol)
        return lift_symbol_expr(lifter, relocation->symbol, specifier, addend);
    if (relocation->section)
        return lift_spot_expr(lifter, (struct spot){draft_of(lifter, relocation->section), addend},
                              specifier);
    return expr_constant(lifter->program, addend, NO_LOCATION);
}

struct expr *lift_relocation_expr(struct lifter *lifter, const struct relocation *relocation, int64_t bias)
{
    enum specifier specifier = relocation_specifier(relocation->type);
    if (relocation->symbol)
        lift_pin_addend(lifter, relocation->symbol, wrapping_difference(relocation->addend, bias));
    /* `.quad` says as much, except of a constant. */
    if (specifier == SPECIFIER_ABS64 && !(relocation->symbol && relocation->symbol->kind == SYMBOL_CONSTANT))
        specifier = SPECIFIER_NONE;
    return target_expr(lifter, relocation, specifier, bias);
}

struct spot lift_relocation_target(const struct lifter *lifter, const struct relocation *relocation,
                                   int64_t bias)
{
    const struct symbol *symbol = relocation->symbol;
    const struct section *section = symbol ? symbol->section : relocation->section;
    if (!section)
        return (struct spot){0};
    return (struct spot){
        draft_of(lifter, section),
        wrapping_difference(relocation->addend, wrapping_difference(bias, symbol ? symbol->value : 0))};
}

static const struct section *target_section(const struct relocation *relocation)
{
    return relocation->symbol ? relocation->symbol->section : relocation->section;
}

/* Whether the assembler would work out a distance to the target by itself, and write no relocation. */
static bool is_near(const struct draft *draft, const struct relocation *relocation)
{
    const struct symbol *symbol = relocation->symbol;
    if (symbol && symbol->kind == SYMBOL_CONSTANT)
        return true;
    return target_section(relocation) == draft->section && (!symbol || symbol->binding == STB_LOCAL);
}

static unsigned field_width(enum relocation_type type)
{
    return type == RELOC_ABS64 || type == RELOC_REL64 ? ADDRESS_SIZE : DWORD_SIZE;
}

static bool express_as_branch(struct lifter *lifter, const struct draft *draft, struct item *item,
                              const struct relocation *relocation)
{
    int64_t distance;
    if (item->expr || relocation->offset != item->offset || is_near(draft, relocation) ||
        !target_section(relocation) || !isa_branch_distance(&item->instruction, &distance) ||
        distance != -(int64_t)item->instruction.size)
        return false;
    item->expr = lift_relocation_expr(lifter, relocation, 0);
    item->instruction.pending = PENDING_BRANCH;
    if (isa_branch_needs_padding(&lifter->program->target, &item->instruction, UNKNOWN_DISTANCE))
        item->as_data = true;
    return !item->as_data;
}

static bool express_as_operand(struct lifter *lifter, const struct draft *draft, struct item *item,
                               const struct relocation *relocation)
{
    if (relocation->type == RELOC_REL16)
        return express_as_branch(lifter, draft, item, relocation);
    bool spelt = relocation->type == RELOC_REL32 ? !is_near(draft, relocation)
                                                 : relocation_specifier(relocation->type);
    if (!spelt || field_width(relocation->type) != DWORD_SIZE ||
        relocation->offset + DWORD_SIZE != item->offset + item->instruction.size ||
        load_little_endian(draft->section->bytes + relocation->offset, DWORD_SIZE) ||
        !lift_takes_expr(lifter, item))
        return false;
    lift_set_literal(item, lift_relocation_expr(lifter, relocation, 0));
    return true;
}

static bool express_as_value(struct lifter *lifter, struct draft *draft, const struct relocation *relocation)
{
    unsigned width = field_width(relocation->type);
    bool constant = relocation->symbol && relocation->symbol->kind == SYMBOL_CONSTANT;
    if (!(relocation_specifier(relocation->type) || (relocation->type == RELOC_ABS32 && !constant)) ||
        !lift_is_free(draft, relocation->offset, width) ||
        (!lifter->program->linked && load_little_endian(draft->section->bytes + relocation->offset, width)))
        return false;
    lift_mark(lifter, draft, RANK_CONTENTS,
              &(struct item){.kind = ITEM_VALUE,
                             .offset = relocation->offset,
                             .width = (uint8_t)width,
                             .expr = lift_relocation_expr(lifter, relocation, 0)});
    return true;
}

static void spell_out(struct lifter *lifter, struct draft *draft, const struct relocation *relocation)
{
    const struct item *item = lift_instruction_at(draft, relocation->offset);
    if (item && !draft->claimed[item->offset])
        lift_pin_instruction(lifter, draft, item);
    struct symbol *place = lift_label_at(lifter, draft, relocation->offset, NAMING_LOCAL);
    lift_mark(
        lifter, draft, RANK_RELOCATION,
        &(struct item){.kind = ITEM_RELOCATION,
                       .offset = relocation->offset,
                       .expr = target_expr(lifter, relocation, SPECIFIER_NONE, 0),
                       .relocation = {lift_symbol_expr(lifter, place, SPECIFIER_NONE, 0), relocation->type}});
}

void lift_relocations(struct lifter *lifter, struct draft *draft)
{
    for (uint32_t i = 0; i < draft->section->relocations.count; i++) {
        const struct relocation *relocation = &draft->section->relocations.at[i];
        if (draft->expressed[i])
            continue;
        struct item *item = lift_instruction_at(draft, relocation->offset);
        /* This counts from its own place, so its addend holds the distance to whatever it is added to. */
        if (item && (relocation->type == RELOC_REL32_LO || relocation->type == RELOC_GOTPCREL32_LO))
            lift_lose_track(lifter, draft, item);
        if (!(relocation->symbol || relocation->section) ||
            !(item ? express_as_operand(lifter, draft, item, relocation)
                   : express_as_value(lifter, draft, relocation)))
            spell_out(lifter, draft, relocation);
    }
}
