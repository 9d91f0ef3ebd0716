#include "elf/link/sha1.h"

#include <string.h>

enum { BLOCK_SIZE = 64, LENGTH_SIZE = 8, STATE_WORDS = 5, BLOCK_WORDS = 16, ROUNDS = 80 };

static uint32_t rotate_left(uint32_t word, unsigned count)
{
    return word << count | word >> (32 - count);
}

static uint32_t mix(unsigned round, uint32_t b, uint32_t c, uint32_t d)
{
    switch (round / (ROUNDS / 4)) {
    case 0:
        return ((b & c) | (~b & d)) + 0x5a827999;
    case 1:
        return (b ^ c ^ d) + 0x6ed9eba1;
    case 2:
        return ((b & c) | (b & d) | (c & d)) + 0x8f1bbcdc;
    default:
        return (b ^ c ^ d) + 0xca62c1d6;
    }
}

static void add_block(uint32_t state[STATE_WORDS], const uint8_t *block)
{
    uint32_t words[ROUNDS] = {0};
    for (unsigned i = 0; i < BLOCK_SIZE; i++)
        words[i / 4] = words[i / 4] << 8 | block[i];
    for (unsigned i = BLOCK_WORDS; i < ROUNDS; i++)
        words[i] = rotate_left(words[i - 3] ^ words[i - 8] ^ words[i - 14] ^ words[i - 16], 1);
    uint32_t a = state[0], b = state[1], c = state[2], d = state[3], e = state[4];
    for (unsigned round = 0; round < ROUNDS; round++) {
        const uint32_t next = rotate_left(a, 5) + mix(round, b, c, d) + e + words[round];
        e = d;
        d = c;
        c = rotate_left(b, 30);
        b = a;
        a = next;
    }
    const uint32_t sums[STATE_WORDS] = {a, b, c, d, e};
    for (unsigned i = 0; i < STATE_WORDS; i++)
        state[i] += sums[i];
}

void sha1(const void *data, size_t size, uint8_t digest[SHA1_SIZE])
{
    uint32_t state[STATE_WORDS] = {0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476, 0xc3d2e1f0};
    const uint8_t *bytes = data;
    const size_t rest = size % BLOCK_SIZE, whole = size - rest;
    for (size_t at = 0; at < whole; at += BLOCK_SIZE)
        add_block(state, bytes + at);

    uint8_t tail[2 * BLOCK_SIZE] = {0};
    const size_t tail_size = rest < BLOCK_SIZE - LENGTH_SIZE ? BLOCK_SIZE : sizeof tail;
    memcpy(tail, bytes + whole, rest);
    tail[rest] = 0x80;
    for (unsigned i = 0; i < LENGTH_SIZE; i++)
        tail[tail_size - 1 - i] = (uint8_t)((uint64_t)size * 8 >> 8 * i);
    for (size_t at = 0; at < tail_size; at += BLOCK_SIZE)
        add_block(state, tail + at);

    for (unsigned i = 0; i < SHA1_SIZE; i++)
        digest[i] = (uint8_t)(state[i / 4] >> (24 - i % 4 * 8));
}
