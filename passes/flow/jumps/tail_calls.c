/* Tells a jump through a pointer to another function from one that may stay in this one. */
#include "base/bisect.h"
#include "passes/flow/data.h"
#include "passes/flow/jumps/trace.h"
#include "passes/flow/values.h"

/* Those of labels that data holds, in order. */
struct addresses {
    struct arena *arena;
    VEC(uint64_t) all;
};

static void add_address(void *context, const struct item *item, struct symbol *symbol)
{
    struct addresses *taken = context;
    if (symbol->kind == SYMBOL_LABEL && item->kind == ITEM_VALUE)
        *VEC_PUSH(taken->arena, &taken->all) = code_address(symbol->section, symbol->value);
}

static bool is_pointed_into(const struct function *function)
{
    struct code_map *map = function->map;
    if (!map->taken) {
        map->taken = arena_copy(map->arena, &(struct addresses){.arena = map->arena}, sizeof *map->taken);
        each_taken_address(map->program, add_address, map->taken);
        sort_numbers(map->taken->all.at, map->taken->all.count);
    }
    const uint64_t *taken = map->taken->all.at,
                   start = code_address(function->section, function->nodes[0].offset);
    uint32_t first = 0;
    BISECT(first, map->taken->all.count, i, taken[i] <= start);
    return first < map->taken->all.count &&
           taken[first] <= code_address(function->section, last_node(function)->offset);
}

/* An address in the function that goes to a VGPR or to memory may come back as a pointer. */
static bool lets_address_out(const struct function *function, struct values *values, const struct node *node)
{
    EACH_OPERAND (operand, node) {
        if (!operand->reads || operand->kind != OPERAND_REGISTER ||
            !(node->traits & (TRAIT_VALU | TRAIT_STORE)))
            continue;
        const struct scalar value = value_of_operand(values, node, operand);
        if (may_be_inside(function, &value))
            return true;
    }
    return false;
}

/* A pointer cannot lead into a function of which nobody has an inner address. */
bool jumps_lead_out(const struct function *function)
{
    struct values *values = values_analyse(function, VALUES_PLAIN);
    VEC_EACH (block, &function->blocks) {
        EACH_NODE (node, function, block) {
            if (lets_address_out(function, values, node))
                return false;
        }
        if (block->exit != EXIT_TAIL_CALL)
            continue;
        const struct node *jump = &function->nodes[block->end - 1];
        const struct operand *source = node_operand(jump, WORD_SSRC0);
        const struct scalar address = source ? value_of_operand(values, jump, source) : (struct scalar){0};
        if (source && !node_callee(function, jump) && !is_pointer(&address))
            return false;
    }
    return !is_pointed_into(function);
}
