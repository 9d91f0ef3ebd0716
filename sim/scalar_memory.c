/* Scalar loads, stores and atomics. */
#include "base/little_endian.h"
#include "base/round.h"
#include "isa/semantics/buffers.h"
#include "sim/memory.h"

struct span {
    uint64_t address;
    unsigned size; /* what a buffer's range check leaves of the access */
};

static struct span find_span(struct machine *machine, struct wave *wave, const struct transfer *transfer)
{
    const uint64_t alignment = transfer->size < 4 ? transfer->size : 4;
    uint32_t base[4] = {0};
    for (uint16_t i = 0; i < transfer->base.count && transfer->base.first != REG_NULL; i++)
        base[i] = (uint32_t)use_scalar(machine, wave, (struct reg){transfer->base.first + i, 1, HALF_NONE},
                                       AS_ADDRESS);
    uint64_t offset = (uint64_t)transfer->offsets[0];
    if (transfer->scalar_offset.kind == OPERAND_REGISTER)
        offset += use_scalar(machine, wave, transfer->scalar_offset.reg, AS_ADDRESS) *
                  (transfer->space == SPACE_SCRATCH ? MAX_LANES : 1);
    if (transfer->space != SPACE_BUFFER)
        return (struct span){(pair_at(base) + offset) & -alignment, transfer->size};
    const struct buffer_resource resource = scalar_buffer_resource(base);
    const uint64_t limit = (uint64_t)resource.records * (resource.stride ? resource.stride : 1);
    offset &= -alignment;
    const uint64_t left = offset < limit ? round_up(limit - offset, alignment) : 0;
    return (struct span){(resource.base & -alignment) + offset,
                         left < transfer->size ? (unsigned)left : transfer->size};
}

static void set_dwords(struct machine *machine, struct wave *wave, struct reg result, const uint8_t *bytes)
{
    for (uint16_t i = 0; i < result.count && result.first != REG_NULL; i++)
        write_scalar(machine, wave, (struct reg){result.first + i, 1, HALF_NONE},
                     (struct scalar){load_dword(bytes + (size_t)4 * i), 0});
}

static uint64_t stored_data(struct machine *machine, struct wave *wave, struct reg reg)
{
    return reg.count ? use_scalar(machine, wave, reg, "data for global memory") : 0;
}

static void change_memory(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                          uint8_t *bytes, unsigned size)
{
    const struct reg *sources = transfer->sources;
    if (transfer->kind == TRANSFER_ATOMIC) {
        const uint64_t operand = stored_data(machine, wave, sources[0]),
                       second = stored_data(machine, wave, sources[1]);
        const struct atomic_site site = {&machine->target, wave->mode, false};
        store_little_endian(
            bytes, atomic_result(transfer, &site, load_little_endian(bytes, size), operand, second), size);
        return;
    }
    for (unsigned at = 0; at < size; at += 4)
        store_dword(bytes + at,
                    (uint32_t)stored_data(machine, wave,
                                          (struct reg){(uint16_t)(sources[0].first + at / 4), 1, HALF_NONE}));
}

/* In the wave's scratch, the dwords of all lanes lie side by side. */
static void move_scratch_dword(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                               uint64_t address, unsigned index)
{
    const uint64_t dword = (address - slot_address(SLOT_SCRATCH) - scratch_offset(machine, wave)) / 4 + index;
    const uint64_t offset = dword / machine->lanes * 4;
    const bool loads = transfer->kind == TRANSFER_LOAD;
    const struct reg reg = {(uint16_t)((loads ? transfer->result : transfer->sources[0]).first + index), 1,
                            HALF_NONE};
    struct scalar data = {0, 0};
    if (offset + 4 > machine->scratch_size) {
        fault_outside(machine, wave, wave_exec(wave), transfer_name(transfer), "the lane's scratch",
                      (int32_t)offset, machine->scratch_size);
    } else {
        uint8_t *bytes = wave->scratch + 2 * (dword % machine->lanes) * machine->scratch_size + offset,
                *unwritten = bytes + machine->scratch_size;
        if (!loads) {
            check_use(machine, wave, reg, wave_exec(wave));
            store_dword(bytes, (uint32_t)read_scalar(wave, reg).value);
            store_dword(unwritten, (uint32_t)read_scalar(wave, reg).unwritten);
            wave->scratch_used = machine->scratch_size;
        }
        data = (struct scalar){load_dword(bytes), load_dword(unwritten)};
    }
    if (loads && transfer->result.first != REG_NULL)
        write_scalar(machine, wave, reg, data);
}

/* Compilers widen loads, so one that starts in a region may end beyond it. */
static void move_span(struct machine *machine, struct wave *wave, const struct transfer *transfer,
                      struct span span)
{
    const struct region *region = region_near(&machine->regions, span.address);
    const bool loads = transfer->kind == TRANSFER_LOAD;
    uint8_t *bytes = span.size ? region_bytes(region, span.address, loads ? 1 : span.size) : NULL;
    uint8_t loaded[4 * MAX_OPERAND_DWORDS] = {0};
    if (bytes) {
        const uint64_t left = region->address + region->size - span.address;
        memcpy(loaded, bytes, left < span.size ? left : span.size);
    } else if (span.size) {
        fault_stray(machine, wave, wave_exec(wave), transfer_name(transfer), span.address);
    }
    if (bytes && !loads)
        change_memory(machine, wave, transfer, bytes, span.size);
    if (transfer->is_signed && transfer->size < 4 && loaded[transfer->size - 1] > INT8_MAX)
        memset(loaded + transfer->size, UINT8_MAX, 4U - transfer->size);
    set_dwords(machine, wave, transfer->result, loaded);
}

void run_scalar_memory(struct machine *machine, struct wave *wave, struct step *step)
{
    const struct transfer *transfer = &step->transfer;
    const struct span span = find_span(machine, wave, transfer);
    if (transfer->space == SPACE_SCRATCH && span.address >> SLOT_BITS == SLOT_SCRATCH) {
        for (unsigned index = 0; index < span.size / 4; index++)
            move_scratch_dword(machine, wave, transfer, span.address, index);
    } else {
        move_span(machine, wave, transfer, span);
    }
    if (step->access_count)
        start_access(machine, wave, step->accesses[0], transfer->result, UINT64_MAX);
}
