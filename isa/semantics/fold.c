#include "isa/semantics/fold.h"

#include "isa/semantics/operation.h"

bool isa_computes_floats(const struct instruction *instruction)
{
    const struct signature *signature = &isa_signatures[isa_opcode(instruction)];
    return signature->result.is_float || signature->left.is_float;
}

/* A float's result depends on the MODE register, which the analyses do not follow. */
bool isa_fold(const struct target *target, const struct instruction *instruction, int32_t first,
              int32_t second, struct folded *out)
{
    struct operation operation;
    if ((isa_traits(instruction) & (TRAIT_SALU | TRAIT_SAVES_EXEC | TRAIT_WRITES_EXEC)) != TRAIT_SALU ||
        isa_computes_floats(instruction) || !operation_bind(target, instruction, false, &operation) ||
        operation.flags_in.count || operation.result.count > 1 || operation.sources[0].reg.count > 1 ||
        operation.sources[1].reg.count > 1)
        return false;
    const lane_row given[] = {{(uint32_t)first}, {(uint32_t)second}};
    lane_row result = {0};
    struct lane_values values = {.sources = {&given[operation.reads_result], &given[1]},
                                 .previous = given,
                                 .result = &result,
                                 .lanes = 1};
    operation.run(&operation, &values);
    *out = (struct folded){(int32_t)result[0], values.flags_out & 1};
    return true;
}
