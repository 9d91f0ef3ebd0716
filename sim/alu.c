/* ALU instructions: registers to isa/semantics and back, under exec. */
#include "sim/alu.h"

static void select_block(uint32_t *restrict to, const uint32_t *restrict from,
                         const uint32_t *restrict selection)
{
    for (unsigned lane = 0; lane < BLOCK; lane++)
        to[lane] ^= (to[lane] ^ from[lane]) & selection[lane];
}

void merge_row(struct machine *machine, uint32_t *to, const uint32_t *from, uint64_t lanes)
{
    EACH_LANE (lane, lanes ^ machine->selected_lanes)
        machine->selection[lane] = ~machine->selection[lane];
    machine->selected_lanes = lanes;
    for (unsigned first = 0; first < machine->lanes; first += BLOCK)
        select_block(to + first, from + first, machine->selection + first);
}

static struct scalar scalar_source(const struct wave *wave, const struct operation_source *source)
{
    return source->is_constant ? (struct scalar){source->constant, 0} : read_scalar(wave, source->reg);
}

static void check_operation(struct machine *machine, struct wave *wave, const struct operation *operation,
                            unsigned first_source, uint64_t lanes)
{
    struct reg used[MAX_SOURCES + 3] = {operation->result, operation->flags_in, operation->flags_out};
    unsigned count = 3;
    for (unsigned i = first_source; i < operation->source_count; i++) {
        if (!operation->sources[i].is_constant)
            used[count++] = operation->sources[i].reg;
    }
    check_uses(machine, wave, used, count, lanes);
}

/* Returns whether any bit of them may be unwritten. */
static bool gather_sources(struct machine *machine, const struct wave *wave, struct computation *computation)
{
    const struct operation *operation = computation->operation;
    struct lane_values *values = &computation->values;
    uint64_t unwritten = 0;
    for (unsigned i = 0; i < operation->source_count; i++) {
        const struct operation_source *source = &operation->sources[i];
        if (!source->is_constant && is_vector(source->reg)) {
            values->sources[i] = &wave->vectors[source->reg.first - REG_V0];
            unwritten |= doubted_lanes(wave, source->reg) & computation->lanes;
            continue;
        }
        const struct scalar scalar = scalar_source(wave, source);
        for (unsigned dword = 0; dword < source->reg.count; dword++) {
            const uint32_t value = (uint32_t)(scalar.value >> dword % 2 * 32);
            if (values->lanes == 1)
                machine->sources[i][dword][0] = value;
            else
                fill_row(machine->sources[i][dword], value, values->lanes);
        }
        values->sources[i] = (const lane_row *)machine->sources[i];
        unwritten |= scalar.unwritten;
    }
    if (operation->flags_in.count) {
        const struct scalar flags = read_scalar(wave, operation->flags_in);
        values->flags_in = flags.value;
        unwritten |= flags.unwritten & computation->lanes;
    }
    if (operation->reads_result && is_vector(operation->result)) {
        values->previous = &wave->vectors[operation->result.first - REG_V0];
        unwritten |= doubted_lanes(wave, operation->result) & computation->lanes;
    } else if (operation->reads_result) {
        const struct scalar previous = read_scalar(wave, operation->result);
        machine->previous[0][0] = (uint32_t)previous.value;
        machine->previous[1][0] = (uint32_t)(previous.value >> 32);
        values->previous = (const lane_row *)machine->previous;
        unwritten |= previous.unwritten;
    }
    return unwritten;
}

static struct computation start(struct machine *machine, const struct wave *wave,
                                const struct operation *operation, unsigned half, uint64_t lanes,
                                unsigned count)
{
    return (struct computation){operation,
                                {.result = machine->results[half], .lanes = count, .mode = wave->mode},
                                lanes,
                                .unwritten = machine->differences[half]};
}

static void compute(struct machine *machine, const struct wave *wave, struct computation *computation,
                    bool has_unwritten)
{
    computation->operation->run(computation->operation, &computation->values);
    if (has_unwritten)
        find_unwritten(machine, wave, computation);
}

static struct scalar scalar_result(const struct computation *computation)
{
    const unsigned high = computation->operation->result.count > 1;
    lane_row *rows = computation->values.result, *unwritten = computation->unwritten;
    return (struct scalar){rows[0][0] | (uint64_t)rows[high][0] << 32,
                           computation->has_unwritten ? unwritten[0][0] | (uint64_t)unwritten[high][0] << 32
                                                      : 0};
}

static void write_flags(struct machine *machine, struct wave *wave, struct reg reg,
                        const struct computation *computation)
{
    write_scalar(machine, wave, reg,
                 (struct scalar){computation->values.flags_out & computation->lanes,
                                 computation->unwritten_flags & computation->lanes});
}

static void write_vectors(struct machine *machine, struct wave *wave, const struct computation *computation)
{
    const struct reg result = computation->operation->result;
    const uint64_t lanes = computation->lanes;
    for (unsigned i = 0, row = result.first - REG_V0; i < result.count; i++, row++) {
        merge_row(machine, wave->vectors[row], computation->values.result[i], lanes);
        mark_written(wave, row, lanes);
        EACH_LANE (lane, computation->has_unwritten ? lanes : 0) {
            if (computation->unwritten[i][lane])
                mark_unwritten(wave, row, lane, computation->unwritten[i][lane],
                               computation->padded >> lane & 1);
        }
    }
    write_flags(machine, wave, computation->operation->flags_out, computation);
}

/* ---- Scalar ---- */

void run_scalar(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct operation *operation = step->operations;
    struct computation computation = start(machine, wave, operation, 0, 1, 1);
    if (wave->load_count)
        check_operation(machine, wave, operation, 0, wave_exec(wave));
    compute(machine, wave, &computation, gather_sources(machine, wave, &computation));
    write_scalar_result(machine, wave, step, scalar_result(&computation));
    write_flags(machine, wave, operation->flags_out, &computation);
}

/* ---- Vector ---- */

/* Replaces the first source by the values of other lanes, and leaves out the lanes that are then not written.
 */
static bool apply_dpp(struct machine *machine, struct wave *wave, const struct step *step,
                      struct computation *computation, uint8_t *origins)
{
    const struct reg reg = computation->operation->sources[0].reg;
    computation->lanes = find_origins(machine, wave, &step->permutation, reg, origins);
    computation->origins = origins;
    for (unsigned dword = 0; dword < reg.count; dword++) {
        EACH_LANE (lane, computation->lanes)
            machine->sources[0][dword][lane] =
                origins[lane] == NO_LANE ? 0 : wave->vectors[reg.first - REG_V0 + dword][origins[lane]];
    }
    computation->values.sources[0] = (const lane_row *)machine->sources[0];
    return doubted_lanes(wave, reg);
}

static void run_operation(struct machine *machine, struct wave *wave, struct step *step,
                          const struct operation *operation)
{
    const bool has_dpp = step->traits & TRAIT_DPP;
    const uint64_t lanes = step->traits & TRAIT_IGNORES_EXEC ? wave->all_lanes : wave_exec(wave);
    struct computation computation = start(machine, wave, operation, 0, lanes, machine->lanes);
    uint8_t origins[MAX_LANES];
    bool has_unwritten = gather_sources(machine, wave, &computation);
    if (has_dpp)
        has_unwritten |= apply_dpp(machine, wave, step, &computation, origins);
    if (wave->load_count)
        check_operation(machine, wave, operation, has_dpp, computation.lanes);
    compute(machine, wave, &computation, has_unwritten);
    write_vectors(machine, wave, &computation);
    if (step->narrows_exec)
        write_flags(machine, wave, (struct reg){REG_EXEC_LO, (uint8_t)(machine->lanes / 32), HALF_NONE},
                    &computation);
}

/* A source beyond the VGPRs is the first, and a result beyond them is dropped. */
static void run_indexed(struct machine *machine, struct wave *wave, struct step *step)
{
    enum { INDEX_BITS = 0xff, SOURCES_SHIFT = 12, RESULT_BIT = 1 << 15 };
    const uint32_t m0 =
        (uint32_t)use_scalar(machine, wave, (struct reg){REG_M0, 1, HALF_NONE}, "a register's index");
    struct operation operation = step->operations[0];
    for (unsigned i = 0; i < operation.source_count; i++) {
        struct operation_source *source = &operation.sources[i];
        const unsigned place = source->field == WORD_SRC0 ? 0 : source->field == WORD_SRC1 ? 1 : 2;
        if (!source->is_constant && is_vector(source->reg) && m0 >> (SOURCES_SHIFT + place) & 1 &&
            !index_register(machine, &source->reg, m0 & INDEX_BITS))
            source->reg.first = REG_V0;
    }
    if (m0 & RESULT_BIT && operation.result.count) {
        if (!index_register(machine, &operation.result, m0 & INDEX_BITS))
            return;
        machine->result_index = m0 & INDEX_BITS;
    }
    run_operation(machine, wave, step, &operation);
}

/* A v_movrel* with DPP or SDWA. */
static void run_modified_move(struct machine *machine, struct wave *wave, struct step *step)
{
    struct operation operation = step->operations[0];
    if (index_operands(machine, wave, &operation.result, &operation.sources[0].reg))
        run_operation(machine, wave, step, &operation);
}

void run_vector(struct machine *machine, struct wave *wave, struct step *step)
{
    if (wave->mode & MODE_INDEXES_VGPRS && target_has(&machine->target, FEATURE_VGPR_INDEX_MODE))
        run_indexed(machine, wave, step);
    else
        run_operation(machine, wave, step, step->operations);
}

/* Both halves read before either writes. */
void run_dual(struct machine *machine, struct wave *wave, struct step *step)
{
    struct computation halves[2];
    for (unsigned half = 0; half < 2; half++) {
        halves[half] = start(machine, wave, &step->operations[half], half, wave_exec(wave), machine->lanes);
        if (wave->load_count)
            check_operation(machine, wave, &step->operations[half], 0, wave_exec(wave));
        compute(machine, wave, &halves[half], gather_sources(machine, wave, &halves[half]));
    }
    write_vectors(machine, wave, &halves[0]);
    write_vectors(machine, wave, &halves[1]);
}

static bool reads_vector(const struct operation *operation)
{
    for (unsigned i = 0; i < operation->source_count; i++) {
        if (!operation->sources[i].is_constant && is_vector(operation->sources[i].reg))
            return true;
    }
    return false;
}

executor *bind_alu(const struct target *target, struct step *step)
{
    const struct instruction *instruction = &step->instruction;
    const struct operation *operation = step->operations;
    if (!operation_bind(target, instruction, false, step->operations))
        return NULL;
    if (instruction->partner && !operation_bind(target, instruction, true, &step->operations[1]))
        return NULL;
    if (instruction->partner)
        return has_shortcut(operation) && has_shortcut(operation + 1) ? run_dual_quickly : run_dual;
    if (step->traits & TRAIT_SALU || (operation->result.count && !is_vector(operation->result)))
        return reads_vector(operation) ? NULL : has_shortcut(operation) ? run_scalar_quickly : run_scalar;
    step->narrows_exec = form_encoding(instruction->form)->writes & HIDDEN_EXEC;
    if (step->traits & TRAIT_DPP && (!operation->source_count || !is_vector(operation->sources[0].reg) ||
                                     !dpp_permutation(target, instruction, &step->permutation)))
        return NULL;
    if (step->traits & TRAIT_INDEXES_REGISTERS)
        return run_modified_move;
    const bool is_usual = !(step->traits & (TRAIT_DPP | TRAIT_IGNORES_EXEC)) && !step->narrows_exec;
    return is_usual && has_shortcut(operation) ? run_vector_quickly : run_vector;
}
