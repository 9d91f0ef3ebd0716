/* The arithmetic of atomics. They round to nearest, whatever the wave's mode. */
#include <math.h>

#include "isa/semantics/operation.h"
#include "isa/semantics/transfer.h"

static unsigned denormals_kept(const struct transfer *transfer, const struct atomic_site *site,
                               enum float_format format)
{
    const bool adds = transfer->action == DOES_ATOMIC_ADD;
    const struct target *target = site->target;
    if (adds && format == FLOAT_DOUBLE)
        return ALL_DENORMALS;
    if (site->is_in_lds ? transfer->space == SPACE_LDS || !target_has(target, FEATURE_FLAT_KEEPS_DENORMALS)
                        : !adds && target_has(target, FEATURE_ATOMICS_HEED_MODE))
        return denormals_in_mode(site->mode, format);
    return format == FLOAT_SINGLE && target_has(target, FEATURE_FLOAT_ADD_FLUSHES) ? 0 : ALL_DENORMALS;
}

/* A double holds enough of the sum of two narrower floats for the second rounding to be right. */
static uint64_t float_result(const struct transfer *transfer, const struct atomic_site *site,
                             enum float_format format, const uint64_t given[3])
{
    const unsigned kept = denormals_kept(transfer, site, format);
    uint64_t bits[3];
    for (unsigned i = 0; i < COUNT_OF(bits); i++)
        bits[i] = kept & DENORMAL_INPUTS ? given[i] : without_denormal(given[i], format);
    const double old = float_value(bits[0], format), operand = float_value(bits[1], format);
    if (transfer->action == DOES_ATOMIC_CMPSWAP)
        return bits[old == float_value(bits[2], format)];
    if (transfer->action == DOES_ATOMIC_ADD) {
        const uint64_t sum = float_round(old + operand, format, ROUND_NEAREST, false);
        return kept & DENORMAL_RESULTS ? sum : without_denormal(sum, format);
    }
    const bool is_lower = operand < old || (operand == old && signbit(operand));
    const bool replaces = !isnan(operand) && bits[0] != bits[1] &&
                          (isnan(old) || is_lower == (transfer->action == DOES_ATOMIC_MIN));
    /* Before they were called min_num and max_num, a signalling NaN won, and only the comparison flushed. */
    if (target_has(site->target, FEATURE_IEEE_MINIMUM))
        return bits[replaces];
    return is_signalling_nan(old) || is_signalling_nan(operand) ? float_layouts[format].nan : given[replaces];
}

/* Each dword is replaced if the operand's has its top bit set. */
static uint64_t exchange_marked(uint64_t old, uint64_t operand)
{
    const uint64_t marks = operand & UINT64_C(0x8000000080000000), replaced = (marks >> 31) * UINT32_MAX;
    return (old & ~replaced) | (operand & replaced & ~marks);
}

static uint64_t integer_result(const struct transfer *transfer, uint64_t old, uint64_t operand,
                               uint64_t second)
{
    const uint64_t sign = (uint64_t)transfer->is_signed << (8 * transfer->size - 1);
    switch (transfer->action) {
    case DOES_ATOMIC_CMPSWAP:
        return old == second ? operand : old;
    case DOES_ATOMIC_ADD:
    case DOES_ATOMIC_APPEND:
        return old + operand;
    case DOES_ATOMIC_SUB:
    case DOES_ATOMIC_CONSUME:
        return old - operand;
    case DOES_ATOMIC_RSUB:
        return operand - old;
    case DOES_ATOMIC_INC:
        return old >= operand ? 0 : old + 1;
    case DOES_ATOMIC_DEC:
        return !old || old > operand ? operand : old - 1;
    case DOES_ATOMIC_MIN:
        return (operand ^ sign) < (old ^ sign) ? operand : old;
    case DOES_ATOMIC_MAX:
        return (operand ^ sign) > (old ^ sign) ? operand : old;
    case DOES_ATOMIC_AND:
        return old & operand;
    case DOES_ATOMIC_OR:
        return old | operand;
    case DOES_ATOMIC_XOR:
        return old ^ operand;
    case DOES_ATOMIC_MSKOR:
        return (old & ~operand) | second;
    case DOES_ATOMIC_WRAP:
        return old >= operand ? old - operand : old + second;
    case DOES_ATOMIC_COND_SUB:
        return old >= operand ? old - operand : old;
    case DOES_ATOMIC_SUB_CLAMP:
        return old >= operand ? old - operand : 0;
    case DOES_ATOMIC_CONDXCHG32:
        return exchange_marked(old, operand);
    default:
        return operand;
    }
}

uint64_t atomic_result(const struct transfer *transfer, const struct atomic_site *site, uint64_t old,
                       uint64_t operand, uint64_t second)
{
    if (transfer_has(transfer, DATA_F))
        return float_result(transfer, site, transfer->size == sizeof(float) ? FLOAT_SINGLE : FLOAT_DOUBLE,
                            (uint64_t[]){old, operand, second});
    if (!transfer_has(transfer, DATA_PK_F) && !transfer_has(transfer, DATA_PK_BF))
        return integer_result(transfer, old, operand, second);
    const enum float_format format = transfer_has(transfer, DATA_PK_F) ? FLOAT_HALF : FLOAT_BFLOAT;
    const uint64_t low[3] = {old & UINT16_MAX, operand & UINT16_MAX}, high[3] = {old >> 16, operand >> 16};
    return float_result(transfer, site, format, low) | float_result(transfer, site, format, high) << 16;
}
