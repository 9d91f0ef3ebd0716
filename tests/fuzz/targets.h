/* What the fuzzers call, and what replays the inputs that once failed. */
#ifndef TESTS_FUZZ_TARGETS_H
#define TESTS_FUZZ_TARGETS_H

#include "lib/pipeline.h"

struct fuzz_target {
    const char *name;
    bool reads_text;
    /* Each input goes through one of these, chosen by its size, or through all of them. */
    const struct request *requests;
    size_t request_count;
};

/* NULL if there is none. */
const struct fuzz_target *fuzz_target_named(const char *name);

/* Runs one job. Returns false if its outcome disagrees with its diagnostics. A source may name its target on
 * its first line, as the test cases do. */
bool fuzz_one(const struct request *request, const uint8_t *data, size_t size);

/* launches.c */
bool npy_survives(struct job *job, const struct file_contents *input);
void prepare_launch(struct job *job, struct request *request, struct file_contents *input);

#endif
