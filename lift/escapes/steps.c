/* Where addresses of code arise, and what an instruction makes of one. */
#include "isa/effects/abi.h"
#include "lift/escapes/escapes.h"

static bool take_lane_move(struct escapes *escapes, struct site site, struct holder holder,
                           const struct operand_list *operands)
{
    const struct operand *result = &operands->at[0];
    const unsigned lane = lane_of(operands);
    const bool writes_lane = isa_action(&site.item->instruction) == DOES_WRITE_LANE;
    struct holder moved = holder;
    moved.reg = result->reg.first;
    moved.lane = (uint8_t)(writes_lane ? lane : ALL_LANES);
    moved.is_hidden = true;
    if (operands->at[1].kind == OPERAND_REGISTER && operands->at[1].reg.first == holder.reg &&
        !has_cell(holder) && (lane == holder.lane || lane == ALL_LANES || holder.lane == ALL_LANES))
        hold_after(escapes, site, moved);
    return result->reg.first != holder.reg || (writes_lane && (lane != holder.lane || lane == ALL_LANES));
}

/* A cell keeps its name while a constant is added to its register, as when s32 moves. */
static void move_cell(struct escapes *escapes, struct site site, struct holder holder,
                      const struct operand_list *operands)
{
    const enum action action = isa_action(&site.item->instruction);
    const int64_t number = number_in(operands);
    const int64_t cell = action == DOES_SUBTRACT ? holder.cell + number : holder.cell - number;
    const bool is_bounded = operands->at[0].reg.first != holder.reg || holder.reg == REG_STACK_POINTER;
    if ((action != DOES_ADD && action != DOES_SUBTRACT) ||
        !(isa_traits(&site.item->instruction) & TRAIT_SALU) || !number || !is_bounded ||
        cell <= -CELL_REACH || cell >= CELL_REACH)
        return;
    holder.reg = operands->at[0].reg.first;
    holder.cell = (int32_t)cell;
    hold_after(escapes, site, holder);
}

static void take_arithmetic(struct escapes *escapes, struct site site, struct holder holder,
                            const struct operand_list *operands, const struct operand *result)
{
    if (site.draft->is_followed[site.item - site.draft->code.at] || adds_no_distance(site.item, operands))
        return;
    if (has_cell(holder)) {
        move_cell(escapes, site, holder, operands);
    } else if (holder.is_hidden && !holder.depth) {
        lift_lose_track(escapes->lifter, site.draft, site.item);
    } else {
        holder.reg = result->reg.first;
        hold_after(escapes, site, holder);
    }
}

/* Compilers leave any value in a register that they only need as the high half of a source, or as the part of
 * a result that is kept. */
static const struct operand *source_with(const struct item *item, const struct operand_list *operands,
                                         unsigned reg)
{
    const bool keeps_part = isa_traits(&item->instruction) & (TRAIT_PARTIAL_WRITE | TRAIT_DPP | TRAIT_SDWA);
    for (const struct operand *each = operands->at; each < operands->at + operands->count; each++) {
        if (is_source(each) && each->reg.first == reg && !(each->writes && keeps_part))
            return each;
    }
    return NULL;
}

bool take_instruction(struct escapes *escapes, struct site site, struct holder holder)
{
    const uint64_t traits = isa_traits(&site.item->instruction);
    const enum action action = isa_action(&site.item->instruction);
    struct operand_list operands;
    item_operands(escapes->lifter->program, site.item, &operands);
    if (action == DOES_READ_LANE || action == DOES_WRITE_LANE)
        return take_lane_move(escapes, site, holder, &operands);
    if (traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC))
        return take_access(escapes, site, holder, &operands) && !operand_writing(&operands, holder.reg);
    const struct operand *source = source_with(site.item, &operands, holder.reg);
    const struct operand *result = source ? result_of(&operands, source) : NULL;
    struct holder copy = holder;
    unsigned to;
    copy.is_spent &= site.entry != 0;
    if (copies_register(site.item, &operands, holder.reg, &to)) {
        copy.reg = (uint16_t)to;
        copy.lane = to < REG_V0 && !has_cell(holder) ? ALL_LANES : holder.lane;
        hold_after(escapes, site, copy);
    } else if (result && (action == DOES_PACK || (traits & TRAIT_CROSS_LANE && !(traits & TRAIT_DPP)))) {
        copy.reg = result->reg.first;
        copy.is_hidden = true;
        hold_after(escapes, site, copy);
    } else if (result && traits & (TRAIT_SALU | TRAIT_VALU) && !(traits & TRAIT_COMPARE)) {
        take_arithmetic(escapes, site, holder, &operands, result);
    }
    return !operand_writing(&operands, holder.reg) || action == DOES_CONDITIONAL_MOVE;
}

static void hold_sources(struct escapes *escapes, struct draft *draft)
{
    struct lifter *lifter = escapes->lifter;
    VEC_EACH (call, &draft->calls)
        hold_at_call(escapes, (struct site){draft, *call, 0},
                     (struct holder){.reg = (uint16_t)result_register(lifter, *call),
                                     .lane = ALL_LANES,
                                     .is_inner = has_unreached(escapes)});
    VEC_EACH (relocation, &draft->section->relocations) {
        const struct item *item =
            is_absolute(relocation) ? lift_instruction_at(draft, relocation->offset) : NULL;
        if (item && isa_action(&item->instruction) == DOES_MOVE)
            hold_address(escapes, (struct site){draft, item, 0},
                         lift_relocation_target(lifter, relocation, 0), true);
    }
}

/* Most kernels make none, and are spared a pass over their code. */
static bool makes_addresses(const struct lifter *lifter)
{
    for (uint32_t i = 0; i < lifter->program->sections.count; i++) {
        const struct draft *draft = &lifter->drafts[i];
        if (draft->calls.count || (is_code(draft) && draft->section->relocations.count))
            return true;
    }
    return lifter->pointers.count;
}

void lift_check_escapes(struct lifter *lifter)
{
    struct escapes escapes = {.lifter = lifter, .pointer_numbers.arena = lifter->scratch};
    if (lifter->lost_at)
        return;
    start_paths(&escapes);
    if (makes_addresses(lifter))
        find_unreached(&escapes);
    for (uint32_t i = 0; i < lifter->program->sections.count; i++)
        hold_sources(&escapes, &lifter->drafts[i]);
    VEC_EACH (pointer, &lifter->pointers) {
        *number_map_at(&escapes.pointer_numbers, lift_key(pointer->draft, pointer->writer->offset)) =
            (uint32_t)(pointer - lifter->pointers.at);
        if (!(isa_traits(&pointer->writer->instruction) & TRAIT_CALL))
            hold_address(&escapes, (struct site){pointer->draft, pointer->writer, 0}, pointer->target, false);
    }
    VEC_EACH (table, &lifter->tables) {
        if (table->leads_to_code)
            hold_after(&escapes, (struct site){table->pointer->draft, table->user, 0},
                       (struct holder){.reg = (uint16_t)result_register(lifter, table->user),
                                       .lane = ALL_LANES,
                                       .is_inner = true,
                                       .is_hidden = true});
    }
    const struct site last = follow_paths(&escapes);
    if (last.item)
        lift_lose_track(lifter, last.draft, last.item);
    if (!lifter->lost_at)
        pin_indexed_data(&escapes);
}
