/* Merges a draft's instructions and marks into the section's items, with data in the gaps. */
#include <stdlib.h>

#include "lift/lifter.h"
#include "program/layout.h"

enum { SHORTEST_ZERO_RUN = 32 };

void lift_mark(struct lifter *lifter, struct draft *draft, enum rank rank, const struct item *item)
{
    uint32_t sequence = draft->marks.count;
    *VEC_PUSH(lifter->scratch, &draft->marks) = (struct mark){*item, rank, sequence};
    if (rank == RANK_CONTENTS)
        memset(draft->claimed + item->offset, true, item_size(item, item->offset));
}

struct item *lift_instruction_at(const struct draft *draft, uint32_t offset)
{
    if (!draft->numbers || offset >= draft->section->size)
        return NULL;
    /* A word of data has the number of an instruction elsewhere, or of one that was dropped. */
    const uint32_t number = draft->numbers[offset / DWORD_SIZE];
    struct item *item = number < draft->code.count ? &draft->code.at[number] : NULL;
    return item && offset - item->offset < item->instruction.size ? item : NULL;
}

const struct item *lift_instruction_over(struct spot spot)
{
    const bool is_inside = spot.draft && (uint64_t)spot.offset < spot.draft->section->size;
    return is_inside ? lift_instruction_at(spot.draft, (uint32_t)spot.offset) : NULL;
}

bool lift_is_free(const struct draft *draft, uint64_t offset, uint32_t size)
{
    if (!draft->claimed || offset + size > draft->section->size)
        return false;
    for (uint32_t at = (uint32_t)offset; at < offset + size; at++) {
        if (draft->claimed[at] || lift_instruction_at(draft, at))
            return false;
    }
    return true;
}

/* An item that is no instruction, and how many instructions come before it. */
struct insertion {
    struct item item;
    uint32_t place;
};

struct merger {
    struct lifter *lifter;
    struct section *section;
    uint32_t instructions; /* taken so far, which are at the start of the section's items */
    VEC(struct insertion) others;
    uint32_t done; /* the bytes that have items */
    struct mark *next, *end;
};

static void append(struct merger *merger, const struct item *item)
{
    struct program *program = merger->lifter->program;
    if (program->item_count == MAX_PROGRAM_ITEMS) {
        program_refuse_size(program, NO_LOCATION);
        return;
    }
    program->item_count++;
    if (item->kind != ITEM_INSTRUCTION)
        *VEC_PUSH(merger->lifter->scratch, &merger->others) = (struct insertion){*item, merger->instructions};
    else if (&merger->section->items.at[merger->instructions++] != item)
        merger->section->items.at[merger->instructions - 1] = *item;
}

static void append_zeros(struct merger *merger, uint32_t end)
{
    if (end > merger->done)
        append(merger, &(struct item){.kind = ITEM_FILL,
                                      .offset = merger->done,
                                      .fill = {.count = end - merger->done, .width = 1}});
    merger->done = end;
}

static void append_bytes(struct merger *merger, uint32_t end)
{
    if (end > merger->done)
        append(merger, &(struct item){.kind = ITEM_BYTES,
                                      .offset = merger->done,
                                      .bytes = {.data = merger->section->bytes + merger->done,
                                                .size = end - merger->done}});
    merger->done = end;
}

static void append_data(struct merger *merger, uint32_t end)
{
    const uint8_t *bytes = merger->section->bytes;
    if (!bytes) {
        append_zeros(merger, end);
        return;
    }
    for (uint32_t at = merger->done; at < end; at += DWORD_SIZE) {
        uint32_t start = at;
        while (end - at >= DWORD_SIZE && !load_little_endian(bytes + at, DWORD_SIZE))
            at += DWORD_SIZE;
        if (at - start >= SHORTEST_ZERO_RUN) {
            append_bytes(merger, start);
            append_zeros(merger, at);
        }
    }
    append_bytes(merger, end);
}

/* A label cannot stand inside an item, so it is defined by its distance from one before the item. */
static void take_inner_marks(struct merger *merger, uint32_t start, uint32_t end)
{
    struct symbol *anchor = NULL;
    for (; merger->next < merger->end && merger->next->item.offset < end; merger->next++) {
        struct item item = merger->next->item;
        if (item.kind == ITEM_ALIGN)
            continue;
        if (!anchor) {
            anchor = lift_new_symbol(merger->lifter, ".Lanchor");
            anchor->kind = SYMBOL_LABEL;
            anchor->section = merger->section;
            anchor->value = start;
            append(merger, &(struct item){.kind = ITEM_LABEL, .offset = start, .label = anchor});
        }
        struct expr *place = lift_symbol_expr(merger->lifter, anchor, SPECIFIER_NONE, item.offset - start);
        if (item.kind == ITEM_LABEL) {
            item.label->expr = place;
        } else {
            item.offset = start;
            item.relocation.offset = place;
            append(merger, &item);
        }
    }
}

static void take(struct merger *merger, const struct item *item)
{
    uint32_t end = item_end(item);
    if (item->offset > merger->done)
        append_data(merger, item->offset);
    if (end > item->offset)
        take_inner_marks(merger, item->offset, end);
    append(merger, item);
    merger->done = end;
}

static void take_marks_up_to(struct merger *merger, uint32_t offset)
{
    while (merger->next < merger->end && merger->next->item.offset <= offset)
        take(merger, &merger->next++->item);
}

static int compare_marks(const void *left, const void *right)
{
    const struct mark *a = left, *b = right;
    if (a->item.offset != b->item.offset)
        return a->item.offset < b->item.offset ? -1 : 1;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    return (a->sequence > b->sequence) - (a->sequence < b->sequence);
}

static void insert_others(struct merger *merger)
{
    struct section *section = merger->section;
    section->items.count = merger->instructions + merger->others.count;
    VEC_RESERVE(merger->lifter->arena, &section->items, section->items.count);
    struct item *items = section->items.at;
    for (uint32_t left = merger->others.count, end = merger->instructions; left; left--) {
        const struct insertion *other = &merger->others.at[left - 1];
        memmove(&items[other->place + left], &items[other->place], (end - other->place) * sizeof *items);
        items[other->place + left - 1] = other->item;
        end = other->place;
    }
}

/* Passes the instructions that stay where they are, with nothing between or in them. Nearly all do, and this
 * saves two thirds of the merge. */
static struct item *take_plain_run(struct merger *merger, struct item *item, const struct item *end)
{
    struct program *program = merger->lifter->program;
    const struct item *first = item;
    const uint32_t limit = merger->next < merger->end ? merger->next->item.offset : UINT32_MAX;
    uint32_t done = merger->done;
    if (item != merger->section->items.at + merger->instructions ||
        end - item > MAX_PROGRAM_ITEMS - program->item_count)
        return item;
    for (; item < end && item->offset == done && done + item->instruction.size <= limit; item++)
        done += item->instruction.size;
    merger->done = done;
    merger->instructions += (uint32_t)(item - first);
    program->item_count += (uint32_t)(item - first);
    return item;
}

/* The section takes over the draft's array: a second one would double the memory, and cost `dis` a tenth. */
void lift_items(struct lifter *lifter, struct draft *draft)
{
    struct section *section = draft->section;
    struct merger merger = {.lifter = lifter, .section = section};
    if (draft->marks.count) {
        qsort(draft->marks.at, draft->marks.count, sizeof *draft->marks.at, compare_marks);
        merger.next = draft->marks.at;
        merger.end = draft->marks.at + draft->marks.count;
    }
    section->items.at = draft->code.at;
    section->items.capacity = draft->code.capacity;
    VEC_EACH (instruction, &draft->code) {
        /* Tables and padding amid the code are found only after it is decoded. */
        if (memchr(draft->claimed + instruction->offset, true, instruction->instruction.size))
            continue;
        take_marks_up_to(&merger, instruction->offset);
        take(&merger, instruction);
        instruction = take_plain_run(&merger, instruction + 1, draft->code.at + draft->code.count) - 1;
    }
    take_marks_up_to(&merger, section->size);
    append_data(&merger, section->size);
    insert_others(&merger);
    memset(&draft->code, 0, sizeof draft->code);
}
