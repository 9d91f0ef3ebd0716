/* Code objects into offload bundles: a new one, or one that a file already has. */
#ifndef LIB_BUNDLING_H
#define LIB_BUNDLING_H

#include "elf/bundle/write.h"
#include "lib/pipeline.h"

/* Start one as `{bundle_new(...)}`, and end with `bundle_write`. */
struct bundling {
    struct bundle bundle;
    VEC(const struct target *) targets;
};

/* Adds what a request has made. Reports a target that clashes with an earlier one. */
bool bundling_add(struct job *job, struct bundling *bundling, const struct request *request,
                  const struct result *result);

/* The request's first input, with its second in place of the code object for the same target. */
void replace_code_object(struct job *job, const struct request *request, struct buffer *out);

#endif
