#include "passes/flow/liveness.h"

#include <string.h>

#include "passes/flow/callees.h"
#include "passes/flow/dataflow.h"

static void add_everything(const struct function *function, struct register_set *live)
{
    struct register_set everything;
    memset(&everything, 0xff, sizeof everything);
    registers_put_range(&everything, function->scratch, false);
    registers_join(live, &everything);
}

static void add_arguments(struct register_set *live)
{
    for (unsigned reg = 0; reg < REG_AFTER_ARGUMENTS; reg++) {
        if (may_be_argument(reg))
            registers_put(live, reg, true);
    }
}

/* A callee ends no value's life: it may leave alone whatever the source goes on to read. */
static void step_over_callee(const struct function *function, const struct node *call,
                             struct register_set *live)
{
    const struct callee_use *use = callee_use(function, call);
    registers_join(live, &use->inputs);
    if (use->unclear)
        add_everything(function, live);
}

/* vccz and execz are views of other registers. */
static struct reg register_behind(const struct function *function, struct reg reg)
{
    if (reg.first != REG_VCCZ && reg.first != REG_EXECZ)
        return reg;
    return (struct reg){reg.first == REG_VCCZ ? REG_VCC_LO : REG_EXEC_LO, function->target.wave_size / 32,
                        HALF_NONE};
}

void liveness_step_over_operands(const struct function *function, const struct node *node,
                                 struct register_set *live)
{
    EACH_OPERAND (operand, node) {
        if (operand->writes && operand->kind == OPERAND_REGISTER && !is_vector_register(operand))
            registers_put_range(live, operand->reg, false);
    }
    EACH_OPERAND (operand, node) {
        if (operand->reads && operand->kind == OPERAND_REGISTER)
            registers_put_range(live, register_behind(function, operand->reg), true);
    }
}

void liveness_step_back(const struct function *function, const struct node *node, struct register_set *live)
{
    if (hands_over(node))
        step_over_callee(function, node, live);
    liveness_step_over_operands(function, node, live);
    if (!node->code || node->traits & TRAIT_INDEXES_REGISTERS)
        add_everything(function, live);
    /* HSA's trap handler may take the queue's address there. */
    if (node->action == DOES_TRAP)
        registers_put_range(live, (struct reg){REG_S0, 2, HALF_NONE}, true);
}

static void add_exit(const struct function *function, struct register_set *live, enum block_exit exit,
                     const struct register_set *kept)
{
    if (exit == EXIT_FALLS_OFF)
        add_everything(function, live);
    if (exit == EXIT_RETURN || exit == EXIT_TAIL_CALL)
        registers_join(live, kept);
    if (exit == EXIT_TAIL_CALL)
        add_arguments(live);
}

struct solver {
    const struct function *function;
    struct register_set *in;
};

static void step(void *context, const struct node *node, void *live)
{
    const struct solver *solver = context;
    liveness_step_back(solver->function, node, live);
    if (node_index(solver->function, node) == solver->function->blocks.at[node->block].first)
        solver->in[node->block] = *(struct register_set *)live;
}

struct liveness liveness_analyse(const struct function *function)
{
    return liveness_from(function, 0);
}

struct liveness liveness_from(const struct function *function, uint32_t first)
{
    /* Only a loop leads to an earlier block. */
    while (first && function->blocks.at[first].in_loop)
        first--;
    uint32_t count = function->blocks.count;
    struct register_set *sets = ARENA_BLOCK(function->arena, struct register_set, 2 * (size_t)count);
    struct liveness result = {sets, sets + count};
    struct register_set kept = {0};
    for (unsigned reg = 0; reg < REG_COUNT; reg++)
        registers_put(&kept, reg, may_be_callee_saved(&function->target, reg) || may_be_result(reg));
    for (uint32_t index = first; index < count; index++)
        add_exit(function, &result.out[index], function->blocks.at[index].exit, &kept);
    struct solver solver = {function, result.in};
    dataflow_solve_from(function, first, &(struct dataflow){BACKWARD, sizeof kept, step, .context = &solver},
                        result.out);
    if (!first)
        result.in[0] = result.out[0];
    return result;
}

void liveness_release(const struct function *function, struct liveness liveness)
{
    arena_release(function->arena, liveness.in);
}
