/* Addresses of code in memory: those that the file's data holds, and those that its code stores. */
#include "base/bisect.h"
#include "isa/semantics/transfer.h"
#include "lift/escapes/escapes.h"

/* How far a member may lie from the address of its record, and a store from what makes that address. */
enum { RECORD_BYTES = 256, WINDOW = 64 };

static void hold_contents(struct escapes *escapes, struct site site, struct holder holder, struct spot spot,
                          bool is_certain);

/* Words that are all addresses of one kind may be indexed. In any other data, each has a cell. */
static void hold_words(struct escapes *escapes, struct site site, struct holder holder, struct spot data,
                       bool is_certain)
{
    const struct lifter *lifter = escapes->lifter;
    const struct relocation *all = data.draft->section->relocations.at;
    const uint32_t count = data.draft->section->relocations.count;
    const int64_t limit = lift_datum_end(lifter, data);
    uint32_t first = 0, to_code = 0;
    BISECT(first, count, i, all[i].offset < data.offset);
    uint32_t end = first;
    for (; end < count && all[end].offset < limit && spend_step(escapes); end++) {
        const struct spot target = lift_relocation_target(lifter, &all[end], 0);
        to_code += target.draft && is_code(target.draft);
    }
    const bool is_table =
        (limit - data.offset) / ADDRESS_SIZE == end - first && (!to_code || to_code == end - first);
    for (uint32_t i = first; i < end; i++) {
        const int64_t cell = all[i].offset - data.offset;
        const bool has_own_cell = !is_table && !holder.depth && cell < RECORD_BYTES;
        struct holder next = holder;
        next.depth++;
        next.cell = has_own_cell ? (int32_t)cell : holder.depth ? holder.cell : ANY_CELL;
        if (is_absolute(&all[i]))
            hold_contents(escapes, site, next, lift_relocation_target(lifter, &all[i], 0),
                          is_certain && (is_table || has_own_cell));
    }
}

/* The holder leads to `spot`: by each load that it allows if `is_certain`, and else by some. */
static void hold_contents(struct escapes *escapes, struct site site, struct holder holder, struct spot spot,
                          bool is_certain)
{
    if (!spot.draft || (uint64_t)spot.offset > spot.draft->section->size)
        return;
    if (holder.depth < MAX_DEPTH && spot.draft->section->relocations.count &&
        !lift_is_executed(escapes->lifter, spot))
        hold_words(escapes, site, holder, spot, is_certain);
    /* An address of code can be made from that of a table of distances. */
    if (!is_code(spot.draft) && !lift_holds_distances(escapes->lifter, spot))
        return;
    holder.is_inner =
        has_unreached(escapes) || !lift_starts_function(escapes->lifter, spot.draft, (uint32_t)spot.offset);
    if (holder.is_inner && holder.depth)
        holder.cell = ANY_CELL;
    if (holder.is_inner || is_certain)
        hold_after(escapes, site, holder);
}

void hold_address(struct escapes *escapes, struct site site, struct spot target, bool is_hidden)
{
    const struct holder holder = {.reg = (uint16_t)result_register(escapes->lifter, site.item),
                                  .lane = ALL_LANES,
                                  .is_hidden = is_hidden};
    hold_contents(escapes, site, holder, target, true);
}

/* The register that an access names its cells by. */
static unsigned anchor_of(const struct transfer *access)
{
    if (access->space == SPACE_LDS)
        return LDS_ORIGIN;
    if (access->space == SPACE_BUFFER && access->address.count)
        return access->address.first;
    if (access->space == SPACE_BUFFER && access->scalar_offset.kind == OPERAND_REGISTER &&
        access->scalar_offset.reg.first != REG_NULL)
        return access->scalar_offset.reg.first;
    return access->base.count      ? access->base.first
           : access->address.count ? access->address.first
                                   : SCRATCH_ORIGIN;
}

static int64_t cell_of(const struct transfer *access, unsigned piece, unsigned dword)
{
    const bool adds_number = access->scalar_offset.kind == OPERAND_CONSTANT;
    return (int64_t)access->offsets[piece] + (adds_number ? access->scalar_offset.constant : 0) +
           (int64_t)dword * DWORD_SIZE;
}

static bool is_based_on(const struct transfer *access, unsigned reg)
{
    return (access->base.count && access->base.first == reg) ||
           (access->address.count && access->address.first == reg) ||
           (access->scalar_offset.kind == OPERAND_REGISTER && access->scalar_offset.reg.first == reg);
}

/* The results get what the holder leads to: those of its cell, or else any that can be a low half. */
static void load(struct escapes *escapes, struct site site, struct holder holder,
                 const struct transfer *access, unsigned alignment)
{
    const unsigned dwords = access->result.count / access->pieces;
    struct holder loaded = {.lane = has_cell(holder) ? holder.lane : ALL_LANES,
                            .depth = holder.depth - 1,
                            .cell = holder.depth > 1 ? ANY_CELL : 0,
                            .is_inner = holder.is_inner,
                            .is_hidden = true};
    for (unsigned i = 0; dwords && i < access->result.count; i++) {
        const int64_t cell = cell_of(access, i / dwords % access->pieces, i % dwords);
        loaded.reg = (uint16_t)(access->result.first + i);
        if (has_cell(holder) ? cell == holder.cell : cell % alignment == 0)
            hold_after(escapes, site, loaded);
    }
}

/* Any load from that memory may then give the address. */
static void flood(struct escapes *escapes, struct holder holder, bool is_lds)
{
    struct lifter *lifter = escapes->lifter;
    if (escapes->is_flooded[is_lds][holder.depth - 1])
        return;
    escapes->is_flooded[is_lds][holder.depth - 1] = true;
    for (struct draft *draft = lifter->drafts; draft < lifter->drafts + lifter->program->sections.count;
         draft++) {
        VEC_EACH (item, &draft->code) {
            struct transfer access;
            if (isa_traits(&item->instruction) & (TRAIT_LOAD | TRAIT_ATOMIC) &&
                transfer_bind(&lifter->program->target, &item->instruction, &access) &&
                (access.space == SPACE_FLAT || (access.space == SPACE_LDS) == is_lds))
                load(escapes, (struct site){draft, item, 0}, holder, &access, 1);
        }
    }
}

/* The instruction of the same block that made what `reg` holds, or NULL. */
static const struct item *maker_of(const struct lifter *lifter, struct site site, unsigned reg)
{
    for (const struct item *item = site.item; item > site.draft->code.at && site.item - item < WINDOW;) {
        struct operand_list operands;
        item_operands(lifter->program, --item, &operands);
        const struct operand *result = operand_writing(&operands, reg);
        if (result && (isa_action(&item->instruction) != DOES_MOVE || result->in_second_half ||
                       operands.at[1].kind != OPERAND_REGISTER))
            return item;
        reg = result ? operands.at[1].reg.first + reg - result->reg.first : reg;
    }
    return NULL;
}

/* A cell in the file's data is known by each other address of its record too. */
static void hold_aliases(struct escapes *escapes, struct site store, struct holder holder)
{
    const struct lifter *lifter = escapes->lifter;
    const struct item *maker = maker_of(lifter, store, holder.reg);
    const uint32_t index =
        maker ? *number_map_at(&escapes->pointer_numbers, lift_key(store.draft, maker->offset))
              : NUMBER_ABSENT;
    if (index == NUMBER_ABSENT)
        return;
    const struct code_pointer *all = lifter->pointers.at;
    const struct spot cell = {all[index].target.draft, all[index].target.offset + holder.cell};
    uint32_t next = 0;
    BISECT(next, lifter->pointers.count, i,
           compare_spots(all[i].target, (struct spot){cell.draft, cell.offset - RECORD_BYTES}) <= 0);
    for (; next < lifter->pointers.count && compare_spots(all[next].target, cell) <= 0 && spend_step(escapes);
         next++) {
        holder.reg = (uint16_t)result_register(lifter, all[next].writer);
        holder.cell = (int32_t)(cell.offset - all[next].target.offset);
        hold_after(escapes, (struct site){all[next].draft, all[next].writer, 0}, holder);
    }
}

static void store(struct escapes *escapes, struct site site, struct holder holder,
                  const struct transfer *access, int64_t cell)
{
    struct holder stored = {.reg = (uint16_t)anchor_of(access),
                            .lane = holder.lane,
                            .depth = holder.depth + 1,
                            .cell = ANY_CELL,
                            .is_inner = holder.is_inner};
    if (holder.is_inner && holder.depth == MAX_DEPTH) {
        lift_lose_track(escapes->lifter, site.draft, site.item);
    } else if (holder.is_inner) {
        flood(escapes, stored, access->space == SPACE_LDS);
        flood(escapes, stored, access->space == SPACE_LDS || access->space == SPACE_FLAT);
    } else if (holder.depth < MAX_DEPTH && !has_cell(holder) && cell > -CELL_REACH && cell < CELL_REACH) {
        stored.cell = (int32_t)cell;
        hold_after(escapes, site, stored);
        hold_aliases(escapes, site, stored);
    }
}

bool take_access(struct escapes *escapes, struct site site, struct holder holder,
                 const struct operand_list *operands)
{
    struct transfer access;
    if (!transfer_bind(&escapes->lifter->program->target, &site.item->instruction, &access)) {
        if (holder.is_inner && operand_reading(operands, holder.reg))
            lift_lose_track(escapes->lifter, site.draft, site.item);
        return true;
    }
    const bool is_named =
        has_cell(holder) ? anchor_of(&access) == holder.reg : is_based_on(&access, holder.reg);
    if (is_named && holder.depth)
        load(escapes, site, holder, &access, ADDRESS_SIZE);
    else if (is_named && holder.is_hidden)
        lift_lose_track(escapes->lifter, site.draft, site.item);
    bool is_replaced = false;
    for (unsigned piece = 0; piece < access.pieces; piece++) {
        const struct reg data = access.sources[piece];
        for (unsigned i = 0; i < data.count; i++) {
            is_replaced |= is_named && has_cell(holder) && cell_of(&access, piece, i) == holder.cell;
            if (data.first + i == holder.reg)
                store(escapes, site, holder, &access, cell_of(&access, piece, i));
        }
    }
    return !is_replaced;
}
