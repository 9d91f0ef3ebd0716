/* Loads, stores and atomics, lane by lane. Every byte that a kernel reaches goes through `locate`. The
 * loops are inlined, so that each kind of memory gets its own. */
#include "sim/memory.h"

struct cursor {
    struct region region; /* the last that a lane reached */
    size_t to_unwritten;  /* from a byte of LDS or scratch to its unwritten bits */
};

static void note_stray(struct sweep *sweep, enum memory_space space, uint64_t lane, uint64_t address)
{
    if (!(sweep->stray << (63 - lane))) {
        sweep->stray_space = space;
        sweep->stray_address = address;
    }
    sweep->stray |= lane_bit(lane);
}

/* NULL if any of the bytes is out of bounds. */
ALWAYS_INLINE uint8_t *locate(struct sweep *sweep, struct cursor *cursor, enum memory_space space,
                              uint64_t lane, uint64_t address, unsigned size)
{
    const struct machine *machine = sweep->machine;
    const uint64_t local = (uint32_t)address;
    uint8_t *bytes = NULL;
    if (space == SPACE_LDS && local + size <= sweep->lds_limit) {
        bytes = machine->lds + local;
    } else if (space == SPACE_SCRATCH && local + size <= machine->scratch_size) {
        bytes = sweep->wave->scratch + 2 * lane * machine->scratch_size + local;
    } else if (space == SPACE_GLOBAL && !(bytes = region_bytes(&cursor->region, address, size))) {
        cursor->region = *region_near(&machine->regions, address);
        bytes = region_bytes(&cursor->region, address, size);
    }
    if (!bytes)
        note_stray(sweep, space, lane, address);
    return bytes;
}

static struct cursor cursor_for(const struct sweep *sweep, enum memory_space space)
{
    return (struct cursor){.to_unwritten =
                               space == SPACE_LDS ? sweep->machine->lds_size : sweep->machine->scratch_size};
}

ALWAYS_INLINE void touch(struct sweep *sweep, enum memory_space space, uint64_t lane, const uint8_t *bytes,
                         unsigned size, uint32_t changed)
{
    if (space == SPACE_LDS && sweep->checks_races &&
        race_check_access(&sweep->races, (uint32_t)(bytes - sweep->machine->lds), size, changed))
        sweep->raced |= lane_bit(lane);
}

ALWAYS_INLINE uint32_t load_bytes(const uint8_t *bytes, unsigned size)
{
    return size == 4 ? load_dword(bytes) : size == 2 ? bytes[0] | (uint32_t)bytes[1] << 8 : bytes[0];
}

ALWAYS_INLINE void store_bytes(uint8_t *bytes, uint32_t value, unsigned size)
{
    if (size == 4) {
        store_dword(bytes, value);
        return;
    }
    bytes[size - 1] = (uint8_t)(value >> 8);
    bytes[0] = (uint8_t)value;
}

/* Whether whole bytes are written, and the others not at all. */
static bool is_padding(uint32_t unwritten, unsigned size)
{
    return unwritten == (unwritten & 0x01010101) * UINT8_MAX && unwritten != UINT32_MAX >> (32 - 8 * size);
}

static uint32_t extended(const struct transfer *transfer, uint32_t value)
{
    const uint32_t sign = transfer->is_signed ? 1U << (8 * transfer->size - 1) : 0;
    return (value ^ sign) - sign;
}

static void put_narrow(struct sweep *sweep, unsigned row, uint64_t lane, uint32_t value, uint32_t unwritten)
{
    const struct transfer *transfer = sweep->transfer;
    const unsigned shift = transfer->half == HALF_HIGH ? 16 : 0;
    const uint32_t filled = transfer->half ? (uint32_t)UINT16_MAX << shift : UINT32_MAX;
    const uint32_t kept = transfer->clears_other_half ? 0 : ~filled;
    uint32_t *dword = &sweep->wave->vectors[row][lane];
    const bool is_padded = !unwritten || is_padding(unwritten, transfer->size);
    const uint32_t doubted = unwritten_bits(sweep->wave, row, lane);
    const bool is_uncertain = transfer->may_keep_other_half && sweep->machine->tracks_unwritten;
    unwritten = (is_uncertain ? (*dword | doubted) & ~filled : doubted & kept) |
                (extended(transfer, unwritten) << shift & filled);
    *dword = (*dword & kept) | (extended(transfer, value) << shift & filled);
    mark_unwritten(sweep->wave, row, lane, unwritten, is_padded && !is_uncertain);
}

/* The usual load, made quick: all lanes, within one region or LDS, and nothing unwritten. False for any
 * other. */
ALWAYS_INLINE bool gather_dwords(struct sweep *sweep, const struct portion *portion, enum memory_space space)
{
    const struct machine *machine = sweep->machine;
    const struct region region = space == SPACE_LDS
                                     ? (struct region){0, sweep->lds_limit, .bytes = machine->lds}
                                     : *region_near(&machine->regions, sweep->addresses[0]);
    const uint64_t shift = portion->offset - region.address, last = region.size - portion->size;
    const uint64_t *addresses = sweep->addresses;
    uint64_t signs = last;
    for (size_t first = 0; first < machine->lanes; first += 32) {
        for (size_t lane = 0; lane < 32; lane++)
            signs |= (addresses[first + lane] + shift) | (last - shift - addresses[first + lane]);
    }
    if (signs >> 63)
        return false;
    const size_t lanes = machine->lanes, to_unwritten = machine->lds_size;
    uint32_t unwritten = 0;
    for (unsigned at = 0, row = portion->result_row; at < portion->size; at += 4, row++) {
        uint32_t *values = sweep->wave->vectors[row];
        mark_written(sweep->wave, row, portion->lanes);
#pragma GCC unroll 4
        for (size_t lane = 0; lane < lanes; lane++) {
            const uint8_t *bytes = region.bytes + (addresses[lane] + (shift + at));
            unwritten |= space == SPACE_LDS ? load_dword(bytes + to_unwritten) : 0;
            values[lane] = load_dword(bytes);
        }
    }
    return !unwritten;
}

/* `size` is that of each dword's part: 4 unless there is only one. */
ALWAYS_INLINE void load_lanes(struct sweep *sweep, const struct portion *portion, enum memory_space space,
                              unsigned size)
{
    struct wave *wave = sweep->wave;
    struct cursor cursor = cursor_for(sweep, space);
    const bool is_tracked = space != SPACE_GLOBAL && sweep->machine->tracks_unwritten;
    const bool may_race = space == SPACE_LDS && sweep->checks_races &&
                          !race_check_lone_loads(&sweep->races, sweep->addresses, portion->lanes,
                                                 portion->offset, portion->size);
    if (size == 4 && space != SPACE_SCRATCH && !may_race && portion->lanes == wave->all_lanes &&
        gather_dwords(sweep, portion, space))
        return;
    for (unsigned at = 0, row = portion->result_row; at < portion->size; at += size, row++) {
        const uint32_t offset = portion->offset + at;
        if (size == 4)
            mark_written(wave, row, portion->lanes);
        EACH_LANE (lane, portion->lanes) {
            const uint8_t *bytes = locate(sweep, &cursor, space, lane, sweep->addresses[lane] + offset, size);
            uint32_t value = 0, unwritten = 0;
            if (bytes) {
                if (may_race)
                    touch(sweep, space, lane, bytes, size, 0);
                value = load_bytes(bytes, size);
                unwritten = is_tracked ? load_bytes(bytes + cursor.to_unwritten, size) : 0;
            }
            if (size < 4) {
                put_narrow(sweep, row, lane, value, unwritten);
                continue;
            }
            wave->vectors[row][lane] = value;
            if (unwritten)
                mark_unwritten(wave, row, lane, unwritten, is_padding(unwritten, size));
        }
    }
}

ALWAYS_INLINE void put_bytes(struct sweep *sweep, const struct cursor *cursor, enum memory_space space,
                             uint64_t lane, uint8_t *bytes, unsigned size, uint32_t value, uint32_t unwritten)
{
    touch(sweep, space, lane, bytes, size, value ^ load_bytes(bytes, size));
    store_bytes(bytes, value, size);
    if (space == SPACE_GLOBAL)
        return;
    store_bytes(bytes + cursor->to_unwritten, unwritten, size);
    const size_t end = space == SPACE_SCRATCH
                           ? (size_t)(bytes - sweep->wave->scratch) - 2 * lane * cursor->to_unwritten + size
                           : 0;
    if (end > sweep->wave->scratch_used)
        sweep->wave->scratch_used = (uint32_t)end;
}

ALWAYS_INLINE void store_lanes(struct sweep *sweep, const struct portion *portion, enum memory_space space,
                               unsigned size)
{
    const struct wave *wave = sweep->wave;
    struct cursor cursor = cursor_for(sweep, space);
    const unsigned shift = sweep->transfer->half == HALF_HIGH ? 16 : 0;
    const uint32_t stored = UINT32_MAX >> (32 - 8 * size);
    for (unsigned at = 0, row = portion->source_row; at < portion->size; at += size, row++) {
        EACH_LANE (lane, portion->lanes) {
            uint8_t *bytes =
                locate(sweep, &cursor, space, lane, sweep->addresses[lane] + portion->offset + at, size);
            const uint32_t unwritten = unwritten_bits(wave, row, lane) >> shift & stored;
            if (space == SPACE_GLOBAL && unwritten &&
                (unwritten == stored || !(wave->doubts[row].padded >> lane & 1)))
                sweep->unwritten |= lane_bit(lane);
            if (bytes)
                put_bytes(sweep, &cursor, space, lane, bytes, size, wave->vectors[row][lane] >> shift,
                          unwritten);
        }
    }
}

ALWAYS_INLINE void move_in(struct sweep *sweep, const struct portion *portion, enum memory_space space)
{
    const bool loads = sweep->transfer->kind == TRANSFER_LOAD;
    if (portion->size < 4 && loads)
        load_lanes(sweep, portion, space, portion->size == 1 ? 1 : 2);
    else if (portion->size < 4)
        store_lanes(sweep, portion, space, portion->size == 1 ? 1 : 2);
    else if (loads)
        load_lanes(sweep, portion, space, 4);
    else
        store_lanes(sweep, portion, space, 4);
}

static struct scalar lane_value(const struct wave *wave, unsigned row, unsigned dwords, uint64_t lane)
{
    struct scalar scalar = {0, 0};
    for (unsigned i = 0; i < dwords && i < 2; i++) {
        scalar.value |= (uint64_t)wave->vectors[row + i][lane] << 32 * i;
        scalar.unwritten |= (uint64_t)unwritten_bits(wave, row + i, lane) << 32 * i;
    }
    return scalar;
}

/* Returns what was there. */
static struct scalar apply_atomic(struct sweep *sweep, const struct portion *portion, uint64_t lane,
                                  struct scalar operand, struct scalar second)
{
    const enum memory_space space = portion->space;
    struct cursor cursor = cursor_for(sweep, space);
    struct scalar old = {0, 0};
    uint8_t *bytes =
        locate(sweep, &cursor, space, lane, sweep->addresses[lane] + portion->offset, portion->size);
    if (space == SPACE_GLOBAL && (operand.unwritten || second.unwritten))
        sweep->unwritten |= lane_bit(lane);
    for (unsigned at = 0; bytes && at < portion->size; at += 4) {
        old.value |= (uint64_t)load_dword(bytes + at) << 8 * at;
        old.unwritten |=
            space == SPACE_GLOBAL ? 0 : (uint64_t)load_dword(bytes + cursor.to_unwritten + at) << 8 * at;
    }
    const struct atomic_site site = {&sweep->machine->target, sweep->wave->mode, space == SPACE_LDS};
    const uint64_t value = atomic_result(sweep->transfer, &site, old.value, operand.value, second.value);
    const enum action action = sweep->transfer->action;
    const uint64_t unwritten =
        action == DOES_ATOMIC_SWAP  ? operand.unwritten
        : action == DOES_ATOMIC_AND ? (old.unwritten & operand.value) | operand.unwritten
        : action == DOES_ATOMIC_OR  ? (old.unwritten & ~operand.value) | operand.unwritten
        : action == DOES_ATOMIC_MSKOR
            ? (old.unwritten & ~operand.value) | operand.unwritten | second.unwritten
        : old.unwritten | operand.unwritten | second.unwritten ? UINT64_MAX
                                                               : 0;
    for (unsigned at = 0; bytes && at < portion->size; at += 4)
        put_bytes(sweep, &cursor, space, lane, bytes + at, 4, (uint32_t)(value >> 8 * at),
                  (uint32_t)(unwritten >> 8 * at));
    return old;
}

/* Without an operand, it counts the lanes that are on, once for them all. */
static void update_lanes(struct sweep *sweep, const struct portion *portion)
{
    struct wave *wave = sweep->wave;
    const struct transfer *transfer = sweep->transfer;
    const struct reg second = transfer->sources[1];
    const unsigned dwords = portion->size / 4;
    struct scalar old = {0, 0};
    EACH_LANE (lane, portion->lanes) {
        if (transfer->sources[0].count)
            old = apply_atomic(
                sweep, portion, lane, lane_value(wave, portion->source_row, dwords, lane),
                lane_value(wave, second.first - REG_V0, transfer->pieces == 1 ? second.count : 0, lane));
        else if (lane_bit(lane) == (portion->lanes & -portion->lanes))
            old = apply_atomic(sweep, portion, lane,
                               (struct scalar){(uint64_t)__builtin_popcountll(portion->lanes), 0}, old);
        for (unsigned i = 0; transfer->result.count && i < dwords && i < 2; i++) {
            wave->vectors[portion->result_row + i][lane] = (uint32_t)(old.value >> 32 * i);
            mark_unwritten(wave, portion->result_row + i, lane, (uint32_t)(old.unwritten >> 32 * i), false);
        }
    }
}

void move_data(struct sweep *sweep, struct portion portion)
{
    static const enum touch touches[] = {
        [TRANSFER_LOAD] = TOUCH_LOAD, [TRANSFER_STORE] = TOUCH_STORE, [TRANSFER_ATOMIC] = TOUCH_ATOMIC};
    struct machine *machine = sweep->machine;
    if (!portion.lanes)
        return;
    if (portion.space == SPACE_LDS && machine->races.size && !sweep->checks_races &&
        !machine->step->loads_a_guess) {
        race_check_start(&sweep->races, &machine->races, sweep->wave, machine->step,
                         touches[sweep->transfer->kind]);
        sweep->checks_races = true;
    }
    if (sweep->transfer->kind == TRANSFER_ATOMIC)
        update_lanes(sweep, &portion);
    else if (portion.space == SPACE_GLOBAL)
        move_in(sweep, &portion, SPACE_GLOBAL);
    else if (portion.space == SPACE_LDS)
        move_in(sweep, &portion, SPACE_LDS);
    else
        move_in(sweep, &portion, SPACE_SCRATCH);
}

void load_zeros(struct sweep *sweep, struct portion portion)
{
    for (unsigned at = 0, row = portion.result_row; sweep->transfer->result.count && at < portion.size;
         at += 4, row++) {
        EACH_LANE (lane, portion.lanes) {
            if (portion.size < 4) {
                put_narrow(sweep, row, lane, 0, 0);
            } else {
                sweep->wave->vectors[row][lane] = 0;
                mark_written(sweep->wave, row, lane_bit(lane));
            }
        }
    }
}

static void report_race(struct sweep *sweep)
{
    static const char *const names[] = {
        [TOUCH_LOAD] = "load", [TOUCH_STORE] = "store", [TOUCH_ATOMIC] = "atomic"};
    struct machine *machine = sweep->machine;
    const struct race_check *race = &sweep->races;
    if (fault(machine, sweep->wave, RUN_RACE, sweep->raced,
              "%s races with another wave's %s at byte %u of LDS", names[race->touch],
              names[race->other_touch], race->address) &&
        race->other.step && race->other.wave != sweep->wave->index)
        diag_note(machine->diags, step_where(machine, race->other.step),
                  "wave %u made that %s here, and no barrier lies between", race->other.wave,
                  names[race->other_touch]);
}

void report_faults(struct sweep *sweep)
{
    struct machine *machine = sweep->machine;
    const char *access = transfer_name(sweep->transfer);
    const int32_t offset = (int32_t)sweep->stray_address;
    if (sweep->stray && sweep->stray_space == SPACE_GLOBAL)
        fault_stray(machine, sweep->wave, sweep->stray, access, sweep->stray_address);
    else if (sweep->stray && sweep->stray_space == SPACE_SCRATCH)
        fault_outside(machine, sweep->wave, sweep->stray, access, "the lane's scratch", offset,
                      machine->scratch_size);
    else if (sweep->stray)
        fault_outside(machine, sweep->wave, sweep->stray, access,
                      sweep->lds_limit < machine->lds_size ? "the LDS that m0 allows" : "LDS", offset,
                      sweep->lds_limit);
    if (sweep->unwritten)
        fault_unwritten(machine, sweep->wave, sweep->unwritten, sweep->transfer->sources[0],
                        "data for global memory");
    if (sweep->raced)
        report_race(sweep);
}
