#include "isa/effects/cross_lane.h"

#include "isa/codecs/lane_patterns.h"

static bool dpp_stays_in_quad(const struct instruction *instruction)
{
    if (encoding_slot(form_encoding(instruction->form), WORD_DPP8)) {
        uint32_t sources = isa_field(instruction, WORD_DPP8);
        for (unsigned lane = 0; lane < DPP8_LANES; lane++) {
            if ((sources >> lane * DPP8_BITS) % DPP8_LANES / QUAD_LANES != lane / QUAD_LANES)
                return false;
        }
        return true;
    }
    uint32_t code = isa_field(instruction, WORD_DPP_CTRL), value = code % ROW_LANES;
    switch (names_word(NAMES_DPP_CONTROL, NULL, code - value)) {
    case WORD_ROW_XMASK:
        return value < QUAD_LANES;
    case WORD_ROW_NEWBCAST:
    case WORD_ROW_SHARE:
        return isa_field(instruction, WORD_BANK_MASK) == 1U << value / QUAD_LANES;
    default:
        return code <= QUAD_FIELD;
    }
}

unsigned isa_swizzle_source(const struct instruction *swizzle, unsigned lane)
{
    const uint32_t offset = isa_field(swizzle, WORD_OFFSET);
    const uint32_t keep = offset & LAST_LANE, middle = offset >> LANE_BITS & LAST_LANE;
    const bool has_all_modes = !encoding_slot(form_encoding(swizzle->form), WORD_OFFSET)->parameter;
    if (has_all_modes && offset >= FFT_MODE) {
        unsigned reversed = 0;
        for (unsigned bit = 0; bit < LANE_BITS; bit++)
            reversed = reversed << 1 | (lane >> bit & 1);
        return reversed >> __builtin_popcount(keep) | (lane & keep);
    }
    if (has_all_modes && offset >= ROTATE_MODE) {
        const uint32_t rotated = offset >> DIRECTION_SHIFT & 1 ? lane - middle : lane + middle;
        return (lane & keep) | (rotated & ~keep & LAST_LANE);
    }
    if (offset >= QUAD_MODE)
        return lane - lane % QUAD_LANES + (offset >> lane % QUAD_LANES * 2) % QUAD_LANES;
    return ((lane & keep) | middle) ^ offset >> 2 * LANE_BITS;
}

static bool swizzle_stays_in_quad(const struct instruction *swizzle)
{
    for (unsigned lane = 0; lane < LANES; lane++) {
        if (isa_swizzle_source(swizzle, lane) / QUAD_LANES != lane / QUAD_LANES)
            return false;
    }
    return true;
}

/* Each selector has a nibble for each of eight lanes. */
static bool selection_may_stay_in_quad(const struct operand *selectors)
{
    for (unsigned lane = 0; lane < ROW_LANES; lane++) {
        const struct operand *selector = &selectors[lane / 8];
        if (selector->kind == OPERAND_CONSTANT &&
            ((uint32_t)selector->constant >> lane % 8 * 4) % ROW_LANES / QUAD_LANES != lane / QUAD_LANES)
            return false;
    }
    return true;
}

bool isa_may_be_quad_operation(const struct instruction *instruction, const struct operand *operands)
{
    const uint64_t traits = isa_traits(instruction);
    if (traits & TRAIT_DPP)
        return dpp_stays_in_quad(instruction);
    if (isa_action(instruction) == DOES_SWIZZLE)
        return swizzle_stays_in_quad(instruction);
    if (isa_action(instruction) == DOES_PERMUTE_ROW)
        return selection_may_stay_in_quad(&operands[2]);
    /* ds_permute and ds_bpermute take their lane numbers from a VGPR. */
    return traits & TRAIT_LDS && traits & TRAIT_CROSS_LANE && !(traits & TRAIT_LOAD);
}

bool isa_is_quad_parameter(const struct instruction *instruction, const struct operand *operand)
{
    return isa_traits(instruction) & TRAIT_INTERPOLATION && isa_traits(instruction) & TRAIT_CROSS_LANE &&
           (operand->field == WORD_SRC0 ||
            (operand->field == WORD_SRC2 && isa_action(instruction) == DOES_START_INTERPOLATION));
}

bool isa_writes_whole_quads(const struct instruction *instruction)
{
    return isa_forms[instruction->form].roles >> ROLE_PARAMETER_LOAD & 1;
}
