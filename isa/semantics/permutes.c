#include "isa/semantics/permutes.h"

#include "isa/codecs/lane_patterns.h"
#include "isa/effects/cross_lane.h"

enum { HALF_WAVE = WIDEST_WAVE / 2 };

/* `step` is how far the control's code lies above that of its least value. */
static unsigned dpp_source(enum word control, unsigned step, unsigned lane)
{
    const unsigned at = lane % ROW_LANES, row = lane - at, shift = step + 1;
    switch (control) {
    case WORD_QUAD_PERM:
        return lane - lane % QUAD_LANES + (step >> lane % QUAD_LANES * QUAD_BITS) % QUAD_LANES;
    case WORD_ROW_SHL:
        return at + shift < ROW_LANES ? lane + shift : NO_LANE;
    case WORD_ROW_SHR:
        return at >= shift ? lane - shift : NO_LANE;
    case WORD_ROW_ROR:
        return row + (at - shift) % ROW_LANES;
    case WORD_WAVE_SHL:
        return lane + 1 < WIDEST_WAVE ? lane + 1 : NO_LANE;
    case WORD_WAVE_ROL:
        return (lane + 1) % WIDEST_WAVE;
    case WORD_WAVE_SHR:
        return lane ? lane - 1 : NO_LANE;
    case WORD_WAVE_ROR:
        return (lane - 1) % WIDEST_WAVE;
    case WORD_ROW_MIRROR:
        return lane ^ (ROW_LANES - 1);
    case WORD_ROW_HALF_MIRROR:
        return lane ^ (ROW_LANES / 2 - 1);
    case WORD_ROW_BCAST:
        return step ? (lane >= HALF_WAVE ? HALF_WAVE - 1 : NO_LANE) : row ? row - 1 : NO_LANE;
    case WORD_ROW_XMASK:
        return lane ^ step;
    default:
        return row + step;
    }
}

static void dpp8_permutation(const struct instruction *instruction, struct permutation *out)
{
    const struct slot *fi = encoding_slot(form_encoding(instruction->form), WORD_FI);
    const uint32_t lanes = isa_field(instruction, WORD_DPP8);
    *out = (struct permutation){.enabled = UINT64_MAX,
                                .reads_inactive = isa_field(instruction, WORD_FI) != fi->preset,
                                .reads_zero = true};
    for (unsigned lane = 0; lane < WIDEST_WAVE; lane++)
        out->sources[lane] =
            (uint8_t)(lane - lane % DPP8_LANES + (lanes >> lane % DPP8_LANES * DPP8_BITS) % DPP8_LANES);
}

bool dpp_permutation(const struct target *target, const struct instruction *instruction,
                     struct permutation *out)
{
    if (encoding_slot(form_encoding(instruction->form), WORD_DPP8)) {
        dpp8_permutation(instruction, out);
        return true;
    }
    const uint32_t code = isa_field(instruction, WORD_DPP_CTRL);
    const uint32_t rows = isa_field(instruction, WORD_ROW_MASK),
                   banks = isa_field(instruction, WORD_BANK_MASK);
    unsigned step = code <= QUAD_FIELD ? code : 0;
    enum word control;
    while (!(control = names_word(NAMES_DPP_CONTROL, target, code - step)) && step < ROW_LANES)
        step++;
    *out = (struct permutation){.reads_inactive = isa_field(instruction, WORD_FI),
                                .reads_zero = isa_field(instruction, WORD_BOUND_CTRL)};
    for (unsigned lane = 0; lane < WIDEST_WAVE; lane++) {
        out->sources[lane] = (uint8_t)dpp_source(control, step, lane);
        out->enabled |= (uint64_t)(rows >> lane / ROW_LANES & banks >> lane % ROW_LANES / QUAD_LANES & 1)
                        << lane;
    }
    return control && (control == WORD_QUAD_PERM || step < ROW_LANES);
}

void lane_permutation(const struct target *target, const struct instruction *instruction,
                      const uint64_t *selectors, struct permutation *out)
{
    const enum action action = isa_action(instruction);
    const bool is_of_row = action == DOES_PERMUTE_ROW || action == DOES_PERMUTE_OTHER_ROW;
    const bool has_nibbles = encoding_slot(form_encoding(instruction->form), WORD_SRC2);
    const uint32_t offset = isa_field(instruction, WORD_OFFSET),
                   controls = isa_field(instruction, WORD_OP_SEL);
    const unsigned reach = target_has(target, FEATURE_HALF_WAVE_PERMUTES) ? HALF_WAVE : target->wave_size;
    *out = (struct permutation){
        .enabled = action == DOES_SWAP_HALVES && target->wave_size == HALF_WAVE ? 0 : UINT64_MAX,
        .reads_inactive =
            is_of_row ? controls & 1 : action == DOES_SWAP_HALVES || action == DOES_PULL_FROM_ANY,
        .reads_zero = !is_of_row || controls & 2};
    for (unsigned lane = 0; lane < target->wave_size; lane++) {
        const unsigned at = lane % ROW_LANES,
                       row = (lane - at) ^ (action == DOES_PERMUTE_OTHER_ROW ? ROW_LANES : 0);
        out->sources[lane] =
            (uint8_t)(is_of_row ? row + (selectors[lane] >> (has_nibbles ? 4 * at : 0)) % ROW_LANES
                      : action == DOES_SWIZZLE
                          ? (lane & HALF_WAVE) | isa_swizzle_source(instruction, lane % HALF_WAVE)
                      : action == DOES_SWAP_HALVES
                          ? lane ^ HALF_WAVE
                          : lane - lane % reach + (selectors[lane] + offset) / 4 % reach);
    }
}
