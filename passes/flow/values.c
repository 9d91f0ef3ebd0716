#include "passes/flow/values.h"

#include "passes/flow/scalars/step.h"
#include "passes/flow/worklist.h"

struct values {
    struct scalar_machine machine;  /* before node `next` of `block` */
    struct scalar_state **at_start; /* by block */
    uint32_t block, next;
};

static void go_to(struct values *values, uint32_t block, uint32_t node)
{
    const struct function *function = values->machine.function;
    if (block != values->block || node < values->next) {
        values->machine.now = *values->at_start[block];
        values->block = block;
        values->next = function->blocks.at[block].first;
    }
    while (values->next < node)
        machine_step(&values->machine, &function->nodes[values->next++], true);
}

struct values *values_analyse(const struct function *function, enum values_mode mode)
{
    struct arena *arena = function->arena;
    struct values *values = ARENA_NEW(arena, struct values);
    *values =
        (struct values){machine_new(function, mode),
                        ARENA_ARRAY(arena, struct scalar_state *, function->blocks.count), .block = NONE};
    const struct scalar_state *now = &values->machine.now;
    values->at_start[0] = arena_copy(arena, now, sizeof *now);
    struct worklist list = worklist_new(function, FORWARD);
    for (uint32_t index; worklist_take(&list, &index); values->block = NONE) {
        const struct block *block = &function->blocks.at[index];
        go_to(values, index, block->end);
        for (const uint32_t *next = block->successors; next < block->successors + block->edge_count; next++) {
            if (*next == NONE)
                continue;
            if (!values->at_start[*next])
                values->at_start[*next] = arena_copy(arena, now, sizeof *now);
            else if (machine_join(&values->machine, values->at_start[*next]))
                worklist_add(&list, *next);
        }
    }
    return values;
}

struct scalar value_before(struct values *values, const struct node *node, unsigned reg)
{
    go_to(values, node->block, node_index(values->machine.function, node));
    return machine_get(&values->machine, reg);
}

struct scalar value_after(struct values *values, const struct node *node, unsigned reg)
{
    go_to(values, node->block, node_index(values->machine.function, node) + 1);
    return machine_get(&values->machine, reg);
}

struct scalar value_of_operand(struct values *values, const struct node *node, const struct operand *operand)
{
    go_to(values, node->block, node_index(values->machine.function, node));
    return machine_read(&values->machine, node, operand);
}
