/* A launch from start to end: prepares it, then runs the groups one by one, and their waves in turns. */
#include "isa/decode.h"
#include "sim/machine.h"

/* A turn ends at a barrier or after so many instructions, so that a wave which spins lets the others on. */
enum { TURN_LENGTH = 4096 };

static void choose_rules(struct machine *machine)
{
    const struct launch *launch = machine->launch;
    machine->rules = ~launch->rules_off;
    VEC_EACH (silenced, &machine->diags->silenced_rules) {
        for (unsigned rule = 0; rule < RUN_RULE_COUNT; rule++)
            machine->rules &= ~((unsigned)(strcmp(*silenced, run_rule_names[rule]) == 0) << rule);
    }
    machine->rules |= 1U << RUN_HANG;
    machine->tracks_unwritten = rule_is_on(machine, RUN_UNWRITTEN) || launch->traces || launch->prints.count;
}

static void take_turn(struct machine *machine, struct wave *wave)
{
    const uint64_t start = wave->instructions, end = start + TURN_LENGTH;
    const bool traces = machine->launch->traces;
    while (wave->step && !wave->barrier && !machine->has_stopped && wave->instructions < end) {
        struct step *step = machine->step = wave->step;
        wave->step = step->next;
        wave->instructions++;
        if (step->is_watched)
            print_watches(machine, wave, step);
        const uint64_t exec = wave_exec(wave);
        run_step(machine, wave, step);
        if (traces)
            print_trace(machine, wave, step, exec);
    }
    machine->progress.instructions += wave->instructions - start;
    if (machine->launch->show_progress)
        machine->launch->show_progress(machine->launch->context, machine->progress);
}

/* The first wave that has not reached the barrier at which `waiter` waits, among those that have ended or
 * not. */
static const struct wave *absent_wave(const struct machine *machine, const struct wave *waiter,
                                      bool has_ended)
{
    for (unsigned i = 0; i < machine->wave_count; i++) {
        const struct wave *wave = machine->waves[i];
        if (wave->signals < waiter->waits && !wave->step == has_ended)
            return wave;
    }
    return NULL;
}

static void try_barrier(struct machine *machine, struct wave *wave)
{
    const struct wave *ended = absent_wave(machine, wave, true);
    machine->step = wave->barrier;
    if (ended)
        fault(machine, wave, RUN_BARRIER, wave_exec(wave), "wave %u has ended without reaching this barrier",
              ended->index);
    if (!absent_wave(machine, wave, false))
        wave->barrier = NULL;
}

/* Only a wait without its signal can leave every wave waiting. */
static void report_deadlock(struct machine *machine, const struct wave *wave)
{
    machine->step = wave->barrier;
    const unsigned absent = absent_wave(machine, wave, false)->index;
    if (!fault(machine, wave, RUN_BARRIER, wave_exec(wave), "wave %u waits without having signalled", absent))
        fault(machine, wave, RUN_HANG, wave_exec(wave), "wave %u waits without having signalled", absent);
}

static void run_group(struct machine *machine)
{
    for (bool has_run = true; has_run && !machine->has_stopped;) {
        const struct wave *waiter = NULL;
        has_run = false;
        for (unsigned i = 0; i < machine->wave_count; i++) {
            struct wave *wave = machine->waves[i];
            if (wave->barrier)
                try_barrier(machine, wave);
            if (wave->barrier) {
                waiter = waiter ? waiter : wave;
            } else if (wave->step) {
                take_turn(machine, wave);
                has_run = true;
            }
        }
        if (waiter && !has_run)
            report_deadlock(machine, waiter);
    }
}

static bool run_groups(struct machine *machine)
{
    machine->decoder = decode_index_new(machine->arena, machine->target.processor);
    struct step *first = step_at(machine, machine->entry);
    if (!first)
        return diag_error(machine->diags, NO_LOCATION, "the descriptor of '%s' does not lead to code",
                          machine->kernel.name);
    machine->lds = ARENA_ARRAY(machine->arena, uint8_t, 2 * (size_t)machine->lds_size + 1);
    if (rule_is_on(machine, RUN_RACE) && machine->wave_count > 1)
        races_init(&machine->races, machine->arena, machine->lds_size);
    for (unsigned i = 0; i < machine->wave_count; i++)
        machine->waves[i] = new_wave(machine, i);

    struct progress *progress = &machine->progress;
    for (; progress->groups_done < progress->groups && !machine->has_stopped; progress->groups_done++) {
        uint64_t rest = progress->groups_done;
        for (unsigned axis = 0; axis < AXES; rest /= machine->grid[axis++])
            machine->group[axis] = (uint32_t)(rest % machine->grid[axis]);
        start_group(machine, first);
        run_group(machine);
    }
    return true;
}

enum run_end sim_run(const struct executable *executable, const struct launch *launch, struct buffer *text)
{
    struct job *job = executable->program->job;
    struct arena *arena = arena_child(&job->arena);
    struct machine *machine = ARENA_NEW(arena, struct machine);
    machine->arena = machine->places.arena = arena;
    machine->diags = &job->diags;
    machine->executable = executable;
    machine->launch = launch;
    machine->text = text;
    choose_rules(machine);
    const bool has_run = choose_kernel(machine) && choose_shape(machine) && choose_memory_sizes(machine) &&
                         load_image(machine) && place_arguments(machine) && read_watches(machine) &&
                         run_groups(machine);
    const enum run_end end = has_run ? machine->end : RUN_REFUSED;
    arena_reset(arena);
    return end;
}
