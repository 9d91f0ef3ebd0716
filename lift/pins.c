/* Distances that no operand can follow become assertions, so that an edit that changes one stops the build.
 */
#include "lift/lifter.h"
#include "program/layout.h"

/* With preloaded arguments, the firmware enters a kernel this far in. */

enum { JUMP_WINDOW = 16 };

static const char *place_of(struct lifter *lifter, const struct draft *draft, const struct item *item)
{
    const struct source *source = sources_find(&lifter->program->job->sources, item->where);
    const char *function = source ? strrchr(source->name, ':') + 1 : draft->section->name->text;
    return arena_format(lifter->arena, "the %s at %s+0x%x of the original", isa_name(&item->instruction),
                        function, source ? item->where - source->start : item->offset);
}

static struct symbol *new_pin(struct lifter *lifter, struct draft *draft, uint32_t offset, enum rank rank)
{
    return lift_new_label(lifter, draft, offset, rank,
                          arena_format(lifter->arena, ".Lpin%u", lifter->pin_count++));
}

static void pin(struct lifter *lifter, struct symbol *from, struct symbol *to, const char *why)
{
    *VEC_PUSH(lifter->arena, &lifter->program->assertions) =
        (struct assertion){lift_symbol_expr(lifter, from, SPECIFIER_NONE, 0),
                           lift_symbol_expr(lifter, to, SPECIFIER_NONE, 0),
                           to->value - from->value,
                           why,
                           NO_LOCATION,
                           ASSERT_DISTANCE};
}

void lift_pin_distance(struct lifter *lifter, struct draft *draft, const struct item *user, uint32_t from,
                       uint32_t to)
{
    /* The program counter is the end of an instruction, and all other places are the start of one. */
    struct symbol *start = new_pin(lifter, draft, from, from == user->offset ? RANK_LABEL : RANK_END_LABEL);
    pin(lifter, start, lift_label_at(lifter, draft, to, NAMING_LOCAL),
        arena_format(lifter->arena, "%s holds this distance as a number; correct both, or edit elsewhere",
                     place_of(lifter, draft, user)));
}

void lift_pin_size(struct lifter *lifter, struct symbol *start, uint32_t size, const char *why)
{
    pin(lifter, start,
        new_pin(lifter, draft_of(lifter, start->section), (uint32_t)start->value + size, RANK_END_LABEL),
        why);
}

void lift_lose_track(struct lifter *lifter, const struct draft *draft, const struct item *user)
{
    if (!lifter->lost_at)
        lifter->lost_at = place_of(lifter, draft, user);
}

/* The instruction shortly before the jump that writes its address, or NULL. */
static const struct item *address_writer(const struct lifter *lifter, const struct draft *draft,
                                         const struct item *jump)
{
    struct operand_list operands;
    item_operands(lifter->program, jump, &operands);
    const struct operand *address = &operands.at[isa_traits(&jump->instruction) & TRAIT_CALL ? 1 : 0];
    if (address->kind != OPERAND_REGISTER)
        return NULL;
    const unsigned reg = address->reg.first;
    for (const struct item *item = jump; item > draft->code.at && jump - item < JUMP_WINDOW;) {
        const uint64_t traits = isa_traits(&(--item)->instruction);
        if (traits & (TRAIT_BRANCH | TRAIT_ENDS_PROGRAM) && !(traits & TRAIT_CONDITIONAL))
            break;
        if (!(traits & (TRAIT_SALU | TRAIT_SMEM | TRAIT_CROSS_LANE | TRAIT_IGNORES_EXEC)))
            continue;
        item_operands(lifter->program, item, &operands);
        if (operand_writing(&operands, reg))
            return item;
    }
    return NULL;
}

/* Finds arithmetic on addresses that came by other ways than `s_getpc_b64`: return addresses, and pointers.
 */
void lift_pin_computed_jumps(struct lifter *lifter, struct draft *draft)
{
    VEC_EACH (jump, &draft->code) {
        const struct item *writer =
            isa_traits(&jump->instruction) & TRAIT_INDIRECT ? address_writer(lifter, draft, jump) : NULL;
        const enum action action = writer ? isa_action(&writer->instruction) : DOES_MOVE;
        if ((action == DOES_ADD || action == DOES_SUBTRACT) && !draft->is_followed[writer - draft->code.at])
            lift_lose_track(lifter, draft, writer);
    }
}

/* Padding would hide a change of size, so the code before each stretch of it is pinned, and the section's
 * end. */
void lift_pin_section(struct lifter *lifter, struct draft *draft)
{
    if (!lifter->lost_at || !(draft->code.count || lift_has_place(lifter, draft->section)))
        return;
    const char *why = arena_format(lifter->arena,
                                   "%s works with an address that no label can follow; keep the size of what "
                                   "you edit, or correct that code and this line",
                                   lifter->lost_at);
    struct symbol *start = new_pin(lifter, draft, 0, RANK_END_LABEL);
    for (uint32_t i = 0, count = draft->marks.count; i < count; i++) {
        const struct item *item = &draft->marks.at[i].item;
        if (item->kind == ITEM_ALIGN && item->offset)
            pin(lifter, start, new_pin(lifter, draft, item->offset, RANK_END_LABEL), why);
    }
    pin(lifter, start, new_pin(lifter, draft, draft->section->size, RANK_END_LABEL), why);
}

static bool is_nop_before(const struct lifter *lifter, const struct draft *draft, uint32_t offset)
{
    const struct item *item = lift_instruction_at(draft, offset - DWORD_SIZE);
    return item && !draft->claimed[item->offset] &&
           item->instruction.words[0] == isa_nop(&lifter->program->target).words[0];
}

/* The padding of the header becomes an alignment, which makes room for an edit there. */
static void lift_second_entry(struct lifter *lifter, struct symbol *entry)
{
    struct draft *draft = draft_of(lifter, entry->section);
    if ((uint64_t)entry->value >= draft->section->size ||
        draft->section->size - entry->value <= PRELOAD_ENTRY_OFFSET ||
        (entry->size && entry->size <= PRELOAD_ENTRY_OFFSET))
        return;
    const uint32_t second = (uint32_t)entry->value + PRELOAD_ENTRY_OFFSET;
    uint32_t start = second;
    while (start > entry->value + DWORD_SIZE && is_nop_before(lifter, draft, start))
        start -= DWORD_SIZE;
    if (start < second && second % PRELOAD_ENTRY_OFFSET == 0 &&
        draft->section->alignment >= PRELOAD_ENTRY_OFFSET)
        lift_mark(lifter, draft, RANK_CONTENTS,
                  &(struct item){.kind = ITEM_ALIGN,
                                 .offset = start,
                                 .align = {.boundary = PRELOAD_ENTRY_OFFSET, .width = 1, .with_nops = true}});
    pin(lifter, entry, lift_label_at(lifter, draft, second, NAMING_LOCAL),
        "a kernel with preloaded arguments is entered 256 bytes in; keep the code before that within its "
        "room");
}

void lift_second_entries(struct lifter *lifter)
{
    VEC_EACH (entry, &lifter->preloading)
        lift_second_entry(lifter, *entry);
}
