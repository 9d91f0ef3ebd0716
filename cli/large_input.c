/* The scanner writes to its text, so it gets a copy. Each part that it has passed is then exchanged for a
 * mapping of the file, which holds the same bytes and takes memory only if a message or a macro needs them.
 */
#define _GNU_SOURCE /* NOLINT: for mremap */
#include "cli/large_input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/round.h"

enum { PART = 2 << 20, LEAST_SIZE = 2 * PART };

struct large_input {
    struct text_release release; /* first, since the lexer hands back only this */
    char *copy, *mapping;
    size_t released;
};

static void release_before(struct text_release *release, size_t end)
{
    struct large_input *input = (struct large_input *)release;
    const size_t start = input->released, size = end / PART * PART - start;
    if (end < start + PART || mremap(input->mapping + start, size, size, MREMAP_MAYMOVE | MREMAP_FIXED,
                                     input->copy + start) == MAP_FAILED)
        return;
    input->released += size;
    /* One look at an old line can bring back a whole part. */
    madvise(input->copy, start, MADV_DONTNEED);
}

static bool read_whole(int descriptor, char *data, size_t size)
{
    for (ssize_t count; size; data += count, size -= (size_t)count) {
        count = read(descriptor, data, size);
        if (count <= 0)
            return false;
    }
    return true;
}

static bool map_and_copy(struct large_input *input, int descriptor, size_t size)
{
    const size_t room = size + USEFUL_SPARE + PART;
    char *area = mmap(NULL, room, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return false;
    input->copy = area + (round_up((uintptr_t)area, PART) - (uintptr_t)area);
    madvise(input->copy, size / PART * PART, MADV_HUGEPAGE);
    if (read_whole(descriptor, input->copy, size))
        input->mapping = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE, descriptor, 0);
    if (input->mapping != MAP_FAILED)
        return true;
    munmap(area, room);
    return false;
}

bool read_large_input(struct arena *arena, const char *path, struct file_contents *file)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < LEAST_SIZE ||
        status.st_size > MAX_INPUT_SIZE)
        return false;
    struct large_input *input = ARENA_NEW(arena, struct large_input);
    *input = (struct large_input){.release.before = release_before, .mapping = MAP_FAILED};
    const int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    const bool is_read = map_and_copy(input, descriptor, (size_t)status.st_size);
    close(descriptor);
    if (is_read)
        *file =
            (struct file_contents){path, input->copy, (size_t)status.st_size, USEFUL_SPARE, &input->release};
    return is_read;
}
