/* Has each write to LDS finished when the wave tells the others to go on?
 *
 * Needs:   the search in passes/hazards/missing_waits.c.
 * Reports: the barrier, with notes at the write and at a read that follows.
 * Limits:  addresses are not compared. */
#include "passes/lint/waits.h"

static const struct missing_wait *missing_at_barrier(struct lint_context *lint, const struct node *node)
{
    const struct missing_wait *wait = is_barrier(node) ? missing_wait_at(lint, node) : NULL;
    return wait && wait->clash.kind == CLASH_BARRIER ? wait : NULL;
}

/* The loop's author has counted past the last write, and past reads as well. */
static bool is_counted_past(const struct function *function, const struct missing_wait *wait)
{
    return wait && function->blocks.at[wait->user->block].in_loop &&
           wait->flight.access.kind == ACCESS_LDS_WRITE && wait->flight.loose_wait != NONE &&
           wait->is_reading_lds;
}

void check_wait_barrier(struct lint_context *lint)
{
    const struct function *function = lint->function;
    if (!function_does(function, DOES_BARRIER) && !function_does(function, DOES_SIGNAL_BARRIER))
        return;
    const struct node *end = function->nodes + function->node_count;
    /* Done once, that is a slip. Done in turn, it is a ring of buffers, each read a barrier later. */
    const struct item *stage = NULL;
    bool has_ring = false;
    for (const struct node *node = function->nodes; node < end; node++) {
        const struct missing_wait *wait = missing_at_barrier(lint, node);
        if (!is_counted_past(function, wait))
            continue;
        const struct item *counted = function->nodes[wait->flight.loose_wait].item;
        has_ring |= stage && stage != counted;
        stage = counted;
    }
    for (const struct node *node = function->nodes; node < end; node++) {
        const struct missing_wait *wait = missing_at_barrier(lint, node);
        if (!wait ||
            (has_ring && function->blocks.at[node->block].in_loop && wait->flight.loose_wait != NONE))
            continue;
        finding(lint, RULE_WAIT_BARRIER, node, flight_node(lint, &wait->flight),
                "a %s may still be in flight at this barrier, so other waves may read the old data",
                access_name(wait->flight.access));
        explain_missing_wait(lint, wait);
    }
}

/* For the manual:
 *
 * A write to LDS may still be in flight at a barrier, and LDS is read after it.
 *
 * A barrier makes waves wait for each other, not for their memory accesses. A wave's own reads are in order
 * with its writes, but another wave can pass the barrier and read before the write has landed. Reads in
 * flight and global stores are not reported. Nor are the barriers of a ring of buffers: a loop in several
 * stages, each of which comes to a barrier after a counted wait that leaves both writes and reads in flight.
 * Nor is a write by another address VGPR beside a pipelined loop and its barriers, within an outer loop.
 *
 * Faulty, with `-mcpu=gfx942`:
 *
 * ```asm
 *   ds_write_b32 v0, v1
 *   s_barrier                                  // the write may not have landed
 *   ds_read_b32 v1, v0 offset:256
 *   s_waitcnt lgkmcnt(0)
 *   global_store_dword v0, v1, s[0:1]
 *   s_endpgm
 * ```
 *
 * Corrected:
 *
 * ```asm
 *   ds_write_b32 v0, v1
 *   s_waitcnt lgkmcnt(0)
 *   s_barrier
 *   ds_read_b32 v1, v0 offset:256
 *   s_waitcnt lgkmcnt(0)
 *   global_store_dword v0, v1, s[0:1]
 *   s_endpgm
 * ```
 */
