/* What the searches for addresses ask of an instruction. */
#ifndef LIFT_OPERANDS_H
#define LIFT_OPERANDS_H

#include "lift/lifter.h"

enum { ALL_LANES = 64 };

static inline bool is_source(const struct operand *operand)
{
    return operand->kind == OPERAND_REGISTER && operand->reads && operand->field != WORD_NONE &&
           !operand->is_mask;
}

static inline unsigned lane_of(const struct operand_list *operands)
{
    const struct operand *lane = &operands->at[2];
    return lane->kind == OPERAND_CONSTANT ? (uint64_t)lane->constant % ALL_LANES : ALL_LANES;
}

/* The footprint spares `dis` the operands of nearly every instruction between a function's entry and return.
 */
static inline bool may_name(const struct item *item, unsigned reg)
{
    const struct footprint footprint = item->instruction.footprint;
    return item->as_data || (reg < REG_VCC_LO ? reg < footprint.sgprs
                             : reg < REG_V0   ? true
                             : reg < REG_A0   ? reg - REG_V0 < footprint.vgprs
                                              : reg - REG_A0 < footprint.agprs);
}

static inline int64_t number_in(const struct operand_list *operands)
{
    for (const struct operand *each = operands->at; each < operands->at + operands->count; each++) {
        if (each->kind == OPERAND_CONSTANT)
            return (int32_t)each->constant;
    }
    return 0;
}

/* Compilers move the halves of an address with shifts and packs, and start a lane mask from any stale value.
 */
static inline bool adds_no_distance(const struct item *item, const struct operand_list *operands)
{
    const enum action action = isa_action(&item->instruction);
    return action == DOES_PACK || action == DOES_SHIFT_RIGHT ||
           (isa_traits(&item->instruction) & TRAIT_SALU && operand_reading(operands, REG_EXEC_LO));
}

static inline unsigned result_register(const struct lifter *lifter, const struct item *writer)
{
    struct operand_list operands;
    item_operands(lifter->program, writer, &operands);
    return operands.at[0].reg.first;
}

/* What a jump or call through a register reads, or NULL. A fork has a mask before its address. */
static inline const struct operand *jump_address(const struct operand_list *operands)
{
    for (unsigned i = operands->count; i--;) {
        if (is_source(&operands->at[i]) && operands->at[i].reg.count == 2)
            return &operands->at[i];
    }
    return NULL;
}

#endif
