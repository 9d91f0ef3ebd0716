/* What the comments of a case ask for. tests/README.md describes them. */
#ifndef TESTS_EXPECTATION_H
#define TESTS_EXPECTATION_H

#include "parser/parse.h"

enum expectation_kind {
    EXPECT_FLAGS,
    EXPECT_ENCODING,
    EXPECT_PRINTS,
    EXPECT_SECTION,
    EXPECT_ERROR,
    EXPECT_WARNING,
    EXPECT_NOTE,
};

struct expectation {
    enum expectation_kind kind;
    uint32_t line;
    const char *text; /* after the keyword, trimmed */
};

struct expectations {
    VEC(struct expectation) all; /* in the file's order */
};

struct expectations read_expectations(struct arena *arena, const struct file_contents *file);

#endif
