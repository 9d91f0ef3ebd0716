#include "passes/flow/worklist.h"

static uint32_t rank(const struct worklist *list, uint32_t block)
{
    return list->direction == FORWARD ? block : list->count - 1 - block;
}

struct worklist worklist_new(const struct function *function, enum direction direction)
{
    uint32_t count = function->blocks.count;
    struct worklist list = {ARENA_ARRAY(function->arena, uint64_t, count / 64 + 1), count, 0, count,
                            direction};
    for (uint32_t block = 0; block < count; block++)
        worklist_add(&list, block);
    return list;
}

void worklist_add(struct worklist *list, uint32_t block)
{
    uint32_t at = rank(list, block);
    list->waiting[at / 64] |= UINT64_C(1) << at % 64;
    list->next_sweep = at < list->position && at < list->next_sweep ? at : list->next_sweep;
}

static bool take_ahead(struct worklist *list, uint32_t *block)
{
    for (uint32_t at = list->position; at < list->count; at = (at / 64 + 1) * 64) {
        uint64_t ahead = list->waiting[at / 64] >> at % 64;
        if (ahead) {
            at += (uint32_t)__builtin_ctzll(ahead);
            list->waiting[at / 64] &= ~(UINT64_C(1) << at % 64);
            list->position = at + 1;
            *block = rank(list, at);
            return true;
        }
    }
    return false;
}

bool worklist_take(struct worklist *list, uint32_t *block)
{
    if (take_ahead(list, block))
        return true;
    list->position = list->next_sweep;
    list->next_sweep = list->count;
    return take_ahead(list, block);
}
