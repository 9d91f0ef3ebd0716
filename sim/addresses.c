/* Where each lane of a vector memory instruction goes. */
#include "isa/semantics/buffers.h"
#include "sim/memory.h"

static const struct reg m0 = {REG_M0, 1, HALF_NONE};

void check_transfer(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                    uint64_t exec)
{
    const struct reg offset =
        transfer->scalar_offset.kind == OPERAND_REGISTER ? transfer->scalar_offset.reg : (struct reg){0};
    const struct reg used[] = {transfer->address, transfer->base, offset, transfer->sources[0],
                               transfer->sources[1]};
    if (wave->load_count)
        check_uses(machine, wave, used, COUNT_OF(used), exec);
    if (!exec)
        return;
    for (unsigned i = 0; i < transfer->base.count; i++) {
        if (transfer->base.first != REG_NULL && wave->unwritten_scalars[transfer->base.first + i])
            fault_unwritten(machine, wave, exec, transfer->base, AS_ADDRESS);
    }
    if (read_operand(wave, &transfer->scalar_offset).unwritten)
        fault_unwritten(machine, wave, exec, offset, AS_ADDRESS);
    if (doubted_lanes(wave, transfer->address) & exec)
        fault_unwritten(machine, wave, doubted_lanes(wave, transfer->address) & exec, transfer->address,
                        AS_ADDRESS);
}

/* A lane's offset in its own scratch, for a wave that gives this as the start of its swizzled scratch. */
static uint32_t scratch_start(const struct sweep *sweep, uint64_t address)
{
    const int64_t distance =
        (int64_t)(address - slot_address(SLOT_SCRATCH) - scratch_offset(sweep->machine, sweep->wave));
    return distance > INT32_MAX || distance < INT32_MIN ? UINT32_C(1) << 31
                                                        : (uint32_t)(distance / sweep->machine->lanes);
}

static uint32_t flat_scratch_start(struct sweep *sweep)
{
    enum { OFFSET_UNIT = 256 };
    const struct reg flat_scratch = {REG_FLAT_SCRATCH_LO, 2, HALF_NONE};
    const uint64_t value = use_scalar(sweep->machine, sweep->wave, flat_scratch, AS_ADDRESS);
    return scratch_start(sweep, target_has(&sweep->machine->target, FEATURE_FLAT_SCRATCH_OFFSET)
                                    ? slot_address(SLOT_SCRATCH) + (value >> 32) * OFFSET_UNIT
                                    : value);
}

static void add_lanes(struct sweep *sweep, uint64_t start, unsigned lane_step)
{
    const struct reg address = sweep->transfer->address;
    const uint32_t *restrict low = sweep->wave->vectors[address.count ? address.first - REG_V0 : 0],
                             *restrict high = low + MAX_LANES;
    uint64_t *restrict addresses = sweep->addresses;
    for (size_t first = 0; first < sweep->machine->lanes; first += 32) {
        if (address.count == 1) {
            for (size_t lane = 0; lane < 32; lane++)
                addresses[first + lane] = start + low[first + lane];
        } else if (address.count) {
            for (size_t lane = 0; lane < 32; lane++)
                addresses[first + lane] = start + (low[first + lane] | (uint64_t)high[first + lane] << 32);
        } else {
            for (size_t lane = 0; lane < 32; lane++)
                addresses[first + lane] = start + (first + lane) * lane_step;
        }
    }
}

static struct portion whole(const struct transfer *transfer, enum memory_space space, uint64_t lanes)
{
    return (struct portion){space,
                            lanes,
                            0,
                            transfer->size,
                            transfer->result.first - (unsigned)REG_V0,
                            transfer->sources[0].first - (unsigned)REG_V0};
}

static void sweep_lds(struct sweep *sweep, uint64_t base, uint64_t exec)
{
    const struct transfer *transfer = sweep->transfer;
    if (exec && target_has(&sweep->machine->target, FEATURE_LDS_LIMIT_IN_M0)) {
        const uint64_t limit = use_scalar(sweep->machine, sweep->wave, m0, "the limit of LDS");
        sweep->lds_limit = limit < sweep->lds_limit ? (uint32_t)limit : sweep->lds_limit;
    }
    add_lanes(sweep, base & UINT16_MAX, transfer->kind == TRANSFER_ATOMIC ? 0 : 4);
    struct portion portion = whole(transfer, SPACE_LDS, exec);
    for (unsigned piece = 0; piece < transfer->pieces; piece++, portion.result_row += portion.size / 4) {
        portion.offset = (uint32_t)transfer->offsets[piece];
        portion.source_row = transfer->sources[piece].first - (unsigned)REG_V0;
        move_data(sweep, portion);
    }
}

void sweep_lds_from(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                    uint64_t start, unsigned lane_step)
{
    struct sweep sweep = {machine, wave, transfer, .lds_limit = machine->lds_size};
    add_lanes(&sweep, start, lane_step);
    move_data(&sweep, whole(transfer, SPACE_LDS, wave_exec(wave)));
    report_faults(&sweep);
}

/* The aperture is chosen before the offset is added. Returns the lanes that reached LDS. */
static uint64_t sweep_flat(struct sweep *sweep, uint64_t exec)
{
    const struct transfer *transfer = sweep->transfer;
    const uint32_t *high = sweep->wave->vectors[transfer->address.first - REG_V0 + 1];
    uint64_t shared = 0, private = 0;
    EACH_LANE (lane, exec) {
        shared |= (uint64_t)(high[lane] == SHARED_APERTURE >> 32) << lane;
        private |= (uint64_t)(high[lane] == PRIVATE_APERTURE >> 32) << lane;
    }
    add_lanes(sweep, (uint64_t)transfer->offsets[0], 0);
    struct portion scratch = whole(transfer, SPACE_SCRATCH, private);
    scratch.offset = private ? flat_scratch_start(sweep) : 0;
    move_data(sweep, whole(transfer, SPACE_GLOBAL, exec & ~shared & ~private));
    move_data(sweep, whole(transfer, SPACE_LDS, shared));
    move_data(sweep, scratch);
    return shared;
}

/* Each dword has its own range check and its own place in a swizzle, but an atomic is one whole. */
static void sweep_buffer(struct sweep *sweep, uint64_t exec)
{
    const struct wave *wave = sweep->wave;
    const struct transfer *transfer = sweep->transfer;
    const struct buffer_resource resource =
        buffer_resource(&sweep->machine->target, &wave->scalars[transfer->base.first],
                        (uint32_t)read_operand(wave, &transfer->scalar_offset).value, transfer->has_index);
    const bool is_scratch =
        resource.base >> SLOT_BITS == SLOT_SCRATCH && resource.adds_lane && resource.element_size;
    uint32_t indices[MAX_LANES], offsets[MAX_LANES];
    EACH_LANE (lane, exec) {
        const unsigned row = transfer->address.first - (unsigned)REG_V0;
        indices[lane] =
            (transfer->has_index ? wave->vectors[row][lane] : 0) + (resource.adds_lane ? (uint32_t)lane : 0);
        offsets[lane] = (transfer->has_offset ? wave->vectors[row + transfer->has_index][lane] : 0) +
                        (uint32_t)transfer->offsets[0];
    }
    struct portion portion = whole(transfer, is_scratch ? SPACE_SCRATCH : SPACE_GLOBAL, 0);
    portion.offset = is_scratch ? scratch_start(sweep, resource.base) : 0;
    portion.size = transfer->kind == TRANSFER_ATOMIC || portion.size < 4 ? portion.size : 4;
    for (unsigned at = 0; at < transfer->size;
         at += portion.size, portion.result_row++, portion.source_row++) {
        portion.lanes = 0;
        EACH_LANE (lane, exec) {
            const uint32_t offset = offsets[lane] + at;
            portion.lanes |= (uint64_t)buffer_holds(&resource, indices[lane], offset, portion.size) << lane;
            sweep->addresses[lane] = is_scratch ? offset : buffer_address(&resource, indices[lane], offset);
        }
        move_data(sweep, portion);
        portion.lanes ^= exec;
        load_zeros(sweep, portion);
    }
}

uint64_t sweep_memory(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                      uint64_t exec)
{
    struct sweep sweep;
    sweep.machine = machine;
    sweep.wave = wave;
    sweep.transfer = transfer;
    sweep.lds_limit = machine->lds_size;
    sweep.stray = sweep.stray_address = sweep.unwritten = sweep.raced = 0;
    sweep.checks_races = false;
    const uint64_t base = transfer->base.count ? read_scalar(wave, transfer->base).value : 0;
    uint64_t shared = 0;
    if (transfer->space == SPACE_LDS) {
        sweep_lds(&sweep, base, exec);
    } else if (transfer->space == SPACE_FLAT) {
        shared = sweep_flat(&sweep, exec);
    } else if (transfer->space == SPACE_BUFFER) {
        sweep_buffer(&sweep, exec);
    } else if (exec) {
        const bool is_scratch = transfer->space == SPACE_SCRATCH;
        add_lanes(&sweep,
                  base + (uint64_t)transfer->offsets[0] + (is_scratch ? flat_scratch_start(&sweep) : 0),
                  is_scratch ? 0 : 4);
        move_data(&sweep, whole(transfer, transfer->space, exec));
    }
    if (sweep.stray | sweep.unwritten | sweep.raced)
        report_faults(&sweep);
    return shared;
}

/* A flat load is in flight only on the counter of the memory that each lane reached. */
void start_accesses(struct machine *machine, struct wave *wave, const struct step *step, uint64_t exec,
                    uint64_t shared)
{
    const struct reg result = step->transfer.result;
    if (step->access_count)
        start_access(machine, wave, step->accesses[0], result, exec & ~shared);
    if (step->access_count > 1)
        start_access(machine, wave, step->accesses[1], result, shared);
    else if (shared)
        start_access(machine, wave, (struct access){ACCESS_FLAT, COUNTER_DS, QUEUE_NONE}, result, shared);
}

static void run_vector_memory(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    check_transfer(machine, wave, &step->transfer, exec);
    start_accesses(machine, wave, step, exec, sweep_memory(machine, wave, &step->transfer, exec));
}

executor *bind_memory(const struct target *target, struct step *step)
{
    struct access accesses[MAX_ACCESSES];
    const unsigned count =
        isa_accesses(target, &step->instruction, step->operands, step->operand_count, accesses);
    if (!transfer_bind(target, &step->instruction, &step->transfer))
        return NULL;
    step->access_count = (uint8_t)count;
    memcpy(step->accesses, accesses, count * sizeof *accesses);
    executor *run = step->transfer.is_scalar ? run_scalar_memory : staged_executor(&step->transfer);
    return run ? run : run_vector_memory;
}
