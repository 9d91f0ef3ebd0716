#define _GNU_SOURCE /* NOLINT: for mremap */
#include "base/arena.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/round.h"

/* The heap wastes no part of a page, and reuses what was freed without clearing it. With this much left to
 * it, a job of 20 MB takes a third fewer huge pages. */
enum { LARGEST_UNMAPPED = 2 * HUGE_PAGE, CHUNKS_IN_HEAP = 4 * HUGE_PAGE };
enum { FIRST_CHUNK = 16 << 10, LARGEST_HEAP_CHUNK = 128 << 10 };

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* AddressSanitizer cannot see an overrun inside a chunk. */
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#define SEPARATE_BLOCKS true
#else
#define SEPARATE_BLOCKS false
#endif

struct arena_block {
    struct arena_block *previous, *next;
    size_t size;              /* with this header */
    uint32_t discarded_pages; /* huge ones, after the first */
    bool is_mapped, holds_arena;
    _Alignas(8) char data[];
};

static struct arena_block *header_of(void *data)
{
    return (struct arena_block *)((char *)data - offsetof(struct arena_block, data));
}

static void relink(struct arena *arena, struct arena_block *previous, struct arena_block *next)
{
    *(previous ? &previous->next : &arena->blocks) = next;
    if (next)
        next->previous = previous;
}

void arena_exhausted(struct arena *arena)
{
    if (!arena->on_exhaustion)
        abort();
    longjmp(*arena->on_exhaustion, 1);
}

bool arena_try(struct arena *arena, void (*body)(void *context), void *context)
{
    jmp_buf exhausted, *outer = arena->on_exhaustion;
    arena->on_exhaustion = &exhausted;
    if (setjmp(exhausted)) {
        arena->on_exhaustion = outer;
        return false;
    }
    body(context);
    arena->on_exhaustion = outer;
    return true;
}

/* Large blocks are whole huge pages, since faults on small ones would take a fifth of a large job's time. */
static struct arena_block *map_block(struct arena_block *old, size_t size)
{
    if (old && old->is_mapped)
        return size == old->size ? old : mremap(old, old->size, size, MREMAP_MAYMOVE);
    struct arena_block *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return block;
    madvise(block, size, MADV_HUGEPAGE);
    if (old)
        memcpy(block, old, old->size);
    free(old);
    return block;
}

static void free_block(struct arena_block *block)
{
    if (block->is_mapped)
        munmap(block, block->size);
    else
        free(block);
}

void *arena_resize(struct arena *arena, void *block, size_t size)
{
    if (size > SIZE_MAX / 2)
        arena_exhausted(arena);
    struct arena_block *old = block ? header_of(block) : NULL;
    const bool is_mapped = !SEPARATE_BLOCKS && (size > LARGEST_UNMAPPED || (old && old->is_mapped));
    size = round_up(sizeof *old + size, is_mapped ? HUGE_PAGE : 1);
    struct arena_block *moved = is_mapped ? map_block(old, size) : realloc(old, size);
    if (!moved || moved == MAP_FAILED)
        arena_exhausted(arena);
    if (!block)
        *moved = (struct arena_block){.next = arena->blocks};
    moved->size = size;
    moved->is_mapped = is_mapped;
    relink(arena, moved, moved->next);
    relink(arena, moved->previous, moved);
    return moved->data;
}

void arena_release(struct arena *arena, void *block)
{
    if (!block)
        return;
    struct arena_block *header = header_of(block);
    relink(arena, header->previous, header->next);
    free_block(header);
}

void arena_discard(void *block, size_t size)
{
    struct arena_block *header = header_of(block);
    while (header->is_mapped && (header->discarded_pages + (size_t)2) * HUGE_PAGE <= size)
        madvise((char *)header + ++header->discarded_pages * (size_t)HUGE_PAGE, HUGE_PAGE, MADV_DONTNEED);
}

/* Small chunks fill the holes that growing vectors leave in the heap. */
static size_t next_chunk_size(const struct arena *arena)
{
    if (arena->chunk_bytes >= CHUNKS_IN_HEAP)
        return LARGEST_UNMAPPED + HUGE_PAGE - sizeof(struct arena_block);
    return arena->chunk_bytes < LARGEST_HEAP_CHUNK ? arena->chunk_bytes + FIRST_CHUNK : LARGEST_HEAP_CHUNK;
}

void *arena_alloc_slow(struct arena *arena, size_t size)
{
    const size_t chunk_size = next_chunk_size(arena);
    if (SEPARATE_BLOCKS || size > chunk_size / 4)
        return arena_resize(arena, NULL, size);
    char *chunk = arena_resize(arena, NULL, chunk_size);
    arena->chunk_bytes += chunk_size;
    arena->next = chunk + arena_rounded(size);
    arena->end = chunk + chunk_size;
    return chunk;
}

static size_t array_size(struct arena *arena, size_t count, size_t size)
{
    size_t total;
    if (__builtin_mul_overflow(count, size, &total) || total > SIZE_MAX / 2)
        arena_exhausted(arena);
    return total;
}

void *arena_zeroed(struct arena *arena, size_t count, size_t size)
{
    const size_t total = array_size(arena, count, size);
    return total > LARGEST_UNMAPPED ? arena_zeroed_block(arena, count, size)
                                    : memset(arena_alloc(arena, total), 0, total);
}

void *arena_zeroed_block(struct arena *arena, size_t count, size_t size)
{
    const size_t total = array_size(arena, count, size);
    void *block = arena_resize(arena, NULL, total);
    return header_of(block)->is_mapped ? block : memset(block, 0, total);
}

void *arena_copy(struct arena *arena, const void *data, size_t size)
{
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, data, size) : copy;
}

char *arena_string(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_alloc(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_vformat(struct arena *arena, const char *format, va_list arguments)
{
    enum { USUAL_SIZE = 256 };
    char usual[USUAL_SIZE];
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(usual, sizeof usual, format, again) + 1;
    va_end(again);
    if (size <= sizeof usual)
        return arena_copy(arena, usual, size);
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *arena_format(struct arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

struct arena *arena_child(struct arena *parent)
{
    struct arena *child = arena_resize(parent, NULL, sizeof *child);
    *child = (struct arena){.on_exhaustion = parent->on_exhaustion};
    header_of(child)->holds_arena = true;
    return child;
}

void arena_reset(struct arena *arena)
{
    for (struct arena_block *block = arena->blocks, *next; block; block = next) {
        next = block->next;
        if (block->holds_arena)
            arena_reset((struct arena *)block->data);
        free_block(block);
    }
    *arena = (struct arena){.on_exhaustion = arena->on_exhaustion};
}

char *arena_lower_case(struct arena *arena, const char *text, size_t length)
{
    char *copy = arena_string(arena, text, length);
    for (char *letter = copy; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return copy;
}
