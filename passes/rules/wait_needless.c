/* Could a wait be looser, or go?
 *
 * Needs:   what each wait ends, from passes/hazards/waits.c.
 * Tracks:  each load that a wait ends, the youngest first, forwards on every path as if it were still in
 *          flight: to a later wait that ends it, or to an instruction that needs it.
 * Reports: a wait with a count that could be higher. The advice holds for all waits together, since a wait
 *          that one finding relies on keeps the count that it is relied on for.
 * Limits:  the walks from one wait take a bounded number of steps, and beyond them the load is needed. */
#include "passes/hazards/waits.h"
#include "passes/lint/lint.h"
#include "passes/lint/waits.h"

enum { MAX_STEPS = 1024 };

struct path {
    uint32_t block, node;
    unsigned behind;
};

struct visit {
    uint32_t walk;
    unsigned behind;
};

struct advice {
    const struct function *function;
    struct wait *const *waits; /* their counts become those that are advised */
    struct counts *relied_on;  /* by node: the highest that other advice allows */
    struct visit *visits;      /* by block */
    VEC(struct path) paths;
    uint32_t walk, steps;
};

/* Whether the order of memory accesses may matter to it. */
static bool may_be_fenced(const struct node *node)
{
    const bool is_memory = node->traits & (TRAIT_VMEM | TRAIT_SMEM);
    return !node->code || is_barrier(node) || node->action == DOES_AWAIT_BARRIER ||
           (is_memory && !(node->traits & TRAIT_LOAD)) ||
           node->traits & (TRAIT_STORE | TRAIT_ATOMIC | TRAIT_MESSAGE | TRAIT_CALL | TRAIT_GDS) ||
           (is_memory && isa_is_coherent(node->code));
}

enum fate { GOES_ON, IS_ENDED, IS_NEEDED };

static enum fate pass(struct advice *advice, const struct node *node, struct flight *flight)
{
    const struct function *function = advice->function;
    const uint32_t at = node_index(function, node);
    if (advice->waits[at] && flight_ends_at(flight, advice->waits[at]->counts)) {
        uint8_t *highest = &advice->relied_on[at].of[flight->access.counter];
        *highest = flight->behind < *highest ? flight->behind : *highest;
        return IS_ENDED;
    }
    if (++advice->steps > MAX_STEPS || may_be_fenced(node) || find_clash(function, node, flight, true).kind)
        return IS_NEEDED;
    struct access accesses[MAX_ACCESSES];
    for (unsigned i = node_accesses(function, node, accesses); i-- > 0;)
        flight->behind += accesses_are_in_order(flight->access, accesses[i]);
    return flight->behind < isa_largest_count(&function->target, flight->access.counter) ? GOES_ON : IS_ENDED;
}

static void go_on(struct advice *advice, const struct block *from, unsigned behind)
{
    for (const uint32_t *next = from->successors; next < from->successors + from->edge_count; next++) {
        if (*next == NONE ||
            (advice->visits[*next].walk == advice->walk && advice->visits[*next].behind <= behind))
            continue;
        advice->visits[*next] = (struct visit){advice->walk, behind};
        *VEC_PUSH(advice->function->arena, &advice->paths) =
            (struct path){*next, advice->function->blocks.at[*next].first, behind};
    }
}

static bool is_needed(struct advice *advice, const struct node *wait, struct flight flight)
{
    const struct function *function = advice->function;
    if (may_be_fenced(&function->nodes[flight.node]))
        return true;
    advice->walk++;
    advice->paths.count = 0;
    *VEC_PUSH(function->arena, &advice->paths) =
        (struct path){wait->block, node_index(function, wait) + 1, flight.behind};
    while (advice->paths.count) {
        const struct path path = advice->paths.at[--advice->paths.count];
        const struct block *block = &function->blocks.at[path.block];
        enum fate fate = GOES_ON;
        flight.behind = (uint8_t)path.behind;
        for (uint32_t at = path.node; fate == GOES_ON && at < block->end; at++)
            fate = pass(advice, &function->nodes[at], &flight);
        if (fate == IS_NEEDED || (fate == GOES_ON && block->exit && block->exit != EXIT_END_PROGRAM))
            return true;
        if (fate == GOES_ON)
            go_on(advice, block, flight.behind);
    }
    return false;
}

static bool stands_by_fence(const struct advice *advice, uint32_t at)
{
    const struct function *function = advice->function;
    uint32_t first = at, last = at;
    while (first > 0 && at - first < COUNTER_COUNT && advice->waits[first])
        first--;
    while (last + 1 < function->node_count && last - at < COUNTER_COUNT && advice->waits[last])
        last++;
    return may_be_fenced(&function->nodes[first]) || may_be_fenced(&function->nodes[last]);
}

/* Returns the counts that would do. Meanwhile the wait ends nothing, should a walk come round to it. */
static struct counts loosest_counts(struct advice *advice, const struct node *node, unsigned counters)
{
    const uint32_t at = node_index(advice->function, node);
    struct wait *wait = advice->waits[at];
    struct counts loosest = wait->counts;
    for (unsigned counter = 0; counter < COUNTER_COUNT; counter++) {
        if (counters >> counter & 1) {
            loosest.of[counter] = advice->relied_on[at].of[counter];
            wait->counts.of[counter] = NOT_AWAITED;
        }
    }
    advice->steps = 0;
    for (uint32_t i = wait->ended.count; i--;) {
        const struct flight *flight = &wait->ended.at[i];
        if (!flight_ends_at(flight, loosest) && is_needed(advice, node, *flight))
            loosest.of[flight->access.counter] = flight->behind;
    }
    return loosest;
}

static void check_wait(struct lint_context *lint, struct advice *advice, const struct node *node)
{
    struct wait *wait = advice->waits[node_index(lint->function, node)];
    const struct counts written = wait->counts;
    const struct counts loosest = loosest_counts(advice, node, awaited_counters(written) & ~wait->unseen);
    const struct flight *spared = NULL;
    VEC_EACH (flight, &wait->ended)
        spared = flight_ends_at(flight, loosest) ? spared : flight;
    wait->counts = spared || !awaited_counters(loosest) ? loosest : written;
    if (!awaited_counters(loosest)) {
        finding(lint, RULE_WAIT_NEEDLESS, node, node, "%s",
                spared ? "no use needs this wait" : "this wait ends nothing, on any path");
        finding_note(lint, spared ? flight_node(lint, spared) : NULL, "it waits for this load too soon");
        finding_fix(lint, "remove it");
    } else if (spared) {
        finding(lint, RULE_WAIT_NEEDLESS, node, node, "this wait is stricter than any later use needs");
        finding_note(lint, flight_node(lint, spared), "it waits for this load too soon");
        finding_fix(lint, "%s would do", waits_text(lint, loosest));
    }
}

void check_wait_needless(struct lint_context *lint)
{
    const struct function *function = lint->function;
    if (!diags_keep(&function->program->job->diags, LEVEL_UNTIDY, lint_rules[RULE_WAIT_NEEDLESS].name) ||
        function->gave_up)
        return;
    struct advice advice = {function, find_waits(function),
                            ARENA_ARRAY(function->arena, struct counts, function->node_count),
                            .visits = ARENA_ARRAY(function->arena, struct visit, function->blocks.count)};
    for (uint32_t at = 0; at < function->node_count; at++)
        advice.relied_on[at] = no_counts();
    /* What one call of a subroutine does not need, another may. */
    uint32_t first_copied = UINT32_MAX, last_copied = 0;
    for (const struct node *copy = last_node(function) + 1; copy < function->nodes + function->node_count;
         copy++) {
        first_copied = copy->offset < first_copied ? copy->offset : first_copied;
        last_copied = copy->offset > last_copied ? copy->offset : last_copied;
    }
    for (uint32_t at = 0; at < function->node_count; at++) {
        const struct node *node = &function->nodes[at];
        if (advice.waits[at] && (node->offset < first_copied || node->offset > last_copied) &&
            !(node->traits & TRAIT_VALU) && !node->is_inserted && !stands_by_fence(&advice, at))
            check_wait(lint, &advice, node);
    }
}

/* For the manual:
 *
 * A wait ends nothing, or more than any later use needs. Only `-Wextra` shows this.
 *
 * Such a wait is safe, but stalls the wave for loads that could have stayed in flight. The finding gives the
 * count that would do, and all findings may be followed together. A wait may also be a fence, so the rule is
 * quiet while a store may be in flight on its counter, and where a barrier, a store, an atomic, a cache
 * operation or a call follows before another wait would end the load.
 *
 * Faulty, with `-mcpu=gfx942 -Wextra`:
 *
 * ```asm
 *   global_load_dword v1, v0, s[0:1]
 *   global_load_dword v2, v0, s[2:3]
 *   s_waitcnt vmcnt(0)                         // v2 is not needed yet
 *   v_sqrt_f32 v1, v1
 *   s_waitcnt vmcnt(0)
 *   v_add_f32 v1, v1, v2
 *   global_store_dword v0, v1, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   global_load_dword v1, v0, s[0:1]
 *   global_load_dword v2, v0, s[2:3]
 *   s_waitcnt vmcnt(1)
 *   v_sqrt_f32 v1, v1
 *   s_waitcnt vmcnt(0)
 *   v_add_f32 v1, v1, v2
 *   global_store_dword v0, v1, s[0:1]
 *   s_endpgm
 * ```
 */
