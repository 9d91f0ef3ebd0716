/* The usual case of an ALU instruction, made quick: operands of at most two dwords, of which none is
 * unwritten or in flight. Anything else goes the long way, through alu.c. */
#include "sim/alu.h"

/* Where a source's values come from. Registers are numbered as in isa/register.h. */
struct feed {
    uint16_t first, last;
    bool is_constant;
    lane_row *rows; /* unless it is a VGPR: `value` in every lane */
    uint64_t value;
};

struct shortcut {
    const struct operation *operation;
    struct feed feeds[MAX_SOURCES];
    bool is_in_place; /* no source overlaps the result */
};

static bool is_stored(struct reg reg)
{
    return reg.count <= 2 && (is_vector(reg) || (reg.first < REG_ELSEWHERE && reg.first != REG_NULL));
}

bool has_shortcut(const struct operation *operation)
{
    bool has = operation->result.count <= 2 && (!operation->reads_result || is_vector(operation->result));
    for (const struct operation_source *source = operation->sources;
         source < operation->sources + operation->source_count; source++)
        has &= source->is_constant ? source->reg.count <= 2 : is_stored(source->reg);
    return has;
}

static void fill_feed(struct feed *feed, uint64_t value, unsigned lanes)
{
    feed->value = value;
    for (unsigned dword = 0; dword <= (unsigned)(feed->last - feed->first); dword++)
        fill_row(feed->rows[dword], (uint32_t)(dword ? value >> 32 : value), lanes);
}

static struct shortcut *new_shortcuts(struct machine *machine, struct step *step, unsigned count)
{
    struct shortcut *all = step->shortcuts = ARENA_ARRAY(machine->arena, struct shortcut, count);
    for (struct shortcut *shortcut = all; shortcut < all + count; shortcut++) {
        const struct operation *operation = shortcut->operation = &step->operations[shortcut - all];
        shortcut->is_in_place = count == 1 && operation->result.count && !operation->reads_result;
        for (unsigned i = 0; i < operation->source_count; i++) {
            const struct operation_source *source = &operation->sources[i];
            struct feed *feed = &shortcut->feeds[i];
            const uint16_t first = source->is_constant ? 0 : source->reg.first;
            *feed = (struct feed){first, first + (source->reg.count > 1), source->is_constant, NULL, 0};
            if (first >= REG_V0) {
                shortcut->is_in_place &= !registers_overlap(source->reg, operation->result);
            } else {
                feed->rows = ARENA_ARRAY(machine->arena, lane_row, 1U + feed->last - first);
                fill_feed(feed, source->is_constant ? source->constant : 0, machine->lanes);
            }
        }
    }
    return all;
}

static uint64_t held(const struct wave *wave, struct reg reg)
{
    return reg.count ? wave->in_flight[reg.first] | wave->in_flight[reg.first + reg.count - 1] : 0;
}

static bool meets_load(const struct wave *wave, const struct operation *operation)
{
    uint64_t lanes =
        held(wave, operation->result) | held(wave, operation->flags_in) | held(wave, operation->flags_out);
    for (unsigned i = 0; i < operation->source_count; i++)
        lanes |= operation->sources[i].is_constant ? 0 : held(wave, operation->sources[i].reg);
    return lanes;
}

/* False if the instruction must go the long way. */
ALWAYS_INLINE bool feed_lanes(const struct machine *machine, const struct wave *wave,
                              struct shortcut *shortcut, uint64_t exec, struct lane_values *values)
{
    const struct operation *operation = shortcut->operation;
    uint64_t unwritten = 0;
    for (unsigned i = 0; i < operation->source_count; i++) {
        struct feed *feed = &shortcut->feeds[i];
        if (!feed->rows) {
            values->sources[i] = &wave->vectors[feed->first - REG_V0];
            unwritten |=
                (wave->doubts[feed->first - REG_V0].lanes | wave->doubts[feed->last - REG_V0].lanes) & exec;
            continue;
        }
        values->sources[i] = (const lane_row *)feed->rows;
        if (feed->is_constant)
            continue;
        const uint64_t value = wave->scalars[feed->first] | (uint64_t)wave->scalars[feed->last] << 32;
        unwritten |= wave->unwritten_scalars[feed->first] | wave->unwritten_scalars[feed->last];
        if (value != feed->value)
            fill_feed(feed, value, machine->lanes);
    }
    const struct scalar flags =
        operation->flags_in.count ? read_scalar(wave, operation->flags_in) : (struct scalar){0, 0};
    values->previous = operation->reads_result ? &wave->vectors[operation->result.first - REG_V0] : NULL;
    if (operation->reads_result)
        unwritten |= doubted_lanes(wave, operation->result) & exec;
    values->flags_in = flags.value;
    values->flags_out = 0;
    values->lanes = machine->lanes;
    values->mode = wave->mode;
    return !(unwritten | (flags.unwritten & exec)) && !(wave->load_count && meets_load(wave, operation));
}

ALWAYS_INLINE void write_lanes(struct machine *machine, struct wave *wave, struct reg result, lane_row *rows,
                               uint64_t exec)
{
    for (unsigned i = 0, row = result.first - REG_V0; i < result.count; i++, row++) {
        mark_written(wave, row, exec);
        if (exec != wave->all_lanes)
            merge_row(machine, wave->vectors[row], rows[i], exec);
        else if (rows[i] != wave->vectors[row] && machine->lanes == MAX_LANES)
            memcpy(wave->vectors[row], rows[i], sizeof(lane_row));
        else if (rows[i] != wave->vectors[row])
            memcpy(wave->vectors[row], rows[i], sizeof(lane_row) / 2);
    }
}

void run_vector_quickly(struct machine *machine, struct wave *wave, struct step *step)
{
    struct shortcut *shortcut = step->shortcuts ? step->shortcuts : new_shortcuts(machine, step, 1);
    const struct operation *operation = step->operations;
    const uint64_t exec = wave_exec(wave);
    struct lane_values values;
    if (wave->mode & MODE_INDEXES_VGPRS || !feed_lanes(machine, wave, shortcut, exec, &values)) {
        run_vector(machine, wave, step);
        return;
    }
    values.result = shortcut->is_in_place && exec == wave->all_lanes
                        ? &wave->vectors[operation->result.first - REG_V0]
                        : machine->results[0];
    operation->run(operation, &values);
    write_lanes(machine, wave, operation->result, values.result, exec);
    write_scalar(machine, wave, operation->flags_out, (struct scalar){values.flags_out & exec, 0});
}

void run_dual_quickly(struct machine *machine, struct wave *wave, struct step *step)
{
    struct shortcut *shortcuts = step->shortcuts ? step->shortcuts : new_shortcuts(machine, step, 2);
    const uint64_t exec = wave_exec(wave);
    for (unsigned half = 0; half < 2; half++) {
        struct lane_values values;
        if (!feed_lanes(machine, wave, &shortcuts[half], exec, &values)) {
            run_dual(machine, wave, step);
            return;
        }
        values.result = machine->results[half];
        step->operations[half].run(&step->operations[half], &values);
    }
    for (unsigned half = 0; half < 2; half++)
        write_lanes(machine, wave, step->operations[half].result, machine->results[half], exec);
}

void run_scalar_quickly(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct operation *operation = step->operations;
    struct lane_values values;
    uint32_t unwritten = operation->flags_in.count ? wave->unwritten_scalars[REG_SCC] : 0;
    for (unsigned i = 0; i < operation->source_count; i++) {
        const struct operation_source *source = &operation->sources[i];
        lane_row *rows = machine->sources[i];
        values.sources[i] = (const lane_row *)rows;
        if (source->is_constant) {
            rows[0][0] = (uint32_t)source->constant;
            rows[1][0] = (uint32_t)(source->constant >> 32);
        } else {
            const unsigned first = source->reg.first, last = first + (source->reg.count > 1);
            rows[0][0] = wave->scalars[first];
            rows[1][0] = wave->scalars[last];
            unwritten |= wave->unwritten_scalars[first] | wave->unwritten_scalars[last];
        }
    }
    if (unwritten || (wave->load_count && meets_load(wave, operation))) {
        run_scalar(machine, wave, step);
        return;
    }
    values.previous = NULL;
    values.result = machine->results[0];
    values.flags_in = wave->scalars[REG_SCC];
    values.flags_out = 0;
    values.lanes = 1;
    values.mode = wave->mode;
    operation->run(operation, &values);
    write_scalar_result(machine, wave, step,
                        (struct scalar){values.result[0][0] | (uint64_t)values.result[1][0] << 32, 0});
    write_scalar(machine, wave, operation->flags_out, (struct scalar){values.flags_out & 1, 0});
}
