/* Waits, barriers and the wave's modes. */
#include "sim/machine.h"

static const struct reg scc = {REG_SCC, 1, HALF_NONE}, m0 = {REG_M0, 1, HALF_NONE};

void run_nothing(struct machine *machine, struct wave *wave, struct step *step)
{
    (void)machine, (void)wave, (void)step;
}

static void run_end(struct machine *machine, struct wave *wave, struct step *step)
{
    (void)machine, (void)step;
    wave->step = NULL;
}

static void run_wait(struct machine *machine, struct wave *wave, struct step *step)
{
    (void)machine;
    if (wave->load_count)
        await_counts(wave, step->counts);
}

/* gfx10's waits for one counter add an SGPR to their number, and drop the carry. */
static void run_computed_wait(struct machine *machine, struct wave *wave, struct step *step)
{
    struct counts counts = isa_awaited_counts(&machine->target, &step->instruction);
    const enum counter counter = (enum counter)__builtin_ctz(awaited_counters(counts));
    counts.of[counter] += (uint8_t)read_operand(wave, step->operands).value;
    counts.of[counter] &= isa_largest_count(&machine->target, counter);
    await_counts(wave, counts);
}

/* ---- Barriers ---- */

static void run_barrier_signal(struct machine *machine, struct wave *wave, struct step *step)
{
    bool is_first = true;
    for (unsigned i = 0; i < machine->wave_count; i++)
        is_first &= machine->waves[i]->signals <= wave->signals;
    if (form_encoding(step->instruction.form)->writes & HIDDEN_SCC)
        write_scalar(machine, wave, scc, (struct scalar){is_first, 0});
    wave->signals++;
}

static void run_barrier_wait(struct machine *machine, struct wave *wave, struct step *step)
{
    wave->waits++;
    wave->barrier = machine->wave_count > 1 ? step : NULL;
}

static void run_barrier(struct machine *machine, struct wave *wave, struct step *step)
{
    wave->signals++;
    run_barrier_wait(machine, wave, step);
}

static void start_scalar_result(struct machine *machine, struct wave *wave, struct reg reg, uint64_t value)
{
    const struct access access = {ACCESS_SCALAR, (uint8_t)isa_counter(&machine->target, COUNTER_KM),
                                  QUEUE_NONE};
    write_scalar(machine, wave, reg, (struct scalar){value, 0});
    start_access(machine, wave, access, reg, UINT64_MAX);
}

static void run_get_barrier_state(struct machine *machine, struct wave *wave, struct step *step)
{
    enum { IS_VALID = 1, MEMBERS_SHIFT = 4, SIGNALS_SHIFT = 16 };
    uint32_t completed = wave->signals, members = 0, signals = 0;
    for (unsigned i = 0; i < machine->wave_count; i++) {
        if (machine->waves[i]->step && machine->waves[i]->signals < completed)
            completed = machine->waves[i]->signals;
    }
    for (unsigned i = 0; i < machine->wave_count; i++) {
        members += machine->waves[i]->step != NULL;
        signals += machine->waves[i]->signals > completed;
    }
    start_scalar_result(machine, wave, step->operands[0].reg,
                        IS_VALID | members << MEMBERS_SHIFT | signals << SIGNALS_SHIFT);
}

static bool names_group_barrier(const struct operand *operand)
{
    return operand->kind == OPERAND_CONSTANT && (int16_t)operand->constant == -1;
}

/* ---- Hardware registers ---- */

enum hardware {
    HARDWARE_NONE,
    HARDWARE_MODE,
    HARDWARE_SCRATCH_LOW,
    HARDWARE_SCRATCH_HIGH,
    HARDWARE_APERTURES,
    HARDWARE_ID,
    HARDWARE_CLOCK,
    HARDWARE_ZERO
};

static enum hardware hardware_of(const struct target *target, const struct step *step)
{
    switch (isa_hardware_field(target, &step->instruction).name) {
    case WORD_HW_REG_MODE:
    case WORD_HW_REG_WAVE_MODE:
        return HARDWARE_MODE;
    case WORD_HW_REG_FLAT_SCR_LO:
        return HARDWARE_SCRATCH_LOW;
    case WORD_HW_REG_FLAT_SCR_HI:
        return HARDWARE_SCRATCH_HIGH;
    case WORD_HW_REG_SH_MEM_BASES:
        return HARDWARE_APERTURES;
    case WORD_HW_REG_HW_ID:
    case WORD_HW_REG_HW_ID1:
    case WORD_HW_REG_WAVE_HW_ID1:
        return HARDWARE_ID;
    case WORD_HW_REG_SHADER_CYCLES:
    case WORD_HW_REG_SHADER_CYCLES_LO:
        return HARDWARE_CLOCK;
    case WORD_HW_REG_HW_ID2:
    case WORD_HW_REG_WAVE_HW_ID2:
    case WORD_HW_REG_XCC_ID:
    case WORD_HW_REG_SHADER_CYCLES_HI:
    case WORD_HW_REG_WAVE_SCHED_MODE:
        return HARDWARE_ZERO;
    default:
        return HARDWARE_NONE;
    }
}

/* All waves of a group are on one compute unit, and a cycle is an instruction. */
static uint32_t hardware_value(const struct wave *wave, enum hardware hardware)
{
    switch (hardware) {
    case HARDWARE_MODE:
        return wave->mode;
    case HARDWARE_SCRATCH_LOW:
    case HARDWARE_SCRATCH_HIGH:
        return wave->scalars[REG_FLAT_SCRATCH_LO + hardware - HARDWARE_SCRATCH_LOW];
    case HARDWARE_APERTURES:
        return SHARED_APERTURE >> 32 | PRIVATE_APERTURE >> 48;
    case HARDWARE_ID:
        return wave->index;
    case HARDWARE_CLOCK:
        return (uint32_t)wave->instructions;
    default:
        return 0;
    }
}

static uint32_t field_bits(struct hardware_field field)
{
    return (UINT32_MAX >> (32 - field.size)) << field.offset;
}

static void run_get_hardware(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct hardware_field field = isa_hardware_field(&machine->target, &step->instruction);
    const uint32_t value = hardware_value(wave, hardware_of(&machine->target, step));
    check_use(machine, wave, step->operands[0].reg, wave_exec(wave));
    write_scalar(machine, wave, step->operands[0].reg,
                 (struct scalar){(value & field_bits(field)) >> field.offset, 0});
}

static void run_set_hardware(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct hardware_field field = isa_hardware_field(&machine->target, &step->instruction);
    const enum hardware hardware = hardware_of(&machine->target, step);
    const struct operand *source = &step->operands[step->operands[0].field == WORD_HWREG];
    const uint32_t bits = (uint32_t)use_operand(machine, wave, source, "a hardware register's value")
                          << field.offset;
    const uint32_t value = (hardware_value(wave, hardware) & ~field_bits(field)) | (bits & field_bits(field));
    if (hardware == HARDWARE_MODE)
        wave->mode = value;
    else if (hardware == HARDWARE_SCRATCH_LOW || hardware == HARDWARE_SCRATCH_HIGH)
        write_scalar(machine, wave,
                     (struct reg){REG_FLAT_SCRATCH_LO + hardware - HARDWARE_SCRATCH_LOW, 1, HALF_NONE},
                     (struct scalar){value, 0});
}

static void run_set_float_mode(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint32_t bits = isa_action(&step->instruction) == DOES_SET_ROUNDING
                              ? MODE_ROUND_32 | MODE_ROUND_16_64
                              : MODE_DENORM_32 | MODE_DENORM_16_64;
    (void)machine;
    wave->mode =
        (wave->mode & ~bits) | (isa_field(&step->instruction, WORD_SIMM16) << __builtin_ctz(bits) & bits);
}

/* m0 has the index, and which operands take it. Its other bits then count as written, since compilers leave
 * them. */
static void run_set_indexing(struct machine *machine, struct wave *wave, struct step *step)
{
    enum { INDEX_BITS = 0xff, OPERANDS_SHIFT = 12, OPERAND_BITS = 0xf << OPERANDS_SHIFT };
    const struct encoding *encoding = form_encoding(step->instruction.form);
    const bool has_index = encoding_slot(encoding, WORD_SSRC0),
               has_operands = encoding_slot(encoding, WORD_INDEXED);
    uint32_t value = wave->scalars[REG_M0];
    if (has_index)
        value = (value & ~(uint32_t)INDEX_BITS) |
                (use_operand(machine, wave, step->operands, "a register's index") & INDEX_BITS);
    if (has_operands)
        value = (value & ~(uint32_t)OPERAND_BITS) |
                (isa_field(&step->instruction, WORD_INDEXED) << OPERANDS_SHIFT & OPERAND_BITS);
    if (has_index || has_operands)
        write_scalar(machine, wave, m0, (struct scalar){value, 0});
    if (has_index == has_operands)
        wave->mode = (wave->mode & ~(uint32_t)MODE_INDEXES_VGPRS) | (has_index ? MODE_INDEXES_VGPRS : 0);
}

static void run_set_skipping(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t bits = use_operand(machine, wave, step->operands, "a mode"),
                   bit = use_operand(machine, wave, &step->operands[1], "a mode") % 32;
    wave->mode = (wave->mode & ~(uint32_t)MODE_SKIPS_VECTORS) | (bits >> bit & 1 ? MODE_SKIPS_VECTORS : 0);
}

static void run_read_clock(struct machine *machine, struct wave *wave, struct step *step)
{
    start_scalar_result(machine, wave, step->operands[0].reg, wave->instructions);
}

/* A cache control takes its place in the order of its counter, and does no more. */
static void run_counted_hint(struct machine *machine, struct wave *wave, struct step *step)
{
    start_access(machine, wave, step->accesses[0], (struct reg){0}, 0);
}

static executor *bind_hint(const struct target *target, struct step *step)
{
    struct access accesses[MAX_ACCESSES];
    const struct counts counts = isa_awaited_counts(target, &step->instruction);
    if (awaited_counters(counts)) {
        if (step->operand_count && step->operands[0].field == WORD_SDST &&
            step->operands[0].reg.first != REG_NULL)
            return run_computed_wait;
        step->counts = counts;
        return run_wait;
    }
    if (!isa_accesses(target, &step->instruction, step->operands, step->operand_count, accesses))
        return run_nothing;
    step->accesses[0] = accesses[0];
    return run_counted_hint;
}

static executor *bind_message(const struct target *target, struct step *step)
{
    const enum word message = isa_message(target, &step->instruction);
    return message == WORD_MSG_DEALLOC_VGPRS                                  ? run_nothing
           : message == WORD_MSG_RTN_GET_REALTIME && step->operands[0].writes ? run_read_clock
                                                                              : NULL;
}

executor *bind_control(const struct target *target, struct step *step)
{
    if (step->traits & TRAIT_MESSAGE)
        return bind_message(target, step);
    switch (isa_action(&step->instruction)) {
    case DOES_END:
        return run_end;
    case DOES_NOP:
    case DOES_HINT:
    case DOES_WAIT:
    case DOES_WAIT_IDLE:
    case DOES_WAIT_COUNTERS:
    case DOES_WAIT_STORES:
    case DOES_WAIT_DEPENDENCIES:
    case DOES_DELAY_ALU:
    case DOES_CLAUSE:
        return bind_hint(target, step);
    case DOES_BARRIER:
        return run_barrier;
    case DOES_SIGNAL_BARRIER:
        return names_group_barrier(step->operands) ? run_barrier_signal : NULL;
    case DOES_AWAIT_BARRIER:
        return names_group_barrier(step->operands) ? run_barrier_wait : NULL;
    case DOES_GET_BARRIER_STATE:
        return names_group_barrier(&step->operands[1]) ? run_get_barrier_state : NULL;
    case DOES_GET_HARDWARE_REGISTER:
        return hardware_of(target, step) ? run_get_hardware : NULL;
    case DOES_SET_HARDWARE_REGISTER:
        return hardware_of(target, step) ? run_set_hardware : NULL;
    case DOES_SET_ROUNDING:
    case DOES_SET_DENORMALS:
        return run_set_float_mode;
    case DOES_SET_INDEXING:
        return run_set_indexing;
    case DOES_SET_SKIPPING:
        return run_set_skipping;
    case DOES_READ_CLOCK:
        return run_read_clock;
    default:
        return NULL;
    }
}
