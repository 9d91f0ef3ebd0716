/* Lays out sections.
 *
 * Most items have a fixed size, and one pass places them. The flexible ones start at their smallest; then
 * each round sizes them all by the offsets of the round before, until none changes. A padded branch stays
 * padded and a LEB128 number never shrinks, so only a count that feeds on itself can fail to settle. Fills
 * and `.org` are sized again as they are placed, so that a chain of them, each from the last, takes one
 * round.
 *
 * An expression without a usable value counts as 0 here. It is reported when the bytes are written. */
#include "program/layout.h"

#include "program/evaluate.h"
#include "program/fixup.h"
#include "program/packing.h"

enum { MAX_ROUNDS = 100 };

struct flexible_item {
    struct section *section;
    struct item *item;
};

struct layout {
    struct program *program;
    bool is_first; /* so no pass has edited the items yet */
    VEC(struct flexible_item) flexible;
};

unsigned encode_leb128(int64_t value, bool is_signed, unsigned size, uint8_t out[MAX_LEB128_SIZE])
{
    uint64_t sign = is_signed && value < 0 ? UINT64_MAX : 0, rest = (uint64_t)value;
    for (unsigned length = 1;; length++) {
        uint8_t bits = rest & 0x7f;
        rest = rest >> 7 | sign << (64 - 7);
        bool last = rest == sign && (!is_signed || (bits & 0x40) == (sign & 0x40)) && length >= size;
        out[length - 1] = last ? bits : bits | 0x80;
        if (last)
            return length;
    }
}

static void start_flexible(struct layout *layout, struct section *section, struct item *item)
{
    item->padded = false;
    if (item->kind == ITEM_LEB128)
        item->leb128.size = 1;
    *VEC_PUSH(&layout->program->job->arena, &layout->flexible) = (struct flexible_item){section, item};
}

static uint32_t clamp_count(int64_t count)
{
    return count < 0 ? 0 : count > UINT32_MAX ? UINT32_MAX : (uint32_t)count;
}

/* A branch that the linker fills in may get any distance. */
static bool needs_padding(const struct program *program, const struct section *section,
                          const struct item *item, const struct value *value)
{
    int64_t target;
    if (value_is_constant(value))
        return false;
    return !value_offset_in(value, section, &target) ||
           isa_branch_needs_padding(&program->target, &item->instruction,
                                    target - item->offset - item->instruction.size);
}

/* Returns whether the size changed. */
static bool resize(struct program *program, const struct section *section, struct item *item)
{
    uint64_t size = item_size(item, item->offset);
    struct value value = expr_evaluate(program, item->expr);
    int64_t number = value_is_constant(&value) ? value.constant : 0;
    uint8_t bytes[MAX_LEB128_SIZE];
    switch (item->kind) {
    case ITEM_INSTRUCTION:
        item->padded = item->padded || needs_padding(program, section, item, &value);
        break;
    case ITEM_FILL:
        item->fill.count = clamp_count(number);
        break;
    case ITEM_ORG:
        item->org.end = value_position_in(&value, section, &number) ? clamp_count(number) : 0;
        break;
    default:
        item->leb128.size = (uint8_t)encode_leb128(number, item->leb128.is_signed, item->leb128.size, bytes);
    }
    return item_size(item, item->offset) != size;
}

static bool place_section(struct layout *layout, struct section *section, uint64_t limit, bool first_round)
{
    if (layout->is_first && !section->fragment && section->size <= limit)
        return true; /* each item was placed as it was appended */
    uint64_t offset = 0;
    VEC_EACH (item, &section->items) {
        item->offset = (uint32_t)offset;
        if (item->kind == ITEM_LABEL)
            item->label->value = (int64_t)offset;
        else if (first_round && item_is_flexible(layout->program, item))
            start_flexible(layout, section, item);
        else if (item->expr && (item->kind == ITEM_FILL || item->kind == ITEM_ORG))
            resize(layout->program, section, item);
        offset += item_size(item, item->offset);
        if (offset > limit)
            return program_refuse_size(layout->program, where_in_item(section, item, limit - item->offset));
    }
    section->size = (uint32_t)offset;
    return true;
}

static bool place_sections(struct layout *layout, bool first_round)
{
    uint64_t room = MAX_PROGRAM_BYTES;
    forget_values(layout->program);
    VEC_EACH (each, &layout->program->sections) {
        struct section *section = *each;
        bool in_file = section->type != SHT_NOBITS;
        if (!place_section(layout, section, in_file ? room : section_size_limit(section), first_round))
            return false;
        room -= in_file ? section->size : 0;
    }
    forget_values(layout->program);
    return true;
}

static bool settle(struct layout *layout)
{
    struct program *program = layout->program;
    for (unsigned rounds = 0;;) {
        const struct item *changed = NULL;
        VEC_EACH (flexible, &layout->flexible) {
            if (resize(program, flexible->section, flexible->item))
                changed = flexible->item;
        }
        if (!changed)
            return true;
        if (changed->kind != ITEM_INSTRUCTION && ++rounds == MAX_ROUNDS)
            return diag_error(&program->job->diags, changed->where,
                              "the size of this data depends on itself");
        if (!place_sections(layout, false))
            return false;
    }
}

bool program_layout(struct program *program)
{
    struct layout layout = {.program = program, .is_first = !program->laid_out};
    program->laid_out = true;
    return place_sections(&layout, true) && settle(&layout);
}
