/* The libFuzzer entry points. $FUZZ_TARGET names one of targets.c. */
#include <stdlib.h>

#include "tests/fuzz/targets.h"

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer sets these.
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static const struct fuzz_target *target;

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    const char *name = getenv("FUZZ_TARGET");
    target = name ? fuzz_target_named(name) : NULL;
    if (!target)
        abort();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!fuzz_one(&target->requests[size % target->request_count], data, size))
        abort();
    return 0;
}

static size_t line_start(const uint8_t *text, size_t at)
{
    while (at && text[at - 1] != '\n')
        at--;
    return at;
}

static size_t line_length(const uint8_t *text, size_t size, size_t start)
{
    const uint8_t *end = memchr(text + start, '\n', size - start);
    return end ? (size_t)(end + 1 - text) - start : size - start;
}

/* Most changes of a byte stop in the parser. Dropping and copying whole lines gets past it. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed)
{
    if (!target->reads_text || !size || rand_r(&seed) % 2)
        return LLVMFuzzerMutate(data, size, capacity);
    size_t from = line_start(data, rand_r(&seed) % size), length = line_length(data, size, from);
    if (size + length > capacity || rand_r(&seed) % 3 == 0) {
        memmove(data + from, data + from + length, size - from - length);
        return size - length;
    }
    size_t to = line_start(data, rand_r(&seed) % size);
    memmove(data + to + length, data + to, size - to);
    memmove(data + to, data + from + (from >= to ? length : 0), length);
    return size + length;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
