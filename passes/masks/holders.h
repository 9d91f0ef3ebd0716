/* Numbers for all that can hold a mask or a lane's value. */
#ifndef PASSES_MASKS_HOLDERS_H
#define PASSES_MASKS_HOLDERS_H

#include "passes/flow/function.h"

/* A holder is a register, or one of these. */
enum {
    HOLDER_KILLED = 200, /* numbers that no register has */
    HOLDER_OUTER,
    HOLDER_CALLS,
    FIRST_SLOT_HOLDER = REG_COUNT,
};

/* A mask's place is a scalar holder, a scalar condition, or one lane of a VGPR or stack slot. */
enum {
    FIRST_CONDITION_PLACE = REG_V0,
    MAX_CONDITIONS = 64,
    FIRST_LANE_PLACE = FIRST_SLOT_HOLDER,
    LANE_PLACES = 64,
};

static inline bool is_condition_place(uint32_t place)
{
    return place >= FIRST_CONDITION_PLACE && place < FIRST_LANE_PLACE;
}

static inline uint32_t lane_place(unsigned holder, unsigned lane)
{
    return FIRST_LANE_PLACE + holder * LANE_PLACES + lane;
}

static inline unsigned place_holder(uint32_t place)
{
    return place < FIRST_LANE_PLACE ? place : (place - FIRST_LANE_PLACE) / LANE_PLACES;
}

static inline unsigned place_lane(uint32_t place)
{
    return (place - FIRST_LANE_PLACE) % LANE_PLACES;
}

static inline unsigned slot_holder(const struct function *function, const struct node *access, unsigned dword)
{
    return FIRST_SLOT_HOLDER + slot_number(function, access, dword);
}

#endif
