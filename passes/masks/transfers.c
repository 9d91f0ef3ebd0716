#include "passes/masks/transfers.h"

#include "passes/masks/lane_flow.h"

static const struct operand *spilt_data(const struct node *node)
{
    return node->has_slot ? node_operand(node, WORD_VDATA) : NULL;
}

unsigned written_holders(const struct function *function, const struct node *node,
                         uint32_t holders[MOST_WRITTEN])
{
    unsigned count = 0;
    const struct operand *data = node->traits & TRAIT_STORE ? spilt_data(node) : NULL;
    for (; data && count < data->reg.count; count++)
        holders[count] = slot_holder(function, node, count);
    EACH_WRITTEN_VGPR (reg, operand, node) {
        if (count < MOST_WRITTEN && reg < REG_COUNT)
            holders[count++] = reg;
    }
    return count;
}

uint32_t copied_holder(const struct function *function, const struct node *node, unsigned holder)
{
    const struct operand *data = spilt_data(node);
    for (unsigned dword = 0; data && dword < data->reg.count; dword++) {
        const unsigned reg = data->reg.first + dword, slot = slot_holder(function, node, dword);
        if (holder == reg || holder == slot)
            return holder == reg ? slot : reg;
    }
    if (!(node->traits & TRAIT_VALU) ||
        node->traits & (TRAIT_CROSS_LANE | TRAIT_SDWA | TRAIT_INDEXES_REGISTERS))
        return NONE;
    EACH_OPERAND (result, node) {
        if (result->writes && covers(result, holder) && action_on(node, result) == DOES_MOVE &&
            is_vector_register(result + 1))
            return result[1].reg.first + holder - result->reg.first;
    }
    return NONE;
}

bool names_lane(const struct function *function, const struct node *node, unsigned *lane)
{
    const struct operand *index = node_operand(node, WORD_SRC1);
    *lane = (unsigned)index->constant % function->target.wave_size;
    return index->kind == OPERAND_CONSTANT;
}

lanes lanes_written(struct masks *masks, const struct node *node)
{
    const struct function *function = masks->function;
    unsigned lane;
    if (node->action == DOES_WRITE_LANE && names_lane(function, node, &lane))
        return lanes_among(masks, UINT64_C(1) << lane);
    const lanes on = obeys_exec(node) ? masks_in(masks, point_of(masks, node)->exec) : ALL_LANES;
    struct permutation pattern;
    if (!(node->traits & TRAIT_DPP) || !find_permutation(function, node, &pattern))
        return on;
    for (lane = 0; lane < function->target.wave_size && !pattern.reads_zero; lane++)
        pattern.enabled &= ~((uint64_t)(pattern.sources[lane] == NO_LANE) << lane);
    return lanes_and(&masks->space, on, lanes_among(masks, pattern.enabled));
}

lanes lanes_taking(struct masks *masks, const struct node *node, const struct operand *source)
{
    const uint32_t selector = point_of(masks, node)->selector;
    if (selector == NONE || source->is_mask || action_on(node, source) != DOES_SELECT)
        return ALL_LANES;
    const lanes picked = masks_in(masks, selector);
    return source[-1].writes ? lanes_without(&masks->space, ALL_LANES, picked) : picked;
}

bool is_source(const struct node *node, const struct operand *operand)
{
    if (!operand->reads || operand->kind != OPERAND_REGISTER)
        return false;
    if (!operand->writes || node->traits & (TRAIT_DPP | TRAIT_MATRIX | TRAIT_ATOMIC))
        return true;
    return !(node->traits & TRAIT_CROSS_LANE) && node->action != DOES_WRITE_LANE &&
           !isa_may_keep_destination(node->code);
}

const struct operand *crossing_operand(const struct node *node)
{
    if (!(node->traits & TRAIT_CROSS_LANE) ||
        node->traits & (TRAIT_MATRIX | TRAIT_INTERPOLATION | TRAIT_LOAD) ||
        node->action == DOES_READ_FIRST_LANE || node->action == DOES_READ_LANE)
        return NULL;
    return node_operand(node, node->traits & TRAIT_VALU      ? WORD_SRC0
                              : node->action == DOES_SWIZZLE ? WORD_ADDR
                                                             : WORD_DATA0);
}

bool find_permutation(const struct function *function, const struct node *node, struct permutation *out)
{
    if (node->traits & TRAIT_DPP)
        return dpp_permutation(&function->target, node->code, out);
    const struct operand *low = node_operand(node, WORD_SRC1), *high = node_operand(node, WORD_SRC2);
    const bool has_nibbles = high && high->kind == OPERAND_CONSTANT && low->kind == OPERAND_CONSTANT;
    uint64_t selectors[WIDEST_WAVE];
    for (unsigned lane = 0; lane < WIDEST_WAVE; lane++)
        selectors[lane] = has_nibbles ? (uint64_t)high->constant << 32 | (uint32_t)low->constant : 0;
    lane_permutation(&function->target, node->code, selectors, out);
    return has_nibbles || node->action == DOES_SWIZZLE || node->action == DOES_SWAP_HALVES;
}

lanes lanes_read_by(struct masks *masks, const struct node *node, lanes readers)
{
    const uint32_t numbers =
        lanes_numbers(&masks->space, lanes_and(&masks->space, readers, point_of(masks, node)->states));
    struct permutation pattern;
    if (!numbers || !find_permutation(masks->function, node, &pattern))
        return numbers ? ALL_LANES : NO_LANES;
    /* The other half of the wave is taken to have the same readers. */
    uint64_t sources = 0;
    for (unsigned lane = 0; lane < masks->function->target.wave_size; lane++) {
        if (numbers >> lane % HALF_LANES & pattern.enabled >> lane & 1 && pattern.sources[lane] != NO_LANE)
            sources |= UINT64_C(1) << pattern.sources[lane];
    }
    return lanes_among(masks, sources);
}

bool is_quad_operation(const struct function *function, const struct node *node)
{
    struct permutation pattern;
    if (!crossing_operand(node) || !isa_may_be_quad_operation(node->code, node->operands) ||
        !find_permutation(function, node, &pattern))
        return false;
    for (unsigned lane = 0; lane < function->target.wave_size; lane++) {
        if (pattern.sources[lane] != lane)
            return true;
    }
    return false;
}
