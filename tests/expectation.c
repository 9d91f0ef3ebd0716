#include "tests/expectation.h"

#include <ctype.h>

static const char *const markers[] = {
    [EXPECT_FLAGS] = "// flags:",     [EXPECT_ENCODING] = "// encoding:", [EXPECT_PRINTS] = "// prints:",
    [EXPECT_SECTION] = "// section ", [EXPECT_ERROR] = "// error:",       [EXPECT_WARNING] = "// warning:",
    [EXPECT_NOTE] = "// note:",
};

/* The first marker in `text`, or NULL. */
static const char *find_marker(const char *text, enum expectation_kind *kind)
{
    for (; (text = strstr(text, "// ")); text++) {
        for (*kind = 0; *kind < COUNT_OF(markers); ++*kind) {
            if (strncmp(text, markers[*kind], strlen(markers[*kind])) == 0)
                return text;
        }
    }
    return NULL;
}

static const char *trimmed(struct arena *arena, const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start))
        start++;
    while (start < end && isspace((unsigned char)end[-1]))
        end--;
    return arena_string(arena, start, (size_t)(end - start));
}

static void read_line(struct arena *arena, const char *text, uint32_t line, struct expectations *out)
{
    enum expectation_kind kind;
    for (const char *marker = find_marker(text, &kind); marker;) {
        struct expectation expectation = {.kind = kind, .line = line};
        const char *start = marker + strlen(markers[kind]);
        marker = find_marker(start, &kind);
        expectation.text = trimmed(arena, start, marker ? marker : start + strlen(start));
        *VEC_PUSH(arena, &out->all) = expectation;
    }
}

struct expectations read_expectations(struct arena *arena, const struct file_contents *file)
{
    struct expectations expectations = {0};
    uint32_t line = 1;
    for (size_t start = 0; start < file->size; line++) {
        const char *text = file->data + start, *newline = memchr(text, '\n', file->size - start);
        size_t length = newline ? (size_t)(newline - text) : file->size - start;
        read_line(arena, arena_string(arena, text, length), line, &expectations);
        start += length + 1;
    }
    return expectations;
}
