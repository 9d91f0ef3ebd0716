#include "passes/masks/slot_seats.h"

#include "passes/masks/steps.h"

/* The blocks from a slot's first access to its last, with every loop around them. */
struct stay {
    uint32_t slot, first, last;
    uint32_t next_to_leave; /* 1 + another stay with that last block, or 0 */
};

struct stays {
    VEC(struct stay) all; /* by their first blocks */
};

static struct stays find_stays(const struct masks *masks)
{
    const struct function *function = masks->function;
    struct stays stays = {0};
    uint32_t *stay_of = ARENA_ARRAY(function->arena, uint32_t, function->slot_count), first = 0, last = 0;
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (block > last) {
            first = block;
            last = masks->steps->loops[block].last ? masks->steps->loops[block].last : block;
        }
        EACH_NODE (node, function, &function->blocks.at[block]) {
            const struct operand *data = node->has_slot ? node_operand(node, WORD_VDATA) : NULL;
            for (unsigned dword = 0; data && dword < data->reg.count; dword++) {
                const uint32_t slot = slot_number(function, node, dword);
                if (!stay_of[slot]) {
                    *VEC_PUSH(function->arena, &stays.all) = (struct stay){.slot = slot, .first = first};
                    stay_of[slot] = stays.all.count;
                }
                stays.all.at[stay_of[slot] - 1].last = last;
            }
        }
    }
    return stays;
}

static void assign_seats(const struct function *function, struct stays *stays, struct slot_seats *seats)
{
    uint32_t *first_to_leave = ARENA_ARRAY(function->arena, uint32_t, function->blocks.count), block = 0;
    VEC(uint32_t) vacant = {0};
    VEC_EACH (stay, &stays->all) {
        for (; block < stay->first; block++) {
            for (uint32_t left = first_to_leave[block]; left; left = stays->all.at[left - 1].next_to_leave)
                *VEC_PUSH(function->arena, &vacant) = seats->of_slot[stays->all.at[left - 1].slot];
        }
        seats->of_slot[stay->slot] = vacant.count ? vacant.at[--vacant.count] : seats->count++;
        stay->next_to_leave = first_to_leave[stay->last];
        first_to_leave[stay->last] = 1 + (uint32_t)(stay - stays->all.at);
    }
}

const struct slot_seats *slot_seats(struct masks *masks)
{
    if (masks->slot_seats)
        return masks->slot_seats;
    const struct function *function = masks->function;
    struct slot_seats *seats = masks->slot_seats = ARENA_NEW(function->arena, struct slot_seats);
    seats->count = UNTOUCHED_SEAT + 1;
    seats->of_slot = ARENA_ARRAY(function->arena, uint32_t, function->slot_count);
    struct stays stays = find_stays(masks);
    assign_seats(function, &stays, seats);
    const size_t total = (size_t)function->blocks.count * seats->count;
    if (!spend(masks, total / 8))
        return seats;
    seats->tenants = ARENA_ARRAY(function->arena, uint32_t, total);
    VEC_EACH (stay, &stays.all) {
        for (size_t block = stay->first; block <= stay->last; block++)
            seats->tenants[block * seats->count + seats->of_slot[stay->slot]] = 1 + stay->slot;
    }
    return seats;
}
