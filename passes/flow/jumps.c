/* Where do jumps and calls through registers lead?
 *
 * Needs:   the nodes, with the targets of direct branches.
 * Repeats: the graph and the values in turn, since a new edge may bring another address, until no target
 * changes. Code that nothing leads to yet is analysed too, so a chain of long branches takes one round.
 * Limits:  a jump has targets only if all are known. One that is still changing after a few rounds has none.
 */
#include <stdlib.h>
#include <string.h>

#include "base/bisect.h"
#include "passes/flow/data.h"
#include "passes/flow/values.h"

enum { MAX_ROUNDS = 8 };

static void forget_targets(struct node *node, bool is_lost)
{
    node->target = NONE;
    node->callee = NULL;
    node->target_count = 0;
    node->is_lost = is_lost;
}

static void aim_at_choices(const struct function *function, struct node *node, const struct scalar *address)
{
    uint32_t targets[MAX_CHOICES];
    uint8_t count = 0;
    bool leaves = false;
    for (unsigned i = 0; i < address->choice_count; i++) {
        const uint32_t target = node_at_address(function, &address->choices[i]);
        unsigned seen = 0;
        while (seen < count && targets[seen] != target)
            seen++;
        if (target == NONE || target == 0)
            leaves = true;
        else if (seen == count)
            targets[count++] = target;
    }
    if (leaves) {
        node->is_lost = count > 0;
    } else if (count == 1) {
        node->target = targets[0];
    } else {
        node->targets = arena_copy(function->arena, targets, count * sizeof *targets);
        node->target_count = count;
    }
}

/* Returns whether the node's edges changed. */
static bool aim(const struct function *function, struct values *values, struct node *node)
{
    const struct node old = *node;
    const struct operand *source = node_operand(node, WORD_SSRC0);
    const struct scalar address = source ? value_of_operand(values, node, source) : (struct scalar){0};
    forget_targets(node, address.may_be_inside);
    if (address.kind == SCALAR_CHOICE) {
        aim_at_choices(function, node, &address);
    } else if (address.kind == SCALAR_ADDRESS && !address.via_got) {
        node->target = node_at_address(function, &address);
        node->callee = address.offset ? NULL : address.symbol;
    }
    return node->target != old.target || node->target_count != old.target_count ||
           (old.target_count &&
            memcmp(node->targets, old.targets, old.target_count * sizeof *old.targets) != 0);
}

static bool may_jump_to_address(const struct function *function)
{
    bool jumps = false, takes_address = false;
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        jumps |= (node->traits & TRAIT_INDIRECT) != 0;
        takes_address |=
            node->action == DOES_GET_PC || (node->code && node->code->pending == PENDING_LITERAL);
    }
    return jumps && takes_address;
}

void find_computed_targets(struct function *function)
{
    if (!may_jump_to_address(function))
        return;
    struct arena *arena = arena_child(function->arena);
    bool changed = true;
    for (unsigned round = 1; changed && round <= MAX_ROUNDS; round++) {
        struct function all = *function;
        all.arena = arena;
        build_graph_of_all(&all);
        struct values *values = values_analyse(&all, VALUES_UNSTRUCTURED);
        changed = false;
        for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
            if (node->traits & TRAIT_INDIRECT && aim(function, values, node)) {
                changed = true;
                if (round == MAX_ROUNDS)
                    forget_targets(node, true);
            }
        }
        arena_reset(arena);
    }
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++)
        node->block = NONE;
}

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

static int compare_addresses(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool is_pointed_into(const struct function *function)
{
    struct code_map *map = function->map;
    if (!map->taken) {
        map->taken = arena_copy(map->arena, &(struct addresses){.arena = map->arena}, sizeof *map->taken);
        each_taken_address(map->program, add_address, map->taken);
        if (map->taken->all.count)
            qsort(map->taken->all.at, map->taken->all.count, sizeof(uint64_t), compare_addresses);
    }
    const uint64_t *taken = map->taken->all.at,
                   start = code_address(function->section, function->nodes[0].offset);
    uint32_t first = 0;
    BISECT(first, map->taken->all.count, i, taken[i] <= start);
    return first < map->taken->all.count &&
           taken[first] <= code_address(function->section, function->nodes[function->node_count - 1].offset);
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
        if (source && !jump->callee && !is_pointer(&address))
            return false;
    }
    return !is_pointed_into(function);
}
