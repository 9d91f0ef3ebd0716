/* The scalar arithmetic that distances and indices go through. */
#include "passes/flow/scalars/step.h"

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

bool fold(const struct node *node, int32_t first, int32_t second, struct folded *out)
{
    const uint32_t a = (uint32_t)first, b = (uint32_t)second;
    const enum opcode opcode = isa_opcode(node->code);
    uint32_t result;
    *out = (struct folded){0};
    EACH_OPERAND (operand, node) {
        if (operand->kind == OPERAND_REGISTER && operand->reg.count > 1)
            return false;
    }
    if (node->action == DOES_COMPARE_EQUAL || node->action == DOES_COMPARE_UNEQUAL) {
        out->scc = (a == b) == (node->action == DOES_COMPARE_EQUAL);
        return true;
    }
    if (node->traits & (TRAIT_COMPARE | TRAIT_SAVES_EXEC))
        return compare(opcode, first, second, &out->scc);
    if (node->action == DOES_AND)
        result = a & b;
    else if (node->action == DOES_OR)
        result = a | b;
    else if (node->action == DOES_SHIFT_LEFT)
        result = a << (b & 31);
    else if (node->action == DOES_SHIFT_RIGHT)
        result = a >> (b & 31);
    else if (node->action == DOES_MULTIPLY)
        result = a * b;
    else if (opcode == OP_S_ABS_I32)
        result = first < 0 ? -a : a;
    else if (opcode == OP_S_ASHR_I32)
        result = (uint32_t)(first >> (b & 31));
    else
        return false;
    *out = (struct folded){(int32_t)result, result != 0};
    return true;
}
