/* The rule that -MD writes, from which Make and Ninja learn when to assemble again. */
#ifndef CLI_DEPENDENCIES_H
#define CLI_DEPENDENCIES_H

#include "base/buffer.h"
#include "base/job.h"
#include "base/names.h"

typedef VEC(const char *) path_list;

struct make_target {
    const char *name;
    bool needs_escapes; /* or else it is written in Make's syntax already */
};

struct dependencies {
    bool wanted;
    bool empty_rules; /* for the included files */
    const char *path;
    VEC(struct make_target) targets;

    path_list files; /* all that were read, once each: the inputs, and then what they include */
    uint32_t input_count;
    struct names known;
    path_list unlisted; /* also read, but not for the rule: response files, and `-` for standard input */
};

void add_dependency(struct dependencies *dependencies, struct arena *arena, const char *path);

/* Reports a path that a rule cannot hold. */
bool format_dependencies(const struct dependencies *dependencies, struct diags *diags, struct buffer *out);

#endif
