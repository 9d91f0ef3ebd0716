/* Numbers to and from bytes in the order of AMD GPUs and their files. */
#ifndef BASE_LITTLE_ENDIAN_H
#define BASE_LITTLE_ENDIAN_H

#include <stdint.h>
#include <string.h>

static inline void store_little_endian(uint8_t *out, uint64_t value, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        out[i] = (uint8_t)(value >> 8 * i);
}

static inline void store_words(uint8_t *out, const uint32_t *words, unsigned count)
{
#pragma GCC unroll 5 /* the longest instruction */
    for (const uint32_t *word = words; word < words + count; word++, out += 4) {
        const uint8_t bytes[] = {(uint8_t)*word, (uint8_t)(*word >> 8), (uint8_t)(*word >> 16),
                                 (uint8_t)(*word >> 24)};
        memcpy(out, bytes, sizeof bytes);
    }
}

static inline uint64_t load_little_endian(const uint8_t *bytes, unsigned width)
{
    uint64_t value = 0;
#pragma GCC unroll 8 /* which lets a known width become one load */
    for (unsigned i = 0; i < width; i++)
        value |= (uint64_t)bytes[i] << 8 * i;
    return value;
}

#endif
