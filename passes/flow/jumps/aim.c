/* Gives the nodes the targets that trace.c has found. Each context after a subroutine's first gets a copy of
 * its nodes, so that no analysis mixes what different callers bring. */
#include <stdlib.h>

#include "passes/flow/code_map.h"
#include "passes/flow/jumps/trace.h"
#include "passes/flow/scalars/step.h"

enum { COPIES_PER_NODE = 2, FREE_COPIES = 1 << 15, MAX_TARGETS = UINT16_MAX };

struct aimer {
    struct function *function;
    struct arena *arena; /* for the trace */
    struct trace trace;
    VEC(spot) reached;
    struct number_map node_of; /* by spot, if there are contexts */
};

static uint32_t node_for(struct aimer *aimer, spot place)
{
    return aimer->reached.count ? *number_map_at(&aimer->node_of, place) : (uint32_t)place;
}

static struct symbol *label_at(const struct function *function, const struct scalar *address)
{
    int64_t offset;
    const struct section *section = scalar_place(function, address, &offset);
    if (address->kind != SCALAR_ADDRESS || address->via_got)
        return NULL;
    if (address->symbol && !address->offset)
        return address->symbol;
    if (!section)
        return NULL;
    const struct item *end = section->items.at + section->items.count;
    for (const struct item *item = first_item_from(section, offset); item < end && item->offset == offset;
         item++) {
        if (item->kind == ITEM_LABEL)
            return item->label;
    }
    return NULL;
}

static void aim_inside(struct aimer *aimer, struct function *into, struct node *node, const struct aim *aim)
{
    uint32_t *targets = ARENA_ARRAY(aimer->function->arena, uint32_t, aim->targets.count);
    uint32_t count = 0;
    VEC_EACH (target, &aim->targets) {
        targets[count] = node_for(aimer, *target);
        count += !count || targets[count] != targets[count - 1];
    }
    if (count > MAX_TARGETS) {
        node->is_lost = true;
        return;
    }
    node->target = count == 1 ? targets[0] : NONE;
    node->has_targets = count > 1;
    if (node->has_targets && !into->targets)
        into->targets = ARENA_ARRAY(into->arena, struct targets, into->node_count);
    if (node->has_targets)
        into->targets[node_index(into, node)] = (struct targets){targets, count};
    if (node->traits & TRAIT_CALL && aimer->function->local_calls != CALLS_RETURN) {
        node->traits ^= TRAIT_CALL | TRAIT_BRANCH;
        into->traits |= TRAIT_BRANCH;
    }
}

/* The node is one of `into`, which is the function or its successor with copies. */
static void aim_node(struct aimer *aimer, struct function *into, struct node *node, const struct aim *aim)
{
    const struct function *function = aimer->function;
    if (node->traits & TRAIT_INDIRECT) {
        const struct symbol *callee = into->callees[node_index(into, node)] =
            label_at(function, &aim->address);
        node->target = node_at_address(function, &aim->address);
        node->is_impossible =
            aim->is_impossible && !aim->targets.count && !callee && node->traits & TRAIT_BRANCH;
        node->is_lost = !aim->targets.count && !node->is_impossible && may_be_inside(function, &aim->address);
    }
    if (aim->targets.count)
        aim_inside(aimer, into, node, aim);
}

static void reach(struct aimer *aimer, spot place)
{
    uint32_t *node = number_map_at(&aimer->node_of, place);
    if (*node == NUMBER_ABSENT)
        *VEC_PUSH(aimer->arena, &aimer->reached) = place;
    *node = (uint32_t)place;
}

static int compare_numbers(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

void sort_numbers(uint64_t *numbers, uint32_t count)
{
    if (count)
        qsort(numbers, count, sizeof *numbers, compare_numbers);
}

/* Lists each node in each of its contexts, in order. False if there are too many. */
static bool list_reached(struct aimer *aimer)
{
    const struct function *function = aimer->function;
    reach(aimer, 0);
    reach(aimer, function->second_entry);
    for (uint32_t done = 0; done < aimer->reached.count; done++) {
        const spot place = aimer->reached.at[done];
        const struct node *node = &function->nodes[(uint32_t)place];
        const struct aim *aim = needs_aim(node) ? aim_of(&aimer->trace, place) : NULL;
        const uint32_t target_count = aim ? aim->targets.count : 0;
        for (uint32_t i = 0; i < target_count; i++)
            reach(aimer, aim->targets.at[i]);
        if (!aim && node->target != NONE)
            reach(aimer, spot_of(context_of(place), node->target));
        if (node_goes_on(node) && !node->is_last && !(target_count && node->traits & TRAIT_CALL))
            reach(aimer, place + 1);
        if (done > FREE_COPIES + (COPIES_PER_NODE + 1) * function->node_count)
            return false;
    }
    sort_numbers(aimer->reached.at, aimer->reached.count);
    return true;
}

/* A context has the nodes themselves if no earlier one has any of them. Returns how many there are then. */
static uint32_t place_contexts(struct aimer *aimer)
{
    uint32_t count = aimer->function->node_count;
    bool *is_taken = ARENA_ARRAY(aimer->arena, bool, count);
    const spot *const last = aimer->reached.at + aimer->reached.count;
    for (const spot *first = aimer->reached.at, *end; first < last; first = end) {
        bool is_copy = false;
        for (end = first; end < last && context_of(*end) == context_of(*first); end++)
            is_copy |= is_taken[(uint32_t)*end];
        for (const spot *place = first; place < end; place++) {
            if (is_copy)
                *number_map_at(&aimer->node_of, *place) = count++;
            else
                is_taken[(uint32_t)*place] = true;
        }
    }
    return count;
}

static struct node *copy_node(struct function *into, uint32_t to, const struct function *from, uint32_t at)
{
    into->nodes[to] = from->nodes[at];
    into->callees[to] = from->callees[at];
    return &into->nodes[to];
}

static void aim_with_copies(struct aimer *aimer)
{
    struct function *function = aimer->function;
    struct function copied = *function;
    copied.node_count = place_contexts(aimer);
    copied.copy_count = copied.node_count - function->node_count;
    copied.nodes = ARENA_ARRAY(function->arena, struct node, copied.node_count);
    copied.callees = ARENA_ARRAY(function->arena, struct symbol *, copied.node_count);
    for (uint32_t at = 0; at < function->node_count; at++)
        copy_node(&copied, at, function, at);
    VEC_EACH (place, &aimer->reached) {
        struct node *node = copy_node(&copied, node_for(aimer, *place), function, (uint32_t)*place);
        const struct aim *aim = needs_aim(node) ? aim_of(&aimer->trace, *place) : NULL;
        if (aim)
            aim_node(aimer, &copied, node, aim);
        else if (node->target != NONE)
            node->target = node_for(aimer, spot_of(context_of(*place), node->target));
    }
    *function = copied;
}

/* A long branch of ours makes its address in straight-line code, so it needs no trace of the function. */
static void aim_long_branches(struct function *function)
{
    struct scalar_machine machine = {0};
    bool is_open = false;
    for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        is_open |= node->action == DOES_GET_PC && node->is_inserted;
        if (!is_open)
            continue;
        if (!machine.function)
            machine = machine_new(function, VALUES_PLAIN);
        machine_step(&machine, node, false);
        if (node->traits & TRAIT_INDIRECT) {
            const struct scalar address = machine_read(&machine, node, node_operand(node, WORD_SSRC0));
            function->callees[node_index(function, node)] = label_at(function, &address);
            node->target = node_at_address(function, &address);
            is_open = false;
        }
    }
}

/* Whether each jump through a register takes the return address that it was given. */
static bool only_returns(const struct function *function)
{
    EACH_NODE_OF (node, function) {
        if ((node->traits & TRAIT_INDIRECT && !node_reads(node, REG_RETURN_ADDRESS)) ||
            node_writes(node, REG_RETURN_ADDRESS))
            return false;
    }
    return true;
}

static bool may_jump_inside(const struct function *function, bool takes_address)
{
    EACH_NODE_WITH (call, function, TRAIT_CALL) {
        if (call->target != NONE && function->local_calls != CALLS_RETURN)
            return true;
    }
    return function->traits & TRAIT_INDIRECT && takes_address && !only_returns(function);
}

static bool has_lost_jump(const struct function *function, const struct trace *trace)
{
    VEC_EACH (aim, &trace->aims) {
        if (!aim->targets.count && !aim->is_impossible && may_be_inside(function, &aim->address))
            return true;
    }
    return false;
}

/* Large choices take long to follow, and mostly stand in registers that are dead. */
static bool run_trace(struct aimer *aimer, enum contexts contexts)
{
    arena_reset(aimer->arena);
    struct function scratch = *aimer->function;
    scratch.arena = aimer->arena;
    if (!trace_jumps(&scratch, contexts, CHOOSE_FEW, &aimer->trace))
        return false;
    struct trace finer;
    if (has_lost_jump(&scratch, &aimer->trace) && trace_jumps(&scratch, contexts, CHOOSE_MANY, &finer))
        aimer->trace = finer;
    if (has_lost_jump(&scratch, &aimer->trace) &&
        trace_jumps(&scratch, CONTEXTS_BY_LAST_PC, CHOOSE_FEW, &finer) && !has_lost_jump(&scratch, &finer))
        aimer->trace = finer;
    return true;
}

/* Without copies, a jump leads to its targets of all contexts. */
static void aim_merged(struct aimer *aimer)
{
    struct function *function = aimer->function;
    struct function scratch = *function;
    scratch.arena = aimer->arena;
    struct aim **merged = ARENA_ARRAY(aimer->arena, struct aim *, function->node_count);
    aimer->reached.count = 0;
    VEC_EACH (aim, &aimer->trace.aims) {
        struct aim **into = &merged[(uint32_t)aim->place];
        const bool is_void = aim->is_impossible && !aim->targets.count;
        VEC_EACH (target, &aim->targets)
            *target = (uint32_t)*target;
        if (!*into || ((*into)->is_impossible && !(*into)->targets.count)) {
            *into = aim;
        } else if (!is_void) {
            (*into)->address = scalar_either(&scratch, &(*into)->address, &aim->address, CHOOSE_FEW);
            (*into)->is_impossible = false;
            (*into)->targets.count *= aim->targets.count != 0;
            for (uint32_t i = 0; (*into)->targets.count && i < aim->targets.count; i++)
                *VEC_PUSH(aimer->arena, &(*into)->targets) = aim->targets.at[i];
        }
    }
    for (uint32_t at = 0; at < function->node_count; at++) {
        if (!merged[at])
            continue;
        sort_numbers(merged[at]->targets.at, merged[at]->targets.count);
        aim_node(aimer, function, &function->nodes[at], merged[at]);
    }
}

void find_computed_targets(struct function *function, bool takes_address)
{
    if (!may_jump_inside(function, takes_address)) {
        if (function->program->reasons.count)
            aim_long_branches(function);
        return;
    }
    struct arena *arena = arena_child(function->arena);
    struct aimer aimer = {function, arena, .node_of.arena = arena};
    if (!(function->local_calls != CALLS_RETURN && run_trace(&aimer, CONTEXTS_BY_CALL)) &&
        !run_trace(&aimer, CONTEXTS_NONE)) {
        for (struct node *node = function->nodes; node < function->nodes + function->node_count; node++)
            node->is_lost = node->traits & (TRAIT_INDIRECT | TRAIT_CALL);
    } else if (function->local_calls == CALLS_COPY && aimer.trace.context_count > 1 && list_reached(&aimer)) {
        aim_with_copies(&aimer);
    } else {
        aim_merged(&aimer);
    }
    arena_reset(arena);
}
