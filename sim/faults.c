/* The sanitizer's reports. */
#include "base/comments.h"
#include "sim/machine.h"

const char *const run_rule_names[RUN_RULE_COUNT] = {
    [RUN_BOUNDS] = "run-bounds", [RUN_UNWRITTEN] = "run-unwritten", [RUN_IN_FLIGHT] = "run-in-flight",
    [RUN_RACE] = "run-race",     [RUN_BARRIER] = "run-barrier",     [RUN_HANG] = "run-hang",
};

bool is_fault(struct machine *machine, enum run_rule rule)
{
    struct step *step = machine->step;
    if (machine->has_stopped || !rule_is_on(machine, rule))
        return false;
    if (rule != RUN_HANG && !(step->rules_allowed >> rule & 1) &&
        comment_allows(machine->diags->sources, step_where(machine, step), run_rule_names[rule]))
        step->rules_allowed |= 1U << rule;
    return !(step->rules_allowed >> rule & 1);
}

void print_wave(const struct machine *machine, const struct wave *wave, struct buffer *out)
{
    buffer_printf(out, "work-group %u,%u,%u, wave %u", machine->group[0], machine->group[1],
                  machine->group[2], wave->index);
}

static void print_lanes(uint64_t lanes, struct buffer *out)
{
    if (!lanes)
        buffer_add_string(out, "none");
    while (lanes) {
        const uint64_t rest = lanes & (lanes + (lanes & -lanes));
        const int first = __builtin_ctzll(lanes), last = 63 - __builtin_clzll(lanes ^ rest);
        buffer_add_decimal(out, first);
        if (last > first)
            buffer_printf(out, "-%d", last);
        buffer_add_string(out, rest ? "," : "");
        lanes = rest;
    }
}

/* No option lowers it to a warning, since the run is over. */
static void stop(struct machine *machine, enum run_end end, const char *rule, struct buffer *message)
{
    struct diags *diags = machine->diags;
    const uint32_t earlier = diags->all.count;
    diag_error(diags, step_where(machine, machine->step), "%s", buffer_string(message));
    if (diags->all.count > earlier)
        diags->all.at[earlier].rule = rule;
    machine->has_stopped = true;
    machine->end = end;
}

bool fault(struct machine *machine, const struct wave *wave, enum run_rule rule, uint64_t lanes,
           const char *format, ...)
{
    if (!is_fault(machine, rule))
        return false;
    struct buffer message = {.arena = machine->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    buffer_add_string(&message, " in ");
    print_wave(machine, wave, &message);
    buffer_add_string(&message, ", lanes ");
    print_lanes(lanes, &message);
    stop(machine, RUN_FAULTED, run_rule_names[rule], &message);
    return true;
}

void refuse_step(struct machine *machine, const char *format, ...)
{
    if (machine->has_stopped)
        return;
    struct buffer message = {.arena = machine->arena};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    stop(machine, RUN_REFUSED, NULL, &message);
}

void fault_outside(struct machine *machine, const struct wave *wave, uint64_t lanes, const char *access,
                   const char *name, int64_t offset, uint64_t size)
{
    if (fault(machine, wave, RUN_BOUNDS, lanes, "%s %s of %s", access,
              offset < 0 ? "before the start" : "past the end", name))
        diag_note(machine->diags, NO_LOCATION,
                  "%s has %" PRIu64 " bytes, and the first such access is at offset %" PRId64, name, size,
                  offset);
}

void fault_stray(struct machine *machine, const struct wave *wave, uint64_t lanes, const char *access,
                 uint64_t address)
{
    const struct region *region = region_near(&machine->regions, address);
    if (region->name)
        fault_outside(machine, wave, lanes, access, region->name, (int64_t)(address - region->address),
                      region->size);
    else
        fault(machine, wave, RUN_BOUNDS, lanes, "%s at 0x%" PRIx64 ", where there is no memory,", access,
              address);
}

const char *name_of_register(struct machine *machine, struct reg reg)
{
    struct buffer name = {.arena = machine->arena};
    register_print(reg, &name);
    return reg.first == REG_SCC ? "scc" : buffer_string(&name);
}

void fault_unwritten(struct machine *machine, const struct wave *wave, uint64_t lanes, struct reg reg,
                     const char *use)
{
    if (is_fault(machine, RUN_UNWRITTEN))
        fault(machine, wave, RUN_UNWRITTEN, lanes, "an unwritten value from %s is used as %s",
              name_of_register(machine, reg), use);
}

uint64_t use_scalar(struct machine *machine, struct wave *wave, struct reg reg, const char *use)
{
    const struct scalar scalar = read_scalar(wave, reg);
    check_use(machine, wave, reg, wave_exec(wave));
    if (scalar.unwritten)
        fault_unwritten(machine, wave, wave_exec(wave), reg, use);
    return scalar.value;
}

void check_exec(struct machine *machine, struct wave *wave)
{
    const uint64_t lanes = pair_at(&wave->unwritten_scalars[REG_EXEC_LO]) & wave->all_lanes;
    if (lanes)
        fault(machine, wave, RUN_UNWRITTEN, lanes, "an unwritten value decides exec");
    wave->unwritten_scalars[REG_EXEC_LO] = 0;
    wave->unwritten_scalars[REG_EXEC_HI] &= ~(uint32_t)(wave->all_lanes >> 32);
}
