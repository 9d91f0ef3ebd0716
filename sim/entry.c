/* What a wave holds at its first instruction. Whatever the descriptor does not ask for is unwritten. */
#include "base/round.h"
#include "isa/semantics/buffers.h"
#include "program/kernel/preset.h"
#include "sim/machine.h"

enum { WAVE_SCRATCH_ALIGNMENT = 1024, PACKED_ID_BITS = 10 };

static uint8_t unwritten_byte(const struct machine *machine)
{
    return machine->tracks_unwritten ? UINT8_MAX : 0;
}

static void clear_rows(const struct machine *machine, struct wave *wave, unsigned first, unsigned count)
{
    memset(wave->vectors[first], 0, count * sizeof(lane_row));
    if (!machine->tracks_unwritten)
        return;
    memset(wave->unwritten[first], UINT8_MAX, count * sizeof(lane_row));
    for (unsigned row = first; row < first + count; row++)
        wave->doubts[row] = (struct doubt){.lanes = wave->all_lanes};
}

static void clear_scratch(const struct machine *machine, struct wave *wave)
{
    for (size_t lane = 0; wave->scratch_used && lane < machine->lanes; lane++) {
        uint8_t *bytes = wave->scratch + 2 * lane * machine->scratch_size;
        memset(bytes, 0, wave->scratch_used);
        memset(bytes + machine->scratch_size, unwritten_byte(machine), wave->scratch_used);
    }
    wave->scratch_used = 0;
}

struct wave *new_wave(struct machine *machine, unsigned index)
{
    struct wave *wave = ARENA_NEW(machine->arena, struct wave);
    wave->index = index;
    wave->all_lanes = UINT64_MAX >> (MAX_LANES - machine->lanes);
    wave->scratch = arena_alloc(machine->arena, 2 * (size_t)machine->scratch_size * machine->lanes + 1);
    wave->scratch_used = machine->scratch_size;
    clear_rows(machine, wave, 0, VECTOR_ROWS);
    return wave;
}

uint32_t scratch_offset(const struct machine *machine, const struct wave *wave)
{
    return wave->index *
           (uint32_t)round_up((uint64_t)machine->scratch_size * machine->lanes, WAVE_SCRATCH_ALIGNMENT);
}

static uint32_t dword_of(uint64_t value, unsigned dword)
{
    return (uint32_t)(dword ? value >> 32 : value);
}

static uint32_t preloaded_dword(const struct machine *machine, unsigned dword)
{
    const struct region *segment = &machine->regions.slots.at[SLOT_KERNARG];
    const uint64_t offset = 4 * ((uint64_t)kernel_field(&machine->kernel, KD_PRELOAD_OFFSET) + dword);
    uint8_t bytes[4] = {0};
    for (unsigned i = 0; i < sizeof bytes && offset + i < segment->size; i++)
        bytes[i] = segment->bytes[offset + i];
    return load_dword(bytes);
}

static uint32_t preset_value(const struct machine *machine, const struct wave *wave,
                             enum descriptor_field field, unsigned dword)
{
    switch (field) {
    case KD_PRIVATE_SEGMENT_BUFFER:
        return scratch_resource_dword(&machine->target, slot_address(SLOT_SCRATCH), dword);
    case KD_DISPATCH_PTR:
        return dword_of(slot_address(SLOT_PACKET), dword);
    case KD_QUEUE_PTR:
        return dword_of(slot_address(SLOT_QUEUE), dword);
    case KD_KERNARG_SEGMENT_PTR:
        return dword_of(slot_address(SLOT_KERNARG), dword);
    case KD_FLAT_SCRATCH_INIT:
        if (target_has(&machine->target, FEATURE_FLAT_SCRATCH_OFFSET))
            return dword ? machine->scratch_size : 0;
        return dword_of(slot_address(SLOT_SCRATCH), dword);
    case KD_PRIVATE_SEGMENT_SIZE_SGPR:
        return (uint32_t)round_up(machine->scratch_size, 4);
    case KD_PRELOAD_LENGTH:
        return preloaded_dword(machine, dword);
    case KD_WORKGROUP_ID_X:
    case KD_WORKGROUP_ID_Y:
    case KD_WORKGROUP_ID_Z:
        return machine->group[field - KD_WORKGROUP_ID_X];
    case KD_WORKGROUP_INFO:
        return (uint32_t)!wave->index << 31 |
               (target_has(&machine->target, FEATURE_WAVE32) ? wave->index << 20 : 0) | wave->index << 6 |
               machine->wave_count;
    case KD_PRIVATE_SEGMENT_WAVEFRONT_OFFSET:
        return scratch_offset(machine, wave);
    default:
        return 0;
    }
}

static void set_scalars(struct machine *machine, struct wave *wave, unsigned first, unsigned count,
                        uint64_t value)
{
    write_scalar(machine, wave, (struct reg){(uint16_t)first, (uint8_t)count, HALF_NONE},
                 (struct scalar){value, 0});
}

static void start_scalars(struct machine *machine, struct wave *wave, const struct presets *presets)
{
    enum { TTMP_GROUP_YZ = 7, TTMP_WAVE = 8, TTMP_GROUP_X = 9, WAVE_SHIFT = 25, HAS_YZ = 1 << 30 };
    memset(wave->scalars, 0, sizeof wave->scalars);
    memset(wave->unwritten_scalars, unwritten_byte(machine), sizeof wave->unwritten_scalars);
    wave->unwritten_scalars[REG_SCC] &= 1;
    for (unsigned reg = 0; reg < PRESET_SGPRS; reg++) {
        const struct preset *preset = &presets->sgprs[reg];
        if (preset->field != KD_FIELD_COUNT)
            set_scalars(machine, wave, reg, 1,
                        preset_value(machine, wave, preset->field, reg - preset->first));
    }
    if (target_has(&machine->target, FEATURE_IDS_IN_TRAP_REGISTERS)) {
        set_scalars(machine, wave, REG_TTMP0 + TTMP_GROUP_X, 1, machine->group[0]);
        set_scalars(machine, wave, REG_TTMP0 + TTMP_GROUP_YZ, 1, machine->group[1] | machine->group[2] << 16);
        set_scalars(machine, wave, REG_TTMP0 + TTMP_WAVE, 1, HAS_YZ | wave->index << WAVE_SHIFT);
    }
    if (target_has(&machine->target, FEATURE_ARCHITECTED_SCRATCH))
        set_scalars(machine, wave, REG_FLAT_SCRATCH_LO, 2,
                    slot_address(SLOT_SCRATCH) + scratch_offset(machine, wave));
    const unsigned left = machine->group_size - wave->index * machine->lanes;
    set_scalars(machine, wave, REG_EXEC_LO, 2, left < machine->lanes ? lane_bit(left) - 1 : wave->all_lanes);
}

static void start_vectors(const struct machine *machine, struct wave *wave, unsigned axes)
{
    const bool is_packed = target_has(&machine->target, FEATURE_PACKED_WORKITEM_IDS);
    clear_rows(machine, wave, 0, machine->rows_used[0] > AXES ? machine->rows_used[0] : AXES);
    clear_rows(machine, wave, FILE_ROWS, machine->rows_used[1]);
    for (unsigned axis = 0, below = 1; axis < axes && axis < AXES; below *= machine->block[axis++]) {
        const unsigned row = is_packed ? 0 : axis, shift = is_packed ? axis * PACKED_ID_BITS : 0;
        EACH_LANE (lane, wave_exec(wave))
            wave->vectors[row][lane] |=
                (wave->index * machine->lanes + (uint32_t)lane) / below % machine->block[axis] << shift;
        mark_written(wave, row, wave_exec(wave));
    }
}

static uint32_t entry_mode(const struct kernel_info *kernel)
{
    static const struct {
        enum descriptor_field field;
        uint32_t bits;
    } parts[] = {{KD_ROUND_MODE_32, MODE_ROUND_32},     {KD_ROUND_MODE_16_64, MODE_ROUND_16_64},
                 {KD_DENORM_MODE_32, MODE_DENORM_32},   {KD_DENORM_MODE_16_64, MODE_DENORM_16_64},
                 {KD_DX10_CLAMP, MODE_DX10_CLAMP},      {KD_IEEE_MODE, MODE_IEEE},
                 {KD_FP16_OVERFLOW, MODE_FP16_OVERFLOW}};
    uint32_t mode = 0;
    for (unsigned i = 0; i < COUNT_OF(parts); i++)
        mode |=
            (uint32_t)kernel_field(kernel, parts[i].field) << __builtin_ctz(parts[i].bits) & parts[i].bits;
    return mode;
}

void start_group(struct machine *machine, struct step *first)
{
    const struct presets presets = presets_of(&machine->kernel);
    const uint32_t mode = entry_mode(&machine->kernel);
    const unsigned axes = 1 + (unsigned)kernel_field(&machine->kernel, KD_WORKITEM_ID);
    memset(machine->lds, 0, machine->lds_size);
    memset(machine->lds + machine->lds_size, unwritten_byte(machine), machine->lds_size);
    races_forget(&machine->races);
    for (unsigned i = 0; i < machine->wave_count; i++) {
        struct wave *wave = machine->waves[i];
        wave->step = first;
        wave->mode = mode;
        wave->instructions = wave->signals = wave->waits = 0;
        await_counts(wave, (struct counts){{0}});
        start_scalars(machine, wave, &presets);
        start_vectors(machine, wave, axes);
        clear_scratch(machine, wave);
    }
}
