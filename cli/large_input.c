/* A large file is mapped and not copied. Each part that the scanner has passed leaves memory, and comes back
 * only if a message or a macro needs it. */
#define _DEFAULT_SOURCE /* NOLINT: for madvise */
#include "cli/large_input.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PART = 512 << 10, LEAST_SIZE = 1 << 20 };

struct large_input {
    struct text_release release; /* first, since the lexer hands back only this */
    char *text;
    size_t parts_passed;
};

/* The last part stays, for the caches of recent lines. A look at an older one brings back much around it, so
 * each release is from the start. */
static void release_before(struct text_release *release, size_t end)
{
    struct large_input *input = (struct large_input *)release;
    const size_t parts = end / PART;
    if (parts > 1 && parts != input->parts_passed)
        madvise(input->text, (parts - 1) * PART, MADV_DONTNEED);
    input->parts_passed = parts;
}

/* With spare bytes after it, even where the file ends with a page. */
static char *map(int descriptor, size_t size)
{
    char *area = mmap(NULL, size + USEFUL_SPARE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (area == MAP_FAILED)
        return NULL;
    if (mmap(area, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, descriptor, 0) != MAP_FAILED)
        return area;
    munmap(area, size + USEFUL_SPARE);
    return NULL;
}

bool read_large_input(struct arena *arena, const char *path, struct file_contents *file)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size < LEAST_SIZE ||
        status.st_size > MAX_INPUT_SIZE)
        return false;
    struct large_input *input = ARENA_NEW(arena, struct large_input);
    const int descriptor = open(path, O_RDONLY);
    if (descriptor < 0)
        return false;
    *input = (struct large_input){{release_before}, map(descriptor, (size_t)status.st_size), 0};
    close(descriptor);
    if (input->text)
        *file =
            (struct file_contents){path, input->text, (size_t)status.st_size, USEFUL_SPARE, &input->release};
    return input->text != NULL;
}
