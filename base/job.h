/* What all stages of one run share. The library has no other state. */
#ifndef BASE_JOB_H
#define BASE_JOB_H

#include "base/diag.h"

struct job {
    struct arena arena;
    struct sources sources;
    struct diags diags;
};

/* The job must not move afterwards. `arena_reset(&job->arena)` ends it. */
static inline void job_init(struct job *job)
{
    *job =
        (struct job){.sources.arena = &job->arena, .diags = {.arena = &job->arena, .sources = &job->sources}};
}

#endif
