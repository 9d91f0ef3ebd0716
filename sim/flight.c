/* run-in-flight. A load takes effect at once, and is remembered until a wait would have ended it. */
#include "sim/machine.h"

static uint64_t later_accesses(const struct wave *wave, const struct load *load)
{
    return load->access.queue == QUEUE_NONE
               ? 0
               : wave->issued[load->access.counter][load->access.queue] - load->serial;
}

static void hold(struct wave *wave, const struct load *load)
{
    for (unsigned i = 0; i < load->reg.count; i++)
        wave->in_flight[load->reg.first + i] |= load->lanes;
}

void await_counts(struct wave *wave, struct counts counts)
{
    const struct load *const end = wave->loads + wave->load_count;
    struct load *kept = wave->loads;
    bool were_shared = false;
    for (const struct load *load = wave->loads; load < end; load++) {
        const unsigned count = counts.of[load->access.counter];
        if (count == NOT_AWAITED || later_accesses(wave, load) < count) {
            *kept++ = *load;
            continue;
        }
        memset(&wave->in_flight[load->reg.first], 0, load->reg.count * sizeof *wave->in_flight);
        were_shared |= load->shares_registers;
    }
    wave->load_count = (unsigned)(kept - wave->loads);
    for (const struct load *load = wave->loads; load < kept; load++) {
        if (were_shared || load->shares_registers)
            hold(wave, load);
    }
}

/* A counter cannot pass its largest value, so the oldest accesses must have finished. */
static void end_overdue_loads(const struct machine *machine, struct wave *wave)
{
    struct counts counts;
    for (enum counter counter = 0; counter < COUNTER_COUNT; counter++)
        counts.of[counter] = (uint8_t)isa_largest_count(&machine->target, counter);
    await_counts(wave, counts);
}

void extend_access(struct machine *machine, struct wave *wave, struct access access, struct reg reg,
                   uint64_t lanes)
{
    if (!rule_is_on(machine, RUN_IN_FLIGHT) || !reg.count || !lanes || reg.first == REG_NULL)
        return;
    struct load load = {reg, access, false, lanes, wave->issued[access.counter][access.queue], machine->step};
    if (wave->load_count == MAX_LOADS)
        end_overdue_loads(machine, wave);
    if (wave->load_count == MAX_LOADS)
        return; /* only loads that are in order with nothing pile up so, and then mostly the same ones */
    for (unsigned i = 0; i < reg.count; i++)
        load.shares_registers |= wave->in_flight[reg.first + i] != 0;
    wave->loads[wave->load_count++] = load;
    hold(wave, &load);
}

static uint64_t held_lanes(const struct wave *wave, struct reg reg)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < reg.count; i++)
        lanes |= wave->in_flight[reg.first + i];
    return lanes;
}

uint64_t lanes_in_flight(struct machine *machine, struct wave *wave, struct reg reg, uint64_t lanes)
{
    if (reg.first == REG_NULL || !(held_lanes(wave, reg) & lanes) || !is_fault(machine, RUN_IN_FLIGHT))
        return 0;
    end_overdue_loads(machine, wave);
    return held_lanes(wave, reg) & lanes;
}

void fault_in_flight(struct machine *machine, struct wave *wave, struct reg reg, uint64_t lanes)
{
    const struct load *load = wave->loads + wave->load_count - 1;
    while (!registers_overlap(load->reg, reg))
        load--;
    if (!fault(machine, wave, RUN_IN_FLIGHT, lanes, "%s is used before a wait has covered its load",
               name_of_register(machine, reg)))
        return;
    struct counts counts = no_counts();
    struct instruction waits[COUNTER_COUNT];
    struct buffer cure = {.arena = machine->arena};
    counts.of[load->access.counter] = (uint8_t)later_accesses(wave, load);
    if (isa_build_waits(&machine->target, counts, waits))
        isa_print(&machine->target, waits, NULL, &cure);
    diag_note(machine->diags, step_where(machine, load->step), "this is the load; '%s' would cover it",
              buffer_string(&cure));
}

void check_uses(struct machine *machine, struct wave *wave, const struct reg *regs, unsigned count,
                uint64_t lanes)
{
    const struct reg *first = NULL;
    uint64_t at_fault = 0;
    for (const struct reg *reg = regs; reg < regs + count; reg++) {
        const uint64_t held = lanes_in_flight(machine, wave, *reg, is_vector(*reg) ? lanes : UINT64_MAX);
        if (held && !first)
            first = reg;
        at_fault |= held & lanes;
    }
    if (first)
        fault_in_flight(machine, wave, *first, at_fault);
}
