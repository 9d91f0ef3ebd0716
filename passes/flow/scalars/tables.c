/* Reads the entries of a table that code jumps through. It ends with its symbol or at the next label. The
 * loader must be able to write a table of addresses, so only a lone word in such a section is a variable. */
#include "passes/flow/scalars/step.h"
#include "program/evaluate.h"
#include "program/layout.h"

static const struct scalar pointer = {.is_pointer = true};

static struct scalar entry_of(const struct function *function, const struct item *item)
{
    const struct value value = expr_evaluate(function->program, item->expr);
    struct scalar entry = scalar_constant(value.constant);
    if (value.fault || (!value.plus && value.minus) || value.specifier)
        return pointer;
    if (value.plus)
        entry.kind = value.minus ? SCALAR_DISTANCE : SCALAR_ADDRESS;
    entry.symbol = value.plus;
    entry.from = value.minus;
    return entry;
}

struct scalar load_from_table(const struct function *function, const struct scalar *address, unsigned size)
{
    int64_t offset;
    const struct section *section = scalar_place(function, address, &offset);
    if (!section || (section->flags & SHF_WRITE && address->kind != SCALAR_ELEMENT))
        return pointer;
    const struct item *item = first_item_from(section, offset),
                      *end = section->items.at + section->items.count;
    int64_t limit = address->kind == SCALAR_ELEMENT ? section->size : offset + 1;
    bool is_sized = false;
    VEC(struct scalar) entries = {0};
    for (; item < end && item->offset < limit && entries.count <= MAX_CHOICES; item++) {
        if (item->kind == ITEM_LABEL && item->offset == offset && item->label->size &&
            address->kind == SCALAR_ELEMENT) {
            limit = offset + (int64_t)item->label->size;
            is_sized = true;
        }
        if (item->kind == ITEM_LABEL && (item->offset == offset || is_sized || !item->label->name))
            continue;
        if (item->kind == ITEM_ALIGN && item->offset == offset && !item_size(item, item->offset))
            continue;
        if (item->kind == ITEM_BYTES) /* an entry that is a plain number */
            return pointer;
        if (item->kind != ITEM_VALUE)
            break;
        const struct scalar entry = entry_of(function, item);
        if (section->flags & SHF_WRITE && entry.kind == SCALAR_CONSTANT)
            return pointer;
        if (item->width > size * 2 || item->width < sizeof(uint32_t) ||
            (!entries.count && item->offset != offset))
            return pointer;
        *VEC_PUSH(function->arena, &entries) = entry;
    }
    return entries.count ? scalar_choice(function, entries.at, entries.count) : pointer;
}
