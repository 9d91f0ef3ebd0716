/* Is each load waited for before its result is touched?
 *
 * Needs:   the search in passes/hazards/missing_waits.c.
 * Reports: the instruction that comes too soon, with notes at the load and at a wait that is too loose.
 * Limits:  those of that search. */
#include "passes/lint/waits.h"

static const char *describe(struct lint_context *lint, const struct missing_wait *wait)
{
    struct arena *arena = lint->function->arena;
    const struct flight *flight = &wait->flight;
    const char *access = access_name(flight->access);
    if (wait->clash.kind == CLASH_LDS_READ)
        return "LDS is read while the load that fills it may still be in flight";
    if (wait->clash.kind == CLASH_RETURN)
        return arena_format(arena, "the function returns while the %s of %s may still be in flight", access,
                            register_name(lint, flight_registers(flight)));
    const char *name = register_name(lint, wait->clash.reg);
    const char *verb = wait->clash.kind == CLASH_READ ? "read" : "overwritten";
    if (flight->node == NONE)
        return arena_format(arena, "%s is %s while a load of the caller's may still be in flight to it", name,
                            verb);
    if (access_holds_sources(flight->access))
        return arena_format(arena, "%s is overwritten while an export may still be reading it", name);
    return arena_format(arena, "%s is %s while the %s that writes it may still be in flight", name, verb,
                        access);
}

void check_wait_missing(struct lint_context *lint)
{
    const struct function *function = lint->function;
    for (const struct node *node = function->nodes; node < function->nodes + function->node_count; node++) {
        const struct missing_wait *wait = missing_wait_at(lint, node);
        if (!wait || wait->clash.kind == CLASH_BARRIER)
            continue;
        const struct node *cause = flight_node(lint, &wait->flight);
        finding(lint, RULE_WAIT_MISSING, node, cause ? cause : &function->nodes[0], "%s",
                describe(lint, wait));
        explain_missing_wait(lint, wait);
    }
}

/* For the manual:
 *
 * A register is used before its load has arrived.
 *
 * The hardware does not wait for memory by itself. Reading or overwriting the register works as long as
 * memory happens to be quick, and corrupts the odd run. The rule also reports overwriting a VGPR that an
 * export has yet to read, returning with a load in flight, touching a register before the wait at a callable
 * function's entry, and reading LDS before the first load to it has arrived.
 *
 * A count above 0 covers a load only if that many accesses follow in order with it on every path. The finding
 * gives the loosest wait that does. `--insert-waits` writes them all.
 *
 * Faulty, with `-mcpu=gfx942`:
 *
 * ```asm
 *   global_load_dword v1, v0, s[0:1]
 *   global_load_dword v2, v0, s[2:3]
 *   s_waitcnt vmcnt(1)                         // only the first load has arrived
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
 *   s_waitcnt vmcnt(0)
 *   v_add_f32 v1, v1, v2
 *   global_store_dword v0, v1, s[0:1]
 *   s_endpgm
 * ```
 */
