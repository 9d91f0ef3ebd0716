/* The types in which users give and see numbers. */
#ifndef SIM_NUMBERS_H
#define SIM_NUMBERS_H

#include "base/buffer.h"

struct number_type {
    char name[4];
    char kind; /* 'i', 'u' or 'f' */
    uint8_t size;
};

#define NUMBER_TYPE_NAMES "i8 to i64, u8 to u64, f16, f32 or f64"

/* Both give NULL if there is none. */
const struct number_type *number_type_named(const char *text, size_t length);
const struct number_type *number_type_of(char kind, size_t size);

/* Returns the end of the number at the start of `text`, or NULL if there is none that the type can hold. */
const char *number_read(const struct number_type *type, const char *text, uint64_t *bits);
/* A float has the fewest digits that read back. Bits beyond the type's size are ignored. */
void number_print(const struct number_type *type, uint64_t bits, struct buffer *out);

#endif
