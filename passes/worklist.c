#include "passes/worklist.h"

static uint32_t rank(const struct worklist *list, uint32_t block)
{
    return list->direction == FORWARD ? block : list->count - 1 - block;
}

struct worklist worklist_new(const struct function *function, enum direction direction)
{
    uint32_t count = function->blocks.count;
    struct worklist list = {ARENA_ARRAY(function->arena, uint64_t, count / 64 + 1), count, 0, direction};
    for (uint32_t block = 0; block < count; block++)
        worklist_add(&list, block);
    return list;
}

/* Going back at once settles a loop before the code after it is visited. */
void worklist_add(struct worklist *list, uint32_t block)
{
    uint32_t at = rank(list, block);
    list->waiting[at / 64] |= UINT64_C(1) << at % 64;
    list->position = at / 64 < list->position ? at / 64 : list->position;
}

bool worklist_take(struct worklist *list, uint32_t *block)
{
    for (; list->position <= list->count / 64; list->position++) {
        uint64_t *word = &list->waiting[list->position];
        if (*word) {
            *block = rank(list, list->position * 64 + (uint32_t)__builtin_ctzll(*word));
            *word &= *word - 1;
            return true;
        }
    }
    return false;
}
