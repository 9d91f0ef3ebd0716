#include "isa/semantics/transfer.h"

#include "isa/effects/immediates.h"
#include "isa/semantics/signature.h"

/* A transposing load works on tiles of so many columns, each loaded by as many lanes. */
enum { LDS_TILE = 16, GLOBAL_TILE = 8 };

static struct reg half_of(struct reg reg, unsigned half)
{
    return (struct reg){(uint16_t)(reg.first + half * reg.count / 2), reg.count / 2, HALF_NONE};
}

static void take_operand(struct transfer *out, const struct operand *operand)
{
    switch (operand->field) {
    case WORD_VDST:
    case WORD_VDATA:
    case WORD_SDATA:
    case WORD_DATA0:
    case WORD_DATA1:
        if (operand->writes)
            out->result = operand->reg;
        if (operand->reads && out->kind != TRANSFER_LOAD)
            out->sources[operand->field == WORD_DATA1] = operand->reg;
        break;
    case WORD_ADDR:
    case WORD_VADDR:
        out->address = operand->reg;
        break;
    case WORD_SADDR:
    case WORD_SBASE:
    case WORD_SRSRC:
        out->base = operand->reg;
        break;
    case WORD_SOFFSET:
        out->scalar_offset = *operand;
        break;
    case WORD_OFFSET:
        out->offsets[0] = (int32_t)operand->constant;
        break;
    default:
        break;
    }
}

/* LDS has an operand for each of the two values, and other memories have them in one. */
static void order_comparison(struct transfer *out)
{
    const struct reg first = out->sources[0];
    if (!out->sources[1].count) {
        out->sources[0] = half_of(first, 0);
        out->sources[1] = half_of(first, 1);
        if (out->result.count > out->sources[0].count)
            out->result = half_of(out->result, 0);
    } else if (transfer_has(out, DATA_COMPARAND_FIRST)) {
        out->sources[0] = out->sources[1];
        out->sources[1] = first;
    }
}

static unsigned size_of(const struct transfer *transfer)
{
    static const uint8_t stated[DATA_COUNT] = {
        [DATA_B8] = 1,  [DATA_U8] = 1, [DATA_I8] = 1,  [DATA_B16] = 2, [DATA_U16] = 2,
        [DATA_I16] = 2, [DATA_X2] = 8, [DATA_X3] = 12, [DATA_X4] = 16};
    for (enum data_form form = 0; form < DATA_COUNT; form++) {
        if (stated[form] && transfer_has(transfer, form))
            return stated[form];
    }
    const unsigned dwords =
        transfer->sources[0].count ? transfer->sources[0].count : transfer->result.count / transfer->pieces;
    return dwords ? 4 * dwords : 4;
}

static void take_lds_offsets(const struct instruction *instruction, struct transfer *out)
{
    const unsigned unit = out->size * (transfer_has(out, DATA_STRIDE64) ? 64 : 1);
    out->offsets[0] = (int32_t)(out->pieces == 1 ? isa_field(instruction, WORD_OFFSET)
                                                 : isa_field(instruction, WORD_OFFSET0) * unit);
    out->offsets[1] = (int32_t)(isa_field(instruction, WORD_OFFSET1) * unit);
    /* An append counter lies at the offset alone: m0 has a base only for GDS. */
    if (!out->address.count && out->kind == TRANSFER_ATOMIC)
        out->offsets[0] &= -4;
    else if (!out->address.count)
        out->base = (struct reg){REG_M0, 1, HALF_NONE};
}

static enum memory_space space_of(uint64_t traits)
{
    return traits & TRAIT_LDS       ? SPACE_LDS
           : traits & TRAIT_BUFFER  ? SPACE_BUFFER
           : traits & TRAIT_SCRATCH ? SPACE_SCRATCH
           : traits & TRAIT_FLAT    ? SPACE_FLAT
                                    : SPACE_GLOBAL;
}

bool transfer_bind(const struct target *target, const struct instruction *instruction, struct transfer *out)
{
    const uint64_t traits = isa_traits(instruction);
    *out = (struct transfer){
        .space = space_of(traits),
        .kind = traits & TRAIT_ATOMIC  ? TRANSFER_ATOMIC
                : traits & TRAIT_STORE ? TRANSFER_STORE
                                       : TRANSFER_LOAD,
        .action = isa_action(instruction),
        .data = isa_forms[instruction->form].data,
        .pieces = encoding_slot(form_encoding(instruction->form), WORD_OFFSET0) ? 2 : 1,
        .is_scalar = traits & TRAIT_SMEM,
        .to_lds = traits & TRAIT_TO_LDS,
        .has_index = isa_field(instruction, WORD_IDXEN),
        .has_offset = isa_field(instruction, WORD_OFFEN),
        .scalar_offset.kind = OPERAND_CONSTANT,
        .offsets = {(int32_t)isa_memory_offset(instruction)},
    };
    if (!(traits & (TRAIT_LOAD | TRAIT_STORE | TRAIT_ATOMIC) || out->action == DOES_LOAD_DIRECTLY) ||
        traits & (TRAIT_IMAGE | TRAIT_GDS) || !out->action || isa_field(instruction, WORD_TFE))
        return false;
    struct operand operands[MAX_OPERANDS];
    const unsigned count = isa_operands(target, instruction, operands);
    for (unsigned i = 0; i < count; i++)
        take_operand(out, &operands[i]);
    if (out->action == DOES_ATOMIC_CMPSWAP)
        order_comparison(out);
    out->size = (uint8_t)size_of(out);
    if (out->action == DOES_TRANSPOSE) {
        out->element_bits = transfer_has(out, DATA_B4) ? 4 : 8 * out->size;
        out->size = out->space == SPACE_LDS ? 4 * out->result.count : GLOBAL_TILE * out->size;
    }
    out->is_signed = transfer_has(out, DATA_I8) || transfer_has(out, DATA_I16) || transfer_has(out, DATA_I);
    out->half = transfer_has(out, DATA_HIGH)   ? HALF_HIGH
                : traits & TRAIT_PARTIAL_WRITE ? HALF_LOW
                                               : HALF_NONE;
    out->clears_other_half = target_has(target, FEATURE_SRAMECC) && target->sramecc != SETTING_OFF;
    out->may_keep_other_half =
        out->half && target_has(target, FEATURE_OPTIONAL_ECC) && target->sramecc == SETTING_ANY;
    if (out->space == SPACE_LDS)
        take_lds_offsets(instruction, out);
    return true;
}

/* The distance is a signed count of dwords, in the offset or else above the address. */
struct lds_pair lds_pair(const struct transfer *transfer, uint32_t address)
{
    enum { ADDRESS_BITS = 17, DISTANCE_BITS = 15 };
    const uint32_t offset = (uint32_t)transfer->offsets[0], alignment = -(uint32_t)transfer->size;
    const bool is_in_address = offset >> DISTANCE_BITS;
    const uint32_t first = (is_in_address ? address & (uint32_t)low_bits(ADDRESS_BITS) : address) & alignment;
    const uint64_t distance =
        extend_bits(is_in_address ? address >> ADDRESS_BITS : offset, DISTANCE_BITS, true);
    return (struct lds_pair){first, (first + 4 * (uint32_t)distance) & alignment};
}

/* The lanes load a tile row by row, and each gets a column. From global memory only 32 lanes load, and in
 * wave64 the others get the second half of each column. */
struct lane_element transposed_from(const struct transfer *transfer, struct lane_element to)
{
    const unsigned tile = transfer->space == SPACE_LDS ? LDS_TILE : GLOBAL_TILE,
                   each = 8U * transfer->size / transfer->element_bits;
    if (transfer->space != SPACE_LDS)
        to = (struct lane_element){to.lane % 32, to.lane / 32 * each / 2 + to.element};
    const unsigned column = to.lane % tile, place = to.element * tile + column;
    return (struct lane_element){to.lane - column + place / each, place % each};
}
