/* The arithmetic of atomics. They round to nearest, whatever the wave's mode. */
#include <float.h>
#include <math.h>

#include "isa/float.h"
#include "isa/semantics/transfer.h"

static double flushed(double value)
{
    return fabs(value) < FLT_MIN ? copysign(0, value) : value;
}

/* A double holds enough of the sum of two narrower floats for the second rounding to be right. */
static uint64_t float_result(enum action action, enum float_format format, const uint64_t bits[3],
                             bool flushes)
{
    const double old = float_value(bits[0], format), operand = float_value(bits[1], format);
    const bool is_lower = operand < old || (operand == old && signbit(operand));
    switch (action) {
    case DOES_ATOMIC_ADD:
        return float_round(flushes ? flushed(flushed(old) + flushed(operand)) : old + operand, format,
                           ROUND_NEAREST, false);
    case DOES_ATOMIC_CMPSWAP:
        return bits[old == float_value(bits[2], format)];
    default:
        return bits[!isnan(operand) && (isnan(old) || is_lower == (action == DOES_ATOMIC_MIN))];
    }
}

static uint64_t packed_sum(enum float_format format, uint64_t old, uint64_t operand)
{
    const uint64_t low[3] = {old & UINT16_MAX, operand & UINT16_MAX}, high[3] = {old >> 16, operand >> 16};
    return float_result(DOES_ATOMIC_ADD, format, low, false) |
           float_result(DOES_ATOMIC_ADD, format, high, false) << 16;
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

uint64_t atomic_result(const struct transfer *transfer, uint64_t old, uint64_t operand, uint64_t second,
                       bool flushes_denormals)
{
    if (transfer_has(transfer, DATA_PK_F) || transfer_has(transfer, DATA_PK_BF))
        return packed_sum(transfer_has(transfer, DATA_PK_F) ? FLOAT_HALF : FLOAT_BFLOAT, old, operand);
    if (!transfer_has(transfer, DATA_F))
        return integer_result(transfer, old, operand, second);
    const bool is_single = transfer->size == sizeof(float);
    return float_result(transfer->action, is_single ? FLOAT_SINGLE : FLOAT_DOUBLE,
                        (uint64_t[]){old, operand, second}, is_single && flushes_denormals);
}
