/* Memory that belongs to one job and is released all at once.
 *
 * Allocation never returns NULL: on failure it jumps to `on_exhaustion`, which the pipeline sets. Nothing
 * leaks on that path, because every block is owned here. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

enum { HUGE_PAGE = 2 << 20 };

struct arena {
    char *next, *end; /* the free part of the current chunk */
    struct arena_block *blocks;
    size_t chunk_bytes; /* of all chunks so far */
    jmp_buf *on_exhaustion;
};

static inline size_t arena_rounded(size_t size)
{
    return (size + 7) & ~(size_t)7;
}

void *arena_alloc_slow(struct arena *arena, size_t size);

/* Uninitialised memory, aligned to 8 bytes. */
static inline void *arena_alloc(struct arena *arena, size_t size)
{
    size_t rounded = arena_rounded(size);
    if (rounded >= (size_t)(arena->end - arena->next))
        return arena_alloc_slow(arena, size);
    void *memory = arena->next;
    arena->next += rounded;
    return memory;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size);
void *arena_copy(struct arena *arena, const void *data, size_t size);
char *arena_string(struct arena *arena, const char *text, size_t length);
char *arena_lower_case(struct arena *arena, const char *text, size_t length);
char *arena_format(struct arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

#define ARENA_NEW(arena, type) ((type *)arena_zeroed(arena, 1, sizeof(type)))
#define ARENA_ARRAY(arena, type, count) ((type *)arena_zeroed(arena, count, sizeof(type)))

/* A block that can grow, or be released early. `block` is NULL or an earlier result. */
void *arena_resize(struct arena *arena, void *block, size_t size);
void arena_release(struct arena *arena, void *block);
void *arena_zeroed_block(struct arena *arena, size_t count, size_t size);
/* The block's first `size` bytes will not be read again, and may leave memory. */
void arena_discard(void *block, size_t size);

/* As ARENA_ARRAY, but it can be released. */
#define ARENA_BLOCK(arena, type, count) ((type *)arena_zeroed_block(arena, count, sizeof(type)))

/* For a library's allocation failure, which ends the job like one of ours. */
_Noreturn void arena_exhausted(struct arena *arena);
/* Runs `body`, and returns false if the arena ran out meanwhile. This lets the caller free what a library
 * holds before it calls `arena_exhausted`. */
bool arena_try(struct arena *arena, void (*body)(void *context), void *context);

/* Short-lived memory, freed by `arena_reset` or else with its parent. */
struct arena *arena_child(struct arena *parent);
/* Releases everything. The arena stays usable. */
void arena_reset(struct arena *arena);

#endif
