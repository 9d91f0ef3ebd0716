#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>

void buffer_grow(struct buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 4)
        arena_exhausted(buffer->arena);
    size_t needed = buffer->size + extra + 1;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 128;
    if (capacity < needed)
        capacity = needed;
    buffer->data = arena_resize(buffer->arena, buffer->data, capacity);
    buffer->capacity = capacity;
}

/* Listings are mostly numbers, and printf would take half of their time. */
static inline void add_digits(struct buffer *buffer, uint64_t value, unsigned base)
{
    size_t count = 1;
    for (uint64_t rest = value; rest >= base; rest /= base)
        count++;
    for (char *digits = buffer_extend(buffer, count); count--; value /= base)
        digits[count] = "0123456789abcdef"[value % base];
}

void buffer_add_decimal(struct buffer *buffer, int64_t value)
{
    if (value < 0)
        buffer_add_char(buffer, '-');
    add_digits(buffer, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

void buffer_add_hex(struct buffer *buffer, uint64_t value)
{
    buffer_add(buffer, "0x", 2);
    add_digits(buffer, value, 16);
}

void buffer_vprintf(struct buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *place = buffer_extend(buffer, length); /* always leaves room for a terminator */
    vsnprintf(place, length + 1, format, arguments);
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(struct buffer *buffer)
{
    *buffer_extend(buffer, 0) = '\0';
    return buffer->data;
}
