#include "passes/edit/edit.h"

#include <stdlib.h>

#include "program/fixup.h"
#include "program/layout.h"

struct edit {
    struct section *section;
    uint32_t index, order;
    enum edit_place place;
    bool adds;
    struct item item;
};

void edit_add(struct edits *edits, struct section *section, const struct item *at, enum edit_place place,
              const struct item *added)
{
    struct edit edit = {section, (uint32_t)(at - section->items.at), edits->all.count, place, added != NULL,
                        {0}};
    if (added)
        edit.item = *added;
    *VEC_PUSH(&edits->program->job->arena, &edits->all) = edit;
}

static int compare_edits(const void *left, const void *right)
{
    const struct edit *a = left, *b = right;
    if (a->section != b->section)
        return a->section->index < b->section->index ? -1 : 1;
    if (a->index != b->index)
        return a->index < b->index ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

static bool are_in_order(const struct edits *edits)
{
    for (uint32_t i = 1; i < edits->all.count; i++) {
        if (compare_edits(&edits->all.at[i - 1], &edits->all.at[i]) > 0)
            return false;
    }
    return true;
}

/* The items from the first edit on move up to make room, and come back down among the new ones. Returns the
 * first edit of another section. */
static const struct edit *edit_section(struct arena *arena, const struct edit *edit, const struct edit *end)
{
    struct section *section = edit->section;
    const uint32_t count = section->items.count, first = edit->index;
    uint32_t room = 0;
    for (const struct edit *each = edit; each < end && each->section == section; each++)
        room += each->adds;
    VEC_RESERVE(arena, &section->items, (size_t)count + room);
    struct item *out = section->items.at + first, *old = section->items.at + room;
    memmove(old + first, out, (count - first) * sizeof *out);
    for (uint32_t index = first; index < count; index++) {
        bool is_done = false;
        for (; edit < end && edit->section == section && edit->index == index; edit++) {
            if (edit->place == EDIT_AFTER && !is_done)
                *out++ = old[index];
            is_done |= edit->place != EDIT_BEFORE;
            if (edit->adds)
                *out++ = edit->item;
        }
        if (!is_done)
            *out++ = old[index];
    }
    section->items.count = (uint32_t)(out - section->items.at);
    return edit;
}

bool edits_apply(struct edits *edits)
{
    struct arena *arena = &edits->program->job->arena;
    if (!edits->all.count)
        return true;
    forget_reading(edits->program);
    edits->program->edit_rounds++;
    if (!are_in_order(edits))
        qsort(edits->all.at, edits->all.count, sizeof *edits->all.at, compare_edits);
    for (const struct edit *edit = edits->all.at, *end = edit + edits->all.count; edit < end;)
        edit = edit_section(arena, edit, end);
    arena_release(arena, edits->all.at);
    *edits = (struct edits){.program = edits->program};
    return program_layout(edits->program);
}

struct item inserted_item(struct program *program, const struct instruction *instruction, location where,
                          const char *why)
{
    uint32_t reason = 0;
    while (reason < program->reasons.count && program->reasons.at[reason] != why)
        reason++;
    if (reason == program->reasons.count)
        *VEC_PUSH(&program->job->arena, &program->reasons) = why;
    return (struct item){.kind = ITEM_INSTRUCTION,
                         .where = where,
                         .reason = (uint16_t)(reason + 1),
                         .instruction = *instruction};
}

struct item built_item(struct program *program, const struct target *target, location where, const char *why,
                       enum opcode opcode, const struct argument *arguments, unsigned count)
{
    struct instruction code;
    isa_build(target, opcode, arguments, count, &code);
    struct item item = inserted_item(program, &code, where, why);
    item.expr = code.pending ? arguments[count - 1].expr : NULL;
    return item;
}

struct symbol *new_label(struct program *program, struct section *section, location where)
{
    struct symbol *label = program_add_symbol(program, NULL, where);
    label->kind = SYMBOL_LABEL;
    label->section = section;
    return label;
}

struct item label_item(struct symbol *label)
{
    return (struct item){.kind = ITEM_LABEL, .where = label->where, .label = label};
}

bool is_far_branch(struct program *program, const struct section *section, const struct item *item,
                   int64_t *target)
{
    if (item->kind != ITEM_INSTRUCTION || item->instruction.pending != PENDING_BRANCH)
        return false;
    struct instruction trial = item->instruction;
    const struct value value = expr_evaluate(program, item->expr);
    return value_offset_in(&value, section, target) && *target >= 0 && *target <= section->size &&
           !isa_set_branch(&trial, *target - item->offset - trial.size);
}
