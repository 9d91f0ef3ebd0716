/* Memory instructions that are made of simpler ones. Their data waits in rows beyond the registers. */
#include "sim/memory.h"

enum { STAGING_ROW = VECTOR_ROWS - 4, M0_ADDRESS_BITS = 0x3ffff };

static const struct reg m0 = {REG_M0, 1, HALF_NONE};

static struct reg staged(unsigned first, unsigned bytes)
{
    return (struct reg){(uint16_t)(REG_V0 + STAGING_ROW + first), (uint8_t)((bytes + 3) / 4), HALF_NONE};
}

/* Each lane fills one dword of LDS, or four. */
static void run_load_to_lds(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    struct transfer load = step->transfer;
    load.result = staged(0, load.size);
    check_transfer(machine, wave, &load, exec);
    sweep_memory(machine, wave, &load, exec);

    const struct transfer store = {SPACE_LDS, TRANSFER_STORE, .size = 4 * load.result.count,
                                   .sources = {load.result}};
    const uint64_t base = exec ? use_scalar(machine, wave, m0, AS_ADDRESS) & M0_ADDRESS_BITS : 0;
    sweep_lds_from(machine, wave, &store, base + (uint64_t)load.offsets[0], store.size == 4 ? 4 : 16);
    start_accesses(machine, wave, step, exec, 0);
}

static void run_store_from_lds(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    struct transfer store = step->transfer;
    check_transfer(machine, wave, &store, exec);
    const struct transfer load = {SPACE_LDS, TRANSFER_LOAD, .size = 4, .result = staged(0, 4)};
    const uint64_t base = exec ? use_scalar(machine, wave, m0, AS_ADDRESS) & UINT16_MAX : 0;
    sweep_lds_from(machine, wave, &load, base + (uint64_t)store.offsets[0], 4);
    store.sources[0] = load.result;
    sweep_memory(machine, wave, &store, exec);
    start_accesses(machine, wave, step, exec, 0);
}

/* One value for all lanes, at the address and of the type that m0 gives. */
static struct scalar read_lds_directly(struct machine *machine, struct wave *wave)
{
    enum { SIZE_SHIFT = 16, IS_SIGNED = 1 << 18, LEAST_RESERVED = 6 };
    const uint64_t exec = wave_exec(wave);
    if (!exec)
        return (struct scalar){0, machine->tracks_unwritten ? UINT32_MAX : 0};
    const uint64_t control = use_scalar(machine, wave, m0, AS_ADDRESS), type = control >> SIZE_SHIFT & 7;
    const struct transfer load = {SPACE_LDS, TRANSFER_LOAD, .size = 1 << type % 4,
                                  .is_signed = control & IS_SIGNED, .result = staged(0, 4)};
    if (load.size > 4 || type >= LEAST_RESERVED || control % 4)
        refuse_step(machine,
                    "a direct read of LDS with m0 = %#" PRIx64
                    " is not simulated, as the manuals do not define it",
                    control);
    else
        sweep_lds_from(machine, wave, &load, control & UINT16_MAX, 0);
    const unsigned lane = (unsigned)__builtin_ctzll(exec);
    return (struct scalar){wave->vectors[STAGING_ROW][lane], unwritten_bits(wave, STAGING_ROW, lane)};
}

void run_with_lds_direct(struct machine *machine, struct wave *wave, struct step *step)
{
    write_scalar(machine, wave, (struct reg){REG_LDS_DIRECT, 1, HALF_NONE}, read_lds_directly(machine, wave));
    step->then_run(machine, wave, step);
}

/* It fills each quad that has a lane on. */
static void run_direct_load(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct scalar loaded = read_lds_directly(machine, wave);
    const uint64_t exec = wave_exec(wave), pairs = exec | exec >> 1,
                   quads = ((pairs | pairs >> 2) & UINT64_MAX / 0xf) * 0xf;
    const struct reg result = step->transfer.result;
    EACH_LANE (lane, quads) {
        wave->vectors[result.first - REG_V0][lane] = (uint32_t)loaded.value;
        mark_unwritten(wave, result.first - REG_V0, lane, (uint32_t)loaded.unwritten, false);
    }
    start_accesses(machine, wave, step, quads, 0);
}

/* ds_*_src2_*: an atomic whose operand is in LDS too. */
static void run_atomic_within_lds(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    struct transfer atomic = step->transfer;
    const struct transfer load = {SPACE_LDS,
                                  TRANSFER_LOAD,
                                  .size = atomic.size,
                                  .pieces = 1,
                                  .result = staged(0, atomic.size),
                                  .address = staged(2, 4)};
    check_transfer(machine, wave, &atomic, exec);
    EACH_LANE (lane, exec) {
        const struct lds_pair pair = lds_pair(&atomic, wave->vectors[atomic.address.first - REG_V0][lane]);
        wave->vectors[STAGING_ROW + 2][lane] = pair.operand;
        wave->vectors[STAGING_ROW + 3][lane] = pair.result;
    }
    sweep_memory(machine, wave, &load, exec);
    atomic.sources[0] = load.result;
    atomic.address = staged(3, 4);
    atomic.offsets[0] = 0;
    sweep_memory(machine, wave, &atomic, exec);
    start_accesses(machine, wave, step, exec, 0);
}

/* m0 has a bit for each register that takes part. */
static void run_block(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    start_access(machine, wave, step->accesses[0], (struct reg){0}, 0);
    EACH_LANE (index, exec ? use_scalar(machine, wave, m0, "a choice of registers") : 0) {
        struct transfer dword = step->transfer;
        struct reg *data = dword.kind == TRANSFER_LOAD ? &dword.result : dword.sources;
        *data = (struct reg){(uint16_t)(data->first + index), 1, HALF_NONE};
        dword.size = 4;
        dword.offsets[0] += 4 * (int32_t)index;
        check_transfer(machine, wave, &dword, exec);
        sweep_memory(machine, wave, &dword, exec);
        extend_access(machine, wave, step->accesses[0], dword.result, exec);
    }
}

static void transpose_row(struct wave *wave, const struct transfer *transfer, const struct row *loaded,
                          unsigned dword)
{
    const unsigned bits = transfer->element_bits;
    const uint32_t mask = (uint32_t)low_bits(bits);
    struct row row = {.padded = 0};
    EACH_LANE (lane, wave->all_lanes) {
        for (unsigned at = 0; at < 32; at += bits) {
            const struct lane_element from =
                transposed_from(transfer, (struct lane_element){(unsigned)lane, (32 * dword + at) / bits});
            const struct row *source = &loaded[from.element * bits / 32];
            row.values[lane] |= (source->values[from.lane] >> from.element * bits % 32 & mask) << at;
            row.unwritten[lane] |= (source->unwritten[from.lane] >> from.element * bits % 32 & mask) << at;
        }
    }
    write_row(wave, transfer->result.first - REG_V0 + dword, &row, wave->all_lanes);
}

static void run_transposing_load(struct machine *machine, struct wave *wave, struct step *step)
{
    const uint64_t exec = wave_exec(wave);
    if (exec && exec != wave->all_lanes) {
        refuse_step(machine, "%s is not simulated with some lanes off, as its result is then undefined",
                    isa_name(&step->instruction));
        return;
    }
    struct transfer load = step->transfer;
    const uint64_t loading = exec & low_bits(machine->lanes * 4 * load.result.count / load.size);
    load.result = staged(0, load.size);
    check_transfer(machine, wave, &load, loading);
    sweep_memory(machine, wave, &load, loading);
    struct row loaded[4];
    for (unsigned dword = 0; dword < load.result.count; dword++)
        read_row(wave, STAGING_ROW + dword, &loaded[dword]);
    for (unsigned dword = 0; exec && dword < step->transfer.result.count; dword++)
        transpose_row(wave, &step->transfer, loaded, dword);
    start_accesses(machine, wave, step, exec, 0);
}

executor *staged_executor(const struct transfer *transfer)
{
    if (transfer->action == DOES_TRANSFER_BLOCK)
        return run_block;
    if (transfer->action == DOES_LOAD_DIRECTLY)
        return run_direct_load;
    if (transfer->action == DOES_TRANSPOSE)
        return run_transposing_load;
    if (transfer->kind == TRANSFER_LOAD)
        return transfer->to_lds ? run_load_to_lds : NULL;
    if (transfer->sources[0].count)
        return NULL;
    return transfer->kind == TRANSFER_STORE ? run_store_from_lds
           : transfer->address.count        ? run_atomic_within_lds
                                            : NULL;
}
