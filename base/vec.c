#include "base/vec.h"

void *vec_grow(struct arena *arena, void *elements, uint32_t *capacity, size_t needed, size_t element_size)
{
    size_t grown = *capacity ? 2 * (size_t)*capacity : 8;
    if (grown < needed || grown > UINT32_MAX)
        grown = needed;
    if (grown > UINT32_MAX)
        arena_exhausted(arena);
    elements = arena_resize(arena, elements, grown * element_size);
    *capacity = (uint32_t)grown;
    return elements;
}
