/* Growable arrays in an arena. A zeroed vector is empty; growing may move the elements. */
#ifndef BASE_VEC_H
#define BASE_VEC_H

#include <stdint.h>

#include "base/arena.h"

#define VEC(type)                                                                                            \
    struct {                                                                                                 \
        type *at;                                                                                            \
        uint32_t count, capacity;                                                                            \
    }

void *vec_grow(struct arena *arena, void *elements, uint32_t *capacity, size_t needed, size_t element_size);

#define VEC_RESERVE(arena, vec, needed)                                                                      \
    ((size_t)(needed) > (vec)->capacity                                                                      \
         ? (void)((vec)->at = vec_grow(arena, (vec)->at, &(vec)->capacity, needed, sizeof *(vec)->at))       \
         : (void)0)

/* The address of a new, uninitialised last element. */
#define VEC_PUSH(arena, vec) (VEC_RESERVE(arena, vec, (size_t)(vec)->count + 1), &(vec)->at[(vec)->count++])
#define VEC_LAST(vec) (&(vec)->at[(vec)->count - 1])

/* `element` points at each element in turn. The body must not grow the vector. */
#define VEC_EACH(element, vec)                                                                               \
    for (__typeof__((vec)->at + 0) element = (vec)->at; (element) && (element) < (vec)->at + (vec)->count;   \
         (element)++)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

#endif
