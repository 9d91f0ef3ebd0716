/* Bytes or text that grow at the end. Start one as `{.arena = arena}`. */
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include <stdint.h>
#include <string.h>

#include "base/arena.h"

struct buffer {
    struct arena *arena;
    char *data;
    size_t size, capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* The address of `size` new, uninitialised bytes. */
static inline char *buffer_extend(struct buffer *buffer, size_t size)
{
    if (size >= buffer->capacity - buffer->size)
        buffer_grow(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), data, size);
}

static inline void buffer_add_char(struct buffer *buffer, char character)
{
    *buffer_extend(buffer, 1) = character;
}

static inline void buffer_add_string(struct buffer *buffer, const char *text)
{
    buffer_add(buffer, text, strlen(text));
}

void buffer_add_decimal(struct buffer *buffer, int64_t value);
void buffer_add_hex(struct buffer *buffer, uint64_t value); /* with "0x" */
void buffer_printf(struct buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* The contents with a terminator, valid until the next addition. */
const char *buffer_string(struct buffer *buffer);

#endif
