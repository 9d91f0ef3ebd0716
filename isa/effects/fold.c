#include "isa/effects/fold.h"

static bool compare(enum opcode opcode, int32_t a, int32_t b, bool *holds)
{
    switch (opcode) {
    case OP_S_CMP_GT_I32:
    case OP_S_CMPK_GT_I32:
        *holds = a > b;
        return true;
    case OP_S_CMP_GE_I32:
    case OP_S_CMPK_GE_I32:
        *holds = a >= b;
        return true;
    case OP_S_CMP_LT_I32:
    case OP_S_CMPK_LT_I32:
        *holds = a < b;
        return true;
    case OP_S_CMP_LE_I32:
    case OP_S_CMPK_LE_I32:
        *holds = a <= b;
        return true;
    case OP_S_CMP_GT_U32:
    case OP_S_CMPK_GT_U32:
        *holds = (uint32_t)a > (uint32_t)b;
        return true;
    case OP_S_CMP_GE_U32:
    case OP_S_CMPK_GE_U32:
        *holds = (uint32_t)a >= (uint32_t)b;
        return true;
    case OP_S_CMP_LT_U32:
    case OP_S_CMPK_LT_U32:
        *holds = (uint32_t)a < (uint32_t)b;
        return true;
    case OP_S_CMP_LE_U32:
    case OP_S_CMPK_LE_U32:
        *holds = (uint32_t)a <= (uint32_t)b;
        return true;
    case OP_S_BITCMP0_B32:
        *holds = !((uint32_t)a >> (b & 31) & 1);
        return true;
    case OP_S_BITCMP1_B32:
        *holds = (uint32_t)a >> (b & 31) & 1;
        return true;
    default:
        return false;
    }
}

bool isa_fold(const struct instruction *instruction, int32_t first, int32_t second, struct folded *out)
{
    const uint32_t a = (uint32_t)first, b = (uint32_t)second;
    const enum opcode opcode = isa_opcode(instruction);
    const enum action action = isa_action(instruction);
    uint32_t result;
    *out = (struct folded){0};
    if (action == DOES_COMPARE_EQUAL || action == DOES_COMPARE_UNEQUAL) {
        out->scc = (a == b) == (action == DOES_COMPARE_EQUAL);
        return true;
    }
    if (isa_traits(instruction) & (TRAIT_COMPARE | TRAIT_SAVES_EXEC))
        return compare(opcode, first, second, &out->scc);
    if (action == DOES_AND)
        result = a & b;
    else if (action == DOES_OR)
        result = a | b;
    else if (action == DOES_SHIFT_LEFT)
        result = a << (b & 31);
    else if (action == DOES_SHIFT_RIGHT)
        result = a >> (b & 31);
    else if (action == DOES_MULTIPLY)
        result = a * b;
    else if (opcode == OP_S_ABS_I32)
        result = first < 0 ? -a : a;
    else if (opcode == OP_S_ASHR_I32)
        result = (uint32_t)(first >> (b & 31));
    else if (opcode == OP_S_MIN_U32)
        result = a < b ? a : b;
    else
        return false;
    *out = (struct folded){(int32_t)result, opcode == OP_S_MIN_U32 ? a < b : result != 0};
    return true;
}
