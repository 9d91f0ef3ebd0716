#include "passes/lint/waits.h"

const struct missing_wait *missing_wait_at(struct lint_context *lint, const struct node *node)
{
    if (!lint->missing_waits)
        lint->missing_waits = find_missing_waits(lint->function, WAITS_FOR_LINT, NULL);
    return lint->missing_waits[node_index(lint->function, node)];
}

const struct node *flight_node(const struct lint_context *lint, const struct flight *flight)
{
    return flight->node == NONE ? NULL : &lint->function->nodes[flight->node];
}

const char *waits_text(const struct lint_context *lint, struct counts counts)
{
    const struct target *target = &lint->function->target;
    struct buffer text = {.arena = lint->function->arena};
    struct instruction waits[COUNTER_COUNT];
    const unsigned count = isa_build_waits(target, counts, waits);
    for (unsigned i = 0; i < count; i++) {
        buffer_add_string(&text, !i ? "'" : i + 1 < count ? ", '" : " and '");
        isa_print(target, &waits[i], NULL, &text);
        buffer_add_char(&text, '\'');
    }
    return buffer_string(&text);
}

static void explain_loose_wait(struct lint_context *lint, const struct flight *flight)
{
    const struct node *wait = &lint->function->nodes[flight->loose_wait];
    const unsigned count = node_counts(lint->function, wait).of[flight->access.counter];
    if (flight->access.queue == QUEUE_NONE)
        finding_note(lint, wait,
                     "this wait does not end it: it finishes out of order, and so needs a count of 0");
    else
        finding_note(
            lint, wait,
            "this wait does not end it: that takes %u later access%s in order with it, on every path", count,
            count == 1 ? "" : "es");
}

void explain_missing_wait(struct lint_context *lint, const struct missing_wait *wait)
{
    const struct flight *flight = &wait->flight;
    finding_note(lint, flight_node(lint, flight), "the %s starts here", access_name(flight->access));
    if (flight->loose_wait != NONE)
        explain_loose_wait(lint, flight);
    finding_note(lint, wait->lds_read, "LDS is read here, on the other side of the barrier");

    struct instruction own = *wait->user->code;
    const struct counts rest = isa_take_waits(&own, wait->counts);
    if (!awaited_counters(rest))
        finding_fix(lint, "give the %s wait_exp:%u", isa_name(&own), wait->counts.of[COUNTER_EXP]);
    else
        finding_fix(lint, "insert %s before the %s", waits_text(lint, wait->counts), isa_name(&own));
}
