#include "sim/races.h"

#include "sim/regions.h"

#define EACH_BYTE UINT32_C(0x01010101)

void races_init(struct races *races, struct arena *arena, uint32_t lds_size)
{
    races->size = lds_size;
    for (unsigned touch = 0; touch < TOUCH_COUNT; touch++) {
        races->last[touch] = ARENA_ARRAY(arena, struct toucher, lds_size / 4 + 1);
        for (unsigned i = 0; i < PHASES; i++)
            races->phases[i].marks[touch] = ARENA_ARRAY(arena, uint8_t, lds_size + sizeof(uint32_t));
    }
}

static void clear(struct phase *phase, uint32_t signals)
{
    for (unsigned touch = 0; touch < TOUCH_COUNT && phase->low < phase->high; touch++)
        memset(phase->marks[touch] + phase->low, 0, phase->high - phase->low);
    phase->signals = signals;
    phase->low = UINT32_MAX;
    phase->high = 0;
    phase->has_writes = false;
}

void races_forget(struct races *races)
{
    for (unsigned i = 0; i < PHASES; i++)
        clear(&races->phases[i], i);
}

/* The bytes with three bits set, in ascending order. */
static uint32_t mark_of(unsigned wave)
{
    static const uint8_t marks[] = {0x07, 0x0b, 0x0d, 0x0e, 0x13, 0x15, 0x16, 0x19, 0x1a, 0x1c, 0x23,
                                    0x25, 0x26, 0x29, 0x2a, 0x2c, 0x31, 0x32, 0x34, 0x38, 0x43, 0x45,
                                    0x46, 0x49, 0x4a, 0x4c, 0x51, 0x52, 0x54, 0x58, 0x61, 0x62};
    return marks[wave] * EACH_BYTE;
}

/* An access comes before this one if its wave gave a signal after it for which this wave has waited. */
void race_check_start(struct race_check *check, struct races *races, const struct wave *wave,
                      struct step *step, enum touch touch)
{
    const uint32_t signals = wave->signals > wave->waits ? wave->waits + 1 : wave->waits;
    *check = (struct race_check){
        races, {step, wave->index}, touch, mark_of(wave->index), .own = &races->phases[signals % PHASES]};
    if (check->own->signals != signals)
        clear(check->own, signals);
    for (const struct phase *phase = races->phases; phase < races->phases + PHASES; phase++) {
        if (phase->signals >= wave->waits && phase->high)
            check->unordered[check->unordered_count++] = phase;
    }
}

static uint32_t changed_bytes(uint32_t bits)
{
    bits |= bits >> 4 & 0x0f * EACH_BYTE;
    bits |= bits >> 2 & 0x03 * EACH_BYTE;
    return ((bits | bits >> 1) & EACH_BYTE) * UINT8_MAX;
}

static bool meets(struct race_check *check, const struct phase *phase, enum touch other, uint32_t address,
                  uint32_t bytes)
{
    const uint32_t others = load_dword(phase->marks[other] + address) & ~check->mark & bytes;
    if (others && !check->has_race) {
        check->has_race = true;
        check->address = address + (uint32_t)__builtin_ctz(others) / 8;
        check->other_touch = other;
        check->other = check->races->last[other][check->address / 4];
    }
    return others;
}

bool race_check_access(struct race_check *check, uint32_t address, unsigned size, uint32_t changed)
{
    const uint32_t bytes = UINT32_MAX >> (32 - 8 * size);
    const enum touch touch = check->touch;
    bool races = false;
    for (unsigned i = 0; i < check->unordered_count; i++) {
        const struct phase *phase = check->unordered[i];
        races |= meets(check, phase, TOUCH_STORE, address,
                       touch == TOUCH_STORE ? changed_bytes(changed) & bytes : bytes);
        races |= touch != TOUCH_LOAD && meets(check, phase, TOUCH_LOAD, address, bytes);
        races |= touch != TOUCH_ATOMIC && meets(check, phase, TOUCH_ATOMIC, address, bytes);
    }
    struct phase *own = check->own;
    uint8_t *marks = own->marks[touch] + address;
    store_dword(marks, load_dword(marks) | (check->mark & bytes));
    own->has_writes |= touch != TOUCH_LOAD;
    own->low = address < own->low ? address : own->low;
    own->high = address + size > own->high ? address + size : own->high;
    check->races->last[touch][address / 4] = check->toucher;
    return races;
}

bool race_check_lone_loads(struct race_check *check, const uint64_t *addresses, uint64_t lanes,
                           uint32_t offset, unsigned size)
{
    bool are_lone = size % 4 == 0;
    for (unsigned i = 0; i < check->unordered_count; i++)
        are_lone &= !check->unordered[i]->has_writes;
    if (!are_lone)
        return false;
    uint8_t *const marks = check->own->marks[TOUCH_LOAD];
    struct toucher *const last = check->races->last[TOUCH_LOAD];
    const struct toucher toucher = check->toucher;
    const uint32_t mark = check->mark, limit = check->races->size;
    struct phase *own = check->own;
    for (uint32_t dword = offset; dword != offset + size; dword += 4) {
        EACH_LANE (lane, lanes) {
            const uint32_t at = (uint32_t)addresses[lane] + dword;
            if ((uint64_t)at + 4 > limit || !(mark & ~load_dword(marks + at)))
                continue;
            store_dword(marks + at, load_dword(marks + at) | mark);
            last[at / 4] = toucher;
            own->low = at < own->low ? at : own->low;
            own->high = at + 4 > own->high ? at + 4 : own->high;
        }
    }
    return true;
}
