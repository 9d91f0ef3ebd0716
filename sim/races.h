/* run-race: which waves have touched each byte of LDS since they were last ordered by a barrier.
 *
 * A wave's mark is a byte with three of its bits set, and a set of waves is the union of their marks. No mark
 * contains another, so a set has a bit outside a wave's mark just if it has another wave. */
#ifndef SIM_RACES_H
#define SIM_RACES_H

#include "base/arena.h"
#include "sim/wave.h"

enum touch { TOUCH_LOAD, TOUCH_STORE, TOUCH_ATOMIC, TOUCH_COUNT };

/* The accesses that waves made after giving so many signals. With a barrier in two steps, three can matter.
 */
struct phase {
    uint32_t signals;
    uint32_t low, high; /* no byte outside these is marked */
    bool has_writes;
    uint8_t *marks[TOUCH_COUNT];
};

enum { PHASES = 3 };

struct races {
    struct phase phases[PHASES];
    uint32_t size; /* 0 if races are not looked for */
    /* By dword, for a note. */
    struct toucher {
        struct step *step;
        unsigned wave;
    } * last[TOUCH_COUNT];
};

/* One instruction's view. */
struct race_check {
    struct races *races;
    struct toucher toucher;
    enum touch touch;
    uint32_t mark; /* in each of four bytes */
    struct phase *own;
    const struct phase *unordered[PHASES];
    unsigned unordered_count;
    /* The first race found. */
    bool has_race;
    uint32_t address;
    enum touch other_touch;
    struct toucher other;
};

void races_init(struct races *races, struct arena *arena, uint32_t lds_size);
void races_forget(struct races *races);

void race_check_start(struct race_check *check, struct races *races, const struct wave *wave,
                      struct step *step, enum touch touch);
/* Records an access of at most four bytes, and returns whether it races. `changed` has the bits that a store
 * changes. */
bool race_check_access(struct race_check *check, uint32_t address, unsigned size, uint32_t changed);
/* Records the loads of whole dwords by all these lanes at once, if no write can race with them; or returns
 * false. */
bool race_check_lone_loads(struct race_check *check, const uint64_t *addresses, uint64_t lanes,
                           uint32_t offset, unsigned size);

#endif
