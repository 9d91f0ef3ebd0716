/* Instructions that move data between lanes, or between registers that m0 chooses. */
#include "sim/machine.h"

#define AS_LANE "a lane's number"

static unsigned row_of(const struct operand *operand)
{
    return operand->reg.first - REG_V0;
}

uint64_t find_origins(struct machine *machine, struct wave *wave, const struct permutation *permutation,
                      struct reg source, uint8_t *origins)
{
    const uint64_t exec = wave_exec(wave), readable = permutation->reads_inactive ? wave->all_lanes : exec;
    uint64_t written = 0, read = 0;
    EACH_LANE (lane, exec & permutation->enabled) {
        const uint8_t origin = permutation->sources[lane];
        const bool exists = origin != NO_LANE && readable >> origin & 1;
        origins[lane] = exists ? origin : NO_LANE;
        written |= (uint64_t)(exists || permutation->reads_zero) << lane;
        read |= exists ? lane_bit(origin) : 0;
    }
    const uint64_t held = wave->load_count ? lanes_in_flight(machine, wave, source, read) : 0;
    uint64_t readers = 0;
    EACH_LANE (lane, held ? written : 0)
        readers |= (uint64_t)(origins[lane] != NO_LANE && held >> origins[lane] & 1) << lane;
    if (readers)
        fault_in_flight(machine, wave, source, readers);
    return written;
}

static void copy_lane(struct row *to, uint64_t lane, const struct row *from, uint64_t origin)
{
    to->values[lane] = from->values[origin];
    to->unwritten[lane] = from->unwritten[origin];
    to->padded = (to->padded & ~lane_bit(lane)) | (from->padded >> origin & 1) << lane;
}

/* ---- Permutes ---- */

/* Returns the lanes whose selector is unwritten. */
static uint64_t read_selectors(struct machine *machine, struct wave *wave, const struct step *step,
                               const struct operand *data, uint64_t *selectors)
{
    uint64_t unwritten = 0;
    unsigned shift = 0;
    memset(selectors, 0, MAX_LANES * sizeof *selectors);
    for (const struct operand *operand = step->operands + 1; operand < step->operands + step->operand_count;
         operand++) {
        if (operand == data || !operand->field)
            continue;
        const bool is_register = operand->kind == OPERAND_REGISTER,
                   varies = is_register && is_vector(operand->reg);
        const struct scalar scalar = varies ? (struct scalar){0, 0} : read_operand(wave, operand);
        if (is_register)
            check_use(machine, wave, operand->reg, wave_exec(wave));
        for (unsigned lane = 0; lane < machine->lanes; lane++)
            selectors[lane] |=
                (uint64_t)(varies ? wave->vectors[row_of(operand)][lane] : (uint32_t)scalar.value) << shift;
        unwritten |= varies ? doubted_lanes(wave, operand->reg) : scalar.unwritten ? UINT64_MAX : 0;
        shift += 32;
    }
    return unwritten;
}

static void run_permute(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct operand *result = step->operands,
                         *data = &step->operands[step->operands[2].field == WORD_DATA0 ? 2 : 1];
    uint64_t selectors[MAX_LANES], lanes = wave_exec(wave);
    const uint64_t spoiled = read_selectors(machine, wave, step, data, selectors);
    struct permutation permutation;
    struct row source, moved = {.padded = 0};
    lane_permutation(&machine->target, &step->instruction, selectors, &permutation);
    read_row(wave, row_of(data), &source);
    if (isa_action(&step->instruction) == DOES_PUSH) {
        check_use(machine, wave, data->reg, lanes);
        EACH_LANE (lane, lanes)
            copy_lane(&moved, permutation.sources[lane], &source, lane);
    } else {
        uint8_t origins[MAX_LANES];
        lanes = find_origins(machine, wave, &permutation, data->reg, origins);
        EACH_LANE (lane, lanes) {
            if (origins[lane] != NO_LANE)
                copy_lane(&moved, lane, &source, origins[lane]);
            moved.unwritten[lane] |= spoiled >> lane & 1 ? UINT32_MAX : 0;
        }
    }
    write_row(wave, row_of(result), &moved, lanes);
    if (step->traits & TRAIT_LDS)
        start_access(machine, wave, (struct access){ACCESS_LDS, COUNTER_DS, QUEUE_LDS}, result->reg, lanes);
    else
        check_use(machine, wave, result->reg, lanes);
}

/* ---- Single lanes ---- */

static struct scalar read_used(struct machine *machine, struct wave *wave, const struct operand *operand)
{
    if (operand->kind == OPERAND_REGISTER)
        check_use(machine, wave, operand->reg, wave_exec(wave));
    return read_operand(wave, operand);
}

static void run_read_lane(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct operand *result = &step->operands[0], *source = &step->operands[1];
    const uint64_t exec = wave_exec(wave);
    const struct scalar chosen = isa_action(&step->instruction) == DOES_READ_LANE
                                     ? read_used(machine, wave, &step->operands[2])
                                     : (struct scalar){exec ? (uint64_t)__builtin_ctzll(exec) : 0, 0};
    const uint64_t lane = chosen.value % machine->lanes;
    check_use(machine, wave, source->reg, lane_bit(lane));
    check_use(machine, wave, result->reg, exec);
    if (source->reg.first == REG_LDS_DIRECT) {
        write_scalar(machine, wave, result->reg, read_scalar(wave, source->reg));
        return;
    }
    const uint32_t unwritten =
        chosen.unwritten % machine->lanes ? UINT32_MAX : unwritten_bits(wave, row_of(source), lane);
    write_scalar(machine, wave, result->reg, (struct scalar){wave->vectors[row_of(source)][lane], unwritten});
}

static void run_write_lane(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct operand *result = &step->operands[0];
    const struct scalar scalar = read_used(machine, wave, &step->operands[1]),
                        chosen = read_used(machine, wave, &step->operands[2]);
    const uint64_t lane = chosen.value % machine->lanes;
    if (chosen.unwritten % machine->lanes)
        fault_unwritten(machine, wave, wave_exec(wave), step->operands[2].reg, AS_LANE);
    check_use(machine, wave, result->reg, lane_bit(lane));
    wave->vectors[row_of(result)][lane] = (uint32_t)scalar.value;
    mark_unwritten(wave, row_of(result), lane, (uint32_t)scalar.unwritten, false);
}

/* ---- Swaps ---- */

static uint32_t with_half(uint32_t dword, enum register_half half, uint32_t from,
                          enum register_half from_half)
{
    const uint32_t moved = (from_half == HALF_HIGH ? from >> 16 : from) & UINT16_MAX;
    return half == HALF_HIGH ? (dword & UINT16_MAX) | moved << 16 : (dword & ~(uint32_t)UINT16_MAX) | moved;
}

static void move_half(struct wave *wave, struct reg to, const struct row *from, enum register_half from_half)
{
    struct row row;
    read_row(wave, to.first - REG_V0, &row);
    for (unsigned lane = 0; lane < MAX_LANES; lane++) {
        row.values[lane] = with_half(row.values[lane], to.half, from->values[lane], from_half);
        row.unwritten[lane] = with_half(row.unwritten[lane], to.half, from->unwritten[lane], from_half);
    }
    write_row(wave, to.first - REG_V0, &row, wave_exec(wave));
}

/* Lanes of the second register change places with those `distance` higher in the first. */
static void swap_registers(struct machine *machine, struct wave *wave, const struct reg regs[2],
                           unsigned distance, bool swaps_halves)
{
    struct row old[2], new[2];
    check_uses(machine, wave, regs, 2, wave_exec(wave));
    for (unsigned i = 0; i < 2; i++) {
        read_row(wave, regs[i].first - REG_V0, &old[i]);
        new[i] = old[i];
    }
    for (unsigned lane = 0; lane < machine->lanes; lane++) {
        if (!(lane & distance)) {
            copy_lane(&new[1], lane, &old[0], lane + distance);
            copy_lane(&new[0], lane + distance, &old[1], lane);
        }
    }
    for (unsigned i = 0; i < 2; i++) {
        if (swaps_halves)
            move_half(wave, regs[i], &new[i], regs[!i].half);
        else
            write_row(wave, regs[i].first - REG_V0, &new[i], wave_exec(wave));
    }
}

static void run_swap(struct machine *machine, struct wave *wave, struct step *step)
{
    const enum action action = isa_action(&step->instruction);
    swap_registers(machine, wave, (struct reg[]){step->operands[0].reg, step->operands[1].reg},
                   action == DOES_SWAP_ROWS        ? 16
                   : action == DOES_SWAP_ROW_PAIRS ? 32
                                                   : 0,
                   step->traits & TRAIT_PARTIAL_WRITE);
}

/* ---- Register indexing ---- */

bool index_register(struct machine *machine, struct reg *reg, uint32_t index)
{
    const unsigned file = reg->first >= REG_A0, start = is_vector(*reg) ? REG_V0 + file * FILE_ROWS : 0;
    const uint64_t end = (uint64_t)reg->first - start + index + reg->count;
    if (index && end > (is_vector(*reg) ? FILE_ROWS : REG_TTMP0))
        return false;
    reg->first += index;
    if (is_vector(*reg) && end > machine->rows_used[file])
        machine->rows_used[file] = (unsigned)end;
    return true;
}

static void move_vector(struct machine *machine, struct wave *wave, struct reg result,
                        const struct operand *source)
{
    struct row row = {.padded = 0};
    if (source->kind == OPERAND_REGISTER && is_vector(source->reg)) {
        check_use(machine, wave, source->reg, wave_exec(wave));
        read_row(wave, row_of(source), &row);
    } else {
        const struct scalar scalar = read_used(machine, wave, source);
        for (unsigned lane = 0; lane < MAX_LANES; lane++) {
            row.values[lane] = (uint32_t)scalar.value;
            row.unwritten[lane] = (uint32_t)scalar.unwritten;
        }
    }
    write_row(wave, result.first - REG_V0, &row, wave_exec(wave));
}

/* A source beyond its file is the file's first register, and a result beyond it is dropped. */
bool index_operands(struct machine *machine, struct wave *wave, struct reg *result, struct reg *source)
{
    enum { FIELD_BITS = 0x3ff, RESULT_SHIFT = 16 };
    const enum action action = isa_action(&machine->step->instruction);
    const uint32_t m0 =
        (uint32_t)use_scalar(machine, wave, (struct reg){REG_M0, 1, HALF_NONE}, "a register's index");
    const bool has_two = action == DOES_MOVE_BY_TWO_INDICES || action == DOES_SWAP_BY_TWO_INDICES;
    const uint32_t result_index = has_two                            ? m0 >> RESULT_SHIFT & FIELD_BITS
                                  : action == DOES_MOVE_FROM_INDEXED ? 0
                                                                     : m0;
    if (action != DOES_MOVE_TO_INDEXED && !index_register(machine, source, has_two ? m0 & FIELD_BITS : m0))
        source->first = is_vector(*source) ? REG_V0 : REG_S0;
    if (!index_register(machine, result, result_index))
        return false;
    machine->result_index = result_index;
    return true;
}

static void run_indexed_move(struct machine *machine, struct wave *wave, struct step *step)
{
    struct operand source = step->operands[1];
    struct reg result = step->operands[0].reg;
    if (!index_operands(machine, wave, &result, &source.reg))
        return;
    check_use(machine, wave, result, wave_exec(wave));
    if (isa_action(&step->instruction) == DOES_SWAP_BY_TWO_INDICES)
        swap_registers(machine, wave, (struct reg[]){result, source.reg}, 0, false);
    else if (is_vector(result))
        move_vector(machine, wave, result, &source);
    else
        write_scalar(machine, wave, result, read_used(machine, wave, &source));
}

executor *bind_lanes(const struct target *target, struct step *step)
{
    (void)target;
    if (step->traits & (TRAIT_DPP | TRAIT_SDWA | TRAIT_GDS))
        return NULL;
    const bool reads_vector = step->operand_count > 1 && step->operands[1].kind == OPERAND_REGISTER &&
                              is_vector(step->operands[1].reg);
    switch (isa_action(&step->instruction)) {
    case DOES_SWIZZLE:
    case DOES_PUSH:
    case DOES_PULL:
    case DOES_PULL_FROM_ANY:
    case DOES_PERMUTE_ROW:
    case DOES_PERMUTE_OTHER_ROW:
    case DOES_SWAP_HALVES:
        return reads_vector ? run_permute : NULL;
    case DOES_READ_LANE:
    case DOES_READ_FIRST_LANE:
        return reads_vector || (step->operands[1].kind == OPERAND_REGISTER &&
                                step->operands[1].reg.first == REG_LDS_DIRECT)
                   ? run_read_lane
                   : NULL;
    case DOES_WRITE_LANE:
        return reads_vector ? NULL : run_write_lane;
    case DOES_SWAP:
    case DOES_SWAP_ROWS:
    case DOES_SWAP_ROW_PAIRS:
        return reads_vector ? run_swap : NULL;
    case DOES_SWAP_BY_TWO_INDICES:
        return reads_vector ? run_indexed_move : NULL;
    case DOES_MOVE_FROM_INDEXED:
    case DOES_MOVE_INDEXED:
    case DOES_MOVE_BY_TWO_INDICES:
        return step->operands[1].kind == OPERAND_REGISTER ? run_indexed_move : NULL;
    case DOES_MOVE_TO_INDEXED:
        return run_indexed_move;
    default:
        return NULL;
    }
}
