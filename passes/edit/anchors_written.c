/* A section's offsets as its author counted them, where a pseudo-instruction takes no room, and labels for
 * the places that they mean. */
#include "base/bisect.h"
#include "passes/edit/anchorer.h"
#include "program/layout.h"

enum boundary boundary_at(const struct anchorer *anchorer, const struct item *item)
{
    return item->kind == ITEM_LABEL ? anchorer->boundaries[item->label->index] : BOUNDARY_NONE;
}

int64_t written_offset(const struct anchorer *anchorer, const struct item *item)
{
    return anchorer->offsets[item - anchorer->section->items.at];
}

void measure_as_written(struct anchorer *anchorer)
{
    const struct section *section = anchorer->section;
    uint32_t *offset = anchorer->offsets = ARENA_ARRAY(anchorer->arena, uint32_t, section->items.count + 1);
    anchorer->first_editable = INT64_MAX;
    VEC_EACH (item, &section->items) {
        if (item->kind == ITEM_LABEL)
            anchorer->label_offsets[item->label->index] = *offset;
        if (boundary_at(anchorer, item) && *offset < anchorer->first_editable)
            anchorer->first_editable = *offset;
        const bool is_pseudo =
            item->kind == ITEM_INSTRUCTION && isa_traits(&item->instruction) & TRAIT_PSEUDO;
        offset[1] = *offset + (is_pseudo ? 0 : (uint32_t)item_size(item, *offset));
        offset++;
    }
}

bool may_change(const struct anchorer *anchorer, int64_t from, int64_t to)
{
    return from >= anchorer->first_editable || to >= anchorer->first_editable;
}

bool is_in_section(const struct anchorer *anchorer, int64_t offset)
{
    return offset >= 0 && offset <= anchorer->offsets[anchorer->section->items.count];
}

struct expr *add_number(struct program *program, struct expr *expr, int64_t number)
{
    return number ? expr_operator(program, EXPR_ADD, expr, expr_constant(program, number, expr->where),
                                  expr->where)
                  : expr;
}

struct expr *add_label(struct anchorer *anchorer, uint32_t index, location where)
{
    struct section *section = anchorer->section;
    const struct item label = label_item(new_label(anchorer->program, section, where));
    edit_add(&anchorer->edits, section, &section->items.at[index ? index - 1 : 0],
             index ? EDIT_AFTER : EDIT_BEFORE, &label);
    return expr_symbol(anchorer->program, label.label, SPECIFIER_NONE, where);
}

struct expr *place_at(struct anchorer *anchorer, int64_t offset, location where)
{
    const uint32_t count = anchorer->section->items.count, *offsets = anchorer->offsets;
    uint32_t index = 0;
    BISECT(index, count, i, offsets[i] < offset);
    if (offsets[index] > offset)
        return add_number(anchorer->program, add_label(anchorer, index - 1, where),
                          offset - offsets[index - 1]);
    for (uint32_t at = index; at < count && offsets[at + 1] == offset; at++) {
        const struct item *item = &anchorer->section->items.at[at];
        if (item->kind == ITEM_ALIGN || boundary_at(anchorer, item) == BOUNDARY_END)
            index = at + 1;
    }
    return add_label(anchorer, index, where);
}
